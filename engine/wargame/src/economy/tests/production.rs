//! Planning, lending and spending (PR).

use crate::economy::{bombing::bomb, lending, planning, production::Production};
use crate::fixture::{Position, Table, id};

fn plan(position: Position) -> Table {
    position.with_points("ardia", 0).run(planning::begin)
}

fn produce(position: Position, points: i32) -> Table {
    position.with_points("ardia", points).begin(Production::new(id("ardia")))
}

#[test]
fn pr1_resources_go_by_rail_and_each_delivery_pays_two_points() {
    // Three on the mainland, and one of the island's two to its own factory.
    assert_eq!(plan(Position::empty("skirmish")).play("done").points("ardia"), 8);
}

#[test]
fn pr1_an_enemy_zone_of_control_cuts_the_railway() {
    // A corps in 0402 cuts the line to 0503, and the mines of 0303 unless a friend stands there.
    let raided = || Position::empty("skirmish").put("bel-inf1", "0402");
    assert_eq!(plan(raided()).play("done").points("ardia"), 4);
    assert_eq!(plan(raided().put("ard-inf1", "0303")).play("done").points("ardia"), 6);
}

#[test]
fn pr1_a_convoy_brings_a_resource_from_overseas() {
    let mut table = plan(Position::empty("skirmish").put("ard-cp1", "west-reach box 0"));
    assert_eq!(table.play("done").points("ardia"), 10);
    assert!(table.reached("delivery/by-convoy"));
    assert_eq!(
        plan(Position::empty("skirmish").put("ard-cp1", "0302")).play("done").points("ardia"),
        8
    );
}

#[test]
fn pr1_a_lent_resource_takes_the_same_routes_to_the_borrower() {
    // Kessar lends its two resources in 0306. Ardia's mainland has one idle factory.
    let mut table = Position::empty("skirmish")
        .with_points("belmark", 0)
        .with_points("ardia", 0)
        .run(lending::begin);
    table.refuses("lend-resource hex=0306 to=kessar", "not among");
    table.play("done; lend-resource hex=0306 to=ardia");
    let mut table = plan(table.position());
    table.play("done");
    assert_eq!((table.points("ardia"), table.decider()), (10, "belmark"), "Kessar has no plan");
    assert!(table.reached("delivery/lent"));
}

#[test]
fn build_points_are_lent_one_at_a_time_while_they_last() {
    let mut table = Position::empty("skirmish").with_points("ardia", 1).run(lending::begin);
    table.play("done").refuses("lend-point to=belmark", "not among").play("lend-point to=kessar");
    assert_eq!((table.points("ardia"), table.points("kessar"), table.decider()), (0, 1, "kessar"));
}

#[test]
fn pr2_a_player_may_change_the_plan() {
    let revised = || {
        let mut table = plan(Position::empty("skirmish").put("ard-cp1", "west-reach box 0"));
        table.play("revise; withhold resource=0101 factory=0101; done");
        table
    };
    let mut table = revised();
    // The only convoy point is in use, so the freed resource can go only where it went before.
    assert_eq!(table.legal(), ["deliver factory=0101 resource=0101", "done"]);
    assert_eq!(table.play("done").points("ardia"), 8);
    assert_eq!(revised().play("deliver resource=0101 factory=0101").points("ardia"), 10);
}

#[test]
fn pr3_units_are_bought_by_type_and_arrive_after_their_build_time() {
    let mut table = produce(Position::empty("skirmish"), 9);
    table.play("build kind=armour-corps cost=6; build kind=submarine-hunter cost=2");
    assert_eq!(table.place("ard-arm1"), "production 1932/1");
    assert_eq!(table.place("ard-asw1"), "production 1931/6");
    assert_eq!(table.points("ardia"), 1);
    table.refuses("build kind=infantry-corps cost=3", "PR3: too few");
}

#[test]
fn pr3_units_of_a_rule_that_is_off_cannot_be_built() {
    let position =
        Position::empty("skirmish").without(crate::atlas::OptionalRule::SubmarineHunters);
    produce(position, 9).refuses("build kind=submarine-hunter cost=2", "not among");
}

#[test]
fn pr3_a_ship_is_repaired_for_half_its_cost_rounded_up() {
    let mut table = produce(Position::empty("skirmish").put("ard-ca1", "repair"), 2);
    table.play("repair unit=ard-ca1");
    assert_eq!((table.place("ard-ca1").as_str(), table.points("ardia")), ("production 1931/6", 0));
}

#[test]
fn pr3_bombed_oil_yields_nothing_until_it_is_repaired() {
    let bombed = Position::empty("skirmish").rolling(&[3]).run(|play| bomb(play, id("0304"), 3));
    assert_eq!(plan(bombed.position()).play("done").points("ardia"), 6);
    let mut table = produce(bombed.position(), 2);
    assert_eq!(table.play("repair-oil hex=0304").points("ardia"), 0);
    assert_eq!(plan(table.position()).play("done").points("ardia"), 8);
}

#[test]
fn pr4_building_ahead_draws_on_next_year_but_never_on_lend_lease() {
    let mut table = produce(Position::empty("skirmish"), 6);
    table.refuses("build kind=infantry-corps cost=4", "not among").play("done");
    assert_eq!(table.legal(), ["build-ahead cost=6 kind=infantry-corps", "done"]);
    table.refuses("build-ahead kind=fighter cost=5", "PR4");
    table.play("build-ahead kind=infantry-corps cost=6");
    assert_eq!((table.place("ard-gds1").as_str(), table.points("ardia")), ("production 1932/1", 0));
}

#[test]
fn pr4_lend_lease_aircraft_can_be_built_in_their_own_year() {
    let position = Position::empty("skirmish").with(|game| game.state.date = id("1932/1"));
    produce(position, 3).play("build kind=fighter cost=3");
}

#[test]
fn build_points_below_zero_are_a_violation() {
    let game = Position::empty("skirmish").with_points("ardia", -1).game;
    assert_eq!(crate::parts::violations(&game), ["PR3: the build points of ardia are below zero"]);
}
