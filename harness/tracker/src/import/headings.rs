//! Which fact a heading names.

use super::spelling::Spelling;
use super::words::{self, COLUMNS};
use super::{Tool, meaning};
use crate::vocabulary::named_enum;

named_enum! {
    /// A fact that a column can hold.
    Field {
        Id = "id",
        Title = "title",
        Description = "description",
        Status = "status",
        StatusCategory = "status-category",
        Done = "done",
        Open = "open",
        Fix = "fix",
        Resolution = "resolution",
        Reported = "reported" | "created" | "opened",
        Closed = "closed",
        Updated = "updated",
        Phase = "phase",
        Labels = "labels",
        Type = "type",
        Kind = "kind",
        Severity = "severity",
        Reporter = "reporter",
        FoundIn = "found-in",
        FixedIn = "fixed-in",
        Milestone = "milestone",
        DuplicateOf = "duplicate-of",
        Confidential = "confidential",
        History = "history",
        Ignored = "ignore",
    }
}

const LONGEST_HEADING: usize = 100;

/// How surely a heading names its field. Of several columns for one field, the least wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    OfThisTracker,
    /// By its place in `columns.txt`.
    Listed(usize),
    Reworded(usize),
    OfSomeTracker,
}

/// A heading may end in a remark, `Created (UTC)`, or name the bug, `Defect summary`.
pub fn field_of(heading: &str, tool: Tool) -> Option<(Field, Rank)> {
    if heading.len() > LONGEST_HEADING {
        return None;
    }
    let bare = heading.split(['(', '[', '（']).next().unwrap_or(heading);
    let ranked = |name: Option<&str>, rank| Some((name?.parse().ok()?, rank));
    let listed = |text: &str, rank: fn(usize) -> Rank| {
        let entry = COLUMNS.get(text)?;
        ranked(Some(entry.meaning), rank(entry.rank))
    };
    let reworded = || {
        let is_spare = |word: &&str| words::means("one-bug", word) || ["the", "of"].contains(word);
        let rest: String = words::split(bare).filter(|word| !is_spare(word)).collect();
        // "Dev status" and "QA priority".
        let last = words::split(bare).next_back().filter(|_| words::count(bare) == 2);
        let last = last.and_then(|last| listed(last, Rank::Reworded));
        listed(&rest, Rank::Reworded)
            .or(last.filter(|(field, _)| matches!(field, Field::Status | Field::Severity)))
    };
    let is_fixed = || meaning::alone(bare).is_some_and(meaning::Meaning::is_fix);
    ranked(words::of_tracker(tool, "column", heading), Rank::OfThisTracker)
        .or_else(|| listed(heading, Rank::Listed))
        .or_else(|| listed(bare, Rank::Listed))
        .or_else(reworded)
        .or_else(|| ranked(words::of_any_tracker("column", bare), Rank::OfSomeTracker))
        .or_else(|| {
            let is_sure = is_fixed() && !words::means("perhaps-fix", bare);
            is_sure.then_some((Field::Done, Rank::OfSomeTracker))
        })
}

/// Whether a text names one of the facts on a bug's card.
pub fn is_key(text: &str) -> bool {
    text.len() <= LONGEST_HEADING
        && (words::means("detail", text)
            || words::means("perhaps-fix", text)
            || field_of(text, Tool::List).is_some())
}

/// The name and the value in a line such as `Severity: high`.
pub fn fact_in(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：']).unwrap_or((line, ""));
    // "Bug: the map is blank" and "Fixed: the map was blank" are bugs, and not facts about one.
    let is_bug = words::means("one-bug", key)
        || words::means("bugs", key)
        || meaning::usual(key).is_some() && Spelling::of(value).is_none();
    (is_key(key) && !is_bug && !key.contains(char::is_numeric)).then(|| (key.trim(), value.trim()))
}
