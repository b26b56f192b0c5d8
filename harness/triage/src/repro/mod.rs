//! Turns what a tester sent, or a case of the corpus, into a bug with a case.

mod archive;
mod fair_play;
mod reproduction;
mod searching;
mod sorting;
mod tester_files;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
pub use fair_play::FairPlay;
use quiver_replay::corpus::{self, CaseFile};
use quiver_replay::judge::Criteria;
use quiver_replay::{Engine, Error, Project, Remedy, Verdict};
use quiver_search::shrink::Budget;
use quiver_system::private::without_homes;
use quiver_tracker::{Details, Ledger};
pub use reproduction::{Entry, Reproduction, Skipped};
pub use searching::{Aim, Search, Searched};
use sorting::{Judged, Use};
use tester_files::{Item, TesterFiles};

use crate::filing::{Filing, Unreproduced};
use crate::inspection::{CaseState, Inspection};
use crate::known::Known;
use crate::transaction::Draft;

/// A report to reproduce.
pub struct Repro<'a> {
    pub project: &'a Project,
    pub file: &'a Path,
    pub details: Details,
    /// The bug that it belongs to, whatever its signature.
    pub bug: Option<&'a str>,
    /// For shrinking each play.
    pub budget: Budget,
    /// What to search for, if the files alone do not show the bug.
    pub search: Option<Search<'a>>,
    /// The engine for a play, given the one that its header names.
    pub engine_for: &'a dyn Fn(Option<&str>) -> Result<Arc<Engine>>,
    /// Hears of each piece of work as it is begun.
    pub on_work: &'a dyn Fn(&str),
}

/// A file's name, and the tester's words in it.
type Note = (String, String);

