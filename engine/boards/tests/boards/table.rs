//! What all the games share: saves, undo, mirroring, pictures, the bot and bad input.

use quiver_boards::{Amazons, CasualDraughts, Draughts, Fanorona, HangaRoa, QuantumMorris};
use quiver_protocol::{Engine, Mirror, Picture, Rejection, Step};
use serde_json::{Value, json};

use crate::support::*;

const LONGEST_GAME: u64 = 400;

/// Runs a generic check on every game and board.
macro_rules! for_every_game {
    ($check:ident) => {
        $check::<Draughts>(json!({}));
        $check::<CasualDraughts>(json!({}));
        $check::<Fanorona>(json!({}));
        $check::<Amazons>(json!({}));
        $check::<HangaRoa>(json!({}));
        $check::<HangaRoa>(json!({"size": 7}));
        $check::<HangaRoa>(json!({"size": 5}));
        $check::<QuantumMorris>(json!({}));
    };
}

fn random_decision<E: Engine>(game: &E, seed: u64) -> Option<E::Decision> {
    let legal = game.observe().legal.unwrap();
    let draw = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).swap_bytes() as usize;
    let index = draw.checked_rem(legal.len())?;
    legal.into_iter().nth(index)
}

/// Calls `check` before each decision of some seeded games, half random and half by the bot.
fn at_every_step<E: Engine>(setup: Value, games: u64, mut check: impl FnMut(&mut E, &Value)) {
    for first_seed in (0..games).map(|game| game * LONGEST_GAME) {
        let mut game: E = start(setup.clone());
        for seed in first_seed..first_seed + LONGEST_GAME {
            let decision = if seed % 3 == 0 {
                game.suggest(seed).unwrap()
            } else {
                random_decision(&game, seed)
            };
            let Some(decision) = decision else { break };
            let decision = json!(decision);
            check(&mut game, &decision);
            play(&mut game, json!([decision]));
        }
    }
}

fn mirrored<E: Engine>(game: &E, what: Mirror, value: Value) -> Value {
    E::mirror(Some(game), what, value).unwrap()
}

fn save_text(game: &impl Engine) -> String {
    String::from_utf8(game.save().unwrap()).unwrap()
}

fn with_legal_sorted(mut observation: Value) -> Value {
    observation["legal"].as_array_mut().unwrap().sort_by_cached_key(Value::to_string);
    observation
}

#[test]
fn a_loaded_game_and_an_undone_one_equal_the_original() {
    fn check<E: Engine>(setup: Value) {
        at_every_step(setup, 3, |game: &mut E, decision| {
            let (before, save) = (observe(game), save_text(game));
            let mut loaded = E::load(save.as_bytes()).unwrap();
            assert_eq!(observe(&loaded), before);
            assert!(matches!(loaded.undo(), Err(Rejection::Refused(_))));
            assert_eq!(play(&mut loaded, json!([decision])), play(game, json!([decision])));
            assert_eq!((observe(&loaded), save_text(&loaded)), (observe(game), save_text(game)));
            game.undo().unwrap();
            assert_eq!((observe(game), save_text(game)), (before, save));
        });
    }
    for_every_game!(check);
}

#[test]
fn a_mirrored_game_stays_the_mirror_image() {
    fn check<E: Engine>(setup: Value) {
        let game: E = start(setup.clone());
        let image: E = start(E::mirror(None, Mirror::Setup, setup.clone()).unwrap());
        assert_eq!(observe(&image)["to_act"], json!(["black"]));
        assert_eq!(
            observe(&image)["state"],
            mirrored(&game, Mirror::Observation, observe(&game))["state"]
        );

        at_every_step(setup, 3, |game: &mut E, decision| {
            let save = mirrored(game, Mirror::Save, json!(save_text(game)));
            let mut image = E::load(save.as_str().unwrap().as_bytes()).unwrap();
            let reply = mirrored(game, Mirror::Decision, decision.clone());
            assert_eq!(play(&mut image, json!([reply])), play(game, json!([decision])));
            let expected = mirrored(game, Mirror::Observation, observe(game));
            assert_eq!(with_legal_sorted(observe(&image)), with_legal_sorted(expected));
            game.undo().unwrap();
        });
    }
    for_every_game!(check);
}

#[test]
fn repetition_is_remembered_through_a_mirrored_save() {
    let mut game: Draughts = start(json!({"board": {"c1": "white king", "b8": "black king"}}));
    let there_and_back =
        json!([{"move": "c1-d2"}, {"move": "b8-a7"}, {"move": "d2-c1"}, {"move": "a7-b8"}]);
    play(&mut game, there_and_back.clone());
    let save = mirrored(&game, Mirror::Save, json!(save_text(&game)));
    let mut image = Draughts::load(save.as_str().unwrap().as_bytes()).unwrap();
    let marks = play(&mut image, mirrored(&game, Mirror::Decision, there_and_back));
    assert_eq!(marks, ["end/repetition"]);
}

