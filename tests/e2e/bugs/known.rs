//! A bug's cases through its life: known, fixed, given up on, reopened, moved and lost.

use std::fs;

use crate::bugs::repro::{bugs, crashing, text, verdicts};
use crate::support::{CASE, EXPECTED_FILE, PLAY_FILE, Project, duel, skirmish};

/// A project with a filed crash, the bug's id, and the name of its whole case.
fn filed() -> (Project, String, String) {
    let project = crashing();
    let filed = project.json("repro crash.jsonl", 0);
    (project, text(&filed["bug"]).into(), text(&filed["cases"][0]).into())
}

fn fix(project: &Project) {
    project.set_engine("skirmish", "");
}

fn new_bug(project: &Project) -> String {
    text(&project.json(&format!("bug new Wrong --case {CASE}"), 0)["bug"]).into()
}

#[test]
fn a_bug_is_closed_only_once_fixed_and_is_named_when_it_returns() {
    let (project, id, _) = filed();
    project.quiver(&format!("bug close {id}")).exits(1).says("no route for u4");
    assert_eq!(bugs(&project)[0]["status"], "open");
    fix(&project);
    assert_eq!(verdicts(&project, 1), ["unexpected-pass", "unexpected-pass"]);
    for _ in 0..2 {
        project.quiver(&format!("bug close {id} --in 8.00.03")).exits(0);
    }
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
    project.set_engine("skirmish panic 4", "");
    project.quiver("run").exits(1).says(&id).says("fixed in 8.00.03");
}

#[test]
fn another_failure_is_not_known_until_it_is_recorded() {
    let project = skirmish();
    project.set_engine("skirmish panic 4", "");
    let id = new_bug(&project);
    assert_eq!(bugs(&project)[0]["phase"], "combat/roll");
    project.set_engine("skirmish panic 6", "");
    assert_eq!(verdicts(&project, 1), ["crashed"]);
    project.quiver(&format!("bug new Rival --case {CASE}")).exits(2).says("only one way");
    project.quiver(&format!("bug edit {id} --case {CASE}")).exits(0);
    assert_eq!(verdicts(&project, 0), ["known"]);
}

#[test]
fn closing_accepts_no_change_to_expectations_that_were_right() {
    for (fault, code_of_close) in [("weaker 6", 1), ("panic 4", 0)] {
        let project = skirmish();
        let expected = project.observations(EXPECTED_FILE);
        project.set_engine(&format!("skirmish {fault}"), "");
        let id = new_bug(&project);
        assert_eq!(verdicts(&project, 0), ["known"]);
        project.set_engine("skirmish weaker 8", "");
        project.quiver(&format!("bug close {id}")).exits(code_of_close).says("/state/units/u2/hp");
        assert_eq!(project.observations(EXPECTED_FILE), expected);
        assert_eq!(verdicts(&project, 1), ["diverged"]);
    }
}

#[test]
fn a_divergence_is_not_fixed_by_losing_the_expectations() {
    let project = skirmish();
    project.set_engine("skirmish weaker 6", "");
    let id = new_bug(&project);
    fs::remove_file(project.path(EXPECTED_FILE)).unwrap();
    project.quiver(&format!("bug close {id}")).exits(1).says("no expected file");
}

#[test]
fn a_play_edited_by_hand_can_be_recorded() {
    let project = skirmish();
    project.write(PLAY_FILE, duel().replace("u1", "u2") + "{\"expect\":{\"/state/step\":0}}\n");
    assert_eq!(verdicts(&project, 1), ["invalid"]);
    new_bug(&project);
    assert_eq!(verdicts(&project, 0), ["known"]);
}

#[test]
fn a_bug_that_is_given_up_on_stays_known_until_it_is_fixed_after_all() {
    let (project, id, _) = filed();
    project.quiver(&format!("bug close {id} --as wont-fix")).exits(0);
    assert_eq!(verdicts(&project, 0), ["known", "known"]);
    fix(&project);
    project.quiver("run").exits(1).says(&format!("quiver bug close {id}"));
    project.quiver(&format!("bug close {id}")).exits(0);
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
}

