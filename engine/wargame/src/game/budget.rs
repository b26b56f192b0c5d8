//! What a major power may still do in its impulse (SQ4).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Game, Ruling, TABLES, display_as_json, require};
use crate::atlas::CountryId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Pass,
    Naval,
    Air,
    Land,
    Combined,
}

impl Action {
    pub const ALL: [Self; 5] = [Self::Pass, Self::Naval, Self::Air, Self::Land, Self::Combined];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activity {
    NavalMove,
    AirMission,
    RailMove,
    LandMove,
    Attack,
}

display_as_json!(Action, Activity);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Budget {
    pub action: Action,
    /// An activity with no entry is not counted. Signed, so that overspending shows as a violation.
    pub left: BTreeMap<Activity, i8>,
}

impl Budget {
    pub fn of(action: Action) -> Self {
        Self { action, left: TABLES.budgets[&action].clone() }
    }
}

impl Game {
    /// The action that a power chose for this impulse. Powers that are not phasing pass.
    pub fn action(&self, power: CountryId) -> Action {
        self.state.budgets.get(&power).map_or(Action::Pass, |budget| budget.action)
    }

    pub fn can_afford(&self, power: CountryId, activity: Activity) -> Ruling {
        let allows = |budget: &Budget| budget.left.get(&activity).is_none_or(|&left| left > 0);
        let reason = match activity {
            Activity::NavalMove => "NM2: no naval move is left in the budget",
            Activity::AirMission => "SQ4: no air mission is left in the budget",
            Activity::RailMove => "SQ4: no rail move is left in the budget",
            Activity::LandMove => "SQ4: no land move is left in the budget",
            Activity::Attack => "SQ4: no attack is left in the budget",
        };
        require(self.state.budgets.get(&power).is_some_and(allows), reason)
    }

    pub fn spend(&mut self, power: CountryId, activity: Activity) {
        self.adjust_budget(power, activity, -1);
    }

    pub fn refund(&mut self, power: CountryId, activity: Activity) {
        self.adjust_budget(power, activity, 1);
    }

    fn adjust_budget(&mut self, power: CountryId, activity: Activity, change: i8) {
        let budget = self.state.budgets.get_mut(&power);
        if let Some(left) = budget.and_then(|budget| budget.left.get_mut(&activity)) {
            *left += change;
        }
    }
}
