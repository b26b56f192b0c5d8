//! The bullets and headings that people type, and that Markdown would take for prose.

use std::borrow::Cow;

const BULLETS: [&str; 8] = ["•", "●", "▪", "◦", "·", "–", "—", "--"];
const FENCES: [&str; 2] = ["```", "~~~"];
const BOXES: [(&str, &str); 9] = [
    ("[ ]", "[ ]"),
    ("[]", "[ ]"),
    ("( )", "[ ]"),
    ("()", "[ ]"),
    ("☐", "[ ]"),
    ("[x]", "[x]"),
    ("[X]", "[x]"),
    ("(x)", "[x]"),
    ("(X)", "[x]"),
];

/// The document in Markdown proper, line for line. Code stays as it is.
pub fn as_markdown(text: &str) -> String {
    let mut is_code = false;
    let lines = text.split_inclusive('\n').map(|line| {
        let start = line.trim_start();
        let is_fence = |fence: &&str| {
            start.starts_with(fence) && !start.trim_start_matches(['`', '~']).contains(fence)
        };
        is_code ^= FENCES.iter().any(is_fence);
        if is_code { line.into() } else { as_meant(line) }
    });
    lines.collect()
}

/// `-Cargo`, `• Cargo`, `1: Cargo`, `(x) Cargo`, `##Bugs` and `* Bugs *`.
pub fn as_meant(line: &str) -> Cow<'_, str> {
    if let Some(name) = in_banner(line) {
        return format!("## {name}\n").into();
    }
    let text = line.trim_start_matches([' ', '\t']);
    let indent = &line[..line.len() - text.len()];
    let unmarked = text.strip_prefix(['-', '*']).unwrap_or(text).trim_start_matches(' ');
    let boxed = BOXES.iter().find_map(|(typed, meant)| {
        // `[x](#cargo)` is a link.
        let rest = unmarked.strip_prefix(typed).filter(|rest| !rest.starts_with(['(', ':']))?;
        Some(format!("{indent}- {meant} {}", rest.trim_start_matches(' ')))
    });
    let bulleted = || {
        let rest = BULLETS.iter().find_map(|bullet| text.strip_prefix(bullet))?;
        let is_text = !rest.starts_with('-') && rest.contains(char::is_alphanumeric);
        // `--force` is a flag.
        let is_bullet =
            rest.starts_with(|c: char| c == ' ' || c.is_uppercase()) || !text.starts_with('-');
        (is_text && is_bullet).then(|| format!("{indent}- {rest}"))
    };
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit() || "#-".contains(c));
    let unspaced = || match &line[..line.len() - rest.len()] {
        mark @ ("-" | "##" | "###" | "####") if rest.starts_with(char::is_alphabetic) => {
            Some(format!("{mark} {rest}"))
        }
        "#" if rest.starts_with(char::is_uppercase) => Some(format!("# {rest}")),
        number if number.parse::<u16>().is_ok() && rest.starts_with(": ") => {
            Some(format!("{number}.{}", &rest[1..]))
        }
        _ => None,
    };
    boxed.or_else(bulleted).or_else(unspaced).map_or(line.into(), Cow::Owned)
}

/// The name in `* Bugs *`, `--- Fixed ---` or `== Combat ==`.
fn in_banner(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let mark = line.chars().next().filter(|mark| "*-=".contains(*mark))?;
    let (inside, width) =
        (line.trim_matches(mark), line.len() - line.trim_start_matches(mark).len());
    let is_padded = inside.starts_with(' ') && inside.ends_with(' ');
    let is_framed = line.ends_with(mark)
        && !inside.contains('|')
        && if mark == '*' { is_padded } else { width > 1 };
    (is_framed && inside.contains(char::is_alphabetic)).then(|| inside.trim())
}
