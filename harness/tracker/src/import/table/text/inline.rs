//! A line of Markdown as words without their markup.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::import::table::Row;

const STRIKING_TAGS: [&str; 3] = ["s", "del", "strike"];
const STYLING_TAGS: [&str; 11] =
    ["a", "b", "i", "u", "em", "strong", "span", "code", "kbd", "img", "font"];
const SHORTCODES: [(&str, &str); 4] = [
    (":white_check_mark:", "✅"),
    (":heavy_check_mark:", "✔"),
    (":ballot_box_with_check:", "☑"),
    (":x:", "❌"),
];

#[derive(Default)]
pub struct Inline {
    pub words: String,
    /// The length of the start of it that is in bold, and of the start that is struck through.
    pub bold_lead: usize,
    pub struck_lead: usize,
    struck: usize,
}

impl Inline {
    pub fn of(text: &str) -> Inline {
        let text = SHORTCODES.iter().fold(text.to_owned(), |text, (c, e)| text.replace(c, e));
        let (mut inline, mut bold, mut struck) = (Inline::default(), false, false);
        // In a heading, nothing in the text can begin a block of another kind.
        for event in Parser::new_ext(&format!("# {text} #"), Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Start(Tag::Strong) => bold = true,
                Event::End(TagEnd::Strong) => bold = false,
                Event::Start(Tag::Strikethrough) => struck = true,
                Event::End(TagEnd::Strikethrough) => struck = false,
                Event::Text(text) | Event::Code(text) => inline.write(&text, bold, struck),
                Event::InlineHtml(tag) => {
                    let name = tag.trim_start_matches(['<', '/']).split([' ', '/', '>']).next();
                    match name.unwrap_or_default().to_lowercase().as_str() {
                        "br" => inline.write("\n", bold, struck),
                        name if STRIKING_TAGS.contains(&name) => struck = !tag.starts_with("</"),
                        name if STYLING_TAGS.contains(&name) || name.starts_with("!--") => {}
                        // What only looks like a tag, as in "Undo keeps <hex> control", is text.
                        _ => inline.write(&tag, bold, struck),
                    }
                }
                _ => {}
            }
        }
        inline
    }

    fn write(&mut self, words: &str, is_bold: bool, is_struck: bool) {
        let before = self.words.len();
        self.words.push_str(words);
        if is_bold && self.bold_lead == before {
            self.bold_lead = self.words.len();
        }
        if is_struck && self.struck_lead == before {
            self.struck_lead = self.words.len();
        }
        self.struck += if is_struck { words.len() } else { 0 };
    }

    /// A word or two struck out of a sentence are a correction, and not a closing.
    pub fn is_struck(&self) -> bool {
        self.struck * 2 > self.words.trim().len()
            || self.words[..self.struck_lead].split_whitespace().count() > 2
    }
}

/// The cells between the bars of a table's line.
pub fn table_row(line: usize, text: &str) -> Row {
    let text = text.replace("\\|", "&#124;");
    let inside = text.strip_prefix('|').unwrap_or(&text);
    let cells = inside.strip_suffix('|').unwrap_or(inside).split('|');
    let cells: Vec<Inline> = cells.map(|cell| Inline::of(&cell.replace("&#124;", "|"))).collect();
    let struck = (0..cells.len()).filter(|at| cells[*at].is_struck()).collect();
    Row { struck, ..Row::at(line, cells.into_iter().map(|cell| cell.words).collect()) }
}
