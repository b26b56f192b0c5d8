//! The routes from each commander to its subordinates as a scenario begins (PF4, PF6).

use std::num::NonZeroUsize;
use std::thread;

use serde::Serialize;

use crate::atlas::{Atlas, Hex, UnitId, Weather};
use crate::game::{Game, Unit};
use crate::land::Front;
use crate::route::{Route, Router};

/// The way from a commander to one subordinate.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The headquarters.
    pub commander: String,
    /// The unit that answers to it.
    pub unit: String,
    /// Where that unit begins.
    pub at: String,
    /// The route, both ends included. Empty if there is none by land.
    pub hexes: Vec<String>,
    /// What the route would cost the commander.
    pub movement_points: Option<u32>,
}

pub(super) fn links(
    atlas: &'static Atlas,
    only: Option<&str>,
    weather: Weather,
) -> Result<Vec<Link>, String> {
    let game = Game::new(atlas, atlas.scenario.options, 1);
    let mut commanders: Vec<_> = atlas.units.iter().filter_map(|unit| unit.commander).collect();
    commanders.sort_unstable();
    commanders.dedup();
    let name = &atlas.scenario.name;
    if commanders.is_empty() {
        return Err(format!("no unit in {name} has a commander"));
    }
    if let Some(wanted) = only {
        let known = commanders.iter().map(UnitId::as_str).collect::<Vec<_>>().join(", ");
        commanders.retain(|commander| commander.as_str() == wanted);
        if commanders.is_empty() {
            return Err(format!("{wanted:?} commands nobody in {name}: choose from {known}"));
        }
    }
    Ok(game.each(&commanders).flat_map(|commander| from(&game, commander, weather)).collect())
}

/// Routes keep out of neutral countries and go round other sides' armies, as a march must.
fn from(game: &Game, commander: Unit, weather: Weather) -> Vec<Link> {
    let front = Front::new(game, commander.country());
    let passage = |from, to| !front.is_defended(to) && front.may_cross(from, to).is_ok();
    let subordinates: Vec<_> =
        game.units().filter(|unit| unit.def.commander == Some(commander.id())).collect();
    let journey = |unit: &Unit| commander.place.hex().zip(unit.place.hex());
    let journeys: Vec<_> = subordinates.iter().filter_map(journey).collect();
    let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let mut routes = Router::of(game.atlas).routes(&journeys, &passage, threads).into_iter();

    let cost = |route: &Route| route.cost(game.atlas, commander.kind().mobility(), weather);
    let link = |unit: &Unit| {
        let route = journey(unit).and_then(|_| routes.next()?);
        Link {
            commander: commander.id().to_string(),
            unit: unit.id().to_string(),
            at: unit.place.to_string(),
            hexes: route.iter().flat_map(|route| &route.hexes).map(Hex::to_string).collect(),
            movement_points: route.as_ref().map(cost),
        }
    };
    subordinates.iter().map(link).collect()
}