#[test]
fn play_reaches_only_declared_phases_and_marks_and_every_piece_is_drawn() {
    fn check<E: Engine>(setup: Value) {
        let hello = json!(E::hello());
        let declares = |list: &str, name| hello[list].as_array().unwrap().contains(&name);
        at_every_step(setup, 3, |game: &mut E, decision| {
            for mark in play(game, json!([decision])) {
                assert!(declares("marks", json!(mark)), "{mark}");
            }
            let seen = observe(game);
            assert!(declares("phases", seen["phase"].clone()));
            let Ok(Picture::Svg(svg)) = game.picture() else { panic!("no SVG") };
            if let Some(board) = seen["state"]["board"].as_object() {
                let round = board.values().filter(|piece| *piece != "arrow").count();
                assert_eq!(svg.matches("<circle").count(), round);
            }
            game.undo().unwrap();
        });
    }
    for_every_game!(check);
}

#[test]
fn the_bot_is_repeatable_and_beats_random_play() {
    fn check<E: Engine>(setup: Value) {
        const GAMES: u64 = 20;
        let mut wins = 0;
        for number in 0..GAMES {
            let bot = ["white", "black"][number as usize % 2];
            let mut game: E = start(setup.clone());
            for seed in number * LONGEST_GAME..(number + 1) * LONGEST_GAME {
                let bot_plays = game.observe().to_act == [bot];
                let decision = if bot_plays {
                    game.suggest(seed).unwrap()
                } else {
                    random_decision(&game, seed)
                };
                let Some(decision) = decision else { break };
                if bot_plays && number == 0 {
                    assert_eq!(json!(decision), json!(game.suggest(seed).unwrap()));
                }
                game.apply(decision, &mut Step::default()).unwrap();
            }
            wins += u64::from(observe(&game)["result"]["winner"] == bot);
        }
        assert!(wins >= GAMES * 3 / 4, "{} {setup}: {wins} wins", json!(E::hello())["name"]);
    }
    for_every_game!(check);
}

/// A damaged save is refused or is a sound position, from which every decision can be made.
#[test]
fn no_damage_to_a_save_causes_a_panic() {
    fn check<E: Engine<Decision: Copy>>(setup: Value) {
        let mut salt = 0;
        at_every_step(setup, 1, |game: &mut E, _| {
            let save = game.save().unwrap();
            let position_ends = save_text(game).find("\"seen\"").unwrap();
            for &byte in b"0129acj\"" {
                salt += 7919;
                assert!(matches!(E::load(&save[..salt % save.len()]), Err(Rejection::Refused(_))));
                let mut damaged = save.clone();
                damaged[salt % position_ends] = byte;
                match E::load(&damaged) {
                    Ok(mut loaded) => try_every_decision(&mut loaded),
                    Err(rejection) => assert!(matches!(rejection, Rejection::Refused(_))),
                }
            }
        });
    }
    fn try_every_decision<E: Engine>(game: &mut E) {
        let legal = json!(game.observe().legal);
        for decision in legal.as_array().unwrap() {
            play(game, json!([decision]));
            game.undo().unwrap();
        }
    }
    for_every_game!(check);
}

#[track_caller]
fn assert_turned_away<E>(reply: Result<E, Rejection>, because: &str) {
    let rejection = reply.err();
    assert!(
        matches!(&rejection, Some(Rejection::Refused(why)) if why.contains(because)),
        "{rejection:?}"
    );
}

#[test]
fn a_newer_save_and_another_games_are_refused_by_name() {
    let save = save_text(&start::<Draughts>(json!({})));
    assert_turned_away(Fanorona::load(save.as_bytes()), "a save of \"draughts\"");
    assert_turned_away(Draughts::load(br#"{"game":"draughts","version":2}"#), "version 2");
    assert!(Draughts::load(format!("\u{feff}{save}\r\n").as_bytes()).is_ok());
}

#[test]
fn a_bad_setup_is_refused_with_its_fault() {
    let draughts = |setup, because| assert_turned_away(try_start::<Draughts>(setup), because);
    draughts(json!({"trun": "black"}), "unknown field `trun`");
    draughts(json!({"diagram": "w/b"}), "8 ranks of 8 squares");
    draughts(json!({"board": {"a2": "white man"}}), "light square");
    draughts(json!({"board": {"j10": "white king"}}), "off the board");
    draughts(json!({"board": {"a1": "white moai"}}), "not a piece of this game");
    draughts(json!({"chain": {"at": "c3", "jumped": ["d4"]}}), "capture under way");
    assert_turned_away(try_start::<HangaRoa>(json!({"size": 6})), "9, 7 or 5");
    assert_turned_away(try_start::<HangaRoa>(json!({"reserve": {"white": 255}})), "too many");
    assert_turned_away(try_start::<Amazons>(json!({"moved": "a5-a6"})), "no amazon");
    assert_turned_away(try_start::<Fanorona>(json!({"chain": ["e3"]})), "chain under way");
    let quantum = |white, black, because| {
        let setup = json!({"pieces": {"white": white, "black": black}});
        assert_turned_away(try_start::<QuantumMorris>(setup), because);
    };
    quantum(["a1/a2", "b1/b2"], ["a1/a2", "b1/b2"], "more than one cycle");
    quantum(["a1", "b1/b2"], ["a1/a2", "c1"], "cannot share a1");
}
