//! Draws units. A hex shows the top counter of each branch, with the size of its stack.

use super::svg::{Point, Svg, offset, put};
use super::window::Window;
use super::{Counter, Scene, Spot};
use crate::atlas::{Branch, Kind, Side};

pub const COUNTER_PITCH: i32 = 21;

pub fn draw_stacks(svg: &mut Svg, scene: &Scene, window: &Window) {
    for hex in window.hexes() {
        let mut counters = scene.counters_in(Spot::Hex(hex));
        counters.sort_by_key(|counter| (pile(counter), counter.unit.kind));
        let piles: Vec<_> = counters.chunk_by(|one, other| pile(one) == pile(other)).collect();
        let first = -(piles.len() as i32 - 1) * COUNTER_PITCH / 2;
        for (stack, place) in piles.into_iter().zip(0..) {
            let at = offset(window.centre(hex), (first + place * COUNTER_PITCH, -2));
            draw(svg, stack, if stack.len() > 1 { stack.len() } else { 0 }, at);
        }
    }
}

/// Stores lie under the land units.
fn pile(counter: &Counter) -> (u8, Option<Side>) {
    let order = match counter.unit.kind.branch() {
        Branch::Land | Branch::Stores => 0,
        Branch::Air => 1,
        Branch::Naval => 2,
    };
    (order, counter.side)
}

/// Draws the top of a stack, with `figure` under its letters unless that is 0. Its tooltip names all.
pub fn draw(svg: &mut Svg, stack: &[&Counter], figure: usize, at: Point) {
    let Some(top) = stack.first() else { return };
    let names: Vec<_> = stack.iter().map(|counter| counter.unit.id.as_str()).collect();
    let ink = if top.side == Some(Side::Compact) { "#fff" } else { "#000" };
    put!(svg, r#"<g font-size="8" fill="{ink}"><title>{}</title>"#, names.join(" "));
    svg.shape(top.side.map_or("neutral", Side::name), at);
    if figure == 0 {
        svg.text(letters(top.unit.kind), offset(at, (0, 3)));
    } else {
        svg.text(letters(top.unit.kind), offset(at, (0, -1)));
        svg.text(&figure.to_string(), offset(at, (0, 7)));
    }
    if top.disorganised {
        svg.shape("spent", at);
    }
    put!(svg, "</g>");
}

fn letters(kind: Kind) -> &'static str {
    match kind {
        Kind::InfantryCorps => "Inf",
        Kind::ArmourCorps => "Arm",
        Kind::Headquarters => "HQ",
        Kind::Paratroops => "Par",
        Kind::InfantryDivision => "Div",
        Kind::MotorisedDivision => "Mot",
        Kind::Engineer => "Eng",
        Kind::Supply => "Sup",
        Kind::VWeapon => "V",
        Kind::AtomicBomb => "A",
        Kind::Frogmen => "Frg",
        Kind::Oil => "Oil",
        Kind::Fighter => "Ftr",
        Kind::Bomber => "Bmr",
        Kind::AirTransport => "Atr",
        Kind::CarrierPlane => "Cvp",
        Kind::Carrier => "CV",
        Kind::Warship => "War",
        Kind::Transport => "Trs",
        Kind::Liner => "Lnr",
        Kind::Amphibious => "Aph",
        Kind::Submarine => "Sub",
        Kind::SubmarineHunter => "Hnt",
        Kind::Convoy => "Cnv",
    }
}
