//! Which cases belong to which bugs: the ledger lists them, and each case says so itself.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use quiver_replay::bugs::{Bugs, Link};
use quiver_replay::corpus::{self, CaseFile};
use quiver_replay::expected::{Expected, Label};
use quiver_replay::{Problem, Project, Remedy};
use quiver_tracker::{Bug, BugId, CaseLink, Ledger, Resolution};
use serde::{Deserialize, Serialize};

use crate::older;

/// All by the names that cases have now.
#[derive(Default)]
pub struct Known {
    pub bugs: Bugs,
    /// The closed bugs of cases that must pass.
    pub fixed: HashMap<String, FixedBug>,
    pub missing: Vec<MissingCase>,
    pub(crate) listings: Vec<Listing>,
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

/// One case, as the ledger lists it under one bug.
#[derive(Debug, Clone)]
pub(crate) struct Listing {
    /// Of a duplicate, the original.
    pub bug: BugId,
    /// The name in the ledger.
    pub listed: String,
    /// Its name now and its link, unless it is missing.
    pub found: Option<(String, Link)>,
}

impl Known {
    pub fn read(project: &Project) -> Result<Self> {
        Ok(Self::of(project, &Ledger::read(&project.root)?))
    }

    pub(crate) fn of(project: &Project, ledger: &Ledger) -> Self {
        let by_case = ledger.by_case();
        let listed: HashSet<_> = by_case.keys().copied().collect();
        // Read only if a case has moved, so that an ordinary run does not pay for it.
        let labels = LazyCell::new(|| labels(project));
        let mut known = Self::default();
        for (bug, entry) in by_case.into_values().flatten() {
            let file = CaseFile::new(project, entry.case.clone());
            let here = (is_in_corpus(&entry.case) && file.play_path().exists())
                .then(|| (file.clone(), Expected::label(&file.expected_path())));
            let is_surely_here = here.as_ref().is_some_and(|(_, label)| {
                let is_it = |it: &Label| carried(it, bug).is_some() || has_its_play(it, entry);
                entry.play.is_none() || label.as_ref().is_none_or(is_it)
            });
            let found = match is_surely_here {
                true => here,
                false => moved(bug, entry, &labels, &listed, here.is_none()).or(here),
            };
            let found = found.map(|(file, label)| {
                let link = link(ledger, bug, entry, &file, label.as_ref());
                (file.name, link)
            });
            known.add(ledger, bug, Listing { bug: bug.id, listed: entry.case.clone(), found });
        }
        known.fixed.retain(|case, _| known.bugs.open_failure(case).is_none());
        known.missing.dedup_by(|later, first| later.case == first.case);
        known
    }

    fn add(&mut self, ledger: &Ledger, bug: &Bug, listing: Listing) {
        if let Some((case, link)) = &listing.found {
            self.bugs.add(case, link.clone());
            if link.open_failure().is_none() && !bug.is_open() {
                let (title, version) = (bug.title.clone(), ledger.fixed_in(bug).map(str::to_owned));
                let fixed = FixedBug { bug: bug.id.to_string(), title, version };
                self.fixed.entry(case.clone()).or_insert(fixed);
            }
        } else {
            let status = if is_fixed(bug) { "fixed" } else { bug.status() }.to_owned();
            let (case, bug) = (listing.listed.clone(), bug.id.to_string());
            self.missing.push(MissingCase { case, bug, status });
        }
        self.listings.push(listing);
    }

    /// The bugs that a case is linked to, the open ones first.
    pub fn bugs_of(&self, case: &str) -> impl Iterator<Item = BugId> {
        self.listings_of_case(case).map(|listing| listing.bug)
    }

    pub(crate) fn listings_of_case(&self, case: &str) -> impl Iterator<Item = &Listing> {
        self.listings.iter().filter(move |listing| listing.name() == Some(case))
    }

    /// A bug's cases: with those of its duplicates, or for a duplicate those that it brought.
    pub(crate) fn listings_of(&self, bug: BugId) -> impl Iterator<Item = &Listing> {
        let brought = move |it: &Listing| it.link().is_some_and(|link| link.bug == bug.as_str());
        self.listings.iter().filter(move |listing| listing.bug == bug || brought(listing))
    }

