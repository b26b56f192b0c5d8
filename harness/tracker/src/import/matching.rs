//! Which bug in the ledger each record is. Importing again must not duplicate a bug, and two
//! different bugs must never become one. Where it cannot be told, both are kept and a note says so.

use std::collections::{HashMap, HashSet};

use super::record::{Record, State};
use super::{ImportError, Notes, Options, Tool, titles};
use crate::{Bug, BugId, Date, Ledger, Remedy};

/// How many bugs with one key a record is tried against, so that no file takes quadratic time.
const MOST_RIVALS: usize = 100;
/// With no dates to go by, titles that share more of their words than this are of one bug.
const ALIKE: f64 = 0.6;

/// One record for each bug. Pages of an export overlap, and a workbook may have a bug on two
/// sheets; there the later row is the fresher. Without ids, only rows alike in every cell are one.
pub fn distinct(records: Vec<Record>, notes: &mut Notes) -> Vec<Record> {
    let mut kept: Vec<Record> = Vec::with_capacity(records.len());
    let mut positions = HashMap::new();
    let (mut ids, mut titles) = (HashSet::new(), HashSet::new());
    for mut record in records {
        let cells = record.id.is_empty().then_some(record.digest);
        let key = (record.id.clone(), record.title().to_owned(), record.details.reported, cells);
        let is_new_id = ids.insert(record.id.clone());
        let is_same = |at: &usize| {
            let descriptions =
                kept[*at].details.description.as_ref().zip(record.details.description.as_ref());
            descriptions.is_none_or(|(one, other)| one == other)
        };
        if let Some(position) = positions.get(&key).copied().filter(is_same) {
            let earlier = &mut kept[position];
            notes.leave_out(&earlier.place, "Rows that a later row repeats were left out");
            if matches!(record.state, State::Unstated) {
                std::mem::swap(&mut record.state, &mut earlier.state);
            }
            *earlier = record;
        } else {
            if !is_new_id && !record.id.is_empty() {
                notes.about(&record.id, "Different bugs share these ids, and were all kept");
            }
            if record.id.is_empty() && !titles.insert(record.title().to_owned()) {
                let remark = "Rows that share a title and differ otherwise were all kept";
                notes.about(record.title(), remark).remedy(Remedy::Duplicate);
            }
            positions.insert(key, kept.len());
            kept.push(record);
        }
    }
    kept
}

