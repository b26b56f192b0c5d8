//! Decides where each rollout begins, and how far it may go.

use std::sync::Arc;

use super::archive::{Archive, Entry};
use super::choice::{Lottery, Style};
use super::feature::Class;
use super::frontier::Frontier;
use super::route::{Cell, Root, Route, SharedPlay};
use super::search::Round;
use super::words::Words;
use quiver_replay::bot::Random;
use quiver_replay::play::{Start, Step};
use quiver_replay::{Engine, Json, Play};

/// Kinds of rollout, which get equal shares of the decisions. Short ones try many things at one
/// position, and long ones cross stretches in which nothing is new.
const RANGES: [Range; 5] = [
    Range { patience: 4, is_new_game: false },
    Range { patience: 16, is_new_game: false },
    Range { patience: 64, is_new_game: false },
    Range { patience: 256, is_new_game: false },
    Range { patience: 256, is_new_game: true },
];
const NEW_GAME: usize = RANGES.len() - 1;

/// How many times its patience a rollout may last. A clock or a die can be news for a long while.
const STRETCH: usize = 2;

/// The same for a rollout from the frontier, to which coming nearer is news.
const GUIDED_STRETCH: usize = 8;

/// What a start or a load is taken to cost, in decisions.
const RETURN_COST: usize = 3;

#[derive(Clone, Copy)]
struct Range {
    patience: usize,
    is_new_game: bool,
}

pub(super) struct Plan {
    pub number: usize,
    pub from: Route,
    /// Where it begins, unless that is a start, and how many rollouts began there before.
    pub source: Option<(Source, u32)>,
    /// Decisions that the search chose on the way to where it begins.
    pub depth: usize,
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

#[derive(Debug, Clone, Copy)]
pub(super) enum Source {
    /// Of the archive.
    Entry(usize),
    /// Of the frontier.
    Waypoint(usize),
}

impl Plan {
    pub fn waypoint(&self) -> Option<usize> {
        if let Some((Source::Waypoint(at), _)) = self.source { Some(at) } else { None }
    }
}

pub(super) struct Planner {
    engine: Arc<Engine>,
    /// What takes the place of new games, in a search from one play.
    pub home: Option<Route>,
    seed: u64,
    planned: usize,
    new_games: usize,
    /// Decisions by range. A rollout counts as its patience until it is back.
    spent: [usize; RANGES.len()],
}

impl Planner {
    pub fn new(engine: &Arc<Engine>, seed: u64) -> Self {
        Self {
            engine: engine.clone(),
            home: None,
            seed,
            planned: 0,
            new_games: 0,
            spent: Default::default(),
        }
    }

    /// A rollout that only follows a play.
    pub fn follow(&mut self, play: &Play, name: String) -> Plan {
        let setup = match &play.start {
            Start::Setup { setup, .. } => self.engine.setups.iter().position(|own| own == setup),
            Start::Save(_) => None,
        };
        let from = starting(Root { start: play.start.clone(), name, setup });
        Plan { script: play.steps.clone(), ..self.plan(from, None) }
    }

    /// Plans rollouts, to share at most `allowance` decisions. Those with an aim favour positions
    /// and decisions that share words with it.
    pub fn round(
        &mut self,
        archive: &mut Archive,
        aims: &[Option<Words>],
        allowance: usize,
    ) -> Vec<Plan> {
        const ROLLOUTS_AN_AIM: usize = 4;
        let most = match archive.entries[..] {
            [] => self.starts(),
            _ => allowance.div_ceil(RANGES[0].patience),
        };
        let mut plans = Vec::new();
        for &aim in aims {
            let draw = Draw::new(archive, aim);
            let count = ROLLOUTS_AN_AIM.min(most - plans.len());
            plans.extend((0..count).map(|_| self.next(archive, &draw, aim)));
        }
        let total: usize = plans.iter().map(|plan| plan.patience).sum();
        for plan in &mut plans {
            let share = allowance.saturating_mul(plan.patience) / total;
            plan.allowance = share.clamp(1, STRETCH * plan.patience);
        }
        plans
    }

