//! The rules of the peace phase (PO). In the downfall, every power is at war with both its enemies.

use super::peace;
use crate::atlas::Side;
use crate::economy::change_hands;
use crate::fixture::{Position, Table, id};
use crate::game::Outcome;
use crate::sequence::victory;

impl Position {
    fn taken(self, hexes: &str, by: &str) -> Self {
        let table = self.run(|play| {
            for hex in hexes.split(' ') {
                play.set_controller(id(hex), id(by));
                change_hands(play, id(hex));
            }
        });
        table.position()
    }

    fn peace(self) -> Table {
        self.run(peace::begin)
    }
}

impl Table {
    fn holders(&self, hexes: &str) -> String {
        let holder = |hex| self.game().controller(id(hex)).unwrap().to_string();
        hexes.split(' ').map(holder).collect::<Vec<_>>().join(" ")
    }

    fn has_power(&self, power: &str) -> bool {
        self.game().all_powers().contains(&id(power))
    }
}

/// Ardia already holds 0603, with three of Belmark's five factories.
fn downfall() -> Position {
    Position::empty("downfall")
}

#[test]
fn po1_a_minor_country_falls_with_its_capital() {
    let at_war = downfall().with(|game| _ = game.state.aligned.insert(id("osk"), id("corvane")));
    let mut table =
        at_war.put("osk-mil1", "0405").put("cor-inf1", "0506").taken("0505", "ardia").peace();
    assert_eq!(table.legal(), ["conquer country=osk"], "it cannot be declined");
    table.play("conquer country=osk");
    assert_eq!(table.holders("0405 0506"), "ardia ardia");
    assert_eq!(table.place("osk-mil1"), "reserve");
    // Of the neighbours of 0506, only 0507 is still the League's.
    assert_eq!((table.phase(), table.decider()), ("relocation", "corvane"));
    assert_eq!(table.legal(), ["place hex=0507 unit=cor-inf1"]);
}

#[test]
fn po1_a_major_power_needs_its_printed_factories_taken_too() {
    assert_ne!(downfall().taken("0404", "corvane").peace().phase(), "peace/conquest");
    assert_ne!(downfall().taken("0503", "corvane").peace().phase(), "peace/conquest");
    assert_eq!(downfall().taken("0404 0503", "corvane").peace().legal(), ["conquer country=ardia"]);
}

#[test]
fn po1_a_power_with_no_other_home_leaves_the_game() {
    let mut table = downfall().put("kes-ca1", "west-reach box 1").taken("0407", "corvane").peace();
    table.play("conquer country=kessar");
    assert!(!table.has_power("kessar") && table.reached("conquest/major-power"));
    assert_eq!(
        (table.place("kes-ca1").as_str(), table.holders("0308").as_str()),
        ("reserve", "corvane")
    );
    assert!(!table.game().is_at_war(id("kessar")));
}

#[test]
fn po1_a_power_with_another_home_fights_on_until_that_falls_too() {
    let mut table = downfall().put("ard-ca1", "0302").taken("0404 0503", "corvane").peace();
    table.play("conquer country=ardia; place unit=ard-ca1 hex=0101");
    assert!(table.has_power("ardia"));
    assert_eq!(table.holders("0302 0101"), "corvane ardia");
    let mut table = table.position().taken("0101", "corvane").peace();
    assert!(!table.play("conquer country=ardia").has_power("ardia"));
    assert_eq!(table.holders("0603"), "kessar", "its ally inherits what it held abroad");
}

#[test]
fn po2_a_power_may_surrender_only_with_fewer_than_half_its_factories() {
    // Ardia, with two of four, is not asked. Belmark has two of five.
    let mut table = downfall().taken("0503", "corvane").peace();
    assert_eq!((table.phase(), table.decider()), ("peace/surrender", "belmark"));
    assert_eq!(table.legal(), ["done", "surrender"]);
    assert!(!table.play("surrender").has_power("belmark"));
    assert_eq!(table.holders("0704 1101"), "ardia corvane");
}

fn collaborate(colony_rolls: &str) -> Table {
    let position = downfall().put("bel-bb1", "east-reach box 2").put("bel-mil1", "0904");
    let position = position.put("bel-mil2", "0802").put("cor-inf1", "0905");
    let mut table = position.taken("0704", "ardia").peace();
    assert_eq!(table.legal(), ["collaborate country=belmark", "conquer country=belmark"]);
    table.play(&format!("collaborate country=belmark dice={colony_rolls}"));
    table
}

#[test]
fn po3_the_capital_alone_allows_a_government_and_only_for_the_designated_power() {
    let table = downfall().taken("0603", "belmark").taken("0704", "ardia").peace();
    assert_eq!(table.legal(), ["collaborate country=belmark", "done"]);
    assert_eq!(downfall().taken("0407", "corvane").peace().legal(), ["conquer country=kessar"]);
}

#[test]
fn po3_the_homeland_splits_and_each_colony_rolls_for_its_side() {
    let table = collaborate("5,6");
    assert_eq!(table.holders("0802 0904 1101 0109"), "ardia verrin verrin corvane");
    assert_eq!(collaborate("6,5").holders("1101 0109"), "corvane verrin");
    assert_eq!([table.place("bel-mil1"), table.place("bel-mil2")], ["0904", "reserve"]);
    assert!(!table.has_power("belmark"));
}

