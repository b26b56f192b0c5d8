//! The audits `refusal`, `deep-undo`, `ending` and `secrecy`.

use serde_json::Value;

use crate::support::Project;

const PRIVATE: &str = "private = [\"/state/hands/$seat\"]";

/// A corpus recorded on `tricks` with these faults.
fn tricks(faults: &str) -> Project {
    let project = Project::empty();
    project.set_engine(&format!("tricks {faults}"), PRIVATE);
    project.quiver("record --games 2 --steps 12 --seed 1").exits(0);
    project
}

pub fn failed_checks(report: &Value) -> Vec<&str> {
    let checks = report["checks"].as_object().unwrap().iter();
    checks.filter(|(_, result)| *result == "failed").map(|(check, _)| check.as_str()).collect()
}

#[test]
fn sound_games_pass_them_all() {
    let report = tricks("").json("audit", 0);
    for check in ["refusal", "deep-undo", "ending", "secrecy", "lockstep"] {
        assert_eq!(report["checks"][check], "passed", "{check}");
    }
    assert_eq!(report["checks"].as_object().unwrap().len(), 10);
    // Undo may keep one decision only, and a hidden clock may end what looks like a loop.
    tricks("one-level+long-wait").quiver("audit --check deep-undo,ending").exits(0);
    let project = Project::faulty("frontier spoiling-refusal");
    project.quiver("record --games 1 --steps 15 --seed 1").exits(0);
    project.quiver("audit --check refusal,deep-undo,ending").exits(0);
}

#[test]
fn each_fault_fails_its_own_check_and_no_other() {
    for (fault, check, words) in [
        ("refusal-costs", "refusal", "/state/points/0"),
        ("refusal-draws", "refusal", "was refused at step"),
        ("lenient", "refusal", "it was accepted"),
        ("one-snapshot", "deep-undo", "undoing back to step"),
        ("endless", "ending", "no way to a result"),
        ("endless+counted", "ending", "Only counting up: /state/passes"),
        ("open-hands", "secrecy", "/state/hands/$seat is not hidden"),
        ("top-card", "secrecy", "is not hidden"),
        ("logged-deal", "secrecy", "and so is /state/log/0"),
        ("open-legal", "secrecy", "can be read from `legal`"),
    ] {
        let report = tricks(fault).json("audit", 1);
        assert_eq!(failed_checks(&report), [check], "{fault}");
        assert!(report["cases"].to_string().contains(words), "{fault}: {}", report["cases"]);
    }
}

#[test]
fn an_undone_decision_must_not_come_back() {
    let project = tricks("stale-redo");
    project.quiver("audit --check undo").exits(0);
    project.quiver("audit").exits(1).says("instead, and undoing it");
}

#[test]
fn a_filed_failure_is_short_and_known_until_it_is_fixed() {
    for (fault, check, longest) in [
        ("refusal-costs", "refusal", 1),
        ("one-snapshot", "deep-undo", 2),
        ("endless", "ending", 6),
        ("open-hands", "secrecy", 1),
    ] {
        let project = tricks(fault);
        let bugs = project.json(&format!("audit --check {check} --file-bugs"), 1)["bugs"].take();
        let case = bugs[0]["cases"][0].as_str().unwrap();
        let play = project.read(&format!("saved-games/{case}.jsonl"));
        assert!(play.lines().count() <= longest + 1, "{play}");
        project.quiver(&format!("run {case}")).exits(0).says("known");
        project.set_engine("tricks", PRIVATE);
        project.quiver(&format!("run {case}")).exits(1);
    }
}

#[test]
fn lockstep_allows_for_private_paths_and_no_others() {
    let project = tricks("");
    project.set_engine("tricks", "");
    project.quiver("audit --check lockstep").exits(1).says("/state/hands/");
    project.quiver("audit --check secrecy").exits(3).says("`private` names no seat's secret");
    project.set_engine("tricks miscounts", PRIVATE);
    project.quiver("audit --check lockstep").exits(1).says("/state/points/0");
}

#[test]
fn a_private_path_that_guards_nothing_has_not_passed() {
    let project = tricks("open-hands");
    for path in ["/state/hand/$seat", "/state/points/$seat"] {
        project.set_engine("tricks open-hands", &format!("private = [{path:?}]"));
        project.quiver("audit --check secrecy").exits(3);
        assert_ne!(project.quiver("audit").code, Some(0));
    }
    for (path, words) in [("hands", "names nothing in the state"), ("/state/$player", "$seat")] {
        project.set_engine("tricks", &format!("private = [{path:?}]"));
        project.quiver("audit").exits(2).says("engines.game.private").says(words);
    }
}

#[test]
fn record_says_when_a_game_can_never_end() {
    let record = "record --games 1 --steps 30 --seed 1";
    let project = Project::faulty("tricks endless");
    let report = project.quiver(&format!("{record} --json")).exits(0).says("never ends").json();
    assert_eq!(report["endless"], report["added"]);
    let report = Project::faulty("tricks long-wait").json(record, 0);
    assert!(report["endless"].as_array().unwrap().is_empty());
}
