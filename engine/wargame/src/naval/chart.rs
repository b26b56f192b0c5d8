//! Default paths between sea areas and ports (NM4, NM5).

use std::collections::BTreeMap;

use crate::atlas::{CountryId, Hex, Kind, SeaId};
use crate::game::{Game, Status, Unit, Waypoint};

/// Whether this unit at sea could try to intercept ships of `mover`.
pub fn could_intercept(game: &Game, unit: Unit, mover: CountryId) -> bool {
    use Kind::*;
    let is_armed = matches!(unit.kind(), Carrier | Warship | Submarine | SubmarineHunter);
    (is_armed || unit.is_aircraft())
        && !unit.is(Status::Disorganised)
        && !unit.is(Status::Damaged)
        && game.are_enemies(unit.country(), mover)
}

/// The sea as one country's ships see it.
pub struct Chart<'a> {
    game: &'a Game,
    mover: CountryId,
    watched: Vec<SeaId>,
}

/// The sea areas entered on the way to somewhere. Each costs one of range and one movement point.
#[derive(Debug, Clone, Default)]
pub struct Path {
    pub seas: Vec<SeaId>,
    /// How many of them the enemy could intercept in.
    dangers: usize,
}

impl Path {
    /// Safety first, then cost.
    fn is_better_than(&self, other: Option<&Self>) -> bool {
        other
            .is_none_or(|other| (self.dangers, self.seas.len()) < (other.dangers, other.seas.len()))
    }
}

impl<'a> Chart<'a> {
    pub fn new(game: &'a Game, mover: CountryId) -> Self {
        let at_sea = game.units().filter_map(|unit| Some((unit, unit.place.sea()?)));
        let watchers = at_sea.filter(|&(unit, _)| could_intercept(game, unit, mover));
        Self { game, mover, watched: watchers.map(|(_, sea)| sea).collect() }
    }

    pub fn friendly_ports(&self, sea: SeaId) -> impl Iterator<Item = Hex> {
        let ports = self.game.atlas.map.seas[sea].ports.iter().copied();
        ports.filter(|&port| self.game.is_friendly(port, self.mover))
    }

    /// The open sea areas that can be entered from `from`.
    pub fn seas_next_to(&self, from: Waypoint) -> Vec<SeaId> {
        match from {
            Waypoint::Port(port) => self.game.atlas.seas_at(port).collect(),
            Waypoint::Sea(sea) => self.game.atlas.seas_beside(sea).collect(),
        }
    }

    /// The default path to every other sea area and friendly port that `reach` areas allow.
    pub fn paths(&self, from: Waypoint, reach: u8) -> BTreeMap<Waypoint, Path> {
        let mut best = BTreeMap::from([(from, Path::default())]);
        let mut frontier = vec![(from, Path::default())];
        // A longer path is worth going on with only while it is the safest yet to its end.
        for _ in 0..reach {
            for (end, path) in std::mem::take(&mut frontier) {
                for sea in self.seas_next_to(end) {
                    let longer = self.extend(&path, sea);
                    if longer.is_better_than(best.get(&Waypoint::Sea(sea))) {
                        best.insert(Waypoint::Sea(sea), longer.clone());
                        frontier.push((Waypoint::Sea(sea), longer));
                    }
                }
            }
        }
        self.add_ports(&mut best);
        best.remove(&from);
        best
    }

    fn extend(&self, path: &Path, sea: SeaId) -> Path {
        let dangers = path.dangers + usize::from(self.watched.contains(&sea));
        Path { seas: [&path.seas[..], &[sea]].concat(), dangers }
    }

    fn add_ports(&self, best: &mut BTreeMap<Waypoint, Path>) {
        for (end, path) in best.clone() {
            let Waypoint::Sea(sea) = end else { continue };
            for port in self.friendly_ports(sea).map(Waypoint::Port) {
                if path.is_better_than(best.get(&port)) {
                    best.insert(port, path.clone());
                }
            }
        }
    }
}
