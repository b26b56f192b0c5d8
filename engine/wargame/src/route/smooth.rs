//! The two passes that smooth a route without making it dearer (PF3).

use super::{Passage, Route, Router};
use crate::atlas::Hex;

impl Router {
    /// Pulls `route` towards its target, then straightens its stretches between roads.
    pub fn smooth(&self, route: Route, passage: &impl Passage) -> Route {
        let hexes = self.straighten(&self.pull(route.hexes, passage), passage);
        self.along(hexes, passage).expect("smoothing takes only allowed steps")
    }

    /// Cuts each corner, or swaps it for a hex nearer the target, where that is no dearer.
    pub(super) fn pull(&self, mut hexes: Vec<Hex>, passage: &impl Passage) -> Vec<Hex> {
        let Some(&target) = hexes.last() else { return hexes };
        let mut at = 1;
        while let Some(&[before, corner, after]) = hexes.get(at - 1..=at + 1) {
            let now = self.effort(&[before, corner, after], passage);
            let no_dearer =
                |way: &[Hex]| self.effort(way, passage).is_some_and(|new| Some(new) <= now);
            if no_dearer(&[before, after]) {
                hexes.remove(at);
                continue;
            }
            let nearer = before.neighbours().filter(|&other| {
                gap(other, target) < gap(corner, target) && no_dearer(&[before, other, after])
            });
            hexes[at] = nearer.min_by_key(|&other| gap(other, target)).unwrap_or(corner);
            at += 1;
        }
        hexes
    }

    /// From each road hex, takes the straight line to the furthest later one that is all road.
    /// No way between two hexes is cheaper than that, so the effort needs no check.
    pub(super) fn straighten(&self, hexes: &[Hex], passage: &impl Passage) -> Vec<Hex> {
        let mut straight = hexes.first().copied().into_iter().collect::<Vec<_>>();
        let mut at = 0;
        while at + 1 < hexes.len() {
            let shortcut = (at + 2..hexes.len())
                .rev()
                .find_map(|end| Some((end, self.road_line(hexes[at], hexes[end], passage)?)));
            let (end, line) = shortcut.unwrap_or_else(|| (at + 1, hexes[at..=at + 1].to_vec()));
            straight.extend(&line[1..]);
            at = end;
        }
        straight
    }

    fn road_line(&self, from: Hex, to: Hex, passage: &impl Passage) -> Option<Vec<Hex>> {
        let is_road = |hex: Hex| self.index(hex).is_some_and(|index| self.nodes[index].road);
        if !(is_road(from) && is_road(to)) {
            return None;
        }
        let line = from.line_to(to);
        let usable = line.iter().copied().all(is_road) && self.effort(&line, passage).is_some();
        usable.then_some(line)
    }
}

/// Four times the square of the distance between two hexes' centres, as the crow flies.
fn gap(from: Hex, to: Hex) -> i32 {
    let half_columns = |hex: Hex| 2 * i32::from(hex.column) + i32::from(hex.row % 2);
    let across = half_columns(from) - half_columns(to);
    let down = i32::from(from.row) - i32::from(to.row);
    across * across + 3 * down * down
}
