//! Members of replies that look like misspellings of the protocol's.
//!
//! The protocol ignores members that it does not know, so a misspelt one would switch a feature off
//! in silence. Every session notes them here, and a command reports them once, when it ends.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use memchr::memmem::Finder;

use super::Capability;
use crate::{Json, spelling};

const HELLO: &[&str] = &["protocol", "name", "version", "can", "phases", "marks"];
const OBSERVATION: &[&str] =
    &["state", "phase", "to_act", "result", "legal", "rolls", "marks", "violations"];
const ROLL: &[&str] = &["for", "sides", "value"];
const REJECTION: &[&str] = &["refused", "error"];

static SEEN: Mutex<BTreeSet<NearMiss>> = Mutex::new(BTreeSet::new());

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct NearMiss {
    pub engine: String,
    /// Which reply, or which part of one.
    place: &'static str,
    written: String,
    meant: &'static str,
}

impl fmt::Display for NearMiss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine, place, written, meant } = self;
        write!(f, "the engine {engine} writes `{written}` in {place}. Did you mean `{meant}`?")
    }
}

/// Those that any engine has written so far.
pub fn near_misses() -> Vec<NearMiss> {
    seen().iter().cloned().collect()
}

/// Whether this engine has written one in an observation.
pub(crate) fn misspells_observations(engine: &str) -> bool {
    let is_observed = |miss: &NearMiss| miss.place == Reply::Observation.place();
    seen().iter().any(|miss| miss.engine == engine && is_observed(miss))
}

fn seen() -> MutexGuard<'static, BTreeSet<NearMiss>> {
    SEEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a reply answers.
#[derive(Clone, Copy)]
pub(super) enum Reply {
    Hello,
    Observation,
    Save,
    Suggestion,
    Picture,
    Mirror,
    /// It may belong to an earlier request.
    Unknown,
}

impl Reply {
    fn place(self) -> &'static str {
        match self {
            Self::Hello => "its reply to hello",
            Self::Observation => "an observation",
            Self::Save => "its reply to save",
            Self::Suggestion => "its reply to suggest",
            Self::Picture => "its reply to picture",
            Self::Mirror => "its reply to mirror",
            Self::Unknown => "a reply",
        }
    }

    fn members(self) -> &'static [&'static str] {
        match self {
            Self::Hello => HELLO,
            Self::Observation => OBSERVATION,
            Self::Save => &["save", "save_base64"],
            Self::Suggestion => &["decision"],
            Self::Picture => &["svg", "text"],
            Self::Mirror => &["setup", "save", "decision", "observation"],
            Self::Unknown => &[],
        }
    }

    /// Notes the near misses in a reply of this kind.
    pub(super) fn inspect(self, engine: &str, reply: &Json) {
        let note = |place, written: &str, meant| {
            seen().insert(NearMiss {
                engine: engine.into(),
                place,
                written: written.into(),
                meant,
            });
        };
        let inspect = |place, object: &Json, known: &[&'static str]| {
            for (written, _) in object.as_object().iter().flat_map(|object| object.iter()) {
                if known.contains(&written) || REJECTION.contains(&written) {
                    continue;
                }
                let meant = spelling::meant(written, known).or(spelling::meant(written, REJECTION));
                // Beside the member itself, a name like it is something else.
                if let Some(meant) = meant.filter(|meant| object.present(meant).is_none()) {
                    note(place, written, meant);
                }
            }
        };
        let items = |name| reply.get(name).and_then(Json::as_array).unwrap_or_default();
        inspect(self.place(), reply, self.members());
        match self {
            Self::Observation => items("rolls").iter().for_each(|die| inspect("a roll", die, ROLL)),
            Self::Hello => {
                let capabilities: Vec<_> = Capability::ALL.iter().map(|can| can.name()).collect();
                for written in items("can").iter().filter_map(Json::as_str) {
                    spelling::meant(written, &capabilities)
                        .inspect(|it| note("`can`", written, it));
                }
            }
            _ => {}
        }
    }
}

/// What an observation reports under a misspelling of `violations`.
pub(crate) fn misspelt_violations(reply: &Json) -> Vec<String> {
    let members = reply.as_object().into_iter().flat_map(|object| object.iter());
    let misspelt =
        members.filter(|(name, _)| spelling::meant(name, OBSERVATION) == Some("violations"));
    let texts = misspelt.flat_map(|(_, value)| match value {
        Json::Array(items) => items.iter().map(Json::label).collect(),
        Json::String(text) if !text.is_empty() => vec![text.to_string()],
        _ => Vec::new(),
    });
    texts.collect()
}

/// Whether the bytes of a reply hold something like `violations` that is not that very name.
pub(super) fn may_misspell_violations(reply: &[u8]) -> bool {
    const NAME: &[u8] = br#""violations""#;
    const STEM_AT: usize = 2;
    static STEM: LazyLock<Finder> = LazyLock::new(|| Finder::new("iolat"));
    STEM.find_iter(reply).any(|at| !reply[at.saturating_sub(STEM_AT)..].starts_with(NAME))
}
