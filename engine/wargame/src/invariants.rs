//! The invariants that belong to no one part (IN).

use crate::game::{Game, Part, Place, Unit};

pub const PART: Part = Part { invariants, ..Part::EMPTY };

fn invariants(game: &Game, found: &mut Vec<String>) {
    for unit in game.units() {
        if let Some(fault) = misplacement(game, unit) {
            found.push(format!("SQ5: {} {fault} ({})", unit.id(), unit.place));
        }
    }
    for (power, budget) in &game.state.budgets {
        for (activity, _) in budget.left.iter().filter(|(_, left)| **left < 0) {
            found.push(format!("SQ4: the {activity} budget of {power} is below zero"));
        }
    }
}

/// What is wrong with where a unit is, if anything.
pub fn misplacement(game: &Game, unit: Unit) -> Option<&'static str> {
    let map = &game.atlas.map;
    match unit.place {
        Place::Hex(_) if unit.flew_from.is_some() => None,
        Place::Hex(hex) => match map.land(hex) {
            None => Some("is in a hex that is not land"),
            Some(land) if unit.is_ship() && land.port.is_none() => Some("is ashore without a port"),
            Some(_) => None,
        },
        Place::Sea(sea, _) if !map.seas.contains(sea) || !game.atlas.is_open(sea) => {
            Some("is in a sea area outside the scenario")
        }
        Place::Sea(..) if !unit.is_ship() && !unit.is_aircraft() => {
            Some("is at sea without a ship")
        }
        Place::Aboard(carrier) => {
            let is_afloat =
                game.atlas.units.contains(carrier) && game.unit(carrier).place.waypoint().is_some();
            (!is_afloat).then_some("is aboard something that is not on the map")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use quiver_protocol::Engine;

    use crate::Wargame;
    use crate::fixture::{Position, id};
    use crate::game::{Action, Activity, Status};
    use crate::sequence::action::ChooseAction;

    #[test]
    fn in_each_broken_invariant_is_reported() {
        let narrows = || Position::empty("skirmish");
        let overspent = narrows()
            .acting("ardia", Action::Pass)
            .with(|game| game.spend(id("ardia"), Activity::Attack));
        let broken = [
            (
                narrows().put("ard-inf1", "aboard ard-trs1"),
                "aboard something that is not on the map",
            ),
            (narrows().put("ard-inf1", "0000"), "not land"),
            (narrows().put("ard-ca1", "0404"), "ashore without a port"),
            (narrows().put("ard-inf1", "north-sound box 0"), "at sea without a ship"),
            (narrows().put("ard-ca1", "0302").put("ard-inf1", "aboard ard-ca1"), "over capacity"),
            (narrows().put("ard-ca1 ard-ca2 ard-ca3 ard-bb1", "0503"), "overstacked"),
            (
                narrows().put("ard-inf1", "0603").status("ard-inf1", Status::Assaulting),
                "in no attack",
            ),
            (overspent, "below zero"),
        ];
        for (position, fault) in broken {
            let found = position.begin(ChooseAction::new(id("ardia"))).engine.observe().violations;
            assert!(found.iter().any(|text| text.contains(fault)), "{fault}: {found:?}");
        }
        let found = Wargame::resume(narrows().game).observe().violations;
        assert_eq!(found, ["the game is unfinished, but nobody has anything to do"]);
    }

    #[test]
    fn in_an_undeclared_phase_or_mark_is_reported() {
        let marks = ["victory/draw", "victory/moral"].map(String::from);
        assert_eq!(
            crate::parts::undeclared("tea", &marks),
            ["the mark victory/moral is not declared", "the phase tea is not declared"]
        );
    }
}
