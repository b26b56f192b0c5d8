//! Delta debugging: finds the shortest play of which a predicate holds, such as that it still fails
//! with the same signature.

mod budget;
mod lists;
mod passes;
mod shrinker;

use std::sync::Arc;

pub use budget::Budget;
use budget::Meter;
use serde::Serialize;
use shrinker::{Processes, Shrinker};

use crate::audit::{Auditor, Check, note_tried};
use quiver_replay::engine::{Capability, Pace, Session, Stop};
use quiver_replay::judge::Criteria;
use quiver_replay::play::Start;
use quiver_replay::{Engine, Failure, Play, Result, Verdict};

/// A play, and how it fails.
#[derive(Debug, Clone)]
pub struct Failing {
    pub play: Play,
    pub failure: Failure,
}

#[derive(Debug, Clone)]
pub struct Shrunk {
    /// The shortest play found from the original start.
    pub whole: Failing,
    /// Its end alone, from a save made shortly before the failure. Keep `whole` too: the save may
    /// already hold the damage, and would then go on failing after the cause is fixed.
    pub late: Option<Failing>,
    pub ending: Ending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Nothing more could be dropped.
    Minimal,
    OutOfBudget,
    /// This kind of failure is only cut after its failing step.
    Cut,
    /// A fresh process does not fail in this way, so the play is only cut.
    Unrepeatable,
}

/// What a shorter play must still do.
pub trait Predicate {
    /// The auditor's processes may have played other plays.
    fn test(&self, auditor: &mut Auditor, play: &Play) -> Result<Trial>;

    /// Roughly how many requests a test makes for each step of a play.
    fn cost_of_a_step(&self) -> usize {
        1
    }

    /// Whether the last step of a play of which it holds is never answered.
    fn hangs(&self) -> bool {
        false
    }
}

/// How a play ended under a [`Predicate`].
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    pub holds: bool,
    pub step: usize,
    pub verdict: Verdict,
}

/// Looks for a shorter play of which the predicate holds, as it does of `play`. `confirm` has the
/// last word, in fresh processes, and its answer for the shortest is returned.
pub fn shorten<T>(
    engine: &Arc<Engine>,
    play: &Play,
    predicate: &dyn Predicate,
    budget: Budget,
    confirm: impl Fn(&Play) -> Result<Option<T>>,
) -> Result<(Option<T>, Ending)> {
    let actions = |play: &Play| Vec::from_iter(play.steps.iter().map(|it| it.action.clone()));
    let (mut meter, mut confirmed) = (Meter::new(budget), None);
    // What one process has left from earlier attempts can make a play fail that is not at fault.
    for processes in [Processes::Reused, Processes::Fresh] {
        let bare = play.without_assertions();
        let mut shrinker = Shrinker::new(engine, predicate, bare, processes, &mut meter)?;
        passes::run(&mut shrinker)?;
        let shortest = shrinker.best();
        if actions(&shortest) == actions(play) {
            break;
        }
        confirmed = confirm(&shortest)?;
        if confirmed.is_some() {
            break;
        }
    }
    Ok((confirmed, if meter.is_spent() { Ending::OutOfBudget } else { Ending::Minimal }))
}

