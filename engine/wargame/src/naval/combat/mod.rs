//! Naval combat (NC1): one routine for the combat phase and for interceptions.

mod area;
mod fire;
mod search;
mod surprise;

use serde::{Deserialize, Serialize};

pub use area::{PickArea, begin};
pub use fire::CombatType;
pub use surprise::Surprise;

use super::salvo::Salvo;
use super::situation::Situation;
use super::voyage::Voyage;
use crate::air::dogfight::Dogfight;
use crate::air::flak::Flak;
use crate::air::leaving::{self, Cause};
use crate::atlas::{CountryId, Kind, SeaId, Side, UnitId};
use crate::game::{Caller, Choice, Flow, Game, Part, Play, Question, Routine, Unit};
use search::Search;
use surprise::Advantage;

pub const PART: Part = Part {
    phases: &[
        "naval-combat/area",
        "{naval-combat,interception-combat}/{commit-aircraft,commit-submarines,search,surprise,type,air-to-air,anti-aircraft,results,abort,return-aircraft}",
        "naval-abort/{course,port-call,interception,intercepted,after-interception}",
    ],
    marks: &[
        "search/{both-fail,one-finds,both-find}",
        "surprise/{avoid,choose-type,raise-fire,lower-fire,pick-target}",
        "naval-combat/{air,surface,submarine,aircraft-committed,side-quits,another-round}",
        "ship/{destroyed,damaged,aborted}",
    ],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NavalCombat {
    caller: Caller,
    pub sea: SeaId,
    /// The side that began the combat. It goes first in every stage.
    active: Side,
    number: u16,
    stage: Stage,
    round: Round,
}

/// What is forgotten when a round ends.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Round {
    /// The sides that committed their submarines.
    submarines: Vec<Side>,
    /// The units of both sides in the boxes that fight.
    engaged: Vec<UnitId>,
    advantage: Option<Advantage>,
    /// The aircraft still in the fight. A carrier stands for its temporary plane.
    aloft: Vec<UnitId>,
    /// The ships that go home when the round ends.
    aborting: Vec<UnitId>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    CommitAircraft(Side),
    CommitSubmarines(Side),
    Search(Search),
    Surprise,
    Type(Side),
    AirToAir(Dogfight),
    AntiAircraft(Vec<Flak>),
    Results(Vec<Salvo>),
    Abort(Side),
    NextRound,
}

impl NavalCombat {
    pub fn new(caller: Caller, sea: SeaId, active: Side) -> Self {
        let stage = Stage::CommitAircraft(active);
        Self { caller, sea, active, number: 1, stage, round: Round::default() }
    }

    fn sides(&self) -> [Side; 2] {
        [self.active, self.active.enemy()]
    }

    /// A side's units in the area that have an enemy there.
    fn present<'a>(&self, game: &'a Game, side: Side) -> Vec<Unit<'a>> {
        area::belligerents(game, self.sea, side)
    }

    /// A side's units in the fight that are still afloat or aloft.
    fn engaged<'a>(&'a self, game: &'a Game, side: Side) -> impl Iterator<Item = Unit<'a>> {
        game.each(&self.round.engaged).filter(move |unit| {
            unit.place.sea() == Some(self.sea) && game.side_of(unit.country()) == Some(side)
        })
    }

    /// The owner of a side's first unit in the area decides for all of them (SQ3).
    fn commander(&self, game: &Game, side: Side) -> CountryId {
        self.present(game, side).first().map_or_else(|| game.leader(side), |&unit| game.owner(unit))
    }

    fn optional(&self, game: &Game, subphase: &str, side: Side) -> Question {
        Question::optional(self.caller.phase(subphase), self.commander(game, side))
    }

    fn ask_submarines(&self, game: &Game, side: Side) -> Question {
        let has_any = self.present(game, side).iter().any(|unit| unit.kind() == Kind::Submarine);
        self.optional(game, "commit-submarines", side)
            .with(has_any.then_some(Choice::CommitSubmarines))
    }

    fn ask_abort(&self, game: &Game, side: Side) -> Question {
        let can_stay =
            self.engaged(game, side).any(|unit| !self.round.aborting.contains(&unit.id()));
        Question::new(self.caller.phase("abort"), self.commander(game, side))
            .with([Choice::FightOn])
            .with(can_stay.then_some(Choice::Quit))
            .unless_forced()
    }

    /// The side's aircraft leave first, so that carrier planes go home with their carriers (AR4).
    fn quit(&mut self, play: &mut Play, side: Side) {
        play.mark("naval-combat/side-quits");
        let (mut planes, ships): (Vec<_>, Vec<_>) =
            self.engaged(play, side).map(Unit::id).partition(|&id| play.unit(id).is_aircraft());
        let is_own = |plane: &mut UnitId| play.side_of(play.unit(*plane).country()) == Some(side);
        planes.extend(self.round.aloft.extract_if(.., is_own));
        planes.sort_unstable();
        planes.dedup();
        leaving::leave(play, self.caller, Cause::SideQuitsCombat, &planes);
        ships.into_iter().for_each(|ship| self.abort(ship));
    }

    fn abort(&mut self, ship: UnitId) {
        if !self.round.aborting.contains(&ship) {
            self.round.aborting.push(ship);
        }
    }

    fn end_round(&mut self, play: &mut Play) {
        let round = std::mem::take(&mut self.round);
        leaving::leave(play, self.caller, Cause::RoundEnds, &round.aloft);
        Voyage::force(play, Situation::Abort, &round.aborting, Some(self.caller));
        self.stage = Stage::NextRound;
    }

    fn next_round(&mut self, play: &mut Play) -> Flow {
        if self.sides().iter().any(|&side| self.present(play, side).is_empty()) {
            return Flow::Finished;
        }
        play.mark("naval-combat/another-round");
        self.number = self.number.saturating_add(1);
        self.stage = Stage::CommitAircraft(self.active);
        Flow::Continue
    }

    /// Moves on when a side has had its say.
    fn end_stage(&mut self, play: &mut Play) -> Flow {
        let [first, second] = self.sides();
        self.stage = match self.stage {
            Stage::CommitAircraft(side) if side == first => Stage::CommitAircraft(second),
            Stage::CommitAircraft(_) => Stage::CommitSubmarines(first),
            Stage::CommitSubmarines(side) if side == first => Stage::CommitSubmarines(second),
            Stage::CommitSubmarines(_) => return self.search(play),
            Stage::Search(_) => return self.engage(play),
            Stage::Surprise => Stage::Type(first),
            Stage::Abort(side) if side == first => Stage::Abort(second),
            _ => {
                self.end_round(play);
                return Flow::Continue;
            }
        };
        Flow::Continue
    }
}

