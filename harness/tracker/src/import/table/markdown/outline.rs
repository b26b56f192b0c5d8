//! The headings of a document as a tree, and which of them are bugs.

use super::blocks::{Block, Kind, LABEL};
use super::bullets;
use super::facts::{fact_in, facts_in};
use crate::import::headings::{field_of, is_key};
use crate::import::sections::{Role, Section};
use crate::import::{Field, Options, Tool, titles, words};

/// A heading with all that stands under it.
pub struct Node<'a> {
    /// From the heading on.
    pub blocks: &'a [Block],
    /// Those after the heading and before the first child.
    pub own: &'a [Block],
    pub children: Vec<Node<'a>>,
    pub section: Section,
    pub reading: Reading,
}

/// What a heading is, on its own evidence. Its neighbours settle the doubtful ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// It has an id, or facts such as a status or steps.
    Bug,
    /// It reads as a sentence, or has prose under it.
    LikelyBug,
    Group,
}

/// Makes headings of the lines that act as headings, and prose of those that only look like one.
pub fn settle_headings(blocks: &mut [Block], options: &Options) {
    for position in 0..blocks.len() {
        let is_over_list = blocks
            .get(position + 1)
            .is_some_and(|next| matches!(next.kind, Kind::Bullet(_) | Kind::Table(_)));
        let is_over_facts = blocks.get(position + 1).is_some_and(|next| {
            matches!(next.kind, Kind::Bullet(_)) && is_of_one_bug(&next.text.words)
        });
        // Under a heading that is only a number comes the bug's title.
        let is_title = blocks[..position].last().is_some_and(|above| {
            level(above).is_some() && titles::is_serial(above.text.words.trim())
        });
        let Block { kind, text, depth, .. } = &mut blocks[position];
        // `**Status** Fixed` is a fact, though it has no colon.
        let (lead, rest) = text.words.split_at(text.bold_lead);
        let is_status = matches!(field_of(lead, Tool::List), Some((Field::Status, _)));
        if (is_status || words::means("detail", lead))
            && !lead.contains(':')
            && rest.starts_with(' ')
            && *depth != 1
        {
            text.words.replace_range(text.bold_lead..=text.bold_lead, ":");
        }
        let (first, is_one_line) = match text.words.split_once('\n') {
            Some((first, _)) => (first.trim(), false),
            None => (text.words.trim(), true),
        };
        let fact = fact_in(first);
        match kind {
            // A rule straight under a paragraph makes a heading of it.
            Kind::Heading(2)
                if !is_one_line
                    || fact.is_some_and(|(_, value)| !value.is_empty() && text.bold_lead > 0) =>
            {
                *kind = Kind::Paragraph;
            }
            Kind::Heading(_) if *depth > 0 => *kind = Kind::Paragraph,
            Kind::Paragraph if *depth == 0 && !is_title => {
                let role = Section::new(first, options).role;
                let is_name =
                    role != Role::Topic && role != Role::Unclear || !words::is_sentence(first);
                let is_label = is_one_line && is_over_list && (is_name || first.ends_with(':'));
                let is_bold =
                    text.bold_lead >= first.len() && (is_one_line || words::count(first) > 2);
                let has_id = titles::split_id(first).is_some_and(|(id, _)| is_named_id(id));
                let has_facts = is_over_facts || text.words.lines().skip(1).any(is_of_one_bug);
                if fact.is_none() && (is_label || is_bold || has_id || has_facts) {
                    *kind = Kind::Heading(LABEL);
                }
            }
            _ => {}
        }
    }
}

/// Whether a line is a fact that a bug has and a whole list has not.
fn is_of_one_bug(line: &str) -> bool {
    fact_in(line).is_some_and(|(key, _)| {
        words::means("detail", key)
            || words::means("perhaps-fix", key)
            || matches!(field_of(key, Tool::List), Some((Field::Status | Field::Severity, _)))
    })
}

/// The blocks before the first heading, and a node for each of the outermost headings.
pub fn nodes<'a>(blocks: &'a [Block], options: &Options) -> (&'a [Block], Vec<Node<'a>>) {
    let first = blocks.iter().position(|block| level(block).is_some()).unwrap_or(blocks.len());
    let (own, mut rest) = blocks.split_at(first);
    let mut found = Vec::new();
    while let Some(heading) = rest.first() {
        let is_next = |block: &Block| level(block).is_some() && level(block) <= level(heading);
        let length = rest[1..].iter().position(is_next).map_or(rest.len(), |at| at + 1);
        let (blocks, after) = rest.split_at(length);
        let (own, children) = nodes(&blocks[1..], options);
        let section =
            Section::new(heading.text.words.lines().next().unwrap_or_default().trim(), options);
        let mut node = Node { blocks, own, children, section, reading: Reading::Group };
        node.reading = node.read();
        found.push(node);
        rest = after;
    }
    (own, found)
}

fn level(block: &Block) -> Option<usize> {
    match block.kind {
        Kind::Heading(level) => Some(level),
        _ => None,
    }
}

