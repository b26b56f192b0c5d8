//! The sections on open bugs.

use std::ops::Range;

use quiver_tracker::figures::{Age, Figures, PhaseRow};

use super::{folded, span};
use crate::status::charts::{self, Bar};
use crate::status::document::{Column, Need, Row, Section, Table};
use crate::status::wording;
use crate::terminal::inert;

/// As many columns as a phone has room for: the months of a year, earlier years, and `unknown`.
const MOST_SHADED_COLUMNS: usize = 14;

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
    let named = |run: Range<usize>| {
        (wording::ages(ages[run.start].age, ages[run.end - 1].age), ages[run.start].open)
    };
    let runs: Vec<(String, usize)> = age_runs(figures).into_iter().map(named).collect();
    let share = |open| wording::share(open, figures.open);
    let columns = [
        Column::of_text("First reported"),
        Column::of_numbers("Open"),
        Column::of_numbers("Share"),
    ];
    let rows =
        runs.iter().map(|(name, open)| Row::of([name.clone(), open.to_string(), share(*open)]));
    let bars = runs.iter().map(|(name, open)| Bar {
        figure: format!("{open} ({})", share(*open)),
        ..Bar::counting(name.clone(), *open)
    });
    (figures.open > 0).then(|| Section {
        heading: "Open bugs by date first reported",
        chart: Some(charts::bars("by-first-reported", "Open bugs by date first reported", bars)),
        table: Table::of(columns, rows),
        ..Section::default()
    })
}

pub fn crossed(figures: &Figures) -> Option<Section> {
    let ages = &figures.by_first_reported;
    let heading =
        |run: &Range<usize>| wording::short_ages(ages[run.start].age, ages[run.end - 1].age);
    let counts = |row: &PhaseRow, runs: &[Range<usize>]| -> Vec<usize> {
        runs.iter().map(|run| row.open_by_age[run.clone()].iter().sum()).collect()
    };
    let mut runs = age_runs(figures);
    let columns = runs.iter().map(|run| Column::of_numbers(&heading(run)));
    let with_bugs = figures.by_phase.iter().filter(|row| row.open > 0);
    let rows = with_bugs.map(|row| Row::of_phase(&row.phase, counts(row, &runs)));
    let table = Table::of([Column::of_text("Phase")].into_iter().chain(columns), rows)?;

    let excess = runs.len().saturating_sub(MOST_SHADED_COLUMNS);
    runs.drain(..excess);
    runs[0].start = 0;
    let short = |run: &Range<usize>| match run.len() {
        1 => heading(run),
        _ if run.start == 0 && excess > 0 => {
            format!("–{}", wording::short_age(ages[run.end - 1].age))
        }
        _ => "…".to_owned(),
    };
    let ages: Vec<_> = runs.iter().map(|run| (short(run), heading(run))).collect();
    let cells = outermost(figures).filter(|row| row.open > 0);
    let cells: Vec<_> = cells.map(|row| (inert(&row.phase), counts(row, &runs))).collect();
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
        Row::of([reported, bug.title.clone(), phase, bug.id.to_string()])
    });
    let table = Table::of(["Reported", "Title", "Phase", "Bug"].map(Column::of_text), rows)?;
    Some(Section { heading: "Oldest open bugs", table: Some(table), ..Section::default() })
}

/// The positions of the dates first reported, with each run of empty years or months as one.
fn age_runs(figures: &Figures) -> Vec<Range<usize>> {
    let ages = &figures.by_first_reported;
    let dated = ages.iter().take_while(|row| row.age != Age::Unknown).count();
    let mut runs = folded(dated, |position| ages[position].open == 0);
    runs.extend((dated < ages.len()).then_some(dated..ages.len()));
    runs
}

/// The phases whose counts add up to the whole.
fn outermost<'a>(figures: &'a Figures) -> impl Iterator<Item = &'a PhaseRow> {
    figures.by_phase.iter().filter(|row| !row.phase.contains('/'))
}
