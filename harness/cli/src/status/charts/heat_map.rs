//! Phases against dates first reported. Each cell has its number, so the shade only guides the eye.

use super::Chart;
use super::canvas::{Canvas, HALF_TEXT, LONGEST_NAME, NAMES_WIDTH, shortened};

const ROW: f64 = 26.0;
const CELL_WIDTH: f64 = 36.0;
const GAP: f64 = 8.0;
/// `charts.css` has a class for each, and one for none.
const SHADES: usize = 4;

pub fn heat_map(columns: &[String], rows: &[(String, &[usize])]) -> Chart {
    let width = NAMES_WIDTH + CELL_WIDTH * columns.len() as f64;
    let across = |column: f64| (NAMES_WIDTH + CELL_WIDTH * column) * 100.0 / width;
    let highest = rows.iter().flat_map(|(_, counts)| *counts).copied().max().unwrap_or(0).max(1);

    let mut canvas = Canvas::default();
    for (column, heading) in columns.iter().enumerate() {
        canvas.text("middle quiet", (across(column as f64 + 0.5), ROW / 2.0 + HALF_TEXT), heading);
    }
    for (row, (name, counts)) in rows.iter().enumerate() {
        let top = ROW * (row + 1) as f64;
        let baseline = top + ROW / 2.0 + HALF_TEXT;
        canvas.text("end", (across(-GAP / CELL_WIDTH), baseline), &shortened(name, LONGEST_NAME));
        for (column, (count, heading)) in counts.iter().zip(columns).enumerate() {
            let column = column as f64;
            let class = format!("cell shade-{}", (count * SHADES).div_ceil(highest));
            let tip = format!("{name}, {heading}: {count}");
            canvas.rectangle(&class, across(column)..across(column + 1.0), top..top + ROW, &tip);
            if *count > 0 {
                canvas.text("middle", (across(column + 0.5), baseline), &count.to_string());
            }
        }
    }
    let description = "Open bugs by phase and date first reported";
    let chart = canvas.into_chart("by-phase-and-date", description, ROW * (rows.len() + 1) as f64);
    Chart { least_width: Some(width), ..chart }
}
