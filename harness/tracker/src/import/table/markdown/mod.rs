//! Markdown, in which a bug may be a row of a table, a bullet, or a heading with its section.

mod blocks;
mod bullets;
mod facts;
mod index;
mod outline;
mod typed;

use super::cards::{self, Card};
use super::limits::{MEGABYTE, too_many_bytes};
use super::{Row, Table, layout};
use crate::import::sections::{Role, Section, Sections};
use crate::import::{ImportError, Meaning, Notes, Options, Place, words};
use blocks::{Block, Kind};
use facts::fact_in;
use outline::{Node, Reading};

/// The parser takes some fifty bytes for each piece of markup.
const MAX_BYTES: u64 = 8 * MEGABYTE;
const LINES_SAMPLED: usize = 200;
const PROSE: &str = "Text that is no bullet, table or bug's section was left out";

/// For a file whose name does not say.
pub fn is_markdown(text: &str) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty()).take(LINES_SAMPLED);
    let is_rule = |line: &str| {
        line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
    };
    let is_marked = |line: &&str| {
        let line = typed::as_meant(line);
        let (mark, _) = line.split_once(' ').unwrap_or_default();
        ["-", "*", "+"].contains(&mark) || !mark.is_empty() && mark.chars().all(|c| c == '#')
    };
    lines().any(is_rule) || lines().filter(is_marked).count() * 5 > lines().count()
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Vec<Table>, ImportError> {
    if text.len() as u64 > MAX_BYTES {
        return Err(too_many_bytes("its size as Markdown", MAX_BYTES));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let source = typed::as_markdown(&text);
    let mut blocks = blocks::parse(&source);
    outline::settle_headings(&mut blocks, options);
    let (before, mut nodes) = outline::nodes(&blocks, options);
    // The title of the document is a bug only if it is the report of one.
    let is_title = |node: &&mut Node| !node.is_label();
    if let [title] = &mut nodes.iter_mut().filter(is_title).collect::<Vec<_>>()[..]
        && matches!(title.blocks[0].kind, Kind::Heading(1))
        && (title.reading == Reading::LikelyBug || words::mentions("bugs", &title.section.name))
    {
        title.reading = Reading::Group;
    }

    let (cards, grids) = Default::default();
    let mut reader = Reader { source: &source, blocks: &blocks, options, notes, cards, grids };
    reader.group(before, &nodes, &Sections::default());
    let Reader { cards, grids, .. } = reader;

    let mut tables = Vec::new();
    for rows in grids {
        tables.extend(layout::tables(rows, options, notes)?);
    }
    let cards = index::without_index(cards, &mut tables, notes);
    tables.retain(|table| !table.rows.is_empty() || cards.is_empty());
    if !cards.is_empty() {
        tables.insert(0, cards::table_of(cards)?);
    }
    if tables.is_empty() { Err(ImportError::NoBugs) } else { Ok(tables) }
}

struct Reader<'a> {
    source: &'a str,
    blocks: &'a [Block],
    options: &'a Options,
    notes: &'a mut Notes,
    /// Each with whether it has a section of its own.
    cards: Vec<(Card, bool)>,
    grids: Vec<Vec<Row>>,
}

