//! Amazons against the figures that the crate's README credits.

use quiver_boards::Amazons;
use quiver_protocol::{Engine, Step};
use serde_json::json;

use crate::support::*;

fn legal(game: &Amazons) -> Vec<<Amazons as Engine>::Decision> {
    game.observe().legal.unwrap()
}

/// The last shots are counted from the legal list instead of being made.
#[test]
fn whole_and_partial_moves_from_the_start_to_depth_two() {
    let (mut moves, mut second_slides, mut second_moves) = (0, 0, 0);
    each_move(&mut start::<Amazons>(json!({})), &mut |game, _| {
        moves += 1;
        for slide in legal(game) {
            game.apply(slide, &mut Step::default()).unwrap();
            second_slides += 1;
            second_moves += legal(game).len();
            game.undo().unwrap();
        }
    });
    assert_eq!([moves, second_slides, second_moves], [2176, 168_420, 4_307_152]);
}

#[test]
fn the_amazon_that_moved_shoots_from_where_it_arrived() {
    let mut game: Amazons = start(json!({}));
    assert_refused(&mut game, json!({"shoot": "d2"}), "must move");
    play(&mut game, json!([{"move": "d1-d5"}]));
    assert_refused(&mut game, json!({"move": "g1-g2"}), "must shoot");
    assert_refused(&mut game, json!({"shoot": "e1"}), "from d5 cannot reach e1");
    assert_eq!(play(&mut game, json!([{"shoot": "d1"}])), ["arrow/on-square-left"]);
}

#[test]
fn a_player_who_cannot_move_loses() {
    let board = json!({"a1": "black amazon", "a2": "arrow", "b2": "arrow", "e2": "white amazon"});
    let mut game: Amazons = start(json!({"board": board}));
    let marks = play(&mut game, json!([{"move": "e2-e1"}, {"shoot": "b1"}]));
    assert_eq!(marks, ["wall-in/enemy", "end/blockade"]);
    assert_eq!(observe(&game)["result"]["winner"], "white");
}
