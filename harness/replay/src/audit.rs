//! The names of the audits, and what comes of one. The audits themselves are built on this crate,
//! and are handed to it as [`Builtins::audit`](crate::project::Builtins).

use std::fmt;
use std::str::FromStr;

use quiver_protocol::Capability;

use crate::{Error, Failure, Play, Result};

/// The member of a play's header that names the check under which it fails.
const HEADER_MEMBER: &str = "check";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    Repeat,
    Reload,
    Undo,
    Lockstep,
    Mirror,
    Refusal,
    DeepUndo,
    Ending,
    Secrecy,
    Dice,
    /// What `explore` demands beyond a plain replay: there is always something to do, and whatever
    /// the engine lists or suggests can be played.
    Choices,
}

impl Check {
    /// All that a user can ask for.
    pub const AUDITS: [Self; 10] = [
        Self::Repeat,
        Self::Reload,
        Self::Undo,
        Self::Lockstep,
        Self::Mirror,
        Self::Refusal,
        Self::DeepUndo,
        Self::Ending,
        Self::Secrecy,
        Self::Dice,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Repeat => "repeat",
            Self::Reload => "reload",
            Self::Undo => "undo",
            Self::Lockstep => "lockstep",
            Self::Mirror => "mirror",
            Self::Refusal => "refusal",
            Self::DeepUndo => "deep-undo",
            Self::Ending => "ending",
            Self::Secrecy => "secrecy",
            Self::Dice => "dice",
            Self::Choices => "choices",
        }
    }

    /// What the engine must list in `can`.
    pub fn needs(self) -> Option<Capability> {
        match self {
            Self::Repeat | Self::Refusal | Self::Ending | Self::Choices => None,
            Self::Reload => Some(Capability::Save),
            Self::Undo | Self::DeepUndo => Some(Capability::Undo),
            Self::Lockstep | Self::Secrecy => Some(Capability::Seats),
            Self::Dice => Some(Capability::Rolls),
            Self::Mirror => Some(Capability::Mirror),
        }
    }

    /// Reads a name that a file holds. `None` stands for a plain replay.
    pub fn named(name: Option<&str>) -> Result<Option<Self>> {
        name.map(|name| name.parse().map_err(Error::Usage)).transpose()
    }

    /// The check that found a failure.
    pub fn behind(failure: &Failure) -> Result<Option<Self>> {
        Self::named(failure.signature.check.as_deref())
    }

    /// The check that a play's header names.
    pub fn noted_in(play: &Play) -> Result<Option<Self>> {
        Self::named(play.note(HEADER_MEMBER))
    }

    /// Names this check in a play's header, so that the file alone reproduces its failure.
    pub fn note_in(self, play: &mut Play) {
        play.notes.edit([(HEADER_MEMBER, Some(self.name().into()))]);
    }
}

/// What came of one check on one play.
#[derive(Debug, Default)]
pub struct Audited {
    /// Observations compared. With none, the check has shown nothing.
    pub compared: usize,
    /// Saves, undos, seats and mirrors that the engine refused.
    pub refused: usize,
    /// Steps at which the check could not be made.
    pub skipped: usize,
    /// For each request that the engine may refuse, in turn, whether it was granted.
    pub granted: Vec<bool>,
    /// The check's failure, or else that of the plain game, whose signature names no check.
    pub failure: Option<Failure>,
}

impl Audited {
    /// The failure, if it is the check's.
    pub fn own_failure(&self) -> Option<&Failure> {
        self.failure.as_ref().filter(|failure| failure.signature.check.is_some())
    }
}

impl FromStr for Check {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut all = Self::AUDITS.into_iter().chain([Self::Choices]);
        all.find(|check| check.name() == name).ok_or_else(|| {
            let names = Self::AUDITS.map(Self::name).join(", ");
            format!("there is no check {name:?}. Choose from {names}")
        })
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
