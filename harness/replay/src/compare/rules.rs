//! Compare rules, and which of them apply at a path.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::json::pointer_segments;
use crate::observation::{COMPARED, SETS};

/// The `compare` table of an engine in `quiver.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RulesTable {
    pub ignore: Vec<String>,
    pub unordered: Vec<String>,
    pub keys: BTreeMap<String, String>,
    pub tolerance: BTreeMap<String, f64>,
}

#[derive(Debug, Clone)]
pub struct Rules {
    rules: Vec<Rule>,
    table: RulesTable,
}

#[derive(Debug, Clone)]
struct Rule {
    pattern: Vec<String>,
    effect: Effect,
}

#[derive(Debug, Clone)]
enum Effect {
    Ignore,
    Tolerance(f64),
    List(ListRule),
}

/// How the items of a list are paired. Where several rules name a list, the greatest wins.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ListRule {
    Set,
    Unordered,
    Keyed(String),
}

/// A segment that only a wildcard matches.
pub(super) const ANY_SEGMENT: &str = "\0";

impl Default for Rules {
    fn default() -> Self {
        let set =
            |name: &str| Rule { pattern: vec![name.into()], effect: Effect::List(ListRule::Set) };
        Self { rules: SETS.map(set).into(), table: RulesTable::default() }
    }
}

impl Rules {
    /// Checks a table. The error starts with the key at fault.
    pub fn new(table: RulesTable) -> Result<Self, String> {
        let mut rules = Self::default();
        for pattern in &table.ignore {
            rules.add("ignore", pattern, Effect::Ignore)?;
            if rules.root().enter("state").enter(ANY_SEGMENT).ignored {
                return Err(format!(
                    "ignore: {pattern:?} hides the whole state, so no case could fail. Name the fields to ignore"
                ));
            }
        }
        for pattern in &table.unordered {
            rules.add("unordered", pattern, Effect::List(ListRule::Unordered))?;
        }
        for (pattern, member) in &table.keys {
            rules.add("keys", pattern, Effect::List(ListRule::Keyed(member.clone())))?;
        }
        for (pattern, &amount) in &table.tolerance {
            if !(amount.is_finite() && amount >= 0.0) {
                return Err(format!(
                    "tolerance: {pattern:?} needs a finite amount of zero or more"
                ));
            }
            rules.add("tolerance", pattern, Effect::Tolerance(amount))?;
        }
        Ok(Self { table, ..rules })
    }

    pub fn table(&self) -> &RulesTable {
        &self.table
    }

    fn add(&mut self, key: &str, text: &str, effect: Effect) -> Result<(), String> {
        let known = |first: &str| COMPARED.contains(&first) || matches!(first, "*" | "**");
        let pattern =
            pointer_segments(text).filter(|pattern| known(&pattern[0])).ok_or_else(|| {
                format!(
                    "{key}: {text:?} names nothing that is compared. Start it with one of /{}",
                    COMPARED.join(", /")
                )
            })?;
        self.rules.push(Rule { pattern, effect });
        Ok(())
    }

    pub(super) fn root(&self) -> Scope<'_> {
        let mut scope = Scope::default();
        self.rules.iter().for_each(|rule| scope.reach(&rule.pattern, &rule.effect));
        scope
    }
}

/// The rules at one path: those in force, and those that may match further down.
#[derive(Clone, Default)]
pub(super) struct Scope<'r> {
    pub ignored: bool,
    /// Holds for every number at or below the path that a pattern names.
    pub tolerance: Option<f64>,
    pub list: Option<&'r ListRule>,
    pending: Vec<(&'r [String], &'r Effect)>,
}

impl<'r> Scope<'r> {
    pub fn enter(&self, segment: &str) -> Self {
        let mut inner =
            Self { ignored: self.ignored, tolerance: self.tolerance, ..Self::default() };
        for &(pattern, effect) in &self.pending {
            match pattern[0].as_str() {
                "**" => inner.reach(pattern, effect),
                name if name == "*" || name == segment => inner.reach(&pattern[1..], effect),
                _ => {}
            }
        }
        inner
    }

    fn reach(&mut self, rest: &'r [String], effect: &'r Effect) {
        let Some(next) = rest.first() else {
            return match effect {
                Effect::Ignore => self.ignored = true,
                Effect::Tolerance(amount) => self.tolerance = Some(*amount),
                Effect::List(rule) => self.list = self.list.max(Some(rule)),
            };
        };
        if !self.pending.iter().any(|(known, _)| std::ptr::eq(*known, rest)) {
            self.pending.push((rest, effect));
        }
        if next == "**" {
            self.reach(&rest[1..], effect);
        }
    }

    /// No rule applies here or below, so equality is all.
    pub fn is_plain(&self) -> bool {
        !self.ignored && self.tolerance.is_none() && self.list.is_none() && self.pending.is_empty()
    }

    pub fn may_name_an_index(&self) -> bool {
        self.pending.iter().any(|(pattern, _)| pattern[0].parse::<usize>().is_ok())
    }

    pub fn may_reach_keys(&self) -> bool {
        let keyed = |effect: &Effect| matches!(effect, Effect::List(ListRule::Keyed(_)));
        self.key().is_some() || self.pending.iter().any(|(_, effect)| keyed(effect))
    }

    /// The member by which this list's items are matched.
    pub fn key(&self) -> Option<&'r str> {
        if let Some(ListRule::Keyed(member)) = self.list { Some(member) } else { None }
    }
}
