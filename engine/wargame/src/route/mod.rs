//! Route finding over land (PF1 to PF6).
//!
//! A [`Router`] is built once for a map. Each question also takes a [`Passage`]: which steps the
//! traveller may take today, given borders and enemies.

mod effort;
mod network;
mod search;
mod smooth;

use std::num::NonZeroUsize;
use std::thread;

pub use effort::{Ground, Slopes};
pub use network::Router;

use crate::atlas::{Atlas, Hex, Mobility, Weather};

/// Whether a traveller may step from the first hex to the second. Water is never offered.
pub trait Passage: Fn(Hex, Hex) -> bool {}

impl<F: Fn(Hex, Hex) -> bool> Passage for F {}

/// A chain of neighbouring land hexes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    /// Both ends included.
    pub hexes: Vec<Hex>,
    /// What PF1 charges for it. This is not movement points: see [`Route::movement_points`].
    pub effort: u32,
}

impl Route {
    /// The running total of movement points after each step, at the scenario's own rates (PF4).
    pub fn movement_points(
        &self,
        atlas: &Atlas,
        mobility: Mobility,
        weather: Weather,
    ) -> impl Iterator<Item = (Hex, u32)> {
        self.hexes.windows(2).scan(0, move |spent, step| {
            let (from, to) = (atlas.map.land(step[0])?, atlas.map.land(step[1])?);
            *spent += u32::from(atlas.rates.step(from, to, mobility, weather));
            Some((step[1], *spent))
        })
    }

    /// The movement points for all of it.
    pub fn cost(&self, atlas: &Atlas, mobility: Mobility, weather: Weather) -> u32 {
        self.movement_points(atlas, mobility, weather).last().map_or(0, |(_, spent)| spent)
    }
}

impl Router {
    /// A least-effort route, smoothed, or `None` if there is no way.
    pub fn route(&self, from: Hex, to: Hex, passage: &impl Passage) -> Option<Route> {
        self.search(from, to, passage).map(|route| self.smooth(route, passage))
    }

    /// The [`route`](Self::route) for each journey, in order, shared among `threads` (PF6).
    pub fn routes(
        &self,
        journeys: &[(Hex, Hex)],
        passage: &(impl Passage + Sync),
        threads: NonZeroUsize,
    ) -> Vec<Option<Route>> {
        let one_by_one = |share: &[(Hex, Hex)]| -> Vec<_> {
            share.iter().map(|&(from, to)| self.route(from, to, passage)).collect()
        };
        let share = journeys.len().div_ceil(threads.get());
        if share == journeys.len() {
            return one_by_one(journeys);
        }
        thread::scope(|scope| {
            let workers: Vec<_> =
                journeys.chunks(share).map(|share| scope.spawn(|| one_by_one(share))).collect();
            let finished = workers.into_iter().map(|worker| worker.join());
            finished
                .flat_map(|found| found.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }
}

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
