//! Which bug in the ledger each record is, so that importing again never duplicates.

use std::collections::{HashMap, HashSet};

use super::record::Record;
use super::{ImportError, Notes, Options, Tool};
use crate::{Bug, BugId, Date, Ledger};

/// One record for each bug. A tracker repeats an id where pages overlap, and the later row is the
/// fresher. A person repeats one by mistake, for a different bug.
pub fn distinct(records: Vec<Record>, tool: Tool, notes: &mut Notes) -> Vec<Record> {
    let mut kept: Vec<Record> = Vec::with_capacity(records.len());
    let mut positions = HashMap::new();
    let mut ids = HashSet::new();
    for record in records {
        let is_id_enough = tool != Tool::List && !record.id.is_empty();
        let rest = (!is_id_enough).then(|| (record.title().to_owned(), record.details.reported));
        let is_new_id = ids.insert(record.id.clone());
        let position = *positions.entry((record.id.clone(), rest)).or_insert(kept.len());
        if position < kept.len() {
            notes.at(record.line, "Rows that repeat an earlier bug replaced it");
            kept[position] = record;
        } else {
            if !is_new_id && !record.id.is_empty() {
                notes.about(&record.id, "Different bugs share these ids, and were all kept");
            }
            kept.push(record);
        }
    }
    kept
}

/// For each record, its bug as earlier imports left it, without what was changed here since.
pub fn earlier_imports(
    ledger: &Ledger,
    records: &[Record],
    source: &str,
    options: &Options,
) -> Result<Vec<Option<Bug>>, ImportError> {
    let imported: Vec<Bug> = ledger.bugs().filter_map(Bug::as_imported).collect();
    let is_ours = |bug: &&Bug| bug.source.as_ref().is_some_and(|from| from.name == source);
    let (ours, others): (Vec<&Bug>, Vec<&Bug>) = imported.iter().partition(is_ours);

    let mut pairing = Pairing { records, bugs: vec![None; records.len()], taken: HashSet::new() };
    pairing.pair(&ours, |id, title, reported| Some((id, title, reported)));
    pairing.pair(&ours, |id, title, _| Some((id, title, None)));
    pairing.pair(&ours, |id, _, reported| (!id.is_empty()).then_some((id, "", reported)));
    pairing.pair(&ours, |id, _, _| (!id.is_empty()).then_some((id, "", None)));
    let had_no_id = |bug: &&Bug| bug.source.as_ref().is_some_and(|from| from.id.is_empty());
    let unnumbered: Vec<&Bug> = ours.iter().copied().filter(had_no_id).collect();
    pairing.pair(&unnumbered, |_, title, _| Some(("", title, None)));
    if options.source.is_none() {
        // Other columns may make the same tracker's export look like another's.
        pairing.pair(&others, |id, title, _| Some((id, title, None)));
        pairing.check_same_list(source)?;
    }
    Ok(pairing.bugs.into_iter().map(Option::<&Bug>::cloned).collect())
}

/// An id, a title and a date, or as many of them as one round of pairing compares.
type Key<'a> = (&'a str, &'a str, Option<Date>);

struct Pairing<'a> {
    records: &'a [Record],
    bugs: Vec<Option<&'a Bug>>,
    taken: HashSet<BugId>,
}

impl<'a> Pairing<'a> {
    /// Pairs the records and bugs that are still single and have the same key.
    fn pair(
        &mut self,
        bugs: &[&'a Bug],
        key: fn(&'a str, &'a str, Option<Date>) -> Option<Key<'a>>,
    ) {
        let mut single: HashMap<Key, Vec<&Bug>> = HashMap::new();
        for bug in bugs.iter().filter(|bug| !self.taken.contains(&bug.id)) {
            let id = bug.source.as_ref().map_or("", |source| &source.id);
            if let Some(key) = key(id, &bug.title, bug.reported) {
                single.entry(key).or_default().push(bug);
            }
        }
        for (record, slot) in
            self.records.iter().zip(&mut self.bugs).filter(|(_, bug)| bug.is_none())
        {
            let key = key(&record.id, record.title(), record.details.reported);
            *slot = key.and_then(|key| single.get_mut(&key)?.pop());
            self.taken.extend(slot.map(|bug| bug.id));
        }
    }

    /// Two lists that both count from 1 must not overwrite each other.
    fn check_same_list(&self, source: &str) -> Result<(), ImportError> {
        let pairs = self.records.iter().zip(&self.bugs);
        let pairs: Vec<(&Record, &Bug)> =
            pairs.filter_map(|(new, old)| Some((new, (*old)?))).collect();
        let is_stranger = |(record, bug): &&(&Record, &Bug)| {
            let dates_differ = match record.details.reported.zip(bug.reported) {
                Some((now, before)) => now != before,
                None => pairs.len() > 1,
            };
            record.title() != bug.title && dates_differ
        };
        let strangers: Vec<_> = pairs.iter().filter(is_stranger).collect();
        match strangers.first() {
            Some((record, bug)) if strangers.len() * 2 > pairs.len() => {
                Err(ImportError::AnotherList {
                    source_name: source.to_owned(),
                    id: record.id.clone(),
                    was: bug.title.clone(),
                    now: record.title().to_owned(),
                })
            }
            _ => Ok(()),
        }
    }
}
