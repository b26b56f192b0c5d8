//! `refusal`: a decision that is not in `legal` is refused, and the game goes on as if it had not
//! been tried.
//!
//! The decisions to try come from the rest of the corpus, which a play alone does not have. So a
//! failure names the one to blame, and a play whose header has it under `tries` tries only that.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use super::trace::{Checking, Counts, Halt, Trace, follow, logged};
use quiver_replay::bot::Random;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::{Session, Stop};
use quiver_replay::failure::{Failure, Place, Verdict};
use quiver_replay::play::{Action, Step};
use quiver_replay::{Json, Observation, Play, shapes};

const TRIES: &str = "tries";

/// Notes in a play's header the decision that a failure blames, if it blames one.
pub fn note_tried(play: &mut Play, failure: &Failure) {
    if let Some(decision) = &failure.tried {
        play.notes.edit([(TRIES, Some(Json::array([decision.clone()])))]);
    }
}

/// A sample of the decisions that were right somewhere, by their kind.
#[derive(Debug, Default)]
pub struct Decisions(BTreeMap<String, Vec<Json>>);

impl Decisions {
    /// Those of these cases. One that cannot be read fails when its own turn comes.
    pub fn made_in<'a>(cases: impl IntoIterator<Item = &'a CaseFile>) -> Self {
        let plays = cases.into_iter().filter_map(|case| case.read_play().ok());
        Self::of(plays.flat_map(|play| play.steps).filter_map(|step| decision_of(&step).cloned()))
    }

    /// Keeps those of each kind with the least hashes, so that memory is bounded.
    fn of(decisions: impl Iterator<Item = Json>) -> Self {
        const MOST: usize = 500;
        let mut kinds = BTreeMap::<_, BTreeMap<_, _>>::new();
        for decision in decisions {
            let sample = kinds.entry(shapes::kind(&decision)).or_default();
            sample.insert(xxh3_64(decision.canonical().as_bytes()), decision);
            if sample.len() > MOST {
                sample.pop_last();
            }
            if kinds.len() > MOST {
                kinds.pop_last();
            }
        }
        Self(
            kinds
                .into_iter()
                .map(|(kind, sample)| (kind, sample.into_values().collect()))
                .collect(),
        )
    }

    fn like(&self, decision: &Json) -> &[Json] {
        self.0.get(&shapes::kind(decision)).map_or(&[], Vec::as_slice)
    }

    fn of_any_kind(&self, random: &mut Random) -> &[Json] {
        self.0.values().nth(random.below(self.0.len())).map_or(&[], Vec::as_slice)
    }
}

fn decision_of(step: &Step) -> Option<&Json> {
    if let Action::Decision(decision) = &step.action { Some(decision) } else { None }
}

/// A decision to try at the position of a step.
type Try = (usize, Json);

pub(super) fn check(
    trace: &Trace,
    session: &mut Session,
    corpus: &Decisions,
    counts: &mut Counts,
) -> Checking {
    let noted = trace.play.notes.get(TRIES).and_then(Json::as_array);
    let mut check = |trace: &Trace, session: &mut Session, dice: &str| {
        let tries = noted.map_or_else(|| draw(trace, corpus), |noted| everywhere(trace, noted));
        counts.skipped += trace.seen.iter().filter(|seen| seen.legal().is_none()).count();
        let mut prober = Prober { trace, session, dice };
        match prober.pass(&tries, counts) {
            Err(Halt::Failed(failure)) if noted.is_none() => prober.blame(&tries, *failure),
            checked => checked,
        }
    };
    check(trace, session, "")?;
    // Stored rolls would hide a refusal that draws from the generator.
    let bare = trace.without_rolls(session)?;
    bare.map_or(Ok(()), |bare| check(bare, session, ", without stored rolls"))
}

fn forbids(position: &Observation, decision: &Json) -> bool {
    position.legal().is_some_and(|legal| !legal.contains(decision))
}

fn everywhere(trace: &Trace, decisions: &[Json]) -> Vec<Try> {
    let at = |step| decisions.iter().map(move |decision| (step, decision.clone()));
    let all = (0..trace.seen.len()).flat_map(at);
    all.filter(|(step, decision)| forbids(&trace.seen[*step], decision)).collect()
}

