//! The changes between two sets of expectations.

use super::Expected;
use crate::changes::{Changes, Tracker};
use crate::compare::Rules;
use crate::failure::Place;
use crate::shapes::Ids;
use crate::{Json, Observation, Play, Result};

/// The ids that a case's own expectations show. They depend on nothing else, so that `accept` meets
/// the very kinds that `run` listed.
pub fn ids_of(rules: &Rules, expected: &Expected) -> Result<Ids> {
    let (mut cursor, mut players, mut seen) = (expected.cursor(), Ids::default(), Vec::new());
    for step in 0..expected.steps() {
        let observation = cursor.observation(step)?;
        observation.to_act().iter().for_each(|player| players.add_player(player));
        if step == 0 || step + 1 == expected.steps() {
            seen.push(observation);
        }
    }
    players.extend(Ids::seen_in(rules, &seen));
    Ok(players)
}

impl Changes {
    /// Between a play's expectations and those that `old` gives for the same steps. A step for which
    /// it gives none is passed over.
    pub fn between(
        rules: &Rules,
        mut old: impl FnMut(usize) -> Option<Json>,
        (play, new): (&Play, &Expected),
    ) -> Result<Self> {
        let (mut tracker, mut cursor) = (Tracker::new(rules, ids_of(rules, new)?), new.cursor());
        let mut before: Option<Observation> = None;
        for step in 0..new.steps() {
            let now = cursor.observation(step)?;
            if let Some(old) = old(step) {
                let place = Place::at(play, step, before.as_ref(), &now);
                tracker.step(&place, &old, &now.compared);
            }
            before = Some(now);
        }
        Ok(tracker.finish())
    }
}
