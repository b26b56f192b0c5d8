//! A bug as its events leave it.

use serde::Serialize;

use crate::{
    BugId, Change, Closing, Date, Details, Event, Kind, LedgerFailure, Origin, Resolution,
    Severity, Source,
};

/// A cherry-pick can bring a bug's later events without its first.
const TITLE_WITHOUT_OPENING: &str = "(its opening is not in this ledger)";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bug {
    pub id: BugId,
    pub title: String,
    pub description: Option<String>,
    pub phase: Option<String>,
    pub kind: Option<Kind>,
    pub severity: Option<Severity>,
    pub reporter: Option<String>,
    pub found_in: Option<String>,
    /// The day it was first reported, as itself or as one of its duplicates.
    pub reported: Option<Date>,
    pub labels: Vec<String>,
    pub source: Option<Source>,
    /// Its own cases, then those of its duplicates.
    pub cases: Vec<CaseLink>,
    pub duplicates: Vec<BugId>,
    /// Closings and reopenings by turns, earliest first.
    pub status_changes: Vec<StatusChange>,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CaseLink {
    pub case: String,
    /// The digest of its play, by which it is found if it moves. Release 0.1 kept none.
    #[serde(skip)]
    pub play: Option<String>,
    /// Absent while the bug is not yet reproduced by this case.
    pub failure: Option<LedgerFailure>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatusChange {
    /// Absent where an imported file did not say.
    pub date: Option<Date>,
    /// Absent for a reopening.
    pub closing: Option<Closing>,
}

impl Bug {
    /// Events with the same number, which come from different branches, apply by date and then in
    /// the order given.
    pub(crate) fn from_events(id: BugId, mut events: Vec<Event>) -> Bug {
        events.sort_by_key(|event| (event.number, event.date));
        let mut bug = Bug {
            id,
            title: TITLE_WITHOUT_OPENING.to_owned(),
            description: None,
            phase: None,
            kind: None,
            severity: None,
            reporter: None,
            found_in: None,
            reported: None,
            labels: Vec::new(),
            source: None,
            cases: Vec::new(),
            duplicates: Vec::new(),
            status_changes: Vec::new(),
            events: Vec::with_capacity(events.len()),
        };
        for event in events {
            // Two branches that imported overlapping files both hold the same event.
            let mut rivals = bug.events.iter().rev().take_while(|seen| seen.number == event.number);
            if !rivals.any(|seen| *seen == event) {
                bug.apply(&event);
                bug.events.push(event);
            }
        }
        bug.status_changes = in_order_of_date(std::mem::take(&mut bug.status_changes));
        bug
    }

    pub fn is_open(&self) -> bool {
        self.closing().is_none()
    }

    /// `open` or `closed`.
    pub fn status(&self) -> &'static str {
        if self.is_open() { "open" } else { "closed" }
    }

    /// How it was closed, if it is closed now.
    pub fn closing(&self) -> Option<&Closing> {
        self.status_changes.last()?.closing.as_ref()
    }

    /// When it was closed, if it is closed now and the day is known.
    pub fn closed_on(&self) -> Option<Date> {
        self.closing().and(self.status_changes.last()?.date)
    }

    pub fn is_duplicate(&self) -> bool {
        self.closing().is_some_and(|closing| closing.resolution == Resolution::Duplicate)
    }

    /// Whether one of its cases has been seen to fail.
    pub fn is_reproduced(&self) -> bool {
        self.cases.iter().any(|link| link.failure.is_some())
    }

    pub fn link(&self, case: &str) -> Option<&CaseLink> {
        self.cases.iter().find(|link| link.case == case)
    }

    /// The bug as imports alone would leave it. `None` if it was never imported.
    pub(crate) fn as_imported(&self) -> Option<Bug> {
        self.source.as_ref()?;
        let imported = self.events.iter().filter(|event| event.origin == Origin::Import);
        Some(Bug::from_events(self.id, imported.cloned().collect()))
    }

    /// Takes over a duplicate's cases, and its date if that is earlier.
    pub(crate) fn absorb(&mut self, duplicate: &Bug) {
        self.reported = earliest(self.reported, duplicate.reported);
        for link in &duplicate.cases {
            if self.link(&link.case).is_none() {
                self.cases.push(link.clone());
            }
        }
        self.duplicates.push(duplicate.id);
    }

    fn apply(&mut self, event: &Event) {
        let change = |closing: Option<&Closing>| StatusChange {
            date: event.date,
            closing: closing.cloned(),
        };
        match &event.change {
            Change::Opened(details) => {
                self.reported = earliest(self.reported, event.date);
                self.set(details);
            }
            Change::Edited(details) => self.set(details),
            Change::Reported(_) => {}
            Change::Closed(closing) => self.status_changes.push(change(Some(closing))),
            Change::Corrected(closing) => {
                // Several closings in a row come from several branches, and are one closing.
                let latest_first = self.status_changes.iter_mut().rev();
                latest_first
                    .skip_while(|stated| stated.closing.is_none())
                    .take_while(|stated| stated.closing.is_some())
                    .for_each(|stated| *stated = change(Some(closing)));
            }
            Change::Reopened { .. } => self.status_changes.push(change(None)),
            Change::Linked { case, play, failure } => {
                let link =
                    CaseLink { case: case.clone(), play: play.clone(), failure: failure.clone() };
                match self.cases.iter_mut().find(|known| known.case == *case) {
                    Some(known) => *known = link,
                    None => self.cases.push(link),
                }
            }
            Change::Unlinked { case } => self.cases.retain(|link| link.case != *case),
        }
    }

    fn set(&mut self, details: &Details) {
        let set_text = |field: &mut Option<String>, value: &Option<String>| {
            if let Some(text) = value {
                *field = Some(text.clone()).filter(|text| !text.is_empty());
            }
        };
        set_text(&mut self.description, &details.description);
        set_text(&mut self.phase, &details.phase);
        set_text(&mut self.reporter, &details.reporter);
        set_text(&mut self.found_in, &details.found_in);
        self.kind = details.kind.or(self.kind);
        self.severity = details.severity.or(self.severity);
        self.reported = details.reported.or(self.reported);
        if let Some(title) = &details.title {
            self.title.clone_from(title);
        }
        if let Some(labels) = &details.labels {
            self.labels.clone_from(labels);
        }
        if details.source.is_some() {
            self.source.clone_from(&details.source);
        }
    }

    /// Those of `details` that would change this bug.
    pub(crate) fn news_in(&self, details: Details) -> Details {
        let new_text = |value: Option<String>, field: &Option<String>| {
            value.filter(|text| text != field.as_deref().unwrap_or_default())
        };
        Details {
            title: details.title.filter(|title| *title != self.title),
            description: new_text(details.description, &self.description),
            phase: new_text(details.phase, &self.phase),
            reporter: new_text(details.reporter, &self.reporter),
            found_in: new_text(details.found_in, &self.found_in),
            kind: details.kind.filter(|kind| Some(*kind) != self.kind),
            severity: details.severity.filter(|severity| Some(*severity) != self.severity),
            reported: details.reported.filter(|date| Some(*date) != self.reported),
            labels: details.labels.filter(|labels| *labels != self.labels),
            source: details.source.filter(|source| Some(source) != self.source.as_ref()),
        }
    }
}

fn earliest(one: Option<Date>, other: Option<Date>) -> Option<Date> {
    one.into_iter().chain(other).min()
}

/// Interleaves the changes of merged branches, and drops those that then change nothing. A change
/// with no date stays behind the ones before it.
fn in_order_of_date(changes: Vec<StatusChange>) -> Vec<StatusChange> {
    let mut latest = None;
    let mut dated = Vec::with_capacity(changes.len());
    for change in changes {
        latest = latest.max(change.date);
        dated.push((change.date.or(latest), change));
    }
    dated.sort_by_key(|(date, _)| *date);

    let mut kept: Vec<StatusChange> = Vec::with_capacity(dated.len());
    for (_, change) in dated {
        let was_closed = kept.last().is_some_and(|last| last.closing.is_some());
        if was_closed != change.closing.is_some() {
            kept.push(change);
        }
    }
    kept
}
