//! Fanorona against the figures that the crate's README credits.

use quiver_boards::Fanorona;
use serde_json::json;

use crate::support::*;

/// Writes a chain like `d3-d4A-c3W`, with A for an approach and W for a withdrawal.
fn chain(legs: &[(String, String)]) -> String {
    legs.iter().fold(legs[0].1[..2].to_string(), |chain, (kind, leg)| {
        chain + &leg[2..] + &kind[..1].to_uppercase().replace('P', "")
    })
}

#[track_caller]
fn check(diagram: &str, moves: &str, perft: &[u64]) {
    assert_moves::<Fanorona>(json!({"diagram": diagram}), chain, moves);
    assert_perft::<Fanorona>(json!({"diagram": diagram}), perft);
}

#[test]
fn sequences_from_the_start_to_depth_five() {
    assert_perft::<Fanorona>(json!({}), &[5, 39, 724, 18_026, 431_852]);
}

#[test]
fn approach_and_withdrawal_by_one_step_are_two_moves() {
    let diagram = "B......../........./..BW.BB../........./W.......B";
    check(diagram, "a1-b2A d3-e3A d3-e3W", &[3, 18, 40, 422, 2268]);
}

#[test]
fn a_chain_must_change_direction() {
    check("........./........./.BW..B.../........./.........", "c3-d3W", &[1, 1, 0]);
}

#[test]
fn a_chain_may_stop_after_any_capture() {
    check(
        "...B...../.B......./...W...../.B..B..../..B...W..",
        "d3-d4A d3-d4A-c4A d3-d4A-c3A d3-d4A-c3A-c2A d3-d4A-c3A-c2A-d2A d3-d4A-c3A-d2W
         d3-d4A-c3A-d2W-c2W d3-d4A-c3A-d2W-e3W d3-d4A-c3A-d2W-e3W-e4W",
        &[9, 29, 150, 1114, 6206],
    );
}

#[test]
fn a_paika_follows_the_lines() {
    check(
        "B......../........./...W...../........./..W.....B",
        "c1-b1 c1-b2 c1-c2 c1-d2 c1-d1 d3-c3 d3-d4 d3-e3 d3-d2",
        &[9, 49, 449, 2808, 24_934],
    );
}

#[test]
fn refusals_name_the_rule() {
    let mut game: Fanorona =
        start(json!({"diagram": "...B...../.B......./...W...../.B..B..../..B...W.."}));
    assert_refused(&mut game, json!({"paika": "g1-g2"}), "without captures");
    assert_refused(&mut game, json!("stop"), "no chain");
    play(&mut game, json!([{"approach": "d3-d4"}]));
    assert_refused(&mut game, json!({"approach": "d4-d3"}), "already been on d3");
    assert_refused(&mut game, json!({"approach": "d4-d5"}), "same direction");
    assert_refused(&mut game, json!({"approach": "g1-f1"}), "only the stone on d4");
}
