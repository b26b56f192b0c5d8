//! Keeps people's names out of what is committed and published.

use std::sync::LazyLock;

use regex::Regex;

/// What stands where a text has been removed.
pub const REMOVED: &str = "[removed]";

/// A name may hold spaces where a separator shows its end. `/state/home/x` is no folder, so a
/// path with no drive must start a word.
static HOME: LazyLock<Regex> = LazyLock::new(|| {
    let windows =
        r"(?i:(?:\b[a-z]:|/mnt/[a-z]|\B/[a-z])[\\/]+(?:users|documents and settings|home))";
    let unix = r"(?:\B|file://)(?:/var|/usr)?/(?:home|Users)";
    let name = r#"(?:[^\\/:*?"<>|,;\r\n]{1,40}(?<end>[\\/])|[^\\/:*?"'<>|,;()\s]+)"#;
    Regex::new(&format!(r"(?:{windows}|{unix})[\\/]+{name}")).expect("the pattern is valid")
});

/// A text with `~` for every home folder, of any system.
pub fn without_homes(text: &str) -> String {
    HOME.replace_all(text, "~$end").into_owned()
}

/// A text with a mark in place of each of `secrets`. Marks that it already has stay whole.
pub fn without(text: &str, secrets: &[String]) -> String {
    secrets.iter().fold(text.to_owned(), |text, secret| {
        let pieces = text.split(REMOVED).map(|piece| piece.replace(secret, REMOVED));
        pieces.collect::<Vec<_>>().join(REMOVED)
    })
}

/// Whether `whole` could be what `marked` was before texts were removed from it.
pub fn may_have_been(marked: &str, whole: &str) -> bool {
    let pattern = marked.split(REMOVED).map(regex::escape).collect::<Vec<_>>().join(".+");
    marked.contains(REMOVED)
        && Regex::new(&format!("(?s)^{pattern}$")).is_ok_and(|pattern| pattern.is_match(whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn homes_go_and_other_paths_stay() {
        for (text, public) in [
            (
                r"cannot open C:\Users\Jo Ann Doe\Documents\mod.txt",
                r"cannot open ~\Documents\mod.txt",
            ),
            (r#"{"mod":"d:\\users\\jo\\a.txt"}"#, r#"{"mod":"~\\a.txt"}"#),
            ("C:/Users/José/a and /home/jo/b", "~/a and ~/b"),
            ("no access to '/Users/jo.doe', sorry", "no access to '~', sorry"),
            ("file:///home/jo/a, /mnt/c/Users/jo/b, Z:\\home\\jo\\c", "~/a, ~/b, ~\\c"),
            (r"C:\Documents and Settings\jo", "~"),
        ] {
            assert_eq!(without_homes(text), public);
        }
        for text in
            ["/state/home/red/units is 3", r"C:\Games\Users.txt", "https://a.example/home/b"]
        {
            assert_eq!(without_homes(text), text);
        }
    }

    #[test]
    fn a_removed_text_is_any_text_and_the_rest_must_match() {
        let marked = without("Jo (3) may not move", &["Jo".into(), "move".into()]);
        assert_eq!(marked, "[removed] (3) may not [removed]");
        assert!(may_have_been(&marked, "Jo (3) may not move"));
        assert!(!may_have_been(&marked, "Jo (4) may not move"));
    }
}
