//! A player that looks one decision ahead, for kinds of step that the corpus lacks.
//!
//! Decisions are tried in another process, from a save. The game itself goes straight on, so its play
//! replays even if saves are lossy or hold no generator.

use std::collections::BTreeMap;
use std::sync::Arc;

use quiver_replay::bot::{Player, Random};
use quiver_replay::cursor::{Cursor, Lost, Position};
use quiver_replay::engine::{Answer, Session, Stop};
use quiver_replay::play::{Start, Step};
use quiver_replay::{Engine, Json, Observation, Play, shapes};

use super::{StepKind, StepKinds};

/// Decisions tried at one position. A try costs a load and a step.
const TRIES: usize = 4;
/// A refused save costs a replay, so one play is asked for only so many.
const MOST_REFUSALS: usize = 8;

/// For [`play_on`](quiver_replay::bot::play_on). It adds the kinds of step that it makes to `known`.
pub struct Scout<'a> {
    known: &'a mut StepKinds,
    random: Random,
    engine: Arc<Engine>,
    trials: Session,
    refusals: usize,
    /// How often each form of decision has been tried.
    tried: BTreeMap<String, usize>,
}

impl<'a> Scout<'a> {
    pub fn new(engine: &Arc<Engine>, known: &'a mut StepKinds, random: Random) -> Self {
        let (engine, trials) = (engine.clone(), Session::new(engine));
        Self { known, random, engine, trials, refusals: 0, tried: BTreeMap::new() }
    }

    /// Decisions of different forms: first the kinds that the corpus lacks, then the least tried.
    fn candidates(&mut self, session: &mut Session, position: &Observation) -> Answer<Vec<Json>> {
        let mut listed = position.legal().unwrap_or_default().to_vec();
        for _ in (0..TRIES).filter(|_| position.legal().is_none()) {
            listed.extend(session.suggest(self.random.engine_seed())?);
        }
        let mut forms = BTreeMap::<_, Vec<_>>::new();
        listed.into_iter().for_each(|it| forms.entry(shapes::form(&it)).or_default().push(it));
        let mut ranked = Vec::new();
        for (form, decisions) in forms {
            let Some(decision) = self.random.pick(&decisions) else { continue };
            let is_known = !self.known.lacks(&StepKind::of_decision(&decision));
            let tried = self.tried.get(&form).copied();
            ranked.push((is_known, tried, self.random.engine_seed(), decision));
        }
        ranked.sort();
        Ok(ranked.into_iter().take(TRIES).map(|(.., decision)| decision).collect())
    }

    fn save(&mut self, session: &mut Session, play: &Play) -> Answer<Option<Start>> {
        if self.refusals >= MOST_REFUSALS {
            return Ok(None);
        }
        let save = Cursor::default().save(session, &Position::after(&play.start, &play.steps));
        let save = save.map_err(|lost| match lost {
            Lost::Stopped(stop) => stop,
            Lost::Differs(change) => Stop::Crashed(change),
        })?;
        self.refusals += usize::from(save.is_none());
        Ok(save.map(|save| save.start))
    }

    /// Whether a decision shows a new kind of step. Trouble is for the game itself to meet.
    fn shows_news(
        &mut self,
        save: &Start,
        position: &Observation,
        decision: &Json,
    ) -> Answer<bool> {
        *self.tried.entry(shapes::form(decision)).or_default() += 1;
        match self.trials.restore(save, &[Step::decision(decision.clone())]) {
            Ok(after) => {
                let kinds = StepKind::of_step(&self.engine.rules, position, decision, &after);
                Ok(kinds.iter().any(|kind| self.known.lacks(kind)))
            }
            Err(Stop::Abort(error)) => Err(error.into()),
            Err(_) => Ok(false),
        }
    }
}

impl Player for Scout<'_> {
    fn choose(
        &mut self,
        session: &mut Session,
        play: &Play,
        position: &Observation,
    ) -> Answer<Option<Json>> {
        let mut candidates = self.candidates(session, position)?;
        let Some(first) = candidates.first() else { return Ok(None) };
        let is_new = self.known.lacks(&StepKind::of_decision(first));
        if is_new || (candidates.len() == 1 && position.legal().is_none()) {
            return Ok(Some(candidates.swap_remove(0)));
        }
        if position.legal().is_none_or(|legal| legal.len() > 1)
            && let Some(save) = self.save(session, play)?
        {
            for decision in &candidates {
                if self.shows_news(&save, position, decision)? {
                    return Ok(Some(decision.clone()));
                }
            }
        }
        match position.legal() {
            Some(_) => self.random.choose(session, play, position),
            None => Ok(self.random.pick(&candidates)),
        }
    }

    fn observe(&mut self, before: &Observation, decision: &Json, after: &Observation) {
        self.known.extend(StepKind::of_step(&self.engine.rules, before, decision, after));
    }
}
