//! Decides where each outing begins, and how far it may go.

use std::sync::Arc;

use super::archive::{Archive, Entry};
use super::choice::{Lottery, Style};
use super::feature::Class;
use super::trail::{Cell, Origin, Trail};
use super::words::Words;
use crate::bot::Random;
use crate::corpus::Case;
use crate::play::{Start, Step};
use crate::{Engine, Json};

/// Kinds of outing, which get equal shares of the decisions. Short ones try many things at one
/// position, and long ones cross stretches in which nothing is new.
const RANGES: [Range; 5] = [
    Range { patience: 4, is_new_game: false },
    Range { patience: 16, is_new_game: false },
    Range { patience: 64, is_new_game: false },
    Range { patience: 256, is_new_game: false },
    Range { patience: 256, is_new_game: true },
];
const NEW_GAME: usize = RANGES.len() - 1;

/// How many times its patience an outing may last. A clock or a die can be news for a long while.
const STRETCH: usize = 2;

/// What a start or a load is taken to cost, in decisions.
const RETURN_COST: usize = 3;

#[derive(Clone, Copy)]
struct Range {
    patience: usize,
    is_new_game: bool,
}

pub(super) struct Plan {
    pub number: usize,
    pub base: Arc<Cell>,
    /// The entry that it begins from, and how many outings did so before.
    pub source: Option<(usize, u32)>,
    /// Steps to follow before any are chosen.
    pub script: Vec<Step>,
    /// It ends after this many decisions without anything new.
    pub patience: usize,
    /// And after this many in any event.
    pub allowance: usize,
    pub style: Style,
    pub random: Random,
    range: Option<usize>,
}

pub(super) struct Planner {
    engine: Arc<Engine>,
    seed: u64,
    planned: usize,
    new_games: usize,
    /// Decisions by range. An outing counts as its patience until it is back.
    spent: [usize; RANGES.len()],
}

impl Planner {
    pub fn new(engine: &Arc<Engine>, seed: u64) -> Self {
        Self { engine: engine.clone(), seed, planned: 0, new_games: 0, spent: Default::default() }
    }

    /// An outing that only follows a case.
    pub fn follow(&mut self, case: &Case) -> Plan {
        let setup = match &case.play.start {
            Start::Setup { setup, .. } => self.engine.setups.iter().position(|own| own == setup),
            Start::Save(_) => None,
        };
        let name = format!("the case {}", case.file.name);
        let base = first_cell(Origin { start: case.play.start.clone(), name, setup });
        Plan { script: case.play.steps.clone(), ..self.plan(base, None) }
    }

    /// Plans outings, to share at most `allowance` decisions. Those with an aim favour positions
    /// and decisions that share words with it.
    pub fn round(
        &mut self,
        archive: &mut Archive,
        aims: &[Option<Words>],
        allowance: usize,
    ) -> Vec<Plan> {
        const OUTINGS_AN_AIM: usize = 4;
        let most = match archive.entries[..] {
            [] => self.engine.setups.len(),
            _ => allowance.div_ceil(RANGES[0].patience),
        };
        let mut plans = Vec::new();
        for &aim in aims {
            let draw = Draw::new(archive, aim);
            let count = OUTINGS_AN_AIM.min(most - plans.len());
            plans.extend((0..count).map(|_| self.next(archive, &draw, aim)));
        }
        let total: usize = plans.iter().map(|plan| plan.patience).sum();
        for plan in &mut plans {
            let share = allowance.saturating_mul(plan.patience) / total;
            plan.allowance = share.clamp(1, STRETCH * plan.patience);
        }
        plans
    }

    /// Charges an outing's range for the decisions that it really took.
    pub fn settle(&mut self, plan: &Plan, decisions: usize) {
        if let Some(range) = plan.range {
            self.spent[range] = self.spent[range] + decisions + RETURN_COST - plan.patience;
        }
    }

    fn next(&mut self, archive: &mut Archive, draw: &Draw, aim: Option<Words>) -> Plan {
        let mut random = Random::new(self.seed, !(self.planned as u64));
        let least_spent = (0..RANGES.len()).min_by_key(|&range| self.spent[range]);
        let range = least_spent.filter(|_| self.new_games >= self.engine.setups.len());
        let source = range.filter(|&range| !RANGES[range].is_new_game).and_then(|range| {
            let at = draw.entry(&mut random)?;
            Some((range, at, archive.entries[at].cell.clone()?))
        });
        let (range, plan) = match source {
            Some((range, at, cell)) => {
                let source = Some((at, archive.entries[at].outings));
                archive.note_outing(at);
                (range, Plan { source, ..self.plan(cell, aim) })
            }
            None => {
                let base = self.new_game(&mut random);
                (NEW_GAME, self.plan(base, aim))
            }
        };
        self.spent[range] += RANGES[range].patience;
        Plan { range: Some(range), patience: RANGES[range].patience, ..plan }
    }

    fn new_game(&mut self, random: &mut Random) -> Arc<Cell> {
        let at = self.new_games % self.engine.setups.len();
        self.new_games += 1;
        let (setup, seed): (Json, _) = (self.engine.setups[at].clone(), random.engine_seed());
        let name = format!("the setup {setup} with seed {seed}");
        first_cell(Origin { start: Start::Setup { setup, seed }, name, setup: Some(at) })
    }

    fn plan(&mut self, base: Arc<Cell>, aim: Option<Words>) -> Plan {
        let number = self.planned;
        self.planned += 1;
        let mut random = Random::new(self.seed, number as u64);
        let style = Style::draw(&mut random, aim);
        let (source, script, range) = (None, Vec::new(), None);
        Plan { number, base, source, script, patience: 0, allowance: 0, style, random, range }
    }
}

fn first_cell(origin: Origin) -> Arc<Cell> {
    Arc::new(Cell::new(Trail::new(origin), None))
}

/// Draws a class, then an entry of it. A class is weighed by its best entry, not by its size.
struct Draw {
    classes: Lottery,
    entries: Vec<(Vec<usize>, Lottery)>,
}

impl Draw {
    fn new(archive: &Archive, aim: Option<Words>) -> Self {
        let weigh = |entry: &Entry| {
            archive.promise(entry) * aim.map_or(1.0, |aim| entry.words.pull_towards(aim))
        };
        let mut members = Class::ALL.map(|_| (Vec::new(), Vec::new()));
        for (at, entry) in archive.entries.iter().enumerate() {
            let (places, weights) = &mut members[entry.feature.class as usize];
            places.push(at);
            weights.push(weigh(entry));
        }
        let share = |(class, (_, weights)): (Class, &(_, Vec<f64>))| {
            let worth = if matches!(class, Class::Phase | Class::Mark) { 4.0 } else { 1.0 };
            worth * weights.iter().copied().fold(0.0, f64::max).sqrt()
        };
        Self {
            classes: Lottery::new(Class::ALL.into_iter().zip(&members).map(share)),
            entries: members.map(|(places, weights)| (places, Lottery::new(weights))).into(),
        }
    }

    fn entry(&self, random: &mut Random) -> Option<usize> {
        let (places, lottery) = &self.entries[self.classes.draw(random)?];
        Some(places[lottery.draw(random)?])
    }
}
