//! jq's operators. Whole numbers stay exact at any size, where jq would round them.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use jaq_core::ops::Math;
use jaq_json::{Num, Val};

use super::meter;
use super::value::{Answer, Error, Value};

/// jaq's answer, with a whole number as jq has it.
fn by_jaq(left: Value, right: Value, operator: fn(Val, Val) -> jaq_json::ValR) -> Answer {
    let nesting = left.nesting.max(right.nesting);
    let value = match operator(left.val, right.val).map_err(Error::str)? {
        Val::Num(Num::Float(number)) => return Ok(number.into()),
        other => Value::nested(other, nesting),
    };
    if matches!(value.val, Val::Num(Num::BigInt(_))) && value.number().is_some_and(f64::is_infinite)
    {
        meter::run_away("it makes a number that is too large");
    }
    Ok(value)
}

fn by_zero(left: &Value) -> Error {
    Error::str(format_args!("cannot divide {left} by zero"))
}

impl Add for Value {
    type Output = Answer;

    fn add(self, right: Self) -> Answer {
        meter::allocate(match &right.val {
            Val::TStr(bytes) => bytes.len(),
            Val::Arr(items) => size_of_val(&items[..]),
            _ => 0,
        });
        by_jaq(self, right, Val::add)
    }
}

impl Sub for Value {
    type Output = Answer;

    fn sub(self, right: Self) -> Answer {
        by_jaq(self, right, Val::sub)
    }
}

impl Mul for Value {
    type Output = Answer;

    fn mul(self, right: Self) -> Answer {
        let (text, times) = match (&self.val, &right.val) {
            (Val::TStr(_), Val::Num(_)) => (self.text()?, right.number()),
            (Val::Num(_), Val::TStr(_)) => (right.text()?, self.number()),
            _ => return by_jaq(self, right, Val::mul),
        };
        let Some(times) = times.filter(|&times| times >= 0.0) else { return Ok(Self::default()) };
        meter::allocate(text.len().saturating_mul(times as usize));
        Ok(Val::from(text.repeat(times as usize)).into())
    }
}

impl Div for Value {
    type Output = Answer;

    fn div(self, right: Self) -> Answer {
        match (&self.val, &right.val) {
            (Val::Num(_), _) if right.number() == Some(0.0) => Err(by_zero(&self)),
            (Val::TStr(text), Val::TStr(separator)) => {
                meter::allocate(text.len() / separator.len().max(1) * size_of::<Val>());
                by_jaq(self, right, Val::div)
            }
            _ => by_jaq(self, right, Val::div),
        }
    }
}

/// Both sides lose their fractions first.
impl Rem for Value {
    type Output = Answer;

    fn rem(self, right: Self) -> Answer {
        let Some((dividend, divisor)) = self.number().zip(right.number()) else {
            return Err(Error::math(self, Math::Rem, right));
        };
        if dividend.is_nan() || divisor.is_nan() {
            return Ok(f64::NAN.into());
        }
        if divisor.trunc() == 0.0 {
            return Err(by_zero(&self));
        }
        let whole = |value: Self, number: f64| match value.val {
            Val::Num(Num::Int(_) | Num::BigInt(_)) => value,
            _ => (number as isize).into(),
        };
        by_jaq(whole(self, dividend), whole(right, divisor), Val::rem)
    }
}

impl Neg for Value {
    type Output = Answer;

    fn neg(self) -> Answer {
        self.val.neg().map(Self::from).map_err(Error::str)
    }
}
