//! Path patterns that pick values out of an observation.

use std::borrow::Cow;

use super::Rules;
use super::rules::Scope;
use crate::Json;
use crate::paths::{Matcher, is_wildcard};

impl Rules {
    /// The values at a pattern, in which `*` is one segment and `**` any number of them. An item of
    /// a keyed list is named by its key.
    pub fn select<'v>(&self, observation: &'v Json, pattern: &[String]) -> Vec<&'v Json> {
        let mut found = Vec::new();
        select(&self.root(), observation, Matcher::new(pattern), &mut found);
        found
    }

    /// Shows each path of up to `depth` segments to `visit`, with `*` for a position in a list.
    pub fn visit_paths(&self, observation: &Json, depth: usize, visit: &mut dyn FnMut(&[String])) {
        visit_paths(&self.root(), observation, depth, &mut Vec::new(), visit);
    }
}

fn select<'v>(scope: &Scope, value: &'v Json, matcher: Matcher, found: &mut Vec<&'v Json>) {
    // Bugs' details list the values in the order found, so each way is followed to its end in turn.
    for way in matcher.ways() {
        let mut enter = |name: &str, child, below: Matcher| {
            if below.is_match() || below.may_match_below() {
                select(&scope.enter(name), child, below, found);
            }
        };
        match (way.wanted().next(), value) {
            (None, _) => found.push(value),
            (Some(name), Json::Object(members)) if !is_wildcard(name) => {
                members.get(name).into_iter().for_each(|it| enter(name, it, way.enter(name)));
            }
            _ => children(scope, value).for_each(|(name, it)| enter(&name, it, way.enter(&name))),
        }
    }
}

fn visit_paths(
    scope: &Scope,
    value: &Json,
    depth: usize,
    path: &mut Vec<String>,
    visit: &mut dyn FnMut(&[String]),
) {
    let is_positional = value.as_array().is_some() && scope.key().is_none();
    for (name, child) in children(scope, value).filter(|_| depth > 0) {
        path.push(if is_positional { "*".into() } else { name.to_string() });
        visit(path);
        visit_paths(&scope.enter(&name), child, depth - 1, path, visit);
        path.pop();
    }
}

fn children<'v>(scope: &Scope, value: &'v Json) -> impl Iterator<Item = (Cow<'v, str>, &'v Json)> {
    let members = value.as_object().into_iter().flat_map(|members| members.iter());
    let items = value.as_array().unwrap_or_default().iter().enumerate().map(|(at, item)| {
        let key = scope.key().and_then(|member| item.get(member));
        (key.map_or_else(|| at.to_string(), Json::label).into(), item)
    });
    members.map(|(name, member)| (name.into(), member)).chain(items)
}
