//! A list typed as plain lines, in which one bug may run over several.

use super::Row;
use super::limits::Budget;
use crate::import::sections::Section;
use crate::import::{ImportError, Options, words};

/// A shorter line was ended by its writer, and not by the edge of a window.
const SHORTEST_WRAPPED: usize = 50;
/// No editor wraps its lines at more than this.
const WIDEST_MARGIN: usize = 100;
const TAB_WIDTH: usize = 4;

/// The bug that further lines may belong to.
struct Entry {
    indent: usize,
    /// It began with a line of only "Bug:" or "#12", and lasts until the next such line or divider.
    is_announced: bool,
    /// It began with "12.", and lasts until the next number, blank line or divider.
    is_numbered: bool,
}

/// A row of one cell for each bug or divider.
pub fn rows(text: &str, options: &Options) -> Result<Vec<Row>, ImportError> {
    let mut budget = Budget::default();
    let mut rows: Vec<Row> = Vec::new();
    let lines = || text.split(if text.contains('\n') { '\n' } else { '\r' });
    // One alone is the heading of a column.
    let has_announcements = lines().filter(|line| announces_bug(line)).nth(1).is_some();
    let has_numbers = lines().filter(|line| words::item_number(line).is_some()).nth(1).is_some();
    let margin = margin_of(&lines().map(str::trim).collect::<Vec<_>>());
    let (mut entry, mut above): (Option<Entry>, &str) = (None, "");
    for (number, line) in (1..).zip(lines()) {
        let (words, indent) = (line.trim(), indent_of(line));
        let above = std::mem::replace(&mut above, words);
        if words.is_empty() {
            continue;
        }
        let is_start = has_announcements && announces_bug(words);
        let is_numbered = has_numbers && words::item_number(words).is_some();
        if let (Some(entry), Some(row)) = (entry.as_ref().filter(|_| !is_start), rows.last_mut()) {
            let cell = &mut row.cells[0];
            let joint = if cell.is_empty() {
                Some("")
            } else if is_wrapped(cell, above, words)
                || !is_numbered && margin.is_some_and(|margin| overflows(margin, above, words))
            {
                Some(" ")
            } else {
                let is_told = || above.is_empty() && Section::new(words, options).tells_of_rows();
                let is_more = entry.is_announced && !is_told()
                    || entry.is_numbered
                        && !(is_numbered || above.is_empty())
                        && !Section::new(words, options).is_divider();
                (indent > entry.indent + 1 || is_more).then_some("\n")
            };
            if let Some(joint) = joint {
                cell.extend([joint, words]);
                continue;
            }
        }
        budget.spend_row(1)?;
        rows.push(Row::at(number, vec![if is_start { String::new() } else { words.to_owned() }]));
        // What is indented under a name is listed under it.
        let is_bug = || {
            let is_heading = words.ends_with(':') && rows.len() == 1;
            words::count(words) > 2
                && !is_heading
                && !words::mentions("bugs", words)
                && !Section::new(words, options).is_divider()
        };
        let begun = Entry { indent, is_announced: is_start, is_numbered };
        entry = (is_start || is_bug()).then_some(begun);
    }
    Ok(rows)
}

fn announces_bug(line: &str) -> bool {
    let line = line.trim();
    line.strip_suffix(':').is_some_and(|name| words::means("one-bug", name))
        || line.strip_prefix('#').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The width at which the text was wrapped, if it is made of wrapped paragraphs.
fn margin_of(lines: &[&str]) -> Option<usize> {
    let margin = lines.iter().map(|line| line.chars().count()).max()?;
    let paragraphs = lines.split(|line| line.is_empty());
    let wrapped = paragraphs.filter(|paragraph| {
        paragraph.windows(2).any(|pair| is_wrapped(paragraph[0], pair[0], pair[1]))
    });
    (margin <= WIDEST_MARGIN && wrapped.count() > 1).then_some(margin)
}

/// Whether the first word of a line had no room on the one above.
fn overflows(margin: usize, above: &str, line: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    // A full stop may be followed by two spaces.
    above.chars().count() + 2 + word.chars().count() > margin
}

fn indent_of(line: &str) -> usize {
    let spaces = line.chars().take_while(|c| c.is_whitespace());
    spaces.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
}

/// Whether a sentence that began with a capital goes on in this line.
fn is_wrapped(entry: &str, above: &str, line: &str) -> bool {
    entry.starts_with(char::is_uppercase)
        && above.chars().count() >= SHORTEST_WRAPPED
        && !above.ends_with(['.', '!', '?', ':', ')'])
        && line.starts_with(char::is_lowercase)
}
