//! One bar for each name, lying down, with its figure at its end.

use super::Chart;
use super::canvas::{Canvas, HALF_TEXT, LONGEST_NAME, NAMES_WIDTH, shortened};

const ROW: f64 = 21.0;
const THICKNESS: f64 = 13.0;
/// Leaves room for a bar's figure on a phone.
const LONGEST_BAR: f64 = 31.0;
const GAP: f64 = 1.2;

pub struct Bar {
    pub name: String,
    pub count: usize,
    pub figure: String,
}

impl Bar {
    pub fn counting(name: String, count: usize) -> Bar {
        Bar { name, count, figure: count.to_string() }
    }
}

pub fn bars(
    name: &'static str,
    description: &'static str,
    bars: impl Iterator<Item = Bar>,
) -> Chart {
    let bars: Vec<Bar> = bars.collect();
    let highest = bars.iter().map(|bar| bar.count).max().unwrap_or(0).max(1);
    let height = ROW * bars.len() as f64;
    let mut canvas = Canvas::default();
    for (row, bar) in bars.iter().enumerate() {
        let middle = ROW * (row as f64 + 0.5);
        let end = LONGEST_BAR * bar.count as f64 / highest as f64;
        let down = middle - THICKNESS / 2.0..middle + THICKNESS / 2.0;
        canvas.text("end", (-GAP, middle + HALF_TEXT), &shortened(&bar.name, LONGEST_NAME));
        canvas.rectangle("solid", 0.0..end, down, &format!("{}: {}", bar.name, bar.figure));
        canvas.text("start quiet", (end + GAP, middle + HALF_TEXT), &bar.figure);
    }
    canvas.line("axis", (0.0, 0.0), (0.0, height));
    canvas.indent(NAMES_WIDTH);
    canvas.into_chart(name, description, height)
}
