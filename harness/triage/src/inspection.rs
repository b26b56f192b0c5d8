//! Has a bug's case judged, and works out what that means for its files and for the ledger.

use anyhow::Result;
use quiver_replay::corpus::{self, Case, CaseFile, Changes};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::expected::Expected;
use quiver_replay::judge::{Criteria, Judgement, KnownFailure, WITNESSES};
use quiver_replay::recording::{Recording, before_failure};
use quiver_replay::words::shell_word;
use quiver_replay::{Error, Failure, Play, Project, Verdict};
use quiver_tracker::{Bug, BugId, CaseLink, Ledger, PinnedFailure, Writer};

use crate::finder::CaseFinder;
use crate::known::is_fixed;
use crate::pins::{known_failure, link, pin};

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
    /// It shows nothing about the bug, for this reason.
    Unusable(String),
}

/// One of a bug's cases, as it stands now.
#[derive(Debug, Clone)]
pub struct Inspection {
    /// The name under which the ledger knows it, or is to.
    pub linked: String,
    pub state: CaseState,
    /// Where it differs from its expectations apart from the bug. That is for `accept` to take.
    pub difference: Option<Failure>,
    /// What storing it changed, if anything was stored.
    pub changes: Option<Changes>,
    case: Option<Case>,
    pinned: Option<PinnedFailure>,
    /// The play and expectations that it should have from now on.
    renewal: Option<(Play, Expected)>,
}

impl Inspection {
    /// Every case of a bug.
    pub(crate) fn of_bug(
        project: &Project,
        ledger: &Ledger,
        bug: &Bug,
        claim: Claim,
    ) -> Result<Vec<Self>> {
        let finder = CaseFinder::new(project, ledger);
        let inspect = |link: &CaseLink| {
            match finder.find(link) {
            Some(file) => Self::of(&file, bug.id.as_str(), link, claim),
            None => Ok(Self::new(link, None).unusable(format!(
                "its files are missing. Restore them from git, or let it go with `quiver bug edit {} --unlink {}`",
                bug.id,
                shell_word(&link.case)
            ))),
        }
        };
        bug.cases.iter().map(inspect).collect()
    }

    /// A case that is to be linked to a bug, or is already.
    pub(crate) fn for_linking(
        project: &Project,
        ledger: &Ledger,
        bug: Option<&Bug>,
        file: &CaseFile,
    ) -> Result<Self> {
        let linked = bug.and_then(|bug| CaseFinder::new(project, ledger).link(bug, &file.name));
        let unlinked = CaseLink { case: file.name.clone(), play: None, failure: None };
        let mut link = linked.cloned().unwrap_or(unlinked);
        // Once a bug is fixed, its failures are history and its cases have true expectations.
        let history = link.failure.take_if(|_| bug.is_some_and(is_fixed));
        let id = bug.map(|bug| bug.id.as_str()).unwrap_or_default();
        let inspection = Self::of(file, id, &link, Claim::Shown)?;
        Ok(Self { pinned: history.or(link.failure), ..inspection })
    }

    fn new(link: &CaseLink, case: Option<Case>) -> Self {
        let (linked, pinned, state) = (link.case.clone(), link.failure.clone(), CaseState::Passes);
        Self { linked, state, difference: None, changes: None, case, pinned, renewal: None }
    }

    fn unusable(self, problem: impl ToString) -> Self {
        Self { state: CaseState::Unusable(problem.to_string()), ..self }
    }

    fn of(file: &CaseFile, bug: &str, link: &CaseLink, claim: Claim) -> Result<Self> {
        let known = link.failure.as_ref().map(|pinned| known_failure(bug, pinned));
        let (mut case, mut flaw) = match file.load_edited() {
            Ok(loaded) => loaded,
            Err(error) => return Ok(Self::new(link, None).unusable(error)),
        };
        let was_edited = flaw.is_some();
        if let Some(expected) = known.as_ref().filter(|_| was_edited).and_then(|_| prefix(&case)) {
            (case.expected, flaw) = (expected, None);
        }
        let inspection = Self::new(link, Some(case.clone()));
        let judgement = judge(&case, known.as_ref(), claim)?;
        let state = match state_of(&case, &judgement, known.as_ref(), claim, flaw) {
            state @ (CaseState::Passes | CaseState::Fails(_)) => state,
            state => return Ok(Self { state, ..inspection }),
        };
        let (rules, old) = (&case.engine.rules, &case.expected);
        let (play, expected) = match &state {
            CaseState::Fails(failure) if old.steps() < failure.step || was_edited => {
                let before = before_failure(&case.engine, &case.play, failure)?;
                (case.play.clone(), before.keeping(old, usize::MAX, rules, &case.play)?)
            }
            CaseState::Passes => {
                // What was recorded before a crash is still the best word on what is right. What
                // was recorded under a wrong rule is not.
                let is_proven = claim != Claim::None && judgement.unproven.is_none();
                let wrong_rule = known.as_ref().filter(|it| is_proven && it.is_a_broken_rule());
                let mut end = wrong_rule.map_or(usize::MAX, |known| known.step);
                if let Some(known) = known.as_ref().filter(|known| known.is(Verdict::Refused)) {
                    let first = difference(&case, &case.play, old, &state)?;
                    let mended = first.filter(|first| known.is_mended_by(&case.play, first));
                    end = mended.map_or(end, |first| first.step);
                }
                if old.is_pending() || end < old.steps() {
                    match Recording::of(&mut Session::new(&case.engine), &case.play)? {
                        Ok(new) => {
                            (new.play.clone(), new.expected.keeping(old, end, rules, &new.play)?)
                        }
                        Err(flaky) => {
                            return Ok(Self { state: CaseState::Flaky(flaky), ..inspection });
                        }
                    }
                } else {
                    (case.play.clone(), old.clone())
                }
            }
            _ => (case.play.clone(), old.clone()),
        };
        let difference = (old.steps() > 0).then(|| difference(&case, &play, &expected, &state));
        let difference = difference.transpose()?.flatten();
        let renewal = (was_edited || expected != *old).then_some((play, expected));
        Ok(Self { state, difference, renewal, ..inspection })
    }

