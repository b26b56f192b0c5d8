//! Ways in which a wrong game could pass where cases meet bugs, audits and `accept`.

use serde_json::json;

use crate::bugs::repro::{bugs, text, verdicts};
use crate::support::Project;

const X: &str = "game/north/x";
const X_FILE: &str = "saved-games/game/north/x.jsonl";

/// A project with one case, and the id of a bug that records how it fails under these faults.
fn linked(words: &str, faults: &str) -> (Project, String) {
    let project = Project::fickle();
    let id = project.case("x", 2, words).faults(faults).bug(&format!("bug new Wrong --case {X}"));
    assert_eq!(verdicts(&project, 0), ["known"]);
    (project, id)
}

#[test]
fn an_open_bugs_case_is_compared_up_to_its_crash() {
    let project = Project::fickle();
    project.faults("crash").play("x", 2, "a c").bug("repro x.jsonl");
    let run = project.json("run bug-", 0);
    assert_eq!([&run["cases"][0]["compared"], &run["cases"][0]["step"]], [2, 2]);
    let run = project.faults("crash hp").json("run", 1);
    assert_eq!(run["cases"][0]["changes"][0]["path"], "/state/hp");
    project.quiver("accept --all").exits(0).says("/state/hp changed").says("a case of the bug");
    assert!(verdicts(&project, 0).iter().all(|verdict| verdict == "known"));
}

#[test]
fn closing_takes_new_values_from_the_failing_step_on_and_leaves_earlier_ones() {
    for duplicate in [false, true] {
        let (project, id) = linked("a b d b", "sea");
        let fixed = project.bug("bug new Fixed");
        project.quiver(&format!("bug close {fixed}")).exits(0);
        let line =
            if duplicate { format!("duplicate {id} {fixed}") } else { format!("close {id}") };
        let closed = project.faults("hp gold").quiver(&format!("bug {line}")).exits(0);
        closed.says("`/state/gold changed at b`: 1 change").says("/state/hp: 10 → 9");
        assert_eq!(project.json("run", 1)["cases"][0]["step"], 1);
        assert_eq!(project.faults("gold").json("run", 1)["cases"][0]["step"], 2);
    }
}

#[test]
fn closing_records_nothing_over_a_case_that_never_showed_the_bug() {
    let project = Project::fickle();
    let id = project.case("x", 2, "a").bug(&format!("bug new Doubt --case {X}"));
    project.faults("hp").quiver(&format!("bug close {id}")).exits(0).says("/state/hp");
    assert_eq!(verdicts(&project, 1), ["diverged"]);
}

#[test]
fn giving_up_on_a_bug_excuses_no_other_failure() {
    let (project, id) = linked("a c b d", "sea");
    project.faults("sea crash").quiver(&format!("bug close {id} --as wont-fix")).exits(0);
    assert_eq!(verdicts(&project, 1), ["crashed"]);
}

#[test]
fn an_audits_bug_needs_its_audit_to_close_and_is_seen_when_it_returns() {
    let project = Project::fickle();
    let found =
        project.case("x", 2, "e").faults("lossy").json("audit --check reload --file-bugs", 1);
    let close = format!("bug close {}", text(&found["bugs"][0]["bug"]));
    project.faults("lossy no-saving").quiver(&close).exits(1).says("now refuses");
    project.faults("").quiver(&close).exits(0);
    project.quiver("run").exits(0);
    project.faults("lossy").quiver("run").exits(1).says("fails again");
}

#[test]
fn a_bug_is_not_fixed_by_changing_its_case() {
    let line = r#"{"expect":{"/state/hp":10}}"#;
    let project = Project::fickle();
    project.faults("hp").case("x", 2, "a");
    let bare = project.read(X_FILE);
    project.write(X_FILE, format!("{bare}{line}\n"));
    let close = format!("bug close {}", project.bug(&format!("repro {X}")));
    for edited in [bare.clone(), format!("{bare}{}\n", line.replace("10", "9"))] {
        project.write(X_FILE, edited);
        project.quiver(&close).exits(1).says(&format!("its line {line} is gone"));
    }

    let (project, id) = linked("a c", "crash");
    project.write(X_FILE, project.read(X_FILE).replace("\"c\"", "\"b\""));
    project.quiver(&format!("add --replace {X}")).exits(0).says(&id);
    project.quiver(&format!("bug close {id}")).exits(1).says("not those that failed");
    project.quiver(&format!("bug edit {id} --case {X}")).exits(0);
    project.quiver(&format!("bug close {id}")).exits(0);
}

