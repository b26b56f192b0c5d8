//! Sees when a cause is no more than a new name for a member, a phase or a decision.

use std::collections::{BTreeMap, BTreeSet};

use super::Cause;
use super::headline::item_of_legal;
use quiver_replay::compare::Change;
use quiver_replay::json::{Json, escape_segment, pointer_segments};
use quiver_replay::{Failure, Verdict};

/// What to give to the flag of `migrate` that has the same name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Migration {
    /// `PATTERN=NAME`
    Rename(String),
    /// `OLD=NEW`
    Phase(String),
    /// An expression.
    Decision(String),
}

pub(super) fn of(cause: &Cause) -> Vec<Migration> {
    let diverged = cause.cases().filter(|(outcome, _)| outcome.verdict == Verdict::Diverged);
    let failures: Vec<_> = diverged.map(|(_, failure)| failure).collect();
    // A new name shows in every case that meets it. In a few, it is a coincidence.
    let is_usual = |shows: &dyn Fn(&Change) -> bool| {
        let showing = failures.iter().filter(|failure| failure.changes.iter().any(shows));
        10 * showing.count() >= 9 * cause.cases().count()
    };
    let mut renames = members(cause, &failures);
    renames.retain(|(old, _)| {
        is_usual(&|change| Member::of(cause, change).is_some_and(|member| member.path() == *old))
    });
    let rename = |(old, new)| Migration::Rename(format!("{old}={new}"));
    let mut migrations: Vec<_> = renames.into_iter().map(rename).collect();
    if is_usual(&|change| change.path == "/phase") {
        migrations.extend(phases(&failures).into_iter().flatten().map(Migration::Phase));
    }
    if is_usual(&|change| item_of_legal(change).is_some()) {
        migrations.extend(decisions(&failures).map(|it| Migration::Decision(it.expression())));
    }
    migrations
}

/// A member went and another came beside it, mostly with the same value. Gives the pattern of each
/// that went, and its new name.
fn members(cause: &Cause, failures: &[&Failure]) -> Vec<(String, String)> {
    // By the pattern of the object and the old name: how often it went, and for each new name how
    // often that had its value.
    let mut went: BTreeMap<(String, String), (usize, BTreeMap<String, usize>)> = BTreeMap::new();
    for failure in failures {
        let members: Vec<_> =
            failure.changes.iter().filter_map(|it| Member::of(cause, it)).collect();
        for old in members.iter().filter(|member| member.change.actual.is_none()) {
            let (times, heirs) = went.entry((old.pattern.clone(), old.name.clone())).or_default();
            *times += 1;
            for new in members
                .iter()
                .filter(|new| new.object == old.object && new.change.actual == old.change.expected)
            {
                *heirs.entry(new.name.clone()).or_default() += 1;
            }
        }
    }
    let mut pairs = Vec::new();
    for ((object, old), (times, heirs)) in &went {
        let likely = heirs.iter().filter(|&(_, alike)| 2 * alike > *times);
        pairs.extend(likely.map(|(new, &alike)| (alike, strsim::jaro(old, new), object, old, new)));
    }
    // Two members that always have one value can be told apart only by their spelling.
    pairs.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let (mut taken, mut renames) = (BTreeSet::new(), Vec::new());
    for (_, _, object, old, new) in pairs {
        if !taken.contains(&(object, old)) && !taken.contains(&(object, new)) {
            taken.extend([(object, old), (object, new)]);
            renames.push((format!("{object}/{}", escape_segment(old)), new.clone()));
        }
    }
    renames.sort();
    renames
}

/// A member with a fixed name that was added or removed.
struct Member<'a> {
    change: &'a Change,
    object: &'a str,
    pattern: String,
    name: String,
}

impl<'a> Member<'a> {
    fn path(&self) -> String {
        format!("{}/{}", self.pattern, escape_segment(&self.name))
    }

    fn of(cause: &Cause, change: &'a Change) -> Option<Self> {
        let (object, _) = change.path.rsplit_once('/')?;
        let is_in_a_set = matches!(object, "" | "/legal" | "/to_act");
        let name = pointer_segments(&change.path)?.pop()?;
        // An item of an unordered list is named by its value.
        let is_item = change.expected.iter().chain(&change.actual).any(|it| it.label() == name);
        let has_both = change.expected.is_some() && change.actual.is_some();
        if is_in_a_set || is_item || has_both || cause.ids.pattern(&change.path).ends_with("/*") {
            return None;
        }
        let pattern = cause.ids.pattern(object);
        let segments = pattern.split('/').map(|it| if it.contains('*') { "*" } else { it });
        Some(Self { change, object, pattern: segments.collect::<Vec<_>>().join("/"), name })
    }
}

/// The phase has another name, while the same players go on to make the same decisions.
fn phases(failures: &[&Failure]) -> Option<Vec<String>> {
    let mut names = BTreeMap::new();
    for failure in failures {
        let Some(change) = failure.changes.iter().find(|change| change.path == "/phase") else {
            continue;
        };
        let is_elsewhere =
            |it: &Change| it.path.starts_with("/legal") || it.path.starts_with("/to_act");
        if failure.end().1 == Verdict::Refused || failure.changes.iter().any(is_elsewhere) {
            return None;
        }
        let (mut old, mut new) =
            (change.expected.as_ref()?.as_str()?, change.actual.as_ref()?.as_str()?);
        // Subphases follow their parent.
        while let Some(((a, last), (b, same))) = old.rsplit_once('/').zip(new.rsplit_once('/'))
            && last == same
        {
            (old, new) = (a, b);
        }
        if *names.entry(old).or_insert(new) != new {
            return None;
        }
    }
    Some(names.into_iter().map(|(old, new)| format!("{old}={new}")).collect())
}

