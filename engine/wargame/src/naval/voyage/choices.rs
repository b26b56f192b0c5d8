//! What a moving group may do at each stage, and the rule against all that it may not.

use std::collections::BTreeMap;

use super::{Stage, Voyage};
use crate::atlas::{HIGHEST_BOX, Hex, Kind, Port, UnitId};
use crate::game::{Activity, Bar, Choice, Game, Question, Ruling, Status, Unit, Waypoint, require};
use crate::naval::chart::Chart;
use crate::naval::situation::Situation;
use crate::naval::transport;

const CLOSED_SEA: &str = "GE3: that sea area is closed in this scenario";
const OUT_OF_REACH: &str = "NM4: that is beyond the group's range or movement points";
const MUST_END_IN_PORT: &str = "NM1: this move must end in port";

impl Voyage {
    pub(super) fn question(&self, game: &Game) -> Question {
        let mut question = Question::new(self.situation.phase(self.subphase()), self.power);
        let list = &mut question;
        match &self.stage {
            Stage::Group => self.offer_ships(game, list),
            Stage::Load | Stage::Coast => {
                list.offer(Choice::Done);
                self.offer_cargo(game, list);
            }
            Stage::Course(costs) => self.offer_courses(game, costs, list),
            Stage::PortCall => self.offer_port_call(game, list),
            Stage::Box => self.offer_boxes(game, list),
            Stage::Interception => {
                let enemy = self.interceptor(game).map_or(self.power, |unit| game.owner(unit));
                return Question::optional(question.phase, enemy).with([Choice::Intercept]);
            }
            Stage::Intercepted => {
                list.offer(Choice::FightThrough);
                self.offer_boxes(game, list);
            }
            Stage::AfterInterception => {
                list.offer(Choice::Continue);
                self.offer_boxes(game, list);
                self.offer_splits(game, list);
            }
            Stage::UnderWay | Stage::FightingThrough => {}
        }
        question.rule(Choice::CallOff, self.may_call_off(game));
        question
    }

