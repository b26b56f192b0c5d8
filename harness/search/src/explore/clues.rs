//! The names in a destination, such as those of units and places. A decision that uses them is more
//! likely than another to lead there.

use std::collections::HashSet;

use super::route::mix;
use quiver_replay::Json;

#[derive(Debug, Clone, Default)]
pub(super) struct Clues(HashSet<u64>);

impl Clues {
    pub fn in_text(text: &str) -> Self {
        let mut clues = Self::default();
        clues.add_text(text);
        clues
    }

    pub fn add_text(&mut self, text: &str) {
        self.0.extend(names(text));
    }

    pub fn add_value(&mut self, value: &Json) {
        match value {
            Json::Array(items) => items.iter().for_each(|item| self.add_value(item)),
            Json::Object(members) => members.iter().for_each(|(name, member)| {
                self.add_text(name);
                self.add_value(member);
            }),
            other => self.add_text(&other.label()),
        }
    }

    /// How many times likelier than a decision with no clue in it this one should be.
    pub fn pull(&self, decision: &Json) -> f64 {
        const FOR_EACH: f64 = 6.0;
        const MOST_COUNTED: usize = 6;
        FOR_EACH.powi(self.count_in(decision).min(MOST_COUNTED) as i32)
    }

    fn count_in(&self, value: &Json) -> usize {
        let count = |text: &str| names(text).filter(|name| self.0.contains(name)).count();
        match value {
            Json::Array(items) => items.iter().map(|item| self.count_in(item)).sum(),
            Json::Object(members) => members.iter().map(|(_, member)| self.count_in(member)).sum(),
            Json::String(text) => count(text),
            other => count(&other.label()),
        }
    }
}

fn names(text: &str) -> impl Iterator<Item = u64> {
    let names = text.split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'));
    names.filter(|name| name.contains(char::is_alphanumeric)).map(|name| mix(0, name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use quiver_replay::json::strategies::json;

    #[test]
    fn each_name_that_a_decision_shares_pulls() {
        let clues = Clues::in_text(r#".state.units["red-inf1"].at == "0604""#);
        let pulls = [
            r#"{"unit":"red-inf2","to":"0503"}"#,
            r#"{"unit":"red-inf1","to":"0503"}"#,
            r#""red-inf1 - 0604""#,
        ];
        assert!(pulls.map(|decision| clues.pull(&json(decision))).is_sorted_by(|a, b| a < b));
    }
}
