//! The counts of open bugs: by phase, by date first reported, and over time.

use std::ops::Range;

use quiver_tracker::figures::{Age, Figures, Flow, PhaseRow};
use quiver_tracker::phase::is_within;

use super::{folded, lists, span};
use crate::status::charts::{self, Bar};
use crate::status::document::{Column, Drawing, Need, Row, Section, Table};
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
        table: Table::of(
            [Column::of_text("End of day"), Column::of_numbers("Open")],
            rows,
            Drawing::None,
        ),
        need: Need::WithCharts,
        ..Section::default()
    })
}

pub fn by_phase(figures: &Figures) -> Option<Section> {
    // With the rarer events, a row's change is the sum of its other figures.
    type Count = fn(&Flow) -> usize;
    let events: [(&str, Count); 4] = [
        ("Opened", |flow| flow.opened),
        ("Fixed", |flow| flow.fixed),
        ("Reopened", |flow| flow.reopened),
        ("Other", |flow| flow.closed_otherwise + flow.closed_undated),
    ];
    let (usual, rarer) = events.split_at(2);
    let rarer = rarer.iter().filter(|(_, count)| count(&figures.flow) > 0);
    let events: Vec<_> = usual.iter().chain(rarer).collect();
    let headings = ["Open", "Change"].into_iter().chain(events.iter().map(|(name, _)| *name));
    let columns = [Column::of_text("Phase")].into_iter().chain(headings.map(Column::of_numbers));
    let listed: Vec<_> = lists::open_by_phase(figures).collect();
    let rows = figures.by_phase.iter().map(|row| {
        let standing = [row.open.to_string(), wording::signed(row.flow.change())];
        let counts = events.iter().map(|(_, count)| count(&row.flow).to_string());
        let bugs = listed.iter().find(|bugs| is_within(lists::phase(&bugs[0].bug), &row.phase));
        Row {
            counts: vec![row.open],
            link: bugs.map(|bugs| lists::anchor(bugs)),
            ..Row::of_phase(&row.phase, standing.into_iter().chain(counts))
        }
    });
    let table = Table::of(columns, rows, Drawing::Bars)?;

    let mut sentence =
        format!("The bugs open at the end of the {}, and what happened during it.", span(figures));
    if figures.flow.closed_otherwise + figures.flow.closed_undated > 0 {
        sentence.push_str(" “Other” is any outcome but a dated fix.");
    }
    if table.rows.iter().any(|row| row.depth > 0) {
        sentence.push_str(" A phase includes those beneath it.");
    }
    let bars = outermost(figures).map(|row| Bar {
        figure: format!("{} ({})", row.open, wording::signed(row.flow.change())),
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
    let rows = runs.iter().map(|(name, open)| Row {
        counts: vec![*open],
        ..Row::of([name.clone(), open.to_string(), share(*open)])
    });
    let bars = runs.iter().map(|(name, open)| Bar {
        figure: format!("{open} ({})", share(*open)),
        ..Bar::counting(name.clone(), *open)
    });
    (figures.open > 0).then(|| Section {
        heading: "By date first reported",
        sentences: vec![format!("The bugs open at the end of the {}.", span(figures))],
        chart: Some(charts::bars("by-first-reported", "Open bugs by date first reported", bars)),
        table: Table::of(columns, rows, Drawing::Bars),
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
    let rows = figures.by_phase.iter().filter(|row| row.open > 0).map(|row| {
        let counts = counts(row, &runs);
        let row = Row::of_phase(&row.phase, counts.iter().map(usize::to_string));
        Row { counts, ..row }
    });
    let columns = [Column::of_text("Phase")].into_iter().chain(columns);
    let table = Table::of(columns, rows, Drawing::Shades)?;

    let excess = runs.len().saturating_sub(MOST_SHADED_COLUMNS);
    runs.drain(..excess);
    runs[0].start = 0;
    let short = |run: &Range<usize>| match run.len() {
        1 if ages[run.start].age == Age::Unknown => charts::UNDATED.to_owned(),
        1 => heading(run),
        _ if run.start == 0 && excess > 0 => {
            format!("–{}", wording::short_age(ages[run.end - 1].age))
        }
        _ => charts::EMPTY_RUN.to_owned(),
    };
    let ages: Vec<_> = runs.iter().map(|run| (short(run), heading(run))).collect();
    let cells = outermost(figures).filter(|row| row.open > 0);
    let cells: Vec<_> = cells.map(|row| (inert(&row.phase), counts(row, &runs))).collect();
    Some(Section {
        heading: "By phase and date first reported",
        sentences: vec![format!(
            "The bugs open at the end of the {}. The months are those of {}.",
            span(figures),
            figures.period.to.year()
        )],
        chart: Some(charts::heat_map(&ages, &cells)),
        table: Some(table),
        ..Section::default()
    })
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
