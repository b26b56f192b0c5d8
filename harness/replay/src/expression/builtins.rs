//! The functions that an expression can call: jaq's, with ours in place of those that are not jq's.

use std::sync::LazyLock;

use jaq_core::box_iter::box_once;
use jaq_core::load::parse::Def;
use jaq_core::native::{self, Fun, bome, unary, v};
use jaq_core::{Bind, RunPtr, ValT};
use jaq_json::Val;

use super::input::to_value;
use super::meter::{self, Metered};
use super::value::{Answer, Error, Value};
use super::{distance, matching, rewrite, syntax, text, update};
use crate::Json;

/// What would reach outside the input, or end the process.
pub(super) const WITHHELD: &[&str] = &[
    "env",
    "now",
    "localtime",
    "strflocaltime",
    "strptime",
    "halt",
    "halt_error",
    "debug",
    "debug_empty",
    "stderr",
    "stderr_empty",
];

/// jaq's own `range` is an endless source that runs no term, so the meter would miss it.
const METERED_RANGE: &str = "def _range($from; $to; $by): range($from; $to; $by);
    def range($from; $to; $by): if $by == 0 then {}[] else _range($from; $to; $by) | . end;";

pub(super) static DEFINITIONS: LazyLock<Vec<Def<&str>>> = LazyLock::new(|| {
    let ours = |text| syntax::definitions(text).expect("our definitions parse");
    let natives: Vec<_> = natives().map(|(name, ..)| name).collect();
    let theirs = jaq_core::defs().chain(jaq_std::defs());
    let theirs = theirs.filter(|it| !WITHHELD.contains(&it.name) && !natives.contains(&it.name));
    let all =
        ours(METERED_RANGE).into_iter().chain(theirs).chain(ours(include_str!("builtins.jq")));
    all.map(rewrite::definition).collect()
});

pub(super) fn functions() -> impl Iterator<Item = Fun<Metered>> {
    let theirs = jaq_core::funs().chain(jaq_std::funs());
    natives().chain(theirs.filter(|(name, ..)| !WITHHELD.contains(name)))
}

fn natives() -> impl Iterator<Item = Fun<Metered>> {
    let all: [native::Filter<RunPtr<Metered>>; _] = [
        (rewrite::MODIFY, [Bind::Fun(()), Bind::Fun(())].into(), |cv| box_once(update::modify(cv))),
        ("setpath", v(2), |(mut context, whole)| {
            let (new, path) = (context.pop_var(), context.pop_var());
            bome(items(path).and_then(|path| update::set(whole, &path, new)))
        }),
        ("delpaths", v(1), |cv| {
            unary(cv, |whole, paths| {
                let paths = items(paths)?.into_iter().map(items).collect::<Answer<Vec<_>>>()?;
                update::delete(whole, paths.iter().map(Vec::as_slice).collect())
            })
        }),
        ("_matches", v(2), |(mut context, subject)| {
            let (flags, pattern) = (context.pop_var(), context.pop_var());
            bome(matching::matches(&subject, &pattern, &flags))
        }),
        ("_unsupported", v(1), |mut cv| {
            meter::unsupported(cv.0.pop_var().text().unwrap_or_default().to_owned())
        }),
        ("_gap", v(0), |cv| bome(Ok(distance::gap_of_pair(&cv.1)))),
        ("nan", v(0), |_| bome(Ok(f64::NAN.into()))),
        ("infinite", v(0), |_| bome(Ok(f64::INFINITY.into()))),
        ("pow", v(2), |(mut context, _)| {
            let (exponent, base) = (number(&context.pop_var()), number(&context.pop_var()));
            bome(base.and_then(|base| Ok(base.powf(exponent?).into())))
        }),
        ("type", v(0), |cv| bome(Ok(Val::utf8_str(cv.1.kind()).into()))),
        ("length", v(0), |cv| bome(length(cv.1))),
        ("has", v(1), |cv| unary(cv, has)),
        ("contains", v(1), |cv| {
            unary(cv, |whole, part| {
                match whole.kind() == part.kind() && !are_opposites(&whole, &part) {
                    true => Ok(contains(&whole.val, &part.val).into()),
                    false => Err(Error::str(format_args!("cannot look for {part} in {whole}"))),
                }
            })
        }),
        ("tojson", v(0), |cv| bome(Ok(text::json(&cv.1.val).into()))),
        ("fromjson", v(0), |cv| bome(from_json(&cv.1))),
        ("tonumber", v(0), |cv| bome(to_number(cv.1))),
    ];
    all.into_iter().map(native::run::<Metered>)
}

fn items(list: Value) -> Answer<Vec<Value>> {
    jaq_std::ValT::into_seq(list).map_err(|other| Error::typ(other, "array"))
}

fn number(value: &Value) -> Answer<f64> {
    value.number().ok_or_else(|| Error::typ(value.clone(), "number"))
}

fn length(value: Value) -> Answer {
    Ok(match &value.val {
        Val::Null => 0usize.into(),
        Val::Bool(_) => return Err(Error::str(format_args!("{value} has no length"))),
        Val::Num(_) if value.number().is_some_and(f64::is_sign_negative) => (-value)?,
        Val::Num(_) => value,
        Val::Arr(items) => items.len().into(),
        Val::Obj(members) => members.len().into(),
        Val::TStr(_) | Val::BStr(_) => value.text()?.chars().count().into(),
    })
}

fn has(whole: Value, key: Value) -> Answer {
    Ok(Value::from(match (&whole.val, &key.val) {
        (Val::Null, _) => false,
        (Val::Obj(members), Val::TStr(_)) => members.contains_key(&key.val),
        (Val::Arr(items), Val::Num(_)) => {
            key.number().is_some_and(|at| (0.0..items.len() as f64).contains(&at.trunc()))
        }
        _ => return Err(Error::index(whole, key)),
    }))
}

/// To jq, `true` and `false` are of different types.
fn are_opposites(one: &Value, other: &Value) -> bool {
    one.as_bool() != other.as_bool()
}

fn contains(whole: &Val, part: &Val) -> bool {
    match (whole, part) {
        (Val::TStr(whole), Val::TStr(part)) => memchr::memmem::find(whole, part).is_some(),
        (Val::Arr(whole), Val::Arr(part)) => {
            part.iter().all(|part| whole.iter().any(|item| contains(item, part)))
        }
        (Val::Obj(whole), Val::Obj(part)) => {
            part.iter().all(|(name, part)| whole.get(name).is_some_and(|it| contains(it, part)))
        }
        _ => whole == part,
    }
}

fn from_json(text: &Value) -> Answer {
    match text.text()?.parse::<Json>() {
        Ok(json) => Ok(to_value(&json, None).into()),
        Err(error) => Err(Error::str(format_args!("cannot parse {text} as JSON: {error}"))),
    }
}

/// It takes more than JSON does, such as `+1`, `01` and `.5`.
fn to_number(value: Value) -> Answer {
    if value.number().is_some() {
        return Ok(value);
    }
    let text = value.text()?;
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Value::from_num(text.trim_start_matches('+')),
        Ok(number) => Ok(number.into()),
        Err(_) => Err(Error::str(format_args!("cannot parse {value} as a number"))),
    }
}
