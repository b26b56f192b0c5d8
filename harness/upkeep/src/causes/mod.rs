//! Causes: the kinds of change that one edit of the game most likely produced.
//!
//! A [survey](survey) of the corpus says what is usual and what goes right, and on that the kinds
//! are [joined](join). It is a judgement that decides no verdict, so its recipe may change.

mod births;
mod cause;
mod clues;
mod headline;
mod join;
mod keys;
mod likeness;
mod migration;
mod movements;
mod respelling;
mod survey;
#[cfg(test)]
mod tests;
mod threads;

use std::collections::{BTreeMap, HashMap, HashSet};

use quiver_replay::changes::{Kind, Manner};
use quiver_replay::outcome::Outcome;
use quiver_replay::{Project, Verdict};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use births::Births;
pub use cause::{Cause, Member, Stopped, causes};
pub use migration::Migration;
pub use movements::{Movements, Rare};
use survey::Survey;

/// What the corpus had to say of a cause. Results keep it, so that a cause stays what was shown.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attribution {
    pub id: String,
    /// Its most telling kind.
    pub lead: Kind,
    /// Whether it stands for so many unexplained changes that the game has become another.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub another_game: bool,
    /// The new names that would explain it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub migrations: Vec<Migration>,
    /// The `keys` rules that would fit its shifted lists.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub suggested_keys: BTreeMap<String, String>,
}

/// Gives each kind of each failing case its cause. One that is of a cause in `kept` stays so.
///
/// Without the project there is no corpus to consult, so there may be more causes.
pub fn attribute(
    project: Option<&Project>,
    outcomes: &mut [Outcome],
    kept: &[Attribution],
) -> Vec<Attribution> {
    let kept: HashMap<_, _> =
        kept.iter().filter(|it| !it.another_game).map(|it| (it.id.as_str(), it)).collect();
    // These verdicts have remedies of their own, and tell nothing of a change to the rules.
    let mut apart: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, outcome) in outcomes.iter().enumerate() {
        let Some(failure) = outcome.new_failure() else { continue };
        let verdict = Some(outcome.verdict)
            .filter(|it| matches!(it, Verdict::Flaky | Verdict::Invalid | Verdict::UnexpectedPass));
        let engine =
            Some(outcome.engine().to_owned()).filter(|_| verdict != Some(Verdict::Invalid));
        apart.entry((engine, verdict, failure.signature.check.clone())).or_default().push(at);
    }
    let mut found: BTreeMap<String, Attribution> = BTreeMap::new();
    for ((engine, verdict, check), failing) in apart {
        let corpus =
            project.zip(engine.as_deref()).filter(|_| verdict.is_none() && check.is_none());
        let ids = survey::ids(corpus, failing.iter().map(|&at| &outcomes[at]));
        for tally in outcomes_at(outcomes, &failing).flat_map(|outcome| &mut outcome.kinds) {
            tally.kind.path = ids.pattern(&tally.kind.path);
            if tally.kind.manner == Manner::Refused {
                tally.kind.decision = tally.decision.as_ref().map(|decision| ids.kind(decision));
            }
        }
        let survey = Survey::take(corpus, ids, outcomes);
        let births = Births::new(outcomes, &failing, &survey);
        let causes = name_causes(&births, &kept, engine.as_deref(), &mut found);
        let tallies = outcomes_at(outcomes, &failing).flat_map(|outcome| &mut outcome.kinds);
        tallies.zip(causes).for_each(|(tally, cause)| tally.cause = cause);
        let Some((project, engine)) = corpus else { continue };
        let own = |cause: &Cause| {
            let (outcome, failure) = cause.example();
            outcome.engine() == engine && failure.verdict() == Verdict::Diverged
        };
        let so_far: Vec<_> = found.values().cloned().collect();
        for cause in cause::causes(outcomes, &so_far).into_iter().filter(own) {
            found.entry(cause.id.clone()).and_modify(|it| {
                it.migrations = migration::of(project, &cause, outcomes, &survey);
                it.suggested_keys = keys::borne_out(project, &cause);
            });
        }
    }
    found.into_values().collect()
}

/// `places` must rise.
fn outcomes_at<'a>(
    all: &'a mut [Outcome],
    places: &[usize],
) -> impl Iterator<Item = &'a mut Outcome> {
    all.iter_mut().enumerate().filter(|(at, _)| places.binary_search(at).is_ok()).map(|(_, it)| it)
}

/// The id of each birth's cause, which is added to `found`.
fn name_causes(
    births: &Births,
    kept: &HashMap<&str, &Attribution>,
    engine: Option<&str>,
    found: &mut BTreeMap<String, Attribution>,
) -> Vec<String> {
    let kept_for = |at: usize| kept.get(births[at].tally.cause.as_str()).copied();
    let by_kind: HashMap<_, _> =
        (0..births.len()).filter_map(|at| Some((births[at].kind(), kept_for(at)?))).collect();
    let mut ids = vec![String::new(); births.len()];
    let mut taken: HashSet<String> =
        found.keys().cloned().chain(kept.keys().map(|id| id.to_string())).collect();
    for joined in join::join(births) {
        let mut new = Vec::new();
        for &at in &joined.members {
            match kept_for(at).or_else(|| by_kind.get(births[at].kind()).copied()) {
                Some(old) => ids[at]
                    .clone_from(&found.entry(old.id.clone()).or_insert_with(|| old.clone()).id),
                None => new.push(at),
            }
        }
        if new.is_empty() {
            continue;
        }
        let leaders: Vec<_> = joined.leaders.into_iter().filter(|&at| ids[at].is_empty()).collect();
        let lead = headline::lead(births, if leaders.is_empty() { &new } else { &leaders }).clone();
        // Two causes may have one lead, as when each is about another phase.
        let id = |number| format!("{engine:?} {} {number}", lead.id());
        let mut free =
            (0..).map(|number: u32| format!("{:08x}", xxh3_64(id(number).as_bytes()) >> 32));
        let id = free.find(|id| taken.insert(id.clone())).unwrap_or_default();
        new.iter().for_each(|&at| ids[at].clone_from(&id));
        let (migrations, suggested_keys) = Default::default();
        let another_game = joined.is_another_game;
        found
            .insert(id.clone(), Attribution { id, lead, another_game, migrations, suggested_keys });
    }
    ids
}
