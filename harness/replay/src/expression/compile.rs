//! From text to a jaq filter, or to the place and the reason why not.

use std::sync::LazyLock;

use jaq_core::compile::Undefined;
use jaq_core::load::parse::{Def, Expect};
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Filter};

use super::distance;
use super::meter::Metered;
use super::reading::Syntax;

/// What would reach outside the input, or end the process.
const WITHHELD: &[&str] = &[
    "env",
    "now",
    "localtime",
    "strflocaltime",
    "strptime",
    "halt",
    "halt_error",
    "debug",
    "debug_empty",
    "stderr",
    "stderr_empty",
];

/// jaq's own `range` is the one endless source that runs no term, so the meter would miss it.
const METERED_RANGE: &str = "def _range($from; $to; $by): range($from; $to; $by);
    def range($from; $to; $by): _range($from; $to; $by) | .;";

/// What jq has and jaq lacks.
const ADDED: &str = "def IN(s): . as $x | any(s; . == $x); def IN(source; s): any(source; IN(s));";

static PRELUDE: LazyLock<Vec<Def<&str>>> = LazyLock::new(|| {
    let ours = |text| load::parse(text, |parser| parser.defs()).expect("our definitions parse");
    let theirs = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
    let allowed = theirs.filter(|definition| !WITHHELD.contains(&definition.name));
    ours(METERED_RANGE).into_iter().chain(allowed).chain(ours(ADDED)).collect()
});

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("at character {character} of `{text}`: {reason}")]
pub struct SyntaxError {
    pub text: String,
    /// Counted from 1.
    pub character: usize,
    pub reason: String,
}

impl SyntaxError {
    /// `place` is a slice of `text`. Any other stands for its end.
    pub(crate) fn new(text: &str, place: &str, reason: impl Into<String>) -> Self {
        let offset = place.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        let character = text.get(..offset).unwrap_or(text).chars().count() + 1;
        Self { text: text.to_owned(), character, reason: reason.into() }
    }
}

pub(super) fn compile(text: &str) -> Result<Filter<Metered>, SyntaxError> {
    compile_with(text, Vec::new())
}

/// jaq loads only text, so the syntax goes in as a definition, which the text calls.
pub(super) fn compile_syntax(body: Syntax) -> Option<Filter<Metered>> {
    let mut definitions = load::parse(distance::DEFINITIONS, |parser| parser.defs())?;
    definitions.push(Def { name: "_main", args: Vec::new(), body });
    compile_with("_main", definitions).ok()
}

fn compile_with(text: &str, definitions: Vec<Def<&str>>) -> Result<Filter<Metered>, SyntaxError> {
    let arena = Arena::default();
    let prelude: Vec<Def<&str>> = PRELUDE.clone();
    let loader = Loader::new(prelude.into_iter().chain(definitions));
    let modules = loader
        .load(&arena, File { code: text, path: () })
        .map_err(|errors| unreadable(text, &errors[0].1))?;
    load::import(&modules, |_| Err(String::new()))
        .map_err(|errors| unreadable(text, &errors[0].1))?;
    let functions = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let allowed =
        functions.filter(|(name, ..)| !WITHHELD.contains(name)).chain([distance::gap_function()]);
    Compiler::default().with_funs(allowed).compile(modules).map_err(|errors| {
        let (name, kind) = &errors[0].1[0];
        SyntaxError::new(text, name, undefined(name, kind))
    })
}

fn unreadable(text: &str, error: &load::Error<&str>) -> SyntaxError {
    let (place, reason) = match error {
        load::Error::Io(errors) => (errors[0].0, "an expression cannot read files".to_owned()),
        load::Error::Lex(errors) => match errors[0] {
            (_, rest) if rest.starts_with('\'') => (rest, "text goes in double quotes".into()),
            (_, rest) if rest.starts_with('&') => (rest, "write `and` for `&&`".into()),
            (ref expected, rest) => (rest, format!("expected a {}", expected.as_str())),
        },
        load::Error::Parse(errors) => match errors[0] {
            (_, found @ "||") => (found, "write `or` for `||`".into()),
            (Expect::Nothing, found) => (found, format!("`{found}` cannot come here")),
            (Expect::Term, found) => (found, "expected a value, such as `.state` or `1`".into()),
            (Expect::Just(word), found) => (found, format!("expected `{word}`")),
            (ref expected, found) => (found, format!("expected a {}", expected.as_str())),
        },
    };
    SyntaxError::new(text, place, reason)
}

fn undefined(name: &str, kind: &Undefined) -> String {
    match kind {
        _ if WITHHELD.contains(&name) || ["$ENV", "input", "inputs"].contains(&name) => {
            format!("`{name}` is not available: an expression sees only its input")
        }
        Undefined::Filter(0) => format!(
            "there is no function `{name}`. Write `.{name}` for a member, or `\"{name}\"` for text"
        ),
        Undefined::Filter(count) => {
            format!("there is no function `{name}` that takes {count}. Arguments are parted by `;`")
        }
        other => format!("there is no {} `{name}`", other.as_str()),
    }
}
