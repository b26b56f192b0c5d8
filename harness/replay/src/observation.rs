//! What an engine reports after starting and after each decision.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::rolls::Rolls;
use crate::{Json, spelling};

/// All that the protocol knows.
pub(crate) const MEMBERS: &[&str] =
    &["state", "phase", "to_act", "result", "legal", "rolls", "marks", "violations"];

/// The members that are compared and stored, in the order in which people read them.
pub const COMPARED: [&str; 6] = ["phase", "to_act", "result", "rolls", "state", "legal"];

/// The compared members that are sets.
pub const SETS: [&str; 2] = ["to_act", "legal"];

/// An observation, with every way of saying the same thing reduced to one.
#[derive(Debug, Clone, Default)]
pub struct Observation {
    /// An object of the [`COMPARED`] members.
    pub compared: Json,
    pub marks: Vec<String>,
    pub violations: Vec<String>,
    /// The invariants of `quiver.toml` among the violations.
    pub broken: Vec<BrokenInvariant>,
}

/// The hash of a reply's bytes.
pub type ReplyHash = u128;

/// An invariant of `quiver.toml` that does not hold. It displays as `NAME=CONDITION`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BrokenInvariant {
    pub name: String,
    /// On one line.
    pub condition: String,
}

impl fmt::Display for BrokenInvariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.condition)
    }
}

/// Whether a reply tells of something that happened, or only of a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// `start` and `apply`.
    Played,
    /// `load` and `undo`, whose rolls and marks are disregarded.
    Restored,
}

impl Observation {
    /// An observation of which only the compared members are known.
    pub fn stored(compared: Json) -> Self {
        Self { compared, ..Self::default() }
    }

    /// Reads a reply, or says how it breaks the protocol.
    pub fn from_reply(reply: &Json, arrival: Arrival) -> Result<Self, String> {
        let state = reply.present("state").ok_or("the observation has no `state`")?;
        let filled =
            |name| Ok::<_, String>(list(reply, name)?.filter(|_| !items(reply, name).is_empty()));
        let played = arrival == Arrival::Played;
        let values = [
            Some(phase(reply.present("phase"))?),
            filled("to_act")?,
            reply.present("result").cloned(),
            if played { filled("rolls")? } else { None },
            Some(state.clone()),
            list(reply, "legal")?,
        ];
        let members =
            COMPARED.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?)));
        let texts = |name| -> Result<Vec<_>, String> {
            list(reply, name).map(|_| items(reply, name).iter().map(Json::label).collect())
        };
        Ok(Self {
            compared: Json::object(members),
            marks: if played { texts("marks")? } else { Vec::new() },
            violations: [texts("violations")?, misspelt_violations(reply)].concat(),
            broken: Vec::new(),
        })
    }

    pub fn phase(&self) -> &str {
        self.compared.get("phase").and_then(Json::as_str).unwrap_or(DEFAULT_PHASE)
    }

    /// Those who must decide next, in order of name.
    pub fn to_act(&self) -> Vec<String> {
        let mut names: Vec<_> = items(&self.compared, "to_act").iter().map(Json::label).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn state(&self) -> &Json {
        self.compared.get("state").unwrap_or(&Json::Null)
    }

    pub fn result(&self) -> Option<&Json> {
        self.compared.get("result")
    }

    pub fn legal(&self) -> Option<&[Json]> {
        self.compared.get("legal")?.as_array()
    }

    pub fn rolls(&self) -> &[Json] {
        items(&self.compared, "rolls")
    }

    /// The faces rolled, as a play stores them.
    pub fn roll_values(&self) -> Rolls {
        Rolls::seen(self.rolls())
    }

    /// The compared members of a position alone, as `load` and `undo` would report it.
    pub fn without_rolls(&self) -> Json {
        let mut position = self.compared.clone();
        if let Json::Object(members) = &mut position {
            members.edit([("rolls", None)]);
        }
        position
    }
}

const DEFAULT_PHASE: &str = "play";

/// Sorts the sets of an observation's compared members, so that equal ones are stored alike.
pub fn with_sorted_sets(compared: &Json) -> Json {
    let mut sorted = compared.clone();
    if let Json::Object(members) = &mut sorted {
        members.edit(SETS.map(|name| (name, compared.get(name).map(sorted_set))));
    }
    sorted
}

pub(crate) fn sorted_set(set: &Json) -> Json {
    let Some(items) = set.as_array() else { return set.clone() };
    let mut items = items.to_vec();
    items.sort();
    items.dedup();
    Json::Array(items.into())
}

/// A phase as a path, from a path or a list of its segments.
pub(crate) fn phase(value: Option<&Json>) -> Result<Json, String> {
    let path = match value {
        None => String::new(),
        Some(Json::String(path)) => path.to_string(),
        Some(Json::Array(segments)) => {
            segments.iter().map(Json::label).collect::<Vec<_>>().join("/")
        }
        Some(other) => {
            return Err(format!("`phase` must be a path or a list of segments, not {other}"));
        }
    };
    Ok(Json::from(if path.is_empty() { DEFAULT_PHASE } else { &path }))
}

/// Whether `phase` is `ancestor` or one of its subphases.
pub fn is_within(phase: &str, ancestor: &str) -> bool {
    let rest = phase.strip_prefix(ancestor.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// What an observation reports under a misspelling of `violations`.
fn misspelt_violations(reply: &Json) -> Vec<String> {
    let members = reply.as_object().into_iter().flat_map(|object| object.iter());
    let misspelt = members.filter(|(name, _)| spelling::meant(name, MEMBERS) == Some("violations"));
    let texts = misspelt.flat_map(|(_, value)| match value {
        Json::Array(items) => items.iter().map(Json::label).collect(),
        Json::String(text) if !text.is_empty() => vec![text.to_string()],
        _ => Vec::new(),
    });
    texts.collect()
}

fn list(reply: &Json, name: &str) -> Result<Option<Json>, String> {
    match reply.present(name) {
        None | Some(Json::Array(_)) => Ok(reply.present(name).cloned()),
        Some(_) => Err(format!("`{name}` must be a list")),
    }
}

fn items<'a>(object: &'a Json, name: &str) -> &'a [Json] {
    object.get(name).and_then(Json::as_array).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::strategies::json;

    fn read(reply: &str, arrival: Arrival) -> Result<String, String> {
        Observation::from_reply(&json(reply), arrival).map(|seen| seen.compared.to_string())
    }

    #[test]
    fn spellings_of_the_same_observation_agree() {
        let plain = read(r#"{"state":0}"#, Arrival::Played).unwrap();
        assert_eq!(plain, r#"{"phase":"play","state":0}"#);
        let wordy = r#"{"state":0,"phase":["play"],"to_act":[],"rolls":[],"legal":null,"new":1}"#;
        assert_eq!(read(wordy, Arrival::Played).unwrap(), plain);
        assert_eq!(read(r#"{"state":0,"rolls":[{"value":1}]}"#, Arrival::Restored).unwrap(), plain);
        assert_ne!(read(r#"{"state":0,"legal":[]}"#, Arrival::Played).unwrap(), plain);
    }

    #[test]
    fn a_member_of_the_wrong_type_breaks_the_protocol() {
        for reply in
            [r#"{"state":null}"#, r#"{"state":0,"violations":"lost"}"#, r#"{"state":0,"phase":1}"#]
        {
            assert!(read(reply, Arrival::Played).is_err(), "{reply}");
        }
    }
}
