//! The trait that a game implements.

use std::fmt::{self, Display};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Hello, Observation, Player, Step};

/// One game in progress. [`serve`](crate::serve) makes a new value for each game.
///
/// Override an optional method and list its [`Capability`](crate::Capability) in [`hello`](Self::hello).
#[allow(unused_variables)]
pub trait Engine: Sized {
    /// What a game starts from. Quiver sends `{}` unless the project names setups.
    type Setup: DeserializeOwned;
    /// One choice by a player. It says what it means, and is never an index into a list.
    type Decision: Serialize + DeserializeOwned;

    /// Names the engine and says what it offers.
    fn hello() -> Hello;

    /// Begins a game. The same setup and seed must always give the same game.
    fn start(setup: Self::Setup, seed: u64, step: &mut Step) -> Result<Self>;

    /// Makes a decision, reporting dice and marks to `step`.
    fn apply(&mut self, decision: Self::Decision, step: &mut Step) -> Result<()> {
        Err(not_offered("apply or run"))
    }

    /// Instead of `apply`: the game's own loop, which calls [`Player::ask`] wherever it would wait
    /// for the player, and returns when the game is over. It runs after `start`, `load` and `undo`.
    fn run(&mut self, player: &mut Player) -> Result<()> {
        player.has_loop = false;
        Ok(())
    }

    /// Reports the position.
    fn observe(&self) -> Observation<impl Serialize, Self::Decision>;

    /// Writes the game in its own save format, generator included. Refuse where it cannot be saved.
    fn save(&self) -> Result<Vec<u8>> {
        Err(Rejection::refused("this engine does not implement save"))
    }

    /// Resumes a game from what [`save`](Self::save) wrote, in this release or an earlier one.
    fn load(save: &[u8]) -> Result<Self> {
        Err(not_offered("load"))
    }

    /// Seeds the generator of a game just loaded. Override it only if saves do not hold the generator.
    fn reseed(&mut self, seed: u64) {}

    /// Takes back the last decision.
    fn undo(&mut self) -> Result<()> {
        Err(not_offered("undo"))
    }

    /// Asks the game's own bot. `None` stops play.
    fn suggest(&self, seed: u64) -> Result<Option<Self::Decision>> {
        Err(not_offered("suggest"))
    }

    /// Draws the position.
    fn picture(&self) -> Result<Picture> {
        Err(not_offered("picture"))
    }

    /// Swaps the sides in `value`, or refuses if this game is not symmetric.
    ///
    /// `current` is the game in progress. When Quiver asks for a decision or an observation,
    /// it is the game that they come from.
    fn mirror(current: Option<&Self>, what: Mirror, value: Value) -> Result<Value> {
        Err(not_offered("mirror"))
    }

    /// Makes a game just started or loaded run as one player's machine in a network game.
    fn take_seat(&mut self, seat: &str) -> Result<()> {
        Err(not_offered("seats"))
    }
}

fn not_offered(what: &str) -> Rejection {
    Rejection::error(format!("this engine does not implement {what}"))
}

/// The result of a request to an engine.
pub type Result<T> = std::result::Result<T, Rejection>;

/// Why a request was not carried out. `?` turns any error into [`Rejection::Error`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(description = "The reply to any request that was not carried out."))]
#[serde(rename_all = "lowercase")]
pub enum Rejection {
    /// The rules say no.
    Refused(String),
    /// The engine failed.
    Error(String),
}

impl Rejection {
    /// The rules say no, for this reason.
    pub fn refused(why: impl Display) -> Self {
        Self::Refused(why.to_string())
    }

    /// The engine failed, in this way.
    pub fn error(what: impl Display) -> Self {
        Self::Error(what.to_string())
    }
}

impl Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) => write!(f, "refused: {why}"),
            Self::Error(what) => write!(f, "error: {what}"),
        }
    }
}

impl<E: std::error::Error> From<E> for Rejection {
    fn from(error: E) -> Self {
        Self::error(error)
    }
}

/// A drawing of a position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Picture {
    /// A whole SVG document.
    Svg(String),
    /// Lines for a fixed-width font.
    Text(String),
}

/// What a `mirror` request holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mirror {
    /// A setup.
    Setup,
    /// The text of a save, as a JSON string.
    Save,
    /// A decision.
    Decision,
    /// An observation: an object with `state`, `phase` and the other compared members.
    Observation,
}
