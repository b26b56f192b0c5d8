//! Ends a play before the decision that the rules now refuse.

use quiver_replay::bugs::Bugs;
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::judge::Criteria;
use quiver_replay::replay::Seen;
use quiver_replay::rewrite::{Basis, NewCase, Proposal};
use quiver_replay::{Problem, Remedy, Result, Verdict};

use crate::alignment::changes_hands;

/// Where a play was cut, and why.
#[derive(Debug)]
pub struct Cut {
    pub kept: usize,
    pub lost: usize,
    pub reason: String,
}

/// The shorter case keeps its old expectations, so a difference before the cut has still to be
/// reviewed. `on_changed_hands` hears of a case that is refused nothing, but in which a decision
/// is another player's now.
///
/// If an earlier decision than the refused one has fallen to another player, the play ends before that.
pub fn cut(
    session: &mut Session,
    case: &Case,
    bugs: &Bugs,
    on_changed_hands: impl FnOnce(String),
) -> Result<Proposal<Cut>> {
    let (mut cursor, mut changed_hands) = (case.expected.cursor(), None);
    let mut observer = |Seen { step, observation, .. }: Seen| {
        if let Some(action) = case
            .play
            .action_at(step + 1)
            .filter(|_| changed_hands.is_none() && step < case.expected.steps())
        {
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
    let criteria = Criteria::of_play(&case.play)?.knowing(bugs.open_failure(&case.file.name))?;
    let judgement = criteria.judge_observed(session, &mut observer)?;
    let Some(failure) = judgement.fault().filter(|_| judgement.verdict != Verdict::Known).cloned()
    else {
        if let Some((_, what)) = changed_hands {
            on_changed_hands(what);
        }
        return Ok(Proposal::Unchanged);
    };
    let refusal = format!("{} at step {}: {}", failure.verdict(), failure.step, failure.message);
    if failure.verdict() != Verdict::Refused || failure.step == 0 {
        return Ok(Proposal::Declined(Problem::new(format!("no decision is refused: {refusal}"))));
    }
    if criteria.confirm(&case.engine, judgement, 1)?.verdict == Verdict::Flaky {
        let audit = Remedy::Audit { case: Some(case.file.name.clone()), check: None };
        let problem = Problem::new("a fresh process does not refuse it in the same way");
        return Ok(Proposal::Declined(problem.remedy(audit)));
    }
    let (step, reason) =
        changed_hands.filter(|(step, _)| *step < failure.step).unwrap_or((failure.step, refusal));
    // They are a person's word on the rules, and no command can give them back.
    if case.play.steps[step - 1..].iter().any(|step| !step.assertions.is_empty()) {
        return Ok(Proposal::Declined(Problem::new(format!(
            "cutting at step {step} would lose expect or refuse lines. Move or delete them in {} first",
            case.file.play_name()
        ))));
    }
    let play = case.play.up_to(step - 1);
    let cut = Cut { kept: step - 1, lost: case.play.steps.len() + 1 - step, reason };
    let expected = case.expected.carried_over_to(&play)?;
    Ok(NewCase::new(play, expected, Basis::Stored).proposed(cut))
}
