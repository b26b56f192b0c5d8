//! AR1 to AR3 and the missions' effects, tried in the Narrows. AR4 is with naval combat.

use super::landing::Landing;
use super::mission::{self, Purpose};
use super::naval_air::NavalAir;
use super::port_attack::Frogmen;
use super::rebase::AirRebase;
use crate::atlas::{OptionalRule, Weather};
use crate::fixture::{Position, Table, id};
use crate::game::{Action, Activity, Caller, Status};

fn narrows() -> Position {
    Position::empty("skirmish")
        .without(OptionalRule::EnRouteInterception)
        .acting("ardia", Action::Air)
}

fn flying(position: Position, purpose: Purpose) -> Table {
    position.run(|play| mission::begin(play, purpose))
}

#[test]
fn ar1_an_aircraft_carries_cargo() {
    let mut table = flying(narrows().put("ard-atr1 ard-div1", "0404"), Purpose::AirTransport);
    table.play("target hex=0101; airlift unit=ard-atr1 cargo=ard-div1");
    assert_eq!(table.place("ard-div1"), "aboard ard-atr1");
    table.play("done; land unit=ard-atr1 hex=0404");
    assert_eq!(["ard-div1", "ard-atr1"].map(|unit| table.place(unit)), ["0101", "0404"]);
}

#[test]
fn ar1_a_flight_can_be_undone_within_its_subphase() {
    let mut table = narrows().put("ard-ftr1", "0404").begin(AirRebase::new(id("ardia")));
    let before = table.state("");
    table.play("pick unit=ard-ftr1; land unit=ard-ftr1 hex=0101");
    assert_eq!(table.left("ardia", Activity::AirMission), Some(7));
    assert_eq!(table.play("take-back move=1").state(""), before);
}

#[test]
fn ar1_with_en_route_interception_the_path_matters_and_nothing_is_undone() {
    // The fighter intercepts within 2 hexes of 0603: over 0403, but not over 0303.
    let flight = || {
        let position = Position::empty("skirmish").put("ard-bmr1", "0404").put("ard-nav1", "0101");
        let position = position.put("bel-ftr1", "0603").acting("ardia", Action::Air);
        let mut table = position.begin(AirRebase::new(id("ardia")));
        table.play("pick unit=ard-bmr1; land unit=ard-bmr1 hex=0302");
        table
    };
    let mut safe = flight();
    safe.play("via hex=0303").refuses("take-back move=1", "AR1");
    assert_eq!(safe.place("ard-bmr1"), "0302");

    let mut risky = flight();
    risky.play("via hex=0403; fly unit=bel-ftr1 dice=1,6");
    assert_eq!(risky.place("ard-bmr1"), "destroyed");
}

/// An escorted bomber meets one fighter over 0604. The fighters are equal, so the dice are the totals.
fn dogfight(dice: &str) -> Table {
    let position =
        narrows().put("ard-bmr1 ard-ftr1", "0404").put("bel-inf1", "0604").put("bel-ftr1", "0704");
    let mut table = flying(position, Purpose::GroundStrike);
    table.play(
        "target hex=0604; done; fly unit=ard-bmr1; fly unit=ard-ftr1; done; fly unit=bel-ftr1",
    );
    table.play(&format!("done dice={dice}"));
    table
}

#[test]
fn ar2_a_round_destroys_aborts_or_clears_through_the_front_aircraft() {
    assert_eq!(dogfight("1,9").place("ard-ftr1"), "destroyed");

    let mut aborted = dogfight("1,6");
    aborted.play("land unit=ard-ftr1 hex=0404");
    assert_eq!(aborted.phase(), "ground-strike/air-to-air");

    // With the escort cleared through, the bomber is in front: 2 against 5 turns a 6 into a 9.
    let mut cleared = dogfight("1,4");
    cleared.play("fight-on; fight-on dice=1,6");
    assert_eq!(["ard-ftr1", "ard-bmr1"].map(|unit| cleared.place(unit)), ["0604", "destroyed"]);
}

#[test]
fn ar2_between_rounds_either_side_may_quit() {
    let mut attacker = dogfight("3,3");
    attacker.play("quit; land unit=ard-ftr1 hex=0404; land unit=ard-bmr1 hex=0404");
    assert!(attacker.reached("mission/turned-back"));

    let mut defender = dogfight("3,3");
    defender.play("fight-on; quit; land unit=bel-ftr1 hex=0704 dice=4");
    assert!(defender.is("bel-inf1", Status::Disorganised), "a 4 is within the tactical 3 + 1");
}

/// Carrier planes are over north-sound, having left ard-cv1.
fn returning(position: Position, planes: &[&str]) -> Table {
    let position = position.put(&planes.join(" "), "north-sound box 1").with(|game| {
        planes
            .iter()
            .for_each(|plane| game.counter_mut(id(plane)).flew_from = Some(id("aboard ard-cv1")));
    });
    position
        .begin(Landing::new(Caller::NavalCombat, planes.iter().map(|plane| id(plane)).collect()))
}

