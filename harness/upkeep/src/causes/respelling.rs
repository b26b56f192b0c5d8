//! Finds the one expression that turns the legal decisions that went into those that came.

use std::collections::BTreeSet;

use quiver_replay::changes::Manner;
use quiver_replay::corpus::CaseFile;
use quiver_replay::expression::{Expression, Input};
use quiver_replay::{Json, Project};

use super::survey::Survey;
use super::{Cause, Member};

const MOST_CASES: usize = 30;
const MOST_PARTNERS: usize = 3;

/// The first step of a case at which decisions left `legal` and others came.
struct Exchange<'a> {
    /// All that was legal.
    legal: Vec<Json>,
    went: usize,
    came: usize,
    /// One of each kind that came.
    examples: Vec<&'a Json>,
}

/// It must explain each case, and leave alone the decisions that the engine still knows.
pub(super) fn of(project: &Project, cause: &Cause, survey: &Survey) -> Option<String> {
    let has_legal = |member: &&Member| member.tallies.iter().any(|it| it.kind.is_of_legal());
    let members = cause.members.iter().filter(has_legal).take(MOST_CASES);
    let exchanges: Vec<_> = members.map(|it| Exchange::of(project, it)).collect::<Option<_>>()?;
    let (first, new) = exchanges.first().map(|first| (first, first.examples[0]))?;
    let likeness = |old: &Json| strsim::normalized_levenshtein(&old.canonical(), &new.canonical());
    let mut partners: Vec<_> = first.legal.iter().map(|old| (likeness(old), old)).collect();
    partners.retain(|(_, old)| !survey.sound_decisions.contains(old));
    partners.sort_by(|a, b| b.0.total_cmp(&a.0));
    let partners = partners.into_iter().take(MOST_PARTNERS);
    partners.flat_map(|(_, old)| candidates(old, new, &survey.ids.kind(old))).find(|text| {
        let Ok(expression) = text.parse::<Expression>() else { return false };
        let respell = |old: &Json| expression.run(&Input::new(old)).ok()?.pop();
        exchanges.iter().all(|exchange| exchange.is_explained_by(&respell))
            && survey.sound_decisions.iter().all(|old| respell(old).as_ref() == Some(old))
    })
}

impl<'a> Exchange<'a> {
    /// Nothing, unless as many came as went.
    fn of(project: &Project, member: &Member<'a>) -> Option<Self> {
        let step = member.tallies.iter().find(|tally| tally.kind.is_of_legal())?.step();
        let born = |manner: Manner| {
            member.tallies.iter().filter(move |it| it.step() == step && it.kind.manner == manner)
        };
        let [went, came] =
            [Manner::NoLongerLegal, Manner::NowLegal].map(|it| born(it).map(|it| it.values).sum());
        let examples = born(Manner::NowLegal).filter_map(|it| it.example.as_ref()?.actual.as_ref());
        let examples: Vec<_> = examples.collect();
        if went != came || examples.is_empty() {
            return None;
        }
        let expected = CaseFile::new(project, member.outcome.name.clone()).load().ok()?.expected;
        let legal = expected.cursor().observation(step).ok()?.legal()?.to_vec();
        Some(Self { legal, went, came, examples })
    }

    fn is_explained_by(&self, respell: &impl Fn(&Json) -> Option<Json>) -> bool {
        let pairs: Option<Vec<_>> =
            self.legal.iter().map(|old| Some((old, respell(old)?))).collect();
        let Some(pairs) = pairs else { return false };
        let old: BTreeSet<_> = pairs.iter().map(|(old, _)| *old).collect();
        let new: BTreeSet<_> = pairs.iter().map(|(_, new)| new).collect();
        (old.difference(&new).count(), new.difference(&old).count()) == (self.went, self.came)
            && self.examples.iter().all(|example| new.contains(example))
    }
}

