//! Markdown, with the tables of GitHub and GitLab.

use super::text::paragraphs;
use crate::status::document::{Align, Document, Entry, Group, List, Need, Section, Table};

/// Draws nothing, but keeps a host from finding an address or a mention across it.
const WORD_JOINER: &str = "&#8288;";

/// The report alone.
pub fn render(document: &Document) -> String {
    layout(document, None)
}

/// The report, and the name and text of each chart's file. Their names start with `stem`.
pub fn render_with_charts(document: &Document, stem: &str) -> (String, Vec<(String, String)>) {
    let files = document.charts().map(|chart| (file_name(stem, chart.name), chart.file()));
    (layout(document, Some(stem)), files.collect())
}

fn layout(document: &Document, chart_stem: Option<&str>) -> String {
    let summary: Vec<String> =
        document.summary.iter().map(|line| format!("- {}", escape(line))).collect();
    let mut blocks = vec![format!("# {}", escape(&document.title)), summary.join("\n")];
    blocks.extend(document.breakdowns.iter().flat_map(|it| section(it, chart_stem)));
    blocks.extend(document.prose.clone());
    blocks.extend(document.sections.iter().flat_map(|it| section(it, chart_stem)));
    paragraphs(blocks)
}

fn section(section: &Section, chart_stem: Option<&str>) -> Vec<String> {
    if section.need == Need::WithCharts && chart_stem.is_none() {
        return Vec::new();
    }
    let mut blocks = Vec::from_iter(section.title().map(|heading| format!("## {heading}")));
    let level = 2 + blocks.len();
    blocks.push(escape(&section.sentences.join(" ")));
    if let Some((chart, stem)) = section.chart.as_ref().zip(chart_stem) {
        blocks.push(format!("![{}]({})", chart.description, as_link(&file_name(stem, chart.name))));
    }
    blocks.extend(section.table.as_ref().map(table));
    blocks.extend(section.lists.iter().flat_map(|it| list(it, level)));
    blocks
}

fn list(List { heading, groups }: &List, level: usize) -> Vec<String> {
    let titled = |level: usize, text: &str| format!("{} {}", "#".repeat(level), escape(text));
    let mut blocks = Vec::from_iter(heading.iter().map(|text| titled(level, text)));
    let level = level + blocks.len();
    for Group { name, entries, .. } in groups {
        blocks.extend(name.iter().map(|name| titled(level, name)));
        blocks.push(entries.iter().map(bullet).collect::<Vec<_>>().join("\n"));
    }
    blocks
}

fn bullet(entry: &Entry) -> String {
    let (title, remarks) = (isolated(escape(&entry.title)), escape(&entry.in_brackets()));
    format!("- `{}` {}: {title}{remarks}", entry.id, entry.date)
}

/// Lets Hebrew or Arabic read from the right within a line that reads from the left.
fn isolated(text: String) -> String {
    let reads_from_right = |letter| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    if text.contains(reads_from_right) { format!("&#8296;{text}&#8297;") } else { text }
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |align| if align == Align::Right { "---:" } else { "---" }.to_owned();
    let mut lines = vec![
        line(table.columns.iter().map(|column| escape(&column.heading)).collect()),
        line(table.columns.iter().map(|column| rule(column.align)).collect()),
    ];
    for row in &table.rows {
        let mut cells: Vec<String> = row.cells.iter().map(|cell| escape(cell)).collect();
        cells[0].insert_str(0, &"&emsp;".repeat(row.depth));
        lines.push(line(cells));
    }
    lines.join("\n")
}

/// For text within a line. Entities serve where some dialects do not honour a backslash.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '@' => escaped.extend(["@", WORD_JOINER]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
        .replace("://", &format!(":{WORD_JOINER}//"))
        .replace("www.", &format!("www{WORD_JOINER}."))
}

fn file_name(stem: &str, chart: &str) -> String {
    format!("{stem}-{chart}.svg")
}

fn as_link(file_name: &str) -> String {
    let encoded = file_name.bytes().map(|byte| match byte {
        b'-' | b'.' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    encoded.collect()
}
