//! What can be said of a step: what went wrong at it, and what it does when all is well.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Clue {
    /// The value at this path changes, or differs.
    Path(String),
    /// The same, at this kind of decision.
    Moves(Option<String>, String),
    NowLegal(String),
    /// Or refused.
    NoLongerLegal(String),
    /// A phase that play reached in place of another.
    Reached(String),
    /// Of a failure, without its ids.
    Message(String),
    /// The step begins or ends within this phase.
    In(String),
    /// The step ends in this very phase.
    Phase(String),
    Decision(Option<String>),
    /// A die is rolled for this purpose.
    Roll(String),
    /// This kind of decision is legal.
    Offers(String),
}

impl Clue {
    /// Where this could go wrong.
    pub fn occasion(&self) -> Self {
        match self {
            Self::NowLegal(kind) | Self::NoLongerLegal(kind) => Self::Offers(kind.clone()),
            Self::Reached(phase) => Self::In(phase.clone()),
            // Each step's dice are new, so the corpus shows them only as a whole.
            Self::Path(path) if path.starts_with("/rolls") => Self::Path("/rolls".into()),
            other => other.clone(),
        }
    }
}

/// A phase, those that it lies within, and its last part, which other phases may have too.
pub(super) fn phases(clue: fn(String) -> Clue, phase: &str) -> impl Iterator<Item = Clue> {
    let within = phase.match_indices('/').map(|(end, _)| phase[..end].to_owned());
    let last = phase.rsplit_once('/').map(|(_, last)| format!("*/{last}"));
    within.chain([phase.to_owned()]).chain(last).map(clue)
}
