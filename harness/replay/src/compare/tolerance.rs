//! How far two numbers may differ.

use serde::Deserialize;

use crate::Json;

/// Beyond this, a float cannot tell neighbouring integers apart.
const LARGEST_EXACT_FLOAT: f64 = (1u64 << 53) as f64;

/// Two numbers agree if they are within either allowance.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Tolerance {
    absolute: f64,
    /// A share of the larger of the two.
    relative: f64,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a tolerance is a number, or has the members `relative` and `absolute`"
)]
enum Written {
    Absolute(f64),
    Parts { absolute: Option<f64>, relative: Option<f64> },
}

impl TryFrom<Written> for Tolerance {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let (absolute, relative) = match written {
            Written::Absolute(amount) => (amount, 0.0),
            Written::Parts { absolute, relative } => {
                (absolute.unwrap_or_default(), relative.unwrap_or_default())
            }
        };
        if !(absolute.is_finite() && absolute >= 0.0) {
            return Err("a tolerance needs a finite amount of zero or more");
        }
        if !(0.0..1.0).contains(&relative) {
            return Err("a relative tolerance is a share from 0 to under 1, such as 0.01 for 1%");
        }
        Ok(Self { absolute, relative })
    }
}

impl Tolerance {
    /// As a play spells it, which is as `quiver.toml` does.
    pub fn of(written: &Json) -> Result<Self, String> {
        let value: serde_json::Value =
            written.to_string().parse().map_err(|_| "the tolerance is too large")?;
        Self::deserialize(value).map_err(|error| error.to_string())
    }

    pub fn allows(self, a: &Json, b: &Json) -> bool {
        let (Some(x), Some(y)) = (a.as_f64(), b.as_f64()) else { return false };
        let size = x.abs().max(y.abs());
        let allowed = self.absolute.max(self.relative * size);
        if let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) {
            return a.abs_diff(b) <= allowed as u128;
        }
        // Large values were rounded on the way here, so the rounding counts against them.
        let rounding = if size < LARGEST_EXACT_FLOAT { 0.0 } else { size * f64::EPSILON };
        size.is_finite() && (x - y).abs() + rounding <= allowed
    }

    /// No number that agrees with `value` is further from it than this.
    pub(super) fn reach(self, value: f64) -> f64 {
        let share = value.abs() * self.relative / (1.0 - self.relative);
        2.0 * (self.absolute + share + value.abs() * f64::EPSILON)
    }

    /// Allows no more than either does.
    pub(super) fn tightened_by(self, other: Self) -> Self {
        Self {
            absolute: self.absolute.min(other.absolute),
            relative: self.relative.min(other.relative),
        }
    }
}
