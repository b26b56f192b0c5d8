//! A case as it was recorded: the guide that a repair follows.

use std::collections::{HashMap, HashSet};

use quiver_replay::compare::{Choice, Found, Kind, Rules};
use quiver_replay::expected::Expected;
use quiver_replay::play::Action;
use quiver_replay::{Json, Observation, Result};

/// The observations of an expected file, and what they show of the game.
pub(super) struct Original<'a> {
    pub rules: &'a Rules,
    pub seen: Vec<Observation>,
    /// The parts of the state that change at nearly every step, such as a counter or a log.
    restless: HashSet<String>,
    /// For each step, whether it changed nothing else in the state.
    quiet: Vec<bool>,
}

impl<'a> Original<'a> {
    pub fn new(expected: &Expected, rules: &'a Rules) -> Result<Self> {
        let mut cursor = expected.cursor();
        let seen = (0..expected.steps())
            .map(|step| cursor.observation(step))
            .collect::<Result<Vec<_>>>()?;
        let changed: Vec<HashSet<String>> =
            seen.windows(2).map(|pair| changed_parts(rules, &pair[0], &pair[1])).collect();
        let mut counts: HashMap<&String, usize> = HashMap::new();
        changed.iter().flatten().for_each(|part| *counts.entry(part).or_default() += 1);
        let nearly_always = counts.iter().filter(|&(_, count)| count * 20 >= changed.len() * 19);
        let mut restless: HashSet<String> = nearly_always.map(|(&part, _)| part.clone()).collect();
        // Where nothing else ever changes, as with a board given as one text, they are the game.
        if restless.len() == counts.len() {
            restless.clear();
        }
        let quiet = changed.iter().map(|parts| parts.is_subset(&restless));
        Ok(Self { rules, seen, quiet: [false].into_iter().chain(quiet).collect(), restless })
    }

    pub fn last_step(&self) -> usize {
        self.seen.len() - 1
    }

    pub fn is_quiet(&self, step: usize) -> bool {
        self.quiet[step]
    }

    pub fn is_restless(&self, found: &Found) -> bool {
        !self.restless.is_empty() && self.restless.contains(&part(found))
    }

    pub fn visits(&self, phase: &str) -> bool {
        self.seen.iter().any(|seen| seen.phase() == phase)
    }

    /// Whether play ever went straight from the one phase to the other.
    pub fn goes(&self, from: &str, to: &str) -> bool {
        self.seen.windows(2).any(|pair| pair[0].phase() == from && pair[1].phase() == to)
    }
}

fn changed_parts(rules: &Rules, before: &Observation, after: &Observation) -> HashSet<String> {
    let mut parts = HashSet::new();
    rules.merge(&state_of(before), &state_of(after), |found| {
        parts.insert(part(found));
        Choice::Keep
    });
    parts
}

/// An observation with only its state, to which the compare rules' paths still apply.
pub(super) fn state_of(observation: &Observation) -> Json {
    Json::object([("state", observation.state().clone())])
}

/// A value by its path, or the list that an item joined or left.
fn part(found: &Found) -> String {
    let symptom = found.symptom();
    if symptom.kind == Kind::Changed { found.pointer() } else { symptom.pattern }
}

/// Whether a decision that was made at `then` would be another player's at `now`.
pub fn changes_hands(action: &Action, then: &Observation, now: &Observation) -> bool {
    let Action::Decision(decision) = action else { return false };
    let (makers, waiting) = (makers(decision, then), now.to_act());
    !makers.is_empty() && !waiting.is_empty() && !makers.iter().any(|name| waiting.contains(name))
}

/// Who made a decision. Of several who might have, those that it names.
pub(super) fn makers(decision: &Json, before: &Observation) -> Vec<String> {
    let mut players = before.to_act();
    if players.len() > 1 && players.iter().any(|player| names(decision, player)) {
        players.retain(|player| names(decision, player));
    }
    players
}

fn names(value: &Json, player: &str) -> bool {
    match value {
        Json::Object(members) => members.iter().any(|(_, member)| names(member, player)),
        Json::Array(items) => items.iter().any(|item| names(item, player)),
        other => other.as_str() == Some(player),
    }
}
