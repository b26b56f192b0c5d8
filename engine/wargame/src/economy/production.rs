//! Spending build points on repairs, factories and units (PR3, PR4, FC3, FC7).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Factory, InTransit, PRICES, arrival, factory, planning};
use crate::atlas::{Colour, CountryId, Hex, Kind, OptionalRule, UnitId};
use crate::game::{
    Choice, Flow, Game, Part, Place, Play, Question, Routine, Ruling, Unit, display_as_json,
    require,
};

pub const PART: Part = Part {
    phases: &[
        "production/{repair-ships,repair-factories,repair-oil}",
        "production/{build-units,build-ahead,build-factories}",
    ],
    marks: &["production/{built,built-ahead,submarine-hunter,ship-repaired,oil-repaired}"],
    invariants,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Production {
    power: CountryId,
    stage: Stage,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    RepairShips,
    RepairFactories,
    RepairOil,
    BuildUnits,
    BuildAhead,
    BuildFactories,
}

display_as_json!(Stage);

impl Stage {
    fn next(self) -> Option<Self> {
        match self {
            Self::RepairShips => Some(Self::RepairFactories),
            Self::RepairFactories => Some(Self::RepairOil),
            Self::RepairOil => Some(Self::BuildUnits),
            Self::BuildUnits => Some(Self::BuildAhead),
            Self::BuildAhead => Some(Self::BuildFactories),
            Self::BuildFactories => None,
        }
    }
}

type Offers = Vec<(Choice, Ruling)>;

/// Units are bought by type: their kind, and what they cost.
type Catalogue<'a> = BTreeMap<(Kind, u8), Unit<'a>>;

impl Production {
    pub fn new(power: CountryId) -> Self {
        Self { power, stage: Stage::RepairShips }
    }

    fn can_pay(&self, game: &Game, cost: u8) -> Ruling {
        require(game.state.economy.points(self.power) >= cost.into(), "PR3: too few build points")
    }

    /// The units in a pool that this power could bring back to the map.
    fn pool<'a>(&self, game: &'a Game, pool: Place) -> impl Iterator<Item = Unit<'a>> {
        let power = self.power;
        game.units_at(pool).filter(move |&unit| {
            game.commands(power, unit)
                && game.is_standing(unit.country())
                && game.options.admits(unit.kind())
                && unit.factors().cost > 0
        })
    }

    /// The first unit of each type that is available by now.
    fn this_year<'a>(&self, game: &'a Game) -> Catalogue<'a> {
        let mut catalogue = Catalogue::new();
        for unit in self.pool(game, Place::Force).filter(|it| it.def.year <= game.state.date.year) {
            catalogue.entry((unit.kind(), unit.factors().cost)).or_insert(unit);
        }
        catalogue
    }

    /// A type is shown by a lend-lease aircraft only if it has no other.
    fn next_year<'a>(&self, game: &'a Game) -> Catalogue<'a> {
        let mut catalogue = Catalogue::new();
        for unit in
            self.pool(game, Place::Force).filter(|it| it.def.year == game.state.date.year + 1)
        {
            let cost = unit.factors().cost + PRICES.build_ahead_surcharge;
            let shown = catalogue.entry((unit.kind(), cost)).or_insert(unit);
            if shown.def.lend_lease {
                *shown = unit;
            }
        }
        catalogue
    }

    fn ship_repairs(&self, game: &Game) -> Offers {
        let offer = |ship: Unit| {
            (Choice::Repair { unit: ship.id() }, self.can_pay(game, repair_cost(ship)))
        };
        self.pool(game, Place::Repair).map(offer).collect()
    }

    fn factory_repairs(&self, game: &Game) -> Offers {
        let offer = |(hex, colour)| {
            let is_manned =
                !game.has(OptionalRule::ConstructionEngineers) || planning::has_engineer(game, hex);
            let ruling = require(is_manned, "FC3: the repair needs an engineer in the hex")
                .and(self.can_pay(game, PRICES.factory_repair.cost));
            (Choice::RepairFactory { hex, colour }, ruling)
        };
        let damaged = factory::sites(game, Factory::awaits_repair).into_iter();
        damaged.filter(|&(hex, _)| game.power_holding(hex) == Some(self.power)).map(offer).collect()
    }

    fn oil_repairs(&self, game: &Game) -> Offers {
        let wells = game.state.economy.damaged_oil.keys().copied();
        wells
            .filter(|&hex| game.power_holding(hex) == Some(self.power))
            .map(|hex| (Choice::RepairOil { hex }, self.can_pay(game, PRICES.oil_repair_cost)))
            .collect()
    }

    fn builds(&self, game: &Game) -> Offers {
        let offer = |(kind, cost)| (Choice::Build { kind, cost }, self.can_pay(game, cost));
        self.this_year(game).into_keys().map(offer).collect()
    }

    fn builds_ahead(&self, game: &Game) -> Offers {
        let offer = |((kind, cost), unit): ((Kind, u8), Unit)| {
            let ruling =
                require(!unit.def.lend_lease, "PR4: lend-lease aircraft are never built ahead");
            (Choice::BuildAhead { kind, cost }, ruling.and(self.can_pay(game, cost)))
        };
        self.next_year(game).into_iter().map(offer).collect()
    }

    fn new_factories(&self, game: &Game) -> Offers {
        let allowed = game.has(OptionalRule::FactoryConstruction);
        let ruling = require(allowed, "FC7: factories are built only with factory construction")
            .and(self.can_pay(game, PRICES.new_factory.cost));
        let cities = arrival::valid_cities(game, self.power).into_iter();
        cities.map(|hex| (Choice::BuildFactory { hex }, ruling)).collect()
    }

    fn order(&self, play: &mut Play, unit: UnitId, cost: u8, turns: u8) {
        play.state.economy.pay(self.power, cost);
        let arrives = play.state.date.after(turns);
        play.put(unit, Place::Production(arrives));
    }

    fn build(&self, play: &mut Play, unit: UnitId, cost: u8) {
        let def = play.unit(unit).def;
        self.order(play, unit, cost, def.factors.build_time);
        let is_early = def.year > play.state.date.year;
        play.mark(if is_early { "production/built-ahead" } else { "production/built" });
        if def.kind == Kind::SubmarineHunter {
            play.mark("production/submarine-hunter");
        }
    }

    fn repair_ship(&self, play: &mut Play, ship: UnitId) {
        let cost = repair_cost(play.unit(ship));
        self.order(play, ship, cost, PRICES.ship_repair_time);
        play.mark("production/ship-repaired");
    }

    fn repair_factory(&self, play: &mut Play, hex: Hex, colour: Colour) {
        let position = factory::position(play, hex, colour, Factory::awaits_repair);
        let pool = Place::Production(play.state.date.after(PRICES.factory_repair.time));
        play.state.economy.pay(self.power, PRICES.factory_repair.cost);
        play.state.economy.edit_factories(hex, |factories| factories[position].unit = Some(pool));
        factory::mark(play, "repair-paid");
    }

    fn repair_oil(&self, play: &mut Play, hex: Hex) {
        let economy = &mut play.state.economy;
        economy.pay(self.power, PRICES.oil_repair_cost);
        economy.damaged_oil.entry(hex).and_modify(|wells| *wells -= 1);
        economy.damaged_oil.retain(|_, wells| *wells > 0);
        play.mark("production/oil-repaired");
    }

    fn build_factory(&self, play: &mut Play, hex: Hex) {
        let arrives = play.state.date.after(PRICES.new_factory.time);
        let economy = &mut play.state.economy;
        economy.pay(self.power, PRICES.new_factory.cost);
        economy.dispatch(self.power, InTransit { colour: Colour::Green, arrives, city: Some(hex) });
        factory::mark(play, "built");
    }
}

