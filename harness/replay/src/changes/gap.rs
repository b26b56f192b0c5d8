//! The distance between two numbers.

use crate::Json;

/// How far one number lies above another. Whole numbers stay exact.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    Whole(i128),
    Fraction(f64),
}

impl Gap {
    pub fn between(low: Option<&Json>, high: Option<&Json>) -> Option<Self> {
        let (low, high) = low.zip(high)?;
        let whole = || high.as_integer()?.checked_sub(low.as_integer()?).map(Self::Whole);
        whole().or_else(|| Some(Self::Fraction(high.as_f64()? - low.as_f64()?)))
    }

    fn as_f64(self) -> f64 {
        match self {
            Self::Whole(gap) => gap as f64,
            Self::Fraction(gap) => gap,
        }
    }

    /// So that 0.3 − 0.2 and 0.2 − 0.1 are one amount.
    pub fn rounded(self) -> f64 {
        format!("{:.8e}", self.as_f64()).parse().unwrap_or_default()
    }

    /// Whether only the rounding of numbers of this size parts them.
    pub fn is_near(self, other: Self, size: f64) -> bool {
        const ROUNDING: f64 = 1e-12;
        match (self, other) {
            (Self::Whole(one), Self::Whole(other)) => one == other,
            _ => (self.as_f64() - other.as_f64()).abs() <= ROUNDING * size,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Whole(gap) => Self::Whole(gap.saturating_neg()),
            Self::Fraction(gap) => Self::Fraction(-gap),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(one), Self::Whole(other)) => Self::Whole(one.saturating_add(other)),
            _ => Self::Fraction(self.as_f64() + other.as_f64()),
        }
    }

    pub fn above(self, number: Option<&Json>) -> Option<Json> {
        match Self::between(Some(&Json::Int(0)), number)?.plus(self) {
            Self::Whole(sum) => Some(sum.into()),
            Self::Fraction(sum) => format!("{sum:?}").parse().ok(),
        }
    }
}
