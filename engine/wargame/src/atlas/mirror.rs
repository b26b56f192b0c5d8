//! The half turn that swaps the sides of a symmetric scenario. Each mapping is its own inverse.

use super::{Atlas, CountryId, Hex, SeaId, UnitId};

impl Atlas {
    /// A half turn keeps neighbours together only if the map has an even number of rows.
    pub fn mirror_hex(&self, hex: Hex) -> Hex {
        match self.map.position(hex) {
            Some(_) => Hex::new(self.map.columns - 1 - hex.column, self.map.rows - 1 - hex.row),
            None => hex,
        }
    }

    pub fn mirror_country(&self, country: CountryId) -> CountryId {
        self.scenario.mirror.as_ref().map_or(country, |mirror| swap(&mirror.countries, country))
    }

    pub fn mirror_sea(&self, sea: SeaId) -> SeaId {
        self.scenario.mirror.as_ref().map_or(sea, |mirror| swap(&mirror.seas, sea))
    }

    pub fn mirror_unit(&self, unit: UnitId) -> UnitId {
        let pairs = self.scenario.mirror.iter().flat_map(|mirror| &mirror.unit_prefixes);
        let twin =
            pairs.flat_map(|(one, other)| [(one, other), (other, one)]).find_map(|(from, to)| {
                format!("{to}{}", unit.as_str().strip_prefix(from.as_str())?).parse().ok()
            });
        twin.unwrap_or(unit)
    }
}

fn swap<Id: Copy + Eq>(pairs: &[(Id, Id)], id: Id) -> Id {
    let mut both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    both_ways.find(|&(from, _)| from == id).map_or(id, |(_, to)| to)
}
