//! LD1 to LD6, tried in the Narrows. Ardia holds column 5 and west; Belmark column 6 and east.

use super::assault::Invasion;
use super::movement::LandMovement;
use super::rail::RailMovement;
use super::reorganise::Reorganise;
use super::{Front, attack};
use crate::air::mission::{self, Purpose};
use crate::atlas::{OptionalRule, Weather};
use crate::fixture::{Position, Table, id};
use crate::game::{Action, Game, Status};
use crate::sequence::war::DeclareWar;

fn narrows() -> Position {
    Position::empty("skirmish")
        .without(OptionalRule::EnRouteInterception)
        .acting("ardia", Action::Land)
}

fn marching(position: Position) -> Table {
    position.begin(LandMovement::new(id("ardia")))
}

fn holder(table: &Table, hex: &str) -> String {
    table.game().controller(id(hex)).unwrap().to_string()
}

#[test]
fn ld1_terrain_and_weather_set_movement_costs() {
    let spent = |weather, to| {
        let position = narrows().put("ard-arm1", "0303").with(|game| game.state.weather = weather);
        let mut table = marching(position);
        table.play(&format!("pick unit=ard-arm1; march to={to}"));
        table.state("/stack/0/land-movement/march/spent")
    };
    let rates = &narrows().game.atlas.rates;
    assert_eq!(spent(Weather::Fine, "0403"), rates.road);
    assert_eq!(spent(Weather::Rain, "0403"), rates.road);
    assert_eq!(spent(Weather::Fine, "0402"), rates.motorised.clear);
    assert_eq!(spent(Weather::Rain, "0402"), rates.motorised.clear + rates.weather.rain);
    assert_eq!(spent(Weather::Fine, "0203"), rates.motorised.forest);
}

#[test]
fn ld1_the_zone_of_a_corps_stops_movement_and_a_division_has_none() {
    let approach = |enemy| {
        let mut table = marching(narrows().put("ard-arm1", "0403").put(enemy, "0603"));
        table.play("pick unit=ard-arm1; march to=0503");
        table
    };
    assert_eq!(approach("bel-inf1").phase(), "land-movement/unit");
    approach("bel-div1").refuses("march to=0603", "LD1").play("march to=0504");
}

#[test]
fn ld1_zones_of_control_cut_rail_unless_a_friendly_unit_holds_the_hex() {
    let stations = |position: Position| {
        let mut table = position.put("ard-inf1", "0302").begin(RailMovement::new(id("ardia")));
        table.play("pick unit=ard-inf1").legal()
    };
    let threatened = || narrows().put("bel-inf1", "0603");
    let dunwick = "rail to=0503".to_owned();
    assert!(stations(narrows()).contains(&dunwick));
    assert!(!stations(threatened()).contains(&dunwick));
    assert!(stations(threatened().put("ard-div1", "0503")).contains(&dunwick));
}

/// An Ardian corps stands in 0604. Its way home is by 0503, in the zone of 0603, or by 0504.
fn salient() -> Position {
    narrows()
        .put("ard-inf1", "0604")
        .put("bel-inf1", "0603")
        .with(|game| game.set_controller(id("0604"), id("ardia")))
}

#[test]
fn ld1_and_ld5_zones_cut_supply_and_a_unit_without_it_cannot_attack() {
    let is_supplied = |game: &Game| Front::new(game, id("ardia")).is_supplied(id("0604"));
    let cut_off = || salient().put("bel-inf2", "0505");
    assert!(is_supplied(&salient().game));
    assert!(!is_supplied(&cut_off().game));
    assert!(is_supplied(&cut_off().put("ard-sup1", "0604").game));
    cut_off()
        .put("ard-arm1", "0902")
        .put("bel-div1", "0802")
        .run(attack::begin)
        .refuses("attack unit=ard-inf1 hex=0603", "LD5");
}

#[test]
fn ld2_entering_a_hex_takes_it_and_undoing_gives_back_all_that_followed() {
    let mut table = marching(narrows().put("ard-arm1", "0503").put("bel-vw1", "0603"));
    let before = table.state("");
    table.play("pick unit=ard-arm1; march to=0603; march to=0703; done");
    assert_eq!([holder(&table, "0603"), holder(&table, "0703")], ["ardia", "ardia"]);
    assert_eq!(table.place("bel-vw1"), "destroyed");
    assert_eq!(table.play("take-back move=1").state(""), before);
}

#[test]
fn ld2_land_moves_are_undone_latest_first_and_neutral_ground_is_barred() {
    let mut table = marching(narrows().put("ard-arm1 ard-inf1", "0504"));
    table.play("pick unit=ard-arm1").refuses("march to=0505", "neither an ally nor an enemy");
    table.play("march to=0604; done; pick unit=ard-inf1; march to=0604; done");
    table.refuses("take-back move=1", "LD2").play("take-back move=2; take-back move=1");
}

#[test]
fn ld3_aircraft_and_ships_in_a_captured_hex_must_rebase() {
    let mut table = marching(narrows().put("ard-arm1", "0503").put("bel-ftr1 bel-ca1", "0603"));
    table.play("pick unit=ard-arm1; march to=0603");
    assert_eq!((table.phase(), table.decider()), ("forced-rebase/return-aircraft", "belmark"));
    table.refuses("land unit=bel-ftr1 hex=0603", "not among");
    table.play("land unit=bel-ftr1 hex=0704; sail to=0902");
    assert_eq!((table.phase(), table.place("bel-ca1").as_str()), ("land-movement/march", "0902"));
}

