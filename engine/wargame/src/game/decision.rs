//! What a player can say: `{"by":"ardenia","do":"sail","to":"north-sea"}`.

use serde::{Deserialize, Serialize};

use super::{Action, Waypoint};
use crate::atlas::{Colour, CountryId, Hex, Kind, SeaId, Side, UnitId};
use crate::ferry::Order;
use crate::naval::{CombatType, Surprise};

/// A choice, and the major power that makes it (SQ3).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub(crate) by: CountryId,
    #[serde(flatten)]
    pub(crate) choice: Choice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
#[rustfmt::skip]
pub enum Choice {
    // In many phases.
    /// Ends the step, or declines what it offers.
    Done,
    /// Begins a unit's move, or adds a ship to a group.
    Pick { unit: UnitId },
    /// Abandons the move in progress.
    CallOff,
    /// Undoes a finished move of this phase.
    TakeBack { #[serde(rename = "move")] number: u16 },
    Place { unit: UnitId, hex: Hex },
    /// Names the unit that takes a loss.
    Lose { unit: UnitId },
    FightOn,
    Quit,

    // Before the action.
    Remove { unit: UnitId },
    Order { order: Order },
    ReRoll,
    MoveFirst { side: Side },
    DeclareWar { on: CountryId },
    GiveControl { to: CountryId },
    Act { action: Action },

    // Naval movement.
    Load { unit: UnitId, onto: UnitId },
    Unload { unit: UnitId, hex: Hex },
    /// Takes the default path to a destination.
    Sail { to: Waypoint },
    /// Takes one step of the player's own path.
    Steer { to: Waypoint },
    Stop { #[serde(rename = "box")] section: u8 },
    Dock,
    DropOff { unit: UnitId },
    Split { unit: UnitId },
    Continue,
    Intercept,
    FightThrough,

    // Naval combat.
    Fight { sea: SeaId },
    CommitSubmarines,
    Engage { #[serde(rename = "box")] section: u8 },
    Spend { on: Surprise },
    Choose { combat: CombatType },
    Hit { unit: UnitId },

    // Aircraft.
    Target { hex: Hex },
    Fly { unit: UnitId },
    Airlift { unit: UnitId, cargo: UnitId },
    Via { hex: Hex },
    Station { sea: SeaId, #[serde(rename = "box")] section: u8 },
    Land { unit: UnitId, hex: Hex },
    Board { unit: UnitId, carrier: UnitId },
    Raid { unit: UnitId, hex: Hex },

    // On land.
    Rail { to: Hex },
    March { to: Hex },
    Invade { unit: UnitId, hex: Hex },
    Attack { unit: UnitId, hex: Hex },
    Resolve { hex: Hex },
    Support { unit: UnitId },
    Retreat { unit: UnitId, hex: Hex },
    Advance { unit: UnitId },
    Reorganise { unit: UnitId },

    // The economy.
    LendResource { hex: Hex, to: CountryId },
    LendPoint { to: CountryId },
    /// Opens the plan of deliveries for changes.
    Revise,
    Withhold { resource: Hex, factory: Hex },
    Deliver { resource: Hex, factory: Hex },
    Repair { unit: UnitId },
    RepairFactory { hex: Hex, colour: Colour },
    RepairOil { hex: Hex },
    Build { kind: Kind, cost: u8 },
    BuildAhead { kind: Kind, cost: u8 },
    BuildFactory { hex: Hex },
    MoveFactory { from: Hex, colour: Colour, to: Hex },
    PlaceFactory { hex: Hex },
    Demolish { hex: Hex, colour: Colour },

    // Peace.
    Conquer { country: CountryId },
    Collaborate { country: CountryId },
    Liberate { country: CountryId },
    Surrender,
}
