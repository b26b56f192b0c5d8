//! The lines of a text, as people type them. Markdown proper would take `•Cargo` for prose, and
//! drop the bullets that follow a `<summary>`.

/// The level of a line that only acts as a heading, such as one in bold.
pub const LABEL: usize = 7;
const TAB_WIDTH: usize = 4;
const BULLETS: [&str; 12] = ["--", "-", "*", "+", "•", "●", "▪", "◦", "·", "–", "—", "→"];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub indent: usize,
    pub kind: Kind,
    /// Without the mark of its kind.
    pub text: &'a str,
    pub source: &'a str,
    pub follows_blank: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading(usize),
    /// With its number, and what is in its box.
    Bullet(Option<u32>, Option<char>),
    TableRow,
    Code,
    Prose,
}

/// Every line but blank ones, rules and comments.
pub fn read(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut is_code, mut is_comment, mut follows_blank) = (false, false, true);
    for (number, source) in (1..).zip(text.lines()) {
        let text = source.trim();
        let spaces = source.chars().take_while(|c| c.is_whitespace());
        let indent = spaces.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum();
        let is_fence =
            ["```", "~~~"].iter().any(|f| text.starts_with(f) && text.matches(f).count() == 1);
        let above = lines.last_mut().filter(|_| !follows_blank);
        let (kind, text) = if is_code || is_fence {
            is_code ^= is_fence;
            (Kind::Code, text)
        } else if is_comment || text.starts_with("<!--") {
            is_comment = !text.contains("-->");
            continue;
        } else if text.contains('|') && text.contains('-') && consists_of(text, "|-:+= ") {
            above.into_iter().for_each(|headings| headings.kind = Kind::TableRow);
            continue;
        } else if text.contains('|') && above.as_ref().is_some_and(|l| l.kind == Kind::TableRow) {
            (Kind::TableRow, text)
        } else if consists_of(text, "-=*_~#+ ")
            || text.starts_with("<details") && !text.contains("<summary")
        {
            let is_title = |line: &&mut Line| line.kind == Kind::Prose && line.follows_blank;
            if let Some(title) = above.filter(is_title).filter(|_| text.len() > 2) {
                title.kind = Kind::Heading(if text.starts_with('=') { 1 } else { 2 });
            }
            follows_blank = true;
            continue;
        } else {
            heading(text, indent).or_else(|| bullet(text)).unwrap_or((Kind::Prose, text))
        };
        lines.push(Line { number, indent, kind, text, source, follows_blank });
        follows_blank = matches!(kind, Kind::Heading(_));
    }
    lines
}

fn consists_of(text: &str, letters: &str) -> bool {
    text.chars().all(|letter| letters.contains(letter))
}

/// `## Bugs`, `##Bugs`, `--- Fixed ---` or `<summary>Fixed</summary>`. A fold ends as a heading
/// with no name would end it.
fn heading(text: &str, indent: usize) -> Option<(Kind, &str)> {
    let mark = text.chars().next().filter(|_| indent < 2)?;
    let (rest, inside) = (text.trim_start_matches(mark), text.trim_matches(mark));
    let width = text.len() - rest.len();
    let is_banner = text.ends_with(mark)
        && match mark {
            '*' => inside.starts_with(' ') && inside.ends_with(' '),
            '-' | '=' => width > 1,
            _ => false,
        };
    if let Some((_, summary)) = text.split_once("<summary>") {
        Some((Kind::Heading(LABEL), summary.split("</summary>").next()?))
    } else if text == "</details>" {
        Some((Kind::Heading(LABEL), ""))
    } else if mark == '#' && width < LABEL && !rest.starts_with(|c: char| c.is_ascii_digit()) {
        Some((Kind::Heading(width), inside.trim()))
    } else {
        is_banner.then(|| (Kind::Heading(2), inside.trim()))
    }
}

/// `- Cargo`, `-Cargo`, `• Cargo`, `1) Cargo`, `- [x] Cargo` or `(x) Cargo`.
fn bullet(text: &str) -> Option<(Kind, &str)> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[..text.len() - after_digits.len()].parse().ok().filter(|n| *n < 1000);
    let rest = match number {
        Some(_) => after_digits.strip_prefix(['.', ')', ':']),
        None => BULLETS.iter().find_map(|mark| text.strip_prefix(mark)),
    };
    // `*fixed*` is in italics, `--force` is a flag and `1.2` is a version.
    let is_text = |rest: &&str| {
        rest.starts_with(char::is_whitespace)
            || rest.starts_with(|c: char| c.is_alphabetic() || c == '[')
                && !(text.starts_with('*') && rest.contains('*'))
                && !(text.starts_with("--") && rest.starts_with(char::is_lowercase))
    };
    let rest = rest.filter(is_text).map(str::trim_start);
    match in_box(rest.unwrap_or(text)) {
        Some((mark, rest)) => Some((Kind::Bullet(number, Some(mark)), rest.trim_start())),
        None => Some((Kind::Bullet(number, None), rest?)),
    }
}

fn in_box(text: &str) -> Option<(char, &str)> {
    if let Some(rest) = ["[]", "()", "☐", "[  ]"].iter().find_map(|empty| text.strip_prefix(empty))
    {
        return Some((' ', rest));
    }
    let mut letters = text.strip_prefix(['[', '('])?.chars();
    let mark = letters.next().filter(|mark| !mark.is_alphanumeric() || "xX".contains(*mark))?;
    let rest = letters.as_str().trim_start_matches('\u{fe0f}').strip_prefix([']', ')'])?;
    // `[x](#cargo)` is a link.
    (!rest.starts_with(['(', ':'])).then_some((mark, rest))
}

/// The lines as they were typed, with any blank line between them.
pub fn source(lines: &[Line]) -> String {
    let typed =
        |line: &Line| [if line.follows_blank { "\n\n" } else { "\n" }, line.source].concat();
    lines.iter().map(typed).collect::<String>().trim().to_owned()
}
