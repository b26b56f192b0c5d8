//! Conditions: what may be true of one step of a play, as a jq expression or a path and a value.
//!
//! There are two ways to ask. A search asks whether a step [`matches`](Condition::matches), and is
//! content with one true answer. An invariant or an `assert` line is a [`Requirement`], which holds
//! only if every answer is `true`.

mod declared;
mod moment;
mod path;
mod pattern;
#[cfg(test)]
mod tests;
mod unseen;

use std::fmt;
use std::str::FromStr;

pub use declared::Declared;
pub use moment::Moment;
pub use path::Path;
use pattern::Pattern;
pub use unseen::PathCheck;

use crate::Json;
use crate::compare::Rules;
use crate::expression::{Expression, RunError, SyntaxError, brief};

#[derive(Debug, Clone)]
pub enum Condition {
    Expression(Expression),
    Pattern(Pattern),
}

impl Condition {
    /// Whether this text is meant as a path pattern, and not as an expression.
    pub fn is_pattern(text: &str) -> bool {
        pattern::positive(text.trim()).starts_with('/')
    }

    /// Whether some answer is neither `false` nor `null`.
    pub fn matches(&self, moment: &Moment, rules: &Rules) -> Result<bool, RunError> {
        match self {
            Self::Expression(expression) => expression.is_ever_true(moment.input()),
            Self::Pattern(pattern) => Ok(pattern.matches(moment, rules)),
        }
    }

    /// The paths that it reads.
    pub fn paths(&self) -> Vec<Path> {
        match self {
            Self::Expression(expression) => expression.paths().into_iter().map(Path).collect(),
            Self::Pattern(pattern) => vec![Path(pattern.path.clone())],
        }
    }

    /// Whether it reads a step's marks, which expectations do not hold.
    pub fn reads_marks(&self) -> bool {
        self.paths().iter().any(|path| path.0[0] == "marks")
    }

    /// Whether it has ever been stopped for the work, depth or memory that it took.
    pub fn has_run_away(&self) -> bool {
        matches!(self, Self::Expression(expression) if expression.has_run_away())
    }

    /// What holds exactly where this does not match.
    pub fn negated(&self) -> Result<Requirement, SyntaxError> {
        let text = self.to_string();
        match self {
            Self::Pattern(_) => match text.strip_prefix(pattern::NOT) {
                Some(positive) => Ok(Requirement(positive.parse()?)),
                None => format!("{}{text}", pattern::NOT).parse(),
            },
            // A comment runs to the end of its line.
            Self::Expression(_) if text.contains('#') => format!("any({text}\n; .) | not").parse(),
            Self::Expression(_) => format!("any({text}; .) | not").parse(),
        }
    }

    /// A measure of how far a step is from matching.
    pub fn guide(&self) -> Guide {
        Guide(match self {
            Self::Expression(expression) => Self::Expression(expression.distance()),
            pattern => pattern.clone(),
        })
    }
}

/// See [`Condition::guide`].
#[derive(Debug, Clone)]
pub struct Guide(Condition);

impl Guide {
    /// Each part that does not hold counts for up to 1, and for less the nearer its values are.
    pub fn distance(&self, moment: &Moment, rules: &Rules) -> Result<f64, RunError> {
        Ok(match &self.0 {
            Condition::Expression(distance) => distance.number(moment.input())?.unwrap_or(1.0),
            Condition::Pattern(pattern) => pattern.distance(moment, rules),
        })
    }
}

impl FromStr for Condition {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let text = text.trim();
        if Self::is_pattern(text) {
            return Pattern::parse(text).map(Self::Pattern);
        }
        let expression: Expression = text.parse()?;
        // An assignment gives the whole input, which counts as true.
        if let Some(place) = expression.assignment() {
            let reason = "`=` sets a value. Write `==` to compare";
            return Err(SyntaxError::new(text, &text[place..], reason));
        }
        Ok(Self::Expression(expression))
    }
}

/// As it was written.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expression(expression) => expression.fmt(f),
            Self::Pattern(pattern) => f.write_str(&pattern.text),
        }
    }
}

/// A condition that must hold.
#[derive(Debug, Clone)]
pub struct Requirement(Condition);

impl Requirement {
    pub fn condition(&self) -> &Condition {
        &self.0
    }

    /// Why it does not hold, unless it does.
    pub fn breach(&self, moment: &Moment, rules: &Rules) -> crate::Result<Option<Breach>> {
        let expression = match &self.0 {
            Condition::Pattern(it) => return Ok(it.breach(moment, rules).map(Breach::False)),
            Condition::Expression(expression) => expression,
        };
        let answers = match expression.run(moment.input()) {
            Ok(answers) => answers,
            Err(RunError::Failed(reason)) => return Ok(Some(Breach::Unanswered(reason))),
            Err(RunError::Interrupted) => return Err(crate::Error::Interrupted),
        };
        Ok(match answers.iter().find(|&answer| *answer != Json::Bool(true)) {
            None if answers.is_empty() => Some(Breach::Unanswered("it gives no answer".into())),
            None => None,
            Some(Json::Bool(_)) => {
                let left = expression.left_side().and_then(|left| left.run(moment.input()).ok());
                let found = left.map(|values| format!("its left side is {}", listed(&values)));
                Some(Breach::False(found.unwrap_or_else(|| "it is false".into())))
            }
            Some(other) => {
                Some(Breach::Unanswered(format!("it gives {}, not true or false", listed([other]))))
            }
        })
    }
}

/// How a requirement fails. Each text says what was found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Breach {
    False(String),
    /// The expression fails, or gives something other than `true` or `false`.
    Unanswered(String),
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::False(found) | Self::Unanswered(found)) = self;
        f.write_str(found)
    }
}

fn listed<'a>(values: impl IntoIterator<Item = &'a Json>) -> String {
    brief(&values.into_iter().map(Json::to_string).collect::<Vec<_>>().join(", "))
}

impl FromStr for Requirement {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let condition = text.parse()?;
        if let Condition::Pattern(pattern) = &condition {
            pattern.refuse_if_read_as_every()?;
        }
        Ok(Self(condition))
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PartialEq for Requirement {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}
