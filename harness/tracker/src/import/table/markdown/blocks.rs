//! A Markdown document as a flat list of headings, paragraphs, bullets and tables.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::import::table::Row;

/// The level of a line that only acts as a heading, such as one in bold.
pub const LABEL: usize = 7;
const STRIKING_TAGS: [&str; 3] = ["s", "del", "strike"];
const STYLING_TAGS: [&str; 10] = ["a", "b", "i", "u", "em", "strong", "span", "code", "kbd", "img"];

pub struct Block {
    pub kind: Kind,
    /// Where its first line starts in the document.
    pub start: usize,
    pub line: usize,
    /// How many lists it lies within.
    pub depth: usize,
    pub text: Text,
}

pub enum Kind {
    Heading(usize),
    Paragraph,
    /// With whether its box is ticked, if it has one.
    Bullet(Option<bool>),
    Table(Vec<Row>),
    Code,
}

/// Words without their markup.
#[derive(Default)]
pub struct Text {
    pub words: String,
    /// The length of the start of it that is in bold.
    pub bold_lead: usize,
    struck_lead: usize,
    struck: usize,
    /// How much of it links to a heading of the document.
    linked: usize,
}

impl Text {
    /// Whether it is nothing but a link to a heading.
    pub fn is_contents(&self) -> bool {
        self.linked > 0 && self.linked >= self.words.trim().len() && self.struck == 0
    }

    /// A word or two struck out of a sentence are a correction, and not a closing.
    pub fn is_struck(&self) -> bool {
        self.struck * 2 > self.words.trim().len()
            || self.words[..self.struck_lead].split_whitespace().count() > 2
    }

    /// What was struck, without what was written after it.
    pub fn struck_lead(&self) -> Option<&str> {
        Some(&self.words[..self.struck_lead]).filter(|lead| lead.split_whitespace().count() > 2)
    }
}

#[derive(Default)]
struct Reader {
    line_starts: Vec<usize>,
    blocks: Vec<Block>,
    /// Whether the last block takes more text.
    is_open: bool,
    depth: usize,
    bold: usize,
    is_linked: bool,
    struck: usize,
}

pub fn parse(document: &str) -> Vec<Block> {
    let after_breaks = document.match_indices('\n').map(|(at, _)| at + 1);
    let line_starts = [0].into_iter().chain(after_breaks).collect();
    let mut reader = Reader { line_starts, ..Reader::default() };
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    for (event, range) in Parser::new_ext(document, options).into_offset_iter() {
        reader.take(event, range.start);
    }
    nest_indented(&mut reader.blocks, document);
    reader.blocks
}

/// Under `1.`, Markdown wants three spaces before a bullet, and people type two.
fn nest_indented(blocks: &mut [Block], document: &str) {
    let mut margin = None;
    for block in blocks {
        let indent = document[block.start..].bytes().take_while(|byte| *byte == b' ').count();
        match (&block.kind, block.depth) {
            (_, 0) => margin = None,
            (Kind::Bullet(_), 1) if margin.is_some_and(|margin| indent >= margin + 2) => {
                block.depth = 2
            }
            (Kind::Bullet(_), 1) => margin = Some(indent),
            _ => {}
        }
    }
}

impl Reader {
    fn take(&mut self, event: Event, at: usize) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.open(Kind::Heading(level as usize), at)
            }
            Event::Start(Tag::Item) => self.open(Kind::Bullet(None), at),
            Event::Start(Tag::CodeBlock(_)) => self.open(Kind::Code, at),
            Event::Start(Tag::Table(_)) => self.open(Kind::Table(Vec::new()), at),
            Event::Start(Tag::List(_)) => (self.depth, self.is_open) = (self.depth + 1, false),
            Event::End(TagEnd::List(_)) => self.depth -= 1,
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                let line = self.line_of(at);
                if let Some(Block { kind: Kind::Table(rows), .. }) = self.blocks.last_mut() {
                    rows.push(Row::at(line, Vec::new()));
                }
            }
            Event::End(TagEnd::TableCell) => self.end_cell(),
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::CodeBlock
                | TagEnd::Table,
            ) => (self.is_open, self.struck) = (false, 0),
            Event::TaskListMarker(is_ticked) => {
                if let Some(Block { kind: Kind::Bullet(ticked), .. }) = self.blocks.last_mut() {
                    *ticked = Some(is_ticked);
                }
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.is_linked = dest_url.starts_with('#'),
            Event::End(TagEnd::Link) => self.is_linked = false,
            Event::Start(Tag::Strong) => self.bold += 1,
            Event::End(TagEnd::Strong) => self.bold -= 1,
            Event::Start(Tag::Strikethrough) => self.struck += 1,
            Event::End(TagEnd::Strikethrough) => self.struck = self.struck.saturating_sub(1),
            Event::Text(text) | Event::Code(text) => self.write(&text, at),
            Event::SoftBreak | Event::HardBreak => self.write("\n", at),
            Event::InlineHtml(tag) => self.inline_tag(&tag, at),
            Event::Html(html) => self.html(&html, at),
            _ => {}
        }
    }

    fn open(&mut self, kind: Kind, at: usize) {
        let line = self.line_of(at);
        let (start, depth) = (self.line_starts[line - 1], self.depth);
        self.blocks.push(Block { kind, start, line, depth, text: Text::default() });
        self.is_open = true;
    }

    fn line_of(&self, at: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= at)
    }

    fn write(&mut self, words: &str, at: usize) {
        if !self.is_open {
            self.open(Kind::Paragraph, at);
        }
        let Some(Block { text, .. }) = self.blocks.last_mut() else { return };
        let before = text.words.len();
        text.words.push_str(words);
        if self.bold > 0 && text.bold_lead == before {
            text.bold_lead = text.words.len();
        }
        if self.is_linked {
            text.linked += words.len();
        }
        if self.struck > 0 {
            text.struck += words.len();
            if text.struck_lead == before {
                text.struck_lead = text.words.len();
            }
        }
    }

    fn end_cell(&mut self) {
        if let Some(Block { kind: Kind::Table(rows), text, .. }) = self.blocks.last_mut()
            && let Some(row) = rows.last_mut()
        {
            let text = std::mem::take(text);
            row.struck.extend(text.is_struck().then_some(row.cells.len()));
            row.cells.push(text.words);
        }
    }

    /// What only looks like a tag, as in "Undo keeps <hex> control", is text.
    fn inline_tag(&mut self, tag: &str, at: usize) {
        let name = tag.trim_start_matches(['<', '/']).split([' ', '/', '>']).next();
        match name.unwrap_or_default().to_lowercase().as_str() {
            "br" => self.write("\n", at),
            name if STRIKING_TAGS.contains(&name) && tag.starts_with("</") => {
                self.struck = self.struck.saturating_sub(1);
            }
            name if STRIKING_TAGS.contains(&name) => self.struck += 1,
            name if STYLING_TAGS.contains(&name) || name.starts_with("!--") => {}
            _ => self.write(tag, at),
        }
    }

    /// Fixed bugs are often folded away under a `<summary>`.
    fn html(&mut self, html: &str, at: usize) {
        if let Some((_, summary)) = html.split_once("<summary>") {
            let pieces = summary.split('<').map(|piece| piece.rsplit('>').next().unwrap_or(piece));
            self.open(Kind::Heading(LABEL), at);
            self.write(pieces.collect::<String>().trim(), at);
        } else if html.contains("<li") || html.contains("<td") {
            self.open(Kind::Code, at);
        }
        self.is_open = false;
    }
}
