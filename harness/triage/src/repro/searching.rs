//! Plays on from a tester's file, to find the failure that it does not yet show.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::compare::Change;
use quiver_replay::condition::Condition;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::Session;
use quiver_replay::explore::{Departure, Destination, Explorer, Sought};
use quiver_replay::expression::Expression;
use quiver_replay::judge::Criteria;
use quiver_replay::play::{Assertion, Demand, Origin};
use quiver_replay::shrink::Ending;
use quiver_replay::{Engine, Error, Play};
use quiver_tracker::Ledger;
use serde::Serialize;

use super::tester_files::{Item, Sort};
use super::{Judged, Repro, Reproduction};
use crate::filing::Filing;
use crate::finder::CaseFinder;

/// A search to make before filing.
pub struct Search<'a> {
    pub explorer: Explorer<'a>,
    pub aim: Aim<'a>,
}

/// What the tester says happened next.
#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// This condition became true. The expression is a number that falls on the way.
    Until(&'a Condition, Option<&'a Expression>),
    /// The game came to the position in this file.
    Reaches(&'a Path),
    AnyFailure,
}

/// How a search went.
#[derive(Default, Serialize)]
pub struct Searched {
    pub reached: bool,
    pub seed: u64,
    pub decisions: usize,
    /// From the nearest position to the later save.
    pub differences: Vec<Change>,
    /// Failures that were met, and were not what was asked for.
    pub other_failures: Vec<String>,
    pub warnings: Vec<String>,
}

impl Repro<'_> {
    /// Puts what the search finds in the place of the first play from which it finds anything.
    pub(super) fn search_on(
        &self,
        plays: &mut [Judged],
        reproduction: &mut Reproduction,
    ) -> Result<()> {
        let Some(search) = &self.search else { return Ok(()) };
        let searched = reproduction.search.insert(Searched::default());
        if matches!(search.aim, Aim::AnyFailure)
            && plays.iter().any(|it| it.judgement.failure.is_some())
        {
            searched.reached = true;
            return Ok(());
        }
        // Nothing can follow from a save that does not load, and that is filed as it is.
        let starts = |it: &&mut Judged| it.judgement.failure.as_ref().is_none_or(|it| it.step > 0);
        for Judged { item, engine, judgement } in plays.iter_mut().filter(starts) {
            if let Some(found) = search.continue_from(engine, (&item.play, &item.name), searched)? {
                *judgement = Criteria::of_play(&found)?.judge_afresh(engine)?;
                item.play = found;
                break;
            }
        }
        Ok(())
    }

    /// The case stays as it is. What is found is filed beside it, on its bug if it has an open one.
    pub(super) fn search_from_case(
        &self,
        mut filing: Filing,
        file: &CaseFile,
    ) -> Result<Reproduction> {
        let (engine, play) = (file.engine()?.clone(), file.read_play()?);
        let ledger = Ledger::read(&self.project.root)?;
        let finder = CaseFinder::new(self.project, &ledger);
        let own = ledger.bugs().find(|bug| bug.is_open() && finder.link(bug, &file.name).is_some());
        filing.bug = filing.bug.or(own.map(|bug| bug.id));
        let play = Play { notes: Default::default(), ..play.without_assertions() };
        let judgement = Criteria::of_play(&play)?.judge_afresh(&engine)?;
        let item = Item { name: file.name.clone(), play, sort: Sort::Journal, save_file: None };
        let (mut plays, mut reproduction) =
            ([Judged { item, engine, judgement }], Reproduction::default());
        self.search_on(&mut plays, &mut reproduction)?;
        // The corpus has the play already, so a search that finds nothing leaves nothing to keep.
        if reproduction.search.as_ref().is_some_and(|search| search.reached) {
            self.file(filing, &plays, &mut reproduction)?;
        }
        Ok(reproduction)
    }
}

impl Search<'_> {
    /// The play to file in place of `play`, if the search finds one.
    fn continue_from(
        &self,
        engine: &Arc<Engine>,
        (play, name): (&Play, &str),
        searched: &mut Searched,
    ) -> Result<Option<Play>> {
        let destination = self.destination(engine, searched)?;
        let Sought { progress, way, mut findings, warnings, was_interrupted } =
            self.explorer.seek(engine, Departure::Play(play, name), destination.as_ref())?;
        if was_interrupted {
            return Err(Error::Interrupted.into());
        }
        let found = match (self.aim, way) {
            (Aim::Until(..), Some(way)) if way.play.steps.is_empty() && !warnings.is_empty() => {
                bail!("the condition is true before any decision, but {}", warnings.join("\n"))
            }
            (Aim::Until(condition, _), Some(mut way)) => {
                let denial = Assertion::new(Demand::Assert(condition.negated()?));
                way.play.assertions_at_mut(way.play.steps.len()).push(denial);
                searched.reached = true;
                Some(way.play)
            }
            (_, Some(way)) => {
                (searched.reached, searched.differences) = (way.arrives, way.differences);
                Some(way.play)
            }
            (Aim::AnyFailure, None) if !findings.is_empty() => {
                let steady =
                    findings.iter().position(|it| it.shrunk.ending != Ending::Unrepeatable);
                searched.reached = true;
                Some(findings.remove(steady.unwrap_or(0)).shrunk.whole.play)
            }
            (_, None) => None,
        };
        let others = findings.into_iter().map(|finding| finding.shrunk.whole.failure);
        searched
            .other_failures
            .extend(others.map(|it| format!("{} in {}: {}", it.verdict(), it.phase, it.message)));
        searched.warnings.extend(warnings);
        (searched.seed, searched.decisions) =
            (self.explorer.seed, searched.decisions + progress.decisions);
        // The header keeps who sent it, and on which version.
        Ok(found.map(|mut found| {
            let sent = play.notes.iter().filter(|(name, _)| found.notes.get(name).is_none());
            let sent: Vec<_> = sent.map(|(name, value)| (name, Some(value.clone()))).collect();
            found.notes.edit(sent);
            found
        }))
    }

    fn destination(
        &self,
        engine: &Arc<Engine>,
        searched: &mut Searched,
    ) -> Result<Option<Destination>> {
        Ok(match self.aim {
            Aim::Until(condition, toward) => {
                Some(Destination::matching(condition).toward(toward.cloned()))
            }
            Aim::Reaches(path) => {
                let later = Play::read_file_from(path, Origin::Tester)?;
                searched.warnings.extend(later.warning);
                Some(Destination::end_of(
                    &mut Session::new(engine),
                    &later.play,
                    &path.to_string_lossy(),
                )?)
            }
            Aim::AnyFailure => None,
        })
    }
}
