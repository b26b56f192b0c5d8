//! Whole games: the bot against itself and against uniform random play.

use std::collections::BTreeSet;

use quiver_protocol::Engine;
use serde_json::json;

use super::outlook::{Outlook, Stance};
use crate::Wargame;
use crate::air::mission::{self, Purpose};
use crate::atlas::{Hex, Kind, Side};
use crate::economy::lending;
use crate::fixture::{Position, Table, id};
use crate::game::{Action, Choice, Decision, Dice, Place};
use crate::land::{attack, movement::LandMovement, rail::RailMovement};
use crate::naval::movement::NavalMovement;
use crate::route::Router;

const SMALL_SCENARIOS: [&str; 8] =
    ["skirmish", "blockade", "marches", "foundries", "downfall", "liberation", "isles", "twins"];
/// No game of any scenario comes near this many decisions, unless it is going round in circles.
const ENDLESS: u64 = 100_000;

fn suggestion(table: &Table, seed: u64) -> Decision {
    let decision = table.engine.suggest(seed).unwrap().expect("the bot always has a decision");
    assert!(!matches!(decision.choice, Choice::CallOff | Choice::TakeBack { .. }));
    decision
}

/// Plays until the game or the routine ends. Sides that are not the bot's choose at random.
fn play_out(table: &mut Table, bot_sides: &[Side], seed: u64) {
    let mut dice = Dice::new(seed);
    for step in 0..ENDLESS {
        let Some(question) = &table.engine.question else { return };
        let side = table.game().atlas.map.countries[question.decider].side().unwrap();
        let decision = if bot_sides.contains(&side) {
            suggestion(table, seed + step)
        } else {
            let legal: Vec<_> = question.legal().collect();
            legal[dice.draw(legal.len() as u32) as usize - 1]
        };
        table.decide(decision);
    }
    panic!("seed {seed} never ends; it is in {}", table.phase());
}

fn game(scenario: &str, bot_sides: &[Side], seed: u64) -> Table {
    let mut table = Table::start(json!({ "scenario": scenario }), seed);
    play_out(&mut table, bot_sides, seed);
    assert!(table.game().state.outcome.is_some());
    table
}

fn beats_random_play(side: Side) {
    let mut wins = 0;
    for (seed, scenario) in (0..100).zip(SMALL_SCENARIOS.iter().cycle()) {
        let outcome = game(scenario, &[side], seed).game().state.outcome.clone().unwrap();
        if outcome.winner == Some(side) {
            wins += 1;
        } else {
            println!("{side} did not win {scenario} with seed {seed}: {outcome:?}");
        }
    }
    println!("{side} won {wins} of 100");
    assert!(wins >= 90, "{side} won only {wins} of 100");
}

#[test]
fn ai1_the_bot_beats_random_play_in_90_of_100_games_as_the_compact() {
    beats_random_play(Side::Compact);
}

#[test]
fn ai1_the_bot_beats_random_play_in_90_of_100_games_as_the_league() {
    beats_random_play(Side::League);
}

/// The two large scenarios are played by `benches/bot.rs`.
#[test]
fn ai1_the_bot_finishes_every_small_scenario_against_itself() {
    for scenario in SMALL_SCENARIOS {
        game(scenario, &Side::BOTH, 1);
    }
}

