//! BBCode, in the tags that every forum has. Few have tables, so those are set as code.

use super::prose;
use super::text::{aligned, paragraphs};
use crate::status::document::{Document, Entry, Group, List, Section};

pub fn render(document: &Document) -> String {
    let summary: String =
        document.summary.iter().map(|line| format!("[*]{}\n", escape(line))).collect();
    let mut blocks = vec![
        format!("[b][u]{}[/u][/b]", escape(&document.title)),
        format!("[list]\n{summary}[/list]"),
    ];
    blocks.extend(document.breakdowns.iter().flat_map(section));
    blocks.extend(document.prose.as_deref().map(prose::to_bbcode));
    blocks.extend(document.sections_without_charts().flat_map(section));
    paragraphs(blocks)
}

fn section(section: &Section) -> Vec<String> {
    let mut blocks = Vec::from_iter(section.title().map(|heading| format!("[b]{heading}[/b]")));
    blocks.push(escape(&section.sentences.join(" ")));
    let table = section.table.as_ref().map(aligned);
    blocks.extend(table.map(|table| format!("[code]\n{}\n[/code]", escape(&table))));
    blocks.extend(section.lists.iter().map(list));
    blocks
}

fn list(List { heading, groups }: &List) -> String {
    let mut lines = Vec::from_iter(heading.iter().map(|text| format!("[u]{}[/u]", escape(text))));
    for Group { name, entries, .. } in groups {
        lines.extend(name.iter().map(|name| format!("[i]{}[/i]", escape(name))));
        lines.push(format!("[list]\n{}[/list]", entries.iter().map(item).collect::<String>()));
    }
    lines.join("\n")
}

fn item(entry: &Entry) -> String {
    let (title, remarks) = (escape(&entry.title), escape(&entry.in_brackets()));
    format!("[*]{} {}: {title}{remarks}\n", entry.id, entry.date)
}

/// BBCode has no escape that all forums share, but none sees a tag across a zero-width space.
pub(super) fn escape(text: &str) -> String {
    text.replace('[', "[\u{200b}")
}
