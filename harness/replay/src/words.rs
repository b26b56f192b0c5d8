//! Small pieces of the messages that libraries and commands both write.

/// At most `longest` characters, with an ellipsis if any were cut.
pub fn clip(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Cuts two long texts so that the place where they part stays in view.
pub fn around_the_difference(old: &str, new: &str, longest: usize) -> [String; 2] {
    let common = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let fits = old.chars().count().max(new.chars().count()) <= longest;
    let skipped = if fits { 0 } else { common.saturating_sub(longest / 4) };
    [old, new].map(|text| {
        let rest: String = text.chars().skip(skipped).take(longest.saturating_add(1)).collect();
        format!("{}{}", if skipped > 0 { "…" } else { "" }, clip(&rest, longest))
    })
}

/// One argument of a command that a person may paste into a shell.
pub fn shell_word(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Spells out the characters by which two texts could differ and look alike: odd spaces, those of no
/// width, and accents that are written apart from their letters.
pub fn reveal(text: &str) -> String {
    let is_unseen = |c: char| match c {
        _ if c.is_ascii() => false,
        '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}' | '\u{fe00}'..='\u{fe0f}' => true,
        '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' => true,
        // After a letter, only what cannot be printed is escaped, and not the marks of other scripts.
        _ => format!("a{c}").escape_debug().count() > 2,
    };
    let mut revealed = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unseen(c) { revealed.extend(c.escape_unicode()) } else { revealed.push(c) }
    }
    revealed
}

/// Whether two texts differ only in blanks that lines side by side would not show.
pub fn differ_unseen(old: &str, new: &str) -> bool {
    let seen = |text: &str| {
        let lines = text.trim_end().lines().map(|line| line.trim_end().replace('\t', "    "));
        lines.collect::<Vec<_>>()
    };
    seen(old) == seen(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_keeps_the_difference_in_view() {
        let long = "x".repeat(500);
        assert_eq!(
            around_the_difference(&format!("{long}a{long}"), &format!("{long}b"), 8),
            ["…xxaxxxxx…", "…xxb"]
        );
    }

    #[test]
    fn what_cannot_be_seen_is_spelt_out() {
        assert_eq!(
            reveal("a\u{200b}\u{a0}\u{feff}\u{ad}e\u{301}"),
            r"a\u{200b}\u{a0}\u{feff}\u{ad}e\u{301}"
        );
        assert_eq!(reveal("é 将棋 हिंदी ♞"), "é 将棋 हिंदी ♞");
        assert!(differ_unseen("a\nb", "a \r\nb\n") && !differ_unseen("a\n b", "a\nb"));
    }
}
