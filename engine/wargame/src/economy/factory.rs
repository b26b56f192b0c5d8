//! A factory, the unit that stands for it in a pool, and what capture and ruin do to both (FC).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::atlas::OptionalRule::{ConstructionEngineers, FactoryConstruction};
use crate::atlas::{Atlas, Colour, CountryId, FACTORIES_IN_A_HEX, Hex, Options};
use crate::game::{Game, Part, Place, Play};

/// Each mark ends with which of the two optional rules were on.
pub const PART: Part = Part {
    phases: &[],
    marks: &[
        "factory/{captured,recaptured}-{red,blue,green}/{plain,engineers,construction,both}",
        "factory/{moved-blue,moved-green,arrived-blue,placed}/{plain,engineers,construction,both}",
        "factory/restarted/{engineers,both}",
        "factory/bombed-{red,blue,green,captured-blue,captured-green}/{construction,both}",
        "factory/demolished-{blue,green}/{construction,both}",
        "factory/{repair-paid,repaired,repair-cut-short,taken-damaged}/{construction,both}",
        "factory/{built,arrived-green}/{construction,both}",
    ],
    invariants,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Factory {
    pub colour: Colour,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub damaged: bool,
    /// The pool that its unit is in. A factory with a unit does not work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<Place>,
}

impl Factory {
    pub fn new(colour: Colour) -> Self {
        Self { colour, damaged: false, unit: None }
    }

    pub fn ruined(colour: Colour) -> Self {
        Self { colour, damaged: true, unit: Some(Place::Repair) }
    }

    pub fn works(&self) -> bool {
        self.unit.is_none()
    }

    /// A blue or green one in enemy hands (FC5).
    pub fn is_seized(&self) -> bool {
        self.unit == Some(Place::Reserve)
    }

    pub fn awaits_repair(&self) -> bool {
        self.damaged && self.unit == Some(Place::Repair)
    }

    /// A red one that has changed hands (FC6).
    pub fn awaits_engineer(&self) -> bool {
        !self.damaged && self.unit == Some(Place::Repair)
    }
}

pub(super) fn at_start(atlas: &Atlas, options: Options) -> BTreeMap<Hex, Vec<Factory>> {
    let scenario = &atlas.scenario;
    let mut all: BTreeMap<Hex, Vec<Factory>> = BTreeMap::new();
    for (hex, land) in atlas.map.lands().filter(|(_, it)| !scenario.absent.contains(&it.owner)) {
        for colour in scenario.factories(&atlas.map, hex) {
            let seized =
                colour != Colour::Red && atlas.first_holder(hex) != atlas.first_side(land.owner);
            let unit = seized.then_some(Place::Reserve);
            all.entry(hex).or_default().push(Factory { unit, ..Factory::new(colour) });
        }
    }
    let damaged = scenario.damaged_factories.iter().filter(|_| options.has(FactoryConstruction));
    for &(hex, colour) in damaged {
        let mut here = all.get_mut(&hex).into_iter().flatten();
        if let Some(factory) = here.find(|it| it.colour == colour && !it.damaged) {
            *factory = Factory::ruined(colour);
        }
    }
    all
}

/// Whether a hex is out of the hands of the side that it first belonged to.
pub fn is_captured(game: &Game, hex: Hex) -> bool {
    game.controller(hex).is_some_and(|holder| is_captor(game, hex, holder))
}

/// Whether the hex would be captured in the hands of `holder`.
pub fn is_captor(game: &Game, hex: Hex, holder: CountryId) -> bool {
    let Some(owner) = game.atlas.map.land(hex).map(|land| land.owner) else { return false };
    let original = game.atlas.first_side(owner).or_else(|| game.side_of(owner));
    game.side_of(holder) != original
}

/// An undamaged factory as it would stand in this hex. Its captor can use only a red one (FC5).
pub(super) fn whole(game: &Game, hex: Hex, colour: Colour) -> Factory {
    let is_seized = colour != Colour::Red && is_captured(game, hex);
    Factory { unit: is_seized.then_some(Place::Reserve), ..Factory::new(colour) }
}

/// Settles the factories of a hex that has just passed from one side to the other (FC4 to FC6).
pub fn change_hands(play: &mut Play, hex: Hex) {
    let mut factories = play.state.economy.factories_in(hex).to_vec();
    let captured = is_captured(play, hex);
    let verb = if captured { "captured" } else { "recaptured" };
    for factory in &mut factories {
        let transition = match (factory.damaged, factory.unit) {
            (true, Some(Place::Production(_))) => "repair-cut-short".to_owned(),
            (true, _) => "taken-damaged".to_owned(),
            (false, _) => format!("{verb}-{}", factory.colour),
        };
        mark(play, &transition);
        factory.unit = match (factory.damaged, factory.colour) {
            (true, _) => Some(Place::Repair),
            (false, Colour::Red) => play.has(ConstructionEngineers).then_some(Place::Repair),
            (false, Colour::Blue | Colour::Green) => captured.then_some(Place::Reserve),
        };
    }
    play.state.economy.edit_factories(hex, |all| *all = factories);
}

/// Destroys the factory listed at `position`: green ones vanish, and the others are damaged (FC2).
pub(super) fn destroy(play: &mut Play, hex: Hex, position: usize) {
    play.state.economy.edit_factories(hex, |factories| match factories[position].colour {
        Colour::Green => _ = factories.remove(position),
        printed => factories[position] = Factory::ruined(printed),
    });
}

/// Each hex and colour, once, that has a factory which is `wanted`.
pub(super) fn sites(game: &Game, wanted: impl Fn(&Factory) -> bool) -> Vec<(Hex, Colour)> {
    let mut found = Vec::new();
    for (&hex, factories) in &game.state.economy.factories {
        found.extend(factories.iter().filter(|it| wanted(it)).map(|it| (hex, it.colour)));
    }
    found.dedup();
    found
}

/// Where a hex lists its first factory of this colour that is `wanted`.
pub(super) fn position(
    game: &Game,
    hex: Hex,
    colour: Colour,
    wanted: impl Fn(&Factory) -> bool,
) -> usize {
    let factories = game.state.economy.factories_in(hex);
    let found = factories.iter().position(|factory| factory.colour == colour && wanted(factory));
    found.expect("the choice came from `sites`")
}

pub(super) fn mark(play: &mut Play, transition: &str) {
    let rules = match (play.has(FactoryConstruction), play.has(ConstructionEngineers)) {
        (false, false) => "plain",
        (false, true) => "engineers",
        (true, false) => "construction",
        (true, true) => "both",
    };
    play.mark(format!("factory/{transition}/{rules}"));
}

fn invariants(game: &Game, found: &mut Vec<String>) {
    for (&hex, factories) in &game.state.economy.factories {
        if factories.len() > FACTORIES_IN_A_HEX || !factories.is_sorted_by_key(|it| it.colour) {
            found.push(format!("FC1: the factories in {hex} are too many, or out of order"));
        }
        for Factory { colour, .. } in factories.iter().filter(|it| !unit_agrees(game, hex, it)) {
            found.push(format!("FC: a {colour} factory in {hex} disagrees with its unit"));
        }
    }
}

fn unit_agrees(game: &Game, hex: Hex, factory: &Factory) -> bool {
    match (factory.damaged, factory.colour, factory.unit) {
        (true, Colour::Red | Colour::Blue, Some(Place::Repair | Place::Production(_))) => {
            game.has(FactoryConstruction)
        }
        (false, Colour::Red, Some(Place::Repair)) => game.has(ConstructionEngineers),
        (false, Colour::Blue | Colour::Green, Some(Place::Reserve)) => is_captured(game, hex),
        (false, Colour::Red, None) => true,
        (false, Colour::Blue | Colour::Green, None) => !is_captured(game, hex),
        _ => false,
    }
}
