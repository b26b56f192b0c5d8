//! Phases are paths, and a bug in `naval-combat/search` is also one in `naval-combat`.

/// Stands for the phase of a bug that has none.
pub const UNKNOWN: &str = "unknown";

/// No game nests its phases so far. A cell full of slashes would otherwise make a row for each.
pub const DEEPEST: usize = 16;

/// A phase's ancestors from the top down, then the phase itself.
pub fn lineage(phase: &str) -> impl Iterator<Item = &str> {
    phase.match_indices('/').map(|(end, _)| &phase[..end]).take(DEEPEST - 1).chain([phase])
}

pub fn is_within(phase: &str, ancestor: &str) -> bool {
    phase.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