/// `BUG-7` is surely a bug's id, whereas `7.` may number a chapter.
fn is_named_id(id: &str) -> bool {
    id.contains(|c: char| c.is_alphabetic() || c == '#')
}

/// Whether a table lists bugs, and is not the facts of one.
pub fn is_list(block: &Block) -> bool {
    let Kind::Table(rows) = &block.kind else { return false };
    let names_bugs =
        |cell| matches!(field_of(cell, Tool::List), Some((Field::Title | Field::Description, _)));
    rows[0].filled().any(names_bugs) && facts_in(std::slice::from_ref(block)).len() < 2
}

impl Node<'_> {
    pub fn has_bugs(&self) -> bool {
        self.reading == Reading::Bug || self.children.iter().any(Node::has_bugs)
    }

    pub fn is_label(&self) -> bool {
        level(&self.blocks[0]) == Some(LABEL)
    }

    pub fn is_sentence(&self) -> bool {
        words::is_sentence(self.name()) && !words::mentions("bugs", self.name())
    }

    pub fn is_numbered(&self) -> bool {
        titles::split_id(self.name()).is_some()
    }

    pub fn opens_with_prose(&self) -> bool {
        self.own.first().is_some_and(|block| matches!(block.kind, Kind::Paragraph | Kind::Code))
    }

    pub fn has_bullets(&self) -> bool {
        self.blocks.iter().any(|block| matches!(block.kind, Kind::Bullet(_)))
    }

    pub fn has_only_prose(&self) -> bool {
        self.opens_with_prose()
            && self.children.is_empty()
            && !self.has_bullets()
            && !self.has_table()
    }

    pub fn has_table(&self) -> bool {
        self.own.iter().any(|block| matches!(block.kind, Kind::Table(_)))
    }

    fn name(&self) -> &str {
        &self.section.name
    }

    fn is_part_of_report(&self) -> bool {
        is_key(self.name().trim_end_matches(':'))
            && !self.section.tells_of_rows()
            && !matches!(self.section.role, Role::Bugs | Role::Severity(_))
    }

    /// A status of its own, and a section such as "Likely cause" among any number of others.
    fn is_long_report(&self) -> bool {
        let is_status = |key| matches!(field_of(key, Tool::List), Some((Field::Status, _)));
        let is_place_for_bugs = |child: &Node| {
            !child.is_label()
                && (child.section.role == Role::Bugs
                    || child.section.tells_of_rows() && words::mentions("bugs", child.name()))
        };
        !words::mentions("bugs", self.name())
            && facts_in(self.own).iter().any(|(key, _)| is_status(key))
            && self.children.iter().any(|child| words::mentions("detail", child.name()))
            && !self.children.iter().any(is_place_for_bugs)
    }

    fn read(&self) -> Reading {
        let (untagged, _) = titles::split_status(self.name());
        let id = titles::split_id(untagged).map(|(id, _)| id);
        if id.is_some_and(is_named_id) || titles::is_serial(self.name()) && self.opens_with_prose()
        {
            return Reading::Bug;
        }
        let has_list = self.own.iter().any(is_list);
        // A bug's own section may have labels with facts under them.
        let is_own = |child: &&Node| child.is_label() && !child.is_numbered() && self.is_sentence();
        let has_bugs = self.children.iter().filter(|child| !is_own(child)).any(Node::has_bugs);
        let is_tagged = self.section.is_tagged_title();
        let is_named_group = !matches!(self.section.role, Role::Topic | Role::Unclear);
        if has_list || has_bugs || self.is_part_of_report() || is_named_group && !is_tagged {
            return Reading::Group;
        }

        // Facts under a bullet are those of the bullet.
        let outer = self.own.iter().take_while(|block| {
            !matches!(block.kind, Kind::Bullet(_)) || fact_in(&block.text.words).is_some()
        });
        let has_facts = facts_in(&self.own[..outer.count()]).iter().any(|(key, value)| {
            words::means("detail", key) || !value.is_empty() && !words::means("remarks", key)
        });
        let parts = self.children.iter().filter(|child| child.is_part_of_report()).count();
        let has_facts = has_facts
            || bullets::are_one_report(self.own)
            || self.blocks[0].text.words.lines().skip(1).any(is_of_one_bug);
        let subsections = self.children.iter().filter(|child| !child.is_label()).count();
        let has_boxes = self.own.iter().any(|block| matches!(block.kind, Kind::Bullet(Some(_))));
        let has_bullets = self.has_bullets();
        let opens_with_prose = self.opens_with_prose();
        let is_about_bugs = words::mentions("bugs", self.name());

        if parts > 0 && parts * 2 >= subsections
            || self.is_long_report()
            || has_facts && subsections == 0 && !(is_about_bugs && has_bullets)
        {
            Reading::Bug
        } else if subsections > 0
            || has_boxes
            || has_bullets
                && (is_about_bugs || self.section.role != Role::Topic && !opens_with_prose)
        {
            Reading::Group
        } else if self.is_sentence() && !self.name().ends_with(':')
            || opens_with_prose && !has_bullets
        {
            Reading::LikelyBug
        } else {
            Reading::Group
        }
    }
}
