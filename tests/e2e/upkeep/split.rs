//! `split`: a long case into a chain of short ones.

use serde_json::Value;

use crate::upkeep::repair::{bazaar, plays};

#[test]
fn no_step_is_lost_and_each_part_fails_by_itself() {
    let project = bazaar("", "save");
    let steps = || {
        let mut steps: Vec<_> =
            plays(&project).into_values().flatten().map(|line| Value::to_string(&line)).collect();
        steps.sort();
        steps
    };
    let (before, files) = (steps(), project.files("saved-games"));
    project.quiver("split game --steps 10 --dry-run").exits(0).says("Would split 4 cases into 24");
    assert!(project.files("saved-games") == files);
    project.quiver("split game --steps 10").exits(0);
    assert_eq!((steps(), plays(&project).len()), (before, 24));
    project.quiver("run").exits(0);
    assert_eq!(project.json("split game --steps 10", 0)["unchanged"], 24);

    project.set_engine("bazaar save+accident", "");
    let cases = project.json("run", 1)["cases"].as_array().unwrap().clone();
    assert!((1..=8).contains(&cases.iter().filter(|case| case["verdict"] == "diverged").count()));
}

#[test]
fn a_save_that_plays_on_differently_is_not_used() {
    let project = bazaar("", "save+forgetful");
    let parts = project.json("split game --steps 4", 0)["split"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["parts"].as_array().unwrap().len())
        .sum::<usize>();
    assert!((5..4 * 14).contains(&parts), "{parts}");
    project.quiver("run").exits(0);
}

#[test]
fn a_case_that_fails_or_cannot_be_saved_is_left_alone() {
    for (engine, reason) in [("save+toll", "must pass first"), ("", "does not list `save`")] {
        let project = bazaar("", engine);
        let before = project.files("saved-games");
        project.quiver("split game --steps 10").exits(1).says(reason);
        assert!(project.files("saved-games") == before);
    }
}