/// Expressions that give `new` for `old`, the most general first.
fn candidates(old: &Json, new: &Json, kind: &str) -> Vec<String> {
    let is_tag = |value: &Json| value.as_str() == Some(kind);
    let tag = match old {
        Json::Object(members) => {
            members.sorted().find(|it| is_tag(it.1)).map(|it| member("", it.0))
        }
        Json::Array(items) => items.iter().position(is_tag).map(|at| format!(".[{at}]")),
        _ => None,
    };
    let same_type = format!("type == {}", quoted(type_of(old)));
    let same_kind = tag.map(|tag| format!("{same_type} and {tag} == {}", quoted(kind)));
    let mut found = Vec::new();
    for (test, edit) in edits("", old, new) {
        let guards = [Some(&same_type), same_kind.as_ref()].into_iter().flatten();
        found.extend(guards.map(|guard| match &test {
            Some(test) => format!("if {guard} and {test} then {edit} else . end"),
            None => format!("if {guard} then {edit} else . end"),
        }));
    }
    found.push(format!("if . == {} then {} else . end", old.canonical(), new.canonical()));
    found
}

/// The ways to turn the part at `path` from `old` into `new`: what must hold, and what to do.
fn edits(path: &str, old: &Json, new: &Json) -> Vec<(Option<String>, String)> {
    let here = if path.is_empty() { "." } else { path };
    let on_it =
        |filter: String| if path.is_empty() { filter } else { format!("{path} |= ({filter})") };
    let mut found = Vec::new();
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            let has = |name: &str| Some(format!("({here} | has({}))", quoted(name)));
            match old.pairs(new).filter(|(_, a, b)| a != b).collect::<Vec<_>>()[..] {
                [(name, Some(a), Some(b))] => found = edits(&member(path, name), a, b),
                [(name, None, Some(b))] => {
                    found.push((None, format!("{} = {b}", member(path, name))))
                }
                [(name, Some(_), None)] => {
                    found.push((None, format!("del({})", member(path, name))))
                }
                [(from, a @ Some(_), None), (to, None, b)]
                | [(to, None, b), (from, a @ Some(_), None)]
                    if a == b =>
                {
                    let (source, target) = (member(path, from), member(path, to));
                    found.push((has(from), format!("{target} = {source} | del({source})")));
                }
                _ => {}
            }
        }
        (Json::Array(old), Json::Array(new)) => {
            let differing: Vec<_> =
                (0..old.len()).filter(|&at| old.get(at) != new.get(at)).collect();
            if let (&[at], true) = (&differing[..], old.len() == new.len()) {
                found = edits(&format!("{here}[{at}]"), &old[at], &new[at]);
            } else if let Some(tail) = new.strip_prefix(&old[..]) {
                found.push((None, on_it(format!(". + {}", Json::array(tail.iter().cloned())))));
            } else if old.starts_with(new) {
                found.push((None, on_it(format!(".[:{}]", new.len()))));
            }
        }
        (Json::String(old), Json::String(new)) if path.is_empty() => {
            found.extend(text_edits(old, new).into_iter().map(|edit| (None, edit)));
        }
        _ => {}
    }
    if !path.is_empty() {
        found.push((
            Some(format!("{path} == {}", old.canonical())),
            format!("{path} = {}", new.canonical()),
        ));
    }
    found
}

/// Another word, or other signs between the words.
fn text_edits(old: &str, new: &str) -> Vec<String> {
    let first_unlike = |is_between: fn(char) -> bool| {
        let [old, new] = [old, new].map(|text| text.split(is_between).filter(|it| !it.is_empty()));
        old.zip(new).find(|(a, b)| a != b).map(|(a, b)| (quoted(a), quoted(b)))
    };
    let word = first_unlike(|c| c == ' ').map(|(old, new)| {
        format!("split(\" \") | map(if . == {old} then {new} else . end) | join(\" \")")
    });
    let parts = [first_unlike(|c| !c.is_alphanumeric()), first_unlike(char::is_alphanumeric)];
    let parts = parts.into_iter().flatten().map(|(old, new)| format!("split({old}) | join({new})"));
    word.into_iter().chain(parts).collect()
}

fn member(path: &str, name: &str) -> String {
    match name.chars().all(|c| c.is_ascii_alphabetic() || c == '_') && !name.is_empty() {
        true => format!("{path}.{name}"),
        false => format!("{}[{}]", if path.is_empty() { "." } else { path }, quoted(name)),
    }
}

fn quoted(text: &str) -> String {
    Json::from(text).canonical()
}

fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Object(_) => "object",
        Json::Array(_) => "array",
        Json::String(_) => "string",
        _ => "number",
    }
}