#[test]
fn po3_the_fleet_goes_home_and_then_foreign_units_are_relocated() {
    let mut table = collaborate("5,6");
    assert_eq!((table.phase(), table.decider()), ("fleet-recall/course", "ardia"));
    table.refuses("sail to=0308", "PO3").play("sail to=1101");
    assert!(table.reached("situation/recall"));
    assert_eq!((table.place("bel-bb1").as_str(), table.phase()), ("1101", "relocation"));
    assert_eq!(table.legal(), ["place hex=0906 unit=cor-inf1"]);
}

#[test]
fn po3_a_last_power_that_collaborates_ends_the_game_with_its_captures_still_captured() {
    let position = Position::empty("foundries").put("bel-inf1", "0905").taken("0503", "belmark");
    let mut table = position.taken("0704", "ardia").peace();
    table.play("collaborate country=belmark");
    assert_eq!(table.game().state.outcome.as_ref().unwrap().winner, Some(Side::Compact));
    assert_eq!(table.game().side_of(id("belmark")), Some(Side::League));
}

#[test]
fn po4_a_power_that_fights_on_can_liberate_its_own_homeland() {
    let mut table = downfall().taken("0404 0503", "corvane").peace();
    table.play("conquer country=ardia");
    let later = table.position().with(|game| game.state.date = id("1932/4"));
    let mut table = later.taken("0404", "ardia").peace();
    assert_eq!(table.game().home_of(id("ardia")), id("inchmere"));
    assert_eq!(table.play("liberate country=ardia").game().home_of(id("ardia")), id("ardia"));
}

#[test]
fn po4_a_liberated_power_regains_its_hexes_and_half_its_units() {
    let mut table = Position::printed("liberation").taken("0704", "corvane").peace();
    table.play("liberate country=belmark");
    assert!(table.has_power("belmark") && table.game().are_enemies(id("belmark"), id("ardia")));
    assert_eq!(table.holders("0704 0805 0703"), "belmark belmark ardia");
    let places = ["bel-ca1", "bel-ftr1", "bel-inf1", "bel-mil1"].map(|unit| table.place(unit));
    assert_eq!(places, ["force", "reserve", "force", "reserve"]);
}

#[test]
fn po4_a_liberated_minor_joins_its_liberator() {
    let mut table = Position::printed("liberation").taken("0605", "corvane").peace();
    assert_eq!(table.play("liberate country=pell").holders("0605 0705"), "pell pell");
    assert_eq!(table.game().power_of(id("pell")), Some(id("corvane")));
}

#[test]
fn po4_liberation_waits_for_a_later_turn() {
    let mut table = downfall().taken("0407", "corvane").peace();
    let retaken =
        table.play("conquer country=kessar; done").position().taken("0407", "ardia").peace();
    assert_eq!(retaken.phase(), "peace/surrender");
    let later = table.position().with(|game| game.state.date = id("1932/4"));
    assert_eq!(later.taken("0407", "ardia").peace().legal(), ["done", "liberate country=kessar"]);
}

#[test]
fn po4_liberation_deposes_a_collaborating_government() {
    let mut table = collaborate("5,6");
    table.play("sail to=1101; place unit=cor-inf1 hex=0906");
    let later = table.position().with(|game| game.state.date = id("1932/4"));
    let mut table = later.taken("0704", "corvane").peace();
    assert_eq!(
        table.play("liberate country=belmark").holders("0904 1101 0109"),
        "belmark belmark belmark"
    );
    assert_eq!(table.game().side_of(id("belmark")), Some(Side::League));
}

fn outcome(position: Position, date: &str) -> Option<Outcome> {
    let table = position.with(|game| game.state.date = id(date)).run(victory::check);
    table.game().state.outcome.clone()
}

#[test]
fn po5_after_the_last_turn_the_side_further_above_its_target_wins() {
    // The Compact needs five objectives and starts with five; the League, three and three.
    let winner = |position| outcome(position, "1932/6").unwrap().winner;
    assert_eq!(winner(downfall()), None);
    assert_eq!(winner(downfall().taken("0505", "kessar")), Some(Side::Compact));
    assert_eq!(winner(downfall().taken("0603", "belmark")), Some(Side::League));
    assert_eq!(outcome(downfall().taken("0603", "belmark"), "1932/4"), None);
}

#[test]
fn po5_a_side_that_loses_its_last_power_loses_at_once() {
    let mut table = Position::empty("twins").taken("0606", "norland").peace();
    table.play("conquer country=sudmark");
    assert_eq!(table.game().state.outcome.as_ref().unwrap().winner, Some(Side::Compact));
}

#[test]
fn a_unit_of_a_country_that_has_left_the_game_is_a_violation() {
    let game = Position::empty("liberation").put("kes-inf1", "0101").game;
    assert_eq!(crate::parts::violations(&game), ["PO1: kes-inf1 is in play, but kessar is not"]);
}
