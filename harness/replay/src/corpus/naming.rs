//! Names for new cases that are safe on every system.

/// Keeps whole paths well within what Windows allows.
pub(super) const LONGEST_NAME: usize = 48;
const DEEPEST_PHASE: usize = 5;

/// A file or folder name made from any text: lower case, so that no two differ only by case, and
/// none that Windows reserves.
pub fn safe_name(text: &str) -> String {
    let lower = text.to_lowercase();
    let words =
        lower.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    let name = name[..name.floor_char_boundary(LONGEST_NAME)].trim_end_matches('-');
    let is_port = |prefix| {
        name.strip_prefix(prefix)
            .is_some_and(|n: &str| n.chars().count() == 1 && n.chars().all(char::is_numeric))
    };
    match name {
        "" | "con" | "prn" | "aux" | "nul" => format!("{name}_"),
        _ if is_port("com") || is_port("lpt") => format!("{name}_"),
        _ => name.to_owned(),
    }
}

pub fn phase_folders(phase: &str) -> impl Iterator<Item = String> {
    phase.split('/').filter(|segment| !segment.is_empty()).take(DEEPEST_PHASE).map(safe_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_phase_gives_safe_folders() {
        let folders: Vec<_> = phase_folders("/Naval Combat: A?/../AUX/com1/Émeute.").collect();
        assert_eq!(folders, ["naval-combat-a", "_", "aux_", "com1_", "émeute"]);
    }
}
