//! From a tester's journal or save to a bug with cases.

use serde_json::{Value, json};

use crate::support::{CASE, PLAY_FILE, Project, duel, skirmish};

/// A save of `faulty skirmish` after one move.
pub const SAVE: &str = r#"{"step":1,"generator":7,"units":{"u1":{"hp":50,"hex":2},"u2":{"hp":50,"hex":2},"u3":{"hp":50,"hex":3}}}"#;

/// A project whose engine crashes at step 4, in `combat/roll`, with a journal that shows it.
pub fn crashing() -> Project {
    let project = Project::faulty("skirmish panic 4");
    project.write("crash.jsonl", duel());
    project
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

pub fn bugs(project: &Project) -> Vec<Value> {
    project.json("bug list --all", 0)["bugs"].as_array().unwrap().clone()
}

/// Those of a run, in order of name.
#[track_caller]
pub fn verdicts(project: &Project, code: i32) -> Vec<String> {
    let run = project.json("run", code);
    run["cases"].as_array().unwrap().iter().map(|case| text(&case["verdict"]).into()).collect()
}

fn stored(project: &Project) -> impl PartialEq + std::fmt::Debug + use<> {
    (project.files("saved-games"), project.files("reports"))
}

#[test]
fn a_crash_becomes_a_bug_with_its_facts_and_two_known_cases() {
    let project = crashing();
    project.write("crash.jsonl", duel().replace("\"seed\"", r#""version":"8.00.02","seed""#));
    let filed =
        project.json("repro crash.jsonl --reporter Ana --reported 2011-03-04 --severity high", 0);
    assert_eq!((&filed["reproduced"], &filed["duplicate"]), (&json!(true), &json!(false)));
    let [whole, late] = [0, 1].map(|at| text(&filed["cases"][at]));
    assert!(whole.starts_with("game/combat/roll/") && late == format!("{whole}-late"), "{filed}");
    let lines = |case| project.read(&format!("saved-games/{case}.jsonl")).lines().count();
    assert_eq!([lines(whole), lines(late)], [5, 2]);

    let bug = &bugs(&project)[0];
    let facts = ["phase", "kind", "severity", "reporter", "found_in", "reported"];
    assert_eq!(
        facts.map(|fact| text(&bug[fact])),
        ["combat/roll", "crash", "high", "Ana", "8.00.02", "2011-03-04"]
    );
    assert_eq!(verdicts(&project, 0), ["known", "known"]);
}

#[test]
fn the_same_signature_joins_the_bug_and_the_earliest_date_wins() {
    let project = crashing();
    let first = project.json("repro crash.jsonl --reported 2011-03-04", 0);
    project.write("other.jsonl", duel().replace("u1", "u3"));
    let second = project.json("repro other.jsonl --reported 2011-02-01 --description Twice", 0);
    assert_eq!((&second["bug"], &second["duplicate"]), (&first["bug"], &json!(true)));
    assert!(
        project.read(&format!("saved-games/{}.jsonl", text(&second["cases"][0]))).contains("Twice")
    );
    assert_eq!(bugs(&project)[0]["reported"], "2011-02-01");
}

#[test]
fn another_failure_of_the_same_journal_is_another_bug() {
    let project = crashing();
    let first = project.json("repro crash.jsonl", 0);
    project.set_engine("skirmish exit 4", "");
    let second = project.json("repro crash.jsonl", 0);
    assert!(second["bug"] != first["bug"] && second["cases"][0] != first["cases"][0]);
    let case = text(&first["cases"][0]);
    project.quiver(&format!("repro {case}")).exits(2).says("records another failure");
}

#[test]
fn a_crash_that_comes_back_reopens_its_bug() {
    let project = crashing();
    let first = project.json("repro crash.jsonl --reported 2011-03-04", 0);
    project.set_engine("skirmish", "");
    project.json(&format!("bug close {}", text(&first["bug"])), 0);
    let again = project.json("repro crash.jsonl", 1);
    assert_eq!((&again["bug"], &bugs(&project)[0]["status"]), (&first["bug"], &json!("closed")));

    // The old cases end before this step, and must not ask for the bug to be closed again.
    project.set_engine("skirmish panic 8", "");
    let back = project.json("repro crash.jsonl", 0);
    assert_eq!((&back["bug"], text(&back["filed"])), (&first["bug"], "reopened"));
    let bug = &bugs(&project)[0];
    assert_eq!([&bug["status"], &bug["reported"]], ["open", "2011-03-04"]);
    assert_eq!(verdicts(&project, 0), ["passed", "known", "passed", "known"]);
}

#[test]
fn a_save_in_which_nothing_fails_is_filed_once_for_each_title() {
    let project = Project::faulty("skirmish");
    project.write("turn.sav", SAVE);
    let first = project.json("repro turn.sav --title Weak", 1);
    assert_eq!(first["reproduced"], false);
    assert_eq!(bugs(&project)[0]["phase"], "combat/roll");
    let before = stored(&project);
    for line in ["repro turn.sav --title Weak", "repro turn.sav"] {
        assert_eq!(project.json(line, 1)["bug"], first["bug"]);
    }
    assert_eq!(stored(&project), before);
    let other = project.json("repro turn.sav --title Slow", 1);
    assert!(other["bug"] != first["bug"] && other["cases"] != first["cases"]);
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
}

#[test]
fn a_journal_that_gains_an_expect_line_reproduces_its_own_bug() {
    let project = Project::faulty("skirmish weaker 2");
    project.write("game.jsonl", duel());
    let first = project.json("repro game.jsonl --title Weak", 1);
    project.write("game.jsonl", duel() + "{\"expect\":{\"/state/units/u2/hp\":50}}\n");
    assert_eq!(project.json("repro game.jsonl", 0)["bug"], first["bug"]);
    project.set_engine("skirmish", "");
    project.quiver(&format!("bug close {}", text(&first["bug"]))).exits(0).says("at step 2");
    assert_eq!(verdicts(&project, 1), ["diverged", "diverged"]);
    project.quiver("accept --all").exits(0).says(text(&first["bug"]));
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
}

#[test]
fn a_file_that_is_no_save_is_filed_only_on_purpose() {
    let project = Project::faulty("skirmish");
    project.write("holiday.dat", "not a save");
    project.write("empty.sav", "");
    project.quiver("repro holiday.dat").exits(2).says("give it a title");
    project.quiver("repro empty.sav").exits(2).says("is empty");
    project.quiver("repro absent.sav").exits(2).says("cannot read absent.sav");
    assert!(project.files("reports").is_empty() && project.files("saved-games").is_empty());
    assert_eq!(project.json("repro holiday.dat --title Unloadable", 0)["verdict"], "refused");
    assert_eq!(verdicts(&project, 0), ["known"]);
}

#[test]
fn a_failing_case_of_the_corpus_becomes_known_where_it_lies() {
    for fault in ["panic 4", "weaker 6", "tightened 3"] {
        let project = skirmish();
        let play = project.read(PLAY_FILE);
        project.set_engine(&format!("skirmish {fault}"), "");
        let filed = project.json(&format!("repro {PLAY_FILE}"), 0);
        assert_eq!(filed["cases"][0], CASE);
        assert!(verdicts(&project, 0).iter().all(|verdict| verdict == "known"), "{fault}");
        let before = stored(&project);
        assert_eq!(project.json(&format!("repro {CASE}"), 0)["duplicate"], true);
        assert_eq!((stored(&project), project.read(PLAY_FILE)), (before, play));
    }
}

#[test]
fn a_failure_that_does_not_repeat_is_filed_but_not_recorded() {
    let project = Project::faulty("skirmish once 4");
    project.write("crash.jsonl", duel());
    let filed = project.json("repro crash.jsonl", 1);
    assert_eq!((&filed["reproduced"], text(&filed["verdict"])), (&json!(false), "flaky"));
    assert!(text(&filed["title"]).contains("a race was lost"));
    assert_eq!(verdicts(&project, 0), ["passed"]);
}

#[test]
fn a_play_that_cannot_be_recorded_is_kept_beside_the_ledger() {
    let project = Project::faulty("skirmish timestamp");
    project.write("game.jsonl", duel());
    project.quiver("repro game.jsonl").exits(1).says("reports/attachments/");
    assert_eq!(project.json("repro game.jsonl", 1)["duplicate"], true);
    assert_eq!((bugs(&project).len(), project.files("reports/attachments").len()), (1, 1));
}

#[test]
fn cases_written_without_their_bug_are_taken_up_by_repeating() {
    for (engine, code) in [("skirmish panic 4", 0), ("skirmish", 1)] {
        let project = crashing();
        project.set_engine(engine, "");
        project.json("repro crash.jsonl", code);
        let cases = project.files("saved-games");
        std::fs::remove_dir_all(project.path("reports")).unwrap();
        // With no time to shrink, starting afresh would not give the same cases.
        assert_eq!(project.json("repro crash.jsonl --seconds 0", code)["duplicate"], false);
        assert!(project.files("saved-games").keys().eq(cases.keys()));
        verdicts(&project, 0);
    }
}

#[test]
fn two_at_once_make_one_bug() {
    let project = crashing();
    std::thread::scope(|scope| {
        scope.spawn(|| project.json("repro crash.jsonl", 0));
        project.json("repro crash.jsonl", 0);
    });
    assert_eq!(bugs(&project).len(), 1);
    assert_eq!(verdicts(&project, 0), ["known", "known"]);
}

#[test]
fn a_save_in_which_nothing_fails_says_how_to_go_on() {
    let project = Project::faulty("skirmish");
    project.write("turn.sav", SAVE);
    project.quiver("repro turn.sav").exits(1).says("--title TEXT").says("--until CONDITION");
    project.quiver("repro turn.sav --title Cargo").exits(1).never_says("--title TEXT");
}
