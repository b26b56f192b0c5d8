//! Tells a misspelling of a known name from a name that is merely unknown.

/// The known name that `written` misses by its case, its separators or a slip of the finger.
/// A known name is no miss.
pub fn meant<'k>(written: &str, known: &[&'k str]) -> Option<&'k str> {
    /// From this length on, two slips seldom make another word.
    const LONG: usize = 8;
    if known.contains(&written) {
        return None;
    }
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let written = plain(written);
    let slips = known.iter().map(|&name| (strsim::osa_distance(&written, &plain(name)), name));
    let near = slips.filter(|&(slips, name)| slips <= if name.len() < LONG { 1 } else { 2 });
    near.min().map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_another_word() {
        let meant = |written| meant(written, &["to_act", "legal", "violations"]);
        for written in ["violation", "Violations", "voilation"] {
            assert_eq!(meant(written), Some("violations"));
        }
        assert_eq!(["toAct", "leagl"].map(meant), [Some("to_act"), Some("legal")]);
        assert_eq!(["legal", "illegal", "validations", "debug"].map(meant), [None; 4]);
    }
}
