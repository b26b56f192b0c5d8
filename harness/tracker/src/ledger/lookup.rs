//! Finding bugs: by what a person types, and by case.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::Ledger;
use crate::{Bug, CaseLink, Change, Error, Source};

const CANDIDATES_SHOWN: usize = 10;

impl Ledger {
    /// Finds a bug by its id, by the id it was imported with (`WAR-7`, `#7`, `jira:WAR-7`), or by
    /// the start of its id.
    pub fn find(&self, asked: &str) -> Result<&Bug, Error> {
        let text = asked.trim().to_lowercase();
        let ways: [&dyn Fn(&Bug) -> bool; 4] = [
            &|bug| bug.id.as_str() == text,
            &|bug| bug.source.as_ref().is_some_and(|source| is_named(source, &text)),
            &|bug| bug.id.as_str().starts_with(&text),
            &|bug| bug.source.as_ref().is_some_and(|source| has_number(source, &text)),
        ];
        for matches in ways.iter().filter(|_| !text.is_empty()) {
            match self.bugs().filter(|bug| matches(bug)).collect::<Vec<_>>().as_slice() {
                [] => {}
                [bug] => return Ok(bug),
                several => return Err(ambiguous(asked, several)),
            }
        }
        Err(Error::NoSuchBug(asked.to_owned()))
    }

    /// Bugs that were lost in a merge, each as its title and the bug that took its id. Quiver 0.1
    /// gave one id to the issues of two projects that had the same number.
    pub fn lost_in_merges(&self) -> Vec<(&str, &Bug)> {
        let mut lost = Vec::new();
        for bug in self.bugs() {
            let openings = bug.events.iter().filter_map(|event| match &event.change {
                Change::Opened(details) => Some((details.title.as_deref()?, event.date)),
                _ => None,
            });
            if let [earlier @ .., kept] = &openings.collect::<Vec<_>>()[..] {
                let others =
                    earlier.iter().filter(|(title, date)| *title != kept.0 && *date != kept.1);
                lost.extend(others.map(|(title, _)| (*title, bug)));
            }
        }
        if !lost.is_empty() {
            let titles: HashSet<&str> = self.bugs().map(|bug| &*bug.title).collect();
            lost.retain(|(title, _)| !titles.contains(title));
        }
        lost
    }

    /// For each linked case, its bugs with their links: open ones first, then the latest closed.
    /// A duplicate's cases appear under its original.
    pub fn by_case(&self) -> BTreeMap<&str, Vec<(&Bug, &CaseLink)>> {
        let mut cases: BTreeMap<&str, Vec<(&Bug, &CaseLink)>> = BTreeMap::new();
        let linked = self.bugs().filter(|bug| !bug.cases.is_empty());
        for bug in linked.filter(|bug| self.original_of(bug).id == bug.id) {
            for link in &bug.cases {
                cases.entry(&link.case).or_default().push((bug, link));
            }
        }
        cases.values_mut().for_each(|bugs| bugs.sort_by_key(|(bug, _)| precedence(bug)));
        cases
    }
}

fn precedence(bug: &Bug) -> impl Ord + use<> {
    (!bug.is_open(), Reverse(bug.closed_on()), bug.reported)
}

fn is_named(source: &Source, text: &str) -> bool {
    let id = match text.split_once(':') {
        Some((name, id)) if name == source.name.to_lowercase() => id,
        _ => text,
    };
    !source.id.is_empty() && Source::plain_id(id) == source.id.to_lowercase()
}

/// People say "7" for `WAR-7`.
fn has_number(source: &Source, text: &str) -> bool {
    source.id.rsplit_once('-').is_some_and(|(_, number)| number == Source::plain_id(text))
}

fn ambiguous(asked: &str, bugs: &[&Bug]) -> Error {
    let mut lines: Vec<String> = bugs
        .iter()
        .take(CANDIDATES_SHOWN)
        .map(|bug| format!("  {}  {}", bug.id, bug.title))
        .collect();
    if bugs.len() > CANDIDATES_SHOWN {
        lines.push(format!("  and {} more", bugs.len() - CANDIDATES_SHOWN));
    }
    Error::Ambiguous { asked: asked.to_owned(), candidates: lines.join("\n") }
}
