//! BBCode, in the tags that every forum has. Few have tables, so those are set as code.

use super::prose;
use super::text::{aligned, paragraphs};
use crate::status::document::Document;

pub fn render(document: &Document) -> String {
    let summary: String =
        document.summary.iter().map(|line| format!("[*]{}\n", escape(line))).collect();
    let mut blocks =
        vec![format!("[b][u]{}[/u][/b]", document.title), format!("[list]\n{summary}[/list]")];
    blocks.extend(document.prose.as_deref().map(prose::to_bbcode));
    for section in document.sections_without_charts() {
        blocks.push(format!("[b]{}[/b]", section.heading));
        blocks.push(escape(&section.sentences.join(" ")));
        blocks.extend(
            section
                .table
                .as_ref()
                .map(|table| format!("[code]\n{}\n[/code]", escape(&aligned(table)))),
        );
    }
    paragraphs(blocks)
}

/// BBCode has no escape that all forums share, but none sees a tag across a zero-width space.
pub(super) fn escape(text: &str) -> String {
    text.replace('[', "[\u{200b}")
}
