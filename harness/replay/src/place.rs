//! A step of a play, as a failure or a change names it.

use crate::play::{Action, Play};
use crate::{Json, Observation};

/// The phase of a failure that came before any observation.
pub const UNKNOWN_PHASE: &str = "unknown";

/// Where in a play something went wrong.
#[derive(Debug, Clone)]
pub struct Place {
    pub step: usize,
    pub phase: String,
    pub decision: Option<Json>,
    pub decider: Vec<String>,
}

impl Place {
    /// Step 0, in the starting phase if that is known.
    pub fn start(phase: Option<&str>) -> Self {
        Self {
            step: 0,
            phase: phase.unwrap_or(UNKNOWN_PHASE).into(),
            decision: None,
            decider: Vec::new(),
        }
    }

    /// A step of a play, between two of its observations.
    pub fn at(play: &Play, step: usize, before: Option<&Observation>, now: &Observation) -> Self {
        match before.zip(play.action_at(step)) {
            Some((before, action)) => Self::after(before, action, step),
            None => Self::start(Some(now.phase())),
        }
    }

    /// The step that `action` leads to from the observation `before`.
    pub fn after(before: &Observation, action: &Action, step: usize) -> Self {
        Self {
            step,
            phase: before.phase().into(),
            decision: Some(action.to_json()),
            decider: before.to_act(),
        }
    }
}
