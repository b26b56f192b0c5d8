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
fn a_rule_about_members_hides_no_item_of_a_set() {
    let legal = |text| Json::object([("legal", json(text))]);
    let (old, new) = (legal(r#"["go"]"#), legal(r#"["go","log"]"#));
    for (pattern, changes) in [("/**/log", 1), ("/*/log", 1), ("/legal/log", 0)] {
        let difference = rules(&format!("ignore = ['{pattern}']")).compare(&old, &new);
        assert_eq!(difference.changes.len(), changes, "{pattern}");
    }
    let table = "ignore = ['/**/log']\nunordered = ['/state']";
    check(table, r#"["log"]"#, "[]", &[r#"/state/log: "log" → (absent)"#]);
}

#[test]
fn the_most_exact_tolerance_holds() {
    let hp = |hp| state(&format!(r#"{{"units":{{"u1":{{"hp":{hp}}}}}}}"#));
    let passes = |wide, tight| {
        let table = format!("tolerance = {{ '{wide}' = 5, '{tight}' = 0 }}");
        rules(&table).compare(&hp(50), &hp(47)).is_empty()
    };
    for (general, exact) in [
        ("/state/units/**", "/state/**/hp"),
        ("/state/units", "/**/hp"),
        ("/state/units/*/hp", "/state/units/u1/hp"),
        ("/state/*/*/*", "/state/units/u1"),
        ("/**", "/state"),
    ] {
        assert!(!passes(general, exact) && passes(exact, general), "{general} {exact}");
    }
    let (one, other) = ("/state/*/u1/hp", "/state/units/*/hp");
    assert!(!passes(one, other) && !passes(other, one));
}

#[test]
fn a_relative_tolerance_grows_with_the_numbers() {
    let table = "tolerance = {'/state' = {relative = 0.01}}";
    check(table, "[1000,0.001,1e300]", "[1009,0.001009,1.009e300]", &[]);
    check(
        table,
        "[1000,0]",
        "[1011,1e-9]",
        &["/state/0: 1000 → 1011", "/state/1: 0 → 0.000000001"],
    );
    check(table, "1", "1e999", &["/state: 1 → 1e999"]);
    check("tolerance = {'/state' = {relative = 0.01, absolute = 1e-6}}", "0", "1e-9", &[]);
    for bad in ["-1", "inf", "{relative = 1}", "{relativ = 0.1}", "'1%'"] {
        let table = toml::from_str::<RulesTable>(&format!("tolerance = {{'/state' = {bad}}}"));
        assert!(table.unwrap_err().message().contains("tolerance"), "{bad}");
    }
}

/// Trying every pair would take minutes.
#[test]
fn a_long_unordered_list_under_a_tolerance_is_paired_in_one_pass() {
    const ITEMS: usize = 10_000;
    let list = |shift: f64| {
        let item = |at| format!(r#"{{"a":1,"x":{}}}"#, at as f64 + shift);
        state(&format!("[{}]", (0..ITEMS).map(item).collect::<Vec<_>>().join(",")))
    };
    let rules = rules("unordered = ['/state']\ntolerance = {'/state' = 0.01}");
    assert_eq!(rules.compare(&list(0.0), &list(0.5)).changes.len(), 2 * ITEMS);
    assert_eq!(rules.compare(&list(0.0), &list(1.005)).changes.len(), 2);
}

#[test]
fn an_insertion_and_an_edit_are_told_as_two_changes() {
    let unit = |id: usize, hp: usize| json(&format!(r#"{{"hp":{hp},"id":"u{id}"}}"#));
    let old: Vec<_> = (0..1500).map(|id| unit(id, id % 7)).collect();
    let mut new = old.clone();
    new[1400] = unit(1400, 99);
    new.insert(3, unit(9000, 1));
    let [old, new] = [old, new].map(|units| Json::object([("state", Json::array(units))]));
    let difference = rules("").compare(&old, &new);
    let aligned = difference.aligned.unwrap();
    assert_eq!(
        aligned.changes.iter().map(Change::to_string).collect::<Vec<_>>(),
        [r#"/state/3: (absent) → {"hp":1,"id":"u9000"}"#, "/state/1401/hp: 0 → 99"]
    );
    assert_eq!(aligned.keys, [("/state".into(), "id".into())].into());
    // Signatures and bugs' records are made of the changes by position.
    assert_eq!(difference.changes.len(), 2 * 1398 + 1);
}

#[test]
fn a_list_that_changed_in_place_is_told_by_position() {
    assert_eq!(rules("").compare(&state("[1,2,3,4]"), &state("[2,3,5,6]")).aligned, None);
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
    fn pairing_under_a_tolerance_finds_a_match_if_there_is_one(
        mut old in prop::collection::vec(0..12i64, 4),
        mut new in prop::collection::vec(0..12i64, 4),
    ) {
        let list = |items: &[i64]| state(&format!("{items:?}"));
        let rules = rules("unordered = ['/state']\ntolerance = {'/state' = 3}");
        let agrees = rules.compare(&list(&old), &list(&new)).is_empty();
        old.sort_unstable();
        new.sort_unstable();
        prop_assert_eq!(agrees, old.iter().zip(&new).all(|(a, b)| a.abs_diff(*b) <= 3));
    }

    #[test]
    fn taking_every_change_leaves_none((a, b) in strategies::similar_pair()) {
        let rules = rules("unordered = ['/state/a/**']\nkeys = {'/state/b' = 'id'}\nignore = ['/**/u1']");
        let (a, b) = (Json::object([("state", a)]), Json::object([("state", b)]));
        prop_assert!(rules.compare(&rules.merge(&a, &b, |_| Choice::Take), &b).is_empty());
    }
}

#[test]
fn mask() {
    let table = r#"
        mask = { "/state/log" = ['at \d+', 'pid \d+'] }
        unordered = ["/state/log"]"#;
    let old = r#"{"log":["won at 1","pid 5 lost at 2"],"note":"at 1"}"#;
    check(table, old, r#"{"log":["pid 6 lost at 9","won at 34"],"note":"at 1"}"#, &[]);
    let new = r#"{"log":["won at 3","pid 5 lost at 2"],"note":"at 2"}"#;
    check(table, old, new, &[r#"/state/note: "at 1" → "at 2""#]);
    let table = r#"mask = { "/state" = 'at \d+' }"#;
    check(table, r#"["a at 1"]"#, r#"["b at 2"]"#, &[r#"/state/0: "a at 1" → "b at 2""#]);
    check(table, r#"["at 1"]"#, r#"[""]"#, &[r#"/state/0: "at 1" → """#]);
}
