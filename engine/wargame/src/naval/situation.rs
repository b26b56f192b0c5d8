//! The table of the seven situations in which ships move (NM1).

use serde::{Deserialize, Serialize};

use crate::game::display_as_json;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Situation {
    /// A1.
    FromPort,
    /// A2.
    ToPort,
    /// A3.
    LowerBox,
    /// B.
    Return,
    /// C.
    ForcedRebase,
    /// D.
    Abort,
    /// E.
    Recall,
}

display_as_json!(Situation);

use Situation::*;

impl Situation {
    pub fn may_end_at_sea(self) -> bool {
        matches!(self, FromPort | LowerBox)
    }

    pub fn loads_in_port(self) -> bool {
        matches!(self, FromPort | ToPort | Return)
    }

    pub fn drops_off_at_sea(self) -> bool {
        self == FromPort
    }

    /// Whether the player may give the path, drop ships off in port on the way, and be intercepted.
    pub fn follows_a_path(self) -> bool {
        !matches!(self, LowerBox | Recall)
    }

    /// NM2.
    pub fn is_budgeted(self) -> bool {
        matches!(self, FromPort | ToPort | LowerBox)
    }

    /// Whether the player chose to move, and so may think better of it.
    pub fn is_voluntary(self) -> bool {
        self.is_budgeted() || self == Return
    }

    pub fn phase(self, subphase: &str) -> String {
        let phase = match self {
            FromPort | ToPort | LowerBox => "naval-movement",
            Return => "return-to-base",
            ForcedRebase => "forced-rebase",
            Abort => "naval-abort",
            Recall => "fleet-recall",
        };
        format!("{phase}/{subphase}")
    }
}
