//! The phases, marks and kinds of decision that cases reach, to tell when one loses its last case.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::alignment::{Course, Guide};
use quiver_replay::Result;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::engine::{Pace, Session, Stop};
use quiver_replay::expected::ids_of;
use quiver_replay::pool::Jobs;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Reach {
    pub phases: BTreeSet<String>,
    pub marks: BTreeSet<String>,
    /// By their kinds.
    pub decisions: BTreeSet<String>,
}

/// Cases are looked at so many at a time, until nothing is left to look for.
const AT_ONCE: usize = 16;

impl Reach {
    pub(super) fn of(guide: &Guide, course: Course) -> Self {
        Self {
            phases: course.seen.iter().map(|seen| seen.phase().to_owned()).collect(),
            marks: course.seen.iter().flat_map(|seen| seen.marks.clone()).collect(),
            decisions: course.steps.iter().map(|step| guide.kind(&step.action)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.phases.is_empty() && self.marks.is_empty() && self.decisions.is_empty()
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.beside(other).into_iter().for_each(|(own, theirs)| own.extend(theirs.iter().cloned()));
    }

    pub(super) fn remove(&mut self, other: &Self) {
        self.beside(other)
            .into_iter()
            .for_each(|(own, theirs)| own.retain(|it| !theirs.contains(it)));
    }

    pub(super) fn remove_what_they_reach(
        &mut self,
        files: Vec<&CaseFile>,
        jobs: Jobs,
    ) -> Result<()> {
        for files in files.chunks(AT_ONCE) {
            if self.is_empty() {
                break;
            }
            let reached = jobs.map(files, |sessions, file| {
                let Ok(case) = file.load() else { return Ok(Self::default()) };
                let marks = match self.marks.is_empty() {
                    true => BTreeSet::new(),
                    false => replay(sessions.get(&case.engine), &case)?.1,
                };
                let phases = case.expected.phases().iter().cloned().collect();
                Ok(Self { phases, marks, decisions: kinds(&case).into_iter().collect() })
            })?;
            reached.iter().for_each(|reached| self.remove(reached));
        }
        Ok(())
    }

    fn beside<'a>(
        &mut self,
        other: &'a Self,
    ) -> [(&mut BTreeSet<String>, &'a BTreeSet<String>); 3] {
        [
            (&mut self.phases, &other.phases),
            (&mut self.marks, &other.marks),
            (&mut self.decisions, &other.decisions),
        ]
    }
}

/// Leaves the kinds of decision that the engine takes in none of these cases.
pub(super) fn keep_kinds_that_never_work(
    failing: &mut BTreeSet<String>,
    files: Vec<&CaseFile>,
    jobs: Jobs,
) -> Result<()> {
    for files in files.chunks(AT_ONCE) {
        if failing.is_empty() {
            break;
        }
        let taken = jobs.map(files, |sessions, file| {
            let Ok(case) = file.load() else { return Ok(Vec::new()) };
            let mut kinds = kinds(&case);
            let has_one = kinds.iter().any(|kind| failing.contains(kind));
            kinds.truncate(if has_one { replay(sessions.get(&case.engine), &case)?.0 } else { 0 });
            Ok(kinds)
        })?;
        taken.iter().flatten().for_each(|kind| _ = failing.remove(kind));
    }
    Ok(())
}

fn kinds(case: &Case) -> Vec<String> {
    let ids = ids_of(&case.engine.rules, &case.expected).unwrap_or_default();
    case.play.steps.iter().map(|step| ids.kind(&step.action.to_json())).collect()
}

/// How many of a case's decisions the engine takes, and the marks on the way.
fn replay(session: &mut Session, case: &Case) -> Result<(usize, BTreeSet<String>)> {
    let mut feed = session.feed(&case.play.start, &case.play.steps, Pace::Ahead);
    let mut marks = BTreeSet::new();
    for step in 0..=case.play.steps.len() {
        match feed.next_observation() {
            Ok(seen) => marks.extend(seen.marks),
            Err(Stop::Abort(error)) => return Err(error),
            Err(_) => return Ok((step.saturating_sub(1), marks)),
        }
    }
    Ok((case.play.steps.len(), marks))
}
