//! SQ7, and saves that have been through other hands.

use quiver_protocol::{Engine, Rejection};
use quiver_wargame::Wargame;
use serde_json::{Value, json};

use crate::{observed, play_out, start};

/// Written by the engine when format 1 was current. Never convert them.
const FORMAT_1: [(&str, &str); 3] = [
    ("naval-abort/interception", include_str!("format-1/naval-abort-interception.save")),
    ("naval-movement/coast", include_str!("format-1/naval-movement-coast.save")),
    ("port-attack/results", include_str!("format-1/port-attack-results.save")),
];

fn saved() -> Value {
    serde_json::from_slice(&start(&json!({}), 1).save().unwrap()).unwrap()
}

#[track_caller]
fn assert_refused(save: impl AsRef<[u8]>, because: &str) {
    match Wargame::load(save.as_ref()).err() {
        Some(Rejection::Refused(why)) => assert!(why.contains(because), "{why}"),
        other => panic!("expected a refusal, not {other:?}"),
    }
}

#[test]
fn sq7_format_1_loads_whole_through_the_migration_and_plays_to_the_end() {
    for (phase, text) in FORMAT_1 {
        let old: Value = serde_json::from_str(text).unwrap();
        let game = Wargame::load(text.as_bytes()).unwrap();
        let new: Value = serde_json::from_slice(&game.save().unwrap()).unwrap();
        assert_eq!((&old["format"], &new["format"]), (&json!(1), &json!(3)));
        assert_eq!((&new["state"]["units"], &new["dice"]), (&old["state"]["units"], &old["dice"]));
        assert_eq!(game.observe().phase, phase);
        play_out(game, 1, |_, _| {});
    }
}

#[test]
fn sq7_a_blue_factory_that_worked_for_its_captor_in_format_2_goes_to_the_reserve() {
    let text = include_str!("format-2/captor-uses-a-blue-factory.save");
    let mut expected = serde_json::from_str::<Value>(text).unwrap()["state"].take();
    let factory = &mut expected["economy"]["factories"]["0603"][1];
    assert_eq!(*factory, json!({ "colour": "blue" }));
    factory["unit"] = "reserve".into();
    let game = Wargame::load(text.as_bytes()).unwrap();
    assert_eq!(observed(&game)["state"], expected);
    play_out(game, 1, |_, _| {});
}

#[test]
fn sq7_a_newer_format_is_refused_by_name() {
    let mut save = saved();
    save["format"] = 4.into();
    assert_refused(save.to_string(), "format 4");
}

#[test]
fn a_save_that_an_editor_laid_out_anew_is_the_same_game() {
    let text = format!("\u{feff}{:#}\n", saved()).replace('\n', "\r\n");
    assert_eq!(observed(&Wargame::load(text.as_bytes()).unwrap()), observed(&start(&json!({}), 1)));
}

#[test]
fn a_damaged_save_is_refused() {
    let text = saved().to_string();
    assert_refused(&text[..text.len() / 2], "not a wargame save");
    assert_refused([0xff, 0xfe, 0], "not a wargame save");
    for other in ["[]", "7", "{}", r#"{"format":0}"#] {
        assert_refused(other, "no format version");
    }
    assert_refused(text.replace("ard-inf1", "ard-inf9"), "checksum");
}
