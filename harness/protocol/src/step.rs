//! What happens during one step: dice and marks.

use std::borrow::Cow;

use serde::Serialize;

/// Collects the dice and marks of one step, and substitutes the dice that a play has stored.
#[derive(Debug, Clone, Default)]
pub struct Step {
    supplied: Vec<Face>,
    rolls: Vec<Roll>,
    marks: Vec<Cow<'static, str>>,
}

/// A face that a play has stored.
#[derive(Debug, Clone)]
struct Face {
    value: i64,
    purpose: Option<String>,
    used: bool,
    /// Shown to a die whose purpose has no face, which does not take it from its own die.
    lent: bool,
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
        Self::with_rolls_for(values, [])
    }

    pub(crate) fn with_rolls_for(
        values: impl IntoIterator<Item = i64>,
        purposes: impl IntoIterator<Item = String>,
    ) -> Self {
        let mut purposes = purposes.into_iter();
        let face = |value| Face { value, purpose: purposes.next(), used: false, lent: false };
        Self { supplied: values.into_iter().map(face).collect(), ..Self::default() }
    }

    /// Reports a die that the game's generator drew as `drawn`, and returns the value to play.
    ///
    /// Always draw, so that the generator advances the same way with and without stored rolls.
    ///
    /// # Panics
    ///
    /// If `drawn` is not from 1 to `sides`: Quiver would supply faces that the game cannot draw.
    #[track_caller]
    pub fn roll(&mut self, purpose: impl Into<Cow<'static, str>>, sides: u32, drawn: u32) -> u32 {
        let purpose = purpose.into();
        let faces = 1..=sides;
        assert!(
            faces.contains(&drawn),
            "the die for {purpose} drew {drawn}, but its faces must be 1 to {sides}"
        );
        let supplied = self.stored_face(&purpose).and_then(|value| u32::try_from(value).ok());
        let value = supplied.filter(|value| faces.contains(value)).unwrap_or(drawn);
        self.rolls.push(Roll { purpose, sides, value });
        value
    }

    /// The next face of this purpose or, if the play has none at all, the next in order.
    fn stored_face(&mut self, purpose: &str) -> Option<i64> {
        let is_own = |face: &Face| face.purpose.as_deref() == Some(purpose);
        let known = self.supplied.iter().any(is_own);
        let fits = |face: &&mut Face| !face.used && if known { is_own(face) } else { !face.lent };
        let face = self.supplied.iter_mut().find(fits)?;
        (face.used, face.lent) = (known, true);
        Some(face.value)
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

    #[test]
    fn a_die_takes_a_face_of_its_own_purpose_first() {
        for (dice, faces) in [("ba", "52"), ("xab", "225"), ("aab", "215"), ("xy", "25")] {
            let mut step = Step::with_rolls_for([2, 5], ["a".into(), "b".into()]);
            let rolled = dice.chars().map(|die| step.roll(die.to_string(), 6, 1).to_string());
            assert_eq!(rolled.collect::<String>(), faces, "{dice}");
        }
    }
}