/// One respelling that turns the legal decisions that went into those that came, in most cases.
fn decisions(failures: &[&Failure]) -> Option<Respelling> {
    const MOST_TRIED: usize = 50;
    let sides = |failure: &&Failure| {
        let side = |went| {
            let changes = failure.changes.iter().filter(|change| change.actual.is_none() == went);
            changes.filter_map(item_of_legal).cloned().collect::<BTreeSet<_>>()
        };
        (side(true), side(false))
    };
    let is_comparable =
        |it: &&&Failure| it.more_changes == 0 && it.changes.iter().all(|it| it.path != "/phase");
    let sets = failures.iter().filter(is_comparable).map(sides);
    let sets: Vec<_> =
        sets.filter(|(went, came)| went.len() + came.len() > 0).take(MOST_TRIED).collect();
    if 2 * sets.len() < failures.len().min(MOST_TRIED) {
        return None;
    }
    let (went, came) = sets.iter().find(|(went, came)| went.len() == came.len())?;
    let explains_most = |respelling: &Respelling| {
        let explains = |(went, came): &&(BTreeSet<_>, _)| {
            went.iter().map(|old| respelling.apply(old)).collect::<BTreeSet<_>>() == *came
        };
        4 * sets.iter().filter(explains).count() > 3 * sets.len()
    };
    let old = went.first()?;
    came.iter().flat_map(|new| Respelling::between(old, new)).find(explains_most)
}

enum Respelling {
    Whole(Json, Json),
    Member(String, String),
    Value {
        member: String,
        old: Json,
        new: Json,
    },
    /// A word between spaces.
    Word(String, String),
    Text(String, String),
}

impl Respelling {
    /// The ways to get from one to the other. The first that fits is offered.
    fn between(old: &Json, new: &Json) -> Vec<Self> {
        let mut ways = Vec::new();
        if let (Json::Object(old), Json::Object(new)) = (old, new) {
            let differing: Vec<_> = old.pairs(new).filter(|(_, a, b)| a != b).collect();
            match differing[..] {
                [(member, Some(old), Some(new))] => {
                    ways.push(Self::Value {
                        member: member.into(),
                        old: old.clone(),
                        new: new.clone(),
                    });
                }
                [(from, a @ Some(_), None), (to, None, b)]
                | [(to, None, b), (from, a @ Some(_), None)]
                    if a == b =>
                {
                    ways.push(Self::Member(from.into(), to.into()));
                }
                _ => {}
            }
        }
        if let (Some(old), Some(new)) = (old.as_str(), new.as_str()) {
            let words = old.split(' ').zip(new.split(' ')).find(|(a, b)| a != b);
            ways.extend(words.map(|(old, new)| Self::Word(old.into(), new.into())));
            let is_sign = |c: char| !c.is_alphanumeric();
            let parts = old.split(is_sign).zip(new.split(is_sign)).find(|(a, b)| a != b);
            let signs = old.split(char::is_alphanumeric).filter(|it| !it.is_empty());
            let signs = signs
                .zip(new.split(char::is_alphanumeric).filter(|it| !it.is_empty()))
                .find(|(a, b)| a != b);
            let texts = parts.into_iter().chain(signs).filter(|(old, _)| !old.is_empty());
            ways.extend(texts.map(|(old, new)| Self::Text(old.into(), new.into())));
        }
        ways.push(Self::Whole(old.clone(), new.clone()));
        ways
    }

    fn apply(&self, decision: &Json) -> Json {
        let mut decision = decision.clone();
        match (self, &mut decision) {
            (Self::Whole(old, new), whole) if whole == old => *whole = new.clone(),
            (Self::Member(old, new), Json::Object(members)) => {
                if let Some(value) = members.get(old).cloned() {
                    members.edit([(old.as_str(), None), (new.as_str(), Some(value))]);
                }
            }
            (Self::Value { member, old, new }, Json::Object(members))
                if members.get(member) == Some(old) =>
            {
                members.edit([(member.as_str(), Some(new.clone()))]);
            }
            (Self::Word(old, new), Json::String(text)) => {
                let words =
                    text.split(' ').map(|word| if word == old { new.as_str() } else { word });
                *text = words.collect::<Vec<_>>().join(" ").into();
            }
            (Self::Text(old, new), Json::String(text)) => *text = text.replace(old, new).into(),
            _ => {}
        }
        decision
    }

    /// The same in jq.
    fn expression(&self) -> String {
        let quoted = |text: &str| Json::from(text).canonical();
        let at = |name: &str| match name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
            && !name.is_empty()
        {
            true => format!(".{name}"),
            false => format!(".[{}]", quoted(name)),
        };
        let (test, then) = match self {
            Self::Whole(old, new) => (format!(". == {old}"), new.canonical()),
            Self::Member(old, new) => (
                format!("type == \"object\" and has({})", quoted(old)),
                format!("{} = {old} | del({old})", at(new), old = at(old)),
            ),
            Self::Value { member, old, new } => (
                format!("type == \"object\" and {} == {old}", at(member)),
                format!("{} = {new}", at(member)),
            ),
            Self::Word(old, new) => (
                "type == \"string\"".into(),
                format!(
                    "split(\" \") | map(if . == {} then {} else . end) | join(\" \")",
                    quoted(old),
                    quoted(new)
                ),
            ),
            Self::Text(old, new) => (
                "type == \"string\"".into(),
                format!("split({}) | join({})", quoted(old), quoted(new)),
            ),
        };
        format!("if {test} then {then} else . end")
    }
}