#[test]
fn reopening_pins_what_fails_and_lets_the_rest_pass() {
    for (engine, verdict) in [("skirmish", "passed"), ("skirmish exit 4", "known")] {
        let (project, id, _) = filed();
        fix(&project);
        project.quiver(&format!("bug close {id}")).exits(0);
        project.set_engine(engine, "");
        project.quiver(&format!("bug reopen {id}")).exits(0);
        assert_eq!(verdicts(&project, 0), [verdict, verdict]);
    }
}

#[test]
fn a_failing_case_cannot_join_a_fixed_bug() {
    let (project, id, case) = filed();
    let original = text(&project.json("bug new Original", 0)["bug"]).to_owned();
    project.quiver(&format!("bug close {original}")).exits(0);
    project.quiver(&format!("bug duplicate {id} {original}")).exits(2).says("bug reopen");
    project.quiver(&format!("bug edit {original} --case {case}")).exits(2).says("bug reopen");
    project.quiver(&format!("bug reopen {original}")).exits(0);
    project.quiver(&format!("bug duplicate {id} {original}")).exits(0);
    assert_eq!(verdicts(&project, 0), ["known", "known"]);
    project.quiver(&format!("bug close {original}")).exits(1);
    fix(&project);
    project.quiver(&format!("bug close {original}")).exits(0);
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
}

#[test]
fn a_case_that_is_moved_or_renamed_is_found_again() {
    let (project, id, case) = filed();
    let rename = |from: &str, to: &str| {
        let path = |name| project.path(&format!("saved-games/{name}"));
        fs::rename(path(from), path(to)).unwrap();
    };
    for ending in [".jsonl", ".expected.zst"] {
        rename(&format!("{case}{ending}"), &format!("game/no-route{ending}"));
    }
    rename("game/combat", "game/crashes");
    assert_eq!(verdicts(&project, 0), ["known", "known"]);
    assert_eq!(project.json("repro crash.jsonl", 0)["cases"][0], "game/no-route");
    fix(&project);
    project.quiver(&format!("bug close {id}")).exits(0);
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
}

#[test]
fn a_deleted_case_is_missed_and_does_not_count_as_fixed() {
    let (project, id, case) = filed();
    for ending in [".jsonl", ".expected.zst"] {
        fs::remove_file(project.path(&format!("saved-games/{case}{ending}"))).unwrap();
    }
    project
        .quiver("run")
        .exits(1)
        .says(&format!("{case}, a case of the open bug {id}, is missing"));
    fix(&project);
    project.quiver(&format!("bug close {id}")).exits(1).says("missing");
    project.quiver(&format!("bug edit {id} --unlink {case}")).exits(0);
    project.quiver(&format!("bug close {id}")).exits(0);
}

#[test]
fn a_late_save_that_alone_goes_on_failing_is_pointed_out() {
    let (project, id, case) = filed();
    let late = format!("saved-games/{case}-late.jsonl");
    project.write(&late, project.read(&late) + "{\"expect\":{\"/state/step\":0}}\n");
    fix(&project);
    project.quiver(&format!("bug close {id}")).exits(1).says("may already hold the damage");
}

#[test]
fn a_failure_that_only_an_audit_shows_is_held_to_that_audit() {
    let project = Project::faulty("skirmish lossy-save");
    project.write("found.jsonl", duel().replace("\"seed\"", r#""check":"reload","seed""#));
    let id = text(&project.json("repro found.jsonl", 0)["bug"]).to_owned();
    assert_eq!(verdicts(&project, 0), ["known"]);
    project.quiver(&format!("bug close {id}")).exits(1).says("(reload)");
    fix(&project);
    project.quiver(&format!("bug close {id}")).exits(0);
    assert_eq!(verdicts(&project, 0), ["passed"]);
}
