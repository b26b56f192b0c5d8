//! The formats of save that can be read as JSON, and what their readers share.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use flate2::read::MultiGzDecoder;
use quiver_system::text;

use super::{ini, xml, yaml};
use crate::json::{Json, Reader};
use crate::{files, limits};

const SYNTAXES: [(&str, Syntax); 6] = [
    ("json", Syntax::Json),
    ("xml", Syntax::Xml),
    ("yaml", Syntax::Yaml),
    ("toml", Syntax::Toml),
    ("ini", Syntax::Ini),
    ("text", Syntax::Text),
];
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Json,
    Xml,
    Yaml,
    Toml,
    Ini,
    Text,
}

/// What `state` names in `quiver.toml`.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    name: &'static str,
    syntax: Syntax,
    is_packed: bool,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.strip_suffix(".gz");
        let known = SYNTAXES.into_iter().find(|(name, _)| *name == bare.unwrap_or(text));
        let (name, syntax) = known.ok_or_else(|| {
            let names = SYNTAXES.map(|(name, _)| name).join(", ");
            format!("there is no format {text:?}. Choose from {names}, each with or without .gz")
        })?;
        Ok(Self { name, syntax, is_packed: bare.is_some() })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, if self.is_packed { ".gz" } else { "" })
    }
}

impl Format {
    /// The error says what is wrong, and where.
    pub fn parse(self, bytes: &[u8], reader: &mut Reader) -> Result<Json, String> {
        let is_packed = self.is_packed || bytes.starts_with(&GZIP_MAGIC);
        let unpacked = is_packed.then(|| unpack(bytes)).transpose()?;
        let text = self.decode(unpacked.as_deref().unwrap_or(bytes))?;
        // It would be the same at every step, whatever the game did.
        if text.trim_start().is_empty() {
            return Err("it is empty".into());
        }
        let parsed = match self.syntax {
            Syntax::Json => reader.parse(&text).map_err(|error| {
                let skipped = text.len() - text.trim_ascii_start().len();
                Flaw::at(skipped + error.column - 1, error.problem)
            }),
            Syntax::Xml => xml::parse(&text),
            Syntax::Yaml => yaml::parse(&text),
            Syntax::Toml => parse_toml(&text),
            Syntax::Ini => ini::parse(&text),
            Syntax::Text => parse_lines(&text),
        };
        parsed.map_err(|flaw| flaw.describe(text.as_bytes()))
    }

    /// No two texts may come out alike, so bytes that fit no encoding are an error.
    fn decode(self, bytes: &[u8]) -> Result<Cow<'_, str>, String> {
        const USE_DUMP: &str = "For a binary save, set `dump`";
        let is_marked = text::Encoding::for_bom(bytes).is_some();
        if let Some(at) = memchr::memchr(0, bytes).filter(|_| !is_marked) {
            return Err(format!("{}. {USE_DUMP}", Flaw::at(at, "a zero byte").describe(bytes)));
        }
        let must_be_unicode = matches!(self.syntax, Syntax::Json | Syntax::Yaml | Syntax::Toml);
        match str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').into()),
            Err(error) => match text::decode(bytes, None) {
                read if read.is_damaged || read.is_guess && must_be_unicode => {
                    let flaw = Flaw::at(error.valid_up_to(), "a byte that is not UTF-8");
                    Err(format!("{}. {USE_DUMP}", flaw.describe(bytes)))
                }
                read => Ok(read.text.into()),
            },
        }
    }
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>, String> {
    let bytes = files::read_up_to(MultiGzDecoder::new(packed), limits::FILE_BYTES);
    let bytes = bytes.map_err(|error| format!("it does not unpack ({error})"))?;
    bytes.ok_or_else(|| format!("it {}", files::too_large(limits::FILE_BYTES)))
}

/// What is wrong with a text, and at which byte.
pub(super) struct Flaw {
    at: usize,
    problem: String,
}

impl Flaw {
    pub fn at(at: usize, problem: impl ToString) -> Self {
        Self { at, problem: problem.to_string() }
    }

    fn describe(&self, text: &[u8]) -> String {
        let before = &text[..self.at.min(text.len())];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let on_its_line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let column = String::from_utf8_lossy(on_its_line).chars().count() + 1;
        format!("{} at line {line}, column {column}", self.problem)
    }
}

/// Holds a state to the limits of a reply, so that it can be stored and read back.
#[derive(Default)]
pub(super) struct Size {
    pub values: usize,
}

