//! Seeded choices of decisions, from `legal` and from the engine's own bot.

use crate::engine::{Answer, Capability, Hello, Session};
use crate::failure::{Failure, Place};
use crate::observation::Observation;
use crate::play::{Play, Step};
pub use crate::random::Random;
use crate::replay::find_broken_invariant;
use crate::{Engine, Error, Json, Result};

/// Makes the decisions of a game.
pub trait Player {
    /// The next decision of `play`, at whose end the engine stands. `None` stops play.
    fn choose(
        &mut self,
        session: &mut Session,
        play: &Play,
        position: &Observation,
    ) -> Answer<Option<Json>>;

    /// Hears what a decision led to.
    fn observe(&mut self, _before: &Observation, _decision: &Json, _after: &Observation) {}
}

/// Where both exist, half the decisions are the game's own bot's, which make progress, and half are
/// random, which go where the bot never would.
impl Player for Random {
    fn choose(
        &mut self,
        session: &mut Session,
        _: &Play,
        position: &Observation,
    ) -> Answer<Option<Json>> {
        let has_bot = session.hello()?.can(Capability::Suggest);
        match position.legal() {
            Some(legal) if !has_bot || legal.is_empty() || self.below(2) == 0 => {
                Ok(self.pick(legal))
            }
            _ => session.suggest(self.engine_seed()),
        }
    }
}

/// Whether anything says which decisions there are.
pub fn can_play(hello: &Hello, position: &Observation) -> bool {
    position.legal().is_some() || hello.can(Capability::Suggest)
}

/// The error for an engine of which [`can_play`] is false.
pub fn unplayable(engine: &Engine) -> Error {
    Error::Usage(format!(
        "the engine {} gives neither `legal` nor `suggest`, so no bot can play it. Offer one of them, or list its `decisions` in quiver.toml",
        engine.name
    ))
}

/// Plays on from the end of `play` for at most `steps` decisions, adding them to it. A failing
/// decision is added too.
pub fn play_on(
    session: &mut Session,
    play: &mut Play,
    steps: usize,
    player: &mut impl Player,
) -> Result<Option<Failure>> {
    let (engine, hello) = (session.engine().clone(), session.hello()?);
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
        if !can_play(&hello, &position) {
            return Err(unplayable(&engine));
        }
        let decision = match player.choose(session, play, &position) {
            Ok(Some(decision)) => decision,
            Ok(None) => break,
            Err(stop) => {
                let place = Place::start(Some(position.phase()));
                return failed(session, Place { step: play.steps.len(), ..place }, stop);
            }
        };
        let step = Step::decision(decision.clone());
        let answer = session.step(&step);
        let place = Place::after(&position, &step.action, play.steps.len() + 1);
        play.steps.push(step);
        let before = match answer {
            Ok(after) => std::mem::replace(&mut position, after),
            Err(stop) => return failed(session, place, stop),
        };
        player.observe(&before, &decision, &position);
        if let Some(failure) = find_broken_invariant(&position, &engine.rules, || place.clone()) {
            return Ok(Some(failure.with_log(session.log())));
        }
    }
    Ok(None)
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
