//! Members of replies that the protocol would ignore: misspellings of its own, which would switch
//! a feature off, and strangers in an observation, which would never be compared.

use std::cell::Cell;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Capability;
use crate::engine::checks::Unchecked;
use crate::observation::MEMBERS as OBSERVATION;
use crate::{Engine, Json, spelling};

const HELLO: &[&str] = &["protocol", "name", "version", "can", "phases", "marks"];
const ROLL: &[&str] = &["for", "sides", "value"];
const REJECTION: &[&str] = &["refused", "error"];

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

    /// Notices such members in a reply of this kind, and says whether it has any.
    pub(super) fn inspect(self, engine: &Engine, reply: &Json) -> bool {
        let found = Cell::new(false);
        let note = |place, written: &str, meant: Option<&str>| {
            let advice = match meant {
                Some(meant) => format!("Did you mean `{meant}`?"),
                None => "Nothing compares it. Move it into `state`".into(),
            };
            let message =
                format!("the engine {} writes `{written}` in {place}. {advice}", engine.name);
            if let Some(unchecked) = Unchecked::unless_allowed(engine, written, message) {
                unchecked.notice();
                found.set(true);
            }
        };
        let inspect = |place, object: &Json, known: &[&'static str]| {
            for (written, value) in object.as_object().iter().flat_map(|object| object.iter()) {
                if known.contains(&written) || REJECTION.contains(&written) {
                    continue;
                }
                let meant = spelling::meant(written, known).or(spelling::meant(written, REJECTION));
                // Beside the member itself, a name like it is something else.
                let meant = meant.filter(|meant| object.present(meant).is_none());
                let is_observed = known == OBSERVATION
                    && (engine.state.is_some() || object.get("state").is_some());
                if meant.is_some() || is_observed && *value != Json::Null {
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
                        .inspect(|it| note("`can`", written, Some(it)));
                }
            }
            _ => {}
        }
        found.get()
    }
}

/// Whether the bytes of a reply hold something like `violations` that is not that very name.
pub(super) fn may_misspell_violations(reply: &[u8]) -> bool {
    const NAME: &[u8] = br#""violations""#;
    const STEM_AT: usize = 2;
    static STEM: LazyLock<Finder> = LazyLock::new(|| Finder::new("iolat"));
    STEM.find_iter(reply).any(|at| !reply[at.saturating_sub(STEM_AT)..].starts_with(NAME))
}
