//! The report in each format. In all of them, a title from a tester or an import stays text.

pub mod bbcode;
pub mod data;
pub mod html;
pub mod markdown;
pub mod post;
mod prose;
pub mod text;

use crate::terminal::inert;

/// For HTML and SVG, in an element or a quoted attribute. What XML forbids is spelt out.
pub fn escape_markup(text: &str) -> String {
    let text = inert(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
