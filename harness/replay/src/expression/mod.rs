//! jq expressions, run by jaq. They see their input and nothing else: no file, clock or environment.

mod compile;
mod distance;
mod input;
mod meter;
mod reading;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jaq_core::{Ctx, Filter, ValT, Vars};
use jaq_json::Val;

pub use compile::SyntaxError;
pub use distance::gap;
pub use input::Input;
use meter::{Meter, Metered};

use crate::{Error, Json};

/// A compiled expression. It is cheap to clone, and threads may share it.
#[derive(Clone)]
pub struct Expression {
    text: Arc<str>,
    filter: Arc<Filter<Metered>>,
    has_run_away: Arc<AtomicBool>,
}

/// Why an expression gave no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    /// Something wrong with the expression, or with this input for it.
    #[error("{0}")]
    Failed(String),
    #[error("interrupted")]
    Interrupted,
}

impl RunError {
    /// As quiver's own trouble. `what` names the expression and its input.
    pub fn about(self, what: impl fmt::Display) -> Error {
        match self {
            Self::Failed(reason) => Error::Usage(format!("{what}: {reason}")),
            Self::Interrupted => Error::Interrupted,
        }
    }
}

impl Expression {
    /// Every output, in order. There may be none.
    pub fn run(&self, input: &Input) -> Result<Vec<Json>, RunError> {
        let outputs = self.outputs(input, meter::OPERATIONS)?;
        outputs.iter().map(|output| input.to_json(output).map_err(RunError::Failed)).collect()
    }

    /// Whether some output is neither `false` nor `null`.
    pub(crate) fn is_ever_true(&self, input: &Input) -> Result<bool, RunError> {
        Ok(self.outputs(input, meter::OPERATIONS)?.iter().any(ValT::as_bool))
    }

    /// The least number among the outputs.
    pub fn number(&self, input: &Input) -> Result<Option<f64>, RunError> {
        Ok(self.run(input)?.iter().filter_map(Json::as_f64).reduce(f64::min))
    }

    /// Whether it has ever been stopped for the work, depth or memory that it took.
    pub fn has_run_away(&self) -> bool {
        self.has_run_away.load(Ordering::Relaxed)
    }

    /// An expression made from this one's syntax.
    fn derived(&self, syntax: reading::Syntax) -> Option<Self> {
        Some(Self { filter: Arc::new(compile::compile_syntax(syntax)?), ..self.clone() })
    }

    fn outputs(&self, input: &Input, operations: u64) -> Result<Vec<Val>, RunError> {
        let meter = Meter::new(&self.filter.lut, operations);
        let outputs = meter.watch(|| {
            let context = Ctx::<Metered>::new(&meter, Vars::new([]));
            let outputs = self.filter.id.run((context, input.value().clone()));
            outputs.map(|output| output.map_err(|stop| stop.get_err().ok())).collect()
        });
        if matches!(outputs, Err(RunError::Failed(_))) {
            self.has_run_away.store(true, Ordering::Relaxed);
        }
        Result::map_err(outputs?, |error: Option<jaq_json::Error>| {
            RunError::Failed(error.map_or_else(|| "it halted".into(), |e| brief(&e.to_string())))
        })
    }
}

/// jaq's messages quote whole values, and a value may be a whole state.
pub(crate) fn brief(message: &str) -> String {
    const KEPT: usize = 80;
    let characters: Vec<char> = message.chars().collect();
    if characters.len() <= 2 * KEPT {
        return message.to_owned();
    }
    characters[..KEPT].iter().chain(&['…']).chain(&characters[characters.len() - KEPT..]).collect()
}

impl FromStr for Expression {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let filter = Arc::new(compile::compile(text)?);
        Ok(Self { text: text.into(), filter, has_run_away: Arc::default() })
    }
}

/// As it was written.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.text)
    }
}
