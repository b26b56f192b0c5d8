//! BBCode, in the tags that every forum has. Few have tables, so those are set as code.

use super::prose;
use super::text::{aligned, paragraphs};
use crate::status::document::{Document, List};

pub fn render(document: &Document) -> String {
    let summary: String =
        document.summary.iter().map(|line| format!("[*]{}\n", escape(line))).collect();
    let mut blocks = vec![
        format!("[b][u]{}[/u][/b]", escape(&document.title)),
        format!("[list]\n{summary}[/list]"),
    ];
    blocks.extend(document.prose.as_deref().map(prose::to_bbcode));
    for section in document.sections_without_charts() {
        blocks.extend(section.title().map(|heading| format!("[b]{heading}[/b]")));
        blocks.push(escape(&section.sentences.join(" ")));
        blocks.extend(
            section
                .table
                .as_ref()
                .map(|table| format!("[code]\n{}\n[/code]", escape(&aligned(table)))),
        );
        blocks.extend(section.lists.iter().map(list));
    }
    paragraphs(blocks)
}

fn list(List { heading, groups }: &List) -> String {
    let mut lines = Vec::from_iter(heading.iter().map(|text| format!("[u]{}[/u]", escape(text))));
    for (name, entries) in groups {
        lines.extend(name.iter().map(|name| format!("[i]{}[/i]", escape(name))));
        let entries: String =
            entries.iter().map(|entry| format!("[*]{}\n", escape(entry))).collect();
        lines.push(format!("[list]\n{entries}[/list]"));
    }
    lines.join("\n")
}

/// BBCode has no escape that all forums share, but none sees a tag across a zero-width space.
pub(super) fn escape(text: &str) -> String {
    text.replace('[', "[\u{200b}")
}
