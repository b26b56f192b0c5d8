//! What earlier repairs have shown, so that the next one guesses right at once.

use std::collections::{BTreeMap, BTreeSet};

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

#[derive(Debug, Clone, Default)]
pub(super) struct Lessons {
    /// The inserts after which a game rejoined its old course, with how often.
    pub inserts: BTreeMap<Example, usize>,
    /// The phases in which a later decision was wanted first.
    pub moves: BTreeSet<String>,
    /// The decisions that changed nothing in the state, with how often.
    pub quiet: BTreeMap<Example, usize>,
}

impl Lessons {
    pub fn add(&mut self, other: &Self) {
        for (own, theirs) in [(&mut self.inserts, &other.inserts), (&mut self.quiet, &other.quiet)]
        {
            theirs
                .iter()
                .for_each(|(example, count)| *own.entry(example.clone()).or_default() += count);
        }
        self.moves.extend(other.moves.iter().cloned());
    }
}

impl Example {
    pub fn new(decision: &Json, before: &Observation) -> Self {
        let player = super::original::makers(decision, before).into_iter().next();
        Self { phase: before.phase().to_owned(), player, decision: decision.clone() }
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

    /// The same for whoever makes it.
    pub fn anonymous(mut self) -> Self {
        if let Some(player) = self.player.take() {
            self.decision = renamed(&self.decision, &player, PLAYER);
        }
        self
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
