//! The sections on releases, and on the pace of fixing.

use std::collections::HashSet;

use quiver_tracker::figures::{Age, Figures};

use super::{folded, lists, span};
use crate::status::charts;
use crate::status::document::{Column, Drawing, Need, Row, Section, Table};
use crate::status::wording::{self, counted};
use crate::terminal::inert;

pub fn releases(figures: &Figures) -> Section {
    let fixes = &figures.fixes;
    let carried = fixes.releases.iter().map(|release| release.fixes).sum();
    let mut sentences = vec![match fixes.releases.len() {
        0 => format!("There was no release in this {}.", span(figures)),
        count => format!(
            "{} carried {}.",
            counted(count, "release", "releases"),
            counted(carried, "fix", "fixes")
        ),
    }];
    let released = fixes.notes.iter().filter(|notes| notes.date >= Some(figures.period.from));
    let bugs: HashSet<_> = released.flat_map(|notes| &notes.bugs).map(|fix| fix.bug.id).collect();
    // The summary has said it already, if the releases carried just the period's fixes.
    let is_said = (carried, bugs.len()) == (figures.flow.fixed, figures.flow.bugs_fixed);
    sentences.extend(lists::repeats(carried, bugs.len()).filter(|_| !is_said));
    if fixes.awaiting_release > 0 {
        let waiting = counted(fixes.awaiting_release, "fix awaits", "fixes await");
        sentences.push(format!("{waiting} the next release."));
    }
    if !fixes.in_unlisted_versions.is_empty() {
        let versions = fixes.in_unlisted_versions.iter();
        let versions: Vec<_> =
            versions.map(|(name, count)| format!("{} ({count})", inert(name))).collect();
        sentences.push(format!(
            "Fixes in versions that are not on the release list: {}.",
            versions.join(", ")
        ));
    }
    sentences.extend(against_average(figures));

    let columns =
        [Column::of_text("Version"), Column::of_text("Date"), Column::of_numbers("Fixes")];
    let rows = (fixes.releases.iter())
        .map(|row| Row::of([row.version.clone(), row.date.to_string(), row.fixes.to_string()]));
    Section {
        heading: "Releases",
        sentences,
        table: Table::of(columns, rows, Drawing::None),
        ..Section::default()
    }
}

/// Only whole months can be compared with a monthly average.
fn against_average(figures: &Figures) -> Option<String> {
    let (fixed, months) = (figures.flow.fixed, figures.period.whole_months()?);
    let mut total = format!("The {}'s total is {}", span(figures), counted(fixed, "fix", "fixes"));
    if months > 1 {
        total += &format!(", or {:.1} a month", fixed as f64 / months as f64);
    }
    match &figures.fixes.earlier_average {
        None if fixed == 0 => None,
        None => Some(format!("{total}; no earlier month has any to compare.")),
        Some(average) if average.months == 1 => {
            Some(format!("{total}, against {} in the month before.", average.fixed_per_month))
        }
        Some(average) => Some(format!(
            "{total}, against an average of {:.1} a month over the {} months before.",
            average.fixed_per_month, average.months
        )),
    }
}

pub fn by_month(figures: &Figures) -> Option<Section> {
    let (months, sentence) = match figures.period.month() {
        Some(_) => (&figures.fixes.by_month, "This month, beside those before it."),
        None => (&figures.fixes.by_own_month, "Only the days of the period are counted."),
    };
    let columns =
        [Column::of_text("Month"), Column::of_numbers("Opened"), Column::of_numbers("Fixed")];
    let runs = folded(months.len(), |at| months[at].opened + months[at].fixed == 0);
    let rows = runs.into_iter().map(|run| {
        let (first, last) = (&months[run.start], &months[run.end - 1]);
        let name = wording::ages(Age::Month(first.month), Age::Month(last.month));
        Row::of([name, first.opened.to_string(), first.fixed.to_string()])
    });
    let has_events = months.iter().any(|row| row.opened + row.fixed > 0);
    (has_events && months.len() > 1).then(|| Section {
        heading: "Opened and fixed by month",
        sentences: vec![sentence.to_owned()],
        chart: Some(charts::by_month(months)),
        table: Table::of(columns, rows, Drawing::None),
        need: Need::WithCharts,
        ..Section::default()
    })
}