/// For each record, its bug as earlier imports left it, without what was changed here since.
pub fn earlier_imports(
    ledger: &Ledger,
    records: &[Record],
    (source, tool): (&str, Tool),
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Option<Bug>>, ImportError> {
    let imported: Vec<Bug> = ledger.bugs().filter_map(Bug::as_imported).collect();
    if imported.is_empty() {
        return Ok(vec![None; records.len()]);
    }
    let is_ours = |bug: &&Bug| bug.source.as_ref().is_some_and(|from| from.name == source);
    let (ours, others): (Vec<&Bug>, Vec<&Bug>) = imported.iter().partition(is_ours);
    let new: Vec<Traits> = records.iter().map(Traits::of_record).collect();
    let (ours, others) = (Traits::of_bugs(&ours), Traits::of_bugs(&others));
    let mut pairing = Pairing { records: &new, bugs: vec![None; new.len()], taken: HashSet::new() };

    // Bugs that share a title are told apart by all else that is known of them.
    let always = |_: &Traits, _: &Traits| true;
    pairing.pair(&ours, |bug| *bug, always);
    pairing.pair(&ours, |bug| Traits { is_open: false, closed: None, ..*bug }, always);
    pairing.pair(&ours, |bug| (bug.id, bug.title, bug.reported, bug.description), always);
    pairing.pair(&ours, |bug| (bug.id, bug.title, bug.reported), always);
    let has_id_or_day =
        |new: &Traits, old: &Traits| !new.id.is_empty() || !new.is_of_other_day(old);
    pairing.pair(&ours, |bug| (bug.id, bug.title), has_id_or_day);

    // Numbers shift when a row is taken out of a list that counts its rows.
    let new_ids: HashSet<&str> = new.iter().map(|record| record.id).chain([""]).collect();
    let old_ids: HashSet<&str> = ours.iter().map(|(bug, _)| bug.id).chain([""]).collect();
    let is_renumbered = |new: &Traits, old: &Traits| {
        let is_shifted =
            tool == Tool::List && (new_ids.contains(old.id) || old_ids.contains(new.id));
        (is_shifted || old.id.is_empty()) && !new.is_of_other_day(old)
    };
    pairing.pair(&ours, |bug| bug.title, is_renumbered);
    if options.source.is_none() {
        // Other columns may make the same tracker's export look like another's.
        pairing.pair(&others, |bug| (bug.id, bug.title), |new, old| !new.is_of_other_day(old));
        pairing.check_same_list(&ours, source)?;
    }
    let is_same_project = !pairing.taken.is_empty() || options.source.is_some();
    let is_retitled = |new: &Traits, old: &Traits| {
        let is_dated = new.reported.is_some() && old.reported.is_some();
        let is_alike = titles::likeness(new.title, old.title) > if is_dated { 0.0 } else { ALIKE }
            || new.description.is_some() && new.description == old.description;
        // A tracker never uses an id twice.
        let is_vouched_for = tool != Tool::List && (is_dated || is_same_project);
        !new.id.is_empty() && !new.is_of_other_day(old) && (is_alike || is_vouched_for)
    };
    pairing.pair(&ours, |bug| bug.id, is_retitled);

    pairing.note_doubts(&ours, notes);
    Ok(pairing.bugs.into_iter().map(|old| old.map(|(_, bug)| (*bug).clone())).collect())
}

/// What a record and a bug can be compared by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Traits<'a> {
    id: &'a str,
    /// Without any "[fixed]" that was written into it.
    title: &'a str,
    reported: Option<Date>,
    description: Option<&'a str>,
    phase: Option<&'a str>,
    reporter: Option<&'a str>,
    labels: &'a [String],
    severity: Option<&'static str>,
    is_open: bool,
    closed: Option<Date>,
}

type Old<'a> = (Traits<'a>, &'a Bug);

impl<'a> Traits<'a> {
    fn of_record(record: &'a Record) -> Traits<'a> {
        let closure = match &record.state {
            State::Closed(closure) => Some(closure),
            _ => None,
        };
        let details = &record.details;
        Traits {
            id: &record.id,
            title: titles::split_status(record.title()).0,
            reported: details.reported,
            description: details.description.as_deref(),
            phase: details.phase.as_deref(),
            reporter: details.reporter.as_deref(),
            labels: details.labels.as_deref().unwrap_or_default(),
            severity: details.severity.map(|severity| severity.name()),
            is_open: closure.is_none(),
            closed: closure.and_then(|closure| closure.date),
        }
    }

    fn of_bugs(bugs: &[&'a Bug]) -> Vec<Old<'a>> {
        let traits = |bug: &'a Bug| Traits {
            id: bug.source.as_ref().map_or("", |source| &source.id),
            title: titles::split_status(&bug.title).0,
            reported: bug.reported,
            description: bug.description.as_deref(),
            phase: bug.phase.as_deref(),
            reporter: bug.reporter.as_deref(),
            labels: &bug.labels,
            severity: bug.severity.map(|severity| severity.name()),
            is_open: bug.is_open(),
            closed: bug.closed_on(),
        };
        bugs.iter().map(|bug| (traits(bug), *bug)).collect()
    }

    /// Another order of dates swaps the day and the month, and makes no other bug.
    fn is_of_other_day(&self, other: &Traits) -> bool {
        self.reported.zip(other.reported).is_some_and(|(one, other)| {
            one != other && Date::new(one.year(), one.day(), one.month().number()) != Some(other)
        })
    }
}

struct Pairing<'a> {
    records: &'a [Traits<'a>],
    bugs: Vec<Option<&'a Old<'a>>>,
    taken: HashSet<BugId>,
}

