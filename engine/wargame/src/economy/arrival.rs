//! Factories leave the production pool: repairs end, and new and moved ones arrive (FC3, FC7).

use serde::{Deserialize, Serialize};

use super::{Factory, InTransit, factory};
use crate::atlas::{CountryId, FACTORIES_IN_A_HEX, Hex};
use crate::game::{Choice, Flow, Game, Part, Place, Play, Question, Routine};

pub const PART: Part = Part {
    phases: &["reinforcement/factories"],
    marks: &["arrival/in-a-fallen-city"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Arrival {
    power: CountryId,
}

pub fn begin(play: &mut Play) {
    let today = play.state.date;
    let is_due = |it: &Factory| matches!(it.unit, Some(Place::Production(date)) if date <= today);
    for (hex, colour) in factory::sites(play, is_due) {
        let repaired = factory::whole(play, hex, colour);
        play.state.economy.edit_factories(hex, |factories| {
            let due = factories.iter_mut().filter(|it| it.colour == colour && is_due(it));
            due.for_each(|factory| *factory = repaired);
        });
        factory::mark(play, "repaired");
    }
    play.call_for_all(|power| Arrival { power });
}

/// The cities of a power's home country that it holds, with room for one more factory.
pub(super) fn valid_cities(game: &Game, power: CountryId) -> Vec<Hex> {
    let economy = &game.state.economy;
    let has_room = |&hex: &Hex| {
        let bound_here = economy.in_transit.values().flatten().filter(|it| it.city == Some(hex));
        economy.factories_in(hex).len() + bound_here.count() < FACTORIES_IN_A_HEX
    };
    let sites = game.atlas.map.sites.iter().copied();
    sites.filter(|&hex| is_home_city(game, power, hex)).filter(has_room).collect()
}

fn is_home_city(game: &Game, power: CountryId, hex: Hex) -> bool {
    let land = game.atlas.map.land(hex);
    land.is_some_and(|land| land.city.is_some() && land.owner == game.home_of(power))
        && game.controller(hex) == Some(power)
}

impl Arrival {
    fn due(&self, game: &Game) -> Vec<InTransit> {
        let own = game.state.economy.in_transit.get(&self.power).into_iter().flatten();
        own.filter(|factory| factory.arrives <= game.state.date).copied().collect()
    }

    fn install(&self, play: &mut Play, arriving: InTransit, hex: Hex) {
        let factory = factory::whole(play, hex, arriving.colour);
        if factory.is_seized() {
            play.mark("arrival/in-a-fallen-city");
        }
        let economy = &mut play.state.economy;
        let own = economy.in_transit.entry(self.power).or_default();
        if let Some(position) = own.iter().position(|&factory| factory == arriving) {
            own.remove(position);
        }
        economy.in_transit.retain(|_, factories| !factories.is_empty());
        economy.edit_factories(hex, |factories| factories.push(factory));
    }
}

impl Routine for Arrival {
    /// One with a city arrives there, whoever holds it. One without waits until there is a valid one.
    fn advance(&mut self, play: &mut Play) -> Flow {
        for arriving in self.due(play) {
            if let Some(city) = arriving.city {
                self.install(play, arriving, city);
                factory::mark(play, &format!("arrived-{}", arriving.colour));
            }
        }
        let is_stuck = self.due(play).is_empty() || valid_cities(play, self.power).is_empty();
        if is_stuck { Flow::Finished } else { Flow::Ask }
    }

    fn ask(&self, game: &Game) -> Question {
        let cities = valid_cities(game, self.power).into_iter();
        Question::new("reinforcement/factories", self.power)
            .with(cities.map(|hex| Choice::PlaceFactory { hex }))
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        if let (Choice::PlaceFactory { hex }, Some(&arriving)) = (choice, self.due(play).first()) {
            self.install(play, arriving, hex);
            factory::mark(play, "placed");
        }
        Flow::Continue
    }
}
