//! `doctor` names what is wrong with an adapter, and how to mend it.

use crate::support::Project;

#[test]
fn a_sound_engine_has_no_problem() {
    Project::faulty("skirmish")
        .quiver("doctor")
        .exits(0)
        .says("0 problems, 0 warnings")
        .says("a stored roll is used");
}

#[test]
fn the_suggested_ignore_rule_cures_a_timestamp() {
    let project = Project::faulty("skirmish timestamp");
    let rule = "ignore = [\"/state/time\"]";
    project.quiver("doctor").exits(1).says("[engines.game.compare]").says(rule);
    project.set_engine("skirmish timestamp", &format!("compare.{rule}"));
    project.quiver("doctor").exits(0);
}

#[test]
fn each_fault_fails_its_check() {
    for (fault, check, remedy) in [
        ("leftover", "reuse", "fresh_process = true"),
        ("lossy-save", "save", "all of the game into the save"),
        ("no-state 3", "play", "with `state` in it"),
        ("tightened 3", "play", "Report `result`"),
    ] {
        let findings =
            Project::faulty(&format!("skirmish {fault}")).json("doctor", 1)["findings"].take();
        let failed = findings
            .as_array()
            .unwrap()
            .iter()
            .find(|finding| finding["status"] == "failed")
            .unwrap();
        assert_eq!(failed["check"], check, "{failed}");
        assert!(failed["remedy"].as_str().unwrap().contains(remedy), "{failed}");
    }
}

#[test]
fn random_ids_must_follow_the_seed_and_are_never_to_be_ignored() {
    for faults in ["random-ids", "random-ids+listed", "random-ids+by-id"] {
        let ran = Project::faulty(&format!("roster {faults}")).quiver("doctor").exits(1);
        let ran = ran.says("The ids under /state/units change").says("must follow the seed");
        assert!(!ran.stdout.contains("ignore ="), "{}", ran.stdout);
    }
}

#[test]
fn a_project_with_cases_needs_no_setups() {
    let project = Project::faulty("roster needs-setup");
    project.quiver("doctor").exits(1).says("name a camp");
    project.write("a.jsonl", "{\"quiver\":1,\"setup\":{\"camp\":1}}\n{\"decision\":\"drill\"}\n");
    project.quiver("add a.jsonl").exits(0);
    project.quiver("doctor").exits(0).says("0 problems").says("a fresh process plays the same");
    project.set_engine("roster needs-setup", "setups = [{ fort = 1 }]");
    project.quiver("doctor").exits(1).says("name a camp");
}

/// The status of each check, for a project that exits with `code`.
fn statuses(project: &Project, code: i32) -> serde_json::Value {
    let findings = project.json("doctor", code)["findings"].take();
    let findings = findings.as_array().unwrap().iter();
    findings.map(|it| (it["check"].as_str().unwrap(), it["status"].clone())).collect()
}

#[test]
fn it_finds_what_the_audits_find() {
    for (engine, check) in [
        ("town load-doubles", "save"),
        ("town load-sorts", "save"),
        ("town always-six", "rolls"),
        ("town zero-based", "rolls"),
        ("frontier wrong-decider", "seats"),
        ("frontier captor-keeps", "undo"),
    ] {
        assert_eq!(statuses(&Project::faulty(engine), 1)[check], "failed", "{engine}");
    }
    let project = Project::empty();
    project.set_engine("town load-doubles", "skip_audits = [\"reload\"]");
    assert_eq!(statuses(&project, 0)["save"], "not-offered");
}

#[test]
fn with_no_decision_played_nothing_that_needs_one_is_ticked() {
    let statuses = statuses(&Project::faulty("town no-bot+no-legal"), 0);
    for check in ["repeat", "reuse", "send-ahead", "save", "undo", "rolls"] {
        assert_eq!(statuses[check], "not-offered", "{check}");
    }
}

#[test]
fn a_refused_save_is_no_fault() {
    assert_eq!(statuses(&Project::faulty("town no-save-on-day-1"), 0)["save"], "passed");
    let stuck = Project::faulty("town no-save-on-day-1+no-bot+no-legal");
    assert_eq!(statuses(&stuck, 0)["save"], "not-offered");
}

#[test]
fn a_corpus_of_bare_saves_is_played_on_from() {
    let project = Project::faulty("town");
    project.write("new.jsonl", "{\"quiver\":1}\n");
    project.quiver("export new.jsonl --save a.sav").exits(0);
    project.set_engine("town saves-only", "");
    project.quiver("add a.sav").exits(0);
    assert_eq!(statuses(&project, 0)["repeat"], "passed");
    project.set_engine("town saves-only+zero-based", "");
    assert_eq!(statuses(&project, 1)["rolls"], "failed");
}

#[test]
fn cases_that_git_ignores_are_a_problem() {
    let project = crate::support::skirmish();
    project.git("init -q");
    project.write(".gitignore", "movement/\n");
    project.quiver("doctor").exits(1).says("git ignores saved-games/game/movement/");
}

#[test]
fn the_suggested_masks_cure_clocks_within_texts_and_hide_nothing_else() {
    let project = Project::faulty("town clocks");
    let findings = project.json("doctor", 1)["findings"].take();
    let repeat = findings.as_array().unwrap().iter().find(|it| it["check"] == "repeat").unwrap();
    let rules = repeat["remedy"].as_str().unwrap().split_once("quiver.toml:").unwrap().1;
    assert!(rules.contains("ignore = [\"/state/stamp\"]"), "{rules}");
    assert_eq!(rules.matches("mask.").count(), 3, "{rules}");
    project.set_engine("town clocks", rules);
    project.quiver("doctor").exits(0);
    project.quiver("record --games 1 --steps 8 --seed 1").exits(0);
    project.set_engine("town clocks+misprint", rules);
    let ran = project.quiver("run --json").exits(1);
    ran.says("/state/rows/0").says("/state/banner").says("/state/header");
}

#[test]
fn a_clock_that_kept_every_save_out_of_the_corpus_gets_its_rule() {
    let project = Project::faulty("town");
    project.write("new.jsonl", "{\"quiver\":1}\n");
    project.quiver("export new.jsonl --save a.sav").exits(0);
    project.set_engine("town saves-only+clocks", "");
    let play = serde_json::json!({ "quiver": 1, "save": project.read("a.sav") });
    project.write(".quiver/failures/game-a.jsonl", format!("{play}\n"));
    project.quiver("doctor").exits(1).says("mask.\"/state/rows/*\"");
}
