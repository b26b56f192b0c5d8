//! The sequence of play, as three tables, and the steps that are neither sea, air nor land.

pub mod action;
pub mod impulses;
pub mod initiative;
pub mod overstack;
pub mod placement;
#[cfg(test)]
mod tests;
pub mod victory;
pub mod war;

use serde::{Deserialize, Serialize};

use crate::air::mission::{self, Purpose};
use crate::air::{naval_air::NavalAir, port_attack::Frogmen, rebase::AirRebase};
use crate::economy::{
    arrival, demolition::Demolition, evacuation::Evacuation, lending, planning,
    production::Production,
};
use crate::ferry::{self, GiveOrders};
use crate::game::{Choice, Flow, Game, Play, Question, Routine};
use crate::land::{
    assault::Invasion, attack, movement::LandMovement, rail::RailMovement, reorganise::Reorganise,
};
use crate::naval::{combat, movement::NavalMovement, return_to_base, unload::Unload};
use crate::politics::peace;

/// A step's name, as saves hold it, and what begins it.
type Step = (&'static str, fn(&mut Play));

const GAME: &[Step] =
    &[("setup", placement::set_up), ("turns", |play| play.call(Sequence::turn()))];

const TURN: &[Step] = &[
    ("reinforcement", placement::reinforce),
    ("factory-arrival", arrival::begin),
    ("lending", lending::begin),
    ("orders", GiveOrders::begin),
    ("initiative", initiative::roll),
    ("impulses", |play| play.call(Sequence::impulse())),
    ("return-to-base", return_to_base::begin),
    ("final-reorganisation", impulses::reorganise_all),
    ("production-planning", planning::begin),
    ("production", |play| play.call_for_all(Production::new)),
    ("peace", peace::begin),
    ("factory-destruction", |play| play.call_for_all(Demolition::new)),
    ("victory", victory::check),
];

const IMPULSE: &[Step] = &[
    ("weather", impulses::begin),
    ("declare-war", |play| play.call_for_phasing(war::DeclareWar::new)),
    ("review-orders", ferry::review),
    ("choose-action", |play| play.call_for_phasing(action::ChooseAction::new)),
    ("port-attack", |play| mission::begin(play, Purpose::PortAttack)),
    ("frogmen", |play| play.call_for_phasing(Frogmen::new)),
    ("naval-air", |play| play.call_for_phasing(NavalAir::new)),
    ("naval-movement", |play| play.call_for_phasing(NavalMovement::new)),
    ("naval-combat", combat::begin),
    ("strategic-bombing", |play| mission::begin(play, Purpose::StrategicBombing)),
    ("carpet-bombing", |play| mission::begin(play, Purpose::CarpetBombing)),
    ("ground-strike", |play| mission::begin(play, Purpose::GroundStrike)),
    ("rail-movement", |play| play.call_for_phasing(RailMovement::new)),
    ("factory-movement", |play| play.call_for_phasing(Evacuation::new)),
    ("land-movement", |play| play.call_for_phasing(LandMovement::new)),
    ("air-transport", |play| mission::begin(play, Purpose::AirTransport)),
    ("unload", |play| play.call_for_phasing(Unload::new)),
    ("invasion", |play| play.call_for_phasing(Invasion::new)),
    ("paradrop", |play| mission::begin(play, Purpose::Paradrop)),
    ("land-combat", attack::begin),
    ("air-rebase", |play| play.call_for_phasing(AirRebase::new)),
    ("reorganise", |play| play.call_for_phasing(Reorganise::new)),
];

/// Works through one of the tables. It never asks anything itself.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sequence {
    of: Level,
    /// The step in progress. A name, so that new steps can be added without breaking saves.
    step: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Level {
    Game,
    Turn,
    Impulse,
}

impl Sequence {
    pub fn game() -> Self {
        Self { of: Level::Game, step: None }
    }

    pub fn turn() -> Self {
        Self { of: Level::Turn, step: None }
    }

    pub fn impulse() -> Self {
        Self { of: Level::Impulse, step: None }
    }

    fn next_step(&self) -> Option<&'static Step> {
        let steps = match self.of {
            Level::Game => GAME,
            Level::Turn => TURN,
            Level::Impulse => IMPULSE,
        };
        match &self.step {
            None => steps.first(),
            Some(current) => steps.iter().skip_while(|(name, _)| name != current).nth(1),
        }
    }

    /// After the last step: turns repeat until the game is won, impulses until the turn ends.
    fn repeat(&mut self, play: &mut Play) -> Flow {
        self.step = None;
        match self.of {
            Level::Game => Flow::Finished,
            Level::Turn => {
                play.state.date = play.state.date.after(1);
                play.state.impulse = 0;
                Flow::Continue
            }
            Level::Impulse => impulses::end(play),
        }
    }
}

impl Routine for Sequence {
    fn advance(&mut self, play: &mut Play) -> Flow {
        play.state.moves.clear();
        play.count_stacks();
        if !play.state.overstacked.is_empty() {
            play.call(overstack::Overstack {});
            return Flow::Continue;
        }
        let Some(&(name, begin)) = self.next_step() else { return self.repeat(play) };
        self.step = Some(name.to_owned());
        begin(play);
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        Question::new("sequence", game.leader(game.state.phasing))
    }

    fn answer(&mut self, _: Choice, _: &mut Play) -> Flow {
        Flow::Continue
    }
}
