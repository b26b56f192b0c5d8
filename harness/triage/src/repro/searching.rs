//! Plays on from a tester's file, to find the failure that it does not yet show.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use quiver_replay::compare::Change;
use quiver_replay::condition::Condition;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::Session;
use quiver_replay::expression::Expression;
use quiver_replay::judge::Criteria;
use quiver_replay::play::{Assertion, Demand, Origin};
use quiver_replay::{Engine, Error, Play, Verdict};
use quiver_search::explore::{Departure, Destination, Explorer, Sought, Way};
use quiver_search::shrink::Ending;
use quiver_tracker::Ledger;
use serde::Serialize;

use super::tester_files::{Item, Sort};
use super::{FairPlay, Judged, Repro, Reproduction, fair_play};
use crate::filing::Filing;
use crate::known::Known;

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
    /// Where the corpus shows the same thing happening by the rules.
    pub fair_play: Option<FairPlay>,
    pub warnings: Vec<String>,
}

impl Searched {
    /// Each once, however many files were searched from.
    fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}

/// What a search made of one play.
struct Found {
    play: Play,
    arrives: bool,
    differences: Vec<Change>,
}

impl Found {
    /// Lower is better. A save that is there already shows nothing of how it came about.
    fn rank(&self) -> (bool, bool, usize) {
        (self.arrives && self.play.steps.is_empty(), !self.arrives, self.differences.len())
    }
}

impl Repro<'_> {
    /// Adds what the search finds to the tester's plays. It goes first, and so takes the title.
    pub(super) fn search_on(
        &self,
        plays: &mut Vec<Judged>,
        reproduction: &mut Reproduction,
    ) -> Result<()> {
        let found = self.search_among(plays, reproduction)?;
        // Another failure would take the report's title, and its fix would close the report.
        let is_missed = |it: &Searched| !it.reached || it.fair_play.is_some();
        let failing = plays.iter().filter(|play| play.is_reproduced());
        if reproduction.search.as_ref().is_some_and(is_missed)
            && let Some((name, failure)) = failing
                .filter_map(|it| Some((&it.item.name, it.judgement.failure.as_ref()?)))
                .next()
        {
            bail!(
                "nothing was filed. What you describe was not found, and {name} fails in another way at step {}: {}\nFile that by itself, with no search, and search again once it is fixed",
                failure.step,
                failure.message
            );
        }
        let Some((at, found)) = found else { return Ok(()) };
        let source = &plays[at];
        let is_news = match &found.judgement.failure {
            Some(failure) => !source.fails_as(failure),
            None => !plays.iter().any(Judged::is_reproduced),
        };
        if is_news {
            let shows_more = source.judgement.failure.is_some()
                || !(found.is_reproduced() || source.item.play.steps.is_empty());
            if !shows_more {
                plays.remove(at);
            }
            plays.insert(0, found);
        }
        Ok(())
    }

    /// The best that can be found from any of the plays, and which of them it comes from.
    fn search_among(
        &self,
        plays: &[Judged],
        reproduction: &mut Reproduction,
    ) -> Result<Option<(usize, Judged)>> {
        let Some(search) = &self.search else { return Ok(None) };
        let searched = Searched { seed: search.explorer.seed, ..Searched::default() };
        let searched = reproduction.search.insert(searched);
        if matches!(search.aim, Aim::AnyFailure) && plays.iter().any(Judged::is_reproduced) {
            searched.reached = true;
            return Ok(None);
        }
        let mut best: Option<(usize, Found)> = None;
        // Nothing can follow from a save that does not load.
        for (at, source) in plays.iter().enumerate().filter(|it| it.1.failure_to_load().is_none()) {
            let Some(found) = search.continue_from(source, searched)? else { continue };
            let is_enough = found.arrives && !found.play.steps.is_empty();
            if best.as_ref().is_none_or(|(_, best)| found.rank() < best.rank()) {
                best = Some((at, found));
            }
            if is_enough {
                break;
            }
        }
        let Some((at, Found { mut play, arrives, differences })) = best else { return Ok(None) };
        let Judged { item, engine, .. } = &plays[at];
        (searched.reached, searched.differences) = (arrives, differences);
        if matches!(search.aim, Aim::Until(..)) && play.steps.is_empty() {
            searched.warnings.push(format!(
                "the condition is true in {} before any decision. Unless loading is at fault, no fix will make this case pass: ask for an earlier save",
                item.name
            ));
        }
        let mut judgement = Criteria::of_play(&play)?.judge_afresh(engine)?;
        match (search.aim, &judgement.failure) {
            (_, Some(failure)) if failure.verdict() == Verdict::Invalid => {
                bail!("nothing was filed, as the condition cannot be judged: {}", failure.message)
            }
            // Naming the bug says that the person has read the decisions.
            (Aim::Until(condition, _), Some(failure)) if self.bug.is_none() => {
                searched.fair_play = fair_play::like(self.project, engine, condition, failure)?;
            }
            _ => {}
        }
        if searched.fair_play.is_some() {
            play.assertions_at_mut(play.steps.len()).pop();
            judgement = Criteria::of_play(&play)?.judge_afresh(engine)?;
        }
        let (name, save_file) = (item.name.clone(), item.save_file.clone());
        let item = Item { name, play, sort: item.sort, save_file };
        Ok(Some((at, Judged { item, engine: engine.clone(), judgement })))
    }

    /// The case stays as it is. What is found is filed beside it, on its bug if it has an open one.
    pub(super) fn search_from_case(
        &self,
        mut filing: Filing,
        file: &CaseFile,
    ) -> Result<Reproduction> {
        let (engine, play) = (file.engine()?.clone(), file.read_play()?);
        let ledger = Ledger::read(&self.project.root)?;
        let is_open = |id: &_| ledger.get(*id).is_some_and(|bug| bug.is_open());
        filing.bug =
            filing.bug.or(Known::of(self.project, &ledger).bugs_of(&file.name).find(is_open));
        let play = Play { notes: Default::default(), ..play.without_assertions() };
        let judgement = Criteria::of_play(&play)?.judge_afresh(&engine)?;
        let item = Item { name: file.name.clone(), play, sort: Sort::Journal, save_file: None };
        let (own, mut reproduction) =
            ([Judged { item, engine, judgement }], Reproduction::default());
        let found = self.search_among(&own, &mut reproduction)?;
        // The corpus has the play already, so a search that finds nothing leaves nothing to keep.
        if reproduction.search.as_ref().is_some_and(|search| search.reached) {
            self.file(filing, &found.map_or(own, |(_, found)| [found]), &mut reproduction)?;
        }
        Ok(reproduction)
    }
}

