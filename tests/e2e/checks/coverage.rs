//! `quiver coverage`

use serde_json::json;

use crate::support::{Project, skirmish};

#[test]
fn phases_come_in_order_of_play_with_their_cases() {
    let project = skirmish();
    let phase = |phase, starts| json!({"engine": "game", "phase": phase, "starts": starts, "visits": 1, "open_bugs": 0});
    let report = project.json("coverage --require", 0);
    assert_eq!(report["phases"], json!([phase("movement", 1), phase("combat/roll", 0)]));
    project.quiver("coverage --require=starts").exits(1).says("No case starts in these phases");
}

#[test]
fn gaps_are_named_and_fail_only_when_required() {
    let project = Project::faulty("ferry");
    project.quiver("record --games 1 --steps 1 --seed 1").exits(0);
    let unreached = json!({"engine": "game", "mark": "landing/piecemeal", "cases": 0, "names": []});
    assert_eq!(project.json("coverage", 0)["marks"][0], unreached);
    project
        .quiver("coverage --require")
        .exits(1)
        .says("No case visits these phases:\n  crossing\n")
        .says("No case reaches these marks:\n  landing/piecemeal\n");
}

#[test]
fn a_failing_case_counts_for_nothing() {
    let project = skirmish();
    project.quiver("record --games 1 --steps 2 --seed 1").exits(0);
    project.set_engine("skirmish weaker 5", "");
    let report = project.json("coverage --require", 1);
    assert_eq!(report["failing"], json!([crate::support::CASE]));
    assert_eq!(report["phases"][1]["visits"], 1);
}

#[test]
fn an_engine_that_declares_nothing_cannot_meet_the_requirement() {
    let project = Project::faulty("ferry declares-nothing");
    project.quiver("record --games 1 --seed 1").exits(0);
    project.quiver("coverage --require").exits(3).says("list no `phases`");
}

#[test]
fn open_bugs_stand_beside_their_phase() {
    let project = skirmish();
    project.quiver("bug new --title Stuck --phase combat/roll").exits(0);
    let phases = &project.json("coverage", 0)["phases"];
    assert_eq!((&phases[0]["open_bugs"], &phases[1]["open_bugs"]), (&json!(0), &json!(1)));
}
