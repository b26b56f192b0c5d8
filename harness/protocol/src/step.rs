//! What happens during one step: dice and marks.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::Serialize;

/// Collects the dice and marks of one step, and substitutes the dice that a play has stored.
#[derive(Debug, Clone, Default)]
pub struct Step {
    supplied: VecDeque<i64>,
    rolls: Vec<Roll>,
    marks: Vec<Cow<'static, str>>,
}

/// One die, as reported.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Roll {
    /// What it was rolled for.
    #[serde(rename = "for")]
    pub purpose: Cow<'static, str>,
    /// Its faces are 1 to `sides`.
    pub sides: u32,
    /// The face that counted.
    pub value: u32,
}

impl Step {
    /// A step whose first dice show these values. Also handy in a game's own tests.
    pub fn with_rolls(values: impl IntoIterator<Item = i64>) -> Self {
        Self { supplied: values.into_iter().collect(), ..Self::default() }
    }

    /// Reports a die that the game's generator drew as `drawn`, and returns the value to play.
    ///
    /// Always draw, so that the generator advances the same way with and without stored rolls.
    pub fn roll(&mut self, purpose: impl Into<Cow<'static, str>>, sides: u32, drawn: u32) -> u32 {
        let supplied = self.supplied.pop_front().and_then(|value| u32::try_from(value).ok());
        let value = supplied.filter(|value| (1..=sides).contains(value)).unwrap_or(drawn);
        self.rolls.push(Roll { purpose: purpose.into(), sides, value });
        value
    }

    /// Reports that a named thing happened, for coverage.
    pub fn mark(&mut self, name: impl Into<Cow<'static, str>>) {
        let name = name.into();
        if !self.marks.contains(&name) {
            self.marks.push(name);
        }
    }

    /// The dice so far.
    pub fn rolls(&self) -> &[Roll] {
        &self.rolls
    }

    /// The marks so far.
    pub fn marks(&self) -> impl Iterator<Item = &str> {
        self.marks.iter().map(AsRef::as_ref)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_supplied_value_out_of_range_is_dropped_and_shifts_no_other() {
        let mut step = Step::with_rolls([4, 7, -1, 2]);
        let values: Vec<_> = (0..5).map(|_| step.roll("attack", 6, 1)).collect();
        assert_eq!(values, [4, 1, 1, 2, 1]);
    }
}
