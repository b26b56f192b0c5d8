//! Keeps each old face with what it was rolled for, and gives new dice the faces that do what the
//! old play did.

use super::GiveUp;
use super::line::Line;
use super::search::Follower;
use crate::alignment::{EXACT, REACH};
use quiver_replay::Json;
use quiver_replay::play::Rolls;

/// An old die: its step, and its place among that step's rolls.
type Die = (usize, usize);

impl Follower<'_> {
    /// Plays the last step again if its dice should have shown other faces. Only next to an edit
    /// may they be those of a step still to come.
    pub fn restore_dice(&mut self, line: &mut Line, is_at_an_edit: bool) -> Result<(), GiveUp> {
        // Another face may bring other dice after it.
        const TRIES: usize = 4;
        let mut dice = Vec::new();
        for _ in 0..if self.stores_rolls { TRIES } else { 0 } {
            dice = self.old_dice(line, is_at_an_edit);
            let rolled = self.tree[line.at].seen.rolls();
            let old = |&(step, at): &Die| &self.guide.seen[step].rolls()[at];
            let faces = rolled.iter().zip(&dice).map(|(new, die)| die.as_ref().map_or(new, old));
            let faces = Rolls::seen(faces);
            let shown = Rolls::seen(rolled);
            if faces == shown {
                break;
            }
            match self.tree.reroll(line.at, faces)? {
                Some(again) if self.tree[again].seen.roll_values() != shown => line.at = again,
                _ => break,
            }
        }
        line.claimed.extend(dice.into_iter().flatten());
        line.claimed.retain(|(step, _)| step + REACH >= line.step);
        Ok(())
    }

    /// The dice that an inserted decision is likeliest to roll: those that the step before it no
    /// longer rolled, or else those of the decision that it may replace.
    pub fn spare_dice(&self, line: &Line) -> Rolls {
        let spare = |step: usize| {
            let rolls = self.guide.seen.get(step).map(|seen| seen.rolls()).unwrap_or_default();
            let free = (0..).zip(rolls).filter(|&(at, _)| !line.claimed.contains(&(step, at)));
            Some(Rolls::seen(free.map(|(_, roll)| roll))).filter(|rolls| !rolls.is_empty())
        };
        let replaced = || spare(line.step + 1).filter(|_| self.has_same_player(line, line.step));
        spare(line.step).or_else(replaced).filter(|_| self.stores_rolls).unwrap_or_default()
    }

    /// The places of the last step's dice that the old play did not roll here, and their sides.
    pub fn new_dice(&self, line: &Line) -> Vec<(usize, i64)> {
        const MOST_SIDES: i128 = 20;
        let here = self.guide.seen.iter().skip(line.step + 1).take(1).flat_map(|seen| seen.rolls());
        let was_rolled = |roll: &Json| here.clone().any(|old| is_same_die(old, roll));
        let rolled = self.tree[line.at].seen.rolls().iter().enumerate();
        let new =
            rolled.filter(|(_, it)| self.stores_rolls && line.made.is_none() && !was_rolled(it));
        let sides = |roll: &Json| roll.get("sides")?.as_integer().filter(|&it| it <= MOST_SIDES);
        new.filter_map(|(at, roll)| Some((at, sides(roll)? as i64))).collect()
    }

    /// Coordinate descent over the faces of the new dice. Says whether it came any nearer.
    pub fn fit_dice(&mut self, line: &mut Line) -> Result<bool, GiveUp> {
        const MOST_TRIES: usize = 200;
        const MOST_EFFORT: usize = 10_000;
        let (first, effort, mut tries) = (line.at, self.tree.effort(), 0..MOST_TRIES);
        let (mut least, mut before_the_round) = (self.shortfall(line), None);
        while before_the_round.replace(line.at) != Some(line.at) {
            let dice = self.new_dice(line).into_iter();
            for (at, face) in dice.flat_map(|(at, sides)| (1..=sides).map(move |face| (at, face))) {
                if least < EXACT
                    || tries.next().is_none()
                    || self.tree.effort() - effort > MOST_EFFORT
                {
                    return Ok(line.at != first);
                }
                let mut rolls = self.tree[line.at].seen.rolls().to_vec();
                let Some(Json::Object(roll)) = rolls.get_mut(at) else { continue };
                roll.edit([("value", Some(Json::Int(face)))]);
                let Some(at) = self.tree.reroll(line.at, Rolls::seen(&rolls))? else { continue };
                let shortfall = self.shortfall(&Line { at, ..line.clone() });
                if shortfall < least {
                    (least, line.at) = (shortfall, at);
                }
            }
        }
        Ok(line.at != first)
    }

    /// For each die of the last step, the old one that was rolled for the same thing: at this very
    /// step, or else at the nearest whose die is still free.
    fn old_dice(&self, line: &Line, is_at_an_edit: bool) -> Vec<Option<Die>> {
        let rolled = self.tree[line.at].seen.rolls();
        if rolled.is_empty() {
            return Vec::new();
        }
        let ahead = if is_at_an_edit { REACH } else { 0 };
        let near = line.step.saturating_sub(REACH)..=self.guide.last_step().min(line.step + ahead);
        let mut steps: Vec<_> = near.filter(|&step| Some(step) != line.made).collect();
        steps.sort_by_key(|step| step.abs_diff(line.step));
        let dice = |step: usize| (0..self.guide.seen[step].rolls().len()).map(move |at| (step, at));
        let others = steps.into_iter().flat_map(dice).filter(|die| !line.claimed.contains(die));
        let mut free: Vec<Die> = line.made.into_iter().flat_map(dice).chain(others).collect();
        let claim = |roll| {
            let is_it = |&(step, at): &Die| is_same_die(&self.guide.seen[step].rolls()[at], roll);
            free.iter().position(is_it).map(|at| free.remove(at))
        };
        rolled.iter().map(claim).collect()
    }
}

fn is_same_die(one: &Json, other: &Json) -> bool {
    ["for", "sides"].iter().all(|name| one.get(name) == other.get(name))
}
