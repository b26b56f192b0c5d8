//! NM6 to NM9, NM11 and SQ2: moves that the enemy meets.

use super::{moving, narrows};
use crate::fixture::Table;
use crate::game::{Action, Activity};

/// Two cruisers have just entered west-reach, where a battleship in box 2 intercepts on 6 or less.
fn approaching(action: Action) -> Table {
    let position = narrows().put("ard-ca1 ard-ca2", "0101").put("bel-bb1", "west-reach box 2");
    let mut table = moving(position, action);
    table.play("pick unit=ard-ca1; pick unit=ard-ca2; sail to=north-sound");
    table
}

#[test]
fn nm6_the_enemy_is_asked_on_the_way_and_at_once() {
    let table = approaching(Action::Naval);
    assert_eq!((table.phase(), table.decider()), ("naval-movement/interception", "belmark"));
    assert_eq!(table.place("ard-ca1"), "west-reach box 0");
    assert_eq!(table.legal(), ["done", "intercept"]);
}

#[test]
fn nm6_transports_and_neutrals_cannot_intercept() {
    let position = narrows().put("ard-ca1", "0101").put("bel-trs1 cor-ca1", "west-reach box 2");
    let mut table = moving(position, Action::Naval);
    assert_eq!(table.play("pick unit=ard-ca1; sail to=north-sound").phase(), "naval-movement/box");
}

#[test]
fn nm7_after_no_try_or_a_failure_the_mover_stops_or_continues() {
    for attempt in ["done", "intercept dice=7"] {
        let mut table = approaching(Action::Naval);
        assert_eq!(table.play(attempt).play("stop box=3").place("ard-ca2"), "west-reach box 3");
        let mut table = approaching(Action::Naval);
        assert_eq!(
            table.play(attempt).play("continue; stop box=0").place("ard-ca2"),
            "north-sound box 0"
        );
    }
}

#[test]
fn nm7_a_split_costs_a_move_and_each_part_goes_its_own_way() {
    let mut table = approaching(Action::Combined);
    table.play("done; split unit=ard-ca2").refuses("split unit=ard-ca1", "NM7");
    table.play("continue; stop box=4; stop box=1");
    assert_eq!(
        ["ard-ca2", "ard-ca1"].map(|unit| table.place(unit)),
        ["west-reach box 4", "north-sound box 1"]
    );
    assert_eq!(table.left("ardia", Activity::NavalMove), Some(1));
}

#[test]
fn nm8_after_a_success_the_mover_cannot_just_sail_on() {
    let mut table = approaching(Action::Naval);
    table.play("intercept dice=6").refuses("continue", "not among the choices");
    assert_eq!(table.play("stop box=1").place("ard-ca1"), "west-reach box 1");
}

#[test]
fn nm8_even_a_group_bound_for_port_may_stop_at_sea() {
    let position = narrows().put("ard-ca1", "north-sound box 1").put("bel-bb1", "west-reach box 2");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-ca1; sail to=0101; intercept dice=1; stop box=0");
    assert_eq!(table.place("ard-ca1"), "west-reach box 0");
}

/// The battleship's 6 factors and a 1 make one hit, and the cruisers' 6 and a 1 another.
const ONE_HIT_EACH: &str = "intercept dice=1; fight-through dice=2,2; engage box=0; done dice=1,1";

#[test]
fn nm8_and_sq2_the_survivors_resume_the_move_where_it_was_suspended() {
    let mut table = approaching(Action::Naval);
    table.play(ONE_HIT_EACH);
    // A 10 sinks the cruiser, and a 1 aborts the battleship.
    table.play("hit unit=ard-ca2 dice=10,1; fight-on; sail to=0109");
    assert_eq!(table.phase(), "naval-movement/after-interception");
    table.play("continue; stop box=4");
    assert_eq!(
        ["ard-ca1", "ard-ca2"].map(|unit| table.place(unit)),
        ["north-sound box 4", "destroyed"]
    );
}

#[test]
fn sq2_ships_aborting_from_an_interception_can_be_intercepted_in_turn() {
    let position = narrows()
        .put("ard-ca1 ard-ca2", "0101")
        .put("bel-bb1", "west-reach box 2")
        .put("ard-bb1", "north-sound box 1");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-ca1; pick unit=ard-ca2; sail to=south-sound").play(ONE_HIT_EACH);
    table.play("hit unit=ard-ca2 dice=10,1; fight-on; steer to=north-sound");
    assert_eq!((table.phase(), table.decider()), ("naval-abort/interception", "ardia"));
    table.play("intercept dice=1; stop box=0");
    assert!(table.reached("interception/of-ships-aborting-from-an-interception"));
    assert_eq!(table.play("continue; stop box=0").place("ard-ca1"), "south-sound box 0");
}

#[test]
fn nm9_a_move_cannot_be_called_off_once_interception_was_possible() {
    approaching(Action::Naval).play("done").refuses("call-off", "NM9");
}

#[test]
fn nm11_an_opponents_decision_bars_every_earlier_move_but_no_later_one() {
    let position = narrows()
        .put("ard-bb1", "0503")
        .put("ard-ca1", "0101")
        .put("ard-ca2", "0302")
        .put("bel-bb1", "west-reach box 2");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-bb1; sail to=north-sound; stop box=0");
    table.play("pick unit=ard-ca1; sail to=west-reach; done; stop box=0");
    table.play("pick unit=ard-ca2; sail to=north-sound; stop box=0");
    table
        .refuses("take-back move=1", "NM11")
        .refuses("take-back move=2", "NM11")
        .play("take-back move=3");
}
