//! Rewrites a test as a number that falls as the test comes nearer to being true.
//!
//! A comparison that is false counts for between ½ and 1, by how far apart its sides are. Parts that
//! must all hold are added up, and of parts that may hold the nearest is taken.

use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::ops::Cmp;
use jaq_json::Val;

use super::rewrite::join;
use super::syntax::{self, Syntax};
use super::value::Value;
use super::{Expression, Input};
use crate::Json;

/// What the rewritten terms call. A part that fails is as far away as one that is false.
const DEFINITIONS: &str = "
    def _least(f): [try f catch 1] | min // 1;
    def _total(f): [try f catch 1] | add // 0;
    def _compare(l; r; holds): l as $l | r as $r | [$l, $r] | if holds then 0 else _gap end;
    def _true(f): if f then 0 else 1 end;
    def _false(f): if f then 1 else 0 end;
    def _items: .[];";

pub(super) fn gap_of_pair(pair: &Value) -> Value {
    let scalar = |side: &Val| match side {
        Val::Num(_) | Val::TStr(_) => Input::default().to_json(side).unwrap_or_default(),
        _ => Json::Null,
    };
    match &pair.val {
        Val::Arr(sides) if let [left, right] = &sides[..] => gap(&scalar(left), &scalar(right)),
        _ => 1.0,
    }
    .into()
}

/// How far apart two values are that failed a comparison: from ½ to 1.
pub fn gap(left: &Json, right: &Json) -> f64 {
    if let Some((left, right)) = left.as_f64().zip(right.as_f64()) {
        // The logarithm keeps a step from 1,000 to 900 from being lost in rounding.
        return 1.0 - 0.5 / (1.0 + (left - right).abs().ln_1p());
    }
    let Some((left, right)) = left.as_str().zip(right.as_str()) else { return 1.0 };
    // Names that begin alike are often near: `naval-combat/search` and `naval-combat/abort`.
    let shared = left.bytes().zip(right.bytes()).take_while(|(a, b)| a == b).count();
    1.0 - 0.25 * shared as f64 / left.len().max(right.len()).max(1) as f64
}

impl Expression {
    pub(crate) fn distance(&self) -> Self {
        self.derived(|test| {
            Some(Term::Def(syntax::definitions(DEFINITIONS)?, distance(test, true).into()))
        })
        .unwrap_or_else(|| self.clone())
    }
}

/// A term that gives one number: how far `term` is from being `wanted`.
fn distance(term: Syntax, wanted: bool) -> Syntax {
    // To be true, one true output is enough. To be false, all must be.
    let some = |term| Term::Call(if wanted { "_least" } else { "_total" }, vec![term]);
    let every = |term| Term::Call(if wanted { "_total" } else { "_least" }, vec![term]);
    let inner = |term| distance(term, wanted);
    match term {
        Term::BinOp(left, operator, right) => match (*left, operator, *right) {
            (left, BinaryOp::And, right) => every(both(inner(left), inner(right))),
            (left, BinaryOp::Or | BinaryOp::Comma, right) => some(both(inner(left), inner(right))),
            (left, BinaryOp::Pipe(None), Term::Call("not", _)) => distance(left, !wanted),
            (left @ Term::Call("select", _), BinaryOp::Pipe(None), right) => {
                every(both(inner(left), inner(right)))
            }
            (left, pipe @ BinaryOp::Pipe(_), right) => some(join(left, pipe, inner(right))),
            (left, BinaryOp::Cmp(operator), right) => {
                let operator = if wanted { operator } else { opposite(operator) };
                let holds = join(call("first"), BinaryOp::Cmp(operator), call("last"));
                some(Term::Call("_compare", vec![left, right, holds]))
            }
            (left, operator, right) => some(plain(join(left, operator, right), wanted)),
        },
        Term::Call(name @ ("any" | "all"), mut arguments) => {
            let test = inner(arguments.pop().unwrap_or(Term::Id));
            let source = arguments.pop().unwrap_or(call("_items"));
            let each = join(source, BinaryOp::Pipe(None), test);
            if name == "any" { some(each) } else { every(each) }
        }
        Term::Call("select", mut arguments) => inner(arguments.pop().unwrap_or_default()),
        Term::Def(definitions, body) => Term::Def(definitions, inner(*body).into()),
        other => some(plain(other, wanted)),
    }
}

fn plain(term: Syntax, wanted: bool) -> Syntax {
    Term::Call(if wanted { "_true" } else { "_false" }, vec![term])
}

fn call(name: &str) -> Syntax<'_> {
    Term::Call(name, Vec::new())
}

fn both<'a>(left: Syntax<'a>, right: Syntax<'a>) -> Syntax<'a> {
    join(left, BinaryOp::Comma, right)
}

fn opposite(operator: Cmp) -> Cmp {
    match operator {
        Cmp::Lt => Cmp::Ge,
        Cmp::Le => Cmp::Gt,
        Cmp::Gt => Cmp::Le,
        Cmp::Ge => Cmp::Lt,
        Cmp::Eq => Cmp::Ne,
        Cmp::Ne => Cmp::Eq,
    }
}
