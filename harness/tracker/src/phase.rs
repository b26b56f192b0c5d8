//! Phases are paths, and a bug in `naval-combat/search` is also one in `naval-combat`.

/// Stands for the phase of a bug that has none.
pub const UNKNOWN: &str = "unknown";

/// A phase's ancestors from the top down, then the phase itself.
pub fn lineage(phase: &str) -> impl Iterator<Item = &str> {
    phase.match_indices('/').map(|(end, _)| &phase[..end]).chain([phase])
}

pub fn is_within(phase: &str, ancestor: &str) -> bool {
    lineage(phase).any(|step| step == ancestor)
}
