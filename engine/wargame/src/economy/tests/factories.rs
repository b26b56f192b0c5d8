//! What happens to a factory (FC).

use quiver_protocol::Engine;

use crate::atlas::Colour;
use crate::atlas::OptionalRule::{ConstructionEngineers, FactoryConstruction};
use crate::economy::demolition::Demolition;
use crate::economy::evacuation::Evacuation;
use crate::economy::production::Production;
use crate::economy::{Economy, Factory, arrival, bombing::bomb, planning};
use crate::fixture::{Position, Table, id};
use crate::game::{Action, Choice};
use crate::land::{self, movement::LandMovement};

/// With both optional rules, and no factory in transit.
fn foundries() -> Position {
    Position::empty("foundries").with(|game| game.state.economy.in_transit.clear())
}

fn without_construction() -> Position {
    let position = foundries().without(FactoryConstruction);
    position.with(|game| game.state.economy = Economy::new(game.atlas, game.options))
}

fn capture(position: Position, hex: &str, by: &str) -> Table {
    position.run(|play| land::capture(play, id(hex), id(by)))
}

/// A roll of 6 adds exactly one hit.
fn hit(position: Position, hex: &str, hits: i32) -> Table {
    position.rolling(&[6]).run(|play| bomb(play, id(hex), 6 * (hits - 1)))
}

fn produce(position: Position) -> Table {
    position.begin(Production::new(id("ardia")))
}

fn reinforce(table: &Table, date: &str) -> Table {
    table.position().with(|game| game.state.date = id(date)).run(arrival::begin)
}

/// Ardia pays in 1931/2 to repair its blue factory in 0404.
fn under_repair() -> Table {
    let mut table = produce(foundries().put("ard-eng1", "0404"));
    table.play("repair-factory hex=0404 colour=blue");
    table
}

fn evacuate(position: Position) -> Table {
    position.acting("ardia", Action::Land).begin(Evacuation::new(id("ardia")))
}

#[test]
fn fc1_a_hex_lists_red_blue_green_and_holds_at_most_three() {
    let mut table = evacuate(foundries());
    assert_eq!(table.factories("0503"), "red, blue, green");
    table.refuses("move-factory from=0302 colour=green to=0503", "not among");
    table.play("move-factory from=0503 colour=blue to=0302");
    assert_eq!(reinforce(&table, "1931/3").factories("0302"), "blue, green");
}

#[test]
fn fc1_a_factory_on_its_way_keeps_its_place_in_the_city() {
    let mut table = produce(foundries().with_points("ardia", 12));
    table.play("done; done; build-factory hex=0404");
    assert_eq!(table.legal(), ["build-factory hex=0302", "done"]);
}

#[test]
fn fc2_bombing_removes_green_factories_and_damages_the_others() {
    assert_eq!(hit(foundries(), "0603", 1).factories("0603"), "red, blue");
    assert_eq!(hit(foundries(), "0603", 2).factories("0603"), "red, blue damaged repair");
    let ruins = "red damaged repair, blue damaged repair";
    assert_eq!(hit(foundries(), "0603", 4).factories("0603"), ruins);
    let miss = foundries().rolling(&[2]).run(|play| bomb(play, id("0603"), 3));
    assert_eq!(miss.factories("0603"), "red, blue, green");
}

#[test]
fn fc2_without_factory_construction_nothing_is_destroyed() {
    let bombed = hit(without_construction(), "0603", 3);
    assert_eq!(
        (bombed.factories("0603").as_str(), bombed.points("belmark")),
        ("red, blue, green", 5)
    );
    let taken = capture(without_construction(), "0603", "ardia").position().put("ard-inf1", "0603");
    assert_eq!(taken.begin(Demolition::new(id("ardia"))).phase(), "finished");
}

