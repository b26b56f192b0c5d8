//! Path patterns that pick values out of an observation.

use std::borrow::Cow;

use super::Rules;
use super::rules::Scope;
use crate::Json;

impl Rules {
    /// The values at a pattern, in which `*` is one segment and `**` any number of them. An item of
    /// a keyed list is named by its key.
    pub fn select<'v>(&self, observation: &'v Json, pattern: &[String]) -> Vec<&'v Json> {
        let mut found = Vec::new();
        select(&self.root(), observation, pattern, &mut found);
        found
    }

    /// Shows each path of up to `depth` segments to `visit`, with `*` for a position in a list.
    pub fn visit_paths(&self, observation: &Json, depth: usize, visit: &mut dyn FnMut(&[String])) {
        visit_paths(&self.root(), observation, depth, &mut Vec::new(), visit);
    }
}

fn select<'v>(scope: &Scope, value: &'v Json, pattern: &[String], found: &mut Vec<&'v Json>) {
    let Some((first, rest)) = pattern.split_first() else { return found.push(value) };
    match (first.as_str(), value) {
        ("**", _) => {
            select(scope, value, rest, found);
            for (name, child) in children(scope, value) {
                select(&scope.enter(&name), child, pattern, found);
            }
        }
        (name, Json::Object(members)) if name != "*" => {
            if let Some(member) = members.get(name) {
                select(&scope.enter(name), member, rest, found);
            }
        }
        (wanted, _) => {
            let is_wanted = |(name, _): &(Cow<str>, _)| wanted == "*" || name == wanted;
            for (name, child) in children(scope, value).filter(is_wanted) {
                select(&scope.enter(&name), child, rest, found);
            }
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
