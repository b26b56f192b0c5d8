//! Has a bug's case judged, and works out what that means for its expectations and its link.

use anyhow::Result;
use quiver_replay::bugs::{Link, RecordedFailure};
use quiver_replay::corpus::{Case, CaseFile, Changes};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::expected::Expected;
use quiver_replay::judge::{Criteria, Judgement, WITNESSES};
use quiver_replay::recording::{Recording, of_failing_play};
use quiver_replay::rewrite::{Basis, NewCase};
use quiver_replay::{Error, Failure, Play, Problem, Project, Remedy, Verdict};
use quiver_tracker::BugId;

use crate::known::{Known, Listing, is_fixed};
use crate::transaction::{Draft, Transaction};

/// What is being said of a bug.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    /// It is fixed.
    Fixed,
    /// This case shows it, perhaps by differing from its expectations.
    Shown,
    /// Neither: it is reopened, or closed in another way.
    None,
}

#[derive(Debug, Clone)]
pub enum CaseState {
    Passes,
    /// In the same way in two fresh processes.
    Fails(Box<Failure>),
    Flaky(Box<Failure>),
    /// It shows nothing about the bug.
    Unusable(Problem),
}

/// One of a bug's cases, as it stands now.
#[derive(Debug, Clone)]
pub struct Inspection {
    /// The name under which the ledger lists it, or is to.
    pub listed: String,
    pub state: CaseState,
    /// Where it differs from its expectations apart from the bug. That is for `accept` to take.
    pub difference: Option<Failure>,
    /// What storing it changed in its expectations, if anything.
    pub changes: Option<Changes>,
    case: Option<Case>,
    link: Option<Link>,
    /// What is to take its place.
    renewal: Option<NewCase>,
}

impl Inspection {
    /// Every case of a bug.
    pub(crate) fn of_bug(
        project: &Project,
        known: &Known,
        bug: BugId,
        claim: Claim,
    ) -> Result<Vec<Self>> {
        let inspect = |listing: &Listing| {
            let inspection = Self::new(&listing.listed, listing.link());
            match listing.name() {
                Some(name) => {
                    let failure = listing.link().and_then(|link| link.failure.as_ref());
                    inspection.of(&CaseFile::new(project, name.to_owned()), failure, claim)
                }
                None => Ok(inspection.unusable(
                    Problem::new("its files are missing. Restore them from git").remedy(
                        Remedy::Unlink { bug: bug.to_string(), case: listing.listed.clone() },
                    ),
                )),
            }
        };
        known.listings_of(bug).map(inspect).collect()
    }

    /// A case that is to be linked to a bug, or is already.
    pub(crate) fn for_linking(known: &Known, bug: Option<BugId>, file: &CaseFile) -> Result<Self> {
        let listing = bug.and_then(|bug| known.listing(bug, &file.name));
        let link = listing.and_then(Listing::link);
        // Once a bug is fixed, its failures are history and its cases have true expectations.
        let failure = link.and_then(Link::open_failure);
        Self::new(listing.map_or(&file.name, |it| &it.listed), link).of(file, failure, Claim::Shown)
    }

    fn new(listed: &str, link: Option<&Link>) -> Self {
        let (listed, link, state) = (listed.to_owned(), link.cloned(), CaseState::Passes);
        Self { listed, state, difference: None, changes: None, case: None, link, renewal: None }
    }

    fn unusable(self, problem: Problem) -> Self {
        Self { state: CaseState::Unusable(problem), ..self }
    }

