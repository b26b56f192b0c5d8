//! `dice`: the engine's own draws are in range, and no face is plainly too common or too rare.
//!
//! Each face's count is held to the Chernoff bound for a fair die. Only the draws of one line of play
//! are counted together, since two cases may share a seed, and so their dice.

use std::collections::BTreeMap;

use quiver_replay::bot::{self, Player, Random};
use quiver_replay::engine::{Answer, Session};
use quiver_replay::play::{Action, Start};
use quiver_replay::{Error, Json, Observation, Play, shapes};

use super::Reach;
use super::trace::{Checking, Counts, Trace};

/// A fair die comes out this uneven less than once in so many tries.
const LOADED: f64 = 1e10;
/// Odds that are worth more draws.
const DOUBTFUL: f64 = 500.0;
/// Enough to miss one face of six.
const WANTED_DRAWS: usize = 150;
/// The most decisions played for more draws, with and without a doubt to settle.
const MOST_DECISIONS: usize = 2000;
const MOST_WITHOUT_DOUBT: usize = 300;

pub(super) fn check(
    trace: &Trace,
    session: &mut Session,
    reach: Reach,
    counts: &mut Counts,
) -> Checking {
    let own = trace.without_rolls(session)?.unwrap_or(trace);
    let mut draws = Draws::default();
    for (step, seen) in own.seen.iter().enumerate() {
        if let Some(roll) = seen.rolls().iter().find(|roll| Roll::is_out_of_range(roll)) {
            let spot = own.at(step, "with the engine's own dice");
            let mut failure = spot.violation("a die shows a face that it does not have");
            failure.message += &format!("\n{roll}. The faces are 1 to `sides`");
            return Err(spot.fail(failure));
        }
    }
    standing_steps(own).into_iter().for_each(|step| draws.add(&own.seen[step]));
    let mut sampler = Sampler { draws, reach, random: Random::new(0, 0), decisions: 0 };
    sampler.play_on(session, own)?;
    counts.compared += sampler.draws.count();
    match sampler.draws.most_uneven().filter(|uneven| uneven.log_odds > LOADED.ln()) {
        None => Ok(()),
        Some(Uneven { die: Die { sides, purpose }, face, times, of, .. }) => {
            let spot = own.at(own.steps().len(), "with the engine's own dice");
            let mut failure = spot.violation("a die is loaded");
            let purpose = purpose.map(|it| format!(" for {it}")).unwrap_or_default();
            failure.message += &format!(
                "\nThe die of {sides} sides{purpose} showed {face} in {times} of {of} draws"
            );
            failure.signature.phase = None;
            Err(spot.fail(failure))
        }
    }
}

/// The steps that no undo took back. A decision that is made again draws the same dice again.
fn standing_steps(trace: &Trace) -> Vec<usize> {
    let mut standing = vec![0];
    for (number, step) in (1..).zip(trace.steps()) {
        match step.action {
            Action::Decision(_) => standing.push(number),
            Action::Undo => standing.truncate(standing.len().saturating_sub(1)),
        }
    }
    standing
}

struct Roll {
    sides: i128,
    face: i128,
}

impl Roll {
    fn read(roll: &Json) -> Option<Self> {
        let number = |name| roll.get(name)?.as_integer();
        Some(Self { sides: number("sides")?, face: number("value")? })
    }

    fn is_out_of_range(roll: &Json) -> bool {
        Self::read(roll).is_some_and(|roll| !(1..=roll.sides).contains(&roll.face))
    }
}

/// With no purpose, it stands for all dice of that many sides.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Die {
    sides: i128,
    purpose: Option<String>,
}

/// How often each die has shown each face.
#[derive(Default)]
struct Draws(BTreeMap<Die, BTreeMap<i128, usize>>);

struct Uneven {
    die: Die,
    face: i128,
    times: usize,
    of: usize,
    /// The logarithm of the odds against a fair die doing this with any face.
    log_odds: f64,
}

impl Draws {
    fn add(&mut self, seen: &Observation) {
        for roll in seen.rolls() {
            let Some(Roll { sides, face }) = Roll::read(roll) else { continue };
            for purpose in [None].into_iter().chain(roll.get("for").map(shapes::form).map(Some)) {
                let faces = self.0.entry(Die { sides, purpose }).or_default();
                *faces.entry(face).or_default() += 1;
            }
        }
    }

