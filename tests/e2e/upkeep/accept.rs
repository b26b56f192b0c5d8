//! `review`, `accept`, `cut` and `resave`.

use serde_json::json;

use crate::support::{PLAY_FILE, Project, skirmish};

/// Changes the engine, runs, and gives the id of the first cause.
fn fail(project: &Project, fault: &str) -> String {
    project.set_engine(&format!("skirmish {fault}"), "");
    project.json("run", 1)["causes"][0]["id"].as_str().unwrap().to_owned()
}

/// Cases that start in both phases, from a setup and from saves.
fn corpus() -> Project {
    let project = Project::faulty("skirmish");
    project.quiver("record --games 3 --steps 3 --seed 1").exits(0);
    project.quiver("record --games 3 --from game --seed 2").exits(0);
    project
}

#[test]
fn accepting_an_added_field_hides_no_second_fault() {
    let project = corpus();
    let cause = fail(&project, "new-field+weaker 8");
    let causes = project.json("review", 0)["causes"].take();
    assert_eq!((causes.as_array().unwrap().len(), &causes[0]["cases"]), (2, &json!(6)));
    project
        .quiver(&format!("review --cause {cause} --full"))
        .exits(0)
        .says("step 5, of another cause")
        .says("/state/units/u2/hp");

    project
        .quiver(&format!("accept --cause {}", &cause[..4]))
        .exits(1)
        .says("Accepted new expectations in 6 cases, at 42 steps")
        .says("`/state/units/*/morale added at the start: 5`, in 6 cases")
        .says("3 cases diverged: /state/units/*/hp changed");
    project.set_engine("skirmish new-field", "");
    project.quiver("run").exits(0);
}

#[test]
fn accepting_gives_the_bytes_that_recording_would() {
    for how in ["--all", "--cause"] {
        let project = skirmish();
        let cause = fail(&project, "new-field");
        project
            .quiver(&format!("accept {how} {}", if how == "--all" { "" } else { &cause }))
            .exits(0);
        let accepted = project.files("saved-games");
        project.quiver(&format!("add --replace {PLAY_FILE}")).exits(0);
        assert_eq!(project.files("saved-games"), accepted);
    }
}

#[test]
fn accepting_a_new_die_updates_the_play_and_keeps_its_assertions() {
    let project = skirmish();
    let assertion = "{\"expect\":{\"/result\":\"draw\"},\"note\":\"rule 9\"}\n";
    project.write(PLAY_FILE, project.read(PLAY_FILE) + assertion);
    let before = project.read(PLAY_FILE);
    let cause = fail(&project, "extra-roll 4");
    assert_eq!(
        project.json(&format!("accept --cause {cause}"), 0)["steps"],
        1,
        "no later roll shifts"
    );
    let after = project.read(PLAY_FILE);
    let changed: Vec<_> = before
        .lines()
        .zip(after.lines())
        .enumerate()
        .filter(|(_, (a, b))| a != b)
        .map(|(at, _)| at)
        .collect();
    assert_eq!(changed, [4]);
    assert!(after.ends_with(assertion));
    project.quiver("run").exits(0);
}

#[test]
fn what_must_not_be_accepted_is_not() {
    for (ran, now, reason) in [
        ("panic 3", "panic 3", "only a divergence"),
        ("new-field+violation 9", "new-field+violation 9", "cannot reach its end"),
        ("new-field", "new-field+weaker 11", "differs from the last run"),
        ("weaker 3", "weaker 2", "differs from the last run"),
        ("weaker 3", "", "differs from the last run"),
        ("timestamp", "timestamp", "differs from the last run"),
    ] {
        let project = skirmish();
        let files = project.files("saved-games");
        let cause = fail(&project, ran);
        project.set_engine(&format!("skirmish {now}"), "");
        project.quiver("accept --all").exits(1).says(reason);
        project.quiver(&format!("accept --cause {cause}")).exits(1).says(reason);
        assert_eq!(project.files("saved-games"), files);
    }
}

#[test]
fn accept_needs_a_run_with_something_to_accept() {
    let project = skirmish();
    project.quiver("accept --all").exits(2).says("Run `quiver run` first");
    project.quiver("run").exits(0);
    project.quiver("accept --all").exits(3);
    project.quiver("accept --cause 5c1e").exits(2);
}

#[test]
fn results_from_another_machine_can_be_reviewed_and_accepted() {
    let (ci, local) = (skirmish(), skirmish());
    let cause = fail(&ci, "new-field");
    local.write("ci.json", ci.quiver("run --json").stdout);
    local.quiver("review --results ci.json").exits(0).says(&cause);
    local.set_engine("skirmish new-field", "");
    local.quiver(&format!("accept --results ci.json --cause {cause}")).exits(0);
}

#[test]
fn cut_ends_a_play_before_the_refusal_and_leaves_the_change_to_review() {
    let project = skirmish();
    fail(&project, "tightened 4");
    project.quiver("run").says("instead, loses 8 decisions");
    project.quiver("cut duel").exits(0).says("kept 4 of 12 decisions");
    assert_eq!(project.json("run", 1)["cases"][0]["verdict"], "diverged");
    project.quiver("accept --all").exits(0);
    assert_eq!(project.json("run", 0)["compared"], 5);
}

#[test]
fn cut_loses_no_assertion() {
    let project = skirmish();
    project.write(PLAY_FILE, project.read(PLAY_FILE) + r#"{"expect":{"/result":"draw"}}"#);
    fail(&project, "tightened 4");
    project.quiver("cut duel").exits(1).says("would lose expect or refuse lines");
}

#[test]
fn resave_rewrites_a_save_only_if_it_plays_the_same() {
    let project = corpus();
    let files = project.files("saved-games");
    project.set_engine("skirmish lossy-save", "");
    project.quiver("resave game").exits(1).says("the new save plays differently");
    assert_eq!(project.files("saved-games"), files);

    project.set_engine("skirmish new-save-format", "");
    project.quiver("resave game").exits(0).says("Resaved 3 cases");
    project.quiver("resave game").exits(0).says("Resaved 0 cases");
    project.quiver("run").exits(0);
}
