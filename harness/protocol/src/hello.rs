//! The reply to `hello`.

use serde::Serialize;

/// An engine's name and what it offers.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Hello {
    /// Always 1.
    protocol: u32,
    name: String,
    version: String,
    #[cfg_attr(test, schemars(with = "Option<Vec<Capability>>"))]
    can: Vec<Capability>,
    /// Every phase, in order of play.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Option<Vec<crate::schemas::Phase>>"))]
    phases: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Option<Vec<String>>"))]
    marks: Vec<String>,
}

impl Hello {
    /// An engine that offers nothing optional.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        Self {
            protocol: crate::PROTOCOL,
            name: name.into(),
            version: version.into(),
            can: Vec::new(),
            phases: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Adds to what the engine offers.
    pub fn can(mut self, capabilities: impl IntoIterator<Item = Capability>) -> Self {
        self.can.extend(capabilities);
        self
    }

    /// Declares every phase, in order of play, so that coverage can name the missing.
    pub fn phases(mut self, phases: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.phases.extend(phases.into_iter().map(Into::into));
        self
    }

    /// Declares every mark.
    pub fn marks(mut self, marks: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.marks.extend(marks.into_iter().map(Into::into));
        self
    }
}

/// An optional part of the protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Capability {
    /// `save` and `load`.
    Save,
    /// Saves travel as named files. `serve` reads and writes them for you.
    Files,
    /// `undo`.
    Undo,
    /// `suggest`.
    Suggest,
    /// `picture`.
    Picture,
    /// `mirror`.
    Mirror,
    /// A `seat` in `start` and `load`.
    Seats,
    /// Stored dice in `start` and `apply`: every die goes through `Step::roll`.
    Rolls,
    /// Saves hold no generator, so `load` takes a `seed`.
    Reseed,
}

impl Capability {
    /// Every capability of this version of the protocol.
    pub const ALL: &[Self] = &[
        Self::Save,
        Self::Files,
        Self::Undo,
        Self::Suggest,
        Self::Picture,
        Self::Mirror,
        Self::Seats,
        Self::Rolls,
        Self::Reseed,
    ];

    /// The word that stands for it in `can`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Files => "files",
            Self::Undo => "undo",
            Self::Suggest => "suggest",
            Self::Picture => "picture",
            Self::Mirror => "mirror",
            Self::Seats => "seats",
            Self::Rolls => "rolls",
            Self::Reseed => "reseed",
        }
    }
}
