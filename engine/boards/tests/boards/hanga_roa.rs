//! Hanga Roa against the figures that the crate's README credits.

use quiver_boards::HangaRoa;
use serde_json::{Value, json};

use crate::support::*;

fn small(diagram: &str) -> Value {
    json!({"size": 7, "diagram": diagram})
}

/// The observation after one move of a Mato To'a.
fn after(setup: Value, leg: &str) -> Value {
    let mut game: HangaRoa = start(setup);
    play(&mut game, json!([{"move": leg}]));
    observe(&game)
}

#[test]
fn sequences_from_the_start_on_each_board() {
    assert_perft::<HangaRoa>(json!({}), &[8538]);
    assert_perft::<HangaRoa>(json!({"size": 7}), &[728, 421_453]);
    assert_perft::<HangaRoa>(json!({"size": 5}), &[92, 5148, 384_170]);
}

#[test]
fn distinct_first_moves_on_each_board() {
    for (size, moves) in [(9, 5116), (7, 480), (5, 92)] {
        assert_merged_perft::<HangaRoa>(json!({"size": size}), &[moves]);
    }
}

#[test]
fn a_moai_may_stop_on_any_stone_of_its_path() {
    let setup = small("...m..t/......./......./......./..SS.../...S.../...M..s");
    assert_moves::<HangaRoa>(
        setup.clone(),
        route,
        "d1-d2 d1-d2-d3 d1-d2-d3-c3 d1-d2-c3 d1-d2-c3-d3",
    );
    assert_perft::<HangaRoa>(setup, &[5, 15, 18]);
}

#[test]
fn an_enclosed_ariki_goes_to_its_owners_reserve() {
    let setup = small("aS..m../S....../..T..../......./......./......./...M...");
    assert_eq!(after(setup.clone(), "c5-b6")["state"]["reserve"], json!({"white": 0, "black": 1}));
    assert_perft::<HangaRoa>(setup, &[8, 12_030, 91_012]);
}

#[test]
fn enclosing_the_moai_wins() {
    let setup = small("mS....t/S....../..T..../......./......./......./...M...");
    assert_eq!(
        after(setup.clone(), "c5-b6")["result"],
        json!({"winner": "white", "by": "enclosure"})
    );
    assert_perft::<HangaRoa>(setup, &[8, 21, 168]);
}

#[test]
fn taking_a_walled_in_moais_last_stone_wins() {
    let setup = small("ms....t/SST..../......./......./......./......./...M...");
    assert_eq!(after(setup.clone(), "c6-b7")["result"]["winner"], "white");
    assert_perft::<HangaRoa>(setup, &[8, 28, 195]);
}

#[test]
fn a_moai_beside_its_own_stone_is_not_enclosed() {
    let setup = json!({"size": 5, "diagram": "ms.../S..../..T../...../..M.."});
    assert_eq!(after(setup, "c3-b4")["to_act"], json!(["black"]));
}

#[test]
fn an_ariki_enters_on_any_empty_square_of_the_first_rank() {
    let mut setup = small("...m..t/......./......./......./......./......./S..M..s");
    setup["reserve"] = json!({"white": 1});
    assert_moves::<HangaRoa>(setup.clone(), route, "b1 c1 e1 f1");
    assert_perft::<HangaRoa>(setup, &[4, 12, 46_483]);
}

#[test]
fn a_moai_wins_only_by_ending_its_move_on_the_far_rank() {
    let mut game: HangaRoa = start(json!({"size": 5, "diagram": "S...m/MS..t/...../...../....."}));
    assert_eq!(play(&mut game, json!([{"walk": "a4-a5"}])), [""; 0]);
    assert_eq!(play(&mut game, json!(["stop"])), ["moai/stopped-early", "end/arrival"]);
}
