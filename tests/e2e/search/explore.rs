//! `quiver explore`, from an empty corpus.

use serde_json::{Value, json};

use crate::support::Project;

const EXPLORE: &str = "explore --decisions 1200 --seed 1";

/// Checks that there is one finding and that its file reproduces it, and gives it.
#[track_caller]
fn only_finding(project: &Project) -> Value {
    let report = project.json(&format!("{EXPLORE} --dry-run"), 1);
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    let file = finding["file"].as_str().unwrap();
    let again = project.json(&format!("shrink {file} --out again.jsonl --seconds 0.001"), 0);
    assert_eq!((&again["verdict"], &again["phase"]), (&finding["verdict"], &finding["phase"]));
    finding.clone()
}

fn added(report: &Value) -> Vec<&str> {
    report["added"].as_array().unwrap().iter().filter_map(Value::as_str).collect()
}

fn play_of(project: &Project, case: &str) -> String {
    project.read(&format!("saved-games/{case}.jsonl"))
}

#[test]
fn each_fault_is_found_once_and_shrunk() {
    for (engine, verdict, phase, words, most_decisions) in [
        ("ferry sails-early", "violated", "port/boarding", "is in the sea", 13),
        ("ferry panic", "crashed", "crossing", "no berth", 13),
        ("ferry dead-end", "violated", "crossing", "a dead end", 12),
        ("ferry refuses-listed", "refused", "crossing", "is listed as legal", 13),
        ("chain stale-view", "violated", "play", "the view differs", 9),
        ("archer bot-shoots-from-the-arrow", "refused", "shoot/second", "the bot suggests", 3),
        ("archer bot-moves-the-bow", "violated", "shoot/second", "the empty square", 3),
        ("archer bot-panics", "crashed", "shoot/second", "asking the bot", 2),
    ] {
        let finding = only_finding(&Project::faulty(engine));
        assert_eq!([&finding["verdict"], &finding["phase"]], [verdict, phase], "{engine}");
        assert!(finding["message"].as_str().unwrap().contains(words), "{engine}: {finding}");
        assert!(finding["decisions"].as_u64() <= Some(most_decisions), "{engine}: {finding}");
    }
}

#[test]
fn a_hang_is_found_and_then_avoided() {
    let project = Project::empty();
    project.set_engine("ferry hang", "step_timeout = 0.3");
    let report = project.json("explore --decisions 1000 --seed 1 --dry-run", 1);
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().any(|it| it["verdict"] == "timed-out" && it["phase"] == "crossing"));
}

#[test]
fn the_sound_games_have_no_findings() {
    for engine in ["ferry", "chain", "archer"] {
        assert_eq!(Project::faulty(engine).json(EXPLORE, 0)["findings"], json!([]), "{engine}");
    }
    let report = Project::faulty("frontier").json("explore --decisions 300 --seed 1 --audit", 0);
    let tallies = report["tallies"].as_array().unwrap();
    assert!(tallies.iter().all(|it| it["result"] == "passed" || it["check"] == "secrecy"));
}

#[test]
fn with_an_audit_it_finds_what_playing_alone_does_not() {
    let project = Project::faulty("frontier wrong-decider");
    project.quiver("explore --decisions 200 --seed 1 --dry-run").exits(0);
    let finding = &project.json("explore --decisions 200 --seed 1 --audit", 1)["findings"][0];
    assert_eq!((&finding["check"], &finding["decisions"]), (&json!("lockstep"), &json!(1)));
}

#[test]
fn findings_are_filed_once_and_are_known_until_fixed() {
    for engine in ["ferry sails-early", "ferry dead-end", "archer bot-moves-the-bow"] {
        let project = Project::faulty(engine);
        let file =
            || project.json(&format!("{EXPLORE} --file-bugs"), 1)["findings"][0]["bug"].clone();
        assert_eq!(file(), file());
        assert_eq!(project.json("bug list", 0)["bugs"].as_array().unwrap().len(), 1, "{engine}");
        project.quiver("run").exits(0).says("known");
    }
}

#[test]
fn a_corpus_longer_than_the_budget_is_still_read_to_its_end() {
    let project = Project::faulty("ferry");
    project.quiver("record --games 16 --steps 1 --seed 1").exits(0);
    let march = |unit| format!("{{\"decision\":{{\"march\":{unit}}}}}\n").repeat(3);
    let voyage = "{\"decision\":\"sail\"}\n";
    project.write("last.jsonl", format!("{{\"quiver\":1}}\n{}{voyage}", march(0)));
    project.quiver("add last.jsonl").exits(0);
    let report = project.json("explore --decisions 1 --seed 1 --steps 0", 0);
    assert!(added(&report).iter().any(|case| case.starts_with("game/crossing/")), "{report}");
}

