//! Changing the ledger: any number of changes, checked one by one and stored all at once.

use std::path::{Path, PathBuf};

use quiver_system::lock::Lock;

use super::{Entries, Ledger, store};
use crate::{
    Bug, BugId, CaseLink, Change, Closing, Date, Details, Error, Event, Origin, Release, Releases,
    Resolution,
};

/// Nothing is stored until [`Writer::commit`]; dropping a writer discards its changes.
///
/// A change that is already true adds no event, so repeating a command is harmless.
pub struct Writer {
    project: PathBuf,
    ledger: Ledger,
    pending: Entries,
    today: Date,
    _lock: Option<Lock>,
}

impl Writer {
    /// Waits for the project's lock, then reads the ledger.
    pub fn lock(project: &Path) -> Result<Writer, Error> {
        let lock = store::lock(project)?;
        Ok(Writer { _lock: Some(lock), ..Writer::under_lock(project)? })
    }

    /// For a caller that will never commit, or that holds the lock already.
    pub fn under_lock(project: &Path) -> Result<Writer, Error> {
        Ok(Writer {
            project: project.to_owned(),
            ledger: Ledger::read(project)?,
            pending: Entries::default(),
            today: Date::today(),
            _lock: None,
        })
    }

    /// The ledger with the changes so far.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Opens a bug, first reported on `details.reported` or else today.
    pub fn open(&mut self, mut details: Details) -> Result<BugId, Error> {
        if details.title.as_deref().is_none_or(|title| title.trim().is_empty()) {
            return Err(Error::NoTitle);
        }
        let mut ids = std::iter::repeat_with(BugId::random);
        let id = ids.find(|id| self.ledger.get(*id).is_none()).expect("the ids never end");
        let date = details.reported.take().unwrap_or(self.today);
        self.record(id, date, Change::Opened(details));
        Ok(id)
    }

    pub fn edit(&mut self, id: BugId, details: Details) -> Result<(), Error> {
        if details.title.as_deref().is_some_and(|title| title.trim().is_empty()) {
            return Err(Error::NoTitle);
        }
        let news = self.bug(id)?.news_in(details);
        if !news.is_empty() {
            self.record(id, self.today, Change::Edited(news));
        }
        Ok(())
    }

    /// Closes an open bug, on `date` or else today.
    pub fn close(&mut self, id: BugId, closing: Closing, date: Option<Date>) -> Result<(), Error> {
        let bug = self.bug(id)?;
        if let Some(stated) = bug.closing() {
            let is_repeat = stated.resolution == closing.resolution
                && stated.original == closing.original
                && closing.version.as_deref().is_none_or(|v| self.ledger.fixed_in(bug) == Some(v))
                && date.is_none_or(|date| bug.closed_on() == Some(date));
            return if is_repeat { Ok(()) } else { Err(Error::AlreadyClosed(id)) };
        }
        let date = self.date_of_change(bug, bug.status_changes.len(), date)?;
        let closing = self.after_releases_of(date, closing);
        self.record(id, date, Change::Closed(closing));
        Ok(())
    }

    /// Restates how a closed bug was closed, and when if `date` is given.
    pub fn correct(
        &mut self,
        id: BugId,
        closing: Closing,
        date: Option<Date>,
    ) -> Result<(), Error> {
        let bug = self.bug(id)?;
        let stated = bug.closing().ok_or(Error::NotClosed(id))?;
        if date.is_some() {
            self.date_of_change(bug, bug.status_changes.len() - 1, date)?;
        }
        let date = date.or(bug.closed_on());
        if (stated, bug.closed_on()) != (&closing, date) {
            self.append(id, date, Origin::Local, Change::Corrected(closing));
        }
        Ok(())
    }

    /// Opens a closed bug again, on `date` or else today. It keeps the date first reported.
    pub fn reopen(
        &mut self,
        id: BugId,
        note: Option<String>,
        date: Option<Date>,
    ) -> Result<(), Error> {
        let bug = self.bug(id)?;
        if !bug.is_open() {
            let was_duplicate = bug.is_duplicate();
            let date = self.date_of_change(bug, bug.status_changes.len(), date)?;
            self.record(id, date, Change::Reopened { note });
            if was_duplicate {
                self.ledger.refold();
            }
        }
        Ok(())
    }

    /// Closes `id` as a duplicate. The original gains its cases, and its date if that is earlier.
    pub fn duplicate(&mut self, id: BugId, original: BugId) -> Result<(), Error> {
        if self.ledger.chain_from(self.bug(original)?).iter().any(|bug| bug.id == id) {
            return Err(Error::DuplicateOfItself(id));
        }
        let closing = Closing { original: Some(original), ..Closing::new(Resolution::Duplicate) };
        if self.bug(id)?.is_open() {
            self.close(id, closing, None)?;
        } else {
            self.correct(id, closing, None)?;
        }
        self.ledger.refold();
        Ok(())
    }

    /// Links a case, or replaces its recorded failure. With none, it is "not yet reproduced".
    pub fn link(&mut self, id: BugId, link: CaseLink) -> Result<(), Error> {
        if self.bug(id)?.link(&link.case) != Some(&link) {
            let CaseLink { case, play, failure } = link;
            self.record(id, self.today, Change::Linked { case, play, failure });
        }
        Ok(())
    }