#[test]
fn ld4_all_attacks_are_declared_then_each_is_resolved_step_by_step() {
    let position = narrows()
        .put("ard-arm1 ard-inf1", "0504")
        .put("ard-inf2", "0503")
        .put("bel-div1 bel-mot1", "0604")
        .put("bel-inf1", "0603");
    let mut table = position.run(attack::begin);
    table.play("attack unit=ard-arm1 hex=0604; attack unit=ard-inf1 hex=0604; attack unit=ard-inf2 hex=0603");
    // 12 against 4 is column 3. With a 2 that makes 8: one loss, a retreat, and disorganisation.
    table.play("resolve hex=0604 dice=2");
    assert_eq!((table.phase(), table.decider()), ("land-combat/defender-losses", "belmark"));
    table.play("lose unit=bel-div1; retreat unit=bel-mot1 hex=0704; advance unit=ard-arm1");
    // Then 4 against 4 in a city is column 0, and a 3 costs the attacker its unit.
    table.play("done dice=3");
    let places = ["ard-arm1", "ard-inf1", "ard-inf2", "bel-mot1"].map(|unit| table.place(unit));
    assert_eq!(places, ["0604", "0504", "destroyed", "0704"]);
    assert_eq!(holder(&table, "0604"), "ardia");
    assert!(
        ["ard-arm1", "ard-inf1", "bel-mot1"]
            .iter()
            .all(|unit| table.is(unit, Status::Disorganised))
    );
}

#[test]
fn ld4_ships_headquarters_engineers_and_aircraft_improve_the_odds() {
    let position = narrows()
        .put("ard-inf1 ard-eng1", "0503")
        .put("ard-hq1 ard-bmr1", "0503")
        .put("ard-bb1", "north-sound box 1")
        .put("bel-inf1", "0603");
    let mut table = position.run(attack::begin);
    table.play("attack unit=ard-inf1 hex=0603; attack unit=ard-eng1 hex=0603; done");
    table.play("support unit=ard-bb1; support unit=ard-hq1; support unit=ard-eng1");
    // 5 troops double to 10 against 4: column 2, two shifts up and one down for the city.
    // So a 2 makes 8, the least that destroys a defender.
    table.play(
        "target hex=0603; fly unit=ard-bmr1; done dice=1; land unit=ard-bmr1 hex=0404 dice=2",
    );
    assert_eq!(table.place("bel-inf1"), "destroyed");
}

#[test]
fn ld5_invaders_take_their_hex_or_are_lost() {
    // Half of 4 against an empty hex's 1 is column 2: a 2 makes the 6 of a retreat.
    for (roll, place, controller) in [(2, "0802", "ardia"), (1, "destroyed", "belmark")] {
        let position =
            narrows().put("ard-amph1", "north-sound box 1").put("ard-inf1", "aboard ard-amph1");
        let mut table = position.run(|play| {
            play.call(Invasion::new(id("ardia")));
            attack::begin(play);
        });
        table.play(&format!("pick unit=ard-inf1; invade unit=ard-inf1 hex=0802 dice={roll}"));
        assert_eq!([table.place("ard-inf1"), holder(&table, "0802")], [place, controller]);
    }
}

#[test]
fn ld5_paratroops_that_fail_are_lost_even_without_a_loss_on_the_table() {
    let position =
        narrows().put("ard-atr1 ard-para1", "0404").put("ard-div1", "0504").put("bel-arm1", "0604");
    let mut table = position.run(|play| {
        mission::begin(play, Purpose::Paradrop);
        attack::begin(play);
    });
    table.play(
        "target hex=0604; airlift unit=ard-atr1 cargo=ard-para1; done; land unit=ard-atr1 hex=0404",
    );
    table.play("attack unit=ard-div1 hex=0604 dice=3; lose unit=ard-div1");
    assert_eq!(table.place("ard-para1"), "destroyed");
}

#[test]
fn ld6_a_minor_that_is_attacked_gets_a_controller_who_sets_it_up() {
    let mut table = narrows().put("pel-mil1", "unplaced").begin(DeclareWar::new(id("ardia")));
    table.play("done; declare-war on=pell");
    assert_eq!(table.legal(), ["give-control to=belmark", "give-control to=corvane"]);
    table.play("give-control to=corvane");
    assert_eq!((table.phase(), table.decider()), ("declare-war/set-up", "corvane"));
    table.refuses("place unit=pel-mil1 hex=0704", "not among").play("place unit=pel-mil1 hex=0605");
}

#[test]
fn ld6_a_minors_units_enter_another_minor_only_if_at_war_with_it() {
    let osk_marches = |pell_joins: &str| {
        let position = narrows().put("osk-mil1", "0505").with(|game| {
            game.state.aligned.insert(id("osk"), id("ardia"));
            game.state.aligned.insert(id("pell"), id(pell_joins));
        });
        let mut table = marching(position);
        table.play("pick unit=osk-mil1");
        table
    };
    osk_marches("kessar").refuses("march to=0605", "LD6");
    assert!(
        osk_marches("belmark")
            .play("march to=0605")
            .reached("land-move/minor-enters-another-minor")
    );
}

#[test]
fn a_headquarters_reorganises_two_units_within_two_hexes() {
    let position = narrows()
        .put("ard-hq1 ard-inf1 ard-inf2", "0404")
        .put("ard-div1", "0302")
        .put("ard-div2", "0101");
    let position = position.status("ard-inf1 ard-inf2 ard-div1 ard-div2", Status::Disorganised);
    let mut table = position.begin(Reorganise::new(id("ardia")));
    table.play("pick unit=ard-hq1").refuses("reorganise unit=ard-div2", "not among");
    table.play("reorganise unit=ard-inf1; reorganise unit=ard-div1");
    let disorganised = ["ard-hq1", "ard-inf1", "ard-inf2", "ard-div1"]
        .map(|unit| table.is(unit, Status::Disorganised));
    assert_eq!(disorganised, [true, false, true, false]);
}