    fn of(
        mut self,
        file: &CaseFile,
        recorded: Option<&RecordedFailure>,
        claim: Claim,
    ) -> Result<Self> {
        let (mut case, mut flaw) = match file.load_edited() {
            Ok(loaded) => loaded,
            Err(error) => return Ok(self.unusable(Problem::from(&error))),
        };
        // What comes after the failure is for `run` to judge, and says nothing about the bug.
        let recorded = recorded.map(RecordedFailure::alone);
        let (recorded, was_edited) = (recorded.as_ref(), flaw.is_some());
        if let Some(expected) = recorded.filter(|_| was_edited).and_then(|it| prefix(&case, it)) {
            (case.expected, flaw) = (expected, None);
        }
        let judgement = judge(&case, recorded, claim)?;
        self.state = state_of(&case, &judgement, recorded, claim, flaw);
        let old = &case.expected;
        let renewal = match &self.state {
            CaseState::Fails(failure) if old.is_pending() || was_edited => {
                let seen = of_failing_play(&case.engine, &case.play, failure)?;
                Some(keeping(&case, usize::MAX, case.play.clone(), seen)?)
            }
            CaseState::Passes => {
                let is_open = self.link.as_ref().is_some_and(|link| !link.fixed);
                let is_proven = claim != Claim::None && judgement.unproven.is_none();
                let end = first_mended_step(&case, recorded.filter(|_| is_open), is_proven)?;
                match old.is_pending() || end < old.steps() {
                    true => match Recording::of(&mut Session::new(&case.engine), &case.play)? {
                        Ok(new) => Some(keeping(&case, end, new.play, new.expected)?),
                        Err(flaky) => {
                            self.state = CaseState::Flaky(flaky);
                            None
                        }
                    },
                    false => Some(NewCase::same_as(&case)),
                }
            }
            _ => Some(NewCase::same_as(&case)).filter(|_| self.is_settled()),
        };
        if let Some(new) = renewal.as_ref().filter(|_| old.steps() > 0) {
            self.difference = difference(&case, &new.play, &new.expected, &self.state)?;
        }
        self.renewal = renewal.filter(|new| was_edited || !new.expected.expects_as(old));
        Ok(Self { case: Some(case), ..self })
    }

    /// Its name now.
    pub fn name(&self) -> &str {
        self.case().map_or(&self.listed, |case| &case.file.name)
    }

    /// As it was read.
    pub fn case(&self) -> Option<&Case> {
        self.case.as_ref()
    }

    pub fn passes(&self) -> bool {
        matches!(self.state, CaseState::Passes)
    }

    /// Whether it has ever been seen to fail for its bug.
    pub fn reproduced_it(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.failure.is_some())
    }

    fn is_settled(&self) -> bool {
        matches!(self.state, CaseState::Passes | CaseState::Fails(_))
    }

    /// Whether the bug records another failure than the case has now.
    pub(crate) fn fails_otherwise(&self) -> bool {
        let recorded = self.link.as_ref().and_then(|link| link.failure.as_ref());
        matches!((&self.state, recorded), (CaseState::Fails(it), Some(recorded)) if !recorded.describes(it))
    }

    /// The case with its renewal, unless it shows nothing about its bug.
    pub(crate) fn take_draft(&mut self) -> Option<Draft> {
        let case = self.case.clone().filter(|_| self.is_settled())?;
        Some(Draft::Stored(case.into(), self.renewal.take().map(Box::new)))
    }

    /// Stages it, recording its present failure, or none if it passes.
    pub(crate) fn record(&mut self, transaction: &Transaction, bug: BugId) -> Result<()> {
        let Some(mut draft) = self.take_draft() else { return Ok(()) };
        let old = self.link.clone().unwrap_or_else(|| Link::new(bug, None));
        let link = match &self.state {
            CaseState::Fails(failure) => {
                let failure = RecordedFailure::of(draft.play(), failure);
                Link::new(old.bug, Some(draft.look_past(failure)?))
            }
            _ if transaction.writer.ledger().get(bug).is_some_and(is_fixed) => {
                Link { fixed: true, ..old }
            }
            _ => Link::new(old.bug, None),
        };
        transaction.stage(draft, Some(link)).map(|(_, changes)| self.changes = changes)
    }

    /// Stages it, leaving its failure as recorded.
    pub(crate) fn keep(&mut self, transaction: &Transaction, is_fixed: bool) -> Result<()> {
        let Some(draft) = self.take_draft() else { return Ok(()) };
        let link = self.link.clone().map(|link| Link { fixed: link.fixed || is_fixed, ..link });
        transaction.stage(draft, link).map(|(_, changes)| self.changes = changes)
    }
}

/// What the engine was `seen` to do, but the case's own expectations before `end`.
fn keeping(case: &Case, end: usize, play: Play, seen: Expected) -> Result<NewCase> {
    let expected = seen.keeping(&case.expected, end, &case.engine.rules, &play)?;
    Ok(NewCase::new(play.clone(), expected, Basis::Observed(play.into(), seen)))
}

