//! What sort of change it is, whichever player, unit or step it happened to.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::words::reveal;

/// The changes with one path and one kind of decision.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Kind {
    /// With `*` for each id. Empty for a refusal or another failure.
    pub path: String,
    /// The kind of decision that was made, or that came into `legal` or left it. None at the start.
    pub decision: Option<String>,
    pub manner: Manner,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Manner {
    /// A value, or an item of a list.
    Changed,
    /// A member with a fixed name.
    Added,
    Removed,
    NowLegal,
    NoLongerLegal,
    Refused,
    /// A crash, a broken invariant or the like, with its ids taken out.
    Failed(String),
    /// Stands for all the kinds of a case that has too many to list.
    Unlisted,
}

impl Kind {
    pub fn unlisted() -> Self {
        Self { path: String::new(), decision: None, manner: Manner::Unlisted }
    }

    /// The same on every machine, but no stored format.
    pub fn id(&self) -> String {
        let text = format!("{}\0{:?}\0{:?}", self.path, self.decision, self.manner);
        format!("{:08x}", xxh3_64(text.as_bytes()) >> 32)
    }

    pub fn is_of_legal(&self) -> bool {
        matches!(self.manner, Manner::NowLegal | Manner::NoLongerLegal)
    }

    pub fn is_of_a_member(&self) -> bool {
        matches!(self.manner, Manner::Added | Manner::Removed)
    }

    /// Whether it ends its play, so that it has no values to accept.
    pub fn is_a_stop(&self) -> bool {
        matches!(self.manner, Manner::Refused | Manner::Failed(_))
    }

    /// ` at buy`, ` at the start`, or nothing where decisions have no kind.
    fn occasion(&self) -> String {
        match self.decision.as_deref() {
            None => " at the start".to_owned(),
            Some("") => String::new(),
            Some(decision) => format!(" at {}", reveal(decision)),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, occasion) = (reveal(&self.path), self.occasion());
        let decision = match self.decision.as_deref() {
            None => "the start".to_owned(),
            Some("") => "a decision".to_owned(),
            Some(decision) => reveal(decision),
        };
        match &self.manner {
            Manner::Changed => write!(f, "{path} changed{occasion}"),
            Manner::Added => write!(f, "{path} added{occasion}"),
            Manner::Removed => write!(f, "{path} removed{occasion}"),
            Manner::NowLegal => write!(f, "{decision} is newly legal"),
            Manner::NoLongerLegal => write!(f, "{decision} is no longer legal"),
            Manner::Refused => write!(f, "{decision} is refused"),
            Manner::Failed(what) => f.write_str(what),
            Manner::Unlisted => f.write_str("too many kinds of change to list"),
        }
    }
}
