//! Which tool wrote a file, by the profiles in `words/trackers.json`. The first that fits wins.

use std::sync::LazyLock;

use serde::Deserialize;

use super::columns::Columns;
use super::table::{Layout, Table};
use super::{Field, words};
use crate::vocabulary::named_enum;

static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("words/trackers.json")).expect("the profiles are valid")
});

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    tool: Tool,
    /// As in "read as …".
    pub description: String,
    /// Any one of them is enough.
    #[serde(default)]
    signs: Vec<Sign>,
    pub(super) to_add_dates: Option<String>,
    pub(super) to_add_types: Option<String>,
    /// Where an export stops, unless the site has raised the limit.
    pub(super) rows_at_most: Option<usize>,
}

/// All that it states must hold. One heading seldom tells, since people borrow them for their lists.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sign {
    any_heading: Vec<String>,
    headings: Vec<String>,
    /// Case and punctuation count in these.
    exact_headings: Vec<String>,
    /// Meanings in the tracker's own list of words, each of which needs a heading to itself.
    translated: Vec<String>,
    /// Every heading but one is in that list, and there are this many.
    fewest_translated: Option<usize>,
    /// Every status is one of these.
    statuses: Vec<String>,
    /// Every id is padded with zeros to this length.
    id_digits: Option<usize>,
}

impl Tool {
    pub(super) fn recognise(table: &Table, columns: &Columns) -> Tool {
        let fits = |profile: &&Profile| {
            table.layout != Layout::Gathered
                && profile.signs.iter().any(|sign| sign.fits(profile.tool, table, columns))
        };
        if columns.has(Field::History) || !table.releases.is_empty() {
            Tool::Quiver
        } else if columns.is_release_list(table) {
            Tool::ReleaseList
        } else {
            PROFILES.iter().find(fits).map_or(Tool::List, |profile| profile.tool)
        }
    }

    pub fn profile(self) -> &'static Profile {
        PROFILES.iter().find(|profile| profile.tool == self).expect("every tool has a profile")
    }
}

impl Sign {
    fn fits(&self, tool: Tool, table: &Table, columns: &Columns) -> bool {
        let has =
            |name: &String| table.headings.iter().any(|h| words::plain(h) == words::plain(name));
        let all = |field, test: &dyn Fn(&str) -> bool| {
            let mut cells = table.rows.iter().filter_map(|row| columns.cell(row, field)).peekable();
            cells.peek().is_some() && cells.all(test)
        };
        let translated = |meaning: &str| {
            let means = |h: &&String| words::meanings_in(tool, h).any(|m| m.starts_with(meaning));
            table.headings.iter().filter(means).count()
        };
        let needed = |meaning| self.translated.iter().filter(|other| *other == meaning).count();

        (self.any_heading.is_empty() || self.any_heading.iter().any(has))
            && self.headings.iter().all(has)
            && self.exact_headings.iter().all(|heading| table.headings.contains(heading))
            && self.translated.iter().all(|meaning| translated(meaning) >= needed(meaning))
            && self.fewest_translated.is_none_or(|fewest| {
                translated("column") >= fewest && translated("column") + 1 == table.headings.len()
            })
            && (self.statuses.is_empty()
                || all(Field::Status, &|cell| self.statuses.iter().any(|status| status == cell)))
            && self
                .id_digits
                .is_none_or(|n| all(Field::Id, &|id| id.len() == n && id.starts_with('0')))
    }
}