impl Repro<'_> {
    pub fn run(&self) -> Result<Reproduction> {
        let (project, ledger) = (self.project, Ledger::read(&self.project.root)?);
        ensure!(
            self.details.title.as_deref().is_none_or(|title| !title.trim().is_empty()),
            "the title is empty. Give one, or leave it out"
        );
        let bug = self.bug.map(|id| ledger.find(id)).transpose()?;
        let bug = bug.map(|bug| ledger.original_of(bug).id);
        let mut details = self.details.clone();
        for text in [&mut details.title, &mut details.description].into_iter().flatten() {
            *text = without_homes(text);
        }
        let filing = Filing { project, details, bug };
        match corpus::case_at(project, self.file) {
            Some(file) if self.search.is_some() => self.search_from_case(filing, &file),
            Some(file) => self.reproduce_case(&filing, &ledger, &file),
            None => self.reproduce_files(filing),
        }
    }

    fn reproduce_case(
        &self,
        filing: &Filing,
        ledger: &Ledger,
        file: &CaseFile,
    ) -> Result<Reproduction> {
        let (project, (case, _)) = (filing.project, file.load_edited()?);
        let known = Known::of(project, ledger);
        let bug =
            known.bugs_of(&file.name).find(|id| ledger.get(*id).is_some_and(|bug| bug.is_open()));
        let recorded = bug.and_then(|bug| known.listing(bug, &file.name)?.link()?.open_failure());
        let mut inspection = Inspection::for_linking(&known, bug, file)?;
        let mut reproduction = Reproduction::default();
        let flaky = match inspection.state.clone() {
            CaseState::Unusable(problem) => return Err(Error::from(problem).into()),
            CaseState::Fails(failure) => {
                if let Some(other) = recorded.filter(|it| it.signature != failure.signature.id()) {
                    let (bug, case) = (other.bug.clone(), file.name.clone());
                    let problem = format!(
                        "bug {bug} records another failure of {case}. If this is another bug, file a copy of the play"
                    );
                    return Err(Error::Usage(problem).remedy(Remedy::Link { bug, case }).into());
                }
                let filed = filing.file_case(&case, inspection, &failure, self.budget)?;
                reproduction.add_reproduced(project, &file.name, &failure, filed);
                return Ok(reproduction);
            }
            CaseState::Flaky(failure) => Some(*failure),
            CaseState::Passes => None,
        };
        // A case that has a bug gets its expectations when that is closed.
        let draft = bug.is_none().then(|| inspection.take_draft()).flatten();
        let draft = draft.unwrap_or_else(|| Draft::stored(case.clone()));
        let (name, engine, play, flaky) = (&file.name, &case.engine, &case.play, flaky.as_ref());
        let plays = [Unreproduced { name, engine, play, case: Some(draft), flaky }];
        let mut filed = filing.file_unreproduced(&plays)?;
        inspection.changes = filed.changes.take();
        filed.inspections.push(inspection);
        reproduction.add_unreproduced(&plays, filed);
        Ok(reproduction)
    }

    fn reproduce_files(&self, mut filing: Filing) -> Result<Reproduction> {
        let sent = TesterFiles::read(self.file)?;
        let details = &mut filing.details;
        details.reporter = details.reporter.take().or_else(|| sent.header("reporter"));
        details.found_in = details.found_in.take().or_else(|| sent.header("version"));
        let mut reproduction = Reproduction::default();
        let (mut plays, notes) = self.judge(sent, &mut reproduction)?;
        if plays.is_empty() {
            bail!(
                "{} holds no journal, and no save that the engine loads. Check that it is the right file{}",
                self.file.display(),
                reproduction.reasons_for_skipping()
            );
        }
        let (notes, words): (Vec<_>, Vec<_>) = notes.into_iter().unzip();
        if !words.is_empty() {
            filing.details.description = Some(words.join("\n\n"));
            reproduction.stored.insert(("description".into(), words.join("\n\n")));
        }
        self.search_on(&mut plays, &mut reproduction)?;
        self.file(filing, &plays, &mut reproduction)?;
        reproduction.account_for(plays.iter().map(|play| &play.item), &notes);
        reproduction.note_headers(plays.iter().map(|play| &play.item));
        Ok(reproduction)
    }

    /// Gives the tester's plays, and the notes among the other files.
    fn judge(
        &self,
        sent: TesterFiles,
        reproduction: &mut Reproduction,
    ) -> Result<(Vec<Judged>, Vec<Note>)> {
        let first_engine = sent.header("engine");
        let (mut judged, mut plays, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        sent.skipped.iter().for_each(|(name, reason)| reproduction.skip(name, reason));
        reproduction.warnings = sent.warnings;
        for item in sent.items {
            (self.on_work)(&format!("replaying {}", item.name));
            let engine = (self.engine_for)(item.play.note("engine").or(first_engine.as_deref()))?;
            let judgement = Criteria::of_play(&item.play)?.judge_afresh(&engine)?;
            if let Some(failure) =
                judgement.failure.as_ref().filter(|it| it.verdict() == Verdict::Invalid)
            {
                bail!("nothing was filed, as {} cannot be judged: {}", item.name, failure.message);
            }
            judged.push(Judged { item, engine, judgement });
        }
        let is_blamed = self.details.title.is_some() || self.bug.is_some();
        let uses: Vec<_> = judged.iter().map(|file| file.use_among(&judged, is_blamed)).collect();
        for (file, its_use) in judged.into_iter().zip(uses) {
            match its_use {
                Use::Play => plays.push(file),
                Use::Note { .. } if self.details.description.is_some() => {
                    reproduction
                        .skip(&file.item.name, "is a note, and your description takes its place");
                }
                Use::Note { words, warning } => {
                    reproduction.warnings.extend(warning);
                    notes.push((file.item.name, words));
                }
                Use::Skip(reason) => reproduction.skip(&file.item.name, &reason),
            }
        }
        Ok((plays, notes))
    }

    /// Each failing play goes to the bug of its signature. If none fails, all go to one bug.
    fn file(
        &self,
        mut filing: Filing,
        plays: &[Judged],
        reproduction: &mut Reproduction,
    ) -> Result<()> {
        let mut others = Vec::new();
        for Judged { item: Item { name, play, .. }, engine, judgement } in plays {
            match &judgement.failure {
                Some(failure) if judgement.verdict != Verdict::Flaky => {
                    (self.on_work)(&format!("shrinking {name}"));
                    let filed = filing.file_play(engine, play, failure, self.budget)?;
                    reproduction.add_reproduced(filing.project, name, failure, filed);
                    // A second cause is a second bug, and is named after its own failure.
                    filing.details.title = None;
                }
                flaky => {
                    let flaky = flaky.as_ref();
                    others.push(Unreproduced { name, engine, play, case: None, flaky });
                }
            }
        }
        if others.len() < plays.len() {
            let sound = others.extract_if(.., |play| play.flaky.is_none());
            sound.for_each(|play| reproduction.skip(play.name, "nothing fails in it"));
        }
        if !others.is_empty() {
            reproduction.add_unreproduced(&others, filing.file_unreproduced(&others)?);
        }
        Ok(())
    }
}
