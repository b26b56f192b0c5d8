//! The ledger: every bug and release of a project.
//!
//! A command that changes the ledger adds exactly one file of events, named after its contents,
//! and only a redaction rewrites one. So a change is whole or absent whenever the process dies, and
//! git has nothing to merge but lists of files.

mod format;
mod lookup;
mod redaction;
mod releasing;
mod store;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(crate) use format::{Entries, FORMAT_VERSION};
pub use redaction::{Redacted, redact};
pub use store::LEDGER_FOLDER;
pub use writer::Writer;

use crate::{Bug, BugId, Error, Event, Releases};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    bugs: BTreeMap<BugId, Bug>,
    releases: Releases,
}

impl Ledger {
    /// Reads the ledger of the project in this folder. A project without one has an empty ledger.
    pub fn read(project: &Path) -> Result<Ledger, Error> {
        store::read(project).map(Ledger::from_entries)
    }

    pub(crate) fn from_entries(entries: Entries) -> Ledger {
        let mut histories: BTreeMap<BugId, Vec<Event>> = BTreeMap::new();
        for event in entries.events {
            histories.entry(event.bug).or_insert_with(|| Vec::with_capacity(2)).push(event);
        }
        let bugs = histories.into_iter().map(|(id, events)| (id, Bug::from_events(id, events)));
        let mut ledger = Ledger { bugs: bugs.collect(), releases: Releases::new(entries.releases) };
        ledger.join_duplicates();
        ledger
    }

    /// In order of id.
    pub fn bugs(&self) -> impl ExactSizeIterator<Item = &Bug> {
        self.bugs.values()
    }

    pub fn get(&self, id: BugId) -> Option<&Bug> {
        self.bugs.get(&id)
    }

    pub fn releases(&self) -> &Releases {
        &self.releases
    }

    /// The version that fixed a closed bug. `None` if the fix awaits its release.
    pub fn fixed_in<'a>(&'a self, bug: &'a Bug) -> Option<&'a str> {
        self.releases.version_of(bug.closing()?, bug.closed_on())
    }

    /// The bug that stands for this one: itself, unless it is a duplicate.
    pub fn original_of<'a>(&'a self, bug: &'a Bug) -> &'a Bug {
        self.chain_from(bug).last().copied().unwrap_or(bug)
    }

    /// A bug, the one it duplicates, and so on, stopping short of any repeat.
    fn chain_from<'a>(&'a self, bug: &'a Bug) -> Vec<&'a Bug> {
        let mut seen = BTreeSet::new();
        std::iter::successors(Some(bug), |bug| self.get(bug.closing()?.original?))
            .take_while(|bug| seen.insert(bug.id))
            .collect()
    }

    fn join_duplicates(&mut self) {
        let duplicates: Vec<BugId> =
            self.bugs().filter(|bug| bug.is_duplicate()).map(|bug| bug.id).collect();
        for id in &duplicates {
            // Two branches may each call the other's bug the original. One must stay, or both
            // would count nowhere.
            let last = self.original_of(&self.bugs[id]);
            if last.closing().is_some_and(|closing| closing.original == Some(*id)) {
                self.bugs.entry(*id).and_modify(|bug| drop(bug.status_changes.pop()));
            }
        }
        for id in &duplicates {
            let duplicate = self.bugs[id].clone();
            let original = self.original_of(&duplicate).id;
            if original != *id {
                self.bugs.entry(original).and_modify(|bug| bug.absorb(&duplicate));
            }
        }
    }

    /// Folds every bug again, for when the ties between duplicates have changed.
    fn refold(&mut self) {
        let events = std::mem::take(&mut self.bugs).into_values().flat_map(|bug| bug.events);
        let releases = self.releases.all().to_vec();
        *self = Ledger::from_entries(Entries { events: events.collect(), releases });
    }

    /// Applies one more event to its bug alone.
    fn apply(&mut self, event: Event) {
        let id = event.bug;
        let (mut events, duplicates) =
            self.bugs.remove(&id).map(|bug| (bug.events, bug.duplicates)).unwrap_or_default();
        events.push(event);
        let mut bug = Bug::from_events(id, events);
        duplicates.iter().for_each(|duplicate| bug.absorb(&self.bugs[duplicate]));
        self.bugs.insert(id, bug);
    }
}
