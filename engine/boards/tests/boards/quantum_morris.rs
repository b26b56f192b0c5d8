//! Quantum Morris against the figures that the crate's README credits.

use quiver_boards::QuantumMorris;
use serde_json::{Value, json};

use crate::support::*;

fn position(white: [&str; 3], black: [&str; 3]) -> Value {
    json!({"pieces": {"white": white, "black": black}})
}

/// Several choices of piece and cell give each outcome of a collapse, and count as one move.
#[track_caller]
fn check(setup: Value, perft: &[u64]) {
    assert_merged_perft::<QuantumMorris>(setup, perft);
}

#[test]
fn moves_from_the_start() {
    check(json!({}), &[36, 1296, 46_872]);
}

#[test]
fn moves_with_every_piece_split() {
    check(
        position(["a3/b3", "c3/c2", "b2/c1"], ["a2/b2", "a1/b1", "b3/c3"]),
        &[12, 132, 1587, 18_809],
    );
}

#[test]
fn moves_with_most_pieces_solid() {
    check(position(["a3", "c1", "c2"], ["b2", "c3", "a1/b1"]), &[3, 16, 71, 509, 3502]);
}

#[test]
fn a_line_wins_whoever_chose_the_collapse() {
    let setup = position(["a3/b3", "b3/c3", "a3/a1"], ["a2/b2", "b2/c2", "a2/c2"]);
    check(setup.clone(), &[2, 0]);
    each_move(&mut start::<QuantumMorris>(setup), &mut |game, _| {
        assert_eq!(observe(game)["result"], json!({"winner": "black", "by": "line"}));
    });
}

#[test]
fn two_lines_at_once_draw() {
    let mut game: QuantumMorris = start(position(["a1", "b1", "c1/c3"], ["a3", "b3", "c1/c3"]));
    assert_refused(&mut game, json!("pass"), "cycle");
    play(&mut game, json!([{"collapse": {"side": "white", "piece": 3, "at": "c1"}}]));
    assert_eq!(observe(&game)["result"], json!({"draw": "two-lines"}));
}
