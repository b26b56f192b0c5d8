//! From the failures met on rollouts to findings: confirmed, shrunk, and one for each signature.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::route::Route;
use crate::audit::{Check, forget_bot, note_bot};
use crate::shrink::{self, Budget, Ending, Failing, Shrunk};
use quiver_replay::engine::{Pace, Session};
use quiver_replay::failure::Signature;
use quiver_replay::judge::Criteria;
use quiver_replay::pool::Jobs;
use quiver_replay::{Engine, Failure, Play, Result};

/// Signatures kept. An engine with more has one fault that shows in many ways.
const MOST_LEADS: usize = 200;

#[derive(Debug, Clone)]
pub struct Finding {
    pub shrunk: Shrunk,
    /// How many rollouts ended in it.
    pub times: usize,
}

/// A failure as a rollout met it.
pub(super) struct Lead {
    pub failure: Failure,
    pub route: Route,
    /// The audit that should reproduce it, if playing alone will not.
    pub check: Option<Check>,
    /// The seed with which the bot was asked, if asking it was what failed.
    pub bot: Option<i128>,
}

impl Lead {
    pub fn new(failure: Failure, route: Route) -> Self {
        Self { failure, route, check: None, bot: None }
    }

    /// The whole play is preferred, but it may be that only a loaded game fails.
    fn reproduce(&self, engine: &Arc<Engine>) -> Result<Option<Failing>> {
        let shortcut = self.route.base.has_save().then(|| self.route.shortcut());
        let mut other = None;
        for mut play in [self.route.play.to_play()].into_iter().chain(shortcut) {
            self.bot.inspect(|&seed| note_bot(&mut play.notes, seed));
            let check = self.check.unwrap_or(Check::Choices);
            let criteria = Criteria::of_play(&play)?.under(Some(check));
            let judgement = criteria.judge(&mut Session::new(engine), Pace::InTurn)?;
            let Some(failure) = judgement.failure else { continue };
            if failure.signature.check.as_deref() != Some(Check::Choices.name()) {
                forget_bot(&mut play);
            }
            if self.check.is_none() || failure.signature.check.is_some() {
                return Ok(Some(Failing { play, failure }));
            }
            other = other.or(Some(Failing { play, failure }));
        }
        Ok(other)
    }

    fn settle(&self, engine: &Arc<Engine>, budget: Budget) -> Result<Shrunk> {
        let mut shrunk = match self.reproduce(engine)? {
            Some(Failing { play, failure }) => shrink::shrink(engine, &play, &failure, budget)?,
            None => Shrunk { whole: self.as_met(), late: None, ending: Ending::Unrepeatable },
        };
        for Failing { play, .. } in [&mut shrunk.whole].into_iter().chain(&mut shrunk.late) {
            play.notes.edit([("engine", Some(engine.name.as_str().into()))]);
        }
        Ok(shrunk)
    }

    fn as_met(&self) -> Failing {
        let Some(check) = self.check else {
            let failure = self.failure.clone().into_flaky(None);
            return Failing { play: self.route.play.to_play(), failure };
        };
        let mut play: Play = self.route.shortcut();
        check.note_in(&mut play);
        Failing { play, failure: self.failure.clone() }
    }
}

/// The shortest lead for each signature, and how often that was met.
#[derive(Default)]
pub(super) struct Leads(BTreeMap<Signature, (Lead, usize)>);

impl Leads {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, lead: Lead) {
        let has_room = self.len() < MOST_LEADS;
        match self.0.entry(lead.failure.signature.clone()) {
            Entry::Occupied(mut entry) => {
                let (known, times) = entry.get_mut();
                *times += 1;
                if lead.route.play.length < known.route.play.length {
                    *known = lead;
                }
            }
            Entry::Vacant(entry) if has_room => drop(entry.insert((lead, 1))),
            Entry::Vacant(_) => {}
        }
    }

    /// Two leads may turn out to be one failure once they are played from the start.
    pub fn settle(&self, engine: &Arc<Engine>, jobs: Jobs, budget: Budget) -> Result<Vec<Finding>> {
        let leads: Vec<_> = self.0.values().collect();
        let mut settled = jobs.map(&leads, |_, (lead, times)| {
            Ok(Finding { shrunk: lead.settle(engine, budget)?, times: *times })
        })?;
        settled.sort_by_key(|finding| finding.shrunk.whole.play.steps.len());
        let mut findings: Vec<Finding> = Vec::new();
        for finding in settled {
            let signature = &finding.shrunk.whole.failure.signature;
            match findings.iter_mut().find(|f| f.shrunk.whole.failure.signature == *signature) {
                Some(same) => same.times += finding.times,
                None => findings.push(finding),
            }
        }
        Ok(findings)
    }
}
