//! The few shapes that charts are made of. All text is escaped here.

use std::ops::Range;

use super::Chart;
use crate::status::formats::escape_markup;
use crate::terminal::clip;

/// Lowers a line of text so that its middle is at a given height.
pub const HALF_TEXT: f64 = 4.0;
/// The width of a chart on a small phone, in pixels.
pub const NARROWEST: f64 = 320.0;
const LONGEST_TIP: usize = 200;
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
            escape_markup(&clip(tip, LONGEST_TIP))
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

    pub fn into_chart(self, name: &'static str, description: &'static str, height: f64) -> Chart {
        Chart { name, description, height, shapes: self.0 }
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

/// About how many pixels a text takes in the widest of the usual fonts.
pub fn width_of(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

fn letter_width(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | '.' | ' ' | '-' | '/' | 'f' | 't' | 'r' => 5.0,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 12.0,
        'a'..='z' | '0'..='9' => 8.0,
        _ if letter.is_ascii() => 10.0,
        '\u{80}'..'\u{2000}' => 11.0,
        _ => 15.0,
    }
}

/// A name cut to fit a width in pixels. Its end is kept, being what tells nested phases apart.
pub fn shortened(name: &str, pixels: f64) -> String {
    if width_of(name) <= pixels {
        return name.to_owned();
    }
    let mut left = pixels - letter_width('…');
    let fits = |(_, letter): &(usize, char)| {
        left -= letter_width(*letter);
        left >= 0.0
    };
    let start = name.char_indices().rev().take_while(fits).last().map_or(name.len(), |(at, _)| at);
    format!("…{}", &name[start..])
}
