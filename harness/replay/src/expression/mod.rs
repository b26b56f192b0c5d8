//! jq expressions, run by jaq. They give jq's answer or an error, and see their input and nothing
//! else: no file, clock or environment.

mod arithmetic;
mod builtins;
mod compile;
mod distance;
mod input;
mod matching;
mod meter;
mod paths;
mod reading;
mod rewrite;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod update;
mod value;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jaq_core::{Ctx, Filter, ValT, Vars};

pub use compile::SyntaxError;
pub use distance::gap;
pub use input::Input;
use meter::{Halt, Meter, Metered};
use syntax::{Syntax, with_room};
use value::Value;

use crate::{Error, Json};

/// A compiled expression. It is cheap to clone, and threads may share it.
#[derive(Clone)]
pub struct Expression {
    text: Arc<str>,
    filter: Arc<Filter<Metered>>,
    paths: Arc<[Vec<String>]>,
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
        outputs.iter().map(|output| input.to_json(&output.val).map_err(RunError::Failed)).collect()
    }

    /// Whether some output is neither `false` nor `null`.
    pub(crate) fn is_ever_true(&self, input: &Input) -> Result<bool, RunError> {
        Ok(self.outputs(input, meter::OPERATIONS)?.iter().any(ValT::as_bool))
    }

    /// The least number among the outputs.
    pub fn number(&self, input: &Input) -> Result<Option<f64>, RunError> {
        Ok(self.run(input)?.iter().filter_map(Json::as_f64).reduce(f64::min))
    }

    /// The paths into the input that it reads, with `*` for any member or item.
    pub fn paths(&self) -> Vec<Vec<String>> {
        self.paths.to_vec()
    }

    /// Whether it has ever been stopped for the work, depth or memory that it took.
    pub fn has_run_away(&self) -> bool {
        self.has_run_away.load(Ordering::Relaxed)
    }

    /// An expression made from this one's syntax.
    fn derived(&self, make: impl FnOnce(Syntax) -> Option<Syntax> + Send) -> Option<Self> {
        let text = &self.text;
        let filter = with_room(|| compile::compile(text, make(syntax::term(text)?)?).ok())?;
        Some(Self { filter: filter.into(), ..self.clone() })
    }

    fn outputs(&self, input: &Input, operations: u64) -> Result<Vec<Value>, RunError> {
        let meter = Meter::new(&self.filter.lut, operations);
        let outputs = meter.watch(|| {
            let context = Ctx::<Metered>::new(&meter, Vars::new([]));
            let outputs = self.filter.id.run((context, input.value().clone().into()));
            outputs.collect::<Result<_, _>>().map_err(|stop| match stop.get_err() {
                Ok(error) => brief(error.into_val().into_string().text().unwrap_or_default()),
                Err(_) => "it halted".into(),
            })
        });
        match outputs {
            Ok(outputs) => outputs.map_err(RunError::Failed),
            Err(Halt::Interrupted) => Err(RunError::Interrupted),
            Err(Halt::Unsupported(what)) => Err(RunError::Failed(what)),
            Err(Halt::RanAway(how)) => {
                self.has_run_away.store(true, Ordering::Relaxed);
                Err(RunError::Failed(how))
            }
        }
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
        with_room(|| {
            let syntax = compile::parse(text)?;
            let paths = paths::read_by(&syntax).into();
            let filter = compile::compile(text, syntax)?.into();
            Ok(Self { text: text.into(), filter, paths, has_run_away: Arc::default() })
        })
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