fn repair_cost(ship: Unit) -> u8 {
    ship.factors().cost.div_ceil(2)
}

impl Routine for Production {
    fn ask(&self, game: &Game) -> Question {
        let offers = match self.stage {
            Stage::RepairShips => self.ship_repairs(game),
            Stage::RepairFactories => self.factory_repairs(game),
            Stage::RepairOil => self.oil_repairs(game),
            Stage::BuildUnits => self.builds(game),
            Stage::BuildAhead => self.builds_ahead(game),
            Stage::BuildFactories => self.new_factories(game),
        };
        let mut question = Question::optional(format!("production/{}", self.stage), self.power);
        offers.into_iter().for_each(|(choice, ruling)| question.rule(choice, ruling));
        question
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match choice {
            Choice::Repair { unit } => self.repair_ship(play, unit),
            Choice::RepairFactory { hex, colour } => self.repair_factory(play, hex, colour),
            Choice::RepairOil { hex } => self.repair_oil(play, hex),
            Choice::Build { kind, cost } => {
                let unit = self.this_year(play)[&(kind, cost)].id();
                self.build(play, unit, cost);
            }
            Choice::BuildAhead { kind, cost } => {
                let unit = self.next_year(play)[&(kind, cost)].id();
                self.build(play, unit, cost);
            }
            Choice::BuildFactory { hex } => self.build_factory(play, hex),
            _ => match self.stage.next() {
                Some(next) => self.stage = next,
                None => return Flow::Finished,
            },
        }
        Flow::Continue
    }
}

fn invariants(game: &Game, found: &mut Vec<String>) {
    let overdrawn = game.state.economy.build_points.iter().filter(|(_, points)| **points < 0);
    found.extend(
        overdrawn.map(|(power, _)| format!("PR3: the build points of {power} are below zero")),
    );
}
