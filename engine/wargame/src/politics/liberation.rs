//! A conquered country returns to the war (PO4).

use super::{Conquest, cede, collaboration, holdings};
use crate::atlas::{CountryId, Rank};
use crate::game::{Game, Place, Play, Ruling, require};

/// The conquered countries whose capital `power` has taken from the conqueror's side.
pub fn candidates(game: &Game, power: CountryId) -> impl Iterator<Item = (CountryId, Ruling)> {
    let countries = &game.atlas.map.countries;
    let conquests = game.state.politics.conquered.iter();
    let freed = conquests.filter(move |&(&country, conquest)| {
        countries[conquest.by].side() != countries[power].side()
            && !matches!(countries[country].rank, Rank::Government { .. } | Rank::Colony(_))
            && game.power_holding(countries[country].capital) == Some(power)
    });
    freed.map(|(&country, conquest)| {
        let is_later = conquest.date != Some(game.state.date);
        (country, require(is_later, "PO4: a liberation comes in a later turn than the conquest"))
    })
}

pub fn liberate(play: &mut Play, by: CountryId, territory: CountryId) {
    let map = &play.atlas.map;
    let country = map.countries[territory].sovereign();
    let was_out = !play.is_standing(country);
    play.state.politics.conquered.remove(&territory);
    if map.countries[country].rank == Rank::Minor {
        play.state.aligned.insert(country, by);
        play.mark("liberation/minor-country");
    } else {
        restore_power(play, by, country, territory);
        play.mark(if was_out { "liberation/major-power" } else { "liberation/home-country" });
    }
    let own = map.lands().filter(|(_, land)| map.countries[land.owner].sovereign() == country);
    let regained: Vec<_> =
        own.map(|(hex, _)| hex).filter(|&hex| play.is_friendly(hex, by)).collect();
    cede(play, regained, country);
    if was_out {
        let reserve = play.ids(|unit| unit.country() == country && unit.place == Place::Reserve);
        reserve.into_iter().step_by(2).for_each(|unit| play.put(unit, Place::Force));
    }
}

/// A power that was out of the game joins its liberator's wars.
fn restore_power(play: &mut Play, by: CountryId, power: CountryId, territory: CountryId) {
    if territory == power {
        play.state.politics.homes.remove(&power);
    } else if !play.is_standing(power) {
        play.state.politics.homes.insert(power, territory);
    }
    if play.state.aligned.remove(&power).is_some() {
        depose_government(play, by, power);
    }
    for enemy in play.all_powers() {
        if play.are_enemies(by, enemy) {
            play.declare_war(power, enemy);
        }
    }
}

fn depose_government(play: &mut Play, by: CountryId, power: CountryId) {
    for government in collaboration::governments(play, power) {
        let territory = holdings(play, government.id);
        cede(play, territory, power);
        play.state.aligned.remove(&government.id);
        let date = Some(play.state.date);
        play.state.politics.conquered.insert(government.id, Conquest { by, date });
        play.mark("liberation/government-deposed");
    }
}