impl Search<'_> {
    fn continue_from(&self, source: &Judged, searched: &mut Searched) -> Result<Option<Found>> {
        let Judged { item: Item { name, play, .. }, engine, .. } = source;
        let destination = self.destination(engine, searched)?;
        let Sought { progress, way, mut findings, warnings, was_interrupted } =
            self.explorer.seek(engine, Departure::Play(play, name), destination.as_ref())?;
        if was_interrupted {
            return Err(Error::Interrupted.into());
        }
        let arrival = |play| Found { play, arrives: true, differences: Vec::new() };
        let mut found = match (self.aim, way) {
            (Aim::Until(..), Some(way)) if way.play.steps.is_empty() && !warnings.is_empty() => {
                bail!("the condition is true before any decision, but {}", warnings.join("\n"))
            }
            (Aim::Until(condition, _), Some(mut way)) => {
                let denial = Assertion::new(Demand::Assert(condition.negated()?));
                way.play.assertions_at_mut(way.play.steps.len()).push(denial);
                Some(arrival(way.play))
            }
            (_, Some(Way { play, arrives, differences, .. })) => {
                Some(Found { play, arrives, differences })
            }
            (Aim::AnyFailure, None) if !findings.is_empty() => {
                let steady =
                    findings.iter().position(|it| it.shrunk.ending != Ending::Unrepeatable);
                Some(arrival(findings.remove(steady.unwrap_or(0)).shrunk.whole.play))
            }
            (_, None) => None,
        };
        let others = findings.into_iter().map(|finding| finding.shrunk.whole.failure);
        let others = others.filter(|failure| !source.fails_as(failure));
        searched
            .other_failures
            .extend(others.map(|it| format!("{} in {}: {}", it.verdict(), it.phase, it.message)));
        searched.warn(warnings);
        searched.decisions += progress.decisions;
        // The header keeps who sent it, and on which version.
        if let Some(Found { play: Play { notes, .. }, .. }) = &mut found {
            let sent = play.notes.iter().filter(|(name, _)| notes.get(name).is_none());
            let sent: Vec<_> = sent.map(|(name, value)| (name, Some(value.clone()))).collect();
            notes.edit(sent);
        }
        Ok(found)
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
                searched.warn(later.warning);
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
