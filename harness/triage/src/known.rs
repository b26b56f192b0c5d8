//! What the ledger knows of the corpus.

use std::collections::HashMap;
use std::fmt;

use anyhow::Result;
use quiver_replay::corpus::CaseFile;
use quiver_replay::judge::KnownFailures;
use quiver_replay::words::shell_word;
use quiver_replay::{Play, Project};
use quiver_tracker::{Bug, BugId, Ledger, PinnedFailure, Resolution};
use serde::{Deserialize, Serialize};

use crate::finder::CaseFinder;
use crate::ledger_writer;
use crate::pins::{known_failure, link};

/// All by the names that cases have now.
#[derive(Default)]
pub struct Known {
    /// How the cases of bugs that are not fixed fail. A bug that will never be fixed is known too.
    pub failures: KnownFailures,
    /// The closed bugs of cases that must pass.
    pub fixed: HashMap<String, FixedBug>,
    /// How those cases once failed.
    pub fixed_failures: KnownFailures,
    pub missing: Vec<MissingCase>,
    /// Each bug of a case, with the name by which it knows it.
    pub(crate) links: HashMap<String, Vec<(BugId, String)>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FixedBug {
    pub bug: String,
    pub title: String,
    /// Absent until the next release.
    pub version: Option<String>,
}

/// A bug's case that is no longer in the corpus.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MissingCase {
    pub case: String,
    pub bug: String,
    /// `open`, `fixed` or `closed`.
    pub status: String,
}

/// A case whose decisions or assertions a command has rewritten.
pub struct Rewritten<'a> {
    pub case: &'a str,
    pub was: &'a Play,
    pub play: &'a Play,
}

impl Known {
    /// Follows the cases that were moved.
    pub fn read(project: &Project) -> Result<Self> {
        let ledger = Ledger::read(&project.root)?;
        let finder = CaseFinder::new(project, &ledger);
        let mut known = Self::default();
        for (linked, bugs) in ledger.by_case() {
            let (foremost, foremost_link) = bugs[0];
            let Some(CaseFile { name, .. }) = finder.find(foremost_link) else {
                let status = if is_fixed(foremost) { "fixed" } else { foremost.status() };
                let (case, bug) = (linked.to_owned(), foremost.id.to_string());
                known.missing.push(MissingCase { case, bug, status: status.to_owned() });
                continue;
            };
            let links = bugs.iter().map(|(bug, _)| (bug.id, linked.to_owned()));
            known.links.entry(name.clone()).or_default().extend(links);
            let pinned = |fixed: bool| {
                let mut bugs = bugs.iter().filter(|(bug, _)| is_fixed(bug) == fixed);
                bugs.find_map(|(bug, link)| Some(known_failure(bug.id, link.failure.as_ref()?)))
            };
            known.fixed_failures.extend(pinned(true).map(|failure| (name.clone(), failure)));
            if let Some(failure) = pinned(false) {
                known.failures.insert(name, failure);
            } else if let Some((bug, _)) = bugs.iter().find(|(bug, _)| !bug.is_open()) {
                let (title, version) = (bug.title.clone(), ledger.fixed_in(bug).map(str::to_owned));
                known.fixed.insert(name, FixedBug { bug: bug.id.to_string(), title, version });
            }
        }
        Ok(known)
    }

    /// The bugs that a case is linked to.
    pub fn bugs_of(&self, case: &str) -> impl Iterator<Item = BugId> {
        self.links.get(case).into_iter().flatten().map(|(bug, _)| *bug)
    }

    /// Tells the ledger of these cases' present plays, so that it can follow them if they move.
    /// For a command that has renewed their saves or rolls, or cut them.
    pub fn renew_links<'a>(
        &self,
        project: &Project,
        cases: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let linked = cases.into_iter().filter(|case| self.links.contains_key(*case));
        let read = |case: &'a str| Ok((case, CaseFile::new(project, case.to_owned()).read_play()?));
        let plays = linked.map(read).collect::<Result<Vec<_>>>()?;
        let same = plays.iter().map(|(case, play)| Rewritten { case, was: play, play });
        self.move_failures(project, &same.collect::<Vec<_>>(), |_, _| {})
    }

    /// Moves the failures that bugs record along with their steps. `edit` is given each case's
    /// name and record, to set its new step, and to respell its detail or phase.
    pub fn move_failures(
        &self,
        project: &Project,
        cases: &[Rewritten],
        edit: impl Fn(&str, &mut PinnedFailure),
    ) -> Result<()> {
        let links = |it: &Rewritten| self.links.get(it.case).into_iter().flatten();
        if cases.iter().all(|case| links(case).next().is_none()) {
            return Ok(());
        }
        let mut writer = ledger_writer(project)?;
        for rewritten @ &Rewritten { case, was, play } in cases {
            for (bug, linked) in links(rewritten) {
                let old = writer.ledger().get(*bug).and_then(|bug| bug.link(linked));
                let Some(mut failure) = old.map(|link| link.failure.clone()) else { continue };
                if let Some(pinned) = &mut failure {
                    let before = known_failure(bug, pinned);
                    edit(case, pinned);
                    pinned.needs = before.needs_after(was, play, pinned.step);
                }
                link(&mut writer, *bug, linked, (case, play), failure)?;
            }
        }
        Ok(writer.commit().map(drop)?)
    }
}

impl fmt::Display for MissingCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, bug, status } = self;
        write!(
            f,
            "{case}, a case of the {status} bug {bug}, is missing. Restore it, or run `quiver bug edit {bug} --unlink {}`, with `--case NEW_NAME` if you moved it",
            shell_word(case)
        )
    }
}

pub fn is_fixed(bug: &Bug) -> bool {
    bug.closing().is_some_and(|closing| closing.resolution == Resolution::Fixed)
}