#[test]
fn it_fills_every_gap_and_adds_nothing_redundant() {
    let project = Project::faulty("ferry");
    assert!(project.json(&format!("{EXPLORE} --dry-run"), 0)["would_add"][0].is_string());
    assert!(project.files("saved-games").is_empty());

    let report = project.json(&format!("{EXPLORE} --steps 4"), 0);
    project.quiver("coverage --require=starts").exits(0);
    project.quiver("run").exits(0);
    for case in added(&report) {
        let play = play_of(&project, case);
        assert!(play.lines().count() <= 5 && play.contains("from the setup {}"), "{play}");
        project.write(&format!("saved-games/{case}.jsonl"), "set aside");
        let without = project.json("coverage", 0);
        let lacks = |list: &str, count: &str| {
            without[list].as_array().unwrap().iter().any(|item| item[count] == 0)
        };
        let lacks_a_step =
            || project.json(&format!("{EXPLORE} --dry-run"), 0)["would_add"][0].is_string();
        assert!(
            lacks("phases", "starts") || lacks("marks", "cases") || lacks_a_step(),
            "{case} is redundant"
        );
        project.write(&format!("saved-games/{case}.jsonl"), play);
    }
    assert_eq!(project.json("explore --decisions 500 --seed 2", 0)["added"], json!([]));

    project.quiver(&format!("{EXPLORE} --per-phase 3")).exits(0);
    assert!(project.json("coverage", 0)["phases"][1]["starts"].as_u64() >= Some(3));
}

#[test]
fn a_game_with_no_marks_gets_a_case_for_its_rare_event_once() {
    let project = Project::faulty("town");
    project.quiver("record --games 1 --steps 6 --seed 1").exits(0);
    assert_ne!(project.quiver("find /state/robbed=true").code, Some(0));
    let report = project.json("explore --decisions 1500 --seed 1", 0);
    assert!((1..=3).contains(&added(&report).len()), "{report}");
    project.quiver("find /state/robbed=true").exits(0);
    assert_eq!(project.json("explore --decisions 300 --seed 2", 0)["added"], json!([]));
}

#[test]
fn a_save_that_leads_elsewhere_is_a_finding_and_starts_no_case() {
    let project = Project::faulty("town load-loses-gold");
    let report = project.json("explore --decisions 600 --seed 1", 1);
    assert_eq!(report["findings"][0]["check"], "reload", "{report}");
    assert!(project.files("saved-games").keys().all(|name| !name.ends_with(".save.zst")));
    project.set_engine("town load-loses-gold", "skip_audits = [\"reload\"]");
    project.quiver("explore --decisions 600 --seed 1 --dry-run").exits(0);
}

#[test]
fn a_crash_on_the_way_fails_a_search_that_arrives() {
    let line = "explore --until /state/robbed=true --decisions 2000 --seed 1";
    Project::faulty("town").quiver(line).exits(0);
    let report = Project::faulty("town crash-on-leaving").json(line, 1);
    assert_eq!(
        (&report["reached"], &report["findings"][0]["verdict"]),
        (&json!(true), &json!("crashed"))
    );
}

#[test]
fn without_saves_or_on_request_the_cases_start_from_a_setup() {
    for (engine, flag) in [("ferry no-save", ""), ("ferry", "--from-setup")] {
        let project = Project::faulty(engine);
        project.quiver(&format!("{EXPLORE} {flag}")).exits(0);
        project.quiver("coverage --require").exits(0);
        assert!(project.files("saved-games").keys().all(|name| !name.ends_with(".save.zst")));
    }
}

#[test]
fn a_target_gets_one_case_or_a_failing_exit() {
    let project = Project::faulty("ferry unreachable-mark");
    let report = project.json(&format!("{EXPLORE} --target landing/all-at-once"), 0);
    let [case] = added(&report)[..] else { panic!("{report}") };
    assert!(case.starts_with("game/crossing/landing-all-at-once-"), "{case}");
    let report = project.json("explore --decisions 200 --target shipwreck", 1);
    assert_eq!(report["missing"], json!([{"engine": "game", "mark": "shipwreck"}]));
    project.quiver("explore --target shipwrek").exits(2).says("no engine declares");
}

#[test]
fn ten_right_choices_in_a_row_are_found_within_30_000_decisions() {
    for engine in ["lock", "lock no-save", "lock row-of-flags"] {
        let report =
            Project::faulty(engine).json("explore --decisions 30000 --seed 1 --target opened", 0);
        assert_eq!(added(&report).len(), 1, "{engine}");
    }
}

#[test]
fn the_result_is_the_same_for_any_number_of_jobs() {
    let result = |jobs| {
        let project = Project::faulty("ferry sails-early+panic");
        let report = project.json(&format!("{EXPLORE} --per-phase 2 -j {jobs}"), 1);
        (report, project.files("saved-games"), project.files(".quiver/findings"))
    };
    assert_eq!(result(1), result(3));
}

#[test]
fn an_engine_with_neither_legal_nor_a_bot_is_told_so() {
    Project::faulty("depot").quiver(EXPLORE).exits(2).says("neither `legal` nor `suggest`");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_found() {
    use std::process::{Command, Stdio};

    let project = Project::empty();
    project.set_engine("skirmish hang 3", "step_timeout = 600");
    let arguments = ["explore", "--seconds", "600", "--steps", "0", "-j", "1", "--json"];
    let child = project.command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
    while !project.path("hanging.pid").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(added(&report).len() >= 2, "{report}");
    project.quiver("run").exits(0);
}
