//! The register of the game's parts: their frames, phases, marks and invariants.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::game::{Game, Part, Routine};
use crate::{air, economy, ferry, invariants, land, naval, politics, sequence};

/// In order of play.
const PARTS: &[Part] = &[
    sequence::placement::PART,
    economy::arrival::PART,
    economy::lending::PART,
    ferry::PART,
    sequence::initiative::PART,
    sequence::impulses::PART,
    sequence::war::PART,
    sequence::action::PART,
    air::port_attack::PART,
    air::naval_air::PART,
    naval::movement::PART,
    naval::transport::PART,
    naval::combat::PART,
    air::dogfight::PART,
    economy::bombing::PART,
    land::bombing::PART,
    land::rail::PART,
    economy::evacuation::PART,
    land::movement::PART,
    air::mission::PART,
    air::en_route::PART,
    air::landing::PART,
    naval::unload::PART,
    land::assault::PART,
    land::attack::PART,
    land::support::PART,
    land::battle::PART,
    air::rebase::PART,
    land::reorganise::PART,
    sequence::overstack::PART,
    naval::return_to_base::PART,
    economy::planning::PART,
    economy::production::PART,
    politics::peace::PART,
    politics::relocation::PART,
    economy::demolition::PART,
    economy::factory::PART,
    sequence::victory::PART,
    invariants::PART,
];

macro_rules! frames {
    ($($name:ident($routine:ty),)+) => {
        /// A routine in progress.
        #[derive(Debug, Clone, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Frame {
            $($name($routine),)+
        }

        impl Frame {
            pub fn routine(&self) -> &dyn Routine {
                match self {
                    $(Self::$name(routine) => routine,)+
                }
            }

            pub fn routine_mut(&mut self) -> &mut dyn Routine {
                match self {
                    $(Self::$name(routine) => routine,)+
                }
            }
        }

        $(impl From<$routine> for Frame {
            fn from(routine: $routine) -> Self {
                Self::$name(routine)
            }
        })+
    };
}

frames! {
    Sequence(sequence::Sequence),
    Placement(sequence::placement::Placement),
    RemoveAir(sequence::placement::RemoveAir),
    GiveOrders(ferry::GiveOrders),
    Initiative(sequence::initiative::Initiative),
    DeclareWar(sequence::war::DeclareWar),
    ChooseAction(sequence::action::ChooseAction),
    Overstack(sequence::overstack::Overstack),
    NavalMovement(naval::movement::NavalMovement),
    Voyage(naval::voyage::Voyage),
    PickArea(naval::combat::PickArea),
    NavalCombat(naval::combat::NavalCombat),
    HarbourSalvo(naval::salvo::HarbourSalvo),
    Unload(naval::unload::Unload),
    ReturnToBase(naval::return_to_base::ReturnToBase),
    PickTarget(air::mission::PickTarget),
    Mission(air::mission::Mission),
    Frogmen(air::port_attack::Frogmen),
    EnRoute(air::en_route::EnRoute),
    Landing(air::landing::Landing),
    NavalAir(air::naval_air::NavalAir),
    AirRebase(air::rebase::AirRebase),
    RailMovement(land::rail::RailMovement),
    LandMovement(land::movement::LandMovement),
    Invasion(land::assault::Invasion),
    DeclareAttacks(land::attack::DeclareAttacks),
    ResolveAttacks(land::attack::ResolveAttacks),
    Support(land::support::Support),
    Battle(land::battle::Battle),
    Reorganise(land::reorganise::Reorganise),
    Arrival(economy::arrival::Arrival),
    Lending(economy::lending::Lending),
    Evacuation(economy::evacuation::Evacuation),
    Planning(economy::planning::Planning),
    Production(economy::production::Production),
    Demolition(economy::demolition::Demolition),
    Peace(politics::peace::Peace),
    Relocation(politics::relocation::Relocation),
}

pub fn phases() -> Vec<String> {
    PARTS.iter().flat_map(|part| part.phases).flat_map(|pattern| expand(pattern)).collect()
}

pub fn marks() -> Vec<String> {
    PARTS.iter().flat_map(|part| part.marks).flat_map(|pattern| expand(pattern)).collect()
}

/// Coverage cannot ask for a case of a phase or mark that was left out of its part's list.
pub fn undeclared(phase: &str, reached: &[String]) -> Vec<String> {
    static PHASES: LazyLock<HashSet<String>> = LazyLock::new(|| phases().into_iter().collect());
    static MARKS: LazyLock<HashSet<String>> = LazyLock::new(|| marks().into_iter().collect());
    let phase = (!PHASES.contains(phase)).then(|| format!("the phase {phase} is not declared"));
    let marks = reached.iter().filter(|&mark| !MARKS.contains(mark));
    marks.map(|mark| format!("the mark {mark} is not declared")).chain(phase).collect()
}

pub fn violations(game: &Game) -> Vec<String> {
    let mut found = Vec::new();
    PARTS.iter().for_each(|part| (part.invariants)(game, &mut found));
    found
}

/// Spells out each `{one,other}` of a pattern, as a shell does.
fn expand(pattern: &str) -> Vec<String> {
    let parts =
        pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (words, tail))) = parts else { return vec![pattern.to_owned()] };
    words.split(',').flat_map(|word| expand(&format!("{head}{word}{tail}"))).collect()
}