impl Routine for NavalCombat {
    fn advance(&mut self, play: &mut Play) -> Flow {
        match &mut self.stage {
            Stage::AirToAir(dogfight) => match dogfight.advance(play) {
                Flow::Finished => {
                    self.round.aloft = dogfight.survivors();
                    self.open_flak(play);
                }
                flow => return flow,
            },
            Stage::AntiAircraft(flak) if flak.is_empty() => self.strike(play),
            Stage::Results(salvos) => {
                salvos.retain(|salvo| !salvo.is_spent());
                if !salvos.is_empty() {
                    return Flow::Ask;
                }
                self.stage = Stage::Abort(self.active);
            }
            Stage::NextRound => return self.next_round(play),
            _ => return Flow::Ask,
        }
        Flow::Continue
    }

    fn ask(&self, game: &Game) -> Question {
        match &self.stage {
            Stage::CommitAircraft(side) => self.ask_aircraft(game, *side),
            Stage::CommitSubmarines(side) => self.ask_submarines(game, *side),
            Stage::Search(search) => self.ask_boxes(game, search),
            Stage::Surprise => self.ask_surprise(game),
            Stage::Type(side) => self.ask_type(game, *side),
            Stage::AirToAir(dogfight) => dogfight.ask(),
            Stage::AntiAircraft(flak) => flak[0].ask(game, self.caller),
            Stage::Results(salvos) => salvos[0].ask(game, self.caller),
            Stage::Abort(side) => self.ask_abort(game, *side),
            Stage::NextRound => self.optional(game, "abort", self.active),
        }
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (&mut self.stage, choice) {
            (Stage::CommitAircraft(_), Choice::Fly { unit }) => self.commit_aircraft(play, unit),
            (Stage::CommitSubmarines(side), Choice::CommitSubmarines) => {
                self.round.submarines.push(*side);
                return self.end_stage(play);
            }
            (Stage::Search(search), Choice::Engage { section }) => search.boxes.push(section),
            (Stage::Surprise, Choice::Spend { on }) => self.spend_surprise(play, on),
            (Stage::Type(_), Choice::Choose { combat }) => self.fight(play, combat),
            (Stage::AirToAir(dogfight), _) => dogfight.answer(choice, play),
            (Stage::AntiAircraft(flak), Choice::Lose { unit }) => {
                flak.remove(0).strike(play, self.caller, unit);
                self.round.aloft.retain(|&plane| plane != unit);
            }
            (Stage::Results(salvos), Choice::Hit { unit }) => {
                if salvos[0].hit(play, unit) {
                    self.abort(unit);
                }
            }
            (&mut Stage::Abort(side), Choice::Quit) => {
                self.quit(play, side);
                return self.end_stage(play);
            }
            _ => return self.end_stage(play),
        }
        Flow::Continue
    }
}
