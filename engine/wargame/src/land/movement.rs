//! Land movement: one unit at a time, one hex at a time (LD1, LD2).

use serde::{Deserialize, Serialize};

use super::{Front, capture};
use crate::atlas::{CountryId, Hex, Rank, UnitId};
use crate::game::{
    Activity, Choice, Flow, Game, Part, Place, Play, Question, Routine, Ruling, Status, Unit,
    require,
};

pub const PART: Part = Part {
    phases: &[
        "land-movement/{unit,march}",
        "forced-rebase/{return-aircraft,course,port-call,interception,intercepted,after-interception}",
    ],
    marks: &[
        "land-move/{stopped-by-a-zone,overstretched,out-of-supply,taken-back,capture-taken-back}",
        "land-move/minor-enters-another-minor",
        "hex/{captured,stores-overrun,aircraft-overrun}",
        "situation/forced-rebase",
    ],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LandMovement {
    pub power: CountryId,
    pub march: Option<March>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct March {
    pub unit: UnitId,
    /// Movement points.
    pub spent: u8,
}

fn step_cost(game: &Game, unit: Unit, to: Hex) -> u8 {
    let map = &game.atlas.map;
    let ends = unit.place.hex().and_then(|from| map.land(from)).zip(map.land(to));
    let (mobility, weather) = (unit.kind().mobility(), game.state.weather);
    ends.map_or(u8::MAX, |(from, to)| game.atlas.rates.step(from, to, mobility, weather))
}

/// Each neighbouring land hex, and whether the unit may step there. Its first step is always affordable.
fn steps<'a>(
    game: &'a Game,
    front: &'a Front,
    unit: Unit<'a>,
    spent: u8,
) -> impl Iterator<Item = (Hex, Ruling)> {
    let from = unit.place.hex().into_iter();
    from.flat_map(|from| game.atlas.map.land_neighbours(from).map(move |to| (from, to))).map(
        move |(from, to)| {
            let is_affordable =
                || spent.saturating_add(step_cost(game, unit, to)) <= unit.factors().movement;
            let ruling = require(!front.is_defended(to), "LD1: another side's units hold that hex")
                .and_then(|()| front.may_cross(from, to))
                .and(require(
                    spent == 0 || !front.is_in_enemy_zone(from),
                    "LD1: a zone of control stops movement",
                ))
                .and(require(
                    spent == 0 || is_affordable(),
                    "LD1: too few movement points are left",
                ));
            (to, ruling)
        },
    )
}

impl LandMovement {
    pub fn new(power: CountryId) -> Self {
        Self { power, march: None }
    }

    fn ask_unit(&self, game: &Game) -> Question {
        let mut question = Question::optional("land-movement/unit", self.power);
        let ready = game
            .units()
            .filter(|unit| unit.is_land() && unit.is_fresh() && unit.place.hex().is_some());
        let mut units: Vec<_> = ready.filter(|&unit| game.commands(self.power, unit)).collect();
        let budget = game.can_afford(self.power, Activity::LandMove);
        if budget.is_ok() {
            let fronts = Front::of_each(game, &units);
            units.retain(|&unit| {
                steps(game, &fronts[&unit.country()], unit, 0).any(|(_, step)| step.is_ok())
            });
        }
        units.iter().for_each(|unit| question.rule(Choice::Pick { unit: unit.id() }, budget));
        game.offer_take_backs(&mut question);
        question
    }

    fn ask_step(&self, game: &Game, march: March) -> Question {
        let unit = game.unit(march.unit);
        let mut question = Question::new("land-movement/march", self.power);
        question.rule(Choice::Done, require(march.spent > 0, "LD1: the unit has not moved yet"));
        for (to, ruling) in steps(game, &Front::new(game, unit.country()), unit, march.spent) {
            question.rule(Choice::March { to }, ruling);
        }
        question
    }

    fn begin(&mut self, play: &mut Play, id: UnitId) {
        play.begin_move(self.power, Some(Activity::LandMove));
        play.remember(id);
        play.set(id, Status::Moved);
        let unit = play.unit(id);
        if !unit.place.hex().is_some_and(|hex| Front::new(play, unit.country()).is_supplied(hex)) {
            play.set(id, Status::Disorganised);
            play.mark("land-move/out-of-supply");
        }
        self.march = Some(March { unit: id, spent: 0 });
    }
}

fn step(play: &mut Play, march: &mut March, to: Hex) {
    let unit = play.unit(march.unit);
    let (country, allowance) = (unit.country(), unit.factors().movement);
    march.spent = march.spent.saturating_add(step_cost(play, unit, to));
    play.put(march.unit, Place::Hex(to));
    if march.spent > allowance {
        play.set(march.unit, Status::Disorganised);
        play.mark("land-move/overstretched");
    }
    if Front::new(play, country).is_in_enemy_zone(to) {
        play.mark("land-move/stopped-by-a-zone");
    }
    let map = &play.atlas.map;
    let is_minor = |country| map.countries[country].rank == Rank::Minor;
    if is_minor(country)
        && map.land(to).is_some_and(|land| land.owner != country && is_minor(land.owner))
    {
        play.mark("land-move/minor-enters-another-minor");
    }
    capture(play, to, country);
}

impl Routine for LandMovement {
    fn ask(&self, game: &Game) -> Question {
        match self.march {
            Some(march) => self.ask_step(game, march),
            None => self.ask_unit(game),
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (&mut self.march, choice) {
            (Some(march), Choice::March { to }) => step(play, march, to),
            (Some(_), _) => self.march = None,
            (None, Choice::Pick { unit }) => self.begin(play, unit),
            (None, Choice::TakeBack { number }) => {
                let captured =
                    play.state.moves.last().is_some_and(|made| !made.captured.is_empty());
                play.mark(if captured {
                    "land-move/capture-taken-back"
                } else {
                    "land-move/taken-back"
                });
                play.take_back(number);
            }
            (None, _) => return Flow::Finished,
        }
        Flow::Continue
    }
}
