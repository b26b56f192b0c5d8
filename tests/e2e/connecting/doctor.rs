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
