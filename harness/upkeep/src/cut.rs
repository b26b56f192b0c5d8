//! Ends a play before the decision that the rules now refuse.

use crate::repair::changes_hands;
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::expected::Expected;
use quiver_replay::judge::Criteria;
use quiver_replay::replay::Seen;
use quiver_replay::{Play, Result, Verdict};

#[derive(Debug)]
pub enum Cut {
    /// The shorter case, not yet written, and why it ends there. Its expectations are the old ones,
    /// so a difference before the cut has still to be reviewed.
    Made {
        play: Play,
        expected: Box<Expected>,
        reason: String,
    },
    /// No decision is refused. If one is another player's now, this says which.
    Needless {
        changed_hands: Option<String>,
    },
    Declined(String),
}

/// If an earlier decision than the refused one has fallen to another player, the play ends before that.
pub fn cut(session: &mut Session, case: &Case) -> Result<Cut> {
    let (mut cursor, mut changed_hands) = (case.expected.cursor(), None);
    let mut observer = |Seen { step, observation, .. }: Seen| {
        if let Some(action) = case.play.action_at(step + 1).filter(|_| changed_hands.is_none()) {
            let then = cursor.observation(step)?;
            if changes_hands(action, &then, observation) {
                let [then, now] = [&then, observation].map(|seen| seen.to_act().join(" or "));
                changed_hands = Some((
                    step + 1,
                    format!("step {} was decided by {then}, and would now be by {now}", step + 1),
                ));
            }
        }
        Ok(())
    };
    let criteria = Criteria::of_play(&case.play)?;
    let judgement = criteria.judge_observed(session, &mut observer)?;
    let Some(failure) = judgement.failure.clone() else {
        return Ok(Cut::Needless { changed_hands: changed_hands.map(|(_, what)| what) });
    };
    let refusal = format!("{} at step {}: {}", failure.verdict(), failure.step, failure.message);
    if failure.verdict() != Verdict::Refused || failure.step == 0 {
        return Ok(Cut::Declined(format!("no decision is refused: {refusal}")));
    }
    if criteria.confirm(&case.engine, judgement, 1)?.verdict == Verdict::Flaky {
        return Ok(Cut::Declined(
            "a fresh process does not refuse it in the same way. Run `quiver audit`".into(),
        ));
    }
    let (step, reason) =
        changed_hands.filter(|(step, _)| *step < failure.step).unwrap_or((failure.step, refusal));
    // They are a person's word on the rules, and no command can give them back.
    if case.play.steps[step - 1..].iter().any(|step| !step.assertions.is_empty()) {
        return Ok(Cut::Declined(format!(
            "cutting at step {step} would lose expect or refuse lines. Move or delete them in {} first",
            case.file.play_name()
        )));
    }
    let play = case.play.up_to(step - 1);
    Ok(Cut::Made { expected: case.expected.carried_over_to(&play)?.into(), play, reason })
}
