//! A string of SVG elements.

use std::fmt::{self, Write};

/// Appends formatted text to an [`Svg`].
macro_rules! put {
    ($svg:expr, $($format:tt)*) => { $svg.put(format_args!($($format)*)) };
}
pub(super) use put;

pub type Point = (i32, i32);

#[derive(Default)]
pub struct Svg(String);

impl Svg {
    pub fn put(&mut self, text: fmt::Arguments) {
        self.0.write_fmt(text).expect("a string accepts any text");
    }

    /// Places a shape of `shapes.svg`.
    pub fn shape(&mut self, name: impl fmt::Display, (x, y): Point) {
        put!(self, r##"<use href="#{name}" x="{x}" y="{y}"/>"##);
    }

    pub fn text(&mut self, text: &str, (x, y): Point) {
        put!(self, r#"<text x="{x}" y="{y}">{}</text>"#, escaped(text));
    }

    /// Draws straight lines as one path with these attributes.
    pub fn lines(&mut self, attributes: &str, lines: impl Iterator<Item = (Point, Point)>) {
        put!(self, r#"<path {attributes} d=""#);
        for ((x, y), (end_x, end_y)) in lines {
            put!(self, "M{x} {y}l{} {}", end_x - x, end_y - y);
        }
        put!(self, r#""/>"#);
    }

    pub fn group(&mut self, attributes: &str, contents: impl FnOnce(&mut Self)) {
        put!(self, "<g {attributes}>");
        contents(self);
        put!(self, "</g>");
    }
}

impl fmt::Display for Svg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn offset((x, y): Point, (right, down): Point) -> Point {
    (x + right, y + down)
}
