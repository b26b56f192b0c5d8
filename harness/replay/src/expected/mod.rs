//! The expected file: what a play's observations should be.
//!
//! JSON Lines under zstd: a header, the first observation, a [delta](crate::json::delta) for each
//! further step, and a checksum. The checksum means that an edited value cannot hide behind its
//! step's hash.

mod changes;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

pub use changes::ids_of;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::bugs::Link;
use crate::compare::Rules;
use crate::failure::UNKNOWN_PHASE;
use crate::json::{Json, delta};
use crate::observation::{Observation, ReplyHash, with_sorted_sets};
use crate::{Error, Play, Result, files, limits};

const FORMAT: u32 = 1;
/// A reader of format 1 would lose the bugs that a case carries.
const FORMAT_WITH_BUGS: u32 = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expected {
    header: Header,
    /// An open bug's case has none from its failure on.
    lines: Vec<EncodedStep>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Header {
    quiver: u32,
    /// The digest of the play.
    play: String,
    /// The phases visited, in the order first seen.
    phases: Vec<String>,
    /// The marks reached when it was last played whole, if that is known. They are never compared.
    #[serde(skip_serializing_if = "lists_nothing")]
    marks: Option<BTreeSet<String>>,
    /// The observations end before the play does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pending: bool,
    /// The `keys` rules under which the hashed replies were found to have usable keys.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    keys: BTreeMap<String, String>,
    /// The `ignore` rules of that time, which spared some lists the check.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keys_unless: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bugs: Vec<Link>,
}

fn lists_nothing(marks: &Option<BTreeSet<String>>) -> bool {
    marks.as_ref().is_none_or(BTreeSet::is_empty)
}

/// What the first line of an expected file says of its case.
#[derive(Debug, Clone)]
pub struct Label {
    /// The digest of the play.
    pub play: String,
    pub bugs: Vec<Link>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct EncodedStep {
    hash: Option<ReplyHash>,
    /// JSON, left unparsed until a hash fails to match.
    body: String,
}

impl Expected {
    /// Expects nothing of a play.
    pub fn none(play: &Play) -> Self {
        Writer::new(&Rules::default()).finish(play)
    }

    /// Whether some steps have no expectation yet, as in an open bug's case.
    pub fn is_pending(&self) -> bool {
        self.header.pending || self.lines.is_empty()
    }

    /// How many observations it holds.
    pub fn steps(&self) -> usize {
        self.lines.len()
    }

    pub fn belongs_to(&self, play: &Play) -> bool {
        let (held, all) = (self.steps(), play.steps.len() + 1);
        self.header.play == play.digest()
            && if self.is_pending() { held < all } else { held == all }
    }

    pub fn start_phase(&self) -> &str {
        self.phases().first().map_or(UNKNOWN_PHASE, String::as_str)
    }

    /// Adds phases that the play visits beyond its last expectation.
    pub fn also_visiting(mut self, phases: &[String]) -> Self {
        phases.iter().for_each(|phase| self.header.visit(phase));
        self
    }

    /// The phases visited, the starting one first.
    pub fn phases(&self) -> &[String] {
        &self.header.phases
    }

    pub fn marks(&self) -> impl Iterator<Item = &String> {
        self.header.marks.iter().flatten()
    }

    pub fn with_marks<'a>(mut self, marks: impl IntoIterator<Item = &'a String>) -> Self {
        self.header.marks = Some(marks.into_iter().cloned().collect());
        self
    }

    /// Takes over the marks of what it replaces, if it knows none and is as long.
    pub(crate) fn or_marks_of(mut self, old: &Self) -> Self {
        if self.header.marks.is_none() && self.steps() == old.steps() {
            self.header.marks.clone_from(&old.header.marks);
        }
        self
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { lines: &self.lines, next: 0, value: Json::Null }
    }

    /// What each step changes, without the cost of building its observation.
    pub(crate) fn deltas(&self) -> impl Iterator<Item = Json> {
        self.lines.iter().skip(1).map_while(|line| Json::parse_stored(&line.body).ok())
    }

    /// The hash of a reply known to pass at this step.
    pub fn hash(&self, step: usize) -> Option<ReplyHash> {
        self.lines.get(step)?.hash
    }

    /// A repeated key fails a step even if the reply is as recorded, so a hash vouches for a reply
    /// only under the `keys` rules that it was checked with.
    pub fn hashes_hold_under(&self, rules: &Rules) -> bool {
        let (now, then) = (rules.table(), &self.header);
        now.keys.is_empty()
            || (now.keys == then.keys
                && then.keys_unless.iter().all(|rule| now.ignore.contains(rule)))
    }

    pub(crate) fn drop_hashes(&mut self) {
        self.lines.iter_mut().for_each(|line| line.hash = None);
    }

    pub(crate) fn carrying(mut self, links: &[Link]) -> Self {
        self.header.quiver = if links.is_empty() { FORMAT } else { FORMAT_WITH_BUGS };
        self.header.bugs = links.to_vec();
        self
    }

    /// Reads only the first line, so nothing vouches for it until the case is loaded.
    pub fn label(path: &Path) -> Option<Label> {
        let text = zstd::Decoder::new(std::fs::File::open(path).ok()?).ok()?;
        let mut line = String::new();
        BufReader::new(text.take(limits::EXPECTED_BYTES as u64)).read_line(&mut line).ok()?;
        let Header { play, bugs, .. } = serde_json::from_str(&line).ok()?;
        Some(Label { play, bugs })
    }

    /// The same observations for a play that was cut short or given a new save.
    pub fn carried_over_to(&self, play: &Play) -> Result<Self> {
        let lines = self.lines.iter().take(play.steps.len() + 1).cloned().collect();
        let header = Header { phases: Vec::new(), marks: None, ..self.header.clone() };
        let mut carried = Writer { header, lines, previous: None }.finish(play);
        let mut cursor = self.cursor();
        for step in 0..carried.steps() {
            carried.header.visit(cursor.observation(step)?.phase());
        }
        Ok(if carried.is_pending() { carried.also_visiting(self.phases()) } else { carried })
    }

    /// Those before a step, for a play that may have been edited.
    pub fn before(&self, step: usize, rules: &Rules, play: &Play) -> Result<Self> {
        let mut writer = Writer::new(rules);
        writer.copy(self, 0..step.min(self.steps()).min(play.steps.len() + 1), rules)?;
        Ok(writer.finish(play).also_visiting(self.phases()))
    }

    /// Whether the two expect the same of one play, whatever bugs they carry.
    pub fn expects_as(&self, other: &Self) -> bool {
        self.header.play == other.header.play
            && self.lines.iter().map(|it| &it.body).eq(other.lines.iter().map(|it| &it.body))
    }

    /// These observations, but those of `old` at the steps before `end`.
    pub fn keeping(&self, old: &Self, end: usize, rules: &Rules, play: &Play) -> Result<Self> {
        let (mut writer, end) = (Writer::new(rules), end.min(old.steps()));
        writer.copy(old, 0..end, rules)?;
        writer.copy(self, end..self.steps(), rules)?;
        Ok(writer.finish(play).also_visiting(if self.is_pending() { self.phases() } else { &[] }))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut text = serde_json::to_string(&self.header).expect("a header is plain data") + "\n";
        for (step, EncodedStep { hash, body }) in self.lines.iter().enumerate() {
            let hash = hash.map(|hash| format!(r#""hash":"{hash:032x}","#)).unwrap_or_default();
            text += &format!("{{{hash}{}{body}}}\n", body_name(step));
        }
        text += &checksum_line(&text);
        if text.len() > limits::EXPECTED_BYTES {
            let limit = limits::in_mib(limits::EXPECTED_BYTES);
            return Err(Error::Usage(format!(
                "the expectations would exceed the limit of {limit}. Record fewer steps"
            )));
        }
        Ok(files::pack(text.as_bytes()))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let file = std::fs::File::open(path).map_err(Error::io("read", path))?;
        Self::unpack(path, file)
    }

    /// `path` is only for messages.
    pub fn unpack(path: &Path, packed: impl Read) -> Result<Self> {
        let bytes = files::unpack(packed, limits::EXPECTED_BYTES)
            .map_err(|problem| Error::bad_file(path, None, problem))?;
        let damaged = |line| {
            Error::bad_file(path, Some(line), "is damaged or was edited. Restore it from git")
        };
        let text = String::from_utf8(bytes).map_err(|_| damaged(1))?;
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let first = lines.first().copied().unwrap_or_default();
        let version =
            first.parse::<Json>().ok().and_then(|header| header.get("quiver")?.as_integer());
        if let Some(version) = version.filter(|&version| version > FORMAT_WITH_BUGS.into()) {
            return Err(Error::Newer { path: path.to_owned(), version });
        }
        let header = serde_json::from_str(first).map_err(|_| damaged(1))?;
        let checksum = lines.pop().unwrap_or_default();
        let steps = lines.iter().skip(1).enumerate();
        let steps = steps
            .map(|(step, line)| EncodedStep::parse(step, line).ok_or_else(|| damaged(step + 2)));
        let expected = Self { header, lines: steps.collect::<Result<_>>()? };
        if checksum != checksum_line(&text[..text.len() - checksum.len()]) {
            return Err(damaged(lines.len() + 1));
        }
        Ok(expected)
    }
}

fn body_name(step: usize) -> &'static str {
    if step == 0 { r#""observation":"# } else { r#""delta":"# }
}

fn checksum_line(text: &str) -> String {
    format!("{{\"checksum\":\"{:032x}\"}}\n", xxh3_128(text.as_bytes()))
}

impl Header {
    fn visit(&mut self, phase: &str) {
        if !self.phases.iter().any(|known| known == phase) {
            self.phases.push(phase.to_owned());
        }
    }
}

impl EncodedStep {
    fn parse(step: usize, line: &str) -> Option<Self> {
        let members = line.strip_prefix('{')?.strip_suffix("}\n")?;
        let (hash, rest) = match members.strip_prefix(r#""hash":""#) {
            Some(hashed) => {
                let (hash, rest) = hashed.split_once("\",")?;
                (Some(u128::from_str_radix(hash, 16).ok()?), rest)
            }
            None => (None, members),
        };
        Some(Self { hash, body: rest.strip_prefix(body_name(step))?.to_owned() })
    }
}

/// Walks forward through the observations, applying each delta once.
#[derive(Clone)]
pub struct Cursor<'a> {
    lines: &'a [EncodedStep],
    next: usize,
    value: Json,
}

impl Cursor<'_> {
    /// The compared members at a step no earlier than the last one asked for.
    pub fn seek(&mut self, step: usize) -> Result<&mut Json> {
        assert!(step + 1 >= self.next, "a cursor only moves forward");
        while self.next <= step {
            self.advance().ok_or(Error::Unreadable { step: self.next })?;
            self.next += 1;
        }
        Ok(&mut self.value)
    }

    pub fn observation(&mut self, step: usize) -> Result<Observation> {
        Ok(Observation::stored(self.seek(step)?.clone()))
    }

    fn advance(&mut self) -> Option<()> {
        let body = Json::parse_stored(&self.lines.get(self.next)?.body).ok()?;
        if self.next > 0 {
            return delta::apply(&mut self.value, &body);
        }
        self.value = body;
        Some(())
    }
}

/// Builds an expected file, a step at a time.
pub struct Writer {
    header: Header,
    lines: Vec<EncodedStep>,
    previous: Option<Json>,
}

impl Writer {
    pub fn new(rules: &Rules) -> Self {
        let table = rules.table();
        let keys_unless = if table.keys.is_empty() { Vec::new() } else { table.ignore.clone() };
        let header =
            Header { quiver: FORMAT, keys: table.keys.clone(), keys_unless, ..Header::default() };
        Self { header, lines: Vec::new(), previous: None }
    }

    /// Give a hash only for a reply that has no violations and equals `compared` before compare rules.
    pub fn push(&mut self, compared: &Json, hash: Option<ReplyHash>) {
        let value = with_sorted_sets(compared);
        let body = self
            .previous
            .as_ref()
            .map_or_else(|| value.clone(), |previous| delta::between(previous, &value));
        self.lines.push(EncodedStep { hash, body: body.canonical() });
        self.header.visit(Observation::stored(value.clone()).phase());
        self.previous = Some(value);
    }

    /// Carries these steps over unchanged.
    pub fn copy(&mut self, from: &Expected, steps: Range<usize>, rules: &Rules) -> Result<()> {
        let (mut cursor, keeps_hashes) = (from.cursor(), from.hashes_hold_under(rules));
        for step in steps {
            self.push(cursor.seek(step)?, from.hash(step).filter(|_| keeps_hashes));
        }
        Ok(())
    }

    pub fn phases(&self) -> &[String] {
        &self.header.phases
    }

    /// It is pending if it has fewer observations than the play has steps.
    pub fn finish(self, play: &Play) -> Expected {
        let pending = (1..=play.steps.len()).contains(&self.lines.len());
        let header = Header { play: play.digest(), pending, ..self.header };
        Expected { header, lines: self.lines }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::json::strategies;
    use crate::play::Start;

    fn file(states: &[Json]) -> Vec<u8> {
        let mut writer = Writer::new(&Rules::default());
        for (step, state) in states.iter().enumerate() {
            writer.push(&Json::object([("state", state.clone())]), (step % 2 == 0).then_some(7));
        }
        writer.finish(&Play::new(Start::Save([].into()))).to_bytes().unwrap()
    }

    #[test]
    fn an_edited_value_cannot_hide_behind_its_hash() {
        let text =
            String::from_utf8(zstd::decode_all(&file(&["old".into()])[..]).unwrap()).unwrap();
        let error = |text: String| {
            Expected::unpack(Path::new("e"), &files::pack(text.as_bytes())[..])
                .unwrap_err()
                .to_string()
        };
        assert!(error(text.replace("old", "new")).starts_with("e:3: is damaged"));
        assert!(error(text.replace("\"quiver\":1", "\"quiver\":3")).contains("newer quiver"));
    }

    proptest! {
        #![proptest_config(strategies::seeded())]

        #[test]
        fn every_observation_comes_back(states in strategies::series()) {
            let expected = Expected::unpack(Path::new("e"), &file(&states)[..]).unwrap();
            let mut cursor = expected.cursor();
            for (step, state) in states.iter().enumerate() {
                prop_assert_eq!(cursor.observation(step).unwrap().state().canonical(), state.canonical());
                prop_assert_eq!(expected.hash(step), (step % 2 == 0).then_some(7));
            }
        }
    }
}
