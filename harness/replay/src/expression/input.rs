//! Our values as jaq's, and back. Only what changed is converted.

use std::sync::Arc;

use jaq_json::{Num, Val};

use crate::Json;
use crate::json::Object;
use crate::limits::DEPTH;

/// A value that expressions can run on.
#[derive(Debug, Clone, Default)]
pub struct Input {
    json: Json,
    value: Val,
}

/// A part of an input, in both forms.
type Twin<'a> = Option<(&'a Json, &'a Val)>;

impl Input {
    pub fn new(json: &Json) -> Self {
        Self::default().followed_by(json)
    }

    /// The input for `json`. It costs as much as `json` differs from this one, so keep an input
    /// from one step of a play to the next.
    pub fn followed_by(&self, json: &Json) -> Self {
        Self { value: to_value(json, Some((&self.json, &self.value))), json: json.clone() }
    }

    pub fn json(&self) -> &Json {
        &self.json
    }

    pub(super) fn value(&self) -> &Val {
        &self.value
    }

    /// An output, which shares with this input whatever the expression left alone.
    pub(super) fn to_json(&self, output: &Val) -> Result<Json, String> {
        to_json(output, Some((&self.json, &self.value)), 0)
    }
}

fn item(twin: Twin<'_>, at: usize) -> Twin<'_> {
    let (Json::Array(items), Val::Arr(values)) = twin? else { return None };
    items.get(at).zip(values.get(at))
}

fn member<'a>(twin: Twin<'a>, name: &str) -> Twin<'a> {
    let (Json::Object(object), Val::Obj(values)) = twin? else { return None };
    object.get(name).zip(values.get(&Val::from(name.to_owned())))
}

pub(super) fn to_value(json: &Json, twin: Twin<'_>) -> Val {
    match (json, twin) {
        (_, Some((old, value))) if json.is_shared_with(old) => value.clone(),
        (Json::Null, _) => Val::Null,
        (Json::Bool(value), _) => Val::Bool(*value),
        (Json::Int(value), _) => Val::Num(Num::from_integral(*value)),
        (Json::Number(text), _) => Val::Num(
            Num::from_str_radix(text, 10).unwrap_or_else(|| Num::Dec(Arc::new(text.to_string()))),
        ),
        (Json::String(text), _) => Val::from(text.to_string()),
        (Json::Array(items), _) => {
            items.iter().enumerate().map(|(at, json)| to_value(json, item(twin, at))).collect()
        }
        (Json::Object(new), Some((Json::Object(old), Val::Obj(values))))
            if new.iter().map(|member| member.0).eq(old.iter().map(|member| member.0)) =>
        {
            let mut values = (**values).clone();
            for (((_, json), (_, old)), value) in
                new.iter().zip(old.iter()).zip(values.values_mut())
            {
                *value = to_value(json, Some((old, value)));
            }
            Val::obj(values)
        }
        (Json::Object(object), _) => {
            let convert = |(name, json): (&str, &Json)| {
                (Val::from(name.to_owned()), to_value(json, member(twin, name)))
            };
            Val::obj(object.iter().map(convert).collect())
        }
    }
}

fn to_json(value: &Val, twin: Twin<'_>, depth: usize) -> Result<Json, String> {
    Ok(match (value, twin) {
        _ if depth > DEPTH => return Err(format!("its output is nested more than {DEPTH} deep")),
        (Val::Arr(new), Some((json, Val::Arr(old)))) if Arc::ptr_eq(new, old) => json.clone(),
        (Val::Obj(new), Some((json, Val::Obj(old)))) if Arc::ptr_eq(new, old) => json.clone(),
        (Val::Null, _) => Json::Null,
        (Val::Bool(value), _) => Json::Bool(*value),
        (Val::Num(Num::Int(value)), _) => Json::Int(*value as i64),
        (Val::Num(number), _) => {
            number.to_string().parse().map_err(|_| format!("JSON has no number {number}"))?
        }
        (Val::TStr(_) | Val::BStr(_), _) => text(value)?.into(),
        (Val::Arr(items), _) => {
            let convert = |(at, value)| to_json(value, item(twin, at), depth + 1);
            Json::Array(items.iter().enumerate().map(convert).collect::<Result<_, _>>()?)
        }
        (Val::Obj(members), _) => {
            let convert = |(name, value)| {
                let name = text(name)?;
                Ok((name, to_json(value, member(twin, name), depth + 1)?))
            };
            Json::Object(members.iter().map(convert).collect::<Result<Object, String>>()?)
        }
    })
}

fn text(value: &Val) -> Result<&str, String> {
    let text = if let Val::TStr(bytes) = value { str::from_utf8(bytes).ok() } else { None };
    text.ok_or_else(|| super::brief(&format!("JSON needs text where its output has {value}")))
}