    pub(crate) fn listing(&self, bug: BugId, case: &str) -> Option<&Listing> {
        self.listings_of(bug).find(|listing| listing.name() == Some(case))
    }
}

impl Listing {
    pub fn name(&self) -> Option<&str> {
        self.found.as_ref().map(|(name, _)| name.as_str())
    }

    pub fn link(&self) -> Option<&Link> {
        self.found.as_ref().map(|(_, link)| link)
    }
}

impl MissingCase {
    pub fn problem(&self) -> Problem {
        let Self { case, bug, status } = self.clone();
        Problem::new(format!("{case}, a case of the {status} bug {bug}, is missing. Restore it"))
            .remedy(Remedy::Unlink { bug, case })
    }
}

pub fn is_fixed(bug: &Bug) -> bool {
    bug.closing().is_some_and(|closing| closing.resolution == Resolution::Fixed)
}

/// What cannot be read is for the command that runs the cases to report.
fn labels(project: &Project) -> Vec<(CaseFile, Label)> {
    let files = corpus::list(project).unwrap_or_default().into_iter();
    files.filter_map(|file| Expected::label(&file.expected_path()).map(|it| (file, it))).collect()
}

fn carried<'a>(label: &'a Label, bug: &Bug) -> Option<&'a Link> {
    let is_family = |id: &str| bug.duplicates.iter().chain([&bug.id]).any(|it| it.as_str() == id);
    label.bugs.iter().find(|link| is_family(&link.bug))
}

fn has_its_play(label: &Label, entry: &CaseLink) -> bool {
    entry.play.as_ref() == Some(&label.play)
}

/// The case that carries the bug under another name. Failing that, for one that `is_gone`, the
/// only case with its play.
fn moved(
    bug: &Bug,
    entry: &CaseLink,
    labels: &[(CaseFile, Label)],
    listed: &HashSet<&str>,
    is_gone: bool,
) -> Option<(CaseFile, Option<Label>)> {
    let engine = entry.case.split('/').next()?;
    let of_engine = || labels.iter().filter(|(file, _)| file.engine_name() == engine);
    let carrier = of_engine().find(|(file, label)| {
        let is_anothers = bug.cases.iter().any(|other| has_its_play(label, other));
        carried(label, bug).is_some()
            && bug.link(&file.name).is_none()
            && (has_its_play(label, entry) || !is_anothers)
    });
    let only_one = || {
        let unlisted = of_engine().filter(|(file, _)| is_gone && !listed.contains(&*file.name));
        let mut alike: Vec<_> = unlisted
            .filter(|(file, label)| {
                has_its_play(label, entry) || older::may_have_moved_to(entry, file, &label.play)
            })
            .collect();
        if alike.len() > 1 {
            alike.retain(|(file, _)| file.name.rsplit('/').next() == entry.case.rsplit('/').next());
        }
        alike.pop().filter(|_| alike.is_empty())
    };
    carrier.or_else(only_one).map(|(file, label)| (file.clone(), Some(label.clone())))
}

/// A failure is excused only while neither the case nor the ledger calls its bug fixed.
fn link(
    ledger: &Ledger,
    bug: &Bug,
    entry: &CaseLink,
    file: &CaseFile,
    label: Option<&Label>,
) -> Link {
    let mut link = label.and_then(|label| carried(label, bug)).cloned().unwrap_or_else(|| {
        let mut duplicates = bug.duplicates.iter().filter_map(|id| ledger.get(*id));
        let holder = duplicates.find(|it| it.link(&entry.case) == Some(entry)).unwrap_or(bug);
        let failure =
            entry.failure.as_ref().and_then(|recorded| older::from_ledger(recorded, file));
        Link { fixed: older::was_fixed(holder), ..Link::new(holder.id, failure) }
    });
    link.fixed |= is_fixed(bug);
    link.failure.iter_mut().for_each(|failure| failure.bug = bug.id.to_string());
    link
}

/// An imported ledger could name any path.
fn is_in_corpus(name: &str) -> bool {
    name.split(['/', '\\']).all(|segment| !matches!(segment, "" | "..") && !segment.ends_with(':'))
}
