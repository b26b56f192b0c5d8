//! Which tool wrote a file. No single heading tells, since translations share them.

use super::columns::Columns;
use super::table::{Layout, Table};
use super::{Field, words};
use crate::vocabulary::named_enum;

named_enum! {
    /// What wrote a file.
    Tool {
        GitHub = "github",
        GitLab = "gitlab",
        Jira = "jira",
        Bugzilla = "bugzilla",
        Mantis = "mantis" | "mantisbt",
        Redmine = "redmine",
        Trac = "trac",
        List = "list",
        Quiver = "quiver",
        ReleaseList = "releases",
    }
}

const MANTIS_ID_DIGITS: usize = 7;
const TRAC_STATUSES: [&str; 5] = ["new", "assigned", "accepted", "reopened", "closed"];

impl Tool {
    pub(super) fn recognise(table: &Table, columns: &Columns) -> Tool {
        let heading = |field| columns.heading(table, field).unwrap_or_default();
        let is = |field, expected| words::plain(heading(field)) == expected;
        let any_heading = |meaning| table.headings.iter().any(|text| words::means(meaning, text));
        let all = |field, test: fn(&str) -> bool| {
            let mut cells = table.rows.iter().filter_map(|row| columns.cell(row, field)).peekable();
            cells.peek().is_some() && cells.all(test)
        };
        let is_shouted = |status: &str| !status.contains(char::is_lowercase);
        let is_padded = |id: &str| id.len() == MANTIS_ID_DIGITS && id.starts_with('0');
        let is_mantis = |heading: &&String| {
            words::means("mantis", heading)
                || words::of_tracker(Tool::Mantis, "mark", heading).is_some()
        };
        // People borrow MantisBT's "Reproducibility" for lists of their own.
        let mantis_marks = table.headings.iter().filter(is_mantis).count();
        let has_mantis_headings =
            mantis_marks > 0 && (mantis_marks > 1 || columns.has(Field::Resolution));
        let has_summary = is(Field::Title, "summary");
        let has_bugzilla_headings = is(Field::Id, "bugid")
            && has_summary
            && (columns.has(Field::Resolution) || all(Field::Status, is_shouted));

        if columns.has(Field::History) || !table.releases.is_empty() {
            Tool::Quiver
        } else if columns.is_release_list(table) {
            Tool::ReleaseList
        } else if table.layout == Layout::Gathered {
            Tool::List
        } else if any_heading("jira") {
            Tool::Jira
        } else if any_heading("gitlab") {
            Tool::GitLab
        } else if heading(Field::Id) == "number" && heading(Field::Title) == "title" {
            Tool::GitHub
        } else if any_heading("bugzilla") || has_bugzilla_headings {
            Tool::Bugzilla
        } else if is_redmine(table) {
            Tool::Redmine
        } else if has_mantis_headings || all(Field::Id, is_padded) {
            Tool::Mantis
        } else if any_heading("trac")
            || has_summary && all(Field::Status, |status| TRAC_STATUSES.contains(&status))
        {
            Tool::Trac
        } else {
            Tool::List
        }
    }

    /// As in "read as …".
    pub fn description(self) -> &'static str {
        match self {
            Tool::GitHub => "a GitHub export",
            Tool::GitLab => "a GitLab export",
            Tool::Jira => "a Jira export",
            Tool::Bugzilla => "a Bugzilla export",
            Tool::Mantis => "a MantisBT export",
            Tool::Redmine => "a Redmine export",
            Tool::Trac => "a Trac export",
            Tool::List => "a hand-kept list",
            Tool::Quiver => "a Quiver export",
            Tool::ReleaseList => "a list of releases",
        }
    }

    pub(super) fn how_to_add_dates(self) -> &'static str {
        match self {
            Tool::GitHub => "Add createdAt and closedAt to gh's --json fields, and import again",
            Tool::Bugzilla => "Add Opened with Change Columns, then export and import again",
            Tool::Redmine => "Export with All Columns, and import again",
            Tool::Mantis => "Add date_submitted to the CSV columns, then export and import again",
            Tool::Jira | Tool::Trac => "Add the Created column, then export and import again",
            _ => "If one does, name it with --column reported=HEADING",
        }
    }
}

/// A hand-kept list may have `#`, a subject and a status too, but seldom only Redmine's headings.
fn is_redmine(table: &Table) -> bool {
    let field = |heading: &String| words::of_tracker(Tool::Redmine, "column", heading);
    let fields: Vec<&str> = table.headings.iter().filter_map(field).collect();
    let has_its_id = table.headings.iter().any(|h| h == "#" || h.eq_ignore_ascii_case("tracker"));
    let is_typical =
        fields.contains(&"type") || fields.len() > 3 && fields.len() + 1 == table.headings.len();
    has_its_id && is_typical && fields.contains(&"title") && fields.contains(&"status")
}