#[test]
fn ai1_on_the_isles_it_builds_a_ferry_and_delivers_its_army_with_no_loss_at_sea() {
    for (seed, (side, army)) in
        (0..10).zip([(Side::Compact, "wen"), (Side::League, "esk")].iter().cycle())
    {
        let mut table = Table::start(json!({ "scenario": "isles" }), seed);
        assert!(table.game().units().all(|unit| !unit.is_ship() || unit.place == Place::Force));
        let router = Router::of(table.game().atlas);
        let army = ["inf1", "gds1", "arm1"].map(|unit| id(&format!("{army}-{unit}")));
        let mut landed = BTreeSet::new();
        while let Some(question) = &table.engine.question {
            // The other side stays at home, so that nothing but the crossing is tested.
            let idle = [Choice::Done, Choice::Act { action: Action::Pass }];
            let is_idle = table.game().side_of(question.decider) != Some(*side);
            let idling = question.legal().find(|legal| is_idle && idle.contains(&legal.choice));
            table.decide(idling.unwrap_or_else(|| suggestion(&table, seed)));
            let is_on_orra = |hex| router.landmass(hex) == router.landmass(id("0602"));
            let ashore =
                table.game().each(&army).filter(|unit| unit.place.hex().is_some_and(is_on_orra));
            landed.extend(ashore.map(|unit| unit.id()));
        }
        assert_eq!(landed.len(), army.len(), "seed {seed}: only {landed:?} crossed");
        assert!(table.reached("task/failed/no-ferry") && table.reached("ferry/delivered"));
        assert!(table.game().units().all(|unit| unit.place != Place::Destroyed));
    }
}

#[test]
fn ai1_a_suggestion_changes_nothing_and_depends_only_on_the_game_and_the_seed() {
    let mut table = Table::start(json!({ "scenario": "skirmish" }), 7);
    while table.engine.question.is_some() {
        let save = table.engine.save().unwrap();
        let decision = suggestion(&table, 3);
        assert!(table.engine.save().unwrap() == save);
        assert_eq!(Wargame::load(&save).unwrap().suggest(3).unwrap(), Some(decision));
        table.decide(decision);
    }
    assert_eq!(table.engine.suggest(3).unwrap(), None);
}

#[test]
fn ai1_a_seated_bot_advises_only_its_own_power() {
    let mut table = Position::printed("marches")
        .acting("ardia", Action::Land)
        .begin(LandMovement::new(id("ardia")));
    table.engine.take_seat("belmark").unwrap();
    assert_eq!(table.engine.suggest(1).unwrap(), None);
    table.engine.take_seat("ardia").unwrap();
    assert!(table.engine.suggest(1).unwrap().is_some());
}

#[test]
fn ai1_its_stance_follows_the_strength_in_the_region_the_area_and_the_theatre() {
    // On the isles, 0602 and 0601 are in West Orra, 0803 in the other region of the same area, and
    // 1203 in another area. Infantry is 4, guards 6 and armour 8. The weights are 3, 2 and 1.
    let stance = |enemies: &str, at: &str| {
        let game = Position::empty("isles").put("wen-inf1", "0602").put(enemies, at).game;
        Outlook::new(&game, id("wendle"), Side::Compact).stance(id("0602"))
    };
    let all = "esk-inf1 esk-gds1 esk-arm1";
    assert_eq!(stance(all, "1203"), Stance::Attack); // (300 + 200 + 18) / 6 = 86
    assert_eq!(stance(all, "0803"), Stance::Manoeuvre); // (300 + 36 + 18) / 6 = 59
    assert_eq!(stance("esk-gds1", "0601"), Stance::Defend); // 40 in each
    assert_eq!(stance(all, "0601"), Stance::Retreat); // 18 in each
}

#[test]
fn ai1_it_attacks_at_good_odds_and_not_at_bad() {
    let first_choice = |attackers, defender| {
        let position = Position::empty("isles").put(attackers, "0702").put(defender, "0703");
        suggestion(&position.acting("wendle", Action::Land).run(attack::begin), 1).choice
    };
    assert!(matches!(first_choice("wen-arm1 wen-gds1", "esk-inf1"), Choice::Attack { .. }));
    assert_eq!(first_choice("wen-mil1", "esk-arm1 esk-gds1"), Choice::Done);
}

#[test]
fn ai1_an_outmatched_unit_retreats() {
    let position =
        Position::empty("isles").put("wen-mil1", "0603").put("esk-arm1 esk-gds1 esk-inf1", "0703");
    let mut table = position.acting("wendle", Action::Land).begin(LandMovement::new(id("wendle")));
    play_out(&mut table, &Side::BOTH, 1);
    assert!(id::<Hex>(&table.place("wen-mil1")).distance(id("0703")) > 1);
}