#[test]
fn fc2_an_occupying_land_unit_may_destroy_blue_and_green_but_not_red() {
    let taken = capture(capture(foundries(), "0902", "ardia").position(), "0603", "ardia");
    let mut table = taken.position().put("ard-inf1", "0603").begin(Demolition::new(id("ardia")));
    assert_eq!(
        table.legal(),
        ["demolish colour=blue hex=0603", "demolish colour=green hex=0603", "done"]
    );
    table.refuses("demolish hex=0902 colour=green", "FC2: only a land unit");
}

#[test]
fn fc3_a_repair_is_paid_then_waits_two_turns_then_works() {
    let table = under_repair();
    let waiting = "red, blue damaged production 1931/4";
    assert_eq!((table.factories("0404").as_str(), table.points("ardia")), (waiting, 5));
    assert_eq!(reinforce(&table, "1931/3").factories("0404"), waiting);
    assert_eq!(reinforce(&table, "1931/4").factories("0404"), "red, blue");
}

#[test]
fn fc3_paying_needs_an_engineer_only_under_that_rule() {
    produce(foundries().without(ConstructionEngineers)).play("repair-factory hex=0404 colour=blue");
    let two_ruins = hit(foundries(), "0503", 2).position().put("ard-eng1", "0503");
    produce(two_ruins).refuses("repair-factory hex=0404 colour=blue", "FC3");
}

#[test]
fn fc4_a_change_of_control_keeps_damage_and_cuts_a_repair_short() {
    let taken = capture(foundries(), "0404", "belmark");
    assert_eq!(taken.factories("0404"), "red repair, blue damaged repair");
    let interrupted = capture(under_repair().position(), "0404", "belmark");
    assert!(interrupted.reached("factory/repair-cut-short/both"));
    assert_eq!(reinforce(&interrupted, "1931/4").factories("0404"), taken.factories("0404"));
}

#[test]
fn taking_a_move_back_restores_the_factories_that_it_captured() {
    let position = under_repair().position().put("ard-eng1", "force").put("bel-inf1", "0504");
    let mut table =
        position.acting("belmark", Action::Land).begin(LandMovement::new(id("belmark")));
    table.play("pick unit=bel-inf1; march to=0404; done");
    assert_eq!(table.factories("0404"), "red repair, blue damaged repair");
    table.play("take-back move=1");
    assert_eq!(table.factories("0404"), "red, blue damaged production 1931/4");
}

#[test]
fn fc5_blue_and_green_are_unusable_until_recaptured() {
    let taken = capture(foundries().without(ConstructionEngineers), "0603", "ardia");
    assert_eq!(taken.factories("0603"), "red, blue reserve, green reserve");
    assert_eq!(capture(taken.position(), "0603", "belmark").factories("0603"), "red, blue, green");
}

#[test]
fn fc5_destroying_a_captured_factory_damages_blue_and_removes_green() {
    let taken = capture(foundries(), "0603", "ardia").position().put("ard-inf1", "0603");
    let mut table = taken.begin(Demolition::new(id("ardia")));
    table.play("demolish hex=0603 colour=blue; demolish hex=0603 colour=green");
    assert_eq!(table.factories("0603"), "red repair, blue damaged repair");
}

#[test]
fn fc5_a_blue_factory_that_its_captor_repairs_stays_unusable() {
    let taken = capture(foundries(), "0704", "ardia").position().put("ard-eng1", "0704");
    let mut paid = produce(taken);
    assert_ne!(
        paid.engine.suggest(1).unwrap().unwrap().choice,
        Choice::RepairFactory { hex: id("0704"), colour: Colour::Blue }
    );
    paid.play("repair-factory hex=0704 colour=blue");
    let mut table = reinforce(&paid, "1931/4");
    assert_eq!(table.factories("0704"), "red repair, blue reserve");

    table.engine.game.state.economy.edit_factories(id("0704"), |all| all[1].unit = None);
    let fault = "FC: a blue factory in 0704 disagrees with its unit";
    assert_eq!(crate::parts::violations(table.game()), [fault]);
}

