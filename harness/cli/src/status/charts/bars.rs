//! One bar for each name, lying down, with its figure at its end.

use super::Chart;
use super::canvas::{Canvas, HALF_TEXT, NARROWEST, shortened, width_of};

const ROW: f64 = 36.0;
const NAME: f64 = 13.0;
const THICKNESS: f64 = 13.0;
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
    // Leaves room for the figures on a phone.
    let widest = bars.iter().map(|bar| width_of(&bar.figure)).fold(0.0, f64::max);
    let longest_bar = 100.0 * (1.0 - widest / NARROWEST) - GAP;
    let mut canvas = Canvas::default();
    for (row, bar) in bars.iter().enumerate() {
        let middle = ROW * row as f64 + NAME + HALF_TEXT + THICKNESS / 2.0;
        let end = longest_bar * bar.count as f64 / highest as f64;
        let down = middle - THICKNESS / 2.0..middle + THICKNESS / 2.0;
        canvas.text("start", (0.0, ROW * row as f64 + NAME), &shortened(&bar.name, NARROWEST));
        canvas.rectangle("solid", 0.0..end, down, &format!("{}: {}", bar.name, bar.figure));
        canvas.text("start quiet", (end + GAP, middle + HALF_TEXT), &bar.figure);
    }
    canvas.into_chart(name, description, height)
}
