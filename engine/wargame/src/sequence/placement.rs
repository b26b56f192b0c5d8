//! Putting units on the map: in setup, as reinforcements, and when a minor country is attacked.

use serde::{Deserialize, Serialize};

use crate::atlas::{Branch, CountryId, Hex, Kind, Land};
use crate::game::{Choice, Flow, Game, Part, Place, Play, Question, Routine, Unit, stacking};
use crate::naval::transport;

pub const PART: Part = Part {
    phases: &[
        "setup/{land-units,ships,aircraft,carrier-planes,oil}",
        "reinforcement/{land-units,ships,aircraft,carrier-planes,remove-air}",
    ],
    marks: &["setup/oil-merged", "carrier-plane/{boarded-on-placement,removed}"],
    ..Part::EMPTY
};

/// A power places its unplaced units, one at a time.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Placement {
    occasion: Occasion,
    power: CountryId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Occasion {
    Setup,
    Reinforcement,
    MinorAttacked,
}

/// The order of placing. Ships come before the planes that may board them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Batch {
    LandUnits,
    Ships,
    Aircraft,
    CarrierPlanes,
    Oil,
}

impl Batch {
    fn of(unit: Unit) -> Self {
        match (unit.kind(), unit.branch()) {
            (Kind::Oil, _) => Self::Oil,
            (Kind::CarrierPlane, _) => Self::CarrierPlanes,
            (_, Branch::Air) => Self::Aircraft,
            (_, Branch::Naval) => Self::Ships,
            (_, Branch::Land | Branch::Stores) => Self::LandUnits,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::LandUnits => "land-units",
            Self::Ships => "ships",
            Self::Aircraft => "aircraft",
            Self::CarrierPlanes => "carrier-planes",
            Self::Oil => "oil",
        }
    }
}

pub fn set_up(play: &mut Play) {
    play.state.overstacked = stacking::overstacks(play).map(|(hex, _)| hex).collect();
    play.call_for_all(|power| Placement::new(Occasion::Setup, power));
}

pub fn reinforce(play: &mut Play) {
    let today = play.state.date;
    let is_due = |unit: Unit| matches!(unit.place, Place::Production(due) if due <= today);
    for unit in play.ids(is_due) {
        play.put(unit, Place::Unplaced);
    }
    play.call_for_all(|power| Placement::new(Occasion::Reinforcement, power));
    play.call_for_all(|power| RemoveAir { power });
}

impl Placement {
    pub fn new(occasion: Occasion, power: CountryId) -> Self {
        Self { occasion, power }
    }

    fn next_unit<'a>(&self, game: &'a Game) -> Option<Unit<'a>> {
        let waiting =
            game.units_at(Place::Unplaced).filter(|&unit| game.commands(self.power, unit));
        waiting.min_by_key(|&unit| Batch::of(unit))
    }

    /// Units appear in their own country's cities and ports. A minor's army may meet an attack anywhere.
    fn hexes(&self, game: &Game, unit: Unit) -> Vec<Hex> {
        let map = &game.atlas.map;
        let country = &map.countries[unit.country()];
        let anywhere = self.occasion == Occasion::MinorAttacked && unit.is_land();
        let suits = |hex: Hex, land: &Land| match unit.branch() {
            Branch::Naval => land.port.is_some() && game.atlas.seas_at(hex).next().is_some(),
            _ => anywhere || land.is_airfield(),
        };
        let is_home = |hex: Hex, land: &Land| {
            game.controller(hex) == Some(country.sovereign())
                && (self.occasion == Occasion::Setup
                    || country.hexes.is_empty()
                    || map.countries[land.owner].sovereign() == country.sovereign())
        };
        let candidates = if anywhere { &country.hexes } else { &map.sites };
        let fits = |&hex: &Hex| map.land(hex).is_some_and(|l| suits(hex, l) && is_home(hex, l));
        let has_room = |&hex: &Hex| stacking::has_room(game, hex, unit);
        candidates.iter().copied().filter(fits).filter(has_room).collect()
    }

    fn phase(&self, unit: Unit) -> String {
        match (self.occasion, Batch::of(unit)) {
            (Occasion::Setup, batch) => format!("setup/{}", batch.name()),
            (Occasion::Reinforcement, Batch::Oil) => "reinforcement/land-units".to_owned(),
            (Occasion::Reinforcement, batch) => format!("reinforcement/{}", batch.name()),
            (Occasion::MinorAttacked, _) => "declare-war/set-up".to_owned(),
        }
    }
}

impl Routine for Placement {
    fn advance(&mut self, play: &mut Play) -> Flow {
        let Some(unit) = self.next_unit(play) else { return Flow::Finished };
        if !self.hexes(play, unit).is_empty() {
            return Flow::Ask;
        }
        let (homeless, next_turn) = (unit.id(), play.state.date.after(1));
        play.put(homeless, Place::Production(next_turn));
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        let Some(next) = self.next_unit(game) else {
            return Question::optional("setup", self.power);
        };
        let unit = next.id();
        let mut question = Question::new(self.phase(next), self.power)
            .with(self.hexes(game, next).into_iter().map(|hex| Choice::Place { unit, hex }));
        if next.kind() == Kind::CarrierPlane {
            let in_reach = |ship: &Unit| match self.occasion {
                Occasion::Setup => ship.place.is_on_map(),
                _ => ship.place.hex().is_some(),
            };
            let carriers = game.units().filter(|ship| ship.kind() == Kind::Carrier);
            for ship in carriers.filter(in_reach).filter(|&ship| game.commands(self.power, ship)) {
                let ruling = transport::may_carry(game, ship, next);
                question.rule(Choice::Board { unit, carrier: ship.id() }, ruling);
            }
        }
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Place { unit, hex } => {
                play.put(unit, Place::Hex(hex));
                merge_oil(play, hex);
            }
            Choice::Board { unit, carrier } => {
                play.put(unit, Place::Aboard(carrier));
                play.mark("carrier-plane/boarded-on-placement");
            }
            _ => {}
        }
        Flow::Continue
    }
}

/// GE4: the first oil counter in the hex takes the points of the others, which leave the map.
fn merge_oil(play: &mut Play, hex: Hex) {
    let counters = play.ids(|unit| unit.kind() == Kind::Oil && unit.place == Place::Hex(hex));
    let [kept, merged @ ..] = &counters[..] else { return };
    for &other in merged {
        let points = play.unit(*kept).points().saturating_add(play.unit(other).points());
        play.counter_mut(*kept).points = Some(points);
        play.put(other, Place::Force);
        play.mark("setup/oil-merged");
    }
}

/// A power may take planes off its carriers in port (TR3).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RemoveAir {
    power: CountryId,
}

impl Routine for RemoveAir {
    fn ask(&self, game: &Game) -> Question {
        let planes = game.units().filter(|&plane| {
            transport::is_on_carrier(game, plane)
                && game.commands(self.power, plane)
                && game
                    .whereabouts(plane)
                    .hex()
                    .is_some_and(|port| stacking::has_room(game, port, plane))
        });
        Question::optional("reinforcement/remove-air", self.power)
            .with(planes.map(|plane| Choice::Remove { unit: plane.id() }))
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        let Choice::Remove { unit } = choice else { return Flow::Finished };
        let port = play.whereabouts(play.unit(unit));
        play.put(unit, port);
        play.mark("carrier-plane/removed");
        Flow::Continue
    }
}
