//! Small pieces of text.

/// Text that can do nothing but be read, on one line. Control characters, which could drive a
/// terminal or reorder what is shown, are spelt out, and CI commands are broken up.
pub fn inert(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => safe += "    ",
            c if c.is_control() || reorders(c) => safe.extend(c.escape_default()),
            c => safe.push(c),
        }
    }
    safe.replace("##[", "## [")
}

/// [`inert`] text that keeps its line breaks.
pub fn inert_lines(text: &str) -> String {
    text.replace("\r\n", "\n").split('\n').map(inert).collect::<Vec<_>>().join("\n")
}

/// `1 case`, `1,200 cases`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

pub fn thousands(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}

#[cfg(test)]
mod tests {
    use quiver_replay::words::shell_word;

    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(
            inert("é\x1b[2J\r\n\u{9b}\u{202e}##[error]"),
            r"é\u{1b}[2J\r\n\u{9b}\u{202e}## [error]"
        );
        assert_eq!(shell_word("it's $(here)"), r"'it'\''s $(here)'");
        assert_eq!(shell_word("draughts/move/game-1"), "draughts/move/game-1");
    }
}
