//! Draws a position as SVG: the map around the action, and the sea boxes under it.
//!
//! Nothing depends on colour alone. Terrain has symbols, and the sides have shapes: the Compact is
//! dark and square, the League light and round. Shapes are defined once, to keep the text short.

mod counters;
mod ground;
mod position;
mod scene;
mod sea_boxes;
mod svg;
#[cfg(test)]
mod tests;
mod window;

pub use scene::{Counter, Scene, Spot};
use svg::{Svg, escaped, put};
use window::Window;

const SHAPES: &str = include_str!("shapes.svg");
const WIDTH: i32 = 864;
const CAPTION_HEIGHT: i32 = 28;
const LEGEND_HEIGHT: i32 = 52;

pub fn draw(scene: &Scene) -> String {
    let window = Window::around(&scene.atlas.map, scene.focus_hex());
    let mut body = Svg::default();
    let (left, height) = ((WIDTH - window.width()) / 2, window.height());
    put!(
        body,
        r#"<svg x="{left}" y="{CAPTION_HEIGHT}" width="{}" height="{height}">"#,
        window.width()
    );
    ground::draw(&mut body, scene, &window);
    counters::draw_stacks(&mut body, scene, &window);
    put!(body, "</svg>");
    let legend_top = sea_boxes::draw(&mut body, scene, &window, CAPTION_HEIGHT + height);
    let (height, caption) = (legend_top + LEGEND_HEIGHT, escaped(&scene.caption));
    let shapes: String = SHAPES.lines().map(str::trim).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" \
         width=\"{WIDTH}\" height=\"{height}\" role=\"img\" font-family=\"sans-serif\" \
         font-size=\"9\" text-anchor=\"middle\"><title>{caption}</title>{shapes}\
         <rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#fff\"/>\
         <text x=\"6\" y=\"19\" font-size=\"14\" text-anchor=\"start\">{caption}</text>\
         {body}<use href=\"#legend\" y=\"{legend_top}\"/></svg>"
    )
}
