//! `quiver audit`, on games that bots recorded.

use serde_json::{Value, json};

use crate::support::Project;

/// A corpus recorded on the sound engine, which is then given a fault.
fn frontier(faults: &str) -> Project {
    let project = Project::faulty("frontier");
    project.quiver("record --games 4 --seed 1").exits(0);
    project.set_engine(&format!("frontier {faults}"), "");
    project
}

/// Checks that this audit fails, and gives its first failure.
#[track_caller]
fn failure_of(project: &Project, check: &str) -> Value {
    let report = project.json(&format!("audit --check {check}"), 1);
    assert_eq!(report["checks"], json!({ check: "failed" }));
    let cases = report["cases"].as_array().unwrap();
    let case = cases.iter().find(|case| case["verdict"] != "passed").unwrap();
    assert_eq!((&case["verdict"], &case["check"]), (&json!("violated"), &json!(check)), "{case}");
    assert!(case["step"].is_u64() && case["phase"].is_string(), "{case}");
    case.clone()
}

#[test]
fn the_sound_game_passes_all_that_it_offers() {
    let project = Project::faulty("frontier");
    project.quiver("record --games 2 --steps 12 --seed 2").exits(0);
    project.quiver("record --games 1 --seed 3 --from game").exits(0);
    let report = project.json("audit", 0);
    for tally in report["tallies"].as_array().unwrap() {
        let wanted = if tally["check"] == "secrecy" { "not-offered" } else { "passed" };
        assert_eq!(tally["result"], wanted, "{tally}");
        assert!(tally["plays"] == 3 || ["secrecy", "dice"].iter().any(|it| tally["check"] == *it));
    }
}

#[test]
fn each_fault_is_found_by_its_check_with_the_fields_named() {
    for (fault, check, path, words) in [
        ("unsaved-counter", "reload", "/losses", "save"),
        ("unsaved-generator", "reload", "/rolls/0/value", "without stored rolls"),
        ("unsaved-subphase", "reload", "/phase", "in combat/defence"),
        ("captor-keeps", "undo", "/hexes/", "after undoing it"),
        ("shared-scratch", "repeat", "/supply_routes/", "process"),
        ("leftover", "repeat", "/hexes/", "process"),
        ("wrong-decider", "lockstep", "/to_act/", "on the machine of blue"),
        ("reads-red", "mirror", "/result", "with the sides swapped"),
    ] {
        let case = failure_of(&frontier(fault), check);
        assert!(case["changes"].to_string().contains(path), "{fault}: {case}");
        assert!(case["message"].as_str().unwrap().contains(words), "{fault}: {case}");
    }
}

#[test]
fn a_loss_that_matters_only_far_ahead_is_found() {
    let project = Project::faulty("frontier unsaved-counter");
    let rests = "{\"decision\":\"rest\"}\n".repeat(13);
    project.write("rests.jsonl", format!("{{\"quiver\":1}}\n{rests}"));
    project.quiver("add rests.jsonl").exits(0);
    assert_eq!(failure_of(&project, "reload")["step"], 12);
}

#[test]
fn a_check_that_compares_nothing_has_not_passed() {
    let project = Project::faulty("frontier no-seats+refuses-all");
    project.quiver("record --games 1 --steps 6 --seed 1").exits(0);
    let checks = &project.json("audit", 0)["checks"];
    for check in ["undo", "lockstep", "mirror"] {
        assert_eq!(checks[check], "not-offered");
        project.quiver(&format!("audit --check repeat --check {check}")).exits(3);
    }
    project.quiver("audit").says("always refused").says("`can` lacks seats");
    project.quiver("audit no-such-case").exits(3);
}

#[test]
fn refusals_are_counted_and_the_game_is_restored_after_them() {
    for (faults, check) in [
        ("spoiling-refusal", "undo"),
        ("spoiling-refusal+no-save", "undo"),
        ("no-save-in-combat", "reload"),
    ] {
        let report = frontier(faults).json(&format!("audit --check {check}"), 0);
        assert!(report["tallies"][0]["refused"].as_u64() > Some(0), "{faults}");
    }
    failure_of(&frontier("spoiling-refusal+captor-keeps"), "undo");
}

#[test]
fn compare_rules_apply() {
    let project = frontier("");
    project.set_engine("frontier leftover", "compare.ignore = [\"/state/armies/*/hexes\"]");
    project.quiver("audit --check repeat").exits(0);
}

