//! Markdown and plain text. A bug is a bullet or a row of a table, and headings only group them.
//! Anything else that may be a bug is a question, and a row of the draft.

mod blocks;
mod inline;
mod lines;

use super::cards::{self, Card};
use super::limits::{MEGABYTE, too_many_bytes};
use super::{Row, Table, layout};
use crate::import::headings::is_key;
use crate::import::sections::{Role, Section, Sections};
use crate::import::{ImportError, Notes, Options, Place, Types, titles, words};
use inline::Inline;
use lines::{Kind, LABEL, Line};

const MAX_BYTES: u64 = 8 * MEGABYTE;
/// More paragraphs than this before a list are hardly an introduction to it.
const LONGEST_PREFACE: usize = 3;
/// Bullets group others only this far in.
const DEEPEST_GROUP: usize = 8;

const AROUND: &str = "Text around the list was left out";
const HEADING: &str = "a heading may be a bug, or the name of a group of bugs";
const FREE_TEXT: &str = "this is free text, in which nothing marks where a bug begins";
const PART: &str = "a bullet may be a bug, or a part of the report above it";
const WIDE_ROW: &str = "a row has more cells than headings; write \\| for a bar within a cell";
const PARENT: &str = "a bullet may be a bug, or the name of the bugs under it";

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Vec<Table>, ImportError> {
    if text.len() as u64 > MAX_BYTES {
        return Err(too_many_bytes("its size as text", MAX_BYTES));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let mut lines = lines::read(&text);
    mark_labels(&mut lines, options);
    let last_line = lines.last().map_or(0, |line| line.number);
    let (cards, around, grids) = Default::default();
    let mut reader = Reader { options, notes, last_line, cards, around, grids, has_list: false };
    reader.group(&lines, &Sections::default());

    let Reader { mut cards, around, grids, has_list, .. } = reader;
    for card in around {
        if has_list {
            notes.leave_out(&card.place, AROUND);
        } else {
            notes.ask(&card.place, FREE_TEXT);
            cards.push(card);
        }
    }
    cards.sort_by_key(|card| card.place.line);
    let mut tables =
        Vec::from_iter((!cards.is_empty()).then(|| cards::table_of(cards)).transpose()?);
    for rows in grids {
        tables.extend(layout::tables(rows, options, notes)?);
    }
    if tables.is_empty() { Err(ImportError::NoBugs) } else { Ok(tables) }
}

/// Whether most of a text is bullets, headings or a table with bars.
pub fn has_markup(text: &str) -> bool {
    let lines = lines::read(text);
    lines.iter().filter(|line| line.kind != Kind::Prose).count() * 2 > lines.len()
}

/// Makes headings of the lines that act as headings: `**Fixed**`, or `Naval combat:` over a list.
fn mark_labels(lines: &mut [Line], options: &Options) {
    for position in 0..lines.len() {
        let (line, next) = (lines[position], lines.get(position + 1));
        let is_apart = line.follows_blank || line.text.trim_end_matches('*').ends_with(':');
        if line.kind != Kind::Prose || line.indent > 1 || !is_apart || blocks::is_fact(&line) {
            continue;
        }
        let text = Inline::of(line.text);
        let section = Section::new(text.words.trim(), options);
        let is_over_list =
            next.is_some_and(|n| matches!(n.kind, Kind::Bullet(..) | Kind::TableRow));
        let is_name = words::count(&section.name) < 3 || section.is_divider();
        if text.bold_lead >= section.name.trim_end_matches(':').len().max(1) && next.is_some()
            || is_over_list && (is_name || section.role == Role::Aside)
            || section.role != Role::Topic && section.is_divider()
        {
            lines[position].kind = Kind::Heading(LABEL);
        }
    }
}

/// The lines before the first heading, and each of the outermost headings with all under it.
fn outline<'a>(lines: &'a [Line<'a>]) -> (&'a [Line<'a>], Vec<&'a [Line<'a>]>) {
    let level = |line: &Line| if let Kind::Heading(level) = line.kind { level } else { usize::MAX };
    let (own, mut rest) = lines.split_at(lines.iter().take_while(|l| level(l) > LABEL).count());
    let mut parts = Vec::new();
    while let Some(heading) = rest.first() {
        let length = 1 + rest[1..].iter().take_while(|line| level(line) > level(heading)).count();
        parts.push(&rest[..length]);
        rest = &rest[length..];
    }
    (own, parts)
}

fn words_of(line: &Line) -> String {
    Inline::of(line.text).words.trim().to_owned()
}

fn is_listed(line: &Line) -> bool {
    matches!(line.kind, Kind::Bullet(..) | Kind::TableRow)
}

/// `BUG-7` is surely a bug's id, whereas `7.` may number a chapter.
fn has_id(line: &Line) -> bool {
    let is_named = |(id, _): (&str, _)| id.contains(|c: char| c.is_alphabetic() || c == '#');
    titles::split_id(titles::split_status(&words_of(line)).0).is_some_and(is_named)
}

/// "None at the moment", "No known bugs".
fn says_none(line: &Line) -> bool {
    let text = words_of(line);
    let is_empty = |word| ["nothing", "filler", "no", "bugs"].iter().any(|m| words::means(m, word));
    let opens_with_none = words::split(&text).next().is_some_and(|word| words::means("none", word));
    words::split(&text).all(is_empty) || opens_with_none && words::count(&text) < 5
}

struct Reader<'a> {
    options: &'a Options,
    notes: &'a mut Notes,
    last_line: usize,
    cards: Vec<Card>,
    /// Text before and after the lists. In a file with no list of bugs, it may be the bugs.
    around: Vec<Card>,
    has_list: bool,
    grids: Vec<Vec<Row>>,
}

impl Reader<'_> {
    fn group(&mut self, lines: &[Line], sections: &Sections) {
        let (own, parts) = outline(lines);
        self.blocks(own, sections, !parts.is_empty());
        let named: Vec<_> =
            parts.iter().map(|part| Section::new(&words_of(&part[0]), self.options)).collect();
        let is_title = sections.len() == 0 && parts.len() == 1;
        let holds_bugs = |(part, s): (&&[Line], &Section)| {
            s.is_for_bugs() && part.len() > 1 && part[0].kind != Kind::Heading(LABEL)
        };
        let has_place_for_bugs = parts.iter().zip(&named).any(holds_bugs);

        let has_topics = named.iter().any(|section| section.role == Role::Topic);

        for (part, mut section) in parts.into_iter().zip(named) {
            if !sections.is_aside() && may_be_bug(part, &section, is_title) {
                self.doubt(part, sections, HEADING);
                continue;
            }
            // Beside "Known bugs", the bullets under "Controls" may be more bugs, or anything else.
            let is_stranger = section.role == Role::Topic && !section.name.is_empty();
            let is_doubtful = match has_place_for_bugs {
                true => is_stranger && !words::mentions("bugs", &section.name),
                // "To do" beside "Done" holds the open bugs, but beside topics it may hold plans.
                false => section.role == Role::Plans && has_topics,
            };
            if is_doubtful {
                section.role = Role::Unclear;
            }
            self.group(&part[1..], &sections.with(section));
        }
    }

    fn blocks(&mut self, lines: &[Line], sections: &Sections, has_parts: bool) {
        let blocks = blocks::split(lines);
        let first_listed = blocks.iter().position(|block| is_listed(&block[0]));
        let preface = first_listed.or(has_parts.then_some(blocks.len()));
        let is_brief = |length: &usize| {
            let preface = &blocks[..*length];
            // Bullets straight under a sentence may tell of it, unless it introduces them.
            let is_apart = blocks.get(*length).is_none_or(|list| list[0].follows_blank)
                || preface.last().is_none_or(|it| it[it.len() - 1].text.ends_with([':', '.']));
            is_apart
                && preface.iter().filter(|it| !blocks::is_fact(&it[0])).count() <= LONGEST_PREFACE
        };
        let preface = preface.filter(is_brief);
        let (mut position, mut last_bullet) = (0, None);
        let mut rest = lines;
        while let Some(&own) = blocks.get(position) {
            // The facts that follow a block are a part of its report, though they are not indented.
            let report = blocks[position + 1..].iter().take_while(|b| blocks::is_fact(&b[0]));
            let (facts, length) = report.fold((0, own.len()), |(n, l), b| (n + 1, l + b.len()));
            let is_whole = own[0].kind == Kind::TableRow || sections.is_aside();
            let (facts, length) = if is_whole { (0, own.len()) } else { (facts, length) };
            let (block, first) = (&rest[..length], &own[0]);
            let is_remark =
                !block.iter().any(|it| is_listed(it) || has_id(it) || blocks::is_detail(it));
            let is_preface = preface.is_some_and(|length| position < length);
            (rest, position) = (&rest[length..], position + 1 + facts);
            let is_last = block[length - 1].number == self.last_line;
            let is_footer = is_last && first.follows_blank && first_listed.is_some();

            match first.kind {
                Kind::TableRow => {
                    let row = |line: &Line| Row {
                        sections: sections.clone(),
                        ..inline::table_row(line.number, line.text)
                    };
                    self.has_list = true;
                    let rows: Vec<Row> = own.iter().map(row).collect();
                    let width = rows[0].cells.len();
                    for row in rows.iter().filter(|row| !row.cell(width).is_empty()) {
                        self.notes.ask(&row.place, WIDE_ROW);
                    }
                    self.grids.push(rows);
                }
                _ if sections.is_aside() || own.len() == 1 && says_none(first) => {
                    self.leave_out(block)
                }
                Kind::Bullet(_, None)
                    if first.text.starts_with('[')
                        && first.text.contains("](#")
                        && first.text.ends_with(')') =>
                {
                    self.leave_out(block)
                }
                Kind::Bullet(number, _) => {
                    // Steps count from 1 again, or stand as dashes between numbered bugs.
                    let is_other_list =
                        last_bullet.replace(number).is_some_and(|last: Option<u32>| {
                            last.is_some() != number.is_some() || number < last
                        });
                    match facts > 0 || is_other_list || blocks::is_fact(first) {
                        true => self.doubt(block, sections, PART),
                        false => self.bullet(block, sections),
                    }
                }
                _ if is_remark && (is_preface || is_footer) => {
                    self.around.push(blocks::card(block, sections))
                }
                _ => self.doubt(block, sections, FREE_TEXT),
            }
        }
    }

    fn bullet(&mut self, block: &[Line], sections: &Sections) {
        let (first, inner) = (&block[0], &block[1..]);
        let is_boxed = |line: &Line| matches!(line.kind, Kind::Bullet(_, Some(_)));
        let is_parent = inner.first().is_some_and(|line| matches!(line.kind, Kind::Bullet(..)))
            && !inner.iter().any(blocks::is_fact)
            && !Inline::of(first.text).is_struck()
            && !has_id(first)
            && sections.len() < DEEPEST_GROUP;
        if is_parent {
            let section = Section::new(&words_of(first), self.options);
            let is_short = words::count(&section.name) < 3 || section.name.ends_with(':');
            let is_name = section.role != Role::Topic && section.is_divider()
                || self.options.names_phase(&section.name)
                || !words::is_sentence(&section.name) && inner.iter().all(is_boxed);
            if is_name && !is_boxed(first) {
                return self.blocks(inner, &sections.with(section), false);
            } else if !is_boxed(first) && (is_short || inner.iter().any(is_boxed)) {
                self.notes.ask(&Place::line(first.number), PARENT).remedy(section.explanation());
                self.cards.push(blocks::card(&block[..1], sections));
                return self.blocks(inner, &sections.with(section), false);
            }
        }
        self.has_list |= !sections.is_other_work();
        self.cards.push(blocks::card(block, sections));
    }

    /// Where features are listed, nothing hangs on where each begins.
    fn doubt(&mut self, block: &[Line], sections: &Sections, question: &str) {
        if !sections.is_other_work() || self.options.types == Types::All {
            self.notes.ask(&Place::line(block[0].number), question);
        }
        self.cards.push(blocks::card(block, sections));
    }

    fn leave_out(&mut self, block: &[Line]) {
        self.notes.leave_out(&Place::line(block[0].number), AROUND);
    }
}

/// Whether a heading, with all under it, may be the report of one bug.
fn may_be_bug(part: &[Line], section: &Section, is_title: bool) -> bool {
    let (heading, (own, parts)) = (&part[0], outline(&part[1..]));
    let is_heading = |line: &&Line| matches!(line.kind, Kind::Heading(_));
    if section.is_explained
        || section.name.is_empty()
        || part[1..].iter().filter(is_heading).any(has_id)
    {
        return false;
    }
    let is_about_bugs = section.is_about_bugs();
    let is_marked = has_id(heading)
        || section.is_tagged_title() && !is_about_bugs
        || Inline::of(heading.text).is_struck();
    let is_of_report = |part: &&[Line]| {
        let name = words_of(&part[0]);
        words::mentions("detail", &name) && is_key(name.trim_end_matches(':'))
    };
    let has = |test: fn(&Line) -> bool| blocks::split(own).iter().any(|block| test(&block[0]));
    let has_list = has(|line| matches!(line.kind, Kind::TableRow | Kind::Bullet(_, Some(_))));
    let has_prose = has(|line| !is_listed(line) && !says_none(line));
    let is_innermost = parts.iter().all(|part| part[0].kind == Kind::Heading(LABEL));
    let is_version = section.is_divider() && section.name.contains(char::is_numeric);
    let is_plain = !is_title && !is_about_bugs && !is_version && is_innermost;

    matches!(section.role, Role::Topic | Role::Unclear)
        && (parts.iter().any(is_of_report)
            || is_plain && has(blocks::is_fact)
            || is_plain && !has_list && (has_prose || words::is_sentence(&section.name)))
        || is_marked && !is_title
}
