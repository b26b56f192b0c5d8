//! What can be learnt from an expression's syntax, without running it.

use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::load::{self, Lexer};

use super::Expression;
use super::syntax::{self, Syntax, with_room};

impl Expression {
    /// The offset of the first `=` that stands where a test should.
    pub(crate) fn assignment(&self) -> Option<usize> {
        fn find<'a>(tokens: &[load::lex::Token<&'a str>]) -> Option<&'a str> {
            tokens.iter().find_map(|token| match &token.1 {
                load::lex::Tok::Block(inner) => find(inner),
                _ => Some(token.0).filter(|&text| text == "="),
            })
        }
        let sign = find(&Lexer::new(self.text.as_ref()).lex().ok()?)?;
        with_room(|| syntax::term(&self.text).is_some_and(|term| assigns(&term)))
            .then(|| load::span(&self.text, sign).start)
    }

    /// If it compares two things, the first of them.
    pub(crate) fn left_side(&self) -> Option<Self> {
        fn left(term: Syntax) -> Option<Syntax> {
            match term {
                Term::BinOp(left, BinaryOp::Cmp(_), _) => Some(*left),
                Term::BinOp(input, pipe @ BinaryOp::Pipe(_), test) => {
                    Some(Term::BinOp(input, pipe, left(*test)?.into()))
                }
                _ => None,
            }
        }
        self.derived(left)
    }
}

fn assigns(term: &Syntax) -> bool {
    match term {
        Term::BinOp(_, BinaryOp::Assign, _) => true,
        Term::BinOp(left, BinaryOp::And | BinaryOp::Or, right) => assigns(left) || assigns(right),
        Term::BinOp(left, BinaryOp::Pipe(_), right) => match &**right {
            Term::Call("not", _) => assigns(left),
            _ => matches!(**left, Term::Call("select", _)) && assigns(left) || assigns(right),
        },
        Term::Call("any" | "all" | "select", arguments) => arguments.iter().any(assigns),
        _ => false,
    }
}
