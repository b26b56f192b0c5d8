//! Where aircraft go when they leave a fight. At sea this is the table of AR4.

use serde::Serialize;

use super::landing::Landing;
use crate::atlas::{Kind, UnitId};
use crate::game::{Caller, Play, display_as_json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    AirToAirAbort,
    SideQuitsAirToAir,
    AntiAircraftAbort,
    RoundEnds,
    SideQuitsCombat,
}

display_as_json!(Cause);

pub fn leave(play: &mut Play, caller: Caller, cause: Cause, planes: &[UnitId]) {
    let keeps_station =
        caller.is_at_sea() && matches!(cause, Cause::SideQuitsAirToAir | Cause::RoundEnds);
    let mut landing = Vec::new();
    for &plane in planes {
        let (column, lands) = match play.unit(plane).kind() {
            Kind::Carrier => ("temporary", false),
            Kind::CarrierPlane => ("carrier-plane", true),
            _ => ("land-based", !keeps_station),
        };
        if caller.is_at_sea() {
            play.mark(format!("leaving/{cause}/{column}"));
        }
        landing.extend(lands.then_some(plane));
    }
    play.call(Landing::new(caller, landing));
}
