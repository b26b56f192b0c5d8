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

    /// Gives up at the first hex off the road: a long route tries thousands of lines.
    fn road_line(&self, from: Hex, to: Hex, passage: &impl Passage) -> Option<Vec<Hex>> {
        let is_road = |hex: Hex| self.index(hex).is_some_and(|index| self.nodes[index].road);
        if !(is_road(from) && is_road(to)) {
            return None;
        }
        let (mut line, mut here) = (vec![from], from);
        while here != to {
            let nearer = here.neighbours().filter(|next| next.distance(to) < here.distance(to));
            let next = nearer.min_by_key(|&next| stray(next, from, to));
            here = next.filter(|&next| is_road(next) && passage(here, next))?;
            line.push(here);
        }
        Some(line)
    }
}

/// From one hex's centre to another's, in half columns and in rows.
fn offset(from: Hex, to: Hex) -> (i32, i32) {
    let half_columns = |hex: Hex| 2 * i32::from(hex.column) + i32::from(hex.row % 2);
    (half_columns(to) - half_columns(from), i32::from(to.row) - i32::from(from.row))
}

/// Grows with the distance between two hexes as the crow flies.
fn gap(from: Hex, to: Hex) -> i32 {
    let (across, down) = offset(from, to);
    across * across + 3 * down * down
}

/// Grows with the distance of `hex` from the straight line between two others.
fn stray(hex: Hex, from: Hex, to: Hex) -> i32 {
    let ((across, down), (line_across, line_down)) = (offset(from, hex), offset(from, to));
    (across * line_down - down * line_across).abs()
}
