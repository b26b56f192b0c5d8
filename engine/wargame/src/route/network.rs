//! A map's land as a graph, with every step priced and every landmass numbered in advance.

use std::sync::{Mutex, PoisonError};

use super::effort::EFFORTS;
use super::{Ground, Passage, Route, Slopes};
use crate::atlas::{Atlas, Direction, Hex};

/// Where a land hex stands in [`Router::nodes`].
pub(super) type Index = usize;

/// Finds routes on one map.
#[derive(Debug, Clone)]
pub struct Router {
    columns: u8,
    /// Row by row; `None` for water.
    cells: Vec<Option<u32>>,
    pub(super) nodes: Vec<Node>,
}

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub hex: Hex,
    pub road: bool,
    /// Hexes joined by land have the same number (PF5).
    pub landmass: u32,
    /// By heading, as in [`Direction::ALL`].
    pub steps: [Option<Step>; Direction::ALL.len()],
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    to: u32,
    pub effort: u32,
}

impl Step {
    pub fn to(self) -> Index {
        self.to as Index
    }
}

const UNNUMBERED: u32 = u32::MAX;

impl Router {
    pub fn new(atlas: &Atlas) -> Self {
        let ground = |hex| atlas.map.land(hex).map(Ground::from);
        Self::over(atlas.map.columns, atlas.map.rows, (&atlas.rates).into(), ground)
    }

    /// The router of an atlas that lasts as long as the program. It is built when first needed.
    pub fn of(atlas: &'static Atlas) -> &'static Self {
        static BUILT: Mutex<Vec<(&Atlas, &Router)>> = Mutex::new(Vec::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, router)) = built.iter().find(|(known, _)| std::ptr::eq(*known, atlas)) {
            return router;
        }
        let router = Box::leak(Box::new(Self::new(atlas)));
        built.push((atlas, router));
        router
    }

    /// A router for any grid. `ground` gives `None` for water.
    pub fn over(
        columns: u8,
        rows: u8,
        slopes: Slopes,
        ground: impl Fn(Hex) -> Option<Ground>,
    ) -> Self {
        let mut router = Self { columns, cells: Vec::new(), nodes: Vec::new() };
        let mut grounds = Vec::new();
        for hex in (0..rows).flat_map(|row| (0..columns).map(move |column| Hex::new(column, row))) {
            let land = ground(hex);
            router.cells.push(land.map(|_| grounds.len() as u32));
            grounds.extend(land.map(|land| (hex, land)));
        }
        let node = |&(hex, from): &(Hex, Ground)| {
            let steps = Direction::ALL.map(|heading| {
                let to = router.index(hex.step(heading)?)?;
                Some(Step { to: to as u32, effort: EFFORTS.step(from, grounds[to].1, slopes) })
            });
            Node { hex, road: from.road, landmass: UNNUMBERED, steps }
        };
        router.nodes = grounds.iter().map(node).collect();
        router.number_landmasses();
        router
    }

    fn number_landmasses(&mut self) {
        for first in 0..self.nodes.len() {
            let mut waiting = vec![first];
            while let Some(index) = waiting.pop() {
                let node = &mut self.nodes[index];
                if node.landmass == UNNUMBERED {
                    node.landmass = first as u32;
                    waiting.extend(node.steps.iter().flatten().map(|step| step.to()));
                }
            }
        }
    }

    pub(super) fn index(&self, hex: Hex) -> Option<Index> {
        let cell = usize::from(hex.row) * usize::from(self.columns) + usize::from(hex.column);
        let index = self.cells.get(cell).filter(|_| hex.column < self.columns)?;
        index.map(|index| index as Index)
    }

    /// A number that two land hexes share exactly when land joins them.
    pub fn landmass(&self, hex: Hex) -> Option<u32> {
        self.index(hex).map(|index| self.nodes[index].landmass)
    }

    /// The effort of walking `hexes` in order, or `None` if one of the steps cannot be taken.
    pub fn effort(&self, hexes: &[Hex], passage: &impl Passage) -> Option<u32> {
        let step = |pair: &[Hex]| {
            let (from, to) = (self.index(pair[0])?, self.index(pair[1])?);
            let step = self.nodes[from].steps.iter().flatten().find(|step| step.to() == to)?;
            passage(pair[0], pair[1]).then_some(step.effort)
        };
        hexes.windows(2).map(step).sum()
    }

    /// The route along `hexes`, if every step can be taken.
    pub fn along(&self, hexes: Vec<Hex>, passage: &impl Passage) -> Option<Route> {
        self.index(*hexes.first()?)?;
        self.effort(&hexes, passage).map(|effort| Route { hexes, effort })
    }
}
