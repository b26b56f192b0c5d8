use proptest::prelude::*;

use super::*;
use crate::compare::Rules;
use crate::failure::Place;
use crate::json::strategies::{self, json};
use crate::shapes::Ids;
use crate::{Json, limits};

/// Each step as its decision, and its expected and actual observations.
type Step = (&'static str, Json, Json);

fn of(member: &str, steps: &[(&'static str, &str, &str)]) -> Vec<Step> {
    let seen = |value: &str| Json::object([(member, json(value))]);
    steps.iter().map(|&(decision, old, new)| (decision, seen(old), seen(new))).collect()
}

fn track(steps: &[Step], takes: impl Fn(&Kind) -> bool) -> (Changes, Vec<Json>) {
    let rules = Rules::default();
    let mut tracker = Tracker::new(&rules, Ids::default());
    let merged = (1..).zip(steps).map(|(step, (decision, expected, actual))| {
        let place = Place { step, decision: Some((*decision).into()), ..Place::start(None) };
        tracker.merge(&place, expected, actual, |kind, _| takes(kind))
    });
    let merged = merged.collect();
    (tracker.finish(), merged)
}

fn births(steps: &[Step]) -> Vec<String> {
    let kinds = track(steps, |_| false).0.kinds;
    kinds.iter().map(|tally| format!("{} {:?}", tally.kind, tally.steps)).collect()
}

#[test]
fn a_number_is_born_again_when_it_differs_by_another_amount() {
    let cash =
        [("buy", "99", "98"), ("sell", "104", "103"), ("tax", "99", "-602"), ("buy", "98", "-604")];
    let steps = of("state", &cash);
    assert_eq!(births(&steps), ["/state changed at buy [1, 4]", "/state changed at tax [3]"]);
    let cash_taking = |decision: &str| {
        let merged = track(&steps, |kind| kind.decision.as_deref() == Some(decision)).1;
        merged.iter().map(|it| it.get("state").unwrap().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(cash_taking("buy"), ["98", "103", "98", "96"]);
    assert_eq!(cash_taking("tax"), ["99", "104", "-601", "-602"]);
    assert_eq!(births(&of("state", &[("buy", "0.2", "0.3"), ("sell", "0.1", "0.2")])).len(), 1);
}

#[test]
fn a_new_member_and_a_new_item_are_born_once_wherever_they_go() {
    let members =
        [("go", r#"{"n":1}"#, r#"{"n":1,"m":1}"#), ("hit", r#"{"n":2}"#, r#"{"n":2,"m":7}"#)];
    assert_eq!(births(&of("state", &members)), ["/state/m added at go [1]"]);
    let log = [
        ("go", "[1,2]", "[1,2,9]"),
        ("hit", "[0,1,2,3]", "[0,1,2,9,3]"),
        ("run", "[0,1,2,3,4,5,6,7]", "[0,1,2,9,3,4,5,6,7,9]"),
    ];
    assert_eq!(
        births(&of("state", &log)),
        ["/state/* changed at go [1]", "/state/* changed at run [3]"]
    );
}

#[test]
fn legal_changes_by_kind_of_decision_and_dice_at_every_step() {
    let legal =
        [("go", r#"["go"]"#, r#"["go","buy 1","buy 2"]"#), ("go", r#"["go"]"#, r#"["buy 3"]"#)];
    assert_eq!(
        births(&of("legal", &legal)),
        ["buy is newly legal [1]", "go is no longer legal [2]"]
    );
    let dice = [("go", "[6]", "[7]"), ("go", "[6]", "[7]")];
    assert_eq!(births(&of("rolls", &dice)), ["/rolls/* changed at go [1, 2]"]);
}

#[test]
fn a_case_lists_only_so_many_kinds() {
    let name =
        |n: usize| n.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let state = |value| {
        let members = (0..2 * limits::KINDS).map(|n| (name(n), Json::Int(value)));
        Json::object([("state", Json::Object(members.collect()))])
    };
    let mut changes = track(&[("go", state(1), state(2))], |_| false).0;
    assert_eq!(changes.kinds.len(), limits::KINDS + 1);
    truncate(&mut changes.kinds, 5);
    let last = changes.kinds.pop().unwrap();
    assert_eq!((last.kind, last.changes), (Kind::unlisted(), 2 * limits::KINDS - 5));
}

proptest! {
    #![proptest_config(strategies::seeded())]

    #[test]
    fn taking_all_kinds_gives_the_actual_and_taking_none_the_expected(
        old in strategies::series(),
        new in strategies::series(),
    ) {
        let seen = |state: Json| Json::object([("state", state)]);
        let steps: Vec<_> = old.into_iter().zip(new).map(|(a, b)| ("go", seen(a), seen(b))).collect();
        let ((changes, all), (_, none)) = (track(&steps, |_| true), track(&steps, |_| false));
        for (at, (_, expected, actual)) in steps.iter().enumerate() {
            prop_assert_eq!((&none[at], &all[at]), (expected, actual));
            let stands = changes.kinds.iter().any(|tally| tally.stands_at(at + 1));
            prop_assert!(stands || expected == actual);
        }
    }
}
