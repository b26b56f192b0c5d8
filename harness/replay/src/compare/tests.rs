use proptest::prelude::*;

use super::*;
use crate::Json;
use crate::json::strategies::{self, json};

fn rules(table: &str) -> Rules {
    Rules::new(toml::from_str(table).unwrap()).unwrap()
}

fn state(text: &str) -> Json {
    Json::object([("state", json(text))])
}

#[track_caller]
fn check(table: &str, expected: &str, actual: &str, changes: &[&str]) {
    let difference = rules(table).compare(&state(expected), &state(actual));
    assert_eq!(difference.changes.iter().map(Change::to_string).collect::<Vec<_>>(), changes);
}

fn symptoms(expected: &str, actual: &str) -> Vec<String> {
    let difference = rules("").compare(&state(expected), &state(actual));
    difference.symptoms.iter().map(Symptom::to_string).collect()
}

#[test]
fn plain_values() {
    check(
        "",
        r#"{"a/b":3,"x":null}"#,
        r#"{"a/b":2}"#,
        &["/state/a~1b: 3 → 2", "/state/x: null → (absent)"],
    );
    check("", "[1,2]", "[2,1]", &["/state/0: 1 → 2", "/state/1: 2 → 1"]);
    check("", "[1,2,3]", "[1,9,2,3]", &["/state/1: (absent) → 9"]);
}

#[test]
fn ignore() {
    let table = r#"ignore = ["/state/units/*/label", "/**/time"]"#;
    let old = r#"{"time":1,"units":[{"label":"a","hp":3,"at":{"time":1}}]}"#;
    check(
        table,
        old,
        r#"{"units":[{"label":"b","hp":2,"at":{"time":2}}]}"#,
        &["/state/units/0/hp: 3 → 2"],
    );
    check(
        r#"ignore = ["/state/0"]"#,
        "[1,2]",
        "[9,1,2]",
        &["/state/1: 2 → 1", "/state/2: (absent) → 2"],
    );
}

#[test]
fn unordered() {
    let table = "unordered = ['/state']\nignore = ['/state/*/time']";
    check(table, r#"[{"a":1,"time":1},2]"#, r#"[2,{"a":1,"time":5}]"#, &[]);
    check(table, "[1,1,2]", "[2,1,2]", &["/state/1: 1 → (absent)", "/state/2: (absent) → 2"]);
    check("unordered = ['/state']\ntolerance = {'/state' = 1}", "[2,1]", "[2,3]", &[]);
}

#[test]
fn legal_is_a_set() {
    let legal = |text| Json::object([("legal", json(text))]);
    assert!(rules("").compare(&legal(r#"["a","b","a"]"#), &legal(r#"["b","a"]"#)).is_empty());
    let loosened = rules("").compare(&legal(r#"["a"]"#), &legal(r#"[{"to":"c4"},"a"]"#));
    assert_eq!(loosened.changes[0].path, r#"/legal/{"to":"c4"}"#);
}

#[test]
fn keys() {
    let table = "keys = {'/state' = 'id'}";
    let old = r#"[{"id":"u4","hp":3},{"id":7}]"#;
    check(table, old, r#"[{"id":7},{"id":"u4","hp":2}]"#, &["/state/u4/hp: 3 → 2"]);
    assert_eq!(rules(table).resolve(&state(old), "/state/u4/hp"), Some(&Json::Int(3)));
    assert_eq!(rules(table).unusable_keys(&state(old)), None);
    let problem = |text| rules(table).unusable_keys(&state(text)).unwrap();
    assert_eq!(problem(r#"[{"id":7},{"id":7.0}]"#), "/state has the key 7.0 twice");
    assert_eq!(problem("[{}]"), "/state has an item without the key `id`");
}

#[test]
fn tolerance() {
    let table = "tolerance = {'/state' = 1e-9}";
    check(table, "[0.3,1]", "[0.30000000000000004,1.0000000001]", &[]);
    check(table, "0.3", "0.31", &["/state: 0.3 → 0.31"]);
    for (a, b) in [
        ("9007199254740993", "9007199254740992"),
        ("1e50", "100000000000000000000000000000000000000000000000001"),
    ] {
        assert!(!rules(table).compare(&state(a), &state(b)).is_empty(), "{a}");
    }
}

#[test]
fn rules_that_would_hide_everything_or_nothing_are_refused() {
    for pattern in
        ["/state", "/state/*", "/state/**", "/**", "/*", "/*/*", "", "state/log", "/stat/log"]
    {
        let table = RulesTable { ignore: vec![pattern.into()], ..RulesTable::default() };
        assert!(Rules::new(table).unwrap_err().starts_with("ignore:"), "{pattern}");
    }
}

#[test]
fn symptoms_generalise_ids() {
    let units = |text| format!(r#"{{"units":{text}}}"#);
    let check =
        |old, new, symptom: &[&str]| assert_eq!(symptoms(&units(old), &units(new)), symptom);
    check(r#"{"inf4":{"hp":3}}"#, r#"{"inf4":{"hp":2}}"#, &["/state/units/*/hp changed"]);
    check(
        r#"{"ann":{},"bob":{}}"#,
        r#"{"ann":{"xp":0},"bob":{"xp":0}}"#,
        &["/state/units/*/xp added"],
    );
    check(
        r#"{"red":{"vp":1},"blue":{"vp":1}}"#,
        r#"{"red":{"vp":2},"blue":{"vp":1}}"#,
        &["/state/units/red/vp changed"],
    );
}

#[test]
fn merging_takes_only_the_chosen_changes() {
    let (old, new) =
        (state(r#"[{"hp":3},{"hp":3}]"#), state(r#"[{"hp":3,"xp":0},{"hp":2,"xp":0}]"#));
    let fields =
        |found: &Found| if found.symptom().kind.is_field() { Choice::Take } else { Choice::Keep };
    assert_eq!(rules("").merge(&old, &new, fields), state(r#"[{"hp":3,"xp":0},{"hp":3,"xp":0}]"#));
}

#[test]
fn a_trail_sees_values_but_not_what_the_rules_let_vary() {
    let rules = rules("unordered = ['/state']\nignore = ['/state/*/time']");
    let trail = |last| {
        let mut trail = Trail::new(&rules);
        ["[]", last].map(state).iter().for_each(|observation| trail.push(observation));
        trail.finish()
    };
    assert_eq!(trail(r#"[{"a":1,"time":1},2]"#), trail(r#"[2,{"a":1,"time":2}]"#));
    assert_ne!(trail(r#"[{"a":1,"time":1},2]"#), trail(r#"[2,{"a":2,"time":1}]"#));
}

proptest! {
    #![proptest_config(strategies::seeded())]

    #[test]
    fn without_rules_values_differ_exactly_when_their_texts_do((a, b) in strategies::similar_pair()) {
        let (a, b) = (Json::object([("state", a)]), Json::object([("state", b)]));
        prop_assert_eq!(rules("").compare(&a, &b).is_empty(), a.canonical() == b.canonical());
        prop_assert_eq!(rules("").merge(&a, &b, |_| Choice::Take).canonical(), b.canonical());
    }

    #[test]
    fn taking_every_change_leaves_none((a, b) in strategies::similar_pair()) {
        let rules = rules("unordered = ['/state/a/**']\nkeys = {'/state/b' = 'id'}\nignore = ['/**/u1']");
        let (a, b) = (Json::object([("state", a)]), Json::object([("state", b)]));
        prop_assert!(rules.compare(&rules.merge(&a, &b, |_| Choice::Take), &b).is_empty());
    }
}
