//! Phases against dates first reported. Each cell has its number, so the shade only guides the eye.

use super::Chart;
use super::canvas::{Canvas, HALF_TEXT, NARROWEST, shortened, width_of};

const LINE: f64 = 16.0;
const NAME: f64 = 22.0;
const CELL: f64 = 22.0;
/// Lets the outer headings overhang their columns.
const MARGIN: f64 = 3.0;
/// `charts.css` has a class for each, and one for none.
const SHADES: usize = 4;

/// Headings for columns too narrow for words. The chart's key explains those that it has.
pub const EMPTY_RUN: &str = "…";
pub const UNDATED: &str = "?";
const KEY: [(&str, &str); 2] =
    [(EMPTY_RUN, "years or months with none"), (UNDATED, "no date first reported")];

pub fn shade(count: usize, highest: usize) -> usize {
    (count * SHADES).div_ceil(highest.max(1))
}

/// Each column has a heading, and a fuller name for its cells' tips.
pub fn heat_map(columns: &[(String, String)], rows: &[(String, Vec<usize>)]) -> Chart {
    let share = (100.0 - 2.0 * MARGIN) / columns.len() as f64;
    let across = |column: f64| MARGIN + share * column;
    let highest = rows.iter().flat_map(|(_, counts)| counts).copied().max().unwrap_or(0);
    // Headings that would touch on a phone take two lines by turns.
    let is_crowded =
        columns.iter().any(|(heading, _)| width_of(heading) > NARROWEST * share / 100.0);
    let lines = if is_crowded { 2 } else { 1 };

    let mut canvas = Canvas::default();
    for (column, (heading, _)) in columns.iter().enumerate() {
        let line = lines - (columns.len() - 1 - column) % lines;
        canvas.text(
            "middle quiet small",
            (across(column as f64 + 0.5), LINE * line as f64),
            heading,
        );
    }
    let top_of = |row: usize| LINE * lines as f64 + (NAME + CELL) * row as f64 + NAME;
    for (row, (name, counts)) in rows.iter().enumerate() {
        let (top, name) = (top_of(row), shortened(name, NARROWEST * (1.0 - MARGIN / 100.0)));
        canvas.text("start", (MARGIN, top - HALF_TEXT), &name);
        for (column, (count, (_, age))) in counts.iter().zip(columns).enumerate() {
            let column = column as f64;
            let class = format!("cell shade-{}", shade(*count, highest));
            let tip = format!("{name}, {age}: {count}");
            canvas.rectangle(&class, across(column)..across(column + 1.0), top..top + CELL, &tip);
            if *count > 0 {
                let middle = (across(column + 0.5), top + CELL / 2.0 + HALF_TEXT);
                canvas.text("middle small", middle, &count.to_string());
            }
        }
    }
    let mut bottom = top_of(rows.len()) - NAME + 1.0;
    for (sign, meaning) in KEY {
        if columns.iter().any(|(heading, _)| heading == sign) {
            bottom += LINE + HALF_TEXT;
            let place = (MARGIN, bottom - HALF_TEXT);
            canvas.text("start quiet small", place, &format!("{sign} is for {meaning}"));
        }
    }
    let description = "Open bugs by phase and date first reported";
    canvas.into_chart("by-phase-and-date", description, bottom)
}
