//! The hash short cut and the plain comparison always agree.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use quiver_replay::engine::Session;
use quiver_replay::play::{Start, Step};
use quiver_replay::recording::Recording;
use quiver_replay::replay::Replay;
use quiver_replay::{Failure, Json, Play};

use crate::support::Project;

const STEPS: usize = 4;

const RULES: &[&str] = &[
    "compare.ignore = ['/state/cards']",
    "compare.unordered = ['/state/cards']",
    "compare.keys = { '/state/cards' = 'id' }",
    "compare.tolerance = { '/state/score' = 0.5 }",
];

/// Few enough choices that equal, equivalent and slightly different replies are all common.
fn reply() -> impl Strategy<Value = String> {
    let scores = &["1", "1.0", "1.25", "2"][..];
    let cards =
        &[r#"[{"id":1},{"id":2}]"#, r#"[{"id":2},{"id":1}]"#, r#"[{"id":1},{"id":1}]"#, "[]"][..];
    let rest =
        &["", r#","marks":["m"]"#, r#","legal":[1,2]"#, r#","legal":[2,1]"#, r#","phase":"late""#]
            [..];
    (select(scores), select(cards), select(rest)).prop_map(|(score, cards, rest)| {
        format!(r#"{{"state":{{"score":{score},"cards":{cards}}}{rest}}}"#)
    })
}

fn changed_reply() -> impl Strategy<Value = String> {
    prop_oneof![6 => reply(), 1 => Just(r#"{"state":0,"violations":["v"]}"#.to_owned())]
}

fn session(project: &Project, rules: &[&str], replies: &[String]) -> Session {
    project.set_engine("scripted", &rules.join("\n"));
    project.write("script", replies.join("\n"));
    Session::new(
        &quiver_replay::Project::open(
            project.root(),
            &quiver_replay::project::Builtins::without_engines(quiver_search::audit::audit),
        )
        .unwrap()
        .engines["game"],
    )
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_changed_since_recording(
        recorded in vec(reply(), STEPS),
        changes in vec(proptest::option::weighted(0.25, changed_reply()), STEPS),
        rules_then in subsequence(RULES, 0..=RULES.len()),
        rules_now in subsequence(RULES, 0..=RULES.len()),
    ) {
        let project = Project::empty();
        let mut play = Play::new(Start::setup(Json::Null, 1));
        play.steps = vec![Step::decision(Json::Null); STEPS - 1];
        let recording = Recording::of(&mut session(&project, &rules_then, &recorded), &play).unwrap();
        prop_assume!(recording.is_ok());
        let expected = recording.unwrap().expected;
        prop_assert!(expected.hash(0).is_some());

        let replies: Vec<_> = changes.into_iter().zip(recorded).map(|(new, old)| new.unwrap_or(old)).collect();
        let mut session = session(&project, &rules_now, &replies);
        let quick = Replay::of(&play).against(&expected).run(&mut session).unwrap();
        let plain = Replay::of(&play).against(&expected).observed_by(&mut |_| Ok(())).run(&mut session).unwrap();
        let told = |failure: Failure| (failure.step, failure.phase, failure.signature, failure.changes, failure.later.map(|it| (it.trail, it.changes)));
        prop_assert_eq!((quick.compared, quick.failure.map(told)), (plain.compared, plain.failure.map(told)));
    }
}
