//! Which of a file's tables list bugs, among its legends, totals, ideas and test plans.

use super::columns::Columns;
use super::contents::Contents;
use super::error::quoted_list;
use super::headings::field_of;
use super::sections::{Role, Section};
use super::table::{Layout, Table};
use super::{
    Field, ImportError, Meaning, Notes, Options, Tool, Types, classify, doubts, meaning, words,
};

/// A table with what each of its columns holds.
pub struct List {
    pub table: Table,
    pub columns: Columns,
    pub tool: Tool,
}

impl List {
    pub fn new(table: Table, options: &Options) -> List {
        let columns = Columns::of(&table, Tool::List, options);
        let tool = options.tool.unwrap_or_else(|| Tool::recognise(&table, &columns));
        let is_by_hand = matches!(tool, Tool::List | Tool::ReleaseList);
        let columns = if is_by_hand { columns } else { Columns::of(&table, tool, options) };
        List { table, columns, tool }
    }

    fn section(&self) -> Option<&Section> {
        self.table.rows.first()?.sections.innermost_first().next()
    }

    fn role(&self) -> Role {
        self.section().map_or(Role::Topic, |section| section.role)
    }

    fn title_heading(&self) -> Option<String> {
        self.columns.heading(&self.table, Field::Title).map(words::plain)
    }

    fn is_named_for_bugs(&self) -> bool {
        let name = self.section().map_or("", |section| &section.name);
        match self.role() {
            Role::Bugs | Role::Status(_) => true,
            Role::Aside | Role::Overview => false,
            _ => words::mentions("bugs", name) || words::mentions("one-bug", name),
        }
    }

    /// Whether its headings alone show a list of bugs or of other work.
    fn has_shape_of_list(&self) -> bool {
        let title = self.columns.heading(&self.table, Field::Title).unwrap_or_default();
        let headings = || self.table.headings.iter();
        let is_test_plan = headings().any(|heading| words::means("test-plan", heading))
            && !headings().any(|heading| words::mentions("one-bug", heading));
        let is_gathered = self.table.layout == Layout::Gathered;
        let is_headed = field_of(title, self.tool)
            .is_some_and(|(field, _)| field == Field::Title || self.columns.fields() > 1);
        (is_gathered || is_headed || self.columns.has(Field::Status)) && !is_test_plan
    }

    /// A table that explains each status or severity once.
    fn is_legend(&self) -> bool {
        let is_term =
            |cell: &str| meaning::alone(cell).is_some() || classify::severity_named(cell).is_some();
        let mut terms: Vec<&str> =
            self.table.rows.iter().filter_map(|row| row.filled().next()).collect();
        let count = terms.len();
        terms.sort_unstable();
        terms.dedup();
        count > 1
            && terms.len() == count
            && terms.into_iter().all(is_term)
            && self.table.rows.iter().all(|row| row.filled().count() <= 3)
            && !self.columns.has(Field::Id)
    }

    fn without_titles(&self) -> ImportError {
        let Table { headings, rows, place, layout, .. } = &self.table;
        let first = rows.first().filter(|_| *layout == Layout::Headless);
        let cells = first.map_or(headings, |row| &row.cells).iter().map(|cell| cell.trim());
        let headings = quoted_list(cells.filter(|cell| !cell.is_empty()));
        ImportError::NoTitles { place: place.clone(), headings }
    }
}

/// The lists to read. Every other table is named in a note.
pub fn choose(
    lists: Vec<List>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<List>, ImportError> {
    let has_titles = |list: &List| list.columns.has(Field::Title);
    let is_named = |list: &List| list.is_named_for_bugs() && !list.is_legend();
    let known: Vec<String> =
        lists.iter().filter(|list| is_named(list)).filter_map(List::title_heading).collect();
    let is_wanted = |list: &List| {
        let is_alike =
            list.title_heading().is_some_and(|title| !title.is_empty() && known.contains(&title));
        let is_apart =
            list.role() == Role::Aside && list.table.layout != Layout::Gathered || list.is_legend();
        has_titles(list) && (is_named(list) || !is_apart && (is_alike || list.has_shape_of_list()))
    };
    let mut wanted: Vec<bool> = lists.iter().map(is_wanted).collect();

    // A sheet called "Bugs" is never passed over because its headings are strange.
    let has_prose = |list: &List| {
        (0..list.table.headings.len()).any(|at| Contents::of(&list.table, at).are_sentences())
    };
    let is_unread = |list: &&List| {
        is_named(list)
            && !has_titles(list)
            && list.role() != Role::Status(Meaning::Skip)
            && (has_prose(list)
                || known.is_empty()
                    && list.table.rows.len() > 1
                    && list.table.place.sheet.is_some()
                    && list.role() == Role::Bugs)
    };
    if let Some(list) = lists.iter().find(is_unread) {
        return Err(list.without_titles());
    }
    let is_other_work =
        |list: &List| list.role() == Role::OtherWork && options.types == Types::Bugs;
    if !lists.iter().zip(&wanted).any(|(list, wanted)| *wanted && !is_other_work(list)) {
        let merit = |list: &List| {
            (
                !is_other_work(list),
                list.role() != Role::Aside,
                has_titles(list),
                list.columns.fields(),
                list.table.rows.len(),
            )
        };
        let best = (0..lists.len()).rev().max_by_key(|at| merit(&lists[*at])).unwrap_or(0);
        if !has_titles(&lists[best]) {
            return Err(lists[best].without_titles());
        }
        wanted[best] = true;
    }

    let mut chosen = Vec::new();
    for (list, is_wanted) in lists.into_iter().zip(wanted) {
        if is_wanted {
            chosen.push(list);
            continue;
        }
        // "Sheet2".
        let is_unnamed = |name: &&str| words::count(name) < 3 && name.ends_with(char::is_numeric);
        if let Some(name) = list.table.place.sheet.as_deref().filter(is_unnamed)
            && list.table.layout == Layout::Headless
            && list.role() == Role::Topic
            && has_titles(&list)
        {
            return Err(doubts::about_sheet(name));
        }
        let reason = match list.table.place.sheet {
            Some(_) => {
                "Sheets that do not look like lists of bugs were left out; --sheet reads one"
            }
            None => "Tables that do not look like lists of bugs were left out",
        };
        notes.leave_out(&list.table.place, reason);
        list.table
            .rows
            .iter()
            .filter(|row| row.place != list.table.place)
            .for_each(|row| notes.leave_out(&row.place, reason));
    }
    Ok(chosen)
}

/// Says which facts the file lacks.
pub fn note_gaps(lists: &[List], tool: Tool, notes: &mut Notes) {
    let lacks = |field| lists.iter().all(|list| !list.columns.has(field));
    if lacks(Field::Reported) {
        notes.say(&format!(
            "No column gives the date first reported, so it stays unknown. {}",
            tool.how_to_add_dates()
        ));
    }
    if lacks(Field::Id) {
        notes.say("No column gives an id, so a row whose title changes will import as a new bug");
    }
    if lacks(Field::Phase) && lacks(Field::Labels) {
        notes.say("No column gives the phase; --column phase=HEADING names one");
    }
    if tool == Tool::GitHub && lacks(Field::Type) {
        notes.say(
            "No column gives the issue type, so only labels tell features from bugs. If the \
             project uses types, add issueType to gh's --json fields",
        );
    }
}