#[test]
fn fc6_red_works_at_once_for_whoever_holds_it() {
    // Ardia's four resources in reach have three mainland factories left to them, then four.
    let lost =
        without_construction().without(ConstructionEngineers).put("ard-cp1", "west-reach box 0");
    let lost = lost.with(|game| game.state.economy.factories.retain(|&hex, _| hex != id("0503")));
    let paid = |position: Position| {
        position.with_points("ardia", 0).run(planning::begin).play("done").points("ardia")
    };
    let before = lost.run(|_| {});
    assert_eq!(paid(before.position()), 8);
    assert_eq!(paid(capture(before.position(), "0603", "ardia").position()), 10);
}

#[test]
fn fc6_with_engineers_red_waits_for_one_and_costs_nothing() {
    let taken = capture(foundries(), "0603", "ardia");
    assert!(taken.position().run(planning::begin).factories("0603").starts_with("red repair,"));
    let manned = taken.position().put("ard-eng1", "0603").run(planning::begin);
    assert_eq!(manned.factories("0603"), "red, blue reserve, green reserve");
    assert_eq!(manned.points("ardia"), 8);
    let retaken = capture(manned.position().put("ard-eng1", "force"), "0603", "belmark");
    assert_eq!(retaken.factories("0603"), "red repair, blue, green");
}

#[test]
fn fc7_a_new_factory_waits_two_turns_and_arrives_green() {
    let mut table = produce(foundries());
    assert_eq!(table.play("done; done; build-factory hex=0302").points("ardia"), 2);
    assert_eq!(reinforce(&table, "1931/3").factories("0302"), "green");
    assert_eq!(reinforce(&table, "1931/4").factories("0302"), "green, green");
}

#[test]
fn fc7_a_factory_moved_by_rail_arrives_blue_in_the_city_chosen() {
    let mut table = evacuate(foundries());
    table.refuses("move-factory from=0503 colour=red to=0404", "FC7: a red");
    table.play("move-factory from=0302 colour=green to=0404");
    assert_eq!(table.factories("0302"), "");
    assert_eq!(reinforce(&table, "1931/3").factories("0404"), "red, blue damaged repair, blue");
}

#[test]
fn fc7_a_factory_whose_city_has_fallen_arrives_there_captured() {
    let mut railed = evacuate(foundries());
    railed.play("move-factory from=0503 colour=green to=0302");
    let mut built = produce(foundries());
    built.play("done; done; build-factory hex=0302");
    for (table, colour) in [(railed, "blue"), (built, "green")] {
        let table = reinforce(&capture(table.position(), "0302", "belmark"), "1931/4");
        assert_eq!(table.factories("0302"), format!("{colour} reserve, green reserve"));
        let retaken = capture(table.position(), "0302", "ardia");
        assert_eq!(retaken.factories("0302"), format!("{colour}, green"));
    }
}

#[test]
fn fc7_a_move_needs_a_railway() {
    let mut table = evacuate(capture(foundries(), "0303", "belmark").position());
    table.refuses("move-factory from=0302 colour=green to=0404", "FC7: no usable railway");
}

#[test]
fn fc7_one_that_starts_in_transit_goes_to_any_valid_home_city() {
    let start = Position::empty("foundries").run(arrival::begin);
    assert_eq!(start.phase(), "finished", "it is due a turn later");
    let mut table = reinforce(&start, "1931/3");
    // 0503 is full, and 0101 is not in the home country.
    assert_eq!(table.legal(), ["place-factory hex=0302", "place-factory hex=0404"]);
    assert_eq!(table.play("place-factory hex=0302").factories("0302"), "blue, green");
}

#[test]
fn a_factory_that_disagrees_with_its_unit_is_a_violation() {
    let wrong = Factory { damaged: true, ..Factory::new(Colour::Red) };
    let position = foundries()
        .with(|game| game.state.economy.edit_factories(id("0101"), |all| all.push(wrong)));
    assert_eq!(
        crate::parts::violations(&position.game),
        ["FC: a red factory in 0101 disagrees with its unit"]
    );
}
