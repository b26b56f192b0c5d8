//! The bot (AI1). It keeps nothing between decisions: each is worked out afresh from the game, and
//! picked from the question's own legal choices. It never calls off a move or takes one back.

mod air;
mod army;
mod battles;
mod convoys;
mod government;
mod loans;
mod navy;
mod outlook;
mod overseas;
mod posts;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::atlas::{CountryId, SeaId, Side};
use crate::game::{Choice, Decision, Dice, Game, Question, Unit};
use crate::parts::Frame;
use outlook::Outlook;

/// How much the bot likes a choice. Declining, where that is legal, scores 0.
type Score = i32;

/// What the bot would decide. The seed only picks among choices that it likes equally.
pub fn suggest(game: &Game, question: &Question, seed: u64) -> Option<Decision> {
    let power = question.decider;
    let side = game.side_of(power).unwrap_or(game.state.phasing);
    let bot = Bot {
        game,
        question,
        power,
        side,
        seed,
        outlook: OnceCell::new(),
        support_planes: OnceCell::new(),
        lanes: OnceCell::new(),
    };
    let considered = game.state.stack.last().and_then(|frame| bot.consider(frame));
    let choice = considered.or_else(|| bot.best(|choice| bot.rate_anywhere(choice)));
    choice.map(|choice| Decision { by: power, choice })
}

struct Bot<'a> {
    game: &'a Game,
    question: &'a Question,
    power: CountryId,
    side: Side,
    seed: u64,
    // Each of these is worked out only for a decision that needs it.
    outlook: OnceCell<Outlook<'a>>,
    support_planes: OnceCell<Vec<Unit<'a>>>,
    lanes: OnceCell<BTreeMap<SeaId, Score>>,
}

impl<'a> Bot<'a> {
    /// The choice in the routines for which the bot has a plan.
    fn consider(&self, frame: &Frame) -> Option<Choice> {
        match frame {
            Frame::Lending(_) => self.lend(),
            Frame::GiveOrders(giving) => self.give_orders(giving),
            Frame::ChooseAction(_) => self.choose_action(),
            Frame::NavalMovement(_) => self.pick_ship(),
            Frame::ReturnToBase(_) => self.pick_ship_to_return(),
            Frame::Voyage(voyage) => self.steer(voyage),
            Frame::NavalCombat(combat) => self.fight_at_sea(combat.sea),
            Frame::PickTarget(picking) => self.pick_target(picking.purpose),
            Frame::Mission(mission) => self.fly(mission),
            Frame::AirRebase(rebase) => self.rebase(rebase.picked),
            Frame::RailMovement(movement) => self.move_by_rail(movement.picked),
            Frame::LandMovement(movement) => self.move_army(movement.march),
            Frame::Unload(_) => self.unload(),
            Frame::Invasion(_) => self.invade(),
            Frame::DeclareAttacks(_) => self.declare_attack(),
            Frame::Support(support) => self.support(support.hex),
            Frame::Battle(battle) => self.settle_battle(battle.hex),
            Frame::Reorganise(_) => self.reorganise(),
            _ => None,
        }
    }

    /// The choices that mean the same in any routine. Others are made only if they must be.
    fn rate_anywhere(&self, choice: Choice) -> Option<Score> {
        let cost = |unit| Score::from(self.game.unit(unit).factors().cost);
        Some(match choice {
            Choice::Place { unit, hex } => self.rate_placement(self.game.unit(unit), hex),
            Choice::Land { unit, hex } => self.rate_landing(self.game.unit(unit), hex),
            Choice::Board { .. } => Score::MAX,
            Choice::Lose { unit } => -cost(unit),
            Choice::Hit { unit } if self.is_ours(self.game.unit(unit)) => -cost(unit),
            Choice::Hit { unit } => cost(unit),
            Choice::Fight { sea } => self.sea_margin(sea, &[]),
            Choice::MoveFirst { side } => (side == self.side).into(),
            Choice::ReRoll | Choice::FightOn | Choice::Raid { .. } => 1,
            other => self.rate_policy(other).unwrap_or(-1),
        })
    }

    /// The best of the legal choices that `rate` scores. `Done` scores 0, and wins a tie.
    fn best(&self, rate: impl Fn(Choice) -> Option<Score>) -> Option<Choice> {
        let mut dice = Dice::new(self.seed);
        let rated = self.question.choices().filter_map(|choice| match choice {
            Choice::CallOff | Choice::TakeBack { .. } => None,
            Choice::Done => Some(((0, u32::MAX), choice)),
            _ => Some(((rate(choice)?, dice.draw(u32::MAX - 1)), choice)),
        });
        rated.max_by_key(|&(rank, _)| rank).map(|(_, choice)| choice)
    }

    /// The best unit to pick, or `Done`.
    fn best_unit(&self, rate: impl Fn(Unit<'a>) -> Option<Score>) -> Option<Choice> {
        self.best(|choice| match choice {
            Choice::Pick { unit } => rate(self.game.unit(unit)),
            _ => None,
        })
    }

    fn outlook(&self) -> &Outlook<'a> {
        self.outlook.get_or_init(|| Outlook::new(self.game, self.power, self.side))
    }

    fn is_ours(&self, unit: Unit) -> bool {
        self.game.side_of(unit.country()) == Some(self.side)
    }

    /// The power's own units on the map.
    fn forces(&self) -> impl Iterator<Item = Unit<'a>> {
        let on_map = self.game.units().filter(|unit| unit.place.is_on_map());
        on_map.filter(|&unit| self.game.commands(self.power, unit))
    }
}

#[cfg(test)]
mod tests;
