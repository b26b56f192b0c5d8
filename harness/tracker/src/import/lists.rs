//! Which of a file's tables list bugs, among its legends, totals, ideas and test plans.

use std::collections::HashSet;

use super::columns::Columns;
use super::contents::Contents;
use super::error::quoted;
use super::headings::field_of;
use super::sections::{Role, Section};
use super::table::{Layout, Table};
use super::{Field, Notes, Options, Tool, Types, classify, meaning, words};
use crate::Remedy;

/// A table with what each of its columns holds.
pub struct List {
    pub table: Table,
    pub columns: Columns,
    pub tool: Tool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    /// A legend, a plan of tests, totals.
    NoBugs,
    /// Sentences, with neither a name nor headings to say what they are.
    Unknown,
    Bugs,
}

impl List {
    pub fn new(table: Table, options: &Options) -> List {
        let columns = Columns::of(&table, Tool::List, options);
        let tool = options.tool.unwrap_or_else(|| Tool::recognise(&table, &columns));
        let is_by_hand = matches!(tool, Tool::List | Tool::ReleaseList);
        let columns = if is_by_hand { columns } else { Columns::of(&table, tool, options) };
        List { table, columns, tool }
    }

    /// Whether a column of its own says which bugs are closed.
    pub fn has_statuses(&self) -> bool {
        let has = |field| self.table.rows.iter().any(|r| self.columns.value(r, field).is_some());
        let is_tabled = self.table.layout != Layout::Gathered;
        is_tabled && [Field::Status, Field::Done, Field::Open].into_iter().any(has)
    }

    fn section(&self) -> Option<&Section> {
        self.table.rows.first()?.sections.innermost_first().next()
    }

    fn role(&self) -> Role {
        self.section().map_or(Role::Topic, |section| section.role)
    }

    fn holds(&self) -> Holds {
        let List { table, columns, tool } = self;
        let name = self.section().map_or("", |section| &section.name);
        let is_named = matches!(self.role(), Role::Bugs | Role::Status(_))
            || self.role() != Role::Overview && words::mentions("bugs", name);
        let is_test_plan = table.headings.iter().any(|text| words::means("test-plan", text))
            && !table.headings.iter().any(|text| words::mentions("one-bug", text));
        let title = columns.heading(table, Field::Title);
        let is_headed = title.is_some_and(|title| {
            let field = field_of(title, *tool).map(|(field, _)| field);
            field == Some(Field::Title)
                || field.is_some() && columns.fields() > 1
                || columns.has(Field::Status)
        });
        let has_prose = (0..table.headings.len()).any(|at| Contents::of(table, at).are_sentences());

        if table.layout == Layout::Gathered {
            Holds::Bugs
        } else if self.role() == Role::Aside || self.is_legend() || is_test_plan && !is_named {
            Holds::NoBugs
        } else if is_headed || is_named && (has_prose || title.is_some()) {
            Holds::Bugs
        } else if has_prose && !matches!(self.role(), Role::Overview | Role::OtherWork) {
            Holds::Unknown
        } else {
            Holds::NoBugs
        }
    }

    /// A table that explains each status or severity once.
    fn is_legend(&self) -> bool {
        let is_term =
            |cell: &str| meaning::alone(cell).is_some() || classify::severity_named(cell).is_some();
        let rows = &self.table.rows;
        let terms: HashSet<&str> = rows.iter().filter_map(|row| row.filled().next()).collect();
        terms.len() == rows.len().max(2)
            && terms.into_iter().all(is_term)
            && rows.iter().all(|row| row.filled().count() <= 3)
            && !self.columns.has(Field::Id)
    }
}

/// The lists to read. Every other table is named in a note or a question.
pub fn choose(lists: Vec<List>, options: &Options, notes: &mut Notes) -> Vec<List> {
    let mut holds: Vec<Holds> = lists.iter().map(List::holds).collect();
    // The file is said to have bugs, so the likeliest table holds them even if none shows it.
    let merit = |at: &usize| {
        let list = &lists[*at];
        let is_wanted = list.role() != Role::OtherWork || options.types == Types::All;
        (is_wanted, holds[*at], list.role() != Role::Aside, list.table.rows.len())
    };
    if let Some(likeliest) = (0..lists.len()).rev().max_by_key(merit) {
        holds[likeliest] = Holds::Bugs;
    }

    let mut chosen = Vec::new();
    for (list, holds) in lists.into_iter().zip(holds) {
        let Table { place, rows, .. } = &list.table;
        if holds == Holds::NoBugs {
            for place in rows.iter().map(|row| &row.place).chain([place]) {
                let note = notes.leave_out(place, "Tables that list no bugs were left out");
                place.sheet.iter().for_each(|_| _ = note.remedy(Remedy::Sheet));
            }
            continue;
        }
        if let (Holds::Unknown, Some(Section { name, .. })) = (holds, list.section()) {
            let question = format!("nothing says whether the table in {} lists bugs", quoted(name));
            notes.ask(place, &question).remedy(Remedy::Explain(vec![name.clone()]));
        } else if holds == Holds::Unknown {
            notes.ask(place, "nothing says whether this table lists bugs");
        }
        chosen.push(list);
    }
    chosen
}

/// Says which facts the file lacks.
pub fn note_gaps(lists: &[List], tool: Tool, notes: &mut Notes) {
    let lacks = |field| lists.iter().all(|list| !list.columns.has(field));
    if lacks(Field::Reported) {
        let remark = "No column gives the date first reported, so it stays unknown";
        match &tool.profile().to_add_dates {
            Some(advice) => notes.say(&format!("{remark}. {advice}, and import again")),
            None => notes.say(remark).remedy(Remedy::Column(Field::Reported, None)),
        };
    }
    if lacks(Field::Id) {
        notes.say("No column gives an id, so a row whose title changes will import as a new bug");
    }
    if lacks(Field::Phase) && lacks(Field::Labels) {
        notes.say("No column gives the phase").remedy(Remedy::Column(Field::Phase, None));
    }
    if let Some(advice) = tool.profile().to_add_types.as_ref().filter(|_| lacks(Field::Type)) {
        notes.say(&format!("No column gives the type, so only labels mark features. {advice}"));
    }
}
