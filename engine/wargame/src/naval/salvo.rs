//! Fire at ships: how many hits, who takes each, and what it does (NC4).

use serde::{Deserialize, Serialize};

use super::transport;
use crate::atlas::{CountryId, Hex, UnitId};
use crate::game::{Caller, Choice, Flow, Game, Play, Question, Routine, Status, TABLES};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Salvo {
    firer: CountryId,
    targets: Vec<UnitId>,
    hits: u8,
    /// How many of the hits the firer assigns. The owner assigns the rest.
    picks: u8,
}

impl Salvo {
    /// Rolls for the hits that this much fire scores.
    pub fn fire(play: &mut Play, firer: CountryId, fire: i32, targets: Vec<UnitId>) -> Self {
        let table = &TABLES.sea;
        let can_hit = fire > 0 && !targets.is_empty();
        let total = if can_hit { fire + i32::from(play.roll("fire", 6)) } else { 0 };
        let hits = (total / table.fire_per_hit).min(table.most_hits) as u8;
        Self { firer, targets, hits, picks: 0 }
    }

    pub fn picking(self, picks: u8) -> Self {
        Self { picks, ..self }
    }

    pub fn is_spent(&self) -> bool {
        self.hits == 0 || self.targets.is_empty()
    }

    pub fn ask(&self, game: &Game, caller: Caller) -> Question {
        let owner = game.each(&self.targets).next().map(|ship| game.owner(ship));
        let decider = owner.filter(|_| self.picks == 0).unwrap_or(self.firer);
        Question::new(caller.phase("results"), decider)
            .with(self.targets.iter().map(|&unit| Choice::Hit { unit }))
            .unless_forced()
    }

    /// Rolls for one hit, and says whether the ship is still afloat. If so it must abort.
    pub fn hit(&mut self, play: &mut Play, ship: UnitId) -> bool {
        self.hits -= 1;
        self.picks = self.picks.saturating_sub(1);
        let excess = play.roll("damage", 10).saturating_sub(play.unit(ship).factors().defence);
        let was_damaged = play.unit(ship).is(Status::Damaged);
        if excess > TABLES.sea.sinking_margin || (excess > 0 && was_damaged) {
            play.destroy(ship);
            play.mark("ship/destroyed");
            self.targets.retain(|&target| target != ship);
            return false;
        }
        if excess > 0 {
            play.set(ship, Status::Damaged);
        }
        play.mark(if excess > 0 { "ship/damaged" } else { "ship/aborted" });
        true
    }
}

/// A salvo at ships in port, which have nowhere to abort to: they are disorganised instead.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HarbourSalvo {
    pub port: Hex,
    pub salvo: Salvo,
}

impl Routine for HarbourSalvo {
    fn advance(&mut self, play: &mut Play) -> Flow {
        if !self.salvo.is_spent() {
            return Flow::Ask;
        }
        for &ship in &self.salvo.targets {
            if play.unit(ship).is(Status::Damaged) {
                transport::dock(play, ship, self.port);
            }
        }
        Flow::Finished
    }

    fn ask(&self, game: &Game) -> Question {
        self.salvo.ask(game, Caller::PortAttack)
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        if let Choice::Hit { unit } = choice
            && self.salvo.hit(play, unit)
        {
            play.set(unit, Status::Disorganised);
        }
        Flow::Continue
    }
}
