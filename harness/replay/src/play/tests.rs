use std::path::Path;

use super::*;
use crate::Result;

const PLAY: &str = r#"{"quiver":1,"setup":{"scenario":"river"},"seed":7,"version":"8.00.02"}
{"decision":{"move":"u4","to":"c2"}}
{"undo":true}
{"decision":{"attack":"u9"},"rolls":[3,7],"note":"any text"}
{"expect":{"/state/units/u9/hp":2}}
{"refuse":{"move":"u4","to":"c4"},"because":"already attacked"}
"#;

fn parse(text: impl AsRef<[u8]>, origin: Origin) -> Result<Read> {
    Play::parse(Path::new("p.jsonl"), text.as_ref(), origin, &|name| Ok(name.into()))
}

fn play(text: impl AsRef<[u8]>) -> Play {
    parse(text, Origin::Corpus).unwrap().play
}

#[test]
fn a_play_is_written_as_it_was_read() {
    assert_eq!(play(PLAY).to_text(), PLAY);
    let binary = Play::new(Start::Save([0xFF, 0].into()));
    assert_eq!(play(binary.to_text()), binary);
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let windows = format!("\u{feff}\r\n{}", PLAY.replace('\n', " \r\n\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let old_mac = PLAY.replace('\n', "\r");
    for text in [windows.as_bytes(), &utf16, old_mac.as_bytes(), PLAY.trim_end().as_bytes()] {
        assert_eq!(play(text), play(PLAY));
    }
}

#[test]
fn the_digest_covers_the_game_and_nothing_else() {
    let digest = |from, to| play(PLAY.replace(from, to)).digest();
    assert_eq!(play(PLAY).digest(), "b10211ee80b656c6d466d304ad9af298");
    for (from, to) in [
        ("any text", "other"),
        (":2}", ":1}"),
        (r#""move":"u4","to":"c2""#, r#""to": "c2", "move": "u4""#),
    ] {
        assert_eq!(digest(from, to), play(PLAY).digest());
    }
    for (from, to) in
        [("river", "hill"), (":7", ":8"), ("c2", "c3"), ("[3,7]", "[37]"), ("{\"undo\":true}", "")]
    {
        assert_ne!(digest(from, to), play(PLAY).digest());
    }
}

#[test]
fn a_journal_cut_anywhere_is_read_up_to_the_cut() {
    let last = r#"{"decision":{"say":"é","n":[1.5,true]}}"#.as_bytes();
    for cut in 1..last.len() {
        let text = [PLAY.as_bytes(), &last[..cut]].concat();
        let read = parse(&text, Origin::Journal).unwrap();
        assert_eq!(read.play, play(PLAY));
        assert!(read.warning[0].contains("p.jsonl:7"));
        assert!(parse(&text, Origin::Corpus).is_err());
    }
}

#[test]
fn an_expect_line_may_have_a_tolerance() {
    let seen = crate::Observation::stored(r#"{"state":{"odds":[1005,"x"]}}"#.parse().unwrap());
    let text = |tolerance| {
        format!(
            "{{\"quiver\":1}}\n{{\"expect\":{{\"/state/odds\":[1000,\"x\"]}},\"tolerance\":{tolerance}}}\n"
        )
    };
    for (tolerance, unmet) in [
        (r#"{"relative":0.01}"#, 0),
        (r#"{"relative":0.001}"#, 1),
        ("5", 0),
        ("4", 1),
        (r#""a note""#, 1),
    ] {
        let play = play(text(tolerance));
        assert_eq!(
            play.assertions_at(0)[0].unmet(&seen, &Default::default()).len(),
            unmet,
            "{tolerance}"
        );
    }
    for bad in ["-1", r#"{"relative":5}"#, r#"{"relativ":0.1}"#] {
        let error = parse(text(bad), Origin::Corpus).unwrap_err().to_string();
        assert!(error.starts_with("p.jsonl:2: a ") && error.contains("tolerance"), "{error}");
    }
}

#[test]
fn a_bad_line_is_named() {
    let header = "{\"quiver\":1}\n";
    for (text, message) in [
        (String::new(), "p.jsonl:1: a play must begin with a header"),
        (r#"{"quiver":3}"#.into(), "p.jsonl:1: is in play format 3, from a newer quiver"),
        (
            r#"{"quiver":1,"save_file":"../x"}"#.into(),
            "p.jsonl:1: `save_file` must be the bare name",
        ),
        (r#"{"quiver":1,"save":"x","setup":1}"#.into(), "p.jsonl:1: has more than one start"),
        (format!("{header}\n<<<<<<< HEAD\n"), "p.jsonl:3: has a merge conflict marker"),
        (
            format!("{header}{{\"expcet\":{{}}}}"),
            "p.jsonl:2: is a line of unknown kind. Did you mean `expect`?",
        ),
        (
            format!("{header}{{\"assert\":\".a ==\"}}"),
            "p.jsonl:2: `assert` has a mistake at character 6",
        ),
        (format!("{header}{{\"expect\":{{}}}}"), "p.jsonl:2: `expect` must give values"),
        (format!("{header}{{\"decision\":1,\"expect\":{{}}}}"), "p.jsonl:2: has both"),
        (format!("{header}{{decision:1}}"), "p.jsonl:2: is not JSON"),
    ] {
        let error = parse(&text, Origin::Journal).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn an_assertion_on_another_line_is_checked_after_it() {
    let beside = r#"{"quiver":1,"expect":{"/phase":"sea"},"refuse":1,"because":"no","note":"x"}
{"decision":2,"assert":".step == 1"}"#;
    let apart = r#"{"quiver":1,"note":"x"}
{"expect":{"/phase":"sea"}}
{"refuse":1,"because":"no"}
{"decision":2}
{"assert":".step == 1"}"#;
    let [beside, apart] = [beside, apart].map(|text| parse(text, Origin::Corpus).unwrap().play);
    assert_eq!(beside, apart);
}

#[test]
fn a_member_that_is_nearly_known_gets_a_word() {
    let text = r#"{"quiver":1,"sead":7,"note":"x","version":"1","expect":"red wins"}
{"decision":2,"expects":{"/phase":"sea"},"roll":[3],"bot":4,"player":"red"}
{"refuse":1,"becuase":"no"}"#;
    let warnings = parse(text, Origin::Journal).unwrap().warning;
    let meant = ["`seed`", "`expect` must give", "`expect`?", "`rolls`", "`because`"];
    assert_eq!(warnings.len(), meant.len(), "{warnings:#?}");
    assert!(warnings.iter().zip(meant).all(|(it, meant)| it.contains(meant)), "{warnings:#?}");
}

#[test]
fn no_expression_is_taken_from_a_tester() {
    let text = r#"{"quiver":1,"assert":"true"}
{"decision":2,"assert":"true"}
{"assert":"((("}
{"assert":"/phase=sea"}"#;
    let Read { play, warning: warnings } = parse(text, Origin::Tester).unwrap();
    assert!(play.to_text().ends_with("{\"decision\":2}\n{\"assert\":\"/phase=sea\"}\n"));
    assert_eq!((play.assertions.len(), warnings.len()), (0, 3));
}
