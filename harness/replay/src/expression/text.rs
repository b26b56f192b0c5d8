//! Values as text, spelt as jq spells them.

use std::fmt::Write;

use jaq_json::{Num, Val};

use super::meter;

pub(super) fn json(value: &Val) -> String {
    let mut text = String::new();
    write(&mut text, value);
    text
}

fn write(text: &mut String, value: &Val) {
    meter::check_room(text.len());
    match value {
        Val::Num(Num::Float(number)) => *text += &computed(*number),
        Val::Num(Num::Dec(literal)) => *text += &written(literal),
        Val::Arr(items) => {
            text.push('[');
            for (at, item) in items.iter().enumerate() {
                text.extend((at > 0).then_some(','));
                write(text, item);
            }
            text.push(']');
        }
        Val::Obj(members) => {
            text.push('{');
            for (at, (name, member)) in members.iter().enumerate() {
                text.extend((at > 0).then_some(','));
                write(text, name);
                text.push(':');
                write(text, member);
            }
            text.push('}');
        }
        other => write!(text, "{other}").expect("a string takes any text"),
    }
}

/// The shortest digits that give the same double, with an exponent where they need many zeros.
fn computed(number: f64) -> String {
    const MOST_ZEROS: i64 = 15;
    if number.is_nan() {
        return "null".into();
    }
    let number = number.clamp(f64::MIN, f64::MAX);
    let scientific = format!("{number:e}");
    let (digits, exponent) = split_exponent(&scientific);
    let count = digits.bytes().filter(u8::is_ascii_digit).count() as i64;
    if exponent < -4 || exponent >= count + MOST_ZEROS {
        return format!("{digits}e{exponent:+03}");
    }
    number.to_string()
}

/// A number that has not been computed with keeps its digits, in the General Decimal Arithmetic
/// specification's scientific form.
fn written(literal: &str) -> String {
    let (mantissa, exponent) = split_exponent(literal);
    let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with('-')));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let digits = Some(digits.trim_start_matches('0')).filter(|it| !it.is_empty()).unwrap_or("0");
    let exponent = exponent - fraction.len() as i64;
    let leading = exponent + digits.len() as i64 - 1;
    let (padded, point, suffix) = if exponent > 0 || leading < -6 {
        (digits.to_owned(), 1, format!("E{leading:+}"))
    } else {
        (
            "0".repeat((-leading).max(0) as usize) + digits,
            leading.max(0) as usize + 1,
            String::new(),
        )
    };
    let (before, after) = padded.split_at(point);
    format!("{sign}{before}{}{after}{suffix}", if after.is_empty() { "" } else { "." })
}

fn split_exponent(number: &str) -> (&str, i64) {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    (digits, exponent.parse::<i32>().unwrap_or(i32::MAX).into())
}