    fn subphase(&self) -> &'static str {
        match self.stage {
            Stage::Group => "group",
            Stage::Load => "load",
            Stage::Course(_) | Stage::UnderWay => "course",
            Stage::PortCall => "port-call",
            Stage::Box => "box",
            Stage::Coast => "coast",
            Stage::Interception => "interception",
            Stage::Intercepted | Stage::FightingThrough => "intercepted",
            Stage::AfterInterception => "after-interception",
        }
    }

    fn may_call_off(&self, game: &Game) -> Ruling {
        require(self.situation.is_voluntary(), "NM9: a forced move cannot be called off")?;
        match game.state.moves.last().and_then(|latest| latest.bar) {
            Some(Bar::DroppedOff) => Err("NM9: ships have been dropped off"),
            Some(Bar::Opposed) => Err("NM9: interception has become possible"),
            _ => Ok(()),
        }
    }

    fn offer_ships(&self, game: &Game, question: &mut Question) {
        question.offer(Choice::Done);
        let start = game.unit(self.ships[0]).place;
        let others = game.units().filter(|unit| unit.is_ship() && !self.ships.contains(&unit.id()));
        for ship in others.filter(|&ship| ship.place.is_on_map() && game.commands(self.power, ship))
        {
            let began_together = ship.place == start && !ship.is(Status::Moved);
            let is_able = self.situation == Situation::Return || ship.is_fresh();
            let ruling =
                require(began_together, "NM3: a group must have begun the impulse together")
                    .and(require(is_able, "NM3: that ship is disorganised"));
            question.rule(Choice::Pick { unit: ship.id() }, ruling);
        }
    }

    fn offer_cargo(&self, game: &Game, question: &mut Question) {
        let is_at_hand = |hex: Hex| match self.at {
            Waypoint::Port(port) => hex == port,
            Waypoint::Sea(sea) => game.atlas.seas_at(hex).any(|coast| coast == sea),
        };
        let waiting = game.units().filter(|&unit| {
            unit.kind().load().is_some()
                && unit.place.hex().is_some_and(is_at_hand)
                && game.commands(self.power, unit)
        });
        for unit in waiting {
            for ship in game.each(&self.ships) {
                let choice = Choice::Load { unit: unit.id(), onto: ship.id() };
                question.rule(choice, self.may_load(game, ship, unit));
            }
        }
    }

    fn may_load(&self, game: &Game, ship: Unit, unit: Unit) -> Ruling {
        let loads = self.stage == Stage::Coast || self.situation.loads_in_port();
        require(loads, "NM1: nothing is loaded in this kind of move")?;
        require(!unit.is(Status::Moved), "NM3: cargo must have begun the impulse where it loads")?;
        require(unit.is_fresh(), "NM3: disorganised units cannot be loaded")?;
        require(
            self.stage != Stage::Coast || unit.is_land(),
            "NM1: only land units load from a coast",
        )?;
        transport::may_carry(game, ship, unit)?;
        require(ship.kind() != Kind::Carrier, "TR3: planes do not board carriers in a naval move")
    }

    pub(super) fn may_end(&self, game: &Game, end: Waypoint) -> Ruling {
        match end {
            Waypoint::Sea(_) => require(self.situation.may_end_at_sea(), MUST_END_IN_PORT),
            Waypoint::Port(port) if self.situation == Situation::Recall => {
                require(game.is_collaborating(port), "PO3: the fleet goes to its new government")
            }
            Waypoint::Port(port) => self.may_dock(game, port, &self.ships),
        }
    }

    fn may_dock(&self, game: &Game, port: Hex, ships: &[UnitId]) -> Ruling {
        let is_minor = game.atlas.map.land(port).is_some_and(|land| land.port == Some(Port::Minor));
        let is_barred = self.situation == Situation::Return
            && is_minor
            && self.would_overstack(game, port, ships);
        require(!is_barred, "NM12: a minor port cannot be overstacked in return to base")
    }

    fn offer_courses(&self, game: &Game, costs: &BTreeMap<Waypoint, u8>, question: &mut Question) {
        let chart = Chart::new(game, self.flag(game));
        let map = &game.atlas.map;
        let seas = map.seas.ids().iter().copied();
        let mut ends: Vec<_> = seas.clone().map(Waypoint::Sea).collect();
        ends.extend(seas.flat_map(|sea| chart.friendly_ports(sea)).map(Waypoint::Port));
        ends.sort_unstable();
        ends.dedup();
        for to in ends.into_iter().filter(|&end| end != self.at) {
            let why_not = || is_open(game, to).and(self.may_end(game, to)).and(Err(OUT_OF_REACH));
            question.rule(
                Choice::Sail { to },
                if costs.contains_key(&to) { Ok(()) } else { why_not() },
            );
        }
        let (seas, ports) = match self.at {
            Waypoint::Sea(sea) => {
                (&map.seas[sea].adjacent[..], chart.friendly_ports(sea).collect())
            }
            Waypoint::Port(port) => {
                (map.land(port).map_or(&[][..], |land| &land.coasts), Vec::new())
            }
        };
        let steps = seas.iter().copied().map(Waypoint::Sea);
        for to in steps.chain(ports.into_iter().map(Waypoint::Port)) {
            question.rule(Choice::Steer { to }, self.may_steer(game, &chart, to));
        }
        if matches!(self.at, Waypoint::Sea(_)) {
            self.offer_boxes(game, question);
            self.offer_drop_offs(game, question);
        }
    }

    fn may_steer(&self, game: &Game, chart: &Chart, to: Waypoint) -> Ruling {
        require(self.situation.follows_a_path(), "NM1: this kind of move has no path to give")?;
        is_open(game, to)?;
        let cost = u8::from(matches!(to, Waypoint::Sea(_)));
        let reach = self.reach(game).checked_sub(cost).ok_or(OUT_OF_REACH)?;
        let may_end = |end| self.may_end(game, end).is_ok();
        let has_future = may_end(to) || chart.paths(to, reach).into_keys().any(may_end);
        require(has_future, "NM4: no port could be reached from there")
    }

    fn offer_port_call(&self, game: &Game, question: &mut Question) {
        question.rule(Choice::Dock, self.may_end(game, self.at));
        question.rule(Choice::Continue, require(!self.costs(game).is_empty(), OUT_OF_REACH));
        self.offer_cargo(game, question);
        self.offer_drop_offs(game, question);
    }

    fn offer_boxes(&self, game: &Game, question: &mut Question) {
        for section in 0..=HIGHEST_BOX {
            question.rule(Choice::Stop { section }, self.may_stop(game, section));
        }
    }

    fn may_stop(&self, game: &Game, section: u8) -> Ruling {
        match self.situation {
            Situation::FromPort => require(
                section <= self.highest_box(game, &self.ships),
                "NM4: too few movement points are left for that box",
            ),
            _ if self.stage == Stage::Intercepted => {
                require(section == 0, "NM8: a group that was bound for port stops in box 0")
            }
            Situation::ToPort if self.entered == 0 => require(
                Some(section) < game.unit(self.ships[0]).place.sea_box(),
                "NM1: ships that stay at sea can only move to a lower box",
            ),
            _ => Err(MUST_END_IN_PORT),
        }
    }

    fn offer_drop_offs(&self, game: &Game, question: &mut Question) {
        for &unit in &self.ships {
            let place_allows = match self.at {
                Waypoint::Port(port) => self.may_dock(game, port, &[unit]),
                Waypoint::Sea(_) => require(
                    self.situation.drops_off_at_sea(),
                    "NM1: only a move from port drops ships off at sea",
                ),
            };
            question.rule(Choice::DropOff { unit }, place_allows.and(self.may_part(game)));
        }
    }

    fn offer_splits(&self, game: &Game, question: &mut Question) {
        for &unit in &self.ships {
            let is_paid_for = !self.detached.is_empty() && self.ships.len() > 1;
            let ruling = if is_paid_for { Ok(()) } else { self.may_part(game) };
            question.rule(Choice::Split { unit }, ruling);
        }
    }

    fn may_part(&self, game: &Game) -> Ruling {
        require(self.ships.len() > 1, "NM7: the last ship cannot leave its group")?;
        if self.situation.is_budgeted() {
            game.can_afford(self.power, Activity::NavalMove)?;
        }
        Ok(())
    }
}

fn is_open(game: &Game, waypoint: Waypoint) -> Ruling {
    let is_open = match waypoint {
        Waypoint::Sea(sea) => game.atlas.is_open(sea),
        Waypoint::Port(port) => game.atlas.seas_at(port).next().is_some(),
    };
    require(is_open, CLOSED_SEA)
}