    /// Its name now.
    pub fn name(&self) -> &str {
        self.case().map_or(&self.linked, |case| &case.file.name)
    }

    /// As it was read.
    pub fn case(&self) -> Option<&Case> {
        self.case.as_ref()
    }

    pub fn passes(&self) -> bool {
        matches!(self.state, CaseState::Passes)
    }

    /// Writes the case's files. The ledger must not be locked yet.
    pub(crate) fn store(&mut self, project: &Project) -> Result<()> {
        if let Some((case, (play, expected))) = self.case.as_ref().zip(self.renewal.as_ref()) {
            self.changes = Some(corpus::replace(project, &case.file, &case.play, play, expected)?);
        }
        Ok(())
    }

    /// Has the bug record the case's present failure, or none if it passes.
    pub(crate) fn pin(&self, writer: &mut Writer, bug: BugId) -> Result<()> {
        let is_fixed = writer.ledger().get(bug).is_some_and(is_fixed);
        match (&self.state, self.play()) {
            (CaseState::Passes, _) if !is_fixed => self.link(writer, bug, None),
            (CaseState::Fails(failure), Some(play)) => {
                self.link(writer, bug, Some(pin(play, failure)))
            }
            _ => self.follow(writer, bug),
        }
    }

    /// Tells the ledger the case's present name and play, and leaves its failure as recorded.
    pub(crate) fn follow(&self, writer: &mut Writer, bug: BugId) -> Result<()> {
        self.link(writer, bug, self.pinned.clone())
    }

    /// Whether the bug records another failure than the case has now.
    pub(crate) fn fails_otherwise(&self) -> bool {
        let (CaseState::Fails(failure), Some(pinned)) = (&self.state, &self.pinned) else {
            return false;
        };
        !known_failure("", pinned).describes(failure)
    }

    fn link(&self, writer: &mut Writer, bug: BugId, failure: Option<PinnedFailure>) -> Result<()> {
        let Some(play) = self.play() else { return Ok(()) };
        link(writer, bug, &self.linked, (self.name(), play), failure)
    }

    fn play(&self) -> Option<&Play> {
        self.renewal.as_ref().map(|(play, _)| play).or(self.case().map(|case| &case.play))
    }
}

/// What was recorded before the failure of a play that has since been edited, as a bug's often is.
fn prefix(case: &Case) -> Option<Expected> {
    let old = Expected::read(&case.file.expected_path()).ok().filter(Expected::is_pending)?;
    old.carried_over_to(&case.play).ok()
}

/// A case that is known to fail by itself is judged by itself, so that no earlier difference is
/// ever taken for the bug and hidden behind it.
fn judge(case: &Case, known: Option<&KnownFailure>, claim: Claim) -> Result<Judgement> {
    let mut criteria = Criteria::of_play(&case.play)?.knowing(known)?;
    if known.map_or(claim == Claim::Shown, |known| known.is(Verdict::Diverged)) {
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
    known: Option<&KnownFailure>,
    claim: Claim,
    flaw: Option<Error>,
) -> CaseState {
    let name = shell_word(&case.file.name);
    let Some(failure) = judgement.fault() else {
        let unnamed = known.and_then(|it| it.check.as_deref());
        let unnamed = unnamed.filter(|&check| case.play.note("check") != Some(check));
        let unnamed = unnamed.map(|check| format!("its header no longer names the {check} audit"));
        return match (flaw, judgement.unproven.clone().or(unnamed), known) {
            (Some(flaw), ..) => CaseState::Unusable(flaw.to_string()),
            (_, Some(why), Some(KnownFailure { bug, .. })) if claim == Claim::Fixed => {
                CaseState::Unusable(format!(
                    "it passes, but {why}, so that shows no fix. Undo that, or if it is meant, let the bug forget the failure with `quiver bug edit {bug} --case {name}`"
                ))
            }
            _ => CaseState::Passes,
        };
    };
    let diverges = failure.verdict() == Verdict::Diverged;
    match known.filter(|_| diverges).map(|known| known.step) {
        _ if judgement.verdict == Verdict::Flaky => CaseState::Flaky(failure.clone().into()),
        Some(step) if failure.step < step => CaseState::Unusable(format!(
            "it differs at step {}, before the bug's failure at step {step}: {}. Review that with `quiver run {name}` first",
            failure.step, failure.message
        )),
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
    let known = match state {
        CaseState::Fails(failure) => Some(KnownFailure::of(String::new(), play, failure)),
        _ => None,
    };
    let criteria = Criteria::of_play(play)?.against(expected).knowing(known.as_ref())?;
    let judgement = criteria.judge(&mut Session::new(&case.engine), Pace::Ahead)?;
    Ok(judgement.failure.filter(|_| judgement.verdict == Verdict::Diverged))
}