#[test]
fn a_race_is_not_fixed_while_one_process_in_seven_loses_it() {
    let (project, id) = linked("a c", "crash");
    for launch in 1..=7 {
        project.faults(&format!("race odd-one-{launch}"));
        project.quiver(&format!("bug close {id}")).exits(1).says("flaky");
    }
}

#[test]
fn a_bug_follows_its_case_and_never_a_namesake() {
    let (project, id) = linked("a c", "crash");
    project.case("x", 1, "b").move_case(X, "game/elsewhere/renamed");
    assert_eq!(verdicts(&project, 0), ["known", "passed"]);
    project.delete_case("game/elsewhere/renamed");
    project.quiver(&format!("bug close {id}")).exits(1).says("missing");
}

#[test]
fn a_released_link_follows_a_namesake_only_if_that_fails_as_recorded() {
    let (project, _) = linked("a c", "crash");
    for (name, bytes) in project.files("reports") {
        let lines = String::from_utf8(bytes).unwrap();
        let released = lines.lines().map(|line| {
            let mut event: serde_json::Value = serde_json::from_str(line).unwrap();
            if let Some(link) = event.get_mut("linked") {
                link.as_object_mut().unwrap().remove("play").unwrap();
                link["failure"].as_object_mut().unwrap().remove("needs").unwrap();
            }
            format!("{event}\n")
        });
        project.write(&name, released.collect::<String>());
    }
    project.case("x", 1, "b").move_case(X, "game/elsewhere/x");
    assert_eq!(verdicts(&project, 0), ["known", "passed"]);
    project.delete_case("game/elsewhere/x");
    project.quiver("run").exits(1).says("is missing");
}

#[test]
fn a_fixed_bugs_lost_case_and_an_engine_with_no_cases_are_named() {
    let (project, id) = linked("a c", "crash");
    project.faults("").quiver(&format!("bug close {id}")).exits(0);
    project.case("y", 1, "b").delete_case(X);
    project.write(
        "quiver.toml",
        project.read("quiver.toml") + "[engines.other]\nbuiltin = 'draughts'",
    );
    let ran = project.quiver("run --json").exits(1);
    let run = ran
        .says(&format!("a case of the fixed bug {id}, is missing"))
        .says("other has no cases")
        .json();
    assert_eq!(run["missing"], json!([{"case": X, "bug": id, "status": "fixed"}]));
    assert_eq!(run["without_cases"], json!(["other"]));
}

#[test]
fn accept_takes_a_change_from_around_an_open_bug_and_leaves_the_bug() {
    for words in ["b a b", "a"] {
        let (project, id) = linked(words, "hp");
        project.faults("hp morale").quiver("run").exits(1);
        project.quiver("accept --all").exits(0);
        assert_eq!(verdicts(&project, 0), ["known"]);
        project.quiver(&format!("add --replace {X}")).exits(2).says("would record over");
        project.quiver(&format!("bug close {id}")).exits(1);
        project.faults("morale").quiver(&format!("bug close {id}")).exits(0);
        assert_eq!(verdicts(&project, 0), ["passed"]);
    }
}

#[test]
fn no_command_records_a_fixed_bugs_return() {
    let (project, id) = linked("b a", "hp");
    project.faults("").quiver(&format!("bug close {id}")).exits(0);
    let before = project.files("saved-games");
    for faults in ["hp", "hp morale"] {
        project.faults(faults).quiver("run").exits(1);
        project.quiver("accept --all").exits(1).says(&format!("fails as the fixed bug {id} did"));
    }
    project.faults("hp").quiver(&format!("add --replace {X}")).exits(2).says(&id);
    assert_eq!(project.files("saved-games"), before);
    project.faults("gold").quiver("run").exits(1);
    project.quiver("accept --all").exits(0).says(&id);
}

#[test]
fn a_known_failure_is_known_by_all_its_values() {
    let (project, _) = linked("b d", "sea");
    assert_eq!(verdicts(project.faults("sea deeper"), 1), ["violated"]);
    let project = Project::fickle();
    project.faults("crowd").case("x", 2, "a").faults("crowd hurt").bug(&format!("repro {X}"));
    assert_eq!(verdicts(&project, 0), ["known"]);
    assert_eq!(verdicts(project.faults("crowd hurt worse"), 1), ["diverged"]);
}

#[test]
fn an_even_chance_must_fall_one_way_seven_times() {
    let project = Project::fickle();
    let before = project.case("x", 2, "a").files("saved-games");
    for launch in 2..=7 {
        assert_eq!(verdicts(project.faults(&format!("reordered odd-one-{launch}")), 1), ["flaky"]);
    }
    for launch in 1..=7 {
        project.faults("reordered").quiver("run").exits(1);
        project.faults(&format!("reordered odd-one-{launch}")).quiver("accept --all").exits(1);
    }
    assert_eq!(project.files("saved-games"), before);
}

