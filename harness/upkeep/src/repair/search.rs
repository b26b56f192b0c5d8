//! Follows the old play on the new engine, and gets past each place where the two part.
//!
//! While the phase and the player are the old ones and the engine takes the next decision, nothing
//! is edited, whatever else differs. Anything else is a trouble. Each way past it is then tried in
//! turn, until one rejoins the old observations. If none does, the cheapest wins.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::distance::SAME;
use super::driver::{Driver, PositionId, Rejection};
use super::lessons::{Example, Lessons};
use super::line::{Landing, Line, OUT_OF_STEP};
use super::original::Original;
use super::trial::{Opening, Trial};
use super::{GiveUp, Options};
use quiver_replay::engine::{Capability, Session};
use quiver_replay::play::{Action, Play, Step};
use quiver_replay::{Json, Observation};

/// How many old steps one drop or move may span.
pub(super) const REACH: usize = 150;
/// The decisions to spend on one trouble once there is a way past it, and the ways to try at least.
pub(super) const EFFORT: usize = 600;
const FEWEST_TRIALS: usize = 6;

pub(super) struct Search<'a> {
    pub play: &'a Play,
    pub original: &'a Original<'a>,
    pub inserts: &'a [Json],
    pub driver: Driver<'a>,
    pub stores_rolls: bool,
    /// All that is known, and the part of it that this search found.
    pub lessons: Lessons,
    learnt: Lessons,
    /// For each decision met, whether the engine has only ever refused it, to no effect.
    obsolete: BTreeMap<Example, bool>,
    time_left: Duration,
    /// The old steps that were dropped or replaced where the game did not rejoin.
    lost: BTreeSet<usize>,
}

/// The game as the new engine plays it.
pub(super) struct Course {
    pub steps: Vec<Step>,
    /// For each of them, the old step that it is.
    pub sources: Vec<Option<usize>>,
    /// One more than the steps.
    pub seen: Vec<Observation>,
    pub lost: BTreeSet<usize>,
    pub effort: usize,
    pub learnt: Lessons,
}

impl<'a> Search<'a> {
    pub fn new(
        session: &'a mut Session,
        play: &'a Play,
        original: &'a Original<'a>,
        options: &'a Options,
        known: &Lessons,
        may_save: bool,
    ) -> Result<Self, GiveUp> {
        let mut learnt = Lessons::default();
        for (at, step) in play.steps.iter().enumerate() {
            if let (Action::Decision(decision), true) = (&step.action, original.is_quiet(at + 1)) {
                *learnt.quiet.entry(Example::new(decision, &original.seen[at])).or_default() += 1;
            }
        }
        let mut lessons = known.clone();
        lessons.add(&learnt);
        // A game that was loaded has nothing to undo.
        let may_save = may_save && play.steps.iter().all(|step| step.action != Action::Undo);
        let stores_rolls = session.hello()?.can(Capability::Rolls);
        let driver = Driver::start(session, &play.start, may_save)?;
        let (inserts, time_left) = (&options.inserts[..], options.time);
        Ok(Self {
            play,
            original,
            inserts,
            driver,
            stores_rolls,
            lessons,
            learnt,
            obsolete: BTreeMap::new(),
            time_left,
            lost: BTreeSet::new(),
        })
    }

    pub fn run(mut self) -> Result<Course, GiveUp> {
        let (mut line, mut previous) = (Line::start(), None);
        // Until there is trouble, a position that resembles a later one may be a mere divergence.
        let (mut has_had_trouble, mut passed_over) = (false, None);
        loop {
            if self.fits(&line, line.step) {
                let shortcut = self.shortcut(&line);
                if shortcut.is_some() && !has_had_trouble {
                    passed_over.get_or_insert_with(|| line.clone());
                }
                if shortcut.is_none() || !has_had_trouble {
                    if self.has_ended(&line) {
                        break;
                    }
                    let before = line.clone();
                    if self.keep(&mut line)? {
                        self.obsolete
                            .extend(self.next_example(&before).map(|example| (example, false)));
                        previous = Some(before);
                        continue;
                    }
                }
            }
            has_had_trouble = true;
            if let Some(earlier) = passed_over.take() {
                (line, previous) = (earlier, None);
            }
            let was_last = self.has_ended(&line);
            line = self.get_past(line, previous.take())?;
            if was_last {
                break;
            }
        }
        Ok(self.into_course(line.position))
    }

    /// A later old step at which the engine already stands.
    fn shortcut(&self, line: &Line) -> Option<Landing> {
        let is_obsolete =
            || self.next_example(line).is_some_and(|next| self.obsolete.get(&next) == Some(&true));
        let first = line.step + usize::from(is_obsolete());
        self.landing(line, first).filter(|landing| landing.drops > 0 && landing.distance < SAME)
    }

    fn next_example(&self, line: &Line) -> Option<Example> {
        let Action::Decision(decision) = self.play.action_at(line.step + 1)? else { return None };
        Some(Example::new(decision, &self.original.seen[line.step]).anonymous())
    }