impl Size {
    pub fn add(&mut self, values: usize, depth: usize) -> Result<(), String> {
        /// Left for the observation around the state.
        const SPARE: usize = 1000;
        self.values += values;
        if self.values > limits::VALUES - SPARE {
            return Err(format!("more than the limit of {} values", limits::VALUES));
        }
        if depth > limits::DEPTH {
            return Err(format!("nested more than the limit of {} levels", limits::DEPTH));
        }
        Ok(())
    }
}

/// Members in the order read. A name that stands twice has a list of its values.
#[derive(Default)]
pub(super) struct Members<'t> {
    members: Vec<(Cow<'t, str>, Json, Vec<Json>)>,
    /// Made only once there are too many to search.
    positions: HashMap<Cow<'t, str>, usize>,
}

impl<'t> Members<'t> {
    /// Says whether the name is new.
    pub fn push(&mut self, name: Cow<'t, str>, value: Json) -> bool {
        const FEW: usize = 24;
        let known = if self.members.len() <= FEW {
            self.members.iter().rposition(|member| member.0 == name)
        } else {
            let unlisted = self.members.iter().enumerate().skip(self.positions.len());
            self.positions.extend(unlisted.map(|(at, member)| (member.0.clone(), at)));
            self.positions.get(&name).copied()
        };
        match known {
            Some(at) => self.members[at].2.push(value),
            None => self.members.push((name, value, Vec::new())),
        }
        known.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn finish(self) -> Json {
        let members = self.members.into_iter().map(|(name, first, more)| match more[..] {
            [] => (name, first),
            _ => (name, Json::array([first].into_iter().chain(more))),
        });
        Json::Object(members.collect())
    }
}

/// Text that is plainly a number or a truth value becomes one, so that conditions and tolerances
/// work on it. `007` and `1e5` may be names, and stay text.
pub(super) fn scalar(text: &str) -> Json {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    match text {
        "true" | "True" | "TRUE" => Json::Bool(true),
        "false" | "False" | "FALSE" => Json::Bool(false),
        _ if digits(whole) && digits(fraction) && (whole == "0" || !whole.starts_with('0')) => {
            text.parse().map_or_else(|_| Json::Number(text.into()), Json::Int)
        }
        _ => text.into(),
    }
}

/// Each line with the position of its first byte. Any system's line ends will do.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    text.split_inclusive(end).scan(0, move |at, line| {
        let start = std::mem::replace(at, *at + line.len());
        Some((start, line.trim_end_matches(['\n', '\r'])))
    })
}

fn parse_lines(text: &str) -> Result<Json, Flaw> {
    let mut size = Size::default();
    let items = lines(text).map(|(at, line)| {
        size.add(1, 1).map(|()| line.into()).map_err(|problem| Flaw::at(at, problem))
    });
    items.collect::<Result<_, _>>().map(Json::Array)
}

fn parse_toml(text: &str) -> Result<Json, Flaw> {
    let table = with_line_feeds(text);
    let table = table.map_err(|it| Flaw::at(it.span().map_or(0, |at| at.start), it.message()))?;
    let spell = |number: f64| Ok(number.to_string().as_str().into());
    convert(&table.into(), &spell, &mut Size::default(), 0).map_err(|it| Flaw::at(text.len(), it))
}

/// The library keeps carriage returns in long strings, which would then differ between systems.
fn with_line_feeds(text: &str) -> Result<toml::Table, toml::de::Error> {
    // An error's position must be one in the text as written.
    text.replace("\r\n", "\n").parse().or_else(|_| text.parse())
}

/// A value from `quiver.toml`.
pub(crate) fn from_toml(value: &toml::Value) -> Result<Json, String> {
    let refuse = |number| Err(format!("JSON has no {number}. Use a string"));
    convert(value, &refuse, &mut Size::default(), 0)
}

fn convert(
    value: &toml::Value,
    not_finite: &dyn Fn(f64) -> Result<Json, String>,
    size: &mut Size,
    depth: usize,
) -> Result<Json, String> {
    use toml::Value;
    size.add(1, depth)?;
    let mut inner = |value| convert(value, not_finite, size, depth + 1);
    Ok(match value {
        Value::String(text) => text.as_str().into(),
        Value::Integer(number) => Json::Int(*number),
        Value::Float(number) => format!("{number:?}").parse().or_else(|_| not_finite(*number))?,
        Value::Boolean(value) => Json::Bool(*value),
        Value::Datetime(date) => date.to_string().as_str().into(),
        Value::Array(items) => Json::Array(items.iter().map(inner).collect::<Result<_, _>>()?),
        Value::Table(table) => {
            let members = table.iter().map(|(name, value)| Ok((name.as_str(), inner(value)?)));
            Json::Object(members.collect::<Result<_, String>>()?)
        }
    })
}
