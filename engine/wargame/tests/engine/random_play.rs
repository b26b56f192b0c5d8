//! What must hold at every step of any game.

use std::collections::BTreeSet;

use quiver_protocol::{Engine, Mirror, Step};
use quiver_wargame::Wargame;
use quiver_wargame::atlas::SCENARIOS;
use serde_json::{Value, json};

use crate::{observed, play_out, start};

#[test]
fn random_games_reach_their_end_with_every_invariant_holding() {
    for scenario in SCENARIOS.iter().filter(|&&name| name != "campaign") {
        play_out(start(&json!({"scenario": scenario}), 1), 1, |_, _| {});
        play_out(start(&json!({"scenario": scenario, "options": []}), 2), 2, |_, _| {});
    }
}

#[test]
fn sq1_a_game_saved_at_any_decision_goes_on_the_same_way() {
    play_out(start(&json!({}), 3), 3, |game, decision| {
        let mut loaded = Wargame::load(&game.save().unwrap()).unwrap();
        assert_eq!(observed(&loaded), observed(game));
        for copy in [&mut loaded, game] {
            copy.apply(decision, &mut Step::default()).unwrap();
        }
        assert_eq!(loaded.save(), game.save());
        game.undo().unwrap();
    });
}

#[test]
fn undo_restores_the_game_and_its_dice_but_not_past_the_start() {
    let mut game = start(&json!({"scenario": "blockade"}), 4);
    assert!(game.undo().unwrap_err().to_string().contains("no decision to take back"));
    play_out(game, 4, |game, decision| {
        let before = (game.save(), observed(game));
        game.apply(decision, &mut Step::default()).unwrap();
        game.undo().unwrap();
        assert_eq!((game.save(), observed(game)), before);
    });
}

#[test]
fn every_forbidden_decision_is_refused_for_its_reason() {
    play_out(start(&json!({"scenario": "blockade"}), 5), 5, |game, _| {
        for (decision, reason) in game.forbidden().collect::<Vec<_>>() {
            let refusal = game.apply(decision, &mut Step::default()).unwrap_err();
            assert_eq!(refusal.to_string(), format!("refused: {reason}"));
        }
    });
}

/// The legal list is a set.
fn sorted(mut observation: Value) -> Value {
    observation["legal"].as_array_mut().unwrap().sort_by_key(Value::to_string);
    observation
}

#[test]
fn mirrored_decisions_give_mirrored_observations() {
    let setup = json!({"scenario": "twins"});
    for seed in 1..=4 {
        let mut twin = start(&Wargame::mirror(None, Mirror::Setup, setup.clone()).unwrap(), seed);
        play_out(start(&setup, seed), seed, |game, decision| {
            let mirror = |what, value| Wargame::mirror(Some(game), what, value).unwrap();
            assert_eq!(
                sorted(mirror(Mirror::Observation, observed(game))),
                sorted(observed(&twin))
            );
            let text = |game: &Wargame| json!(String::from_utf8(game.save().unwrap()).unwrap());
            assert_eq!(mirror(Mirror::Save, text(game)), text(&twin));
            let decision =
                serde_json::from_value(mirror(Mirror::Decision, json!(decision))).unwrap();
            twin.apply(decision, &mut Step::default()).unwrap();
        });
    }
    assert!(
        Wargame::mirror(None, Mirror::Setup, json!({}))
            .unwrap_err()
            .to_string()
            .contains("not symmetric")
    );
}

#[test]
fn a_seat_is_a_major_power() {
    let mut game = start(&json!({}), 1);
    let before = observed(&game);
    game.take_seat("belmark").unwrap();
    assert_eq!(observed(&game), before);
    assert!(game.take_seat("osk").is_err());
}

#[test]
fn no_phase_or_mark_is_declared_twice() {
    let hello = json!(Wargame::hello());
    for list in ["phases", "marks"] {
        let mut seen = BTreeSet::new();
        for name in hello[list].as_array().unwrap() {
            assert!(seen.insert(name.to_string()), "{name} is declared twice");
        }
    }
}
