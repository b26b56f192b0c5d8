//! `ending`: play is not caught in a few positions with no way to a result.
//!
//! It plays on from the end of a play, always by the decision least tried at that position. Dice and
//! hidden counters may open a way out at any time, so only a long walk is taken as proof.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::choices::dead_end;
use super::trace::{Checking, Counts, Trace, logged};
use super::{Check, audit};
use quiver_replay::bot::Random;
use quiver_replay::compare::Rules;
use quiver_replay::engine::Session;
use quiver_replay::failure::{Failure, Place, Verdict};
use quiver_replay::play::Step;
use quiver_replay::recording::Recording;
use quiver_replay::replay::find_broken_invariant;
use quiver_replay::{Engine, Json, Observation, Result};

/// The most positions that count as a few.
const FEW: usize = 200;
/// The legs of the walk, in decisions. It ends after any leg that meets more than a few positions.
const LEGS: [usize; 5] = [256, 256, 512, 1024, 2048];

const CIRCLES: &str = "play goes round in a few positions, with no way to a result";
const DEAD_END: &str = "nothing is legal, and there is no result";

/// A position, as the values in which it differs from the one where the walk began.
type Position = BTreeMap<String, Option<Json>>;

fn position(rules: &Rules, origin: &Observation, seen: &Observation) -> Position {
    let changes = rules.compare(&origin.without_rolls(), &seen.without_rolls()).changes;
    changes.into_iter().map(|change| (change.path, change.actual)).collect()
}

/// The paths of numbers that never fall and keep rising, such as that of the round.
fn counters(positions: &[Position]) -> BTreeSet<String> {
    let Some(last) = positions.last() else { return BTreeSet::new() };
    let counts_up = |path: &&String| {
        let number = |position: &Position| position.get(*path)?.as_ref()?.as_integer();
        let values: Vec<_> = positions.iter().map(number).collect();
        values.is_sorted() && values[values.len() / 2] < values[values.len() - 1]
    };
    last.keys().filter(counts_up).cloned().collect()
}

fn without(counters: &BTreeSet<String>, position: &Position) -> Position {
    let mut rest = position.clone();
    rest.retain(|path, _| !counters.contains(path));
    rest
}

/// Why a recorded game can never end, if it is caught in a few positions.
pub fn endlessness(engine: &Arc<Engine>, recording: &Recording) -> Result<Option<Failure>> {
    let (mut cursor, steps) = (recording.expected.cursor(), recording.expected.steps());
    let latest = (steps / 2).max(steps.saturating_sub(2 * FEW))..steps;
    let latest = latest.map(|step| cursor.observation(step)).collect::<Result<Vec<_>>>()?;
    if !looks_caught(&engine.rules, &latest) {
        return Ok(None);
    }
    Ok(audit(engine, Check::Ending, &recording.play)?.failure.filter(is_caught))
}

/// Whether the second half of a game goes round in circles, or ends with nothing to do. It spares
/// most games the walk.
fn looks_caught(rules: &Rules, second_half: &[Observation]) -> bool {
    let Some(last) = second_half.last().filter(|last| last.result().is_none()) else {
        return false;
    };
    let latest = &second_half[second_half.len().saturating_sub(2 * FEW)..];
    let positions: Vec<_> = latest.iter().map(|seen| position(rules, &latest[0], seen)).collect();
    let counters = counters(&positions);
    let distinct: BTreeSet<_> = positions.iter().map(|it| without(&counters, it)).collect();
    2 * distinct.len() <= positions.len() || dead_end(last, 0).is_some()
}

/// Whether a failure of this check says that the play is caught where it ends.
fn is_caught(failure: &Failure) -> bool {
    [CIRCLES, DEAD_END].iter().any(|problem| failure.message.starts_with(problem))
}

pub(super) fn check(trace: &Trace, session: &mut Session, counts: &mut Counts) -> Checking {
    let (end, last) = (trace.steps().len(), &trace.seen[trace.steps().len()]);
    if last.result().is_some() {
        counts.compared += 1;
        return Ok(());
    }
    // Without a list of decisions, nothing shows that every way out was tried.
    if trace.failure.is_some() || last.legal().is_none() {
        counts.skipped += 1;
        return Ok(());
    }
    let restored = session.restore(&trace.play.start, trace.steps());
    logged(session, trace.at(end, "starting again").agrees(restored))?;
    let mut walk = Walk { trace, here: last.clone(), made: Vec::new(), positions: Vec::new() };
    let verdict = walk.go(session);
    match logged(session, verdict)? {
        Way::Open => counts.compared += walk.made.len(),
        Way::Unknown => counts.skipped += 1,
        Way::Closed(failure) => {
            counts.compared += walk.made.len() + 1;
            return Err((*failure).into());
        }
    }
    Ok(())
}

