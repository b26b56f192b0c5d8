//! The `private` paths of an engine: what only one player's machine may know.

use std::collections::BTreeSet;

use crate::Json;
use crate::compare::Rules;
use crate::json::{escape_segment, pointer_segments};

/// In a pattern, the segment that names the seat whose secret it is.
const SEAT: &str = "$seat";

#[derive(Debug, Clone, Default)]
pub struct Private(Vec<Vec<String>>);

/// A value at a private path.
pub struct Secret<'v> {
    pub pointer: String,
    /// The pattern that it matches, which names no seat and no id.
    pub pattern: String,
    /// Absent for what nobody may know, such as the order of a deck.
    pub owner: Option<String>,
    pub value: &'v Json,
}

impl Private {
    /// Checks the patterns of `quiver.toml`.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let read = |text: &String| {
            let pattern = pointer_segments(text).unwrap_or_default();
            let is_odd = |name: &&String| *name == "**" || (name.contains('$') && *name != SEAT);
            if !(text.starts_with("/state/") || text == "/rolls") {
                return Err(format!(
                    "{text:?} names nothing in the state. Write a path such as \"/state/hands/{SEAT}\""
                ));
            }
            match pattern.iter().find(is_odd) {
                Some(odd) => Err(format!(
                    "{text:?} has the segment {odd}. Use a name, * for any, or {SEAT} for the owner's"
                )),
                None => Ok(pattern),
            }
        };
        patterns.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// Each pattern as it is written, and with `*` for the seat.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        self.0.iter().map(|pattern| {
            let written = pattern.iter().map(|name| format!("/{}", escape_segment(name)));
            (written.collect(), pattern.iter().map(|name| name.replace(SEAT, "*")).collect())
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a pointer is at or below a path that this seat may not know.
    pub fn hides(&self, pointer: &str, seat: &str) -> bool {
        let path = pointer_segments(pointer).unwrap_or_default();
        let hides = |(wanted, name): (&String, &String)| match wanted.as_str() {
            SEAT => name != seat,
            wanted => wanted == "*" || wanted == name,
        };
        self.0
            .iter()
            .any(|pattern| pattern.len() <= path.len() && pattern.iter().zip(&path).all(hides))
    }

    pub fn secrets<'v>(&self, rules: &Rules, observation: &'v Json) -> Vec<Secret<'v>> {
        let secrets_at = |pattern: &Vec<String>| {
            let text = pattern.iter().map(|name| format!("/{}", escape_segment(name))).collect();
            let root =
                Secret { pointer: String::new(), pattern: text, owner: None, value: observation };
            pattern.iter().fold(vec![root], |found, wanted| {
                found.iter().flat_map(|above| above.parts(wanted, rules, observation)).collect()
            })
        };
        self.0.iter().flat_map(secrets_at).collect()
    }
}

impl<'v> Secret<'v> {
    /// The values directly below it that one segment of a pattern matches.
    fn parts(&self, wanted: &str, rules: &Rules, observation: &'v Json) -> Vec<Self> {
        let names: BTreeSet<String> = match self.value {
            _ if wanted != "*" && wanted != SEAT => [wanted.to_owned()].into(),
            Json::Object(members) => members.iter().map(|(name, _)| name.to_owned()).collect(),
            // An item goes by its index, or in a keyed list by its key. Only one of them resolves.
            Json::Array(items) => {
                let keys = rules.table().keys.values();
                let keys = keys.flat_map(|key| items.iter().filter_map(|item| item.get(key)));
                (0..items.len()).map(|at| at.to_string()).chain(keys.map(Json::label)).collect()
            }
            _ => BTreeSet::new(),
        };
        let part = |name: String| {
            let pointer = format!("{}/{}", self.pointer, escape_segment(&name));
            let value = rules.resolve(observation, &pointer)?;
            let owner = if wanted == SEAT { Some(name) } else { self.owner.clone() };
            Some(Self { pointer, pattern: self.pattern.clone(), owner, value })
        };
        names.into_iter().filter_map(part).collect()
    }
}