    /// Plans short rollouts from the frontier. They are few, so that each builds on the last.
    pub fn guided_round(&mut self, frontier: &mut Frontier, round: Round) -> Vec<Plan> {
        const ROLLOUTS_A_WORKER: usize = 4;
        const LENGTHS: [usize; 6] = [1, 2, 4, 4, 8, 16];
        let mut allowance = round.allowance;
        let plan = |_| {
            let mut random = Random::new(self.seed, !(self.planned as u64));
            let length = LENGTHS[random.below(LENGTHS.len())].min(allowance);
            let (at, waypoint, tries) = frontier.draw(&mut random).filter(|_| length > 0)?;
            allowance -= length;
            Some(Plan {
                source: Some((Source::Waypoint(at), tries)),
                depth: waypoint.depth,
                patience: length,
                allowance: GUIDED_STRETCH * length,
                style: Style::guided(&mut random),
                ..self.plan(waypoint.route.clone(), None)
            })
        };
        (0..ROLLOUTS_A_WORKER * round.workers).map_while(plan).collect()
    }

    /// Charges a rollout's range for the decisions that it really took.
    pub fn settle(&mut self, plan: &Plan, decisions: usize) {
        if let Some(range) = plan.range {
            self.spent[range] = self.spent[range] + decisions + RETURN_COST - plan.patience;
        }
    }

    fn next(&mut self, archive: &mut Archive, draw: &Draw, aim: Option<Words>) -> Plan {
        let mut random = Random::new(self.seed, !(self.planned as u64));
        let least_spent = (0..RANGES.len()).min_by_key(|&range| self.spent[range]);
        let range = least_spent.filter(|_| self.new_games >= self.starts());
        let source = range.filter(|&range| !RANGES[range].is_new_game).and_then(|range| {
            let at = draw.entry(&mut random)?;
            Some((range, at, archive.entries[at].cell.clone()?))
        });
        let (range, plan) = match source {
            Some((range, at, cell)) => {
                let source = Some((Source::Entry(at), archive.entries[at].rollouts));
                archive.note_rollout(at);
                let depth = self.depth_of(&cell.play);
                (range, Plan { source, depth, ..self.plan(Route::to(cell), aim) })
            }
            None => {
                let from = self.new_game(&mut random);
                (NEW_GAME, self.plan(from, aim))
            }
        };
        self.spent[range] += RANGES[range].patience;
        Plan { range: Some(range), patience: RANGES[range].patience, ..plan }
    }

    /// How many ways there are to begin.
    fn starts(&self) -> usize {
        if self.home.is_some() { 1 } else { self.engine.setups.len() }
    }

    fn depth_of(&self, play: &SharedPlay) -> usize {
        play.length.abs_diff(self.home.as_ref().map_or(0, |home| home.play.length))
    }

    fn new_game(&mut self, random: &mut Random) -> Route {
        let at = self.new_games % self.engine.setups.len();
        self.new_games += 1;
        if let Some(home) = &self.home {
            return home.clone();
        }
        let (setup, seed): (Json, _) = (self.engine.setups[at].clone(), random.engine_seed());
        let name = format!("the setup {setup} with seed {seed}");
        starting(Root { start: Start::setup(setup, seed), name, setup: Some(at) })
    }

    fn plan(&mut self, from: Route, aim: Option<Words>) -> Plan {
        let number = self.planned;
        self.planned += 1;
        let mut random = Random::new(self.seed, number as u64);
        let style = Style::draw(&mut random, aim);
        let (source, script, range) = (None, Vec::new(), None);
        Plan {
            number,
            from,
            source,
            depth: 0,
            script,
            patience: 0,
            allowance: 0,
            style,
            random,
            range,
        }
    }
}

fn starting(root: Root) -> Route {
    Route::to(Arc::new(Cell::new(SharedPlay::new(root), None)))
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
