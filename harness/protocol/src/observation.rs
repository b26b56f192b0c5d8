//! What an engine reports about a position.

use serde::Serialize;
use serde_json::Value;

/// A position, with state `S` and decisions `D`. Dice and marks go to [`Step`](crate::Step) instead.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Observation<S, D> {
    /// Where play stands, as a path such as `naval-combat/search`.
    #[cfg_attr(test, schemars(with = "Option<crate::schemas::Phase>"))]
    pub phase: String,
    /// Those who must decide next.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Option<Vec<String>>"))]
    pub to_act: Vec<String>,
    /// Everything that matters.
    pub state: S,
    /// Present once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// Every decision now allowed; `None` unless the list is complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<D>>,
    /// The engine's own invariants that do not hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Option<Vec<String>>"))]
    pub violations: Vec<String>,
}

impl<S, D> Observation<S, D> {
    /// An unfinished game in the phase `play`. The state may be a reference.
    pub fn new(state: S) -> Self {
        Self {
            phase: "play".into(),
            to_act: Vec::new(),
            state,
            result: None,
            legal: None,
            violations: Vec::new(),
        }
    }

    /// Sets the phase.
    pub fn phase(self, phase: impl Into<String>) -> Self {
        Self { phase: phase.into(), ..self }
    }

    /// Sets who must decide next.
    pub fn to_act(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { to_act: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the result: `None` while the game goes on.
    pub fn result(self, result: Option<impl Into<Value>>) -> Self {
        Self { result: result.map(Into::into), ..self }
    }

    /// Lists every decision now allowed.
    pub fn legal(self, decisions: impl IntoIterator<Item = D>) -> Self {
        Self { legal: Some(decisions.into_iter().collect()), ..self }
    }

    /// Names the invariants that do not hold.
    pub fn violations(self, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { violations: texts.into_iter().map(Into::into).collect(), ..self }
    }
}
