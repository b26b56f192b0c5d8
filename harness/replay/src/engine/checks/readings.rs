//! What the checks of `quiver.toml` have read in all the plays of a run, or of its shards.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::reading::Wanted;
use super::{Unchecked, locked};
use crate::{Engine, Json};

/// Moments kept to draw suggestions from.
const SAMPLES: usize = 8;

/// A check is in doubt until it has read something, which it may do in any shard.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readings {
    read: BTreeSet<String>,
    doubts: BTreeMap<String, Unchecked>,
}

impl Readings {
    /// What this process has seen of an engine.
    pub fn of(engine: &Engine) -> Self {
        let Notes { readings, samples } = &*locked(&engine.notebook.0);
        let (mut readings, samples) = (readings.clone(), Vec::from_iter(samples.values()));
        for wanted in Wanted::by_settings(engine) {
            let key = wanted.key(engine);
            if !readings.read.contains(&key) {
                readings.doubts.insert(key, wanted.unchecked(engine, "of any case", &samples));
            }
        }
        readings.doubts.retain(|key, _| !readings.read.contains(key));
        readings
    }

    pub fn join(&mut self, other: Self) {
        self.read.extend(other.read);
        for (key, doubt) in other.doubts {
            let kept = self.doubts.entry(key).or_insert(doubt.clone());
            // A shard that saw no observation has no path to suggest.
            if doubt.message.len() > kept.message.len() {
                *kept = doubt;
            }
        }
    }

    /// The checks that read nothing. Only ask this of a whole run.
    pub fn unchecked(&self) -> impl Iterator<Item = &Unchecked> {
        self.doubts.iter().filter(|(key, _)| !self.read.contains(*key)).map(|(_, doubt)| doubt)
    }
}

/// Where all the sessions of an engine note what they read.
#[derive(Debug, Clone, Default)]
pub struct Notebook(Arc<Mutex<Notes>>);

#[derive(Debug, Default)]
struct Notes {
    readings: Readings,
    /// By phase, since phases differ most in what their states hold.
    samples: BTreeMap<String, Json>,
}

impl Notebook {
    pub(super) fn has_read(&self, key: &str) -> bool {
        locked(&self.0).readings.read.contains(key)
    }

    pub(super) fn note_read(&self, key: String) {
        locked(&self.0).readings.read.insert(key);
    }

    pub(super) fn note_sample(&self, phase: &str, moment: &Json) {
        let samples = &mut locked(&self.0).samples;
        samples.entry(phase.to_owned()).or_insert_with(|| moment.clone());
        if samples.len() > SAMPLES {
            samples.pop_last();
        }
    }

    /// A mark may fail at steps that it is not about, as long as it matches somewhere.
    pub(crate) fn note_mark(engine: &Engine, name: &str, answer: Result<(), &str>) {
        let (key, readings) =
            (format!("{} {name}", engine.name), &mut locked(&engine.notebook.0).readings);
        match answer {
            Ok(()) => drop(readings.read.insert(key)),
            Err(_) if readings.doubts.contains_key(&key) => {}
            Err(why) => {
                let message =
                    format!("the mark {name} never matches, and its condition fails: {why}");
                let doubt = Unchecked::unless_allowed(engine, name, message);
                readings.doubts.extend(doubt.map(|doubt| (key, doubt)));
            }
        }
    }
}
