//! Whether the same play gives the same observations, and the compare rules that would make it so.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::{Opinion, Sample, observe};
use crate::compare::{Choice, Rules};
use crate::engine::{Pace, Session};
use crate::json::{Json, escape_segment, pointer_segments};
use crate::{Observation, Result};

/// Long enough for a timestamp in whole seconds to move.
const CLOCK_TICK: Duration = Duration::from_millis(1050);

pub(super) fn fresh(sample: &Sample) -> Result<Opinion> {
    if sample.engine.builtin.is_none() {
        std::thread::sleep(CLOCK_TICK);
    }
    let chance = "If it matters to the game, make all chance come from the seed in `start`.";
    let (again, failure) = observe(&mut Session::new(&sample.engine), &sample.play, Pace::InTurn)?;
    if let Some(failure) = failure {
        return Ok(Opinion::of_failure(&failure, chance));
    }
    let Some(example) = first_difference(sample, &again) else {
        return Ok(Opinion::passed("a fresh process plays the same game"));
    };
    let remedy = match suggest_rules(sample, &again) {
        Some(rules) => format!(
            "{chance} If not, add to quiver.toml:\n  [engines.{}.compare]\n{rules}",
            sample.engine.name
        ),
        None => chance.to_owned(),
    };
    Ok(Opinion::failed(format!("two runs of one game differ {example}"), remedy))
}

/// `session` has played other games.
pub(super) fn reused(sample: &Sample, session: &mut Session) -> Result<Opinion> {
    let remedy = "Something is left over from the last game. Clear it in `start` and `load`, or set fresh_process = true.";
    observe(session, &sample.play, Pace::InTurn)?;
    Ok(replay(sample, session, Pace::InTurn, remedy)?
        .unwrap_or_else(|| Opinion::passed("earlier games leave nothing behind")))
}

pub(super) fn sent_ahead(sample: &Sample) -> Result<Opinion> {
    let remedy = "Quiver sends requests before earlier ones are answered. Read them all through one buffered reader, or set send_ahead = false.";
    let opinion = replay(sample, &mut Session::new(&sample.engine), Pace::Ahead, remedy)?;
    Ok(opinion.unwrap_or_else(|| Opinion::passed("no request is lost")))
}

fn replay(
    sample: &Sample,
    session: &mut Session,
    pace: Pace,
    remedy: &str,
) -> Result<Option<Opinion>> {
    Ok(match observe(session, &sample.play, pace)? {
        (_, Some(failure)) => Some(Opinion::of_failure(&failure, remedy)),
        (again, None) => first_difference(sample, &again)
            .map(|example| Opinion::failed(format!("the game differs {example}"), remedy)),
    })
}

fn first_difference(sample: &Sample, again: &[Observation]) -> Option<String> {
    sample.observations.iter().zip(again).enumerate().find_map(|(step, (first, second))| {
        let difference = sample.engine.rules.compare(&first.compared, &second.compared);
        Some(format!("at step {step}: {}", difference.changes.first()?))
    })
}

/// Lines of a `compare` table for the parts of the state that vary.
fn suggest_rules(sample: &Sample, again: &[Observation]) -> Option<String> {
    let rules = &sample.engine.rules;
    let mut paths: BTreeMap<(&str, String), BTreeSet<String>> = BTreeMap::new();
    for (first, second) in sample.observations.iter().zip(again) {
        rules.merge(&first.compared, &second.compared, |found| {
            let (pointer, pattern) = (found.pointer(), found.symptom().pattern);
            let (key, depth) =
                match reordered_list(rules, &pointer, &first.compared, &second.compared) {
                    Some(depth) => ("unordered", depth),
                    None => ("ignore", usize::MAX),
                };
            let general =
                prefix(
                    &pattern,
                    depth,
                    |segment| if segment.contains('*') { "*" } else { segment },
                );
            paths
                .entry((key, general))
                .or_default()
                .insert(prefix(&pointer, depth, |segment| segment));
            Choice::Keep
        });
    }
    let mut lists: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for ((key, general), exact) in paths {
        // A wildcard only where it stands for several paths, and never for the whole state.
        let patterns =
            if exact.len() > 1 && general != "/state/*" { [general].into() } else { exact };
        let within_state = patterns.into_iter().filter(|pattern| pattern.starts_with("/state/"));
        within_state.for_each(|pattern| drop(lists.entry(key).or_default().replace(pattern)));
    }
    let lines =
        lists.iter().map(|(key, patterns)| format!("  {key} = {:?}\n", Vec::from_iter(patterns)));
    (!lists.is_empty()).then(|| lines.collect())
}

/// The depth of a list above `pointer` that has the same items in both observations.
fn reordered_list(rules: &Rules, pointer: &str, first: &Json, second: &Json) -> Option<usize> {
    (1..pointer_segments(pointer)?.len()).rev().find(|&depth| {
        let sorted = |observation| {
            let mut items = rules
                .resolve(observation, &prefix(pointer, depth, |segment| segment))?
                .as_array()?
                .to_vec();
            items.sort();
            Some(items)
        };
        sorted(first).is_some_and(|items| Some(items) == sorted(second))
    })
}

fn prefix(pointer: &str, depth: usize, spell: impl Fn(&str) -> &str) -> String {
    let segments = pointer_segments(pointer).unwrap_or_default();
    segments
        .iter()
        .take(depth)
        .map(|segment| format!("/{}", escape_segment(spell(segment))))
        .collect()
}
