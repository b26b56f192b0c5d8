//! Causes told from failures alone. The end-to-end tests have those that need a corpus.

use super::*;
use quiver_replay::compare::Rules;
use quiver_replay::failure::Place;
use quiver_replay::json::strategies::json;

/// A case that red's decision in `phase` took to `actual`, in place of `expected`.
fn diverged(phase: &str, expected: &str, actual: &str) -> Outcome {
    let place = Place { step: 1, phase: phase.into(), decision: None, decider: vec!["red".into()] };
    let difference = Rules::default().compare(&json(expected), &json(actual));
    Outcome::new(&format!("game/{phase}")).failing(Failure::differing(
        Verdict::Diverged,
        place,
        difference,
    ))
}

fn migrations(expected: &str, actual: &str) -> Vec<Migration> {
    causes(&[diverged("move", expected, actual)], &[])[0].migrations()
}

fn movements(pairs: impl IntoIterator<Item = (i32, i32)>) -> Vec<(String, usize, bool)> {
    let state = |hp| format!(r#"{{"state":{{"hp":{hp}}}}}"#);
    let outcomes: Vec<_> =
        pairs.into_iter().map(|(old, new)| diverged("move", &state(old), &state(new))).collect();
    let moved = causes(&outcomes, &[])[0].movements().remove(0);
    moved.movements.into_iter().map(|it| (it.text, it.cases, it.is_rare)).collect()
}

#[test]
fn movements_are_told_as_exactly_as_they_agree() {
    assert_eq!(movements([(6, 7); 3]), [("6 → 7".into(), 3, false)]);
    assert_eq!(movements([(6, 0), (4, 0), (9, 0)]), [("became 0".into(), 3, false)]);
    let one_less = || (10..20).map(|hp| (hp, hp - 1));
    assert_eq!(
        movements(one_less().chain([(12, 9)])),
        [("fell by 1".into(), 10, false), ("fell by 3".into(), 1, true)]
    );
    let halved = || (5..15).map(|hp| (2 * hp, hp));
    assert_eq!(
        movements(halved().chain([(3, 4), (900, 2)])),
        [
            ("fell by 5 to 14".into(), 10, false),
            ("fell by 898".into(), 1, true),
            ("rose by 1".into(), 1, true)
        ]
    );
}

#[test]
fn a_renamed_member_is_told_from_a_new_one() {
    let units = |members: &str| format!(r#"{{"state":{{"units":{{"u1":{{{members}}}}}}}}}"#);
    let rename = |text: &str| Migration::Rename(format!("/state/units/*/{text}"));
    let old = units(r#""hp":3,"xp":3"#);
    assert_eq!(
        migrations(&old, &units(r#""hp_left":3,"xp_won":3"#)),
        [rename("hp=hp_left"), rename("xp=xp_won")]
    );
    assert_eq!(migrations(&old, &units(r#""hp":3,"name":"Ann""#)), []);
    assert_eq!(migrations(r#"{"state":{"u1":{"hp":3}}}"#, r#"{"state":{"u2":{"hp":3}}}"#), []);
}

#[test]
fn what_looks_like_a_new_name_in_one_case_of_many_is_not_offered() {
    let old = r#"{"state":{"hp":3,"won":1}}"#;
    let mut outcomes = vec![diverged("a", old, r#"{"state":{"hp":2,"won":1}}"#); 5];
    outcomes.push(diverged("b", old, r#"{"state":{"hp":2,"lost":1}}"#));
    let causes = causes(&outcomes, &[]);
    assert_eq!((causes.len(), causes[0].migrations()), (1, vec![]));
}

#[test]
fn a_renamed_phase_is_told_from_another_phase() {
    let renamed = migrations(r#"{"phase":"naval/search"}"#, r#"{"phase":"sea/search"}"#);
    assert_eq!(renamed, [Migration::Phase("naval=sea".into())]);
    let other =
        migrations(r#"{"phase":"move","legal":["go"]}"#, r#"{"phase":"trade","legal":["buy"]}"#);
    assert_eq!(other, []);
}

#[test]
fn a_respelling_is_told_from_a_change_of_rules() {
    let respelt = |old: &str, new: &str| match migrations(
        &format!(r#"{{"legal":{old}}}"#),
        &format!(r#"{{"legal":{new}}}"#),
    )
    .pop()
    {
        Some(Migration::Decision(expression)) => expression,
        other => format!("{other:?}"),
    };
    assert!(
        respelt(
            r#"[{"do":"go","to":1},{"do":"go","to":2}]"#,
            r#"[{"do":"walk","to":1},{"do":"walk","to":2}]"#
        )
        .contains(r#".do == "go" then .do = "walk""#)
    );
    assert!(
        respelt(r#"[{"go":1},{"go":2}]"#, r#"[{"walk":1},{"walk":2}]"#)
            .contains(".walk = .go | del(.go)")
    );
    assert!(
        respelt(r#"["e2-e4","d2-d4"]"#, r#"["e2:e4","d2:d4"]"#)
            .contains(r#"split("-") | join(":")"#)
    );
    assert_eq!(respelt(r#"["a1","a2"]"#, r#"["b7","c8"]"#), "None");
    assert_eq!(respelt(r#"["a1","a2"]"#, r#"["a1"]"#), "None");
}

#[test]
fn a_decision_that_is_plain_text_is_shown_as_it_is() {
    let outcome = diverged("move", r#"{"legal":[]}"#, r#"{"legal":["a1 - b2 - c3 x d4"]}"#);
    assert_eq!(
        causes(&[outcome], &[])[0].shared,
        r#"/legal added decisions such as "a1 - b2 - c3 x d4""#
    );
}

#[test]
fn a_cause_keeps_its_id_and_its_groups_while_others_come_and_go() {
    let value = |phase, name: &str| {
        diverged(
            phase,
            &format!(r#"{{"state":{{"{name}":1}}}}"#),
            &format!(r#"{{"state":{{"{name}":2}}}}"#),
        )
    };
    let known = attribute(None, &[value("a", "hp"), value("b", "hp"), value("c", "gold")], &[]);
    assert_eq!(known.iter().map(|cause| cause.cases).collect::<Vec<_>>(), [2, 1]);
    let later = [value("a", "hp"), value("b", "hp"), value("d", "hp")];
    let later = causes(&later, &known);
    assert_eq!((&later[0].id, later[0].groups.len(), later.len()), (&known[0].id, 2, 2));
}
