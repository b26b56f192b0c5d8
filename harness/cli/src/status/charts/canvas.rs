//! The few shapes that charts are made of. All text is escaped here.

use std::ops::Range;

use super::Chart;
use crate::status::formats::escape_markup;

/// Lowers a line of text so that its middle is at a given height.
pub const HALF_TEXT: f64 = 4.0;
/// The margin for the names of rows, and the letters that fit in it.
pub const NAMES_WIDTH: f64 = 148.0;
pub const LONGEST_NAME: usize = 21;
const MOST_GRID_STEPS: usize = 5;

/// Across is in hundredths of the width; down is in pixels.
#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    pub fn rectangle(&mut self, class: &str, across: Range<f64>, down: Range<f64>, tip: &str) {
        self.0 += &format!(
            "<rect class=\"{class}\" x=\"{:.2}%\" y=\"{:.1}\" width=\"{:.2}%\" height=\"{:.1}\">\
             <title>{}</title></rect>\n",
            across.start,
            down.start,
            across.end - across.start,
            down.end - down.start,
            escape_markup(tip)
        );
    }

    pub fn line(&mut self, class: &str, (x1, y1): (f64, f64), (x2, y2): (f64, f64)) {
        self.0 += &format!(
            "<line class=\"{class}\" x1=\"{x1:.2}%\" y1=\"{y1:.1}\" x2=\"{x2:.2}%\" y2=\"{y2:.1}\"/>\n"
        );
    }

    /// A line that holds each height until the next point. Paths cannot be given in shares, so it
    /// is drawn in a stretched frame of its own.
    pub fn steps(&mut self, class: &str, points: &[(f64, f64)], height: f64) {
        let moves = points.iter().enumerate().map(|(index, (x, y))| match index {
            0 => format!("M{x:.2} {y:.1}"),
            _ => format!("H{x:.2}V{y:.1}"),
        });
        self.0 += &format!(
            "<svg viewBox=\"0 0 100 {height}\" preserveAspectRatio=\"none\">\
             <path class=\"{class}\" d=\"{}\"/></svg>\n",
            moves.collect::<String>()
        );
    }

    /// The classes `start`, `middle` and `end` say which part of the text is at the place.
    pub fn text(&mut self, class: &str, (x, y): (f64, f64), text: &str) {
        let text = escape_markup(text);
        self.0 += &format!("<text class=\"{class}\" x=\"{x:.2}%\" y=\"{y:.1}\">{text}</text>\n");
    }

    /// Text that hangs down from a place.
    pub fn hanging_text(&mut self, class: &str, (x, y): (f64, f64), text: &str) {
        self.0 += &format!(
            "<svg x=\"{x:.2}%\" y=\"{y:.1}\" overflow=\"visible\"><text class=\"end {class}\" \
             dy=\"{HALF_TEXT}\" transform=\"rotate(-90)\">{}</text></svg>\n",
            escape_markup(text)
        );
    }

    /// Moves all that has been drawn to the right, to make a margin that does not narrow.
    pub fn indent(&mut self, pixels: f64) {
        self.0 = format!("<g transform=\"translate({pixels})\">\n{}</g>\n", self.0);
    }

    pub fn into_chart(self, name: &'static str, description: &'static str, height: f64) -> Chart {
        Chart { name, description, height, least_width: None, shapes: self.0 }
    }
}

/// An upright axis of counts, from zero to a round number.
pub struct Scale {
    step: usize,
    top: usize,
    down: Range<f64>,
}

impl Scale {
    pub fn new(highest: usize, down: Range<f64>) -> Scale {
        let powers = std::iter::successors(Some(1_usize), |power| power.checked_mul(10));
        let mut round = powers.flat_map(|power| [1, 2, 5].map(|factor| power * factor));
        let step = round.find(|step| highest.div_ceil(*step) <= MOST_GRID_STEPS).unwrap_or(1);
        Scale { step, top: highest.max(1).next_multiple_of(step), down }
    }

    pub fn height_of(&self, count: usize) -> f64 {
        self.down.end - (self.down.end - self.down.start) * count as f64 / self.top as f64
    }

    /// Each number stands on its grid line, where it needs no margin of its own.
    pub fn draw(&self, canvas: &mut Canvas) {
        for count in (0..=self.top).step_by(self.step) {
            let y = self.height_of(count);
            canvas.line(if count == 0 { "axis" } else { "grid" }, (0.0, y), (100.0, y));
            canvas.text("start quiet", (0.5, y - HALF_TEXT), &count.to_string());
        }
    }
}

/// A name cut to fit its margin. Its end is kept, being what tells nested phases apart.
pub fn shortened(name: &str, letters: usize) -> String {
    match name.chars().count().checked_sub(letters) {
        None | Some(0) => name.to_owned(),
        Some(excess) => ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect(),
    }
}