enum Way {
    /// To a result, or to more than a few positions.
    Open,
    Unknown,
    Closed(Box<Failure>),
}

struct Walk<'a> {
    trace: &'a Trace,
    here: Observation,
    made: Vec<Json>,
    /// The one before each decision made.
    positions: Vec<Position>,
}

/// How often each legal decision has been made at each position of a leg.
type Tries = BTreeMap<Position, BTreeMap<Json, usize>>;

impl Walk<'_> {
    fn go(&mut self, session: &mut Session) -> Checking<Way> {
        let (trace, mut random) = (self.trace, Random::new(0, 0));
        let (end, rules) = (trace.steps().len(), &trace.engine.rules);
        let (mut counted, mut tries) = (BTreeSet::new(), Tries::new());
        for leg in LEGS {
            tries.clear();
            for _ in 0..leg {
                let here = position(rules, &trace.seen[end], &self.here);
                let Some(legal) = self.here.legal() else { return Ok(Way::Unknown) };
                let fresh = || legal.iter().map(|decision| (decision.clone(), 0)).collect();
                let tried = tries.entry(without(&counted, &here)).or_insert_with(fresh);
                let Some(decision) = least_tried(tried, legal, &mut random) else {
                    return Ok(self.closed(DEAD_END, self.made.len()));
                };
                self.positions.push(here);
                self.step(session, decision)?;
                if self.here.result().is_some() {
                    return Ok(Way::Open);
                }
            }
            counted = counters(&self.positions);
            let met = self.positions[self.positions.len() - leg..].iter();
            if met.map(|it| without(&counted, it)).collect::<BTreeSet<_>>().len() > FEW {
                return Ok(Way::Open);
            }
        }
        if tries.values().flat_map(BTreeMap::values).any(|&times| times == 0) {
            return Ok(Way::Unknown);
        }
        let is_inside = |it: &Position| tries.contains_key(&without(&counted, it));
        let entry = self.positions.iter().rposition(|it| !is_inside(it)).map_or(0, |at| at + 1);
        let mut way = self.closed(CIRCLES, entry);
        if let Way::Closed(failure) = &mut way {
            failure.message += &format!("\nEvery legal decision was tried in all {}", tries.len());
            if !counted.is_empty() {
                failure.message +=
                    &format!(". Only counting up: {}", Vec::from_iter(counted).join(", "));
            }
        }
        Ok(way)
    }

    fn step(&mut self, session: &mut Session, decision: Json) -> Checking {
        let (trace, step) = (self.trace, Step::decision(decision.clone()));
        let (end, answer) = (trace.steps().len(), session.step(&step));
        self.made.push(decision);
        let how = format!("playing on from the end with {}", list(&self.made));
        let spot = trace.at(end, &how);
        let place = Place::after(&self.here, &step.action, end);
        self.here = spot.answer(answer)?;
        let broken = find_broken_invariant(&self.here, &trace.engine.rules, || place.clone());
        broken.map_or(Ok(()), |failure| Err(spot.fail(failure)))
    }

    /// `entry` is how many decisions after the end of the play it is caught. A trap that the play
    /// is in has another signature than one ahead of it, so shrinking keeps the way in.
    fn closed(&self, problem: &str, entry: usize) -> Way {
        let (end, last) = (self.trace.steps().len(), &self.trace.seen[self.trace.steps().len()]);
        let place = Place { step: end, decider: last.to_act(), ..Place::start(Some(last.phase())) };
        let lead = if entry == 0 { "" } else { "further on, " };
        let mut failure = Failure::new(Verdict::Violated, place, &format!("{lead}{problem}"));
        // A trap may span several phases, and a play may end in any of them.
        failure.signature.phase = None;
        if entry > 0 {
            failure.message += &format!("\nThe way in: {}", list(&self.made[..entry]));
        }
        Way::Closed(failure.into())
    }
}

fn least_tried(
    tried: &mut BTreeMap<Json, usize>,
    legal: &[Json],
    random: &mut Random,
) -> Option<Json> {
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