/// A few for each position. Those that are nearly legal get furthest into the rules before they are
/// refused, so most are like a legal one, or were legal a moment before or after.
fn draw(trace: &Trace, corpus: &Decisions) -> Vec<Try> {
    const DRAWS: usize = 8;
    const NEARBY: usize = 4;
    let own = Decisions::of(trace.steps().iter().filter_map(decision_of).cloned());
    let mut tries = Vec::new();
    for (step, position) in trace.seen.iter().enumerate() {
        let Some(legal) = position.legal() else { continue };
        let random = &mut Random::new(0, step as u64);
        let nearby = (step + random.below(2 * NEARBY + 1)).saturating_sub(NEARBY);
        let next = trace.steps().get(step).and_then(decision_of);
        let last = step.checked_sub(1).and_then(|at| decision_of(&trace.play.steps[at]));
        let mut nearly: Vec<Json> =
            trace.seen.get(nearby).and_then(Observation::legal).unwrap_or_default().to_vec();
        // Engines list `legal` in any order, and the draw must not depend on it.
        nearly.sort();
        let sources = [
            last.map_or(&[][..], std::slice::from_ref),
            &nearly,
            next.map_or(&[][..], |next| corpus.like(next)),
            random.pick(legal).map_or(&[][..], |other| corpus.like(&other)),
            corpus.of_any_kind(random),
            own.of_any_kind(random),
        ];
        let mut drawn = BTreeSet::new();
        for source in sources {
            let mut draws = (0..DRAWS).filter_map(|_| source.get(random.below(source.len())));
            drawn.extend(draws.find(|&it| forbids(position, it) && !drawn.contains(it)).cloned());
        }
        tries.extend(drawn.into_iter().map(|decision| (step, decision)));
    }
    tries
}

struct Prober<'a> {
    trace: &'a Trace,
    session: &'a mut Session,
    /// Ends each message.
    dice: &'a str,
}

impl Prober<'_> {
    /// Plays the whole game, with these tries on the way.
    fn pass(&mut self, tries: &[Try], counts: &mut Counts) -> Checking {
        let (trace, mut tries) = (self.trace, tries.iter().peekable());
        let mut how = format!("starting again{}", self.dice);
        for step in 0..trace.seen.len() {
            follow(self.session, trace.at(step, &how))?;
            while let Some((_, decision)) = tries.next_if(|(at, _)| *at == step) {
                counts.compared += 1;
                self.attempt(step, decision)?;
                how = format!("after {decision} was refused at step {step}{}", self.dice);
            }
        }
        Ok(())
    }

    fn attempt(&mut self, step: usize, decision: &Json) -> Checking {
        let attempt = Step::decision(decision.clone());
        let place = Place::after(&self.trace.seen[step], &attempt.action, step);
        let mut failure = match self.session.step(&attempt) {
            Err(Stop::Refused(_)) => return Ok(()),
            Err(stop) => Failure::stopped(place, stop)?,
            Ok(_) => Failure::new(Verdict::Violated, place, "it was accepted"),
        };
        failure.message =
            format!("trying a decision that is not in `legal`{}: {}", self.dice, failure.message);
        logged(self.session, Err(failure.into()))
    }

    /// Finds the latest try that the failure needs, and fails as a play that notes it would.
    fn blame(&mut self, tries: &[Try], failure: Failure) -> Checking {
        let tries = &tries[..tries.partition_point(|(step, _)| *step <= failure.step)];
        let (mut failing, mut passing) = (0, tries.len());
        while passing - failing > 1 {
            let middle = (failing + passing) / 2;
            match self.failure_of(&tries[middle..])? {
                Some(again) if again.step <= failure.step => failing = middle,
                _ => passing = middle,
            }
        }
        let Some((_, culprit)) = tries.get(failing) else { return Err(failure.into()) };
        let alone = self.failure_of(&everywhere(self.trace, std::slice::from_ref(culprit)))?;
        let blamed = alone.map(|alone| Failure { tried: Some(culprit.clone()), ..alone });
        Err(blamed.unwrap_or(failure).into())
    }

    fn failure_of(&mut self, tries: &[Try]) -> Checking<Option<Failure>> {
        match self.pass(tries, &mut Counts::default()) {
            Err(Halt::Failed(failure)) => Ok(Some(*failure)),
            passed => passed.map(|()| None),
        }
    }
}
