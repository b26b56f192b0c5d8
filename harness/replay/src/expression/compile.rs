//! From text to a jaq filter, or to the place and the reason why not.

use jaq_core::compile::Undefined;
use jaq_core::load::parse::{Def, Expect};
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Filter};

use super::builtins::{self, WITHHELD};
use super::meter::Metered;
use super::syntax::{self, Syntax};
use super::{brief, rewrite};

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
        Self { text: brief(text), character, reason: reason.into() }
    }
}

pub(super) fn parse(text: &str) -> Result<Syntax<'_>, SyntaxError> {
    syntax::check(text)?;
    // Only the loader says what is wrong.
    syntax::term(text).ok_or_else(|| {
        match Loader::new([]).load(&Arena::default(), File { code: text, path: () }) {
            Err(errors) => unreadable(text, &errors[0].1),
            Ok(_) => SyntaxError::new(text, text, NO_FILES),
        }
    })
}

/// jaq loads only text, so the syntax goes in as a definition, which a text of ours calls.
pub(super) fn compile(text: &str, body: Syntax) -> Result<Filter<Metered>, SyntaxError> {
    const MAIN: &str = "_quiver_main";
    let main = rewrite::definition(Def { name: MAIN, args: Vec::new(), body });
    let (arena, builtins): (_, Vec<Def<&str>>) = (Arena::default(), builtins::DEFINITIONS.clone());
    let modules = Loader::new(builtins.into_iter().chain([main]))
        .load(&arena, File { code: MAIN, path: () })
        .map_err(|errors| unreadable(text, &errors[0].1))?;
    Compiler::default().with_funs(builtins::functions()).compile(modules).map_err(|errors| {
        let (name, kind) = &errors[0].1[0];
        SyntaxError::new(text, name, undefined(name, kind))
    })
}

const NO_FILES: &str = "an expression cannot read files";

fn unreadable(text: &str, error: &load::Error<&str>) -> SyntaxError {
    let (place, reason) = match error {
        load::Error::Io(errors) => (errors[0].0, NO_FILES.to_owned()),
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