impl Reader<'_> {
    fn group(&mut self, own: &[Block], children: &[Node], sections: &Sections) {
        let count = |reading| children.iter().filter(|node| node.reading == reading).count();
        let (sure, likely) = (count(Reading::Bug), count(Reading::LikelyBug));
        let topics = children
            .iter()
            .filter(|node| node.reading != Reading::Group || node.section.role == Role::Topic);
        let topics = topics.count();
        let has_place_for_bugs = children.iter().any(|node| {
            let is_for_bugs = matches!(node.section.role, Role::Bugs | Role::Status(Meaning::Open));
            let is_filled = node.has_bullets() || node.has_table() || !node.children.is_empty();
            is_for_bugs && is_filled && node.reading == Reading::Group && !node.is_label()
        });
        let is_filled_group = |node: &&Node| node.reading == Reading::Group && node.has_bugs();
        let are_groups = sure == 0 && children.iter().filter(is_filled_group).count() > likely;
        let is_over_bugs = children.iter().any(Node::has_bugs);
        let is_preface = sections.len() <= 1 && is_over_bugs
            || bullets::are_legend(own) && (is_over_bugs || sections.is_about_terms());
        self.own_blocks(own, sections, is_preface);

        for node in children {
            let is_topic = node.section.role == Role::Topic && !node.has_bugs();
            let is_like_others = node.is_sentence() || node.is_numbered();
            let is_stranger = is_topic
                && !words::mentions("bugs", &node.section.name)
                && !node.blocks.iter().any(outline::is_list);
            let is_among_reports = is_stranger && sure > 0 && sure * 2 >= topics && !is_like_others;
            let is_beside_bugs = is_stranger && has_place_for_bugs && !node.is_label();
            let is_outvoted = is_topic && node.children.is_empty() && (sure + likely) * 2 > topics;
            let is_bug = match node.reading {
                Reading::Bug => true,
                // Among groups of bugs, a heading over prose is a group that has none.
                Reading::LikelyBug if are_groups && node.has_only_prose() => false,
                // A long heading over bullets may be a bug or a subject, so its neighbours decide.
                Reading::LikelyBug if !node.own.is_empty() && !node.opens_with_prose() => {
                    node.is_numbered() || sure + likely > 1 && (sure + likely) * 2 > topics
                }
                Reading::LikelyBug => is_like_others || (sure + likely) * 2 > topics,
                // "Fixed path of the saves", over nothing but prose, is a bug like its neighbours.
                Reading::Group if node.is_sentence() && node.has_only_prose() => {
                    is_outvoted || (sure + likely) * 2 > children.len()
                }
                Reading::Group => is_outvoted && !node.has_table(),
            };
            if is_beside_bugs && !is_among_reports && node.has_bullets() {
                // Its bullets may be more bugs, or anything else.
                let section = Section { role: Role::Unclear, ..node.section.clone() };
                self.group(node.own, &node.children, &sections.with(section));
            } else if is_beside_bugs || is_among_reports {
                let reason = "Sections that stand beside the bugs were left out; \
                              --status NAME=open reads one";
                self.notes.leave_out(&Place::line(node.blocks[0].line), reason);
            } else if is_bug && !sections.is_prose() {
                self.add(node.blocks, sections, true);
            } else {
                self.group(node.own, &node.children, &sections.with(node.section.clone()));
            }
        }
    }

    fn own_blocks(&mut self, blocks: &[Block], sections: &Sections, is_preface: bool) {
        for part in bullets::parts(blocks) {
            let (first, place) = (&part[0], Place::line(part[0].line));
            match &first.kind {
                Kind::Table(rows) => {
                    let copy = |row: &Row| Row {
                        struck: row.struck.clone(),
                        sections: sections.clone(),
                        ..Row::at(row.place.line, row.cells.clone())
                    };
                    self.grids.push(rows.iter().map(copy).collect());
                }
                Kind::Bullet(None) if is_preface => self.notes.leave_out(&place, PROSE),
                Kind::Bullet(None) if part.iter().all(|block| block.text.is_contents()) => {
                    self.notes.leave_out(&place, "A table of contents was left out")
                }
                Kind::Bullet(_) => self.bullet(part, sections),
                _ => self.notes.leave_out(&place, PROSE),
            }
        }
    }

    fn bullet(&mut self, blocks: &[Block], sections: &Sections) {
        let (first, inner) = (&blocks[0], &blocks[1..]);
        let text = first.text.words.trim();
        let is_remark = sections.is_prose()
            || bullets::says_none(text)
            || fact_in(text).is_some() && inner.is_empty() && !words::is_sentence(text);
        if is_remark {
            let reason = "Bullets that look like remarks were left out";
            return self.notes.leave_out(&Place::line(first.line), reason);
        }

        let section = Section::new(text, self.options);
        match bullets::is_group(blocks, &section) {
            true => self.own_blocks(inner, &sections.with(section), false),
            false => self.add(blocks, sections, false),
        }
    }

    fn add(&mut self, blocks: &[Block], sections: &Sections, has_section: bool) {
        let (first, last) = (&blocks[0], &blocks[blocks.len() - 1]);
        let next = self.blocks.partition_point(|block| block.start <= last.start);
        let end = self.blocks.get(next).map_or(self.source.len(), |block| block.start);
        let card = facts::card(blocks, &self.source[first.start..end]);
        self.cards.push((Card { sections: sections.clone(), ..card }, has_section));
    }
}
