//! The exact value of a number, however it is spelt.

use std::cmp::Ordering;
use std::fmt;

/// `0.DIGITS × 10^exponent`, with no zero at either end of the digits. Zero has no digits.
#[derive(Debug, PartialEq, Eq)]
pub struct Exact {
    negative: bool,
    exponent: i64,
    digits: String,
}

impl Exact {
    /// Takes text that the parser accepted, so the exponent fits.
    pub fn of(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.trim_start_matches('-');
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all = format!("{whole}{fraction}");
        let significant = all.trim_start_matches('0');
        if significant.is_empty() {
            return Self { negative: false, exponent: 0, digits: String::new() };
        }
        let exponent: i64 = exponent.parse().unwrap_or_default();
        Self {
            negative: mantissa.starts_with('-'),
            exponent: exponent + significant.len() as i64 - fraction.len() as i64,
            digits: significant.trim_end_matches('0').to_owned(),
        }
    }

    fn sign(&self) -> i8 {
        match (self.digits.is_empty(), self.negative) {
            (true, _) => 0,
            (_, true) => -1,
            (_, false) => 1,
        }
    }
}

impl Ord for Exact {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = (self.exponent, &self.digits).cmp(&(other.exponent, &other.digits));
        self.sign().cmp(&other.sign()).then(if self.negative { size.reverse() } else { size })
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One spelling for each value. Play digests are made of it, so it must never change.
impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_PADDING: i64 = 40;
        let Self { digits, exponent, .. } = self;
        let sign = if self.negative { "-" } else { "" };
        let zeros = |count: i64| "0".repeat(count as usize);
        match exponent - digits.len() as i64 {
            _ if digits.is_empty() => f.write_str("0"),
            padding @ 0..=MOST_PADDING => write!(f, "{sign}{digits}{}", zeros(padding)),
            ..0 if *exponent > 0 => {
                let (whole, fraction) = digits.split_at(*exponent as usize);
                write!(f, "{sign}{whole}.{fraction}")
            }
            ..0 if *exponent >= -MOST_PADDING => write!(f, "{sign}0.{}{digits}", zeros(-exponent)),
            power => write!(f, "{sign}{digits}e{power}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_has_one_spelling() {
        for (text, spelling) in [
            ("-0.0", "0"),
            ("1.0", "1"),
            ("12E+2", "1200"),
            ("-1.250", "-1.25"),
            ("25e-4", "0.0025"),
            ("1.5e300", "15e299"),
            ("1.5e-300", "15e-301"),
            ("18446744073709551617", "18446744073709551617"),
        ] {
            assert_eq!(Exact::of(text).to_string(), spelling);
        }
    }

    #[test]
    fn order_is_by_value() {
        let rising = ["-1e3", "-2", "-1.5", "0", "1e-9", "0.5", "2", "10", "1e30"].map(Exact::of);
        assert!(rising.windows(2).all(|pair| pair[0] < pair[1]));
    }
}
