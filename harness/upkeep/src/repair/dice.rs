//! Keeps each old face with what it was rolled for, when an edit shifts a roll to another step.

use super::GiveUp;
use super::line::Line;
use super::search::{REACH, Search};
use quiver_replay::Json;
use quiver_replay::play::Step;

impl Search<'_> {
    /// Plays the last step again if its dice should have shown other faces, and says whether it did.
    pub fn mend_rolls(&mut self, line: &mut Line) -> Result<bool, GiveUp> {
        // Another face may bring other dice after it.
        const TRIES: usize = 3;
        let first = line.position;
        for _ in 0..TRIES {
            let (rolls, position) = (self.claim_rolls(line), &self.driver[line.position]);
            let Some(step) = position
                .step
                .clone()
                .filter(|_| self.stores_rolls && rolls != position.seen.roll_values())
            else {
                break;
            };
            let (before, source) = (self.driver.before(line.position), position.source);
            let Some(again) = self.driver.apply(before, Step { rolls, ..step }, source)? else {
                break;
            };
            line.position = again;
        }
        Ok(line.position != first)
    }

    /// The faces that the last step should show. Each die takes the old one that was rolled for the
    /// same thing: at this very step, or else at the nearest whose die is still free.
    pub fn claim_rolls(&self, line: &mut Line) -> quiver_replay::play::Rolls {
        let (position, claimant) = (&self.driver[line.position], self.driver.before(line.position));
        let (first, last) =
            (line.step.saturating_sub(REACH), self.original.last_step().min(line.step + REACH));
        line.claimed.retain(|&(step, _), &mut by| step >= first && by != claimant);
        let kind = |roll: &Json| (roll.get("for").cloned(), roll.get("sides").cloned());
        let faces = position.seen.rolls().iter().filter_map(|roll| {
            let old = (first..=last).flat_map(|step| {
                (0..).zip(self.original.seen[step].rolls()).map(move |(at, old)| ((step, at), old))
            });
            let is_own =
                |step: usize| position.source == Some(step) || (line.position, step) == (0, 0);
            let is_free = |die: &(usize, usize)| {
                line.claimed.get(die).is_none_or(|&by| by != claimant && is_own(die.0))
            };
            let alike = old.filter(|(die, old)| kind(old) == kind(roll) && is_free(die));
            let nearest =
                alike.min_by_key(|&((step, _), _)| (!is_own(step), step.abs_diff(line.step)));
            line.claimed.extend(nearest.map(|(die, _)| (die, claimant)));
            nearest.map_or(roll, |(_, old)| old).get("value").cloned()
        });
        faces.collect()
    }
}
