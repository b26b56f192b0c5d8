//! A* for the least effort (PF1), the fewest turns among equals (PF2), and an early no (PF5).

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use super::effort::EFFORTS;
use super::network::Index;
use super::{Passage, Route, Router};
use crate::atlas::{Direction, Hex};

const UNREACHED: u32 = u32::MAX;
const HEADINGS: usize = Direction::ALL.len();

impl Router {
    /// The least-effort route that turns least, before smoothing.
    pub fn search(&self, from: Hex, to: Hex, passage: &impl Passage) -> Option<Route> {
        let (start, goal) = (self.index(from)?, self.index(to)?);
        if self.nodes[start].landmass != self.nodes[goal].landmass {
            return None;
        }
        let efforts = self.least_efforts(start, goal, passage)?;
        let hexes = self.straightest(start, goal, &efforts, passage);
        Some(Route { hexes, effort: efforts[goal] })
    }

    /// The effort from `start` to each hex: exact for every hex on any best route to `goal`.
    fn least_efforts(&self, start: Index, goal: Index, passage: &impl Passage) -> Option<Vec<u32>> {
        let (target, cheapest_step) = (self.nodes[goal].hex, EFFORTS.road);
        let at_least = |index: Index| self.nodes[index].hex.distance(target) * cheapest_step;
        let mut efforts = vec![UNREACHED; self.nodes.len()];
        let mut open = BinaryHeap::from([Reverse((at_least(start), start as u32))]);
        let mut pocket = Pocket::around(goal, self);
        efforts[start] = 0;
        while let Some(Reverse((estimate, index))) = open.pop() {
            // Going on past the first arrival finds the routes that tie with it.
            if estimate > efforts[goal] {
                break;
            }
            let (node, so_far) = (&self.nodes[index as Index], efforts[index as Index]);
            if estimate > so_far + at_least(index as Index) {
                continue;
            }
            if pocket.proves_sealed(self, &efforts, passage) {
                return None;
            }
            for step in node.steps.iter().flatten() {
                let (next, effort) = (step.to(), so_far + step.effort);
                if effort < efforts[next] && passage(node.hex, self.nodes[next].hex) {
                    efforts[next] = effort;
                    open.push(Reverse((effort + at_least(next), next as u32)));
                }
            }
        }
        (efforts[goal] != UNREACHED).then_some(efforts)
    }

    /// Walks back from `goal` over the steps of the best routes, counting changes of heading.
    fn straightest(
        &self,
        start: Index,
        goal: Index,
        efforts: &[u32],
        passage: &impl Passage,
    ) -> Vec<Hex> {
        // For each hex and each heading out of it, the fewest turns that are still to come.
        let mut turns = HashMap::from([(goal, [0; HEADINGS])]);
        let mut waiting = BinaryHeap::from([(efforts[goal], goal)]);
        while let Some((effort, index)) = waiting.pop() {
            let onward = turns[&index];
            for (heading, before, step) in self.arrivals(index, passage) {
                if efforts[before].checked_add(step) == Some(effort) {
                    let entry = turns.entry(before).or_insert_with(|| {
                        waiting.push((efforts[before], before));
                        [UNREACHED; HEADINGS]
                    });
                    entry[heading] = best_heading(&onward, Some(heading)).0;
                }
            }
        }
        let (mut here, mut heading) = (start, None);
        let mut hexes = vec![self.nodes[start].hex];
        while here != goal {
            let (_, next) = best_heading(&turns[&here], heading);
            here = self.nodes[here].steps[next].expect("a best route leaves this way").to();
            heading = Some(next);
            hexes.push(self.nodes[here].hex);
        }
        hexes
    }

    /// The allowed steps into a hex: the heading, where from, and the effort.
    fn arrivals(
        &self,
        index: Index,
        passage: &impl Passage,
    ) -> impl Iterator<Item = (usize, Index, u32)> {
        let node = &self.nodes[index];
        (0..HEADINGS).filter_map(move |heading| {
            let before = node.steps[(heading + HEADINGS / 2) % HEADINGS]?.to();
            let step = self.nodes[before].steps[heading]?;
            passage(self.nodes[before].hex, node.hex).then_some((heading, before, step.effort))
        })
    }
}

/// The fewest turns for a traveller who arrives on `heading`, and the way out that gives them.
fn best_heading(turns: &[u32; HEADINGS], heading: Option<usize>) -> (u32, usize) {
    let ways = turns.iter().enumerate().map(|(way, &later)| {
        let turns_here = heading.is_some_and(|heading| heading != way);
        (later.saturating_add(turns_here.into()), turns_here, way)
    });
    let (total, _, way) = ways.min().expect("a hex has six sides");
    (total, way)
}

/// The hexes known to lead to the goal. It grows by one for each hex that A* takes, so a goal
/// that is walled in costs only as much as the ground inside the wall.
struct Pocket {
    inside: Vec<bool>,
    edge: VecDeque<Index>,
    met_the_search: bool,
}

impl Pocket {
    fn around(goal: Index, router: &Router) -> Self {
        let mut inside = vec![false; router.nodes.len()];
        inside[goal] = true;
        Self { inside, edge: [goal].into(), met_the_search: false }
    }

    fn proves_sealed(&mut self, router: &Router, efforts: &[u32], passage: &impl Passage) -> bool {
        if self.met_the_search {
            return false;
        }
        let Some(index) = self.edge.pop_front() else { return true };
        self.met_the_search = efforts[index] != UNREACHED;
        for (_, before, _) in router.arrivals(index, passage) {
            if !std::mem::replace(&mut self.inside[before], true) {
                self.edge.push_back(before);
            }
        }
        false
    }
}
