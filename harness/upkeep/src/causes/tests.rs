//! Causes told from failures alone. The end-to-end tests have those that need a corpus.

use quiver_replay::Failure;
use quiver_replay::changes::Tracker;
use quiver_replay::compare::Rules;
use quiver_replay::failure::{LaterSteps, Place};
use quiver_replay::json::strategies::json;

use super::*;

/// A case in which one decision gave the state `actual`, in place of `expected`.
fn diverged(name: usize, decision: &str, expected: &str, actual: &str) -> Outcome {
    let [expected, actual] =
        [expected, actual].map(|state| json(&format!(r#"{{"state":{state}}}"#)));
    let (rules, place) = (
        Rules::default(),
        Place { step: 1, decision: Some(decision.into()), ..Place::start(None) },
    );
    let mut tracker = Tracker::new(&rules, Default::default());
    tracker.step(&place, &expected, &actual);
    let later = Some(LaterSteps { changes: tracker.finish(), ..LaterSteps::default() });
    let failure = Failure::differing(Verdict::Diverged, place, rules.compare(&expected, &actual));
    Outcome { decisions: 9, ..Outcome::new(&format!("game/{name}")) }
        .failing(Failure { later, ..failure })
}

fn titles(cases: &[(&str, &str, &str)]) -> Vec<String> {
    let each = cases.iter().enumerate();
    let mut outcomes: Vec<_> =
        each.map(|(n, (decision, old, new))| diverged(n, decision, old, new)).collect();
    let attributions = attribute(None, &mut outcomes, &[]);
    let mut titles: Vec<_> =
        causes(&outcomes, &attributions).into_iter().map(|it| it.shared).collect();
    titles.sort();
    titles
}

fn movements(pairs: impl IntoIterator<Item = (i32, i32)>) -> Vec<String> {
    let case =
        |(n, (old, new)): (_, (i32, i32))| diverged(n, "go", &old.to_string(), &new.to_string());
    let outcomes: Vec<_> = pairs.into_iter().enumerate().map(case).collect();
    let moved = Movements::of(&outcomes.iter().map(|it| (it, &it.kinds[0])).collect::<Vec<_>>());
    [moved.usual].into_iter().chain(moved.rare.into_iter().map(|rare| rare.text)).collect()
}

#[test]
fn a_rare_amount_is_set_apart() {
    assert_eq!(
        movements((10..20).map(|hp| (hp, hp - 1)).chain([(12, 9)])),
        ["fell by 1", "fell by 3"]
    );
    let halved = (5..15).map(|hp| (2 * hp, hp));
    assert_eq!(movements(halved.chain([(900, 2)])), ["fell by 5 to 14", "fell by 898"]);
}

#[test]
fn one_path_joins_only_where_it_moves_in_the_same_way() {
    let titles = titles(&[("buy", "9", "8"), ("rent", "5", "4"), ("tax", "9", "2")]);
    assert_eq!(titles, ["/state changed at tax: fell by 7", "/state changed: fell by 1"]);
}

#[test]
fn values_join_if_they_are_born_at_the_same_steps_and_a_new_member_never_does() {
    let (old, both, one) = (r#"{"a":1,"b":1}"#, r#"{"a":2,"b":2}"#, r#"{"a":1,"b":2}"#);
    assert_eq!(titles(&[("go", old, both), ("go", old, both)]).len(), 1);
    assert_eq!(titles(&[("go", old, both), ("go", old, one)]).len(), 2);
    assert_eq!(titles(&[("go", old, r#"{"a":2,"b":1,"c":1}"#)]).len(), 2);
}
