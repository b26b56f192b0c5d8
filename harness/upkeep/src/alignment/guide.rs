//! A case as it was recorded: the guide that a new play is held to.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use quiver_replay::compare::{Alteration, Choice, Found, Rules};
use quiver_replay::expected::Expected;
use quiver_replay::play::{Action, Step};
use quiver_replay::shapes::Ids;
use quiver_replay::{Json, Observation, Result};

#[derive(Clone)]
pub(crate) struct Guide<'a> {
    pub rules: &'a Rules,
    /// Empty if the play has since been edited by hand.
    pub steps: &'a [Step],
    pub seen: Vec<Observation>,
    players: Ids,
    effects: Vec<Effects>,
    /// The parts of the state that change at nearly every step, such as a counter or a log.
    restless: HashSet<u64>,
}

/// What one step did to the state, as sorted digests.
#[derive(Clone, Default)]
pub(super) struct Effects {
    parts: Vec<u64>,
    /// Each path with its new value, or with how far its number moved.
    moves: Vec<u64>,
}

impl<'a> Guide<'a> {
    /// `seen` has at least the start.
    pub fn new(rules: &'a Rules, steps: &'a [Step], seen: Vec<Observation>) -> Self {
        let effects = seen.windows(2).map(|pair| Effects::between(rules, &pair[0], &pair[1]));
        let effects: Vec<_> = effects.collect();
        let mut counts: HashMap<u64, usize> = HashMap::new();
        effects.iter().flat_map(|it| &it.parts).for_each(|&it| *counts.entry(it).or_default() += 1);
        let nearly_always = counts.iter().filter(|&(_, count)| count * 20 >= effects.len() * 19);
        let mut restless: HashSet<u64> = nearly_always.map(|(&part, _)| part).collect();
        // Where little else changes, as with a board given as one text, they are the game.
        if restless.len() == counts.len() || effects.len() < FEWEST_TO_TELL {
            restless.clear();
        }
        let mut players = Ids::default();
        seen.iter().flat_map(Observation::to_act).for_each(|name| players.add_player(&name));
        Self { rules, steps, seen, players, effects, restless }
    }

    /// The first `count` observations of an expected file.
    pub fn observations(expected: &Expected, count: usize) -> Result<Vec<Observation>> {
        let mut cursor = expected.cursor();
        (0..count.min(expected.steps())).map(|step| cursor.observation(step)).collect()
    }

    /// The same, ending at a step.
    pub fn up_to(&self, step: usize) -> Self {
        let mut shorter = self.clone();
        shorter.seen.truncate(step + 1);
        shorter
    }

    pub fn last_step(&self) -> usize {
        self.seen.len() - 1
    }

    /// The action that led to a step.
    pub fn action(&self, step: usize) -> Option<&'a Action> {
        let at = step.checked_sub(1).filter(|_| step <= self.last_step())?;
        Some(&self.steps.get(at)?.action)
    }

    pub fn kind(&self, action: &Action) -> String {
        self.players.kind(&action.to_json())
    }

    /// Whether a step left the state as it was, as a pass does.
    pub fn is_quiet(&self, step: usize) -> bool {
        self.effects(step).parts.iter().all(|part| self.restless.contains(part))
    }

    pub(super) fn effects(&self, step: usize) -> &Effects {
        &self.effects[step - 1]
    }

    pub(super) fn is_restless(&self, found: &Found) -> bool {
        !self.restless.is_empty() && self.restless.contains(&xxh3_64(part(found).as_bytes()))
    }
}

/// In fewer steps than this, anything may happen to change at each.
const FEWEST_TO_TELL: usize = 4;

impl Effects {
    pub fn between(rules: &Rules, before: &Observation, after: &Observation) -> Self {
        let mut effects = Self::default();
        rules.merge(&state_of(before), &state_of(after), |found| {
            let how = match [found.expected, found.actual].map(|it| it.and_then(Json::as_f64)) {
                [Some(old), Some(new)] => (new - old).to_string(),
                _ => found.actual.map(Json::canonical).unwrap_or_default(),
            };
            effects.parts.push(xxh3_64(part(found).as_bytes()));
            effects.moves.push(xxh3_64(format!("{} {how}", found.pointer()).as_bytes()));
            Choice::Keep
        });
        for digests in [&mut effects.parts, &mut effects.moves] {
            digests.sort_unstable();
            digests.dedup();
        }
        effects
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// The Jaccard distance, from 0 to 1.
    pub fn unlikeness(&self, other: &Self) -> f64 {
        let shared = self.moves.iter().filter(|it| other.moves.binary_search(it).is_ok()).count();
        let all = self.moves.len() + other.moves.len() - shared;
        (all - shared) as f64 / all.max(1) as f64
    }
}

/// An observation with only its state, to which the compare rules' paths still apply.
pub(super) fn state_of(observation: &Observation) -> Json {
    Json::object([("state", observation.state().clone())])
}

/// A value by its path, or the list that an item joined or left.
fn part(found: &Found) -> String {
    let symptom = found.symptom();
    if symptom.kind == Alteration::Changed { found.pointer() } else { symptom.pattern }
}

/// Whether a decision that was made at `then` would be another player's at `now`.
pub fn changes_hands(action: &Action, then: &Observation, now: &Observation) -> bool {
    let Action::Decision(decision) = action else { return false };
    let (makers, waiting) = (makers(decision, then), now.to_act());
    !makers.is_empty() && !waiting.is_empty() && !makers.iter().any(|name| waiting.contains(name))
}

/// Who made a decision. Of several who might have, those that it names.
pub(crate) fn makers(decision: &Json, before: &Observation) -> Vec<String> {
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
