//! Draws the map itself: terrain, ways, borders, sites and names.

use std::collections::BTreeMap;

use super::svg::{Point, Svg, offset, put};
use super::window::Window;
use super::{Scene, Spot};
use crate::atlas::{Colour, Hex, Land, Port, SeaId};
use crate::economy::Factory;

// Where things stand in a hex, from its centre.
const NUMBER: Point = (0, -18);
const TOWN: Point = (-21, -15);
const PORT: Point = (22, -14);
const NAME: Point = (0, 17);
const WORKS: Point = (0, 25);
const WORKS_PITCH: i32 = 11;

pub fn draw(svg: &mut Svg, scene: &Scene, window: &Window) {
    let map = &scene.atlas.map;
    let lands = || window.hexes().filter_map(|hex| Some((hex, map.land(hex)?, window.centre(hex))));
    put!(svg, r##"<rect width="100%" height="100%" fill="#cfe3f0"/>"##);
    terrain(svg, scene, window);
    ways(svg, scene, window);
    borders(svg, scene, window);
    sea_names(svg, scene, window);
    svg.group(r##"font-size="8" fill="#555""##, |svg| {
        lands().for_each(|(hex, _, centre)| svg.text(&hex.to_string(), offset(centre, NUMBER)));
    });
    for (hex, land, centre) in lands() {
        if let Some((_, Some(side))) = scene.control.get(&hex) {
            svg.shape(format_args!("held-{side}"), centre);
        }
        town(svg, land, centre);
        works(svg, land, scene.factories.get(&hex).map_or(&[], Vec::as_slice), centre);
    }
    if let Some(Spot::Hex(hex)) = scene.focus {
        svg.shape("focus", window.centre(hex));
    }
}

fn terrain(svg: &mut Svg, scene: &Scene, window: &Window) {
    for hex in window.hexes_with_fringe() {
        match scene.atlas.map.land(hex) {
            Some(land) if scene.atlas.scenario.absent.contains(&land.owner) => {
                svg.shape("absent", window.centre(hex));
            }
            Some(land) => svg.shape(land.terrain, window.centre(hex)),
            None => {}
        }
    }
}

fn ways(svg: &mut Svg, scene: &Scene, window: &Window) {
    let links = |has_way: fn(&Land) -> bool| {
        let on_way = move |hex| scene.atlas.map.land(hex).is_some_and(has_way);
        let pairs = window.hexsides().filter(move |&(hex, next, _)| on_way(hex) && on_way(next));
        pairs.map(|(hex, next, _)| (window.centre(hex), window.centre(next)))
    };
    svg.lines(r##"stroke="#d9b77c" stroke-width="4" opacity=".6""##, links(|land| land.road));
    svg.lines(r##"stroke="#555" stroke-dasharray="4 2" opacity=".6""##, links(|land| land.rail));
}

fn borders(svg: &mut Svg, scene: &Scene, window: &Window) {
    fn between<T: PartialEq>(
        window: &Window,
        of: impl Fn(Hex) -> Option<T>,
    ) -> impl Iterator<Item = (Point, Point)> {
        let differ =
            move |hex, next| of(hex).zip(of(next)).is_some_and(|(one, other)| one != other);
        window.hexsides().filter(move |&(hex, next, _)| differ(hex, next)).map(|(_, _, side)| side)
    }
    let seas = between(window, |hex| scene.atlas.map.sea_at(hex));
    svg.lines(r##"stroke="#4a7fa8" stroke-width="2" stroke-dasharray="2 3""##, seas);
    let countries = between(window, |hex| scene.control.get(&hex));
    svg.lines(r##"stroke="#222" stroke-width="3" stroke-linecap="round""##, countries);
}

/// Names each sea area in the hex in view that lies nearest to its centre.
fn sea_names(svg: &mut Svg, scene: &Scene, window: &Window) {
    let map = &scene.atlas.map;
    let mut water: BTreeMap<SeaId, Vec<Hex>> = BTreeMap::new();
    for (sea, hex) in window.hexes().filter_map(|hex| Some((map.sea_at(hex)?, hex))) {
        water.entry(sea).or_default().push(hex);
    }
    svg.group(r##"font-size="11" font-style="italic" fill="#1c4a70""##, |svg| {
        for (sea, hexes) in water {
            let sea = &map.seas[sea];
            let Some(&hex) = hexes.iter().min_by_key(|hex| hex.distance(sea.centre)) else {
                continue;
            };
            let closed = (!scene.atlas.is_open(sea.id)).then_some("(closed)");
            for (word, down) in sea.name.split(' ').chain(closed).zip((0..).step_by(13)) {
                svg.text(word, offset(window.centre(hex), (0, down)));
            }
        }
    });
}

fn town(svg: &mut Svg, land: &Land, centre: Point) {
    if land.objective {
        svg.shape("objective", offset(centre, TOWN));
    } else if land.city.is_some() {
        svg.shape("city", offset(centre, TOWN));
    }
    if let Some(name) = &land.city {
        svg.text(name, offset(centre, NAME));
    }
    match land.port {
        Some(Port::Major) => svg.shape("major", offset(centre, PORT)),
        Some(Port::Minor) => svg.shape("minor", offset(centre, PORT)),
        None => {}
    }
}

/// A row of factories, resources and oil along the foot of the hex.
fn works(svg: &mut Svg, land: &Land, factories: &[Factory], centre: Point) {
    let deposits = [("resource", land.resources), ("oil", land.oil)];
    let deposits = deposits.into_iter().flat_map(|(shape, count)| (0..count).map(move |_| shape));
    let count = (factories.len() + deposits.clone().count()) as i32;
    let first = offset(offset(centre, WORKS), (-(count - 1) * WORKS_PITCH / 2, 0));
    let mut places = (0..).map(|place| offset(first, (place * WORKS_PITCH, 0)));
    for (factory, (x, y)) in factories.iter().zip(&mut places) {
        let (letter, fill) = match factory.colour {
            Colour::Red => ("R", "#f4a09a"),
            Colour::Blue => ("B", "#a3c4f5"),
            Colour::Green => ("G", "#a2dc9c"),
        };
        put!(svg, r##"<use href="#factory" x="{x}" y="{y}" fill="{fill}"/>"##);
        svg.text(letter, (x, y + 4));
        if !factory.works() {
            svg.shape("idle", (x, y));
        }
    }
    deposits.zip(places).for_each(|(shape, place)| svg.shape(shape, place));
}
