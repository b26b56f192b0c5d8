//! What a column holds, judged by its cells. Most cells decide, since any column may hold remarks.

use std::collections::HashSet;

use super::spelling::Spelling;
use super::table::Table;
use super::{Field, Meaning, classify, meaning, titles, words};

/// This many cells are enough to judge by.
const SAMPLE: usize = 2000;
const MOST_CHOICES: usize = 6;

/// A column's cells that are not blank.
pub struct Contents<'a>(Vec<&'a str>);

impl<'a> Contents<'a> {
    /// A divider or a remark in a row of its own says nothing of its column.
    pub fn of(table: &'a Table, position: usize) -> Contents<'a> {
        let cells = |with_lone: bool| -> Vec<&str> {
            let rows = table.rows.iter().filter(|row| !row.cell(position).is_empty());
            let rows = rows.filter(|row| with_lone || row.lone_cell().is_none());
            rows.map(|row| row.cell(position)).take(SAMPLE).collect()
        };
        let beside_others = cells(false);
        Contents(if beside_others.is_empty() { cells(true) } else { beside_others })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The field that a heading means here: "Bug" may head numbers, and "Fixed" may head ticks.
    pub fn refine(&self, field: Field, heading: &str) -> Option<Field> {
        let is_id = |cell: &str| titles::split_id(cell).is_some_and(|(_, rest)| rest.is_empty());
        match field {
            Field::Title if self.most(is_number) => Some(Field::Id),
            Field::Title if words::means("one-bug", heading) && self.most(is_id) => Some(Field::Id),
            // "Name" may be the bug's, or the tester's.
            Field::Description if words::means("name", heading) && !self.are_sentences() => None,
            Field::Closed if self.are_ticks() || self.are_statuses() => Some(Field::Done),
            Field::Closed | Field::Done
                if self.most(|cell| meaning::is_version(cell) && !is_date(cell)) =>
            {
                Some(Field::FixedIn)
            }
            Field::Done if self.most(is_date) => Some(Field::Closed),
            Field::Open if self.most(is_date) => Some(Field::Reported),
            Field::Open if !self.are_ticks() => None,
            // GitHub's "comments" is a count, and "Progress" may be a share.
            Field::Description if self.most(is_number) => None,
            Field::Status
                if self.most(|cell| cell.trim_end_matches('%').parse::<f64>().is_ok())
                    && words::plain(heading) == "progress" =>
            {
                None
            }
            // Trac's "time" is the whole date in a query, but only the time of day in a report.
            Field::Reported if words::plain(heading) == "time" && !self.most(is_date) => None,
            _ => Some(field),
        }
    }

    /// The field that the cells show, under a heading that names none.
    pub fn suggest(&self, heading: &str) -> Option<Field> {
        let is_type = |cell: &str| words::means("bug", cell) || words::means("other-work", cell);
        let is_counted = self.0.iter().collect::<HashSet<_>>().len() == self.0.len();
        if words::means("other-question", heading) {
            None
        } else if self.are_statuses() {
            Some(Field::Status)
        } else if self.most(is_type) && self.0.iter().any(|cell| words::means("bug", cell)) {
            Some(Field::Type)
        } else if self.are_ticks() {
            let says_fixed = |word| meaning::alone(word).is_some_and(Meaning::is_fix);
            let is_fixed = words::split(heading).any(says_fixed)
                && !words::mentions("hedge", heading)
                && !words::mentions("perhaps-fix", heading)
                && !words::split(heading)
                    .any(|word| ["be", "can", "should"].contains(&&*word.to_lowercase()));
            let is_bare_mark = heading.is_empty()
                && self.most(|cell| words::plain(cell).chars().count() == 1 && !is_number(cell));
            (is_fixed || is_bare_mark).then_some(Field::Done)
        } else if !heading.is_empty() {
            None
        } else if self.most(is_date) && !self.most(is_number) {
            Some(Field::Reported)
        } else if self.most(is_number) && is_counted {
            Some(Field::Id)
        } else {
            self.most(|cell| classify::severity_named(cell).is_some()).then_some(Field::Severity)
        }
    }

    pub fn statuses(&self) -> usize {
        self.0.iter().filter(|cell| meaning::usual(cell).is_some()).count()
    }

    pub fn are_statuses(&self) -> bool {
        self.most(|cell| meaning::usual(cell).is_some()) && !self.are_ticks()
    }

    pub fn are_ticks(&self) -> bool {
        self.most(|cell| tick(cell).is_some())
    }

    pub fn are_sentences(&self) -> bool {
        self.most(|cell| words::count(cell) > 2 && !is_date(cell) && !cell.starts_with("http"))
            && self.0.iter().collect::<HashSet<_>>().len() * 2 > self.0.len()
    }

    /// Whether the cells are a few short words, as statuses in an unknown language would be.
    pub fn are_choices(&self) -> bool {
        let is_word = |cell: &str| {
            !words::is_sentence(cell)
                && !cell.contains(char::is_numeric)
                && classify::severity_named(cell).is_none()
        };
        self.most(is_word) && self.0.iter().collect::<HashSet<_>>().len() <= MOST_CHOICES
    }

    fn most(&self, test: impl Fn(&str) -> bool) -> bool {
        let stated = self.0.iter().filter(|cell| !words::is_placeholder(cell));
        let (passed, all) =
            stated.fold((0, 0), |(passed, all), cell| (passed + usize::from(test(cell)), all + 1));
        passed * 2 > all
    }
}

/// Yes or no, perhaps with a remark: `Yes (1.2)`.
pub fn tick(cell: &str) -> Option<bool> {
    let answer = cell.split([',', '(', ';', ':']).next().unwrap_or(cell);
    let answer = answer.split(" - ").next().unwrap_or(answer);
    let is_hedged = words::mentions("hedge", cell);
    match words::means("yes", answer) && !is_hedged {
        true => Some(true),
        false => words::means("no", answer).then_some(false),
    }
}

fn is_number(cell: &str) -> bool {
    cell.chars().all(|c| c.is_ascii_digit() || c == '#')
}

fn is_date(cell: &str) -> bool {
    Spelling::of(cell).is_some_and(|spelling| spelling.is_a_day())
}
