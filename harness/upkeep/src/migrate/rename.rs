//! Renaming a member wherever a path pattern finds it.

use std::str::FromStr;

use quiver_replay::compare::Rules;
use quiver_replay::json::{Json, escape_segment, pointer_segments};
use quiver_replay::observation::is_within;
use quiver_replay::paths::{self, Matcher};

/// `/state/units/*/hp=health`
#[derive(Debug, Clone)]
pub struct Rename {
    /// The pattern of the objects that have the member.
    parents: Vec<String>,
    pub old: String,
    pub new: String,
}

/// `combat=battle`, which subphases follow.
#[derive(Debug, Clone)]
pub struct PhaseRename {
    pub old: String,
    pub new: String,
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str =
            "give a path and the member's new name, such as /state/units/*/hp=health";
        let (pattern, new) = text.rsplit_once('=').ok_or(FORM)?;
        let mut parents = pointer_segments(pattern).ok_or(FORM)?;
        let old = parents.pop().ok_or(FORM)?;
        match parents.first().map(String::as_str) {
            _ if new.is_empty() || new.starts_with('/') || *new == old => Err(FORM.into()),
            _ if matches!(old.as_str(), "*" | "**") => {
                Err("the path must end in the member's old name".into())
            }
            Some("state" | "result" | "rolls" | "legal") => {
                Ok(Self { parents, old, new: new.into() })
            }
            _ => Err("the path must lead into /state, /result, /rolls or /legal".into()),
        }
    }
}

impl std::fmt::Display for Rename {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&paths::pointer(self.parents.iter().chain([&self.old])))
    }
}

impl Rename {
    /// Renames the member in an observation. `last` is the one before, with what became of it:
    /// whatever the two share is not renamed twice.
    pub(super) fn in_observation(
        &self,
        observation: &Json,
        last: Option<(&Json, &Json)>,
        rules: &Rules,
    ) -> Result<Json, String> {
        self.in_value(observation, Matcher::new(&self.parents), last, rules)
    }

    /// Renames the member in a path, and in the value that stands there.
    pub(super) fn in_expectation(
        &self,
        pointer: &str,
        value: &Json,
        rules: &Rules,
    ) -> Result<(String, Json), String> {
        let (renamed, matcher) = self.in_pointer(pointer);
        Ok((renamed, self.in_value(value, matcher, None, rules)?))
    }

    fn in_pointer(&self, pointer: &str) -> (String, Matcher<'_>) {
        let (mut matcher, mut renamed) = (Matcher::new(&self.parents), String::new());
        for segment in pointer_segments(pointer).unwrap_or_default() {
            let name = if matcher.is_match() && segment == self.old { &self.new } else { &segment };
            renamed = format!("{renamed}/{}", escape_segment(name));
            matcher = matcher.enter(&segment);
        }
        (renamed, matcher)
    }

    fn in_value(
        &self,
        value: &Json,
        matcher: Matcher,
        last: Option<(&Json, &Json)>,
        rules: &Rules,
    ) -> Result<Json, String> {
        match (value, last) {
            _ if !matcher.is_match() && !matcher.may_match_below() => Ok(value.clone()),
            (Json::Object(_), Some((was, became))) if was == value => Ok(became.clone()),
            (Json::Object(members), _) => {
                let renames = matcher.is_match() && members.get(&self.old).is_some();
                if renames && members.get(&self.new).is_some() {
                    return Err(format!(
                        "{self} cannot become {:?}, which is there already",
                        self.new
                    ));
                }
                let each = members.iter().map(|(name, member)| {
                    let new = if renames && name == self.old { &self.new } else { name };
                    let last = last.and_then(|(was, became)| was.get(name).zip(became.get(new)));
                    Ok((new, self.in_value(member, matcher.enter(name), last, rules)?))
                });
                each.collect::<Result<Vec<_>, String>>().map(Json::object)
            }
            (Json::Array(items), _) => {
                let each = items.iter().enumerate().map(|(at, item)| {
                    let mut keys =
                        rules.table().keys.values().filter_map(|member| item.get(member));
                    let key = keys.next().map(Json::label);
                    let matcher = matcher.enter_if(|_, wanted| {
                        wanted == at.to_string() || Some(wanted) == key.as_deref()
                    });
                    let last = last.and_then(|(was, became)| {
                        was.as_array()?.get(at).zip(became.as_array()?.get(at))
                    });
                    self.in_value(item, matcher, last, rules)
                });
                each.collect::<Result<Vec<_>, _>>().map(Json::array)
            }
            _ => Ok(value.clone()),
        }
    }
}

impl FromStr for PhaseRename {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let names =
            text.split_once('=').map(|(old, new)| (old.trim_matches('/'), new.trim_matches('/')));
        let names = names.filter(|(old, new)| !old.is_empty() && !new.is_empty() && old != new);
        let (old, new) = names.ok_or("give the old name and the new, such as combat=battle")?;
        Ok(Self { old: old.into(), new: new.into() })
    }
}

impl PhaseRename {
    /// A phase's new name, under the most particular of `renames` that covers it.
    pub fn of(renames: &[Self], phase: &str) -> Option<String> {
        let covering = renames.iter().filter(|rename| is_within(phase, &rename.old));
        let rename = covering.max_by_key(|rename| rename.old.len())?;
        Some(format!("{}{}", rename.new, &phase[rename.old.len()..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use quiver_replay::json::strategies::json;

    #[test]
    fn a_rename_reaches_paths_and_values_that_its_pattern_matches() {
        let rules = Rules::default();
        for (rename, pointer, value, renamed) in [
            ("/state/units/*/hp=health", "/state/units/u1/hp", "3", "/state/units/u1/health 3"),
            (
                "/state/units/*/hp=health",
                "/state/units",
                r#"[{"hp":3}]"#,
                r#"/state/units [{"health":3}]"#,
            ),
            ("/state/units/*/hp=health", "/state/forts/f1/hp", "3", "/state/forts/f1/hp 3"),
            (
                "/state/**/hp=a/b",
                "/state/hp",
                r#"{"x":{"hp":1}}"#,
                r#"/state/a~1b {"x":{"a/b":1}}"#,
            ),
        ] {
            let rename: Rename = rename.parse().unwrap();
            let (pointer, value) = rename.in_expectation(pointer, &json(value), &rules).unwrap();
            assert_eq!(format!("{pointer} {value}"), renamed);
        }
    }
}
