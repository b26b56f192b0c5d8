//! Resolving one attack: the roll, losses, retreat, advance and disorganisation (LD4, LD5).

use serde::{Deserialize, Serialize};

use super::{Front, capture, odds};
use crate::atlas::{CountryId, Hex, UnitId};
use crate::game::{Choice, Flow, Game, Part, Place, Play, Question, Routine, Status, TABLES, Unit};

pub const PART: Part = Part {
    phases: &["land-combat/{attacker-losses,defender-losses,retreat,advance}"],
    marks: &[
        "battle/{attacker-lost-a-unit,defender-lost-a-unit,retreated,no-retreat,advanced,held}",
    ],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Battle {
    pub hex: Hex,
    power: CountryId,
    stage: Stage,
    /// The row of the results table.
    result: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Roll,
    /// This many are still to take.
    AttackerLosses(u8),
    DefenderLosses(u8),
    Retreat,
    Advance,
}

impl Battle {
    pub fn new(hex: Hex, power: CountryId) -> Self {
        Self { hex, power, stage: Stage::Roll, result: 0 }
    }

    fn attackers<'a>(&self, game: &'a Game) -> impl Iterator<Item = Unit<'a>> + use<'a> {
        let declared = game.attack_on(self.hex).map_or(&[][..], |attack| &attack.units);
        game.each(declared).filter(|unit| unit.place.is_on_map())
    }

    fn roll(&mut self, play: &mut Play) {
        let column = play.attack_on(self.hex).map_or(0, |attack| odds::column(play, attack));
        let total = i32::from(play.roll("land combat", 6)) + 2 * column;
        let results = &TABLES.land.results;
        self.result = results.iter().rposition(|row| row.from <= total).unwrap_or(0);
        self.stage = Stage::AttackerLosses(results[self.result].attacker);
    }

    fn retreats(&self, game: &Game, unit: Unit) -> Vec<Hex> {
        let front = Front::new(game, unit.country());
        let is_open = |&to: &Hex| front.is_secure(to) && front.may_cross(self.hex, to).is_ok();
        self.hex.neighbours().filter(is_open).collect()
    }

    /// Destroys the next defender if it must retreat and cannot.
    fn advance_retreat(&mut self, play: &mut Play) -> Flow {
        let must_retreat = TABLES.land.results[self.result].retreat;
        let Some(unit) = play.defenders(self.hex).next().filter(|_| must_retreat) else {
            return self.settle(play);
        };
        if !self.retreats(play, unit).is_empty() {
            return Flow::Ask;
        }
        play.destroy(unit.id());
        play.mark("battle/no-retreat");
        Flow::Continue
    }

    /// Decides the hex, and with it the fate of those who landed in it.
    fn settle(&mut self, play: &mut Play) -> Flow {
        let result = &TABLES.land.results[self.result];
        let is_won =
            play.defenders(self.hex).next().is_none() && (result.retreat || result.defender > 0);
        let landed = self.attackers(play).filter(|unit| unit.is(Status::Assaulting));
        for unit in landed.map(Unit::id).collect::<Vec<_>>() {
            if is_won {
                play.counter_mut(unit).clear(Status::Assaulting);
                self.enter(play, unit);
            } else {
                play.destroy(unit);
            }
            play.mark(if is_won { "assault/succeeded" } else { "assault/failed" });
        }
        if !is_won {
            play.mark("battle/held");
            return self.finish(play);
        }
        self.stage = Stage::Advance;
        Flow::Continue
    }

    fn enter(&self, play: &mut Play, unit: UnitId) {
        play.put(unit, Place::Hex(self.hex));
        capture(play, self.hex, play.unit(unit).country());
    }

    fn finish(&self, play: &mut Play) -> Flow {
        if TABLES.land.results[self.result].disorganises {
            let survivors: Vec<_> = self.attackers(play).map(Unit::id).collect();
            survivors.into_iter().for_each(|unit| play.set(unit, Status::Disorganised));
        }
        play.state.attacks.retain(|attack| attack.hex != self.hex);
        Flow::Finished
    }

    /// The owner of the first unit chooses among all of them.
    fn ask_loss<'a>(
        &self,
        game: &Game,
        phase: &str,
        units: impl Iterator<Item = Unit<'a>>,
    ) -> Question {
        let mut units = units.peekable();
        let owner = units.peek().map_or(self.power, |&unit| game.owner(unit));
        Question::new(phase, owner)
            .with(units.map(|unit| Choice::Lose { unit: unit.id() }))
            .unless_forced()
    }
}

impl Routine for Battle {
    fn advance(&mut self, play: &mut Play) -> Flow {
        match self.stage {
            Stage::Roll => self.roll(play),
            Stage::AttackerLosses(left) if left == 0 || self.attackers(play).next().is_none() => {
                self.stage = Stage::DefenderLosses(TABLES.land.results[self.result].defender);
            }
            Stage::DefenderLosses(left)
                if left == 0 || play.defenders(self.hex).next().is_none() =>
            {
                self.stage = Stage::Retreat;
            }
            Stage::Retreat => return self.advance_retreat(play),
            _ => return Flow::Ask,
        }
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        match (self.stage, game.defenders(self.hex).next()) {
            (Stage::AttackerLosses(_), _) => {
                self.ask_loss(game, "land-combat/attacker-losses", self.attackers(game))
            }
            (Stage::DefenderLosses(_), _) => {
                self.ask_loss(game, "land-combat/defender-losses", game.defenders(self.hex))
            }
            (Stage::Retreat, Some(unit)) => {
                let retreat = |hex| Choice::Retreat { unit: unit.id(), hex };
                Question::new("land-combat/retreat", game.owner(unit))
                    .with(self.retreats(game, unit).into_iter().map(retreat))
            }
            _ => {
                let outside =
                    self.attackers(game).filter(|unit| unit.place != Place::Hex(self.hex));
                Question::optional("land-combat/advance", self.power)
                    .with(outside.map(|unit| Choice::Advance { unit: unit.id() }))
            }
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (&mut self.stage, choice) {
            (Stage::AttackerLosses(left), Choice::Lose { unit }) => {
                *left -= 1;
                play.destroy(unit);
                play.mark("battle/attacker-lost-a-unit");
            }
            (Stage::DefenderLosses(left), Choice::Lose { unit }) => {
                *left -= 1;
                play.destroy(unit);
                play.mark("battle/defender-lost-a-unit");
            }
            (_, Choice::Retreat { unit, hex }) => {
                play.put(unit, Place::Hex(hex));
                play.set(unit, Status::Disorganised);
                play.mark("battle/retreated");
            }
            (_, Choice::Advance { unit }) => {
                self.enter(play, unit);
                play.mark("battle/advanced");
            }
            _ => return self.finish(play),
        }
        Flow::Continue
    }
}
