//! Drafts the cases that come of a failing play, once however often it is filed.

use std::sync::Arc;

use anyhow::Result;
use quiver_replay::audit::Check;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::judge::Criteria;
use quiver_replay::recording::of_failing_play;
use quiver_replay::{Engine, Failure, Play};
use quiver_search::shrink::{Failing, Shrunk};
use quiver_tracker::Ledger;

use super::naming::{FiledCases, SIGNATURE, labelled, late_stem, stem_for};
use super::{Filing, bug_with_signature};
use crate::known::Known;
use crate::transaction::Draft;

pub(super) type FailingCase = (Draft, Failure);

/// The place in the corpus for the cases that come of one failing play.
pub(super) struct CaseWriter<'a> {
    filing: &'a Filing<'a>,
    ledger: &'a Ledger,
    filed: FiledCases,
    engine: &'a Arc<Engine>,
    failure: &'a Failure,
    stem: String,
}

impl<'a> CaseWriter<'a> {
    pub fn new(
        filing: &'a Filing,
        ledger: &'a Ledger,
        engine: &'a Arc<Engine>,
        source: &Play,
        failure: &'a Failure,
    ) -> Self {
        let filed = FiledCases::read(filing.project, engine);
        Self { filing, ledger, filed, engine, failure, stem: stem_for(source) }
    }

    /// The cases of an earlier filing. Shrinking again could give others, as its budget is time.
    pub fn earlier(&self) -> Result<Option<Vec<FailingCase>>> {
        let Some(whole) = self.filed_as(&self.stem)? else { return Ok(None) };
        Ok(Some([whole].into_iter().chain(self.filed_as(&late_stem(&self.stem))?).collect()))
    }

    /// Every case that came of the same play, however it fares now.
    pub fn kin(&self) -> Vec<String> {
        let files = self.filed.under(&self.stem);
        files.map(|file| file.name.clone()).collect()
    }

    /// The whole play comes first.
    pub fn draft(&self, shrunk: &Shrunk) -> Result<Vec<FailingCase>> {
        let late = shrunk.late.as_ref().map(|late| self.draft_one(&late_stem(&self.stem), late));
        [self.draft_one(&self.stem, &shrunk.whole)].into_iter().chain(late).collect()
    }

    fn draft_one(&self, stem: &str, Failing { play, failure }: &Failing) -> Result<FailingCase> {
        if let Some(earlier) = self.filed_as(stem)? {
            return Ok(earlier);
        }
        if let Some(twin) = self.twin_of(play)? {
            return Ok(twin);
        }
        let mut play = labelled(play, stem, &self.filing.details);
        // One play can show two bugs in turn, and each needs a case of its own.
        play.notes.edit([(SIGNATURE, Some(failure.signature.id().as_str().into()))]);
        let expected = of_failing_play(self.engine, &play, failure)?;
        let (engine, phase, stem) = (self.engine.clone(), failure.phase.clone(), stem.to_owned());
        Ok((Draft::New { engine, phase, stem, case: (play, expected).into() }, failure.clone()))
    }

    fn filed_as(&self, stem: &str) -> Result<Option<FailingCase>> {
        self.first_alike(self.filed.under(stem).cloned())
    }

    /// Two testers' games often shrink to the same play.
    fn twin_of(&self, play: &Play) -> Result<Option<FailingCase>> {
        let bug = bug_with_signature(self.ledger, &self.engine.name, &self.failure.signature.id());
        let (project, known) = (self.filing.project, Known::of(self.filing.project, self.ledger));
        let names =
            bug.into_iter().flat_map(|bug| known.listings_of(bug.id)).filter_map(|it| it.name());
        let files = names.map(|name| CaseFile::new(project, name.to_owned()));
        let digest = play.digest();
        self.first_alike(
            files.filter(|file| file.read_play().is_ok_and(|it| it.digest() == digest)),
        )
    }

    fn first_alike(&self, files: impl Iterator<Item = CaseFile>) -> Result<Option<FailingCase>> {
        let signature = self.failure.signature.id();
        let cases = files.filter_map(|file| file.load().ok());
        let is_for_this = |case: &Case| case.play.note(SIGNATURE).is_none_or(|id| id == signature);
        for case in cases.filter(is_for_this) {
            let criteria = Criteria::of_play(&case.play)?.under(Check::behind(self.failure)?);
            let failure = criteria.judge(&mut Session::new(self.engine), Pace::InTurn)?.failure;
            // Two expect lines can share a signature and yet ask for different values.
            let is_alike = |other: &Failure| {
                other.signature == self.failure.signature
                    && (other.signature.check.is_some() || other.changes == self.failure.changes)
            };
            if let Some(failure) = failure.filter(is_alike) {
                return Ok(Some((Draft::stored(case), failure)));
            }
        }
        Ok(None)
    }
}
