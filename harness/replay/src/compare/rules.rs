//! Compare rules, and which of them apply at a path.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Mask, Tolerance};
use crate::Json;
use crate::json::pointer_segments;
use crate::observation::{COMPARED, SETS};
use crate::paths::{Matcher, is_wildcard, matches};
use crate::shapes::IdRules;

/// The `compare` table of an engine in `quiver.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RulesTable {
    pub ignore: Vec<String>,
    pub unordered: Vec<String>,
    pub keys: BTreeMap<String, String>,
    pub tolerance: BTreeMap<String, Tolerance>,
    pub ids: Vec<String>,
    pub mask: BTreeMap<String, Mask>,
}

#[derive(Debug, Clone)]
pub struct Rules {
    rules: Vec<Rule>,
    /// Patterns whose last segment stands for an id. They bear on causes, and on no verdict.
    ids: Vec<Vec<String>>,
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
    Tolerance(Tolerance),
    Mask(Mask),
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
        Self { rules: SETS.map(set).into(), ids: Vec::new(), table: RulesTable::default() }
    }
}

impl IdRules for Rules {
    fn declares_id(&self, path: &[String]) -> bool {
        self.ids.iter().any(|pattern| matches(pattern, path))
    }

    fn key_of(&self, item: &Json) -> Option<String> {
        self.table().keys.values().find_map(|key| item.get(key)).map(Json::label)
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
            rules.add("tolerance", pattern, Effect::Tolerance(amount))?;
        }
        for (pattern, mask) in &table.mask {
            rules.add("mask", pattern, Effect::Mask(mask.clone()))?;
            if rules.root().enter("state").enter(ANY_SEGMENT).masks.iter().any(|it| it.hides_all())
            {
                return Err(format!(
                    "mask: {pattern:?} hides every text of the state. Match only the part that varies"
                ));
            }
        }
        for text in &table.ids {
            let mut pattern = parse("ids", text)?;
            if pattern.last().is_some_and(|last| last != "*") {
                pattern.push("*".into());
            }
            let stars = (1..=pattern.len()).filter(|&end| pattern[end - 1] == "*");
            rules.ids.extend(stars.map(|end| pattern[..end].to_vec()));
        }
        Ok(Self { table, ..rules })
    }

    pub fn table(&self) -> &RulesTable {
        &self.table
    }

    fn add(&mut self, key: &str, text: &str, effect: Effect) -> Result<(), String> {
        let mut pattern = parse(key, text)?;
        // A tolerance holds below its path anyway, and must not count as deeper for saying so.
        while matches!(effect, Effect::Tolerance(_)) && pattern.ends_with(&["**".into()]) {
            pattern.pop();
        }
        self.rules.push(Rule { pattern, effect });
        Ok(())
    }

    pub(super) fn root(&self) -> Scope<'_> {
        let mut scope = Scope::default();
        self.rules.iter().for_each(|rule| scope.reach(rule, Matcher::new(&rule.pattern)));
        scope
    }
}

fn parse(key: &str, text: &str) -> Result<Vec<String>, String> {
    let known = |first: &str| COMPARED.contains(&first) || is_wildcard(first);
    pointer_segments(text).filter(|pattern| known(&pattern[0])).ok_or_else(|| {
        format!(
            "{key}: {text:?} names nothing that is compared. Start it with one of /{}",
            COMPARED.join(", /")
        )
    })
}

/// Of two tolerances for one number, the greater by these holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Precision {
    deepest_name: usize,
    names: usize,
    stars: usize,
}

/// The rules at one path: those in force, and those that may match further down.
#[derive(Clone, Default)]
pub(super) struct Scope<'r> {
    pub ignored: bool,
    /// Holds for every number at or below the path that a pattern names.
    pub tolerance: Option<Tolerance>,
    precision: Precision,
    /// Hold for every text at or below their paths.
    pub masks: Vec<&'r Mask>,
    pub list: Option<&'r ListRule>,
    depth: usize,
    pending: Vec<(&'r Rule, Matcher<'r>)>,
}

impl<'r> Scope<'r> {
    /// For an `expect` line, to which no rule of the project's applies.
    pub fn tolerating(tolerance: Tolerance) -> Self {
        Self { tolerance: Some(tolerance), ..Self::default() }
    }

    pub fn enter(&self, segment: &str) -> Self {
        self.enter_if(|_, name| name == segment)
    }

    /// An item of a set has only its value for a name. A rule means that only if it also names the
    /// list: `/legal/resign` does, while `/**/log` is about members.
    pub fn enter_item(&self, label: &str) -> Self {
        self.enter_if(|above, name| {
            name == label && above.last().is_some_and(|it| !is_wildcard(it))
        })
    }

    fn enter_if(&self, is_named: impl Fn(&[String], &str) -> bool) -> Self {
        let (depth, masks) = (self.depth + 1, self.masks.clone());
        let mut inner = Self { list: None, depth, masks, pending: Vec::new(), ..*self };
        for &(rule, matcher) in &self.pending {
            inner.reach(rule, matcher.enter_if(&is_named));
        }
        inner
    }

    fn reach(&mut self, rule: &'r Rule, matcher: Matcher<'r>) {
        if matcher.is_match() {
            match &rule.effect {
                Effect::Ignore => self.ignored = true,
                Effect::Tolerance(amount) => self.tolerate(&rule.pattern, *amount),
                Effect::Mask(mask) if self.masks.iter().any(|held| std::ptr::eq(*held, mask)) => {}
                Effect::Mask(mask) => self.masks.push(mask),
                Effect::List(rule) => self.list = self.list.max(Some(rule)),
            }
        }
        if matcher.may_match_below() {
            self.pending.push((rule, matcher));
        }
    }

    fn tolerate(&mut self, pattern: &[String], amount: Tolerance) {
        let unnamed_end = pattern.iter().rev().take_while(|it| is_wildcard(it)).count();
        let precision = Precision {
            deepest_name: self.depth.saturating_sub(unnamed_end),
            names: pattern.iter().filter(|it| !is_wildcard(it)).count(),
            stars: pattern.iter().filter(|it| *it == "*").count(),
        };
        self.tolerance = Some(match self.tolerance {
            Some(held) if precision < self.precision => held,
            Some(held) if precision == self.precision => held.tightened_by(amount),
            _ => amount,
        });
        self.precision = self.precision.max(precision);
    }

    /// No rule applies here or below, so equality is all.
    pub fn is_plain(&self) -> bool {
        let is_exact = !self.ignored && self.tolerance.is_none() && self.masks.is_empty();
        is_exact && self.list.is_none() && self.pending.is_empty()
    }

    /// A text less the parts that are not compared.
    pub fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.masks.iter().fold(text.into(), |text, mask| mask.apply(text))
    }

    pub fn may_name_an_index(&self) -> bool {
        let mut wanted = self.pending.iter().flat_map(|(_, matcher)| matcher.wanted());
        wanted.any(|segment| segment.parse::<usize>().is_ok())
    }

    pub fn may_reach_keys(&self) -> bool {
        let keyed = |effect: &Effect| matches!(effect, Effect::List(ListRule::Keyed(_)));
        self.key().is_some() || self.pending.iter().any(|(rule, _)| keyed(&rule.effect))
    }

    /// The member by which this list's items are matched.
    pub fn key(&self) -> Option<&'r str> {
        if let Some(ListRule::Keyed(member)) = self.list { Some(member) } else { None }
    }
}