#[test]
fn work_grows_linearly_and_undo_lines_are_followed() {
    let compared = |turns: usize| {
        let project = Project::faulty("depot");
        let turn = "{\"decision\":\"lend\"}\n{\"undo\":true}\n{\"decision\":\"idle\"}\n{\"decision\":\"end\"}\n";
        project.write("turns.jsonl", format!("{{\"quiver\":1}}\n{}", turn.repeat(turns)));
        project.quiver("add turns.jsonl").exits(0);
        project.json("audit --check repeat,reload", 0)["compared"].as_u64().unwrap()
    };
    let (short, long) = (compared(20), compared(80));
    assert!(3 * short < long && long < 5 * short, "{short} and {long}");
}

#[test]
fn a_play_that_fails_by_itself_fails_the_audit_once() {
    let project = crate::support::skirmish();
    project.set_engine("skirmish panic 4", "");
    let cases = &project.json("audit", 1)["cases"];
    assert_eq!(cases.as_array().unwrap().len(), 1);
    assert_eq!((&cases[0]["verdict"], &cases[0]["check"]), (&json!("crashed"), &Value::Null));
}

#[test]
fn a_sample_depends_on_its_seed() {
    let project = frontier("");
    let drawn = |seed| {
        let report = project.json(&format!("audit --check undo --sample 1 --seed {seed}"), 0);
        assert_eq!(report["cases"].as_array().unwrap().len(), 1);
        report["cases"][0]["name"].clone()
    };
    assert_eq!(drawn(1), drawn(1));
    assert!((2..10).any(|seed| drawn(seed) != drawn(1)));
}

#[test]
fn a_failure_shrinks_to_a_file_that_names_its_check() {
    let project = frontier("captor-keeps");
    let case = failure_of(&project, "undo")["name"].as_str().unwrap().to_owned();
    let line = format!("shrink saved-games/{case}.jsonl --check undo --out short.jsonl");
    // Blue's advance needs a turn of red's before it, which is two decisions if it is an attack.
    assert!(project.json(&line, 0)["decisions"].as_u64() <= Some(3));
    assert_eq!(project.json("shrink short.jsonl --out again.jsonl", 0)["check"], "undo");
}

#[test]
fn a_filed_failure_is_known_to_run_until_it_is_fixed() {
    let project = frontier("wrong-decider");
    let report = project.json("audit --check lockstep --file-bugs", 1);
    let bug = report["bugs"][0]["bug"].as_str().unwrap();
    project.quiver("run").exits(0).says("known");
    project.set_engine("frontier wrong-decider+no-seats", "");
    project.quiver("run").exits(1).says("no longer offers");
    project.set_engine("frontier", "");
    project.quiver("run").exits(1).says("unexpected-pass");
    project.quiver(&format!("bug close {bug}")).exits(0);
    project.quiver("run").exits(0);
}

#[test]
fn a_crash_that_stored_rolls_hide_fails_the_audit() {
    let project = Project::faulty("town");
    project.quiver("record --games 1 --steps 8 --seed 1").exits(0);
    project.set_engine("town rolls-seven", "");
    project.quiver("run").exits(0);
    for check in ["repeat", "reload"] {
        let audit = format!("audit --check {check}");
        project.quiver(&audit).exits(1).says("without stored rolls").says("no row 7");
    }
}

/// A game of `frontier` with a combat at step 1, in which some requests are refused.
fn early_combat(faults: &str) -> Project {
    let project = Project::faulty("frontier");
    let decisions = ["attack", "withdraw"].into_iter().chain(["advance"; 9]);
    let lines: String = decisions.map(|it| format!("{}\n", json!({ "decision": it }))).collect();
    project.write("combat.jsonl", format!("{{\"quiver\":1}}\n{lines}"));
    project.quiver("add combat.jsonl").exits(0);
    project.set_engine(&format!("frontier {faults}"), "");
    project
}

#[test]
fn a_refusal_hides_nothing_that_comes_after_it() {
    let saved = failure_of(&early_combat("no-save-in-combat+costly-save"), "reload");
    assert!(saved["message"].as_str().unwrap().contains("saved at every step"), "{saved}");
    assert_eq!(failure_of(&early_combat("no-mirror-in-combat+reads-red"), "mirror")["step"], 11);
}

#[test]
fn steps_that_were_skipped_are_counted() {
    for (fault, check) in [("no-save-in-combat", "reload"), ("no-mirror-in-combat", "mirror")] {
        let (project, audit) = (early_combat(fault), format!("audit --check {check}"));
        assert_eq!(project.json(&audit, 0)["tallies"][0]["skipped"], 1);
        project.quiver(&audit).says("passed where it could check");
    }
}
