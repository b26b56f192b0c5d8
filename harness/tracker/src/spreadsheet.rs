//! Keeping text as text in a spreadsheet, which would run a cell that looks like a formula.

use std::borrow::Cow;

const GUARD: char = '\'';

/// The text, behind an apostrophe if it needs one.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("{GUARD}{text}").into() } else { text.into() }
}

/// Undoes [`guarded`], and the same guard in other programs' exports.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// A text that already looks guarded is guarded again, so that it comes back as it was.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches(GUARD);
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Rows of cells that are already guarded. Any cell with a semicolon or a tab is quoted too, since
/// a spreadsheet that splits there would find the start of a formula behind it.
pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let quoted = |cell: String| match cell.contains([',', ';', '\t', '"', '\r', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    };
    let line =
        |row: Vec<String>| row.into_iter().map(quoted).collect::<Vec<_>>().join(",") + "\r\n";
    rows.into_iter().map(line).collect()
}
