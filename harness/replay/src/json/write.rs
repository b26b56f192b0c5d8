//! JSON values as text.

use std::fmt::{self, Write};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

use super::Json;

#[derive(Clone, Copy)]
enum Style {
    AsWritten,
    Canonical,
}

impl Json {
    /// The one text of all equal values: members in order of name, numbers in one spelling.
    pub fn canonical(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, Style::Canonical).expect("a String takes any text");
        text
    }

    /// Like `to_string`, but quicker, for the one text that is written at every step.
    pub(crate) fn push_to(&self, text: &mut String) {
        self.write(text, Style::AsWritten).expect("a String takes any text");
    }

    fn write(&self, out: &mut impl Write, style: Style) -> fmt::Result {
        match (self, style) {
            (Self::Null, _) => out.write_str("null"),
            (Self::Bool(value), _) => write!(out, "{value}"),
            (Self::Int(value), _) => write!(out, "{value}"),
            (Self::Number(text), Style::AsWritten) => out.write_str(text),
            (Self::Number(text), Style::Canonical) => {
                write!(out, "{}", super::number::Exact::of(text))
            }
            (Self::String(text), _) => write_string(out, text),
            (Self::Array(items), _) => {
                out.write_char('[')?;
                for (at, item) in items.iter().enumerate() {
                    out.write_str(if at > 0 { "," } else { "" })?;
                    item.write(out, style)?;
                }
                out.write_char(']')
            }
            (Self::Object(object), Style::AsWritten) => write_members(out, object.iter(), style),
            (Self::Object(object), Style::Canonical) => write_members(out, object.sorted(), style),
        }
    }
}

fn write_members<'a>(
    out: &mut impl Write,
    members: impl Iterator<Item = (&'a str, &'a Json)>,
    style: Style,
) -> fmt::Result {
    out.write_char('{')?;
    for (at, (name, value)) in members.enumerate() {
        out.write_str(if at > 0 { "," } else { "" })?;
        write_string(out, name)?;
        out.write_char(':')?;
        value.write(out, style)?;
    }
    out.write_char('}')
}

fn write_string(out: &mut impl Write, text: &str) -> fmt::Result {
    if text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        return out.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?);
    }
    ["\"", text, "\""].into_iter().try_for_each(|part| out.write_str(part))
}

/// Compact JSON, with members and numbers as they were written.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Style::AsWritten)
    }
}

/// Exact when written as text by `serde_json`. Going through `serde_json::Value` (`json!`,
/// `to_value`) would round large numbers.
impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Number(text) => serde_json::from_str::<&RawValue>(text)
                .map_err(ser::Error::custom)?
                .serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items.iter()),
            Self::Object(object) => serializer.collect_map(object.iter()),
        }
    }
}

/// Works with `serde_json` only, and not inside a flattened or untagged type.
impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer)?.get().parse().map_err(de::Error::custom)
    }
}
