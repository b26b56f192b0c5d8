//! Random edits are made to a game's play, and must be found again.

use proptest::prelude::*;

use super::*;
use quiver_replay::compare::Rules;
use quiver_replay::json::strategies::json;

/// A decision, the phase that it is made in, and what it adds to its player's score.
#[derive(Debug, Clone)]
struct Turn {
    player: usize,
    phase: &'static str,
    decision: String,
    gain: i64,
}

const PHASES: [&str; 3] = ["buy", "move", "fight"];

/// Two players take turns through three phases. A gain of 0 is a pass, so many decisions are equal.
fn turns(gains: &[i64]) -> Vec<Turn> {
    let turn = |(at, &gain): (usize, &i64)| {
        let phase = PHASES[at % PHASES.len()];
        let decision = if gain == 0 { "pass".to_owned() } else { format!("{phase} {gain}") };
        Turn { player: at / PHASES.len() % 2, phase, decision, gain }
    };
    gains.iter().enumerate().map(turn).collect()
}

/// `slip` is added to a score from the start, as an unrelated change would.
fn play(turns: &[Turn], slip: i64) -> (Vec<Step>, Vec<Observation>) {
    let mut scores = [slip, 0];
    let seen = (0..=turns.len()).map(|at| {
        if let Some(made) = at.checked_sub(1).map(|at| &turns[at]) {
            scores[made.player] += made.gain;
        }
        let (phase, player) = turns.get(at).map_or(("over", 0), |next| (next.phase, next.player));
        let text =
            format!(r#"{{"phase":"{phase}","to_act":["p{player}"],"state":{{"s":{scores:?}}}}}"#);
        Observation::stored(json(&text))
    });
    (turns.iter().map(|it| Step::decision(it.decision.as_str().into())).collect(), seen.collect())
}

/// Makes at most one edit in each player's turn, at its second step, and lists what is to be found.
fn edit(old: &[Turn], kinds: &[Option<EditKind>]) -> (Vec<Turn>, Vec<(EditKind, usize)>) {
    let (mut new, mut edits) = (Vec::new(), Vec::new());
    for (round, (turn, kind)) in old.chunks_exact(PHASES.len()).zip(kinds).enumerate() {
        let mut turn = turn.to_vec();
        match kind {
            Some(EditKind::Drop) => turn[0].gain += turn.remove(1).gain,
            Some(EditKind::Insert) => {
                let confirm =
                    Turn { phase: "confirm", decision: "pass".into(), gain: 0, ..turn[0] };
                turn.insert(1, confirm);
            }
            Some(EditKind::Move) => turn.swap(1, 2),
            Some(EditKind::Replace) => turn[1].decision = format!("march {}", turn[1].gain),
            None => {}
        }
        edits.extend(kind.map(|kind| (kind, round)));
        new.extend(turn);
    }
    (new, edits)
}

fn games(kinds: &'static [EditKind]) -> impl Strategy<Value = (Vec<i64>, Vec<Option<EditKind>>)> {
    (1..30_usize).prop_flat_map(move |rounds| {
        let kind = prop::option::weighted(0.4, prop::sample::select(kinds));
        (
            prop::collection::vec(0..3_i64, rounds * PHASES.len()),
            prop::collection::vec(kind, rounds),
        )
    })
}

/// Each edit's kind, and the player's turn that it is in.
fn found(alignment: &Alignment) -> Vec<(EditKind, usize)> {
    let kept_before =
        |step: usize| alignment.sources[..step].iter().rev().find_map(|it| it.old_step());
    let old_step = |edit: &Edit| edit.old_step.or_else(|| kept_before(edit.new_step?)).unwrap();
    alignment.edits.iter().map(|edit| (edit.kind, (old_step(edit) - 1) / PHASES.len())).collect()
}

proptest! {
    #[test]
    fn random_edits_are_recovered_and_an_unrelated_change_still_shows(
        (gains, kinds) in games(&[EditKind::Drop, EditKind::Insert, EditKind::Move, EditKind::Replace]),
        slip in 0..2_i64,
    ) {
        let (rules, old) = (Rules::default(), turns(&gains));
        let (new, edits) = edit(&old, &kinds);
        let ((old_steps, old_seen), (steps, seen)) = (play(&old, 0), play(&new, 100 * slip));
        let guide = Guide::new(&rules, &old_steps, old_seen);
        let alignment = Alignment::between(&guide, Course { steps: &steps, seen: &seen });
        prop_assert_eq!(found(&alignment), edits);
        prop_assert!(alignment.edits.iter().all(|edit| !edit.lost));

        // Once the slip is mended, the game must be just as expected.
        let (expected, (_, mended)) = (alignment.expectations(&guide, &seen), play(&new, 0));
        for (step, (expected, mended)) in expected.iter().zip(&mended).enumerate() {
            if slip == 0 || alignment.firm()[step].is_some() {
                prop_assert_eq!(expected, &mended.compared, "step {}", step);
            }
        }
    }

    #[test]
    fn drops_and_inserts_are_recovered_without_the_old_decisions(
        (gains, kinds) in games(&[EditKind::Drop, EditKind::Insert]),
    ) {
        let (rules, old) = (Rules::default(), turns(&gains));
        let (new, edits) = edit(&old, &kinds);
        let (steps, seen) = play(&new, 0);
        let guide = Guide::new(&rules, &[], play(&old, 0).1);
        let alignment = Alignment::between(&guide, Course { steps: &steps, seen: &seen });
        prop_assert_eq!(found(&alignment), edits);
    }
}

#[test]
fn a_dropped_decision_that_the_engine_did_not_make_itself_is_lost_and_blames_no_earlier_step() {
    let same_question = |gains: &[i64]| -> Vec<_> {
        turns(gains).into_iter().map(|turn| Turn { player: 0, phase: "play", ..turn }).collect()
    };
    let (rules, old) = (Rules::default(), same_question(&[1, 0, 7, 0, 2, 1]));
    let new = [&old[..2], &old[3..]].concat();
    let ((old_steps, old_seen), (steps, seen)) = (play(&old, 0), play(&new, 0));
    let guide = Guide::new(&rules, &old_steps, old_seen);
    let alignment = Alignment::between(&guide, Course { steps: &steps, seen: &seen });
    assert_eq!(alignment.stands_for, [0, 1, 2, 4, 5, 6].map(Some));
    assert!(matches!(alignment.edits[..], [Edit { old_step: Some(3), lost: true, .. }]));
}
