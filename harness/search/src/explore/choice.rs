//! How a rollout picks its decisions. Each has a style of its own, since no one style goes everywhere.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::archive::{Archive, Entry};
use super::clues::Clues;
use super::feature::Feature;
use super::route::mix;
use super::words::Words;
use quiver_replay::Json;
use quiver_replay::bot::Random;
use quiver_replay::shapes::form_key;

#[derive(Debug, Clone, Copy)]
pub(super) struct Style {
    /// Of every 16 decisions, how many are the bot's.
    bot_share: usize,
    appetite: Appetite,
    pub dice: Dice,
    /// Decisions that share words with this are favoured.
    aim: Option<Words>,
}

#[derive(Debug, Clone, Copy)]
enum Appetite {
    /// Every decision alike, which tends to do all that can be done before ending a phase.
    Decisions,
    /// Every kind alike, so that one `pass` is not lost among hundreds of moves.
    Kinds,
    /// The kinds that have been made least.
    Rarities,
    /// Strong likes and dislikes, drawn from this number, so that one thing is done over and over.
    RandomWeights(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dice {
    /// A save holds the generator, so these fall the same way on every return.
    Own,
    Supplied,
}

impl Style {
    pub fn draw(random: &mut Random, aim: Option<Words>) -> Self {
        const BOT_SHARES: [usize; 6] = [0, 0, 4, 8, 14, 16];
        let weighted = Appetite::RandomWeights(random.engine_seed() as u64);
        let appetites =
            [Appetite::Decisions, Appetite::Kinds, Appetite::Rarities, weighted, weighted];
        Self {
            bot_share: BOT_SHARES[random.below(BOT_SHARES.len())],
            appetite: appetites[random.below(appetites.len())],
            dice: [Dice::Own, Dice::Supplied][random.below(2)],
            aim,
        }
    }

    /// For a rollout that follows clues. A tester's game rolled the dice that its save holds.
    pub fn guided(random: &mut Random) -> Self {
        const BOT_SHARES: [usize; 6] = [0, 0, 0, 0, 4, 14];
        Self {
            bot_share: BOT_SHARES[random.below(BOT_SHARES.len())],
            appetite: [Appetite::Decisions, Appetite::Kinds, Appetite::Kinds][random.below(3)],
            dice: if random.below(4) == 0 { Dice::Supplied } else { Dice::Own },
            aim: None,
        }
    }

    pub fn asks_the_bot(&self, random: &mut Random) -> bool {
        random.below(16) < self.bot_share
    }

    /// One of `legal`, whatever order the engine lists them in.
    pub fn pick(
        &self,
        legal: &[Json],
        phase: &str,
        archive: &Archive,
        clues: Option<&Clues>,
        random: &mut Random,
    ) -> Option<Json> {
        let mut kinds: BTreeMap<u64, Vec<Json>> = BTreeMap::new();
        for decision in legal {
            kinds.entry(form_key(decision)).or_default().push(decision.clone());
        }
        let weigh = |(&kind, decisions): (&u64, &Vec<Json>)| {
            let made = || archive.get(&Feature::made(phase, kind)).map_or(0, Entry::hits);
            let appetite = match self.appetite {
                Appetite::Decisions => decisions.len() as f64,
                Appetite::Kinds => 1.0,
                Appetite::Rarities => 1.0 / f64::from(1 + made()),
                Appetite::RandomWeights(salt) => {
                    [1.0, 8.0, 64.0][(mix(salt, kind.to_le_bytes()) % 3) as usize]
                }
            };
            let pull = |aim| Words::of(&decisions[0].label()).pull_towards(aim).sqrt();
            let pulls = decisions.iter().filter_map(|decision| Some(clues?.pull(decision)));
            appetite * self.aim.map_or(1.0, pull) * pulls.fold(1.0, f64::max)
        };
        let at = Lottery::new(kinds.iter().map(weigh)).draw(random)?;
        let mut decisions = kinds.into_values().nth(at)?;
        let Some(clues) = clues else { return random.pick(&decisions) };
        decisions.sort();
        let at =
            Lottery::new(decisions.iter().map(|decision| clues.pull(decision))).draw(random)?;
        Some(decisions.swap_remove(at))
    }
}

/// The decision for the rollout of this number from a position, so that the first few rollouts try
/// each in turn. It gives none once all have had their turn, or if there are too many.
pub(super) fn in_turn(legal: &[Json], rollout: usize) -> Option<Json> {
    const MOST_IN_TURN: usize = 32;
    let mut sorted: Vec<_> = legal.iter().take(MOST_IN_TURN + 1).collect();
    sorted.sort();
    sorted.get(rollout).filter(|_| legal.len() <= MOST_IN_TURN).map(|&decision| decision.clone())
}

/// The same for any number of decisions, those with the most clues first. The others are taken in an
/// order drawn from `salt`, so that no decision is always last.
pub(super) fn by_clues(legal: &[Json], rollout: usize, clues: &Clues, salt: u64) -> Option<Json> {
    let mut ranked: Vec<_> = legal.iter().collect();
    ranked.sort_by_cached_key(|decision| {
        (Reverse(clues.pull(decision) as u64), mix(salt, decision.canonical()))
    });
    ranked.get(rollout).map(|&decision| decision.clone())
}

/// Draws positions in a list, in proportion to their weights.
pub(super) struct Lottery {
    running_totals: Vec<f64>,
}

impl Lottery {
    pub fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        let totals = weights.into_iter().scan(0.0, |total, weight| {
            *total += weight;
            Some(*total)
        });
        Self { running_totals: totals.collect() }
    }

    pub fn draw(&self, random: &mut Random) -> Option<usize> {
        const GRAIN: usize = 1 << 30;
        let total = self.running_totals.last().filter(|&&total| total > 0.0)?;
        let ticket = total * random.below(GRAIN) as f64 / GRAIN as f64;
        Some(self.running_totals.partition_point(|&so_far| so_far <= ticket))
    }
}
