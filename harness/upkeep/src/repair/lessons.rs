//! What a play and its earlier edits have shown, so that the next guess is right at once.

use std::collections::BTreeMap;

use crate::alignment::{Guide, makers};
use quiver_replay::play::Action;
use quiver_replay::{Json, Observation};

/// In a decision to insert, this stands for whoever must decide.
const PLAYER: &str = "$player";

/// A decision, with who made it and where.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Example {
    pub phase: String,
    pub player: Option<String>,
    pub decision: Json,
}

/// Each decision with how often it was seen.
#[derive(Debug, Clone, Default)]
pub(super) struct Lessons {
    /// The inserts after which a game rejoined its old course.
    pub inserts: BTreeMap<Example, usize>,
    /// The decisions that changed nothing in the state.
    pub quiet: BTreeMap<Example, usize>,
}

impl Lessons {
    /// What the old play itself shows.
    pub fn of(guide: &Guide) -> Self {
        let quiet = (1..=guide.last_step()).filter(|&step| guide.is_quiet(step));
        Self { inserts: BTreeMap::new(), quiet: Example::count(guide, quiet) }
    }

    pub fn learn(&mut self, inserts: Vec<Example>) {
        inserts.into_iter().for_each(|example| *self.inserts.entry(example).or_default() += 1);
    }

    /// Keeps a bounded number, and the same ones in whatever order cases add theirs.
    pub fn add(&mut self, other: &Self) {
        const MOST: usize = 1000;
        for (own, theirs) in [(&mut self.inserts, &other.inserts), (&mut self.quiet, &other.quiet)]
        {
            theirs.iter().for_each(|(it, count)| *own.entry(it.clone()).or_default() += count);
            while own.len() > MOST {
                own.pop_last();
            }
        }
    }
}

impl Example {
    pub fn new(decision: &Json, before: &Observation) -> Self {
        let player = makers(decision, before).into_iter().next();
        Self { phase: before.phase().to_owned(), player, decision: decision.clone() }
    }

    /// The decisions of these old steps, with how often each was made.
    pub fn count(guide: &Guide, steps: impl Iterator<Item = usize>) -> BTreeMap<Self, usize> {
        let mut counts = BTreeMap::new();
        for step in steps {
            if let Some(Action::Decision(decision)) = guide.action(step) {
                *counts.entry(Self::new(decision, &guide.seen[step - 1])).or_default() += 1;
            }
        }
        counts
    }

    /// A decision that the user gave.
    pub fn given(decision: &Json) -> Self {
        Self { phase: String::new(), player: Some(PLAYER.to_owned()), decision: decision.clone() }
    }

    /// The same decision as each of those to act would make it.
    pub fn at(&self, now: &Observation) -> Vec<Json> {
        match (&self.player, now.to_act()) {
            (Some(player), waiting) if !waiting.is_empty() => {
                waiting.iter().map(|other| renamed(&self.decision, player, other)).collect()
            }
            _ => vec![self.decision.clone()],
        }
    }
}

/// The decisions of `examples` for the player to act: first those of this phase, then the player's
/// own, then those of the nearest phases, then the commonest.
pub(super) fn likeliest<'a>(
    examples: impl IntoIterator<Item = (&'a Example, &'a usize)>,
    now: &Observation,
) -> Vec<Json> {
    let waiting = now.to_act();
    let mut ranked: Vec<_> = examples.into_iter().collect();
    ranked.sort_by_key(|&(example, &count)| {
        let is_own = example.player.as_ref().is_some_and(|player| waiting.contains(player));
        let segments = example.phase.split('/').zip(now.phase().split('/'));
        let kinship = segments.take_while(|(theirs, ours)| theirs == ours).count();
        std::cmp::Reverse((example.phase == now.phase(), is_own, kinship, count))
    });
    ranked.iter().flat_map(|(example, _)| example.at(now)).collect()
}

fn renamed(value: &Json, player: &str, other: &str) -> Json {
    match value {
        Json::String(name) if **name == *player => other.into(),
        Json::Array(items) => Json::array(items.iter().map(|item| renamed(item, player, other))),
        Json::Object(members) => Json::object(members.iter().map(|(name, member)| match member {
            // Only a member can be a player's number. A bare number is a move.
            Json::Int(number) if number.to_string() == player => {
                (name, other.parse().map_or_else(|_| other.into(), Json::Int))
            }
            _ => (name, renamed(member, player, other)),
        })),
        _ => value.clone(),
    }
}