#[test]
fn ar3_a_lone_plane_lands_by_itself_only_if_one_carrier_has_room() {
    let one = || narrows().put("ard-cv1", "north-sound box 1");
    let two = || one().put("ard-cv2", "north-sound box 0");
    assert_eq!(returning(one(), &["ard-cvp1"]).place("ard-cvp1"), "aboard ard-cv1");
    assert_eq!(returning(one(), &["ard-cvp1", "ard-cvp2"]).legal().len(), 2);
    assert_eq!(returning(two(), &["ard-cvp1"]).legal().len(), 2);
    let damaged = two().status("ard-cv1", Status::Damaged);
    assert_eq!(returning(damaged, &["ard-cvp1"]).place("ard-cvp1"), "aboard ard-cv2");
    assert_eq!(returning(narrows(), &["ard-cvp1"]).place("ard-cvp1"), "destroyed");
}

/// Two bombers have struck 0604, and the first has landed.
fn one_landed(position: Position) -> Table {
    let position = position.put("ard-bmr1 ard-bmr2", "0404").put("bel-inf1", "0604");
    let mut table = flying(position, Purpose::GroundStrike);
    table.play("target hex=0604; fly unit=ard-bmr1; fly unit=ard-bmr2");
    // The owner is asked once more only while it could take a flight back.
    if table.phase() == "ground-strike/fly" {
        table.play("done");
    }
    table.play("land unit=ard-bmr1 hex=0302");
    table
}

#[test]
fn ar1_a_return_to_base_can_be_taken_back_until_the_last_aircraft_is_down() {
    let mut table = one_landed(narrows());
    table.play("take-back move=1");
    assert_eq!(table.state("/units/ard-bmr1"), table.state("/units/ard-bmr2"));
    table.play("land unit=ard-bmr1 hex=0503; land unit=ard-bmr2 hex=0404");
    assert_eq!(table.place("ard-bmr1"), "0503");
    assert!(table.game().state.moves.is_empty());
}

#[test]
fn ar1_with_en_route_interception_a_return_to_base_stands() {
    let mut table = one_landed(Position::empty("skirmish").acting("ardia", Action::Air));
    assert!(table.game().state.moves.is_empty());
    table.refuses("take-back move=1", "not among the choices");
}

#[test]
fn ar3_a_landing_to_take_back_does_not_stop_a_lone_plane_from_landing_by_itself() {
    let mut table =
        returning(narrows().put("ard-cv1", "north-sound box 1"), &["ard-cvp1", "ard-cvp2"]);
    table.play("board unit=ard-cvp1 carrier=ard-cv1");
    assert_eq!((table.phase(), table.place("ard-cvp2").as_str()), ("finished", "aboard ard-cv1"));
}

#[test]
fn ar3_an_aircraft_can_go_back_to_where_it_started_even_if_that_is_no_airfield() {
    let mut table =
        flying(narrows().put("ard-bmr1", "0403").put("bel-inf1", "0604"), Purpose::GroundStrike);
    table.play("target hex=0604; fly unit=ard-bmr1; done");
    table.refuses("land unit=ard-bmr1 hex=0304", "not among").play("land unit=ard-bmr1 hex=0403");
}

#[test]
fn a_port_attack_meets_anti_aircraft_fire_and_sends_damaged_ships_for_repair() {
    let attack = |dice: &str| {
        let mut table =
            flying(narrows().put("ard-nav1", "0404").put("bel-ca1", "0603"), Purpose::PortAttack);
        table.play(&format!("target hex=0603; fly unit=ard-nav1; done dice={dice}"));
        table
    };
    // The city's 3 and the cruiser's 2 add 1 to the roll, and 9 aborts.
    assert_eq!(attack("8").phase(), "port-attack/anti-aircraft");
    // Then 4 factors and a 3 make a hit, and a 5 beats the cruiser's defence of 4.
    assert_eq!(attack("7,3,5").place("bel-ca1"), "repair");
    assert!(attack("7,3,4").is("bel-ca1", Status::Disorganised));
    assert!(!attack("7,2").is("bel-ca1", Status::Disorganised));
}

#[test]
fn frogmen_raid_a_port_on_their_own_sea_area() {
    let position = narrows().put("ard-frog1", "0503").put("bel-ca1", "0603").put("bel-ca2", "1101");
    let mut table = position.acting("ardia", Action::Naval).begin(Frogmen::new(id("ardia")));
    assert_eq!(table.legal(), ["done", "raid hex=0603 unit=ard-frog1"]);
    assert_eq!(table.play("raid unit=ard-frog1 hex=0603 dice=5,8").place("bel-ca1"), "destroyed");
}

#[test]
fn carpet_bombing_destroys_the_weakest_unit_on_a_total_of_eleven() {
    for (roll, place) in [(7, "0604"), (8, "destroyed")] {
        let position = narrows().put("ard-bmr1", "0404").put("bel-arm1 bel-inf1", "0604");
        let mut table = flying(position, Purpose::CarpetBombing);
        table.play(&format!("target hex=0604; fly unit=ard-bmr1; done dice={roll}"));
        assert_eq!(table.place("bel-inf1"), place);
    }
}

#[test]
fn the_range_left_pays_for_an_aircrafts_sea_box_and_nothing_flies_in_a_storm() {
    // North-sound is 1 hex off 0503, which leaves 3 of a fighter's range of 4.
    let position = || narrows().put("ard-ftr1", "0503");
    let mut table = position().begin(NavalAir::new(id("ardia")));
    table.play("pick unit=ard-ftr1").refuses("station sea=north-sound box=4", "not among");
    table.play("station sea=north-sound box=3");
    let stormy = position().with(|game| game.state.weather = Weather::Storm);
    assert_eq!(stormy.begin(NavalAir::new(id("ardia"))).phase(), "finished");
}
