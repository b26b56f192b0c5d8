//! What leads from one step to the next.

use crate::Json;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Decision(Json),
    Undo,
}

impl Action {
    /// As reports show it.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Decision(decision) => decision.clone(),
            Self::Undo => "(undo)".into(),
        }
    }
}
