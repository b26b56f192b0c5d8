//! Seeded choices of decisions, from `legal` and from the engine's own bot.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::engine::{Answer, Capability, Session};
use crate::failure::{Failure, Place};
use crate::observation::Observation;
use crate::play::{Play, Step};
use crate::replay::find_broken_invariant;
use crate::{Error, Json, Result};

/// A generator whose numbers depend on nothing but its seed, in every release.
#[derive(Debug, Clone)]
pub struct Random(Pcg64Mcg);

impl Random {
    /// One of many independent streams of a seed, so that no game depends on which worker plays it.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg64Mcg::new(xxh3_128_with_seed(&stream.to_le_bytes(), seed)))
    }

    /// A number from 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A seed for an engine: 1 ≤ N < 2³¹.
    pub fn engine_seed(&mut self) -> i128 {
        1 + self.below(i32::MAX as usize) as i128
    }

    /// One of the decisions, whatever order the engine lists them in.
    pub fn pick(&mut self, decisions: &[Json]) -> Option<Json> {
        let mut decisions: Vec<&Json> = decisions.iter().collect();
        let rank = self.below(decisions.len());
        (!decisions.is_empty()).then(|| (*decisions.select_nth_unstable(rank).1).clone())
    }
}

/// Plays on from the end of `play` for at most `steps` decisions, adding them to it. A failing
/// decision is added too.
pub fn play_on(
    session: &mut Session,
    play: &mut Play,
    steps: usize,
    random: &mut Random,
) -> Result<Option<Failure>> {
    let engine = session.engine().clone();
    let has_bot = session.hello()?.can(Capability::Suggest);
    let failed = |session: &mut Session, place, stop| {
        Ok(Some(Failure::stopped(place, stop)?.with_log(session.log())))
    };
    let mut position = match session.restore(&play.start, &play.steps) {
        Ok(position) => position,
        Err(stop) => return failed(session, Place::start(None), stop),
    };
    for _ in 0..steps {
        if position.result().is_some() {
            break;
        }
        if position.legal().is_none() && !has_bot {
            return Err(Error::Usage(format!(
                "the engine {} gives neither `legal` nor `suggest`, so no bot can play it. Offer one of them, or make cases of play files with `quiver add`",
                engine.name
            )));
        }
        let step = match choose(session, &position, has_bot, random) {
            Ok(Some(decision)) => Step::decision(decision),
            Ok(None) => break,
            Err(stop) => {
                return failed(
                    session,
                    Place { step: play.steps.len(), ..Place::start(Some(position.phase())) },
                    stop,
                );
            }
        };
        let answer = session.step(&step);
        let place = Place::after(&position, &step.action, play.steps.len() + 1);
        play.steps.push(step);
        position = match answer {
            Ok(next) => next,
            Err(stop) => return failed(session, place, stop),
        };
        if let Some(failure) = find_broken_invariant(&position, &engine.rules, || place.clone()) {
            return Ok(Some(failure.with_log(session.log())));
        }
    }
    Ok(None)
}

/// Where both exist, half the decisions are the bot's, which make progress, and half are random,
/// which go where the bot never would.
fn choose(
    session: &mut Session,
    position: &Observation,
    has_bot: bool,
    random: &mut Random,
) -> Answer<Option<Json>> {
    match position.legal() {
        Some(legal) if !has_bot || legal.is_empty() || random.below(2) == 0 => {
            Ok(random.pick(legal))
        }
        _ => session.suggest(random.engine_seed()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_same_numbers_in_every_release() {
        let mut random = Random::new(7, 1);
        assert_eq!([random.engine_seed(), random.below(1000) as i128], [886633409, 76]);
    }

    #[test]
    fn the_order_of_legal_decisions_does_not_matter() {
        let (rising, falling) = ([1, 2, 3, 4].map(Json::Int), [4, 3, 2, 1].map(Json::Int));
        for stream in 0..20 {
            assert_eq!(Random::new(1, stream).pick(&rising), Random::new(1, stream).pick(&falling));
        }
    }
}
