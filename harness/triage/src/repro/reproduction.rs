//! What came of a tester's files.

use std::collections::BTreeSet;

use quiver_replay::corpus::CaseFile;
use quiver_replay::{Failure, Project, Verdict};
use quiver_system::private::without_homes;
use serde::{Serialize, Serializer};

use super::Searched;
use super::tester_files::Item;
use crate::filing::{Filed, Tie, Unreproduced, is_for_people};

#[derive(Default)]
pub struct Reproduction {
    /// Those that are reproduced come first.
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    pub search: Option<Searched>,
    /// The tester's words that are now in the ledger or in a header, each under its name.
    pub stored: BTreeSet<(String, String)>,
}

#[derive(Serialize)]
pub struct Entry {
    pub reproduced: bool,
    duplicate: bool,
    #[serde(flatten)]
    pub filed: Filed,
    pub file: String,
    /// All that went into it: that file, the save that it starts from, other saves, and notes.
    pub files: Vec<String>,
    #[serde(flatten)]
    pub failure: Option<Brief>,
    /// The length of its first case's play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decisions: Option<usize>,
}

#[derive(Serialize)]
pub struct Brief {
    verdict: Verdict,
    step: usize,
    phase: String,
    message: String,
    #[serde(skip)]
    pub whole: Failure,
}

#[derive(Serialize)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

impl Reproduction {
    pub(super) fn add_reproduced(
        &mut self,
        project: &Project,
        file: &str,
        failure: &Failure,
        filed: Filed,
    ) {
        let plays = filed.cases.iter().map(|name| CaseFile::new(project, name.clone()).read_play());
        let decisions = plays.flatten().map(|play| play.steps.len()).next();
        self.entries.push(Entry {
            reproduced: true,
            decisions,
            ..Entry::new(file, Some(failure), filed)
        });
    }

    pub(super) fn add_unreproduced(&mut self, plays: &[Unreproduced], filed: Filed) {
        let play = plays.iter().find(|play| play.flaky.is_some()).unwrap_or(&plays[0]);
        self.entries.push(Entry::new(play.name, play.flaky, filed));
    }

    pub(super) fn skip(&mut self, file: &str, reason: &str) {
        self.skipped.push(Skipped { file: file.to_owned(), reason: reason.to_owned() });
    }

    /// Names each file that was played or read, under its report or among those skipped.
    pub(super) fn account_for<'a>(
        &mut self,
        plays: impl Iterator<Item = &'a Item>,
        notes: &[String],
    ) {
        let last = self.entries.len().checked_sub(1).expect("every set of plays makes a report");
        let mut spare_saves = Vec::new();
        for Item { name, save_file, .. } in plays {
            if self.skipped.iter().any(|skipped| skipped.file == *name) {
                spare_saves.extend(save_file.iter().map(|save| (save, name)));
                continue;
            }
            // The plays in which nothing fails share the last report.
            let own = self.entries.iter().position(|entry| entry.file == *name);
            let files = &mut self.entries[own.unwrap_or(last)].files;
            for file in std::iter::once(name).chain(save_file) {
                if !files.contains(file) {
                    files.push(file.clone());
                }
            }
        }
        self.entries.iter_mut().for_each(|entry| entry.files.extend_from_slice(notes));
        for (save, journal) in spare_saves {
            let is_filed = self.entries.iter().any(|entry| entry.files.contains(save));
            if !is_filed && !self.skipped.iter().any(|skipped| skipped.file == *save) {
                self.skip(save, &format!("is the start of {journal}, in which nothing fails"));
            }
        }
    }

    pub(super) fn note_headers<'a>(&mut self, plays: impl Iterator<Item = &'a Item>) {
        let is_filed = |item: &&Item| self.entries.iter().any(|it| it.files.contains(&item.name));
        let notes = plays.filter(is_filed).flat_map(|item| item.play.notes.iter());
        let words = notes.filter(|(name, _)| is_for_people(name));
        self.stored.extend(words.map(|(name, value)| (name.into(), without_homes(&value.label()))));
    }

    /// A line for each file, to end an error with.
    pub(super) fn reasons_for_skipping(&self) -> String {
        self.skipped.iter().map(|Skipped { file, reason }| format!("\n{file}: {reason}")).collect()
    }
}

impl Entry {
    fn new(file: &str, failure: Option<&Failure>, filed: Filed) -> Self {
        let failure = failure.map(|failure| Brief {
            verdict: failure.verdict(),
            step: failure.step,
            phase: failure.phase.clone(),
            message: failure.message.clone(),
            whole: failure.clone(),
        });
        let (duplicate, file) = (filed.tie != Tie::Opened, file.to_owned());
        Self {
            reproduced: false,
            duplicate,
            filed,
            files: vec![file.clone()],
            file,
            failure,
            decisions: None,
        }
    }
}

/// The first entry stands at the top as well, since most files give only one.
impl Serialize for Reproduction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Output<'a> {
            #[serde(flatten)]
            first: Option<&'a Entry>,
            reports: &'a [Entry],
            skipped: &'a [Skipped],
            stored: Vec<serde_json::Value>,
            #[serde(skip_serializing_if = "Option::is_none")]
            search: Option<&'a Searched>,
        }
        let (reports, skipped) = (&self.entries, &self.skipped);
        let named =
            |(name, text): &(String, String)| serde_json::json!({ "name": name, "text": text });
        let stored = self.stored.iter().map(named).collect();
        Output { first: reports.first(), reports, skipped, stored, search: self.search.as_ref() }
            .serialize(serializer)
    }
}
