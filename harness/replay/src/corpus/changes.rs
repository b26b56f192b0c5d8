//! What replacing a case's expectations changed, for the command to say.

use crate::changes::{self, Totals};
use crate::corpus::Case;
use crate::expected::Expected;
use crate::{Json, Observation, Play, Result};

/// Of one case, or with [`add`](Self::add) of many.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    /// Steps that had an expectation and now have another.
    pub steps: usize,
    pub kinds: Totals,
    /// Steps that had no expectation before.
    pub recorded: usize,
    /// Steps whose expectations are gone.
    pub dropped: usize,
    /// Decisions that another player now makes.
    pub changed_hands: usize,
    pub rewrote_rolls: bool,
}

impl Changes {
    /// `origin` gives the old step that a new one stands for.
    pub fn between(
        (case, old): (&Case, Option<&Expected>),
        (play, new): (&Play, &Expected),
        origin: &dyn Fn(usize) -> Option<usize>,
    ) -> Result<Self> {
        let (was, old) = (&case.play, old.map(observations).unwrap_or_default());
        let old_at = |step| origin(step).and_then(|origin| old.get(origin));
        let born = changes::Changes::between(
            &case.engine.rules,
            |step| old_at(step).cloned(),
            (play, new),
        )?;
        let (mut changes, mut cursor) =
            (Self { steps: born.steps, ..Self::default() }, new.cursor());
        changes.kinds.add(&case.file.name, &born.kinds);
        changes.recorded = (0..new.steps()).filter(|&step| old_at(step).is_none()).count();
        if born.kinds.iter().any(|tally| tally.kind.path == "/to_act") {
            for step in 0..new.steps().min(play.steps.len()) {
                let now = cursor.observation(step)?.to_act();
                let then = old_at(step).map(|old| Observation::stored(old.clone()).to_act());
                changes.changed_hands +=
                    usize::from(then.iter().flatten().any(|it| !now.contains(it)));
            }
        }
        changes.dropped = old.len().saturating_sub(new.steps() - changes.recorded);
        changes.rewrote_rolls = (1..).zip(&play.steps).any(|(number, step)| {
            let old = origin(number).and_then(|origin| was.steps.get(origin.checked_sub(1)?));
            old.is_some_and(|old| old.rolls != step.rolls)
        });
        Ok(changes)
    }

    pub fn add(&mut self, other: Self) {
        self.steps += other.steps;
        self.recorded += other.recorded;
        self.dropped += other.dropped;
        self.changed_hands += other.changed_hands;
        self.rewrote_rolls |= other.rewrote_rolls;
        self.kinds.join(other.kinds);
    }
}

/// As many as can be read: replacing a damaged file is how it is mended.
fn observations(expected: &Expected) -> Vec<Json> {
    let mut cursor = expected.cursor();
    (0..expected.steps()).map_while(|step| cursor.seek(step).ok().cloned()).collect()
}
