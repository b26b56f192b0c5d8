//! One bar for each name, lying down, with its figure at its end.

use super::Chart;
use super::canvas::{Canvas, HALF_TEXT, shortened};

const ROW: f64 = 24.0;
const THICKNESS: f64 = 14.0;
const BARS_START: f64 = 42.0;
const LONGEST_BAR: f64 = 38.0;
const GAP: f64 = 1.5;
/// What fits before the bars on a phone.
const LONGEST_NAME: usize = 21;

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
        let end = BARS_START + LONGEST_BAR * bar.count as f64 / highest as f64;
        let down = middle - THICKNESS / 2.0..middle + THICKNESS / 2.0;
        canvas.text(
            "end",
            (BARS_START - GAP, middle + HALF_TEXT),
            &shortened(&bar.name, LONGEST_NAME),
        );
        canvas.rectangle("solid", BARS_START..end, down, &format!("{}: {}", bar.name, bar.figure));
        canvas.text("start quiet", (end + GAP, middle + HALF_TEXT), &bar.figure);
    }
    canvas.line("axis", (BARS_START, 0.0), (BARS_START, height));
    canvas.into_chart(name, description, height)
}
