//! How a rollout chooses its next move.

use super::Rollout;
use crate::audit::ask_bot;
use crate::explore::choice::{self, Dice};
use crate::explore::findings::Lead;
use crate::explore::heading::Navigator;
use crate::explore::route::{Move, mix};
use quiver_replay::bot::unplayable;
use quiver_replay::engine::Capability;
use quiver_replay::play::Action;
use quiver_replay::{Json, Observation, Result};

impl Rollout<'_> {
    /// Chooses again, a few times, if the choice is likely to hang: each hang costs a whole timeout.
    pub(super) fn choose(&mut self) -> Result<Option<Move>> {
        const ATTEMPTS: usize = 8;
        for attempt in 0..ATTEMPTS {
            let Some((decision, bot)) = self.choose_once(attempt)? else { break };
            let record = self.hazard(&decision).and_then(|key| self.known.hazards.get(&key));
            let is_shunned = record.is_some_and(|&(hung, survived)| {
                self.random.below(hung * hung + survived + 1) < hung * hung
            });
            if !is_shunned {
                let action = Action::Decision(decision);
                return Ok(Some(Move { action, rolls: self.dice().into_iter().collect(), bot }));
            }
        }
        Ok(None)
    }

    /// A decision, and the seed with which the bot was asked if it was.
    fn choose_once(&mut self, attempt: usize) -> Result<Option<(Json, Option<i128>)>> {
        let (position, style) = (self.position.clone(), self.plan.style);
        let has_bot = self.known.hello.can(Capability::Suggest);
        let legal = match position.legal() {
            None if !has_bot => return Err(unplayable(self.session.engine())),
            legal => legal,
        };
        let clues = self.navigator.as_ref().and_then(Navigator::clues);
        let in_turn = |legal, turn| match clues.zip(self.plan.waypoint()) {
            Some((clues, waypoint)) => choice::by_clues(legal, turn, clues, waypoint as u64),
            None => choice::in_turn(legal, turn),
        };
        if let Some(((_, rollouts), legal)) = self.plan.source.zip(legal)
            && self.play.length == self.plan.from.play.length
            && let Some(decision) = in_turn(legal, rollouts as usize + attempt)
        {
            return Ok(Some((decision, None)));
        }
        let asks = has_bot && (legal.is_none() || style.asks_the_bot(&mut self.random));
        let bot = asks.then(|| self.random.engine_seed());
        if let Some(seed) = bot {
            match ask_bot(self.session, seed, &position, self.play.length)? {
                Ok(Some(decision)) => return Ok(Some((decision, bot))),
                Ok(None) => {}
                Err(failure) => {
                    self.result.leads.push(Lead { bot, ..Lead::new(*failure, self.route()) });
                    return Ok(None);
                }
            }
        }
        let (legal, archive) = (legal.unwrap_or_default(), self.known.archive);
        let picked = style.pick(legal, position.phase(), archive, clues, &mut self.random);
        Ok(picked.map(|decision| (decision, bot)))
    }

    /// Faces to supply. The engine drops those that it does not need or that are out of range.
    fn dice(&mut self) -> Vec<Json> {
        const DICE: usize = 4;
        if self.plan.style.dice == Dice::Own || !self.known.hello.can(Capability::Rolls) {
            return Vec::new();
        }
        (0..DICE).map(|_| Json::Int(1 + self.random.below(self.sides) as i64)).collect()
    }

    /// The key of a decision here, if it has hung the engine before.
    pub(super) fn hazard(&self, decision: &Json) -> Option<u64> {
        let hazards = self.known.hazards;
        let key = (!hazards.is_empty()).then(|| hazard(&self.position, decision));
        key.filter(|key| hazards.contains_key(key))
    }
}

pub(super) fn hazard(position: &Observation, decision: &Json) -> u64 {
    mix(mix(0, position.phase()), decision.canonical())
}