impl<'a> Pairing<'a> {
    /// Pairs the records and bugs that are still single, have the same key, and fit.
    fn pair<K: Eq + std::hash::Hash>(
        &mut self,
        bugs: &'a [Old<'a>],
        key: impl Fn(&Traits<'a>) -> K,
        fits: impl Fn(&Traits, &Traits) -> bool,
    ) {
        let mut single: HashMap<K, Vec<&Old>> = HashMap::new();
        for old in self.single(bugs) {
            single.entry(key(&old.0)).or_default().push(old);
        }
        for (record, slot) in
            self.records.iter().zip(&mut self.bugs).filter(|(_, bug)| bug.is_none())
        {
            let Some(rivals) = single.get_mut(&key(record)) else { continue };
            let nearest =
                rivals.iter().rev().take(MOST_RIVALS).position(|old| fits(record, &old.0));
            *slot = nearest.map(|from_end| rivals.remove(rivals.len() - 1 - from_end));
            self.taken.extend(slot.map(|(_, bug)| bug.id));
        }
    }

    fn single(&self, bugs: &'a [Old<'a>]) -> impl Iterator<Item = &'a Old<'a>> {
        bugs.iter().filter(|(_, bug)| !self.taken.contains(&bug.id))
    }

    /// The records that are still single, each with a single bug that has its id.
    fn clashes(&self, bugs: &'a [Old<'a>]) -> Vec<(&'a Traits<'a>, &'a Traits<'a>)> {
        let numbered = self.single(bugs).filter(|(old, _)| !old.id.is_empty());
        let by_id: HashMap<&str, &Traits> = numbered.map(|(old, _)| (old.id, old)).collect();
        let single = self.records.iter().zip(&self.bugs).filter(|(_, bug)| bug.is_none());
        single.filter_map(|(new, _)| Some((new, *by_id.get(new.id)?))).collect()
    }

    /// Two lists that both count from 1 had better have names.
    fn check_same_list(&self, bugs: &'a [Old<'a>], source: &str) -> Result<(), ImportError> {
        let mut strangers = self.clashes(bugs);
        let shared = strangers.len() + self.taken.len();
        strangers.retain(|(new, old)| match new.reported.zip(old.reported) {
            Some((now, before)) => now != before,
            None => shared > 1,
        });
        match strangers.first() {
            Some((new, old)) if strangers.len() * 2 > shared => Err(ImportError::AnotherList {
                source_name: source.to_owned(),
                id: new.id.to_owned(),
                was: old.title.to_owned(),
                now: new.title.to_owned(),
            }),
            _ => Ok(()),
        }
    }

    fn note_doubts(&self, bugs: &'a [Old<'a>], notes: &mut Notes) {
        let pairs = self.records.iter().zip(&self.bugs);
        for (new, (old, _)) in pairs.filter_map(|(new, old)| Some((new, (*old)?))) {
            if new.title != old.title {
                notes.about(old.title, "Bugs were given new titles; the earlier ones were");
            }
        }
        let ids: HashSet<&str> = self.records.iter().map(|new| new.id).collect();
        let titles: HashSet<&str> = self.records.iter().map(|new| new.title).collect();
        for (old, bug) in self.single(bugs).filter(|(_, bug)| bug.is_open()) {
            if !old.id.is_empty() && ids.contains(old.id) || titles.contains(old.title) {
                let remark = "Other bugs in the file have the ids or the titles of these earlier \
                              ones, which were kept";
                notes.about(&format!("{} {}", bug.id, old.title), remark).remedy(Remedy::Duplicate);
            }
        }
    }
}
