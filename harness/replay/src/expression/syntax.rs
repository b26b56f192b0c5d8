//! From text to a syntax tree, grouped as jq groups it.

use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::{Def, Term};
use jaq_core::load::{Lexer, Parser};

use super::SyntaxError;

pub(super) type Syntax<'a> = Term<&'a str>;

/// Stands between two `*` for a `%`, which jaq would bind more tightly than `*` and `/`.
pub(super) const REMAINDER: &str = "!remainder";

const LONGEST: usize = 10_000;
const DEEPEST: usize = 100;
/// Room to read the longest expression. It is only reserved, not used.
const STACK_BYTES: usize = 128 << 20;

/// Runs work that recurses as deeply as an expression is long.
pub(super) fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let ended = thread.expect("a thread can be started").join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Refuses what is too large to read, or would be misread.
pub(super) fn check(text: &str) -> Result<(), SyntaxError> {
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        let reason = format!("an expression may have {LONGEST} characters at most");
        return Err(SyntaxError::new(text, &text[end..], reason));
    }
    let tokens = Lexer::new(text).lex().unwrap_or_default();
    check_tokens(&tokens, 0).map_err(|(place, reason)| SyntaxError::new(text, place, reason))
}

fn check_tokens<'a>(tokens: &[Token<&'a str>], depth: usize) -> Result<(), (&'a str, String)> {
    let (mut assigns, mut alternative, mut members) = (false, None, 0);
    for Token(text, kind) in tokens {
        let is_member = text.starts_with(['.', '[', '?']);
        members = if is_member { members + 1 } else { 0 };
        if depth.max(members) > DEEPEST {
            return Err((text, format!("it is nested more than {DEEPEST} deep")));
        }
        match (*text, kind) {
            (_, Tok::Block(inner)) => check_tokens(inner, depth + 1)?,
            (_, Tok::Str(parts)) => parts.iter().try_for_each(|part| match part {
                StrPart::Term(token) => check_tokens(std::slice::from_ref(token), depth),
                _ => Ok(()),
            })?,
            ("=" | "|=" | "+=" | "-=" | "*=" | "/=" | "%=" | "//=", _) => assigns = true,
            ("//", _) => alternative = Some(*text),
            ("|" | "," | ";" | "if" | "then" | "elif" | "else", _) => {
                (assigns, alternative) = (false, None);
            }
            _ => {}
        }
        if let Some(place) = alternative.filter(|_| assigns) {
            let reason =
                "jq assigns before it looks at `//`. Add parentheses, as in `.a = (.b // 0)`";
            return Err((place, reason.into()));
        }
    }
    Ok(())
}

pub(super) fn term(text: &str) -> Option<Syntax<'_>> {
    Parser::new(&regrouped(Lexer::new(text).lex().ok()?)).parse(Parser::term).ok()
}

pub(super) fn definitions(text: &str) -> Option<Vec<Def<&str>>> {
    Parser::new(&regrouped(Lexer::new(text).lex().ok()?)).parse(Parser::defs).ok()
}

fn regrouped(tokens: Vec<Token<&str>>) -> Vec<Token<&str>> {
    let times = || Token("*", Tok::Sym);
    let regroup = |token| match token {
        Token("%", Tok::Sym) => vec![times(), Token(REMAINDER, Tok::Word), times()],
        other => vec![regrouped_within(other)],
    };
    tokens.into_iter().flat_map(regroup).collect()
}

fn regrouped_within(Token(text, kind): Token<&str>) -> Token<&str> {
    let part = |part| match part {
        StrPart::Term(token) => StrPart::Term(regrouped_within(token)),
        plain => plain,
    };
    match kind {
        Tok::Block(inner) => Token(text, Tok::Block(regrouped(inner))),
        Tok::Str(parts) => Token(text, Tok::Str(parts.into_iter().map(part).collect())),
        other => Token(text, other),
    }
}