#[test]
fn ai1_it_sends_convoys_for_its_overseas_resources() {
    // Inch, an island of Ardia's in the West Reach, has two resources.
    let position = Position::empty("blockade").put("ard-cp1 ard-cp2 ard-cp3", "0302");
    let movement = NavalMovement::new(id("ardia"));
    let mut table = position.acting("ardia", Action::Naval).begin(movement);
    play_out(&mut table, &Side::BOTH, 1);
    let convoys = table.game().units().filter(|unit| unit.kind() == Kind::Convoy);
    let seas: Vec<_> = convoys.filter_map(|convoy| convoy.place.sea()).collect();
    assert_eq!(seas, [id("west-reach"); 2]);
}

#[test]
fn ai1_a_squadron_stays_in_port_while_the_enemy_rules_that_group_of_sea_areas() {
    // Inch, 0101, is on the West Reach. Jess, 1101, is on the East Reach, of the same group, and
    // Estrey, 0603, on the North Sound, of the other.
    let cruiser_facing_a_fleet_in = |port| {
        let position = Position::empty("blockade")
            .put("ard-ca1", "0101")
            .put("bel-cp1", "west-reach box 0")
            .put("bel-bb1 bel-ca1 bel-ca2", port);
        let mut table =
            position.acting("ardia", Action::Naval).begin(NavalMovement::new(id("ardia")));
        play_out(&mut table, &Side::BOTH, 1);
        table.place("ard-ca1")
    };
    assert!(cruiser_facing_a_fleet_in("0603").starts_with("west-reach"));
    assert_eq!(cruiser_facing_a_fleet_in("1101"), "0101");
}

#[test]
fn ai1_a_unit_takes_the_train_only_if_that_beats_marching() {
    // From Skerrow, 0302, it is three steps by road to Dunwick, 0503, beside the enemy's Estrey.
    let after_rail = |unit| {
        let position = Position::empty("marches").put(unit, "0302").acting("ardia", Action::Land);
        let mut table = position.begin(RailMovement::new(id("ardia")));
        play_out(&mut table, &Side::BOTH, 1);
        table.place(unit)
    };
    assert_eq!(after_rail("ard-mil1"), "0503", "militia has 2 movement points");
    assert_eq!(after_rail("ard-inf1"), "0302", "infantry has 3");
}

#[test]
fn ai1_it_flies_troops_from_an_island_to_the_front() {
    let position = Position::empty("marches").put("ard-div1 ard-atr1", "0101");
    let mut table = position.acting("ardia", Action::Land).run(|play| {
        play.call(LandMovement::new(id("ardia")));
        mission::begin(play, Purpose::AirTransport);
    });
    play_out(&mut table, &Side::BOTH, 1);
    assert_eq!(table.place("ard-div1"), "0503");
}

#[test]
fn ai1_it_lends_only_what_it_cannot_use() {
    let after_lending = |position: Position| {
        let mut table = position.run(lending::begin);
        play_out(&mut table, &Side::BOTH, 1);
        table
    };
    // Kessar has two resources in 0306, and a railway to Ardia, where one factory is idle.
    let table = after_lending(Position::empty("skirmish"));
    assert_eq!(table.state("/economy/lent"), json!({}));
    assert_eq!(table.state("/economy/build_points/ardia"), 3);

    let ruined = Position::empty("skirmish").with(|game| {
        game.state.economy.factories.remove(&id("0407"));
        game.state.economy.build_points.insert(id("kessar"), 2);
    });
    let table = after_lending(ruined.put("kes-inf1 kes-inf2 kes-ca1", "destroyed"));
    assert_eq!(table.state("/economy/lent"), json!({ "0306": "ardia" }));
    assert_eq!(table.state("/economy/build_points/ardia"), 5);
}
