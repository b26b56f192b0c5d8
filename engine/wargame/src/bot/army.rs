//! Where land units go: each move is the one that gains most over standing still.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::outlook::{Stance, strength};
use super::{Bot, Score};
use crate::atlas::{CountryId, Hex, Kind, UnitId};
use crate::game::{Choice, Unit};
use crate::land::Front;
use crate::land::movement::March;
use crate::land::rail;
use crate::route::{Route, Router};

/// What each hex nearer its goal is worth to a unit.
pub const PROGRESS: Score = 4;
/// How much further a manoeuvring unit will go for an objective that nobody defends.
const DETOUR: u32 = 4;
const OUT_OF_SUPPLY: Score = 40;
/// A move uses up budget, so it must gain more than this.
const LEAST_GAIN: Score = 1;

/// The army's plan for one decision.
pub struct Staff<'a, 'game> {
    bot: &'a Bot<'game>,
    fronts: BTreeMap<CountryId, Front<'a>>,
    /// The enemy-held hexes to gather against, and what each point of strength is worth there.
    targets: Vec<(Hex, Score)>,
    /// For each country, which cells its units may enter, as far as any route has asked.
    borders: BTreeMap<CountryId, Vec<OnceCell<bool>>>,
}

/// One way that a unit could move in this impulse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    spent: u8,
    /// Less what the hexes taken on the way are worth, so that the better way sorts first.
    forgone: Score,
    end: Hex,
    first_step: Option<Hex>,
}

impl<'game> Bot<'game> {
    pub(super) fn staff(&self) -> Staff<'_, 'game> {
        let troops: Vec<_> = self.forces().filter(|unit| unit.is_land()).collect();
        let fronts = Front::of_each(self.game, &troops);
        let unknown = |&country| (country, vec![OnceCell::new(); self.game.atlas.map.cell_count()]);
        let borders = fronts.keys().map(unknown).collect();
        Staff { bot: self, fronts, targets: self.choose_targets(), borders }
    }

    pub(super) fn move_army(&self, march: Option<March>) -> Option<Choice> {
        let staff = self.staff();
        let Some(march) = march else {
            return self.best_unit(|unit| staff.gain(unit).filter(|_| !self.awaits_airlift(unit)));
        };
        let gains = staff.steps(self.game.unit(march.unit), march.spent);
        self.best(|choice| match choice {
            Choice::March { to } => Some(gains.get(&to).copied().unwrap_or(Score::MIN)),
            _ => None,
        })
    }

    /// The unit that gains most takes the train first.
    pub(super) fn move_by_rail(&self, picked: Option<UnitId>) -> Option<Choice> {
        let staff = self.staff();
        let Some(unit) = picked else {
            return self.best_unit(|unit| staff.train(unit).map(|(gain, _)| gain));
        };
        let (_, to) = staff.train(self.game.unit(unit))?;
        self.best(|choice| (choice == Choice::Rail { to }).then_some(1))
    }
}

impl Staff<'_, '_> {
    /// The station nearest the unit's goal, and the movement points (PF4) that going there saves
    /// beyond what one march would.
    fn train(&self, unit: Unit) -> Option<(Score, Hex)> {
        let game = self.bot.game;
        let here = unit.place.hex().filter(|&hex| self.bot.is_free_to_leave(unit, hex))?;
        let goal = self.goal(unit, here, self.bot.outlook().stance(here))?;
        let stations = rail::stations(game, &self.fronts[&unit.country()], unit);
        let roomy = stations.filter(|&hex| self.bot.has_room(unit, hex));
        let station = roomy.min_by_key(|hex| hex.distance(goal))?;
        let cost = |from| {
            let route = self.route(unit, from, goal)?;
            Some(route.cost(game.atlas, unit.kind().mobility(), game.state.weather) as Score)
        };
        Some((cost(here)? - cost(station)? - Score::from(unit.factors().movement), station))
    }

    /// What the unit's best move would gain. Units under standing orders are left to them.
    pub fn gain(&self, unit: Unit) -> Option<Score> {
        if self.bot.game.state.orders.governs(unit.id()) {
            return None;
        }
        self.steps(unit, 0).into_values().max().map(|gain| gain - LEAST_GAIN)
    }

    /// For each next step, what the best move that begins with it gains over stopping here.
    fn steps(&self, unit: Unit, spent: u8) -> BTreeMap<Hex, Score> {
        let mut gains = BTreeMap::new();
        let Some(here) = unit.place.hex() else { return gains };
        let (stance, front) = (self.bot.outlook().stance(here), &self.fronts[&unit.country()]);
        let waypoint = self.waypoint(unit, here, stance);
        let rate = |hex: Hex| {
            let progress = waypoint.map_or(0, |waypoint| -(waypoint.distance(hex) as Score));
            self.rate_post(unit, hex, stance) + PROGRESS * progress
        };
        let cut_off = |hex| if front.is_supplied(hex) { 0 } else { OUT_OF_SUPPLY };
        let staying = rate(here) - cut_off(here);
        for way in self.ways(unit, here, spent) {
            let Some(step) = way.first_step else { continue };
            let gain = rate(way.end) - way.forgone - staying;
            let best = gains.entry(step).or_insert(0);
            // Tracing supply is slow, so it is left until it could matter.
            if gain > *best {
                *best = (gain - cut_off(way.end)).max(*best);
            }
        }
        gains
    }

