//! Plays on from one step of a play, to see whether the game gets anywhere.
//!
//! Dice and hidden counters may open a way out at any time, so only a long walk is taken as proof.

use std::collections::{BTreeMap, BTreeSet};

use quiver_replay::bot::Random;
use quiver_replay::engine::Session;
use quiver_replay::failure::{Failure, Place, Verdict};
use quiver_replay::play::Step;
use quiver_replay::replay::find_broken_invariant;
use quiver_replay::{Json, Observation};

use super::positions::{Departures, counters, distinct, position, without};
use crate::audit::trace::{Checking, Trace};

/// The most positions that count as a few.
pub const FEW: usize = 200;

const CIRCLES: &str = "play goes round in a few positions, with no way to a result";
const DEAD_END: &str = "nothing is legal, and there is no result";
const BOT_CIRCLES: &str = "the game's own bot goes round in a few positions, and gets no result";

/// How far a walk goes. It ends after any leg that meets more than `few` positions.
#[derive(Clone, Copy)]
pub struct Length {
    legs: &'static [usize],
    few: usize,
}

pub const PROOF: Length = Length { legs: &[256, 256, 512, 1024, 2048], few: FEW };
/// The beginning of the same walk. It shows only whether the rest is worth making.
pub const GLANCE: Length = Length { legs: &[12], few: 10 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Walker {
    /// Takes the legal decision that it has tried least in each position.
    Thorough,
    /// The game's own.
    Bot,
}

pub enum Prospect {
    /// To a result, or to more than a few positions.
    Open,
    Unknown,
    Closed(Trap),
}

pub struct Trap {
    pub failure: Box<Failure>,
    /// Whether the walk was caught from its first position on.
    pub is_at_hand: bool,
}

pub struct Playout<'a> {
    trace: &'a Trace,
    from: usize,
    walker: Walker,
    here: Observation,
    pub made: Vec<Json>,
    /// The one before each decision made.
    positions: Vec<Departures>,
}

/// How often each legal decision has been made at each position of a leg.
type Tries = BTreeMap<Departures, BTreeMap<Json, usize>>;

impl<'a> Playout<'a> {
    pub fn new(trace: &'a Trace, from: usize, walker: Walker) -> Self {
        let here = trace.seen[from].clone();
        Self { trace, from, walker, here, made: Vec::new(), positions: Vec::new() }
    }

    pub fn go(&mut self, session: &mut Session, length: Length) -> Checking<Prospect> {
        let (trace, mut random) = (self.trace, Random::new(0, 0));
        let restored = session.restore(&trace.play.start, &trace.steps()[..self.from]);
        trace.at(self.from, "starting again").agrees(restored)?;
        let (mut counted, mut tries) = (BTreeSet::new(), Tries::new());
        for &leg in length.legs {
            tries.clear();
            for _ in 0..leg {
                let here = position(&trace.engine.rules, &trace.seen[self.from], &self.here);
                let tried = tries.entry(without(&counted, &here)).or_default();
                let decision = match (self.walker, self.here.legal()) {
                    (Walker::Bot, _) => {
                        let spot = trace.at(self.from, "playing on with the game's own bot");
                        spot.answer(session.suggest(random.engine_seed()))?
                    }
                    (_, Some([])) => return Ok(self.closed(DEAD_END, self.made.len(), "")),
                    (_, legal) => legal.and_then(|legal| least_tried(tried, legal, &mut random)),
                };
                let Some(decision) = decision else { return Ok(Prospect::Unknown) };
                self.positions.push(here);
                self.step(session, decision)?;
                if self.here.result().is_some() {
                    return Ok(Prospect::Open);
                }
            }
            counted = counters(&self.positions);
            if distinct(&counted, &self.positions[self.positions.len() - leg..]) > length.few {
                return Ok(Prospect::Open);
            }
        }
        if tries.values().flat_map(BTreeMap::values).any(|&times| times == 0) {
            return Ok(Prospect::Unknown);
        }
        let is_inside = |it: &Departures| tries.contains_key(&without(&counted, it));
        let entry = self.positions.iter().rposition(|it| !is_inside(it)).map_or(0, |at| at + 1);
        let (problem, mut proof) = match self.walker {
            Walker::Bot => (BOT_CIRCLES, format!("\nIt made {}", list(&self.made))),
            _ => (CIRCLES, format!("\nEvery legal decision was tried in all {}", tries.len())),
        };
        if !counted.is_empty() {
            proof += &format!(". Only counting up: {}", Vec::from_iter(counted).join(", "));
        }
        Ok(self.closed(problem, entry, &proof))
    }

    fn step(&mut self, session: &mut Session, decision: Json) -> Checking {
        let (trace, step) = (self.trace, Step::decision(decision.clone()));
        let answer = session.step(&step);
        self.made.push(decision);
        let who = if self.walker == Walker::Bot { "by the game's own bot" } else { "from the end" };
        let how = format!("playing on {who} with {}", list(&self.made));
        let spot = trace.at(self.from, &how);
        let place = Place::after(&self.here, &step.action, self.from);
        self.here = spot.answer(answer)?;
        let broken = find_broken_invariant(&self.here, &trace.engine.rules, || place.clone());
        broken.map_or(Ok(()), |failure| Err(spot.fail(failure)))
    }

    /// `entry` is how many decisions into the walk it is caught. A trap that the play is in has
    /// another signature than one ahead of it, so shrinking keeps the way in.
    fn closed(&self, problem: &str, entry: usize, proof: &str) -> Prospect {
        let origin = &self.trace.seen[self.from];
        let place = Place::start(Some(origin.phase()));
        let place = Place { step: self.from, decider: origin.to_act(), ..place };
        // A bot finds its own way in, so all that it is caught in is one failure.
        let lead = if entry == 0 || self.walker == Walker::Bot { "" } else { "further on, " };
        let mut failure = Failure::new(Verdict::Violated, place, &format!("{lead}{problem}"));
        // A trap may span several phases, and a play may end in any of them.
        failure.signature.phase = None;
        if entry > 0 {
            failure.message += &format!("\nThe way in: {}", list(&self.made[..entry]));
        }
        failure.message += proof;
        Prospect::Closed(Trap { failure: failure.into(), is_at_hand: entry == 0 })
    }
}

fn least_tried(
    tried: &mut BTreeMap<Json, usize>,
    legal: &[Json],
    random: &mut Random,
) -> Option<Json> {
    if tried.is_empty() {
        tried.extend(legal.iter().map(|decision| (decision.clone(), 0)));
    }
    let times = |decision: &Json| tried.get(decision).copied().unwrap_or_default();
    let fewest = legal.iter().map(times).min()?;
    let least: Vec<_> = legal.iter().filter(|&it| times(it) == fewest).cloned().collect();
    let decision = random.pick(&least)?;
    *tried.entry(decision.clone()).or_default() += 1;
    Some(decision)
}

/// The last few decisions.
fn list(decisions: &[Json]) -> String {
    const MOST: usize = 8;
    let left_out = decisions.len().saturating_sub(MOST);
    let shown: Vec<_> = decisions[left_out..].iter().map(Json::canonical).collect();
    let lead = if left_out > 0 { format!("{left_out} decisions, then ") } else { String::new() };
    lead + &shown.join(", ")
}
