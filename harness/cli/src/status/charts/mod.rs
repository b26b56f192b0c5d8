//! The report's charts, as SVG that works both within a page and as a file.
//!
//! Places across a chart are shares of its width and places down it are pixels, so that it
//! narrows on a phone while its text keeps its size. A row's name stands above it, where it has
//! the whole width.

mod bars;
mod canvas;
mod heat_map;
mod months;
mod over_time;

pub use bars::{Bar, bars};
pub use heat_map::{EMPTY_RUN, UNDATED, heat_map, shade};
pub use months::by_month;
pub use over_time::over_time;

pub const STYLE: &str = include_str!("../../../templates/status/charts.css");
const FILE_WIDTH: f64 = 720.0;

pub struct Chart {
    /// Part of its file's name.
    pub name: &'static str,
    pub description: &'static str,
    height: f64,
    shapes: String,
}

impl Chart {
    /// For a page that has [`STYLE`].
    pub fn inline(&self) -> String {
        self.svg("100%", "")
    }

    pub fn file(&self) -> String {
        let own_style =
            format!("<style>{STYLE}</style><rect class=\"paper\" width=\"100%\" height=\"100%\"/>");
        self.svg(&FILE_WIDTH.to_string(), &own_style) + "\n"
    }

    fn svg(&self, width: &str, background: &str) -> String {
        let Chart { description, height, shapes, .. } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart\" role=\"img\" \
             aria-label=\"{description}\" width=\"{width}\" height=\"{height}\">{background}\n{shapes}</svg>"
        )
    }
}