/// The step from which a case that now passes is recorded anew. What was recorded before a crash
/// is still the best word on what is right. What was recorded under a wrong rule is not.
fn first_mended_step(
    case: &Case,
    recorded: Option<&RecordedFailure>,
    is_proven: bool,
) -> Result<usize> {
    let step = match recorded {
        Some(recorded) if recorded.is(Verdict::Refused) => {
            let first = difference(case, &case.play, &case.expected, &CaseState::Passes)?;
            first.filter(|first| recorded.is_mended_by(&case.play, first)).map(|first| first.step)
        }
        recorded => recorded.filter(|it| is_proven && it.is_a_broken_rule()).map(|it| it.step),
    };
    Ok(step.unwrap_or(usize::MAX))
}

/// What was recorded before the failure of a play that has since been edited, as a bug's often is.
fn prefix(case: &Case, recorded: &RecordedFailure) -> Option<Expected> {
    let old = Expected::read(&case.file.expected_path()).ok();
    let old = old.filter(|old| old.is_pending() || recorded.is_a_broken_rule())?;
    old.before(recorded.step, &case.engine.rules, &case.play).ok()
}

/// A case that is known to fail by itself is judged by itself, so that no earlier difference is
/// ever taken for the bug and hidden behind it.
fn judge(case: &Case, recorded: Option<&RecordedFailure>, claim: Claim) -> Result<Judgement> {
    let mut criteria = Criteria::of_play(&case.play)?.knowing(recorded)?;
    if recorded.map_or(claim == Claim::Shown, |recorded| recorded.is(Verdict::Diverged)) {
        criteria = criteria.against(&case.expected);
    }
    let mut judgement = criteria.judge_afresh(&case.engine)?;
    if judgement.fault().is_none() && claim == Claim::Fixed {
        judgement = criteria.confirm(&case.engine, judgement, WITNESSES - 1)?;
    }
    Ok(judgement)
}

fn state_of(
    case: &Case,
    judgement: &Judgement,
    recorded: Option<&RecordedFailure>,
    claim: Claim,
    flaw: Option<Error>,
) -> CaseState {
    let name = case.file.name.clone();
    let Some(failure) = judgement.fault() else {
        let unnamed = recorded.and_then(|it| it.check.as_deref());
        let unnamed = unnamed.filter(|&check| case.play.note("check") != Some(check));
        let unnamed = unnamed.map(|check| format!("its header no longer names the {check} audit"));
        return match (flaw, judgement.unproven.clone().or(unnamed), recorded) {
            (Some(flaw), ..) => CaseState::Unusable(Problem::from(&flaw)),
            (_, Some(why), Some(RecordedFailure { bug, .. })) if claim == Claim::Fixed => {
                CaseState::Unusable(
                    Problem::new(format!("it passes, but {why}, so that shows no fix. Undo that"))
                        .remedy(Remedy::Forget { bug: bug.clone(), case: name }),
                )
            }
            _ => CaseState::Passes,
        };
    };
    let diverges = failure.verdict() == Verdict::Diverged;
    match recorded.filter(|_| diverges).map(|recorded| recorded.step) {
        _ if judgement.verdict == Verdict::Flaky => CaseState::Flaky(failure.clone().into()),
        Some(step) if failure.step < step => CaseState::Unusable(
            Problem::new(format!(
                "it differs at step {}, before the bug's failure at step {step}: {}",
                failure.step, failure.message
            ))
            .remedy(Remedy::Run { case: Some(name) }),
        ),
        Some(step) if failure.step > step && claim == Claim::None => CaseState::Passes,
        _ => CaseState::Fails(failure.clone().into()),
    }
}

/// The divergence that `run` will find once the case is stored and its state recorded.
fn difference(
    case: &Case,
    play: &Play,
    expected: &Expected,
    state: &CaseState,
) -> Result<Option<Failure>> {
    let recorded = match state {
        CaseState::Fails(failure) => Some(RecordedFailure::of(play, failure)),
        _ => None,
    };
    let criteria = Criteria::of_play(play)?.against(expected).knowing(recorded.as_ref())?;
    let judgement = criteria.judge(&mut Session::new(&case.engine), Pace::Ahead)?;
    Ok(judgement.failure.filter(|_| judgement.verdict == Verdict::Diverged))
}