    /// Keeps the words of someone who reported a bug that was known, unless it has them already.
    pub fn report_again(&mut self, id: BugId, said: Details) -> Result<(), Error> {
        let Details { title, description, reporter, found_in, reported, .. } = said;
        let words = Details { title, description, reporter, found_in, ..Details::default() };
        let bug = self.bug(id)?;
        let is_there = |event: &Event| match &event.change {
            Change::Opened(old) | Change::Reported(old) => {
                let [new, old] = [&words, old]
                    .map(|it| [&it.title, &it.description, &it.reporter, &it.found_in]);
                new.iter().zip(old).all(|(new, old)| new.is_none() || *new == old)
            }
            _ => false,
        };
        if !bug.news_in(words.clone()).is_empty() && !bug.events.iter().any(is_there) {
            self.record(id, reported.unwrap_or(self.today), Change::Reported(words));
        }
        Ok(())
    }

    /// Unlinks a case from a bug and from its duplicates.
    pub fn unlink(&mut self, id: BugId, case: &str) -> Result<(), Error> {
        let bug = self.bug(id)?;
        if bug.link(case).is_none() {
            return Err(Error::NoSuchCase { bug: id, case: case.to_owned() });
        }
        for holder in bug.duplicates.clone().into_iter().chain([id]) {
            if self.bug(holder)?.link(case).is_some() {
                self.record(holder, self.today, Change::Unlinked { case: case.to_owned() });
            }
        }
        Ok(())
    }

    /// Adds a release, on `date` or else today.
    pub fn add_release(&mut self, version: &str, date: Option<Date>) -> Result<(), Error> {
        match self.ledger.releases.get(version.trim()) {
            Some(known) if date.is_none_or(|date| date == known.date) => Ok(()),
            Some(known) => {
                Err(Error::AlreadyReleased { version: known.version.clone(), date: known.date })
            }
            None => self.replace_release(version, date),
        }
    }

    /// Adds a release, or changes its date.
    pub fn replace_release(&mut self, version: &str, date: Option<Date>) -> Result<(), Error> {
        let version = version.trim().to_owned();
        if version.is_empty() {
            return Err(Error::NoVersion);
        }
        let highest = self.ledger.releases.all().iter().map(|release| release.number).max();
        let number = highest.unwrap_or(0).saturating_add(1);
        self.push_releases(vec![Release { version, date: date.unwrap_or(self.today), number }]);
        Ok(())
    }

    pub fn has_changes(&self) -> bool {
        self.pending.len() > 0
    }

    /// Stores every change in one new file, releases the lock, and gives the ledger as it now is.
    pub fn commit(self) -> Result<Ledger, Error> {
        if self.has_changes() {
            store::add(&self.project, &self.pending)?;
        }
        Ok(self.ledger)
    }

    /// The file that [`commit`](Self::commit) would add, for a caller that writes it together with
    /// others: its path from the project's folder, and its text.
    pub fn pending_file(&self) -> Option<(String, String)> {
        self.has_changes().then(|| store::file_for(&self.project, &self.pending))
    }

    /// Adds an event unchecked, after those that its bug has.
    pub(crate) fn append(
        &mut self,
        bug: BugId,
        date: Option<Date>,
        origin: Origin,
        change: Change,
    ) {
        let last = self.ledger.get(bug).and_then(|bug| bug.events.last());
        let number = last.map_or(0, |event| event.number).saturating_add(1);
        self.insert(Event { bug, number, date, origin, change });
    }

    /// Adds an event as it stands.
    pub(crate) fn insert(&mut self, event: Event) {
        self.ledger.apply(event.clone());
        self.pending.events.push(event);
    }

    pub(super) fn push_releases(&mut self, releases: Vec<Release>) {
        self.ledger.releases = Releases::new([self.ledger.releases.all(), &releases].concat());
        self.pending.releases.extend(releases);
    }

    fn record(&mut self, bug: BugId, date: Date, change: Change) {
        self.append(bug, Some(date), Origin::Local, change);
    }

    fn bug(&self, id: BugId) -> Result<&Bug, Error> {
        self.ledger.get(id).ok_or_else(|| Error::NoSuchBug(id.to_string()))
    }

    /// The day for a change of status that follows the first `earlier` ones. Today may lie before
    /// them, when they were written in another time zone.
    fn date_of_change(
        &self,
        bug: &Bug,
        earlier: usize,
        asked: Option<Date>,
    ) -> Result<Date, Error> {
        let changes = bug.status_changes[..earlier].iter().filter_map(|change| {
            Some((change.date?, if change.closing.is_some() { "closed" } else { "reopened" }))
        });
        let latest = bug.reported.map(|date| (date, "reported")).into_iter().chain(changes).max();
        match (asked, latest) {
            (Some(date), Some((earliest, what))) if date < earliest => {
                Err(Error::TooEarly { bug: bug.id, date, what, earliest })
            }
            (Some(date), _) => Ok(date),
            (None, latest) => Ok(latest.map_or(self.today, |(date, _)| date.max(self.today))),
        }
    }

    /// A fix made after today's release went out belongs to the one after.
    fn after_releases_of(&self, date: Date, closing: Closing) -> Closing {
        if closing.resolution != Resolution::Fixed || closing.version.is_some() {
            return closing;
        }
        let gone_out = self.ledger.releases.all().iter().rfind(|release| release.date == date);
        Closing { after: gone_out.map(|release| release.version.clone()), ..closing }
    }
}
