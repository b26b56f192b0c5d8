//! Plays a bug's case on past its failure, to learn what the later steps can be held to.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::bugs::{RecordedFailure, Spoilt};
use crate::compare::{Choice, Rules};
use crate::engine::Session;
use crate::expected::{Expected, Writer};
use crate::replay::{Replay, Seen};
use crate::{Engine, Play, Result, Verdict};

/// Beyond these, the bug has made it another game.
const MOST_PATHS: usize = 500;
const MOST_VIOLATIONS: usize = 20;

/// What the bug spoils, and the case's expectations with what the game now does at the steps that
/// had none. Nothing, if the engine does not play on.
pub fn look_past(
    engine: &Arc<Engine>,
    (play, expected): (&Play, &Expected),
    bug: &RecordedFailure,
) -> Result<Option<(Spoilt, Expected)>> {
    let steps = play.steps.len().saturating_sub(bug.step);
    let is_played_on = bug.is(Verdict::Diverged) || bug.is_a_broken_rule();
    if steps == 0 || !is_played_on || bug.check.is_some() {
        return Ok(None);
    }
    let (mut session, mut spoilt) = (Session::new(engine), Spoilt { steps, ..Spoilt::default() });
    let excused = |spoilt: &Spoilt| RecordedFailure { spoilt: Some(spoilt.clone()), ..bug.clone() };
    let seen = loop {
        let mut writer = Writer::new(&engine.rules);
        let mut observer = |seen: Seen| {
            writer.push(&seen.observation.compared, seen.hash);
            Ok(())
        };
        let bug = excused(&spoilt);
        let replay = Replay::of(play).excusing(Some(&bug)).observed_by(&mut observer);
        match replay.run(&mut session)?.failure {
            Some(failure)
                if failure.verdict() == Verdict::Violated
                    && !spoilt.has_violation(&failure)
                    && spoilt.violations.len() < MOST_VIOLATIONS =>
            {
                spoilt.add_violation(&failure);
            }
            _ => break writer.finish(play),
        }
    };
    let mut end = seen.steps();
    let (bug, way) = (excused(&spoilt), play.up_to(end.saturating_sub(1)));
    let again = Replay::of(&way).against(&seen).excusing(Some(&bug));
    end = again.run(&mut Session::new(engine))?.failure.map_or(end, |unsteady| unsteady.step);
    end = add_paths(&mut spoilt, &engine.rules, (expected, &seen), bug.step..end)?;
    if end <= bug.step + 1 {
        return Ok(None);
    }
    spoilt.steps = end - bug.step - 1;
    let seen = seen.before(end, &engine.rules, play)?;
    Ok(Some((spoilt, seen.keeping(expected, usize::MAX, &engine.rules, play)?)))
}

/// Gives the first of these steps that it did not take in.
fn add_paths(
    spoilt: &mut Spoilt,
    rules: &Rules,
    (expected, seen): (&Expected, &Expected),
    steps: std::ops::Range<usize>,
) -> Result<usize> {
    let (mut old, mut now) = (expected.cursor(), seen.cursor());
    for step in steps.clone().take_while(|&step| step < expected.steps()) {
        let mut paths = BTreeSet::new();
        rules.merge(old.seek(step)?, now.seek(step)?, |found| {
            paths.extend(Some(found.pointer()).filter(|path| !spoilt.has_path(path)));
            Choice::Keep
        });
        if spoilt.paths.len() + paths.len() > MOST_PATHS {
            return Ok(step);
        }
        spoilt.paths.append(&mut paths);
    }
    Ok(steps.end)
}