    /// The quickest way to each hex that the unit can still reach, through hexes with room for it.
    fn ways(&self, unit: Unit, here: Hex, spent: u8) -> Vec<Way> {
        let (game, outlook) = (self.bot.game, self.bot.outlook());
        let (front, map) = (&self.fronts[&unit.country()], &game.atlas.map);
        let mut ways: Vec<Way> = Vec::new();
        let mut open = BTreeSet::from([Way { spent, forgone: 0, end: here, first_step: None }]);
        while let Some(way) = open.pop_first() {
            if ways.iter().any(|known| known.end == way.end) {
                continue;
            }
            ways.push(way);
            let is_stopped = way.spent > 0 && front.is_in_enemy_zone(way.end);
            for end in map.land_neighbours(way.end).filter(|_| !is_stopped) {
                let Some((from, to)) = map.land(way.end).zip(map.land(end)) else { continue };
                let cost =
                    game.atlas.rates.step(from, to, unit.kind().mobility(), game.state.weather);
                if (way.spent == 0 || way.spent + cost <= unit.factors().movement)
                    && !front.is_defended(end)
                    && self.bot.has_room(unit, end)
                    && front.may_cross(way.end, end).is_ok()
                {
                    let is_taken = game.is_hostile(end, unit.country());
                    open.insert(Way {
                        spent: way.spent + cost,
                        forgone: way.forgone - if is_taken { outlook.worth(end) } else { 0 },
                        end,
                        first_step: way.first_step.or(Some(end)),
                    });
                }
            }
        }
        ways
    }

    /// What it is worth to have the unit end its move in `hex`.
    fn rate_post(&self, unit: Unit, hex: Hex, stance: Stance) -> Score {
        let outlook = self.bot.outlook();
        let might = Score::from(unit.factors().strength);
        // A headquarters adds an odds column, which is worth a corps.
        let punch = if unit.kind() == Kind::Headquarters { 2 * might } else { might };
        let beside = self.targets.iter().filter(|(target, _)| target.distance(hex) == 1);
        let assault = beside.map(|(_, worth)| worth * punch).max().unwrap_or(0);
        let exposure = outlook.threat(hex, 1) - 2 * (might + strength(outlook.comrades(unit, hex)));
        let caution = match stance {
            Stance::Attack | Stance::Manoeuvre => 0,
            Stance::Defend => 1,
            Stance::Retreat => 3,
        };
        self.bot.garrison_worth(unit, hex) + assault - caution * exposure.max(0)
    }

    /// A hex a little over one move along the route (PF) to where the stance sends the unit.
    fn waypoint(&self, unit: Unit, here: Hex, stance: Stance) -> Option<Hex> {
        let goal = self.goal(unit, here, stance)?;
        let ahead = usize::from(unit.factors().movement) + 1;
        let route = self.route(unit, here, goal);
        Some(route.and_then(|route| route.hexes.get(ahead).copied()).unwrap_or(goal))
    }

    fn goal(&self, unit: Unit, here: Hex, stance: Stance) -> Option<Hex> {
        let (game, outlook) = (self.bot.game, self.bot.outlook());
        let router = Router::of(game.atlas);
        let on_foot = |hex: &Hex| router.landmass(*hex) == router.landmass(here);
        let sites = game.atlas.map.sites.iter().copied().filter(on_foot);
        let own = sites.filter(|&hex| game.is_friendly(hex, unit.country()));
        let near = |hex: &Hex| hex.distance(here);
        let weak = |hex: &Hex| near(hex) + DETOUR * u32::from(outlook.enemies.contains_key(hex));
        let prizes = outlook.prizes.iter().copied().filter(on_foot);
        match stance {
            _ if !self.bot.is_contested(here) => {
                own.filter(|&hex| self.bot.is_port(hex)).min_by_key(near)
            }
            Stance::Attack => prizes.min_by_key(near),
            Stance::Manoeuvre => prizes.min_by_key(weak),
            Stance::Defend => {
                own.filter(|&hex| self.bot.garrison_worth(unit, hex) > 0).min_by_key(near)
            }
            Stance::Retreat => own.filter(|&hex| outlook.threat(hex, 1) == 0).min_by_key(near),
        }
    }

    fn route(&self, unit: Unit, from: Hex, to: Hex) -> Option<Route> {
        let game = self.bot.game;
        let (front, borders) = (&self.fronts[&unit.country()], &self.borders[&unit.country()]);
        let is_open = |_, to| {
            let known = game.atlas.map.position(to).map(|position| &borders[position]);
            known.is_some_and(|known| *known.get_or_init(|| front.may_enter(to).is_ok()))
        };
        Router::of(game.atlas).route(from, to, &is_open)
    }
}
