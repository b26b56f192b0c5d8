//! The ledger as CSV or JSON: plain columns for people, and each bug's events for importing back.

use serde::{Deserialize, Serialize};

use crate::ledger::FORMAT_VERSION;
use crate::{
    Bug, BugId, CaseLink, Date, Event, Kind, Ledger, Release, Resolution, Severity, Source,
    spreadsheet,
};

pub(crate) const HISTORY: &str = "quiver_history";
/// Without it, Excel reads UTF-8 as its local encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A bug's facts as scripts see them.
#[derive(Serialize)]
pub struct Facts<'a> {
    pub id: BugId,
    pub title: &'a str,
    pub status: &'static str,
    pub phase: Option<&'a str>,
    pub reported: Option<Date>,
    pub kind: Option<Kind>,
    pub severity: Option<Severity>,
    pub reporter: Option<&'a str>,
    pub found_in: Option<&'a str>,
    pub closed: Option<Date>,
    pub closed_estimated: bool,
    pub resolution: Option<Resolution>,
    pub fixed_in: Option<&'a str>,
    pub duplicate_of: Option<BugId>,
    pub reproduced: bool,
    pub cases: &'a [CaseLink],
    pub labels: &'a [String],
    pub source: Option<&'a Source>,
    pub description: Option<&'a str>,
}

impl<'a> Facts<'a> {
    pub fn of(bug: &'a Bug, ledger: &'a Ledger) -> Facts<'a> {
        let closing = bug.closing();
        Facts {
            id: bug.id,
            title: &bug.title,
            status: bug.status(),
            phase: bug.phase.as_deref(),
            reported: bug.reported,
            kind: bug.kind,
            severity: bug.severity,
            reporter: bug.reporter.as_deref(),
            found_in: bug.found_in.as_deref(),
            closed: bug.closed_on(),
            closed_estimated: closing.is_some_and(|closing| closing.estimated),
            resolution: closing.map(|closing| closing.resolution),
            fixed_in: ledger.fixed_in(bug),
            duplicate_of: closing.and_then(|closing| closing.original),
            reproduced: bug.is_reproduced(),
            cases: &bug.cases,
            labels: &bug.labels,
            source: bug.source.as_ref(),
            description: bug.description.as_deref(),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct History {
    pub quiver: u64,
    pub events: Vec<Event>,
    /// A CSV file has no other place for the releases, so its rows share them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<Release>,
}

impl History {
    fn of(bug: &Bug, releases: &[Release]) -> History {
        History { quiver: FORMAT_VERSION, events: bug.events.clone(), releases: releases.to_vec() }
    }
}

/// One JSON object, with a line for each bug.
pub fn to_json(ledger: &Ledger) -> String {
    #[derive(Serialize)]
    struct Exported<'a> {
        #[serde(flatten)]
        facts: Facts<'a>,
        quiver_history: History,
    }
    let exported = |bug| {
        json(&Exported { facts: Facts::of(bug, ledger), quiver_history: History::of(bug, &[]) })
    };
    let bugs: Vec<String> = oldest_first(ledger).into_iter().map(exported).collect();
    let releases = json(&ledger.releases().all());
    format!(
        "{{\"quiver\":{FORMAT_VERSION},\"releases\":{releases},\"bugs\":[\n{}\n]}}\n",
        bugs.join(",\n")
    )
}

type Column = (&'static str, fn(&Facts) -> String);

const COLUMNS: [Column; 17] = [
    ("id", |bug| bug.id.to_string()),
    ("title", |bug| bug.title.to_owned()),
    ("status", |bug| bug.status.to_owned()),
    ("phase", |bug| cell(bug.phase)),
    ("reported", |bug| cell(bug.reported)),
    ("kind", |bug| cell(bug.kind)),
    ("severity", |bug| cell(bug.severity)),
    ("reporter", |bug| cell(bug.reporter)),
    ("found_in", |bug| cell(bug.found_in)),
    ("closed", |bug| cell(bug.closed)),
    ("resolution", |bug| cell(bug.resolution)),
    ("fixed_in", |bug| cell(bug.fixed_in)),
    ("duplicate_of", |bug| cell(bug.duplicate_of)),
    ("cases", |bug| bug.cases.iter().map(|link| link.case.as_str()).collect::<Vec<_>>().join(", ")),
    ("labels", |bug| bug.labels.join(", ")),
    ("source_id", |bug| cell(bug.source.map(|source| &source.id))),
    ("description", |bug| cell(bug.description)),
];

pub fn to_csv(ledger: &Ledger) -> String {
    let bugs = oldest_first(ledger);
    let releases = ledger.releases().all();
    let mut shares = releases.chunks(releases.len().div_ceil(bugs.len().max(1)).max(1));

    let headings = COLUMNS.iter().map(|(heading, _)| *heading).chain([HISTORY]);
    let rows = bugs.into_iter().map(|bug| {
        let facts = Facts::of(bug, ledger);
        let history = json(&History::of(bug, shares.next().unwrap_or_default()));
        COLUMNS.iter().map(|(_, cell)| printable(&cell(&facts))).chain([history]).collect()
    });
    let rows = std::iter::once(headings.map(str::to_owned).collect()).chain(rows);
    let guard =
        |row: Vec<String>| row.iter().map(|cell| spreadsheet::guarded(cell).into_owned()).collect();
    format!("{BYTE_ORDER_MARK}{}", spreadsheet::to_csv(rows.map(guard)))
}

fn oldest_first(ledger: &Ledger) -> Vec<&Bug> {
    let mut bugs: Vec<&Bug> = ledger.bugs().collect();
    bugs.sort_by_key(|bug| bug.reported);
    bugs
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// JSON on one line, with no control character left raw to drive a terminal.
pub fn json(value: &impl Serialize) -> String {
    let raw = serde_json::to_string(value).expect("the tracker's data has only text for keys");
    let mut text = String::with_capacity(raw.len());
    for letter in raw.chars() {
        match letter.is_control() {
            true => text += &format!("\\u{:04x}", u32::from(letter)),
            false => text.push(letter),
        }
    }
    text
}

/// A text for a plain column, which may end up in a terminal. The history keeps it exactly.
pub(crate) fn printable(text: &str) -> String {
    let is_unprintable = |letter: char| letter.is_control() && !"\n\t".contains(letter);
    text.replace("\r\n", "\n").replace(is_unprintable, "\u{fffd}")
}