    /// `previous` is the line before its last decision, if that was an old one.
    fn get_past(&mut self, mut line: Line, previous: Option<Line>) -> Result<Line, GiveUp> {
        let (began, effort, newest) = (Instant::now(), self.driver.effort, self.driver.newest());
        if let Some(Rejection::Failed(what)) = self.rejection(&line) {
            let step = line.step + 1;
            return Err(GiveUp::Because(format!(
                "the engine fails at step {step}: {what}\nMend that first"
            )));
        }
        line.cost = 0.0;
        if self.mend_rolls(&mut line)? && self.fits(&line, line.step) {
            return Ok(line);
        }
        // At the end, there is also the choice of leaving things as they are.
        let mut best = self.has_ended(&line).then(|| Trial {
            score: OUT_OF_STEP + self.distance(&line.anchor, line.position, line.step),
            line: line.clone(),
            has_rejoined: false,
            settled_at: None,
        });
        let (mut openings, mut tried) = (self.openings(&line, previous), 0);
        while let Some(opening) = openings.pop_front() {
            if began.elapsed() > self.time_left {
                let step = line.step + 1;
                return Err(GiveUp::Because(format!(
                    "time ran out at step {step}. Give --seconds more, or --insert a decision that helps"
                )));
            }
            if let Opening::Suggestions = opening {
                self.suggestions(&line)?
                    .into_iter()
                    .rev()
                    .for_each(|offer| openings.push_front(Opening::Play(offer)));
                continue;
            }
            let bound = best.as_ref().map_or(f64::INFINITY, |best| best.score);
            let trial = self.trial(&line, opening, best.as_ref())?;
            best = trial.filter(|trial| trial.has_rejoined || trial.score < bound).or(best);
            tried += 1;
            let is_enough = tried >= FEWEST_TRIALS && self.driver.effort - effort > EFFORT;
            if best.as_ref().is_some_and(|best| best.has_rejoined || is_enough) {
                break;
            }
        }
        self.time_left = self.time_left.saturating_sub(began.elapsed());
        let best = best.ok_or_else(|| self.stuck(&line))?;
        if best.has_rejoined {
            self.learn(&line, &best.line);
        }
        // Once a game has left its old course, there is no telling that a deed is not missed.
        let has_left = !self.lost.is_empty();
        let is_lost =
            |&&step: &&usize| !best.has_rejoined || has_left && !self.original.is_quiet(step);
        self.lost.extend(best.line.dropped.difference(&line.dropped).filter(is_lost));
        self.lost.retain(|step| best.line.dropped.contains(step));
        if self.lost.len() * 3 > self.play.steps.len().max(6) {
            let (step, total) = (line.step + 1, self.play.steps.len());
            return Err(GiveUp::Because(format!(
                "by step {step}, over a third of its {total} decisions would be lost. If they are spelt otherwise now, run `quiver migrate --decision`"
            )));
        }
        self.driver.forget_others(newest, best.line.position);
        Ok(best.line)
    }

    fn rejection(&self, line: &Line) -> Option<&Rejection> {
        self.driver[line.position].rejection(self.play.action_at(line.step + 1)?)
    }

    fn learn(&mut self, from: &Line, to: &Line) {
        let mut new = Lessons::default();
        for id in self.driver.path(from.position, to.position) {
            let (position, before) = (&self.driver[id], &self.driver[self.driver.before(id)]);
            match (position.step.as_ref().map(|step| &step.action), position.source) {
                (Some(Action::Decision(decision)), None) => {
                    *new.inserts.entry(Example::new(decision, &before.seen)).or_default() += 1;
                }
                (_, Some(source))
                    if self.driver.before(id) == from.position
                        && source > from.step + 1
                        && to.dropped.len() == from.dropped.len() =>
                {
                    new.moves.insert(before.seen.phase().to_owned());
                }
                _ => {}
            }
        }
        if self.rejection(from).is_some()
            && new.inserts.is_empty()
            && to.dropped.contains(&(from.step + 1))
            && let Some(example) = self.next_example(from)
        {
            self.obsolete.entry(example).or_insert(true);
        }
        self.lessons.add(&new);
        self.learnt.add(&new);
    }

    fn stuck(&self, line: &Line) -> GiveUp {
        let now = &self.driver[line.position].seen;
        let what = match self.rejection(line) {
            Some(Rejection::Refused(why) | Rejection::Failed(why)) if self.is_forbidden(line) => {
                format!("the engine refuses it ({why})")
            }
            _ if self.is_forbidden(line) => "it is no longer legal".to_owned(),
            _ if now.to_act().is_empty() => format!("the engine waits in {}", now.phase()),
            _ => {
                format!("the engine waits for {} in {}", now.to_act().join(" and "), now.phase())
            }
        };
        GiveUp::Because(format!(
            "no edit gets past step {}: {what}\nGive the decision that it needs with --insert, or end the play there with `quiver cut`",
            line.step + 1
        ))
    }

    fn into_course(self, end: PositionId) -> Course {
        let path = self.driver.path(0, end);
        Course {
            steps: path.iter().filter_map(|&id| self.driver[id].step.clone()).collect(),
            sources: path.iter().map(|&id| self.driver[id].source).collect(),
            seen: [0].iter().chain(&path).map(|&id| self.driver[id].seen.clone()).collect(),
            lost: self.lost,
            effort: self.driver.effort,
            learnt: self.learnt,
        }
    }
}
