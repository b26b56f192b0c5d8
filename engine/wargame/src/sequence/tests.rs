//! SQ3 to SQ6, and the rolls that shape a turn.

use quiver_protocol::{Engine, Step};
use serde_json::json;

use super::action::ChooseAction;
use super::{impulses, initiative};
use crate::Wargame;
use crate::atlas::{Side, Weather};
use crate::fixture::{Position, Table, id};
use crate::game::{Activity, Flow};

fn narrows() -> Position {
    Position::empty("skirmish")
}

#[test]
fn sq3_only_the_named_power_decides_and_a_refusal_changes_nothing() {
    let mut table = narrows().begin(ChooseAction::new(id("ardia")));
    table.refuses("act action=land by=belmark", "SQ3").refuses("act action=land by=kessar", "SQ3");
    table.refuses("pick unit=nobody-1", "not among").play("act action=land by=ardia");
}

#[test]
fn sq4_the_action_sets_the_budgets() {
    use Activity::*;
    let budgets = |action: &str| {
        let mut table = narrows().begin(ChooseAction::new(id("ardia")));
        table.play(&format!("act action={action}"));
        [NavalMove, AirMission, RailMove, LandMove, Attack]
            .map(|activity| table.left("ardia", activity))
    };
    assert_eq!(budgets("pass"), [Some(0); 5]);
    assert_eq!(budgets("naval"), [None, Some(2), Some(0), Some(0), Some(0)]);
    assert_eq!(budgets("air"), [0, 8, 2, 0, 0].map(Some));
    assert_eq!(budgets("land"), [0, 3, 2, 16, 6].map(Some));
    assert_eq!(budgets("combined"), [3, 4, 1, 4, 2].map(Some));
    narrows().begin(ChooseAction::new(id("kessar"))).refuses("act action=land", "SQ4");
}

#[test]
fn sq5_a_destroyed_ship_leaves_no_cargo_without_a_place() {
    let position =
        narrows().put("ard-trs1", "north-sound box 0").put("ard-inf1", "aboard ard-trs1");
    let table = position.run(|play| play.destroy(id("ard-trs1")));
    assert_eq!(
        table.state("/units"),
        json!({"ard-inf1": {"at": "destroyed"}, "ard-trs1": {"at": "destroyed"}})
    );
}

#[test]
fn sq6_optional_rules_bring_their_units_into_the_game() {
    let start = |options| Table::start(json!({"scenario": "skirmish", "options": options}), 1);
    let places = |table: Table| ["ard-div1", "ard-lnr1", "ard-inf1"].map(|unit| table.place(unit));
    assert_eq!(places(start(json!([]))), ["force", "force", "0503"]);
    assert_eq!(places(start(json!(["divisions"]))), ["0503", "force", "0503"]);
}

#[test]
fn sq6_a_rule_that_the_scenario_does_not_offer_is_refused() {
    let setup = json!({"scenario": "twins", "options": ["frogmen"]});
    let refusal =
        Wargame::start(serde_json::from_value(setup).unwrap(), 1, &mut Step::default()).err();
    assert!(refusal.unwrap().to_string().contains("SQ6: twins does not offer the rule frogmen"));
}

#[test]
fn the_holder_keeps_the_initiative_on_a_tie_and_the_loser_may_re_roll_once() {
    let mut table = narrows().rolling(&[5, 5]).run(initiative::roll);
    table.play("re-roll by=belmark dice=5,6; move-first side=compact by=belmark");
    let state = &table.game().state;
    assert_eq!((state.initiative, state.phasing), (Side::League, Side::Compact));
}

#[test]
fn weather_is_rolled_before_each_pair_of_impulses() {
    let weather = |impulses_played| {
        let position = narrows().with(|game| game.state.impulse = impulses_played);
        position.rolling(&[10]).run(impulses::begin).game().state.weather
    };
    assert_eq!([0, 1, 2].map(weather), [Weather::Snow, Weather::Fine, Weather::Snow]);
}

#[test]
fn the_turn_ends_on_a_low_roll_or_after_the_scenarios_last_impulse() {
    for (impulse, roll, expected) in [
        (1, 1, Flow::Continue),
        (3, 3, Flow::Continue),
        (3, 2, Flow::Finished),
        (4, 10, Flow::Finished),
    ] {
        let position = narrows().with(|game| game.state.impulse = impulse).rolling(&[roll]);
        position
            .run(|play| assert_eq!(impulses::end(play), expected, "impulse {impulse}, a {roll}"));
    }
}
