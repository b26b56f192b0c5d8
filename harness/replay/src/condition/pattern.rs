//! Conditions that need no jq: `/state/units/*/at=Athens`.

use super::moment::MEMBERS;
use super::{Moment, listed};
use crate::Json;
use crate::compare::Rules;
use crate::expression::{SyntaxError, gap};
use crate::json::pointer_segments;
use crate::paths::is_wildcard;

pub(super) const NOT: &str = "not ";
const OTHER_QUOTES: [char; 6] = ['\'', '‘', '’', '“', '”', '„'];

/// The longer before the shorter, and each with its opposite.
const OPERATORS: [(&str, &str); 7] =
    [("==", "!="), ("!=", "="), ("<=", ">"), (">=", "<"), ("=", "!="), ("<", ">="), (">", "<=")];

/// It matches if some value at the path passes the test, or after `not` if none does.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub(super) text: String,
    pub(super) path: Vec<String>,
    is_negated: bool,
    /// Without one, a value passes unless it is `null` or `false`.
    test: Option<Test>,
}

#[derive(Debug, Clone)]
struct Test {
    operator: &'static str,
    opposite: &'static str,
    /// Where the operator stands in the pattern's text.
    place: usize,
    written: String,
    /// The text read as JSON if it is that, and otherwise as a string.
    value: Json,
}

impl Pattern {
    pub(super) fn parse(text: &str) -> Result<Self, SyntaxError> {
        let positive = positive(text);
        let test = text.char_indices().find_map(|(place, _)| Test::starting(text, place));
        let end = test.as_ref().map_or(text.len(), |test| test.place);
        let pointer = text[text.len() - positive.len()..end].trim_end();
        let path = pointer_segments(pointer).unwrap_or_default();
        if !MEMBERS.contains(&path[0].as_str()) {
            let reason = format!(
                "a path starts with one of /{}. Did you mean /state{pointer}?",
                MEMBERS.join(", /")
            );
            return Err(SyntaxError::new(text, positive, reason));
        }
        if let Some(Test { operator: "<" | "<=" | ">" | ">=", value, place, .. }) = &test
            && value.as_f64().is_none()
        {
            return Err(SyntaxError::new(text, &text[*place..], "this needs a number after it"));
        }
        // As part of the text, they would match nothing, and a `not` would hold for ever.
        if let Some(Test { written, place, .. }) = &test
            && written.starts_with(OTHER_QUOTES)
            && written.ends_with(OTHER_QUOTES)
        {
            let reason = "write this text with no quotes, or between straight double ones";
            return Err(SyntaxError::new(text, &text[*place..], reason));
        }
        Ok(Self { text: text.into(), path, is_negated: positive != text, test })
    }

    /// People read `/state/gold/*>=0` as a demand on every value, and one would satisfy it.
    pub(super) fn refuse_if_read_as_every(&self) -> Result<(), SyntaxError> {
        let is_wild = self.path.iter().any(|segment| is_wildcard(segment));
        match &self.test {
            Some(test) if is_wild && !self.is_negated && test.opposite != "!=" => {
                let (pointer, rest) = self.text.split_at(test.place);
                let reason = format!(
                    "one value would be enough to satisfy this. To demand it of all, write `{NOT}{pointer}{}{}`",
                    test.opposite, test.written
                );
                Err(SyntaxError::new(&self.text, rest, reason))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn matches(&self, moment: &Moment, rules: &Rules) -> bool {
        self.values(moment, rules).into_iter().any(|value| self.passes(value)) != self.is_negated
    }

    pub(super) fn breach(&self, moment: &Moment, rules: &Rules) -> Option<String> {
        if self.matches(moment, rules) {
            return None;
        }
        let mut values = self.values(moment, rules);
        values.retain(|value| self.passes(value) == self.is_negated);
        Some(match values[..] {
            [] => "nothing is at that path".into(),
            _ => format!("found {}", listed(values)),
        })
    }

    pub(super) fn distance(&self, moment: &Moment, rules: &Rules) -> f64 {
        let gap = |value| self.test.as_ref().map_or(1.0, |test| gap(value, &test.value));
        let values = self.values(moment, rules).into_iter();
        if self.is_negated {
            return values.filter(|value| self.passes(value)).map(gap).sum();
        }
        values.map(|value| if self.passes(value) { 0.0 } else { gap(value) }).fold(1.0, f64::min)
    }

    /// The value that it looks for, if it looks for one.
    pub(super) fn wanted(&self) -> Option<&Json> {
        let test = self.test.as_ref().filter(|test| test.opposite == "!=" && !self.is_negated);
        test.map(|test| &test.value)
    }

    fn values<'a>(&self, moment: &'a Moment, rules: &Rules) -> Vec<&'a Json> {
        select(moment.json(), &self.path, rules)
    }

    fn passes(&self, value: &Json) -> bool {
        match &self.test {
            Some(test) => test.is_passed_by(value),
            None => !matches!(value, Json::Null | Json::Bool(false)),
        }
    }
}

/// The text without its `not`.
pub(super) fn positive(text: &str) -> &str {
    text.strip_prefix(NOT).map_or(text, str::trim_start)
}

/// The values at a path of a moment. Keyed lists are keyed under `/before` too.
pub(super) fn select<'a>(moment: &'a Json, path: &[String], rules: &Rules) -> Vec<&'a Json> {
    match (path, moment.get("before")) {
        ([first, rest @ ..], Some(before)) if first == "before" => rules.select(before, rest),
        _ => rules.select(moment, path),
    }
}

impl Test {
    fn starting(text: &str, place: usize) -> Option<Self> {
        let mut operators = OPERATORS.into_iter();
        let (operator, opposite) = operators.find(|(sign, _)| text[place..].starts_with(sign))?;
        let written = text[place + operator.len()..].trim().to_owned();
        let value = written.parse().unwrap_or_else(|_| written.as_str().into());
        Some(Self { operator, opposite, place, written, value })
    }

    fn is_passed_by(&self, value: &Json) -> bool {
        let is_equal = || *value == self.value || value.as_str() == Some(&self.written);
        match self.operator {
            "=" | "==" => is_equal(),
            "!=" => !is_equal(),
            _ if value.as_f64().is_none() => false,
            "<" => *value < self.value,
            "<=" => *value <= self.value,
            ">" => *value > self.value,
            _ => *value >= self.value,
        }
    }
}