/// Shrinks a failing play. Each attempt goes through the check that the failure's signature names, or
/// through a plain replay. The results are confirmed in fresh processes, and name the check in
/// their headers.
pub fn shrink(
    engine: &Arc<Engine>,
    play: &Play,
    failure: &Failure,
    budget: Budget,
) -> Result<Shrunk> {
    let check = Check::behind(failure)?;
    let same = SameFailure { engine, check, failure };
    let mut play = play.clone();
    if let Some(check) = check {
        check.note_in(&mut play);
        note_tried(&mut play, failure);
    }
    let cut = Failing { play: play.up_to(failure.step), failure: failure.clone() };
    let only_cut = |whole, ending| Ok(Shrunk { whole, late: None, ending });
    // These are known only by a case's expectations or files, which a play does not carry.
    if matches!(failure.verdict(), Verdict::Diverged | Verdict::Flaky | Verdict::Invalid) {
        return only_cut(cut, Ending::Cut);
    }
    // A check may need later steps: `lockstep` learns its seats from them.
    let first = match same.confirm(&cut.play)? {
        None if play.steps.len() > failure.step => same.confirm(&play)?,
        confirmed => confirmed,
    };
    let Some(first) = first else { return only_cut(cut, Ending::Unrepeatable) };
    if !same.may_drop_decisions(&first.play)? {
        return only_cut(first, Ending::Cut);
    }
    let (shorter, ending) = shorten(engine, &first.play, &same, budget, |it| same.confirm(it))?;
    let whole = shorter.unwrap_or(first);
    Ok(Shrunk { late: same.start_late(&whole)?, whole, ending })
}

/// Knows the failure to be kept.
#[derive(Clone, Copy)]
struct SameFailure<'a> {
    engine: &'a Arc<Engine>,
    check: Option<Check>,
    failure: &'a Failure,
}

impl Predicate for SameFailure<'_> {
    fn test(&self, auditor: &mut Auditor, play: &Play) -> Result<Trial> {
        Ok(match auditor.failure(self.check, play)? {
            Some(it) => Trial { holds: self.is(&it), step: it.step, verdict: it.verdict() },
            None => Trial { holds: false, step: play.steps.len(), verdict: Verdict::Passed },
        })
    }

    fn cost_of_a_step(&self) -> usize {
        match self.check {
            None => 1,
            Some(Check::Reload) => 16,
            Some(_) => 4,
        }
    }

    fn hangs(&self) -> bool {
        self.failure.verdict() == Verdict::TimedOut
    }
}

impl SameFailure<'_> {
    fn is(&self, failure: &Failure) -> bool {
        failure.signature == self.failure.signature
    }

    /// The play with its failure, if fresh processes give the one to be kept.
    fn confirm(&self, play: &Play) -> Result<Option<Failing>> {
        let criteria = Criteria::of_play(play)?.under(self.check);
        let failure = criteria.judge(&mut Session::new(self.engine), Pace::InTurn)?.failure;
        let same = failure.filter(|failure| self.is(failure));
        Ok(same.map(|failure| Failing { play: play.clone(), failure }))
    }

    /// A refusal or an unmet assertion is about one position, and proves nothing at another.
    fn may_drop_decisions(&self, play: &Play) -> Result<bool> {
        let bare = play.without_assertions();
        Ok(match self.failure.verdict() {
            Verdict::Crashed | Verdict::TimedOut | Verdict::Violated if bare != *play => {
                self.confirm(&bare)?.is_some()
            }
            Verdict::Crashed | Verdict::TimedOut | Verdict::Violated => true,
            _ => self.check.is_some(),
        })
    }

    /// Tries saves from one step before the failure, then two, four and so on.
    fn start_late(&self, whole: &Failing) -> Result<Option<Failing>> {
        const FURTHEST_BACK: usize = 64;
        let Failing { play, failure } = whole;
        let mut session = Session::new(self.engine);
        if !session.hello()?.can(Capability::Save) {
            return Ok(None);
        }
        let distances = (0..=FURTHEST_BACK.ilog2()).map(|power| 1 << power);
        for distance in distances.take_while(|&distance| distance < failure.step) {
            let (before, after) = play.steps.split_at(failure.step - distance);
            let save = match session.restore(&play.start, before).and_then(|_| session.save()) {
                Ok(save) => Start::Save(save),
                Err(Stop::Abort(error)) => return Err(error),
                Err(_) => continue,
            };
            let late = Play { steps: after.to_vec(), notes: play.notes.clone(), ..Play::new(save) };
            if let Some(confirmed) = self.confirm(&late)? {
                return Ok(Some(confirmed));
            }
        }
        Ok(None)
    }
}
