//! JUnit, GitHub's annotations and summary, and merging shards.

use serde_json::Value;

use crate::support::{CASE, PLAY_FILE, Project, Ran, duel, skirmish};

fn on_github(project: &Project, line: &str) -> Ran {
    let mut command = project.command(&line.split_whitespace().collect::<Vec<_>>());
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.path("summary.md"));
    command.env("GITHUB_WORKSPACE", project.root().parent().unwrap());
    Ran::of(command, "")
}

/// Five cases, of which the three longest diverge.
fn five_cases() -> Project {
    let project = Project::faulty("skirmish");
    for decisions in 1..=5 {
        let play: String = duel().split_inclusive('\n').take(decisions + 1).collect();
        project.write(&format!("duel-{decisions}.jsonl"), play);
        project.quiver(&format!("add duel-{decisions}.jsonl")).exits(0);
    }
    project.set_engine("skirmish weaker 3", "");
    project
}

#[test]
fn junit_tells_passes_failures_and_errors_apart() {
    let project = skirmish();
    let junit = |fault, code| {
        project.set_engine(&format!("skirmish {fault} 3"), "");
        project.quiver("run --junit out/junit.xml").exits(code);
        project.read("out/junit.xml")
    };
    let passed = junit("sound", 0);
    assert!(passed.contains(r#"<testcase name="duel" classname="game/movement""#), "{passed}");
    assert!(passed.contains(&format!(r#"file="{PLAY_FILE}""#)));
    assert!(!passed.contains("<failure") && !passed.contains("<error"));
    let diverged = junit("weaker", 1);
    assert!(
        diverged.contains(r#"<failure message="diverged at step 3: /state/units/u2/hp: 50 → 49""#)
    );
    assert!(diverged.contains("quiver accept --cause"));
    assert!(junit("panic", 1).contains(r#"<error message="crashed at step 3: "#));
}

#[test]
fn a_known_bug_is_a_skipped_test_that_carries_its_id() {
    let project = Project::faulty("skirmish violation 3");
    project.write("duel.jsonl", duel());
    let filed = project.quiver("repro duel.jsonl --title Drowned --json").json();
    project.quiver("run --junit junit.xml --html run.html").exits(0);
    let bug = format!("{}: Drowned", filed["bug"].as_str().unwrap());
    assert!(project.read("junit.xml").contains(&format!(r#"<skipped message="known bug {bug}""#)));
    assert!(project.read("run.html").contains(&bug));
}

#[test]
fn no_file_shows_a_pass_for_a_run_that_checked_nothing() {
    let project = skirmish();
    let run = "run --junit junit.xml --html run.html --results results.json";
    project.quiver(&format!("{run} no-such-case")).exits(3);
    assert!(project.read("junit.xml").contains(r#"<error message="No case was selected""#));
    project.quiver("audit --check mirror --junit junit.xml").exits(3);
    assert!(project.read("junit.xml").contains("mirror not offered"));

    project.quiver(run).exits(0);
    project.write("quiver.toml", "[engines.game]\ncommand = [\"./missing\"]\n");
    project.quiver(run).exits(2);
    for stale in ["junit.xml", "run.html", "results.json"] {
        assert!(!project.path(stale).exists(), "{stale}");
    }
    project.quiver(&format!("run --results {PLAY_FILE}")).exits(2);
    assert!(project.path(PLAY_FILE).exists());
}

#[test]
fn github_gets_an_annotation_and_a_summary_but_json_stays_alone() {
    let project = skirmish();
    project.set_engine("skirmish weaker 3", "");
    assert!(!project.quiver("run").stdout.contains("::error"));

    project.write("summary.md", "earlier\n");
    let folder = project.root().file_name().unwrap().display();
    let annotation = format!(
        "::error file={folder}/{PLAY_FILE},title=1 case diverged%3A /state/units/*/hp changed at move%3A fell by 1::"
    );
    assert!(on_github(&project, "run").exits(1).stdout.contains(&annotation));
    let summary = project.read("summary.md");
    assert!(summary.starts_with("earlier\n\n## ✗ quiver run: 1 of 1 case failed"), "{summary}");
    assert!(summary.contains("/state/units/u2/hp: 50 → 49"));

    let ran = on_github(&project, "run --json");
    assert!(ran.stderr.contains(&annotation));
    assert_eq!(ran.json()["cases"][0]["name"], CASE);
}

#[test]
fn merged_shards_equal_the_whole_run() {
    let project = five_cases();
    let whole = project.json("run", 1);
    project.quiver("run --shard 1/3 --results 1.json");
    project.write(
        "2.json",
        format!("\u{feff}{}\r\n", project.quiver("run --shard 2/3 --json").stdout),
    );
    project.quiver("run --shard 3/3");
    project.write("3.json", project.read(".quiver/last-run.json"));
    assert_eq!(project.json("merge 3.json 1.json 2.json", 1), whole);

    let elsewhere = Project::empty();
    for name in ["1.json", "2.json", "3.json"] {
        elsewhere.write(name, project.read(name));
    }
    let merge = "merge 1.json 2.json 3.json --junit junit.xml --html run.html --results all.json";
    elsewhere.quiver(merge).exits(1).says("3 diverged");
    assert_eq!(elsewhere.read("junit.xml").matches("<testcase ").count(), 5);
    assert!(elsewhere.read("run.html").contains("3 of 5 cases failed"));
    assert_eq!(elsewhere.json("merge all.json", 1), whole);

    project.quiver("accept --all").exits(0);
    project.quiver("run").exits(0);
}

#[test]
fn merge_refuses_anything_but_each_shard_of_one_run() {
    let project = five_cases();
    for (line, file) in [
        ("run --shard 1/2 duel-1 duel-2", "1"),
        ("run --shard 2/2 duel-1 duel-2", "2"),
        ("run --shard 2/2 duel-1 duel-3", "other"),
        ("run --shard 2/3 duel-1 duel-2", "third"),
        ("audit duel-1", "audit"),
    ] {
        project.write(file, project.quiver(&format!("{line} --json")).stdout);
    }
    let mut emptied: Value = serde_json::from_str(&project.read("2")).unwrap();
    emptied["cases"] = Value::Array(Vec::new());
    project.write("emptied", emptied.to_string());
    project.write("cut", &project.read("2")[..40]);

    project.quiver("merge 1 2 --junit junit.xml").exits(0);
    for (files, complaint) in [
        ("1", "missing: 2/2"),
        ("1 2 2", "both shard 2/2"),
        ("1 other", "different selections"),
        ("1 third", "one of 3 shards"),
        ("audit", "does not hold the results of `quiver run`"),
        ("1 emptied", "does not hold the cases of shard 2/2"),
        ("1 cut", "does not hold the results of a run"),
    ] {
        project.quiver(&format!("merge {files} --junit junit.xml")).exits(2).says(complaint);
        assert!(!project.path("junit.xml").exists());
    }
}

#[test]
fn junit_names_a_play_from_the_top_of_the_repository() {
    let repository = Project::empty();
    skirmish()
        .files(".")
        .iter()
        .for_each(|(path, bytes)| repository.write(&format!("sub/{path}"), bytes));
    repository.write(".git/HEAD", "");
    repository.quiver("-C sub run --junit j.xml").exits(0);
    assert!(repository.read("sub/j.xml").contains(&format!("file=\"sub/{PLAY_FILE}\"")));
}
