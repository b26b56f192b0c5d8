//! Russian draughts against the figures that the crate's README credits.

use quiver_boards::{CasualDraughts, Draughts};
use serde_json::{Map, Value, json};

use crate::support::*;

/// Reads notation such as `W:WKd4,g1:Bb2`: the side to move, then each side's pieces.
fn position(notation: &str) -> Value {
    let side = |part: &str| if part.starts_with('W') { "white" } else { "black" };
    let mut board = Map::new();
    for part in notation.split(':').skip(1) {
        for piece in part[1..].split(',') {
            let kind = if piece.starts_with('K') { "king" } else { "man" };
            board.insert(piece.replace('K', ""), json!(format!("{} {kind}", side(part))));
        }
    }
    json!({"turn": side(notation), "board": board})
}

#[track_caller]
fn check(notation: &str, moves: &str, paths: [u64; 4], merged: [u64; 6]) {
    assert_moves::<Draughts>(position(notation), route, moves);
    assert_perft::<Draughts>(position(notation), &paths);
    assert_merged_perft::<Draughts>(position(notation), &merged);
}

#[test]
fn paths_from_the_start_to_depth_eight() {
    assert_perft::<Draughts>(json!({}), &[7, 49, 302, 1469, 7482, 37_986, 190_146, 929_905]);
}

#[test]
fn jumped_pieces_stay_until_the_move_ends() {
    let notation = "B:Wc3,d4,e3,f2,f4,h2:BKa5,d6,g7";
    check(notation, "a5-e1-g3-e5", [1, 1, 2, 14], [1, 1, 2, 14, 18, 139]);
    let jumps = json!([{"jump": "a5-e1"}, {"jump": "e1-g3"}, {"jump": "g3-e5"}]);
    assert!(
        play(&mut start::<Draughts>(position(notation)), jumps)
            .contains(&"capture/turkish-strike".into())
    );
}

#[test]
fn a_king_cannot_reverse_in_mid_capture() {
    check(
        "W:WKd4,g1:Bb2,f6,h6,b8",
        "d4-a1 d4-g7 d4-h8",
        [3, 11, 40, 178],
        [3, 11, 40, 178, 1280, 7111],
    );
}

#[test]
fn a_man_crowned_in_mid_capture_goes_on_as_a_king() {
    check(
        "W:Wb6,c1,g1:Bc7,f6,g3,a7,h8",
        "b6-d8-h4-f2 b6-d8-h4-e1",
        [2, 4, 33, 94],
        [2, 4, 33, 94, 842, 2247],
    );
}

#[test]
fn a_king_lands_where_it_can_go_on() {
    check("W:WKa1,g1:Bc3,f4,b8,h6", "a1-e5-g3 a1-e5-h2", [2, 6, 36, 89], [2, 6, 36, 89, 648, 1733]);
}

#[test]
fn the_smaller_capture_may_be_chosen() {
    check("W:Wa3,e3,g1:Bb4,f4,f6,d8,h8", "a3-c5 e3-g5-e7", [2, 2, 5, 31], [2, 2, 5, 31, 105, 583]);
}

#[test]
fn a_capture_may_end_where_it_began() {
    check(
        "W:Wd2,a1:Bc3,e3,c5,e5,h8",
        "d2-f4-d6-b4-d2 d2-b4-d6-f4-d2",
        [2, 2, 6, 12],
        [1, 1, 3, 6, 20, 30],
    );
}

#[test]
fn two_landing_squares_are_two_paths() {
    check(
        "W:WKa1,h2:Bc3,f6,b8",
        "a1-d4-g7 a1-d4-h8 a1-e5-g7 a1-e5-h8",
        [4, 8, 72, 108],
        [2, 4, 36, 54, 497, 944],
    );
}

#[test]
fn crowning_by_a_step_ends_the_move() {
    assert_moves::<Draughts>(position("W:Wa7:Be5"), route, "a7-b8");
}

#[test]
fn only_the_house_rule_lets_a_capture_be_declined_and_none_lets_it_be_broken_off() {
    let setup = position("W:Wa1,e3:Bf4,f6,h8");
    assert_refused(&mut start::<Draughts>(setup.clone()), json!({"move": "a1-b2"}), "compulsory");
    assert_moves::<CasualDraughts>(setup, route, "a1-b2 e3-d4 e3-g5-e7");
}

#[test]
fn the_third_occurrence_draws() {
    let mut game: Draughts = start(position("W:WKc1:BKb8"));
    let there_and_back =
        json!([{"move": "c1-d2"}, {"move": "b8-a7"}, {"move": "d2-c1"}, {"move": "a7-b8"}]);
    assert_eq!(play(&mut game, there_and_back.clone()), [""; 0]);
    assert_eq!(play(&mut game, there_and_back), ["end/repetition"]);
    assert_refused(&mut game, json!({"move": "c1-d2"}), "over");
}

#[test]
fn fifteen_king_moves_each_draw_unless_a_man_moves() {
    let mut setup = position("W:WKc1,g1:BKb8");
    setup["king_moves"] = json!(28);
    let mut game: Draughts = start(setup.clone());
    assert_eq!(play(&mut game, json!([{"move": "c1-d2"}])), [""; 0]);
    assert_eq!(play(&mut game, json!([{"move": "b8-a7"}])), ["end/king-moves"]);
    let mut game: Draughts = start(setup);
    play(&mut game, json!([{"move": "g1-h2"}, {"move": "b8-a7"}]));
    assert_eq!(observe(&game)["state"]["king_moves"], 1);
}

#[test]
fn a_player_who_cannot_move_loses() {
    let game: Draughts = start(position("B:Wg1:Bh2"));
    assert_eq!(observe(&game)["result"], json!({"winner": "white", "by": "blockade"}));
}
