//! What each part of the sequence of play provides.

use serde::{Deserialize, Serialize};

use super::{Choice, Game, Play, Question, display_as_json};

/// A step of the sequence of play, or a digression. Its fields are a frame on the state's stack, so
/// it can be saved at any decision (SQ1). Routines that it [calls](Play::call) run to their end
/// before it goes on, even if it has finished (SQ2).
pub trait Routine {
    /// Does whatever needs no decision. It runs again after every answer and every digression.
    fn advance(&mut self, _: &mut Play) -> Flow {
        Flow::Ask
    }

    /// Says who decides and what they may choose. Called only after `advance` returned `Ask`.
    fn ask(&self, game: &Game) -> Question;

    /// Carries out a choice that `ask` listed as legal.
    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// A decision is needed.
    Ask,
    /// Advance again, after any digressions.
    Continue,
    Finished,
}

/// What a module declares to the harness.
pub struct Part {
    /// Paths at which play can stop, in order. `a/{b,c}` stands for `a/b` and `a/c`.
    pub phases: &'static [&'static str],
    /// Written like the phases.
    pub marks: &'static [&'static str],
    /// Adds a text for each of its invariants that does not hold.
    pub invariants: fn(&Game, &mut Vec<String>),
}

impl Part {
    pub const EMPTY: Self = Self { phases: &[], marks: &[], invariants: |_, _| {} };
}

/// On whose behalf a shared routine runs: the first segment of its phases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caller {
    PortAttack,
    NavalCombat,
    InterceptionCombat,
    StrategicBombing,
    CarpetBombing,
    GroundStrike,
    AirTransport,
    Paradrop,
    GroundSupport,
    ForcedRebase,
    EnRoute,
    ReturnToBase,
}

display_as_json!(Caller);

impl Caller {
    pub fn phase(self, subphase: &str) -> String {
        format!("{self}/{subphase}")
    }

    pub fn is_at_sea(self) -> bool {
        matches!(self, Self::NavalCombat | Self::InterceptionCombat)
    }
}
