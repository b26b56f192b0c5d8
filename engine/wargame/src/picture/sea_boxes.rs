//! Draws a row of five boxes for each open sea area in view.

use std::collections::BTreeSet;

use super::counters::{self, COUNTER_PITCH};
use super::svg::{Svg, put};
use super::window::Window;
use super::{Scene, Spot};
use crate::atlas::{HIGHEST_BOX, SeaId};

const NAME_WIDTH: i32 = 112;
const BOX_WIDTH: i32 = 150;
const COUNTERS_IN_A_LINE: usize = 6;
const LINE_HEIGHT: i32 = 24;
const MARGIN: i32 = 4;

/// Returns where the last row ends.
pub fn draw(svg: &mut Svg, scene: &Scene, window: &Window, top: i32) -> i32 {
    let mut seas: BTreeSet<_> =
        window.hexes().filter_map(|hex| scene.atlas.map.sea_at(hex)).collect();
    seas.retain(|&sea| scene.atlas.is_open(sea));
    seas.into_iter().fold(top + MARGIN, |top, sea| top + draw_row(svg, scene, sea, top))
}

/// Returns the row's height.
fn draw_row(svg: &mut Svg, scene: &Scene, sea: SeaId, top: i32) -> i32 {
    let boxes: Vec<_> = (0..=HIGHEST_BOX).map(|it| scene.counters_in(Spot::Sea(sea, it))).collect();
    let lines =
        boxes.iter().map(|units| units.len().div_ceil(COUNTERS_IN_A_LINE)).fold(1, usize::max);
    let height = lines as i32 * LINE_HEIGHT + MARGIN;
    let middle = top + (LINE_HEIGHT + MARGIN) / 2;
    let (weight, outline) = match scene.focus {
        Some(Spot::Sea(focus, _)) if focus == sea => {
            ("bold", r##"stroke="#e08a00" stroke-width="3""##)
        }
        _ => ("normal", r##"stroke="#4a7fa8""##),
    };
    svg.group(&format!(r#"font-size="11" font-weight="{weight}""#), |svg| {
        svg.text(&scene.atlas.map.seas[sea].name, (NAME_WIDTH / 2, middle + MARGIN));
    });
    for (units, number) in boxes.iter().zip(0..) {
        let left = NAME_WIDTH + number * BOX_WIDTH;
        put!(
            svg,
            r##"<path d="M{left} {top}h{BOX_WIDTH}v{height}H{left}z" fill="#eaf3f9" {outline}/>"##
        );
        svg.text(&number.to_string(), (left + 2 * MARGIN, middle + MARGIN));
        for (line, down) in units.chunks(COUNTERS_IN_A_LINE).zip(0..) {
            for (&unit, across) in line.iter().zip(1..) {
                let at =
                    (left + MARGIN + across * (COUNTER_PITCH + 1), middle + down * LINE_HEIGHT);
                counters::draw(svg, &[unit], unit.cargo, at);
            }
        }
    }
    height
}
