//! Kinds of step, by which a game with no marks still has rare events: a kind of decision was made,
//! or something happened at a path of the state.

mod scout;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use quiver_replay::compare::{Choice, Found, Rules};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::play::Action;
use quiver_replay::{Json, Observation, Play, Result, interrupt, shapes};
pub use scout::Scout;

/// A path with more words than this holds names, and which of them it takes is no event.
const MOST_WORDS: usize = 8;
/// Bounds memory where ids are not recognised as such.
const MOST_SUBJECTS: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepKind {
    /// `the decision attack`, or `/state/units/*/hp falling`.
    subject: String,
    /// What a text became, which counts only while the path has few such words.
    word: Option<String>,
}

impl StepKind {
    pub fn of_decision(decision: &Json) -> Self {
        let subject = format!("the decision {}", shapes::kind(decision));
        Self { subject: subject.trim_end().to_owned(), word: None }
    }

    pub fn of_change(found: &Found) -> Self {
        let (event, word) = match (found.expected, found.actual) {
            (_, None) => ("going", None),
            (None, Some(new)) => ("appearing", first_word(new)),
            (Some(old), Some(new)) => match old.as_f64().zip(new.as_f64()) {
                Some((old, new)) if old < new => ("rising", None),
                Some(_) => ("falling", None),
                None => ("changing", first_word(new)),
            },
        };
        Self { subject: format!("{} {event}", found.symptom().pattern), word }
    }

    /// All that a play shows. `seen` are its observations from step 0.
    pub fn of_play(
        rules: &Rules,
        play: &Play,
        mut seen: impl Iterator<Item = Observation>,
    ) -> BTreeSet<Self> {
        let (mut kinds, mut before) = (BTreeSet::new(), seen.next().unwrap_or_default());
        for (step, after) in play.steps.iter().zip(seen) {
            if let Action::Decision(decision) = &step.action {
                kinds.extend(Self::of_step(rules, &before, decision, &after));
            }
            before = after;
        }
        kinds
    }

    /// All that one step shows.
    pub fn of_step(
        rules: &Rules,
        before: &Observation,
        decision: &Json,
        after: &Observation,
    ) -> BTreeSet<Self> {
        let mut kinds = BTreeSet::from([Self::of_decision(decision)]);
        each_change(rules, before, after, |found| kinds.extend([Self::of_change(found)]));
        kinds
    }
}

/// Shows each change of the state or the result to `visit`.
pub(crate) fn each_change(
    rules: &Rules,
    before: &Observation,
    after: &Observation,
    mut visit: impl FnMut(&Found),
) {
    let watched = |seen: &Observation| {
        let result = seen.result().map(|result| ("result", result.clone()));
        Json::object([("state", seen.state().clone())].into_iter().chain(result))
    };
    rules.merge(&watched(before), &watched(after), |found| {
        visit(found);
        Choice::Keep
    });
}

fn first_word(value: &Json) -> Option<String> {
    let text = match value {
        Json::Bool(_) | Json::Null => return Some(value.to_string()),
        other => other.as_str()?,
    };
    let mut words = text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    words.find(|word| !word.is_empty() && !word.contains(char::is_numeric)).map(str::to_owned)
}

impl fmt::Display for StepKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.subject)?;
        self.word.iter().try_for_each(|word| write!(f, " ({word})"))
    }
}

/// The kinds of step that some plays show. Its size does not grow with their number.
#[derive(Debug, Clone, Default)]
pub struct StepKinds(BTreeMap<String, BTreeSet<String>>);

impl StepKinds {
    /// Read from the cases' expectations, with no engine. One that cannot be read shows nothing.
    pub fn of_cases<'a>(files: impl IntoIterator<Item = &'a CaseFile>) -> Result<Self> {
        let mut kinds = Self::default();
        for case in files.into_iter().filter_map(|file| file.load().ok()) {
            interrupt::check()?;
            kinds.add_case(&case);
        }
        Ok(kinds)
    }

    fn add_case(&mut self, case: &Case) {
        let mut cursor = case.expected.cursor();
        let seen = (0..case.expected.steps()).map_while(|step| cursor.observation(step).ok());
        self.extend(StepKind::of_play(&case.engine.rules, &case.play, seen));
    }

    pub fn lacks(&self, kind: &StepKind) -> bool {
        match self.0.get(&kind.subject) {
            None => self.0.len() < MOST_SUBJECTS,
            Some(words) => kind
                .word
                .as_ref()
                .is_some_and(|it| words.len() <= MOST_WORDS && !words.contains(it)),
        }
    }

    /// Whether a kind differs from others only by one of many names.
    pub fn is_one_of_many(&self, kind: &StepKind) -> bool {
        kind.word.is_some() && self.0.get(&kind.subject).is_some_and(|it| it.len() > MOST_WORDS)
    }

    /// Takes in what a copy has learnt meanwhile.
    pub fn absorb(&mut self, other: Self) {
        for (subject, words) in other.0 {
            let words = words.into_iter().map(Some).chain([None]);
            self.extend(words.map(|word| StepKind { subject: subject.clone(), word }));
        }
    }
}

impl Extend<StepKind> for StepKinds {
    fn extend<I: IntoIterator<Item = StepKind>>(&mut self, kinds: I) {
        for kind in kinds {
            if self.lacks(&kind) {
                self.0.entry(kind.subject).or_default().extend(kind.word);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use quiver_replay::json::strategies::json;

    use super::*;

    fn kinds(before: &str, after: &str) -> BTreeSet<StepKind> {
        let seen = |state| Observation::stored(json(&format!(r#"{{"state":{state}}}"#)));
        StepKind::of_step(&Rules::default(), &seen(before), &json(r#""move u4""#), &seen(after))
    }

    #[test]
    fn a_kind_says_what_happened_and_not_to_whom() {
        let before = r#"{"units":{"u1":{"hp":3},"u2":{"hp":3},"u3":{}},"sky":"clear"}"#;
        let after = r#"{"units":{"u1":{"hp":2},"u2":{"hp":1}},"sky":"storm"}"#;
        assert_eq!(
            Vec::from_iter(kinds(before, after).iter().map(StepKind::to_string)),
            [
                "/state/sky changing (storm)",
                "/state/units/* going",
                "/state/units/*/hp falling",
                "the decision move"
            ]
        );
    }

    #[test]
    fn a_path_full_of_names_soon_has_no_news() {
        let mut known = StepKinds::default();
        let news = ('a'..='z').filter(|name| {
            let kinds = kinds(r#"{"town":""}"#, &format!(r#"{{"town":"{name}"}}"#));
            let is_news = kinds.iter().any(|kind| known.lacks(kind));
            known.extend(kinds);
            is_news
        });
        assert_eq!(news.count(), MOST_WORDS + 1);
    }
}
