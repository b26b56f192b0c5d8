//! The report in each format. In all of them, a title from a tester or an import stays text.

pub mod bbcode;
pub mod data;
pub mod html;
pub mod markdown;
mod prose;
pub mod text;

/// For HTML and SVG, in an element or a quoted attribute.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
