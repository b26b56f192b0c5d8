//! From records to events. Only what a file says differently from earlier imports becomes an
//! event, so a change made here survives until the same fact changes at the source.
//!
//! Ids and events derive from the file alone, so two branches that import it write the same bytes.

use std::collections::{HashMap, HashSet};

use super::record::{Closure, Record, State};
use super::{ImportError, Notes, Options, Summary, Tool, matching};
use crate::{
    Bug, BugId, Change, Closing, Date, Details, Ledger, Origin, Resolution, Source, Writer,
};

type Dated = (Option<Date>, Change);

pub fn merge(
    writer: &mut Writer,
    records: Vec<Record>,
    tool: Tool,
    options: &Options,
    summary: &mut Summary,
    notes: &mut Notes,
) -> Result<(), ImportError> {
    let source = options.source.as_deref().unwrap_or(tool.name());
    let records = matching::distinct(records, notes);
    let earlier =
        matching::earlier_imports(writer.ledger(), &records, (source, tool), options, notes)?;
    let ids = ids_for(writer.ledger(), &records, &earlier, source);
    let originals = by_source_id(writer.ledger(), &records, &ids, source);

    for ((record, earlier), id) in records.iter().zip(&earlier).zip(ids) {
        let mut changes: Vec<Dated> = Vec::new();
        changes.extend(details_change(record, earlier.as_ref(), source));
        let mut status = StatusMerge { record, earlier: earlier.as_ref(), notes };
        changes.extend(match &record.state {
            State::Unstated => None,
            State::Open => status.reopening(),
            State::Closed(closure) => {
                let original = closure.original.as_ref().and_then(|name| originals.get(name));
                let original = original.copied().filter(|original| *original != id);
                status.closing(closure, original, writer.ledger().get(id))
            }
        });

        match record.state {
            State::Closed(_) => summary.closed += 1,
            _ => summary.open += 1,
        }
        match earlier {
            None => summary.added.push(id),
            Some(_) if changes.is_empty() => summary.unchanged += 1,
            Some(_) => summary.updated.push(id),
        }
        for (date, change) in changes {
            writer.append(id, date, Origin::Import, change);
        }
    }
    Ok(())
}

fn ids_for(
    ledger: &Ledger,
    records: &[Record],
    earlier: &[Option<Bug>],
    source: &str,
) -> Vec<BugId> {
    let mut attempts: HashMap<String, u32> = HashMap::new();
    let mut handed_out = HashSet::new();
    let mut fresh_id = |record: &Record| {
        // Two lists may both count from 1, and be imported on branches that know nothing of each
        // other. Only an id made from more than the number keeps their bugs apart in the merge.
        let reported = record.details.reported.map(String::from).unwrap_or_default();
        let description = record.details.description.as_deref().filter(|_| record.id.is_empty());
        let key = [source, &record.id, record.title(), &reported, description.unwrap_or_default()]
            .join("\n");
        let attempt = attempts.entry(key.clone()).or_default();
        loop {
            *attempt += 1;
            let id = BugId::derived_from(&format!("{key}\n{attempt}"));
            if ledger.get(id).is_none() && handed_out.insert(id) {
                return id;
            }
        }
    };
    let pairs = records.iter().zip(earlier);
    pairs.map(|(record, bug)| bug.as_ref().map_or_else(|| fresh_id(record), |bug| bug.id)).collect()
}

fn by_source_id(
    ledger: &Ledger,
    records: &[Record],
    ids: &[BugId],
    source: &str,
) -> HashMap<String, BugId> {
    let imported = ledger.bugs().filter_map(|bug| {
        bug.source.as_ref().filter(|from| from.name == source).map(|from| (from.id.clone(), bug.id))
    });
    imported
        .chain(records.iter().map(|record| record.id.clone()).zip(ids.iter().copied()))
        .collect()
}

fn details_change(record: &Record, earlier: Option<&Bug>, source: &str) -> Option<Dated> {
    let details = record.details.clone();
    match earlier {
        Some(bug) => {
            let is_renumbered = |from: &&Source| {
                from.name == source && !from.id.is_empty() && !record.id.is_empty()
            };
            let source = bug.source.as_ref().filter(is_renumbered);
            let source = source.map(|from| Source { id: record.id.clone(), ..from.clone() });
            let news = bug.news_in(Details { source, ..details });
            (!news.is_empty()).then_some((record.updated, Change::Edited(news)))
        }
        None => {
            let source = Some(Source { name: source.to_owned(), id: record.id.clone() });
            let labels = details.labels.clone().filter(|labels| !labels.is_empty());
            let opened = Details { source, labels, reported: None, ..details };
            Some((record.details.reported, Change::Opened(opened)))
        }
    }
}

struct StatusMerge<'a> {
    record: &'a Record,
    earlier: Option<&'a Bug>,
    notes: &'a mut Notes,
}

impl StatusMerge<'_> {
    fn reopening(&mut self) -> Option<Dated> {
        let closed_on = self.earlier.filter(|bug| !bug.is_open())?.closed_on();
        if self.record.updated.is_some() && self.record.updated < closed_on {
            self.note("Rows older than the closing imported before did not reopen their bugs");
            return None;
        }
        self.note("Bugs that are open again were reopened as of their last edit, or else today");
        let date = self.record.updated.or(Some(Date::today())).max(closed_on);
        Some((date, Change::Reopened { note: Some("the date is an estimate".to_owned()) }))
    }

    fn closing(
        &mut self,
        closure: &Closure,
        original: Option<BugId>,
        bug: Option<&Bug>,
    ) -> Option<Dated> {
        let before = self.earlier.and_then(Bug::closing);
        let (date, estimated) = self.close_date(closure);
        let resolution = closure.resolution.or(before.map(|closing| closing.resolution));
        let closing = Closing {
            version: closure.version.clone().or(before.and_then(|closing| closing.version.clone())),
            original: original.or(before.and_then(|closing| closing.original)),
            estimated,
            ..Closing::new(resolution.unwrap_or(Resolution::Fixed))
        };
        if closure.resolution.is_none() {
            self.notes.say("Closed bugs that give no other resolution count as fixed");
        }
        if estimated {
            self.note("The close date is an estimate, taken from the last edit");
        } else if date.is_none() {
            self.note("The close date stays unknown, so these fixes count in no period");
        }

        let Some(before) = before else { return Some((date, Change::Closed(closing))) };
        let is_news = (before, self.earlier.and_then(Bug::closed_on)) != (&closing, date);
        // A correction restates the latest closing, which must then be the imported one.
        let is_untouched = bug
            .zip(self.earlier)
            .is_some_and(|(bug, imported)| bug.status_changes == imported.status_changes);
        (is_news && is_untouched).then_some((date, Change::Corrected(closing)))
    }

    /// The day, and whether it is an estimate. A later edit never moves an earlier estimate.
    fn close_date(&self, closure: &Closure) -> (Option<Date>, bool) {
        let changes = self.earlier.map_or(&[][..], |bug| &bug.status_changes);
        let reopened = changes.iter().rfind(|change| change.closing.is_none()).and_then(|c| c.date);
        let before =
            self.earlier.and_then(|bug| Some((bug.closed_on()?, bug.closing()?.estimated)));
        let stated = closure.date.map(|date| (date, false));
        match stated.or(before).or(self.record.updated.map(|date| (date, true))) {
            Some((date, _)) if Some(date) < reopened => (reopened, true),
            Some((date, estimated)) => (Some(date), estimated),
            None => (None, false),
        }
    }

    fn note(&mut self, remark: &str) {
        self.notes.at(&self.record.place, remark);
    }
}
