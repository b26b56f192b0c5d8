//! The wargame's corpus says what each numbered rule of its manual demands.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::support::files_under;

const MANUAL: [&str; 3] = [
    include_str!("../../../engine/wargame/README.md"),
    include_str!("../../../engine/wargame/economy.md"),
    include_str!("../../../engine/wargame/bot.md"),
];
/// Only the bot weighs zones, and the others belong to `quiver wargame`.
const SHOWN_BY_NO_PLAY: [&str; 6] = ["AI1", "GE2", "PF6", "VA2", "VA3", "VA4"];

fn is_rule(word: &str) -> bool {
    word.split_at_checked(2).is_some_and(|(letters, number)| {
        letters.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u8>().is_ok()
    })
}

/// A rule begins a row of a table, or a paragraph in bold.
fn rules_in_the_manual() -> BTreeSet<String> {
    let lines = MANUAL.iter().flat_map(|page| page.lines());
    let openings = lines.filter_map(|line| line.strip_prefix("| ").or(line.strip_prefix("**")));
    let words = openings.filter_map(|text| text.split([' ', '.']).next());
    words.filter(|word| is_rule(word)).map(String::from).collect()
}

/// Each file's name and text, under a folder of the repository.
fn texts(folder: &str, ending: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = files_under(&root, folder).into_iter().filter(|(name, _)| name.ends_with(ending));
    files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

/// The rules that the notes on a play's assertions begin with.
fn rules_asserted(play: &str) -> Vec<String> {
    let rule = |line: Value| {
        ["expect", "assert", "refuse"].iter().find(|&kind| line.get(kind).is_some())?;
        let (rule, _) = line["note"].as_str()?.split_once(": ")?;
        is_rule(rule).then(|| rule.to_owned())
    };
    play.lines().map(|line| serde_json::from_str(line).unwrap()).filter_map(rule).collect()
}

#[test]
fn every_rule_that_a_play_can_show_is_asserted_in_a_case() {
    let mut rules = rules_in_the_manual();
    assert_eq!(rules.len(), 73, "{rules:?}");
    rules.retain(|rule| !SHOWN_BY_NO_PLAY.contains(&rule.as_str()));
    let plays = texts("saved-games/wargame", ".jsonl");
    let asserted: BTreeSet<_> = plays.iter().flat_map(|(_, play)| rules_asserted(play)).collect();
    let unmatched: Vec<_> = rules.symmetric_difference(&asserted).collect();
    assert!(unmatched.is_empty(), "in the manual or in a note, but not in both: {unmatched:?}");
}

#[test]
fn every_other_rule_has_a_unit_test() {
    let sources = texts("engine/wargame/src", ".rs");
    for rule in SHOWN_BY_NO_PLAY {
        let test = format!("fn {}_", rule.to_lowercase());
        assert!(sources.iter().any(|(_, source)| source.contains(&test)), "{rule} has no test");
    }
}

#[test]
fn every_rare_event_is_held_to_a_rule() {
    let plays = texts("saved-games/wargame/rare-events", ".jsonl");
    assert!(!plays.is_empty());
    for (name, play) in plays {
        assert!(!rules_asserted(&play).is_empty(), "{name} holds only what the engine answered");
    }
}