    fn count(&self) -> usize {
        let pooled = self.0.iter().filter(|(die, _)| die.purpose.is_none());
        pooled.flat_map(|(_, faces)| faces.values()).sum()
    }

    fn most_uneven(&self) -> Option<Uneven> {
        let each_face = self.0.iter().filter(|(die, _)| die.sides > 1).flat_map(|(die, faces)| {
            let of = faces.values().sum();
            let unseen = (1..=die.sides).find(|face| !faces.contains_key(face));
            let counts = faces.iter().map(|(&face, &times)| (face, times));
            counts.chain(unseen.map(|face| (face, 0))).map(move |(face, times)| {
                (log_odds(die.sides as f64, times as f64, of as f64), die, face, times, of)
            })
        });
        let (log_odds, die, face, times, of) = each_face.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Uneven { die: die.clone(), face, times, of, log_odds })
    }
}

/// The draws times the Kullback-Leibler divergence, less an allowance for trying both tails of
/// every face.
fn log_odds(sides: f64, times: f64, draws: f64) -> f64 {
    let term = |seen: f64, fair: f64| if seen > 0.0 { seen * (seen / fair).ln() } else { 0.0 };
    let fair = draws / sides;
    term(times, fair) + term(draws - times, draws - fair) - (2.0 * sides).ln()
}

/// Plays for more draws.
struct Sampler {
    draws: Draws,
    reach: Reach,
    random: Random,
    decisions: usize,
}

impl Sampler {
    fn wants_more(&self) -> bool {
        match self.draws.most_uneven().map_or(0.0, |uneven| uneven.log_odds) {
            odds if odds > LOADED.ln() => false,
            odds if odds > DOUBTFUL.ln() => self.decisions < MOST_DECISIONS,
            _ => {
                self.reach == Reach::Far
                    && self.draws.count() < WANTED_DRAWS
                    && self.decisions < MOST_WITHOUT_DOUBT
            }
        }
    }

    /// From the end of the play, and then in new games of its setup.
    fn play_on(&mut self, session: &mut Session, own: &Trace) -> Checking {
        let mut play = own.play.up_to(own.steps().len());
        while self.wants_more() {
            match bot::play_on(session, &mut play, usize::MAX, self) {
                Ok(None) => {}
                // Only the dice are under test here, and no bot may be able to play.
                Ok(Some(_)) | Err(Error::Usage(_)) => break,
                Err(error) => return Err(error.into()),
            }
            let Start::Setup { setup, .. } = play.start else { break };
            play = Play::new(Start::setup(setup, self.random.engine_seed()));
            self.decisions += 1;
        }
        Ok(())
    }
}

impl Player for Sampler {
    fn choose(
        &mut self,
        session: &mut Session,
        play: &Play,
        position: &Observation,
    ) -> Answer<Option<Json>> {
        if play.steps.is_empty() && self.decisions > 0 {
            self.draws.add(position);
        }
        if self.wants_more() { self.random.choose(session, play, position) } else { Ok(None) }
    }

    fn observe(&mut self, _: &Observation, _: &Json, after: &Observation) {
        self.decisions += 1;
        self.draws.add(after);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of draws after which a die is first called loaded, if it is within 600.
    fn caught_after(sides: i128, mut draw: impl FnMut() -> usize) -> Option<usize> {
        let (mut draws, die) = (Draws::default(), Die { sides, purpose: None });
        (1..=600).find(|_| {
            *draws.0.entry(die.clone()).or_default().entry(draw() as i128).or_default() += 1;
            draws.most_uneven().is_some_and(|uneven| uneven.log_odds > LOADED.ln())
        })
    }

    #[test]
    fn a_fair_die_is_never_called_loaded_however_often_it_is_looked_at() {
        for (stream, sides) in (0..200).zip([2, 3, 6, 20].into_iter().cycle()) {
            let mut random = Random::new(1, stream);
            assert_eq!(caught_after(sides as i128, || 1 + random.below(sides)), None);
        }
    }

    #[test]
    fn a_stuck_face_and_a_missing_one_are_caught() {
        let mut random = Random::new(1, 0);
        assert_eq!(caught_after(6, || 6), Some(15));
        assert!(caught_after(6, || 1 + random.below(5)).is_some_and(|n| n <= WANTED_DRAWS));
        assert!(caught_after(6, || (1 + random.below(10)).min(6)).is_some());
    }
}
