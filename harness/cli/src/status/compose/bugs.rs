//! The sections on open bugs.

use quiver_tracker::figures::{Figures, PhaseRow};

use super::span;
use crate::status::charts::{self, Bar};
use crate::status::document::{Column, Need, Row, Section, Table};
use crate::status::wording;
use crate::terminal::{clip, inert};

/// One very long title would widen every row of a table in text.
const LONGEST_TITLE: usize = 160;

pub fn over_time(figures: &Figures) -> Option<Section> {
    let days = &figures.open_by_day;
    let rows = days.iter().map(|(day, open)| Row::of([day.to_string(), open.to_string()]));
    days.iter().any(|(_, open)| *open > 0).then(|| Section {
        heading: "Open bugs over time",
        chart: Some(charts::over_time(figures)),
        table: Table::of([Column::of_text("End of day"), Column::of_numbers("Open")], rows),
        need: Need::WithCharts,
        ..Section::default()
    })
}

pub fn by_phase(figures: &Figures) -> Option<Section> {
    let columns =
        [Column::of_text("Phase"), Column::of_numbers("Open"), Column::of_numbers("Fixed")];
    let rows = figures.by_phase.iter().map(|row| Row::of_phase(&row.phase, [row.open, row.fixed]));
    let table = Table::of(columns, rows)?;

    let mut sentence =
        format!("Bugs open at the end of the {}, and fixed during it.", span(figures));
    if table.rows.iter().any(|row| row.depth > 0) {
        sentence.push_str(" A phase includes those beneath it.");
    }
    let bars = outermost(figures).map(|row| Bar {
        figure: format!("{} ({} fixed)", row.open, row.fixed),
        ..Bar::counting(inert(&row.phase), row.open)
    });
    Some(Section {
        heading: "By phase",
        sentences: vec![sentence],
        chart: (figures.open > 0).then(|| charts::bars("by-phase", "Open bugs by phase", bars)),
        table: Some(table),
        ..Section::default()
    })
}

pub fn by_first_reported(figures: &Figures) -> Option<Section> {
    let ages = &figures.by_first_reported;
    let share = |open| wording::share(open, figures.open);
    let columns = [
        Column::of_text("First reported"),
        Column::of_numbers("Open"),
        Column::of_numbers("Share"),
    ];
    let rows = ages
        .iter()
        .map(|row| Row::of([wording::age(row.age), row.open.to_string(), share(row.open)]));
    let bars = ages.iter().map(|row| Bar {
        figure: format!("{} ({})", row.open, share(row.open)),
        ..Bar::counting(wording::age(row.age), row.open)
    });
    (figures.open > 0).then(|| Section {
        heading: "Open bugs by date first reported",
        chart: Some(charts::bars("by-first-reported", "Open bugs by date first reported", bars)),
        table: Table::of(columns, rows),
        ..Section::default()
    })
}

pub fn crossed(figures: &Figures) -> Option<Section> {
    let ages = figures.by_first_reported.iter().map(|row| wording::short_age(row.age));
    let ages: Vec<String> = ages.collect();
    let columns = ages.iter().map(|age| Column::of_numbers(age));
    let with_bugs = figures.by_phase.iter().filter(|row| row.open > 0);
    let rows = with_bugs.map(|row| Row::of_phase(&row.phase, row.open_by_age.iter().copied()));
    let table = Table::of([Column::of_text("Phase")].into_iter().chain(columns), rows)?;

    let cells = outermost(figures).filter(|row| row.open > 0);
    let cells: Vec<_> = cells.map(|row| (inert(&row.phase), row.open_by_age.as_slice())).collect();
    Some(Section {
        heading: "Open bugs by phase and date first reported",
        sentences: vec![format!("The months are those of {}.", figures.period.to.year())],
        chart: Some(charts::heat_map(&ages, &cells)),
        table: Some(table),
        ..Section::default()
    })
}

pub fn oldest(figures: &Figures) -> Option<Section> {
    let rows = figures.oldest.iter().map(|bug| {
        let reported = bug.reported.map(String::from).unwrap_or_default();
        let phase = bug.phase.clone().unwrap_or_default();
        Row::of([reported, clip(&bug.title, LONGEST_TITLE), phase, bug.id.to_string()])
    });
    let table = Table::of(["Reported", "Title", "Phase", "Bug"].map(Column::of_text), rows)?;
    Some(Section { heading: "Oldest open bugs", table: Some(table), ..Section::default() })
}

/// The phases whose counts add up to the whole.
fn outermost<'a>(figures: &'a Figures) -> impl Iterator<Item = &'a PhaseRow> {
    figures.by_phase.iter().filter(|row| !row.phase.contains('/'))
}
