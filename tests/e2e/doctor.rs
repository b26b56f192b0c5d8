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
