//! Follows the old play on the new engine, and gets past each place where the two part.
//!
//! While the phase and the player are the old ones and the engine takes the next decision, nothing
//! is edited, whatever else differs. Anywhere else, a [lookahead](super::lookahead) chooses the edits.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::lessons::Lessons;
use super::line::Line;
use super::lookahead::Lookahead;
use super::tree::{Rejection, Tree};
use super::{GiveUp, Obstacle};
use crate::alignment::{Drift, Guide};
use quiver_replay::Json;
use quiver_replay::play::Start;

/// How many kept decisions a lookahead may go back over.
const LOOK_BACK: usize = 3;

pub(super) struct Follower<'a> {
    pub guide: &'a Guide<'a>,
    pub tree: Tree<'a>,
    pub stores_rolls: bool,
    pub inserts: &'a [Json],
    pub lessons: Lessons,
    /// The kinds of decision on which the engine fails everywhere.
    pub unknown_kinds: &'a BTreeSet<String>,
    pub most_lost: usize,
    /// Plain replaying does not count.
    pub time_left: Duration,
}

/// Where a search ended.
pub(super) struct Ending {
    pub line: Line,
    /// What kept it from the old play's last step.
    pub obstacle: Option<Obstacle>,
}

impl Follower<'_> {
    pub fn run(&mut self, start: &Start) -> Result<Ending, GiveUp> {
        let mut line =
            Line { at: self.tree.start(start.clone())?, made: Some(0), ..Line::default() };
        self.restore_dice(&mut line, false)?;
        let mut earlier = VecDeque::new();
        let obstacle = loop {
            if self.has_ended(&line) {
                break None;
            }
            let before = line.clone();
            if self.fits(&line, line.step) && self.keep(&mut line)? {
                earlier.push_front(before);
                earlier.truncate(LOOK_BACK);
                continue;
            }
            if let Some(obstacle) = self.crash(&line, line.step) {
                break Some(obstacle);
            }
            let (began, since) = (Instant::now(), line.at);
            let chosen = Lookahead::choose(self, &line, &std::mem::take(&mut earlier))?;
            self.time_left = self.time_left.saturating_sub(began.elapsed());
            match chosen {
                Some(chosen) if chosen.lost > self.most_lost => break Some(Obstacle::Losses),
                Some(chosen) => line = Line { cost: 0.0, ..chosen },
                None if self.time_left.is_zero() => break Some(Obstacle::Time),
                None => break Some(Obstacle::NoWay(self.what_blocks(&line))),
            }
            self.lessons.learn(std::mem::take(&mut line.proven));
            self.tree.prune(since, line.at);
        };
        Ok(Ending { line, obstacle })
    }

    pub fn has_ended(&self, line: &Line) -> bool {
        let is_at_last = line.step == self.guide.last_step() && line.detour.is_none();
        line.is_over || is_at_last && self.fits(line, line.step)
    }

    /// Plays the next old decision, and says whether the engine took it.
    pub fn keep(&mut self, line: &mut Line) -> Result<bool, GiveUp> {
        let old = &self.guide.steps[line.step];
        let Some(reached) = self.tree.apply(line.at, &old.action, &old.rolls)? else {
            return Ok(false);
        };
        if line.detour.is_none() {
            line.drift = self.drift_at(line);
        }
        line.at = reached;
        line.has_played(line.step + 1);
        line.advance();
        self.restore_dice(line, line.detour.is_some())?;
        Ok(true)
    }

    pub fn drift_at(&self, line: &Line) -> Rc<Drift> {
        Rc::new(Drift::at(Some((line.step, &self.tree[line.at].seen))))
    }

    /// A failure of the engine is no reason to edit a play, unless it no longer knows the decision.
    pub fn crash(&self, line: &Line, step: usize) -> Option<Obstacle> {
        let what = self.failure(line, step)?.to_owned();
        let kind = self.guide.kind(self.guide.action(step + 1)?);
        (!self.unknown_kinds.contains(&kind)).then_some(Obstacle::Crash { kind, what })
    }

    /// How the engine fails here on the decision that followed an old step, if it does.
    pub fn failure(&self, line: &Line, step: usize) -> Option<&str> {
        match self.tree[line.at].rejection(self.guide.action(step + 1)?)? {
            Rejection::Failed(what) if self.is_in_step(line, step) => Some(what),
            _ => None,
        }
    }

    fn what_blocks(&self, line: &Line) -> String {
        let position = &self.tree[line.at];
        let (phase, players) = (position.seen.phase(), position.seen.to_act());
        match self.guide.action(line.step + 1).and_then(|next| position.rejection(next)) {
            _ if !self.is_in_step(line, line.step) && players.is_empty() => {
                format!("the engine waits in {phase}")
            }
            _ if !self.is_in_step(line, line.step) => {
                format!("the engine waits for {} in {phase}", players.join(" and "))
            }
            Some(Rejection::Refused(why)) => format!("the engine refuses it ({why})"),
            Some(Rejection::Failed(what)) => format!("the engine fails on it ({what})"),
            None => "it is no longer legal".to_owned(),
        }
    }
}
