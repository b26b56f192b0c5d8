//! Production planning: a power accepts or changes its plan of deliveries, and is paid (PR1, PR2).

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::network::{Network, Plan};
use super::{Factory, PRICES, factory, lending, resources};
use crate::atlas::{CountryId, Hex, Kind};
use crate::game::{Choice, Flow, Game, Part, Play, Question, Routine};
use crate::land::Front;

pub const PART: Part = Part {
    phases: &["production-planning/{review,withhold,deliver}"],
    marks: &["delivery/{by-rail,by-convoy,lent,withheld,chosen}"],
    ..Part::EMPTY
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Planning {
    power: CountryId,
    stage: Stage,
    plan: Plan,
}

/// Deliveries are taken out before any is put in, so a revision always comes to an end.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Draft,
    Review,
    Withhold,
    Deliver,
}

pub fn begin(play: &mut Play) {
    restart_factories(play);
    play.call_for_all(|power| Planning { power, stage: Stage::Draft, plan: Plan::new() });
}

/// FC6: an engineer puts a captured red factory to work, at no cost.
fn restart_factories(play: &mut Play) {
    for (hex, _) in factory::sites(play, Factory::awaits_engineer) {
        if has_engineer(play, hex) {
            play.state.economy.edit_factories(hex, |factories| {
                factories
                    .iter_mut()
                    .filter(|it| it.awaits_engineer())
                    .for_each(|it| it.unit = None);
            });
            factory::mark(play, "restarted");
        }
    }
}

/// How many resources the power's best plan would deliver now.
pub fn most_deliveries(game: &Game, power: CountryId) -> usize {
    Network::of(game, power).best_plan(game.atlas).values().map(Vec::len).sum()
}

pub(super) fn has_engineer(game: &Game, hex: Hex) -> bool {
    game.units_in(hex).any(|unit| unit.kind() == Kind::Engineer)
}

impl Network {
    /// Only the railways that a power can use.
    pub(super) fn rails_of(game: &Game, power: CountryId) -> Self {
        let front = Front::new(game, power);
        let rails = game.atlas.map.hexes().filter(|&hex| front.rail_passes(hex));
        Self { side: game.side_of(power), rails: rails.collect(), ..Self::default() }
    }

    fn of(game: &Game, power: CountryId) -> Self {
        let mut network = Self::rails_of(game, power);
        for &hex in &game.atlas.map.sites {
            if resources(game, hex) > 0 && lending::user(game, hex) == Some(power) {
                network.resources.insert(hex, resources(game, hex));
            }
        }
        for (&hex, factories) in &game.state.economy.factories {
            let working = factories.iter().filter(|factory| factory.works()).count() as u32;
            if working > 0 && game.power_holding(hex) == Some(power) {
                network.factories.insert(hex, working);
            }
        }
        for convoy in
            game.units().filter(|it| it.kind() == Kind::Convoy && game.commands(power, *it))
        {
            if let Some(sea) = convoy.place.sea() {
                *network.convoys.entry(sea).or_default() += u32::from(convoy.points());
            }
        }
        network
    }
}

impl Planning {
    fn spare(&self, game: &Game) -> Network {
        Network::of(game, self.power).after(&self.plan)
    }

    fn withholdings(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (&resource, deliveries) in &self.plan {
            let factories: BTreeSet<_> = deliveries.iter().map(|it| it.factory).collect();
            choices.extend(
                factories.into_iter().map(|factory| Choice::Withhold { resource, factory }),
            );
        }
        choices
    }

    fn deliveries(&self, game: &Game) -> Vec<Choice> {
        let spare = self.spare(game);
        let mut choices = Vec::new();
        for &resource in spare.resources.keys() {
            let factories = spare.factories.keys().copied();
            let in_reach =
                factories.filter(|&it| spare.delivery(game.atlas, resource, it).is_some());
            choices.extend(in_reach.map(|factory| Choice::Deliver { resource, factory }));
        }
        choices
    }

    fn withhold(&mut self, resource: Hex, factory: Hex) {
        let deliveries = self.plan.entry(resource).or_default();
        if let Some(position) = deliveries.iter().rposition(|it| it.factory == factory) {
            deliveries.remove(position);
        }
        self.plan.retain(|_, deliveries| !deliveries.is_empty());
    }

    fn carry_out(&self, play: &mut Play) -> Flow {
        for (&resource, deliveries) in &self.plan {
            for delivery in deliveries {
                play.state.economy.earn(self.power, PRICES.points_per_delivery.into());
                let by_rail = delivery.seas.is_empty();
                play.mark(if by_rail { "delivery/by-rail" } else { "delivery/by-convoy" });
            }
            if play.power_holding(resource) != Some(self.power) {
                play.mark("delivery/lent");
            }
        }
        Flow::Finished
    }
}

impl Routine for Planning {
    fn advance(&mut self, play: &mut Play) -> Flow {
        if let Stage::Draft = self.stage {
            self.plan = Network::of(play, self.power).best_plan(play.atlas);
            self.stage = Stage::Review;
        }
        Flow::Ask
    }

    fn ask(&self, game: &Game) -> Question {
        let (subphase, choices) = match self.stage {
            Stage::Draft | Stage::Review if self.plan.is_empty() => ("review", Vec::new()),
            Stage::Draft | Stage::Review => ("review", vec![Choice::Revise]),
            Stage::Withhold => ("withhold", self.withholdings()),
            Stage::Deliver => ("deliver", self.deliveries(game)),
        };
        Question::optional(format!("production-planning/{subphase}"), self.power).with(choices)
    }

    fn answer(&mut self, choice: Choice, play: &mut Play) -> Flow {
        match (choice, self.stage) {
            (Choice::Revise, _) => self.stage = Stage::Withhold,
            (Choice::Withhold { resource, factory }, _) => {
                self.withhold(resource, factory);
                play.mark("delivery/withheld");
            }
            (Choice::Deliver { resource, factory }, _) => {
                let delivery = self.spare(play).delivery(play.atlas, resource, factory);
                self.plan.entry(resource).or_default().extend(delivery);
                play.mark("delivery/chosen");
            }
            (_, Stage::Withhold) => self.stage = Stage::Deliver,
            _ => return self.carry_out(play),
        }
        Flow::Continue
    }
}