#[test]
fn accept_takes_no_value_that_the_run_did_not_see() {
    let project = Project::fickle();
    project.set_engine("fickle", "compare.tolerance = { '/state/odds' = 1e-9 }");
    project.case("x", 2, "a a b").faults("morale").quiver("run").exits(1);
    project
        .faults("morale odds")
        .quiver("accept --all")
        .exits(1)
        .says("differs from the last run's");
    project.quiver("run").exits(1);
    project.quiver("accept --all").exits(0).says("/state/odds changed");
}

#[test]
fn accept_takes_a_renamed_member_only_with_its_old_values() {
    let project = Project::fickle();
    project.case("x", 2, "b a").faults("renamed hp").quiver("run").exits(1);
    project
        .quiver("accept --all")
        .exits(1)
        .says("migrate --rename")
        .says("/state/health at step 2");
    project.faults("renamed").quiver("run").exits(1);
    project.quiver("accept --all").exits(0);
}

#[test]
fn an_engine_must_outlive_its_last_observation() {
    let project = Project::fickle();
    project.case("x", 2, "a end").case("y", 2, "b");
    for fault in ["late-error", "late-death"] {
        assert_eq!(verdicts(project.faults(fault), 1), ["crashed", "passed"], "{fault}");
    }
    for harmless in ["quits", "one-hello"] {
        assert_eq!(verdicts(project.faults(harmless), 0), ["passed", "passed"], "{harmless}");
    }
}

#[test]
fn merge_takes_only_the_shards_of_one_commit_and_corpus() {
    let project = Project::fickle();
    project.case("x", 2, "a").case("y", 2, "b");
    ["init -q", "commit -q --allow-empty -m one"].iter().for_each(|line| drop(project.git(line)));
    let shard =
        |index| project.quiver(&format!("run --shard {index}/2 --results {index}.json")).exits(0);
    let merge = || project.quiver("merge 1.json 2.json --results all.json");
    let changes: [(&dyn Fn(), &str); 3] = [
        (&|| drop(project.git("commit -q --allow-empty -m two")), "different commits"),
        (
            &|| project.write(X_FILE, project.read(X_FILE) + "{\"expect\":{\"/state/n\":1}}\n"),
            "different cases",
        ),
        (&|| project.write("faults", "v2"), "different versions"),
    ];
    for (change, complaint) in changes {
        [1, 2].into_iter().for_each(|index| drop(shard(index)));
        merge().exits(0);
        change();
        shard(1);
        merge().exits(2).says(complaint);
        assert!(!project.path("all.json").exists());
    }
}

#[test]
fn every_reporters_words_are_kept_once() {
    let project = Project::fickle();
    let id = project.faults("crash").play("x", 2, "a c").bug("repro x.jsonl --reporter Ana");
    for _ in 0..2 {
        project.play("y", 2, "b a c").bug("repro y.jsonl --reporter Ben --description Convoys");
    }
    let shown = project.quiver(&format!("bug show {id}")).exits(0).stdout;
    assert_eq!(shown.matches("reported again by Ben: Convoys").count(), 1, "{shown}");
}

#[test]
fn repeating_bug_new_opens_one_bug() {
    let project = Project::fickle();
    let first = project.case("x", 2, "a").bug(&format!("bug new Slow --case {X}"));
    assert_eq!(project.bug(&format!("bug new Slow --case {X}")), first);
    project.bug("bug new Slow --reporter Ana");
    assert_eq!(bugs(&project).len(), 2);
}

#[test]
fn a_newer_copy_replaces_its_case_and_keeps_the_assertions() {
    let project = Project::fickle();
    let line = "{\"expect\":{\"/state/n\":1}}\n";
    project.case("x", 2, "a").write(X_FILE, project.read(X_FILE) + line);
    project.play("x", 2, "b b").quiver("add --replace x.jsonl").exits(2).says("has assertions");
    project
        .faults("hp")
        .play("x", 2, "a b")
        .quiver("add --replace x.jsonl")
        .exits(0)
        .says("/state/hp changed");
    assert!(project.read(X_FILE).ends_with(&format!("{line}{{\"decision\":\"b\"}}\n")));
    assert_eq!(verdicts(&project, 0), ["passed"]);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let project = Project::fickle();
    project.case("x", 2, "a").bug("bug new Slow");
    for line in ["run", "run --json", "report", "bug list", "--help", "completions bash"] {
        let mut quiver = project.command(&line.split(' ').collect::<Vec<_>>());
        let output = quiver.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
    }
}
