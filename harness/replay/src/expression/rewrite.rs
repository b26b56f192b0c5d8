//! Rewrites the syntax that jaq would run otherwise than jq. Names with `!` cannot be written by hand.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Def, Term};
use jaq_core::ops::Math;
use jaq_core::path::{Opt, Part, Path};

use super::syntax::{REMAINDER, Syntax};

pub(super) const MODIFY: &str = "!modify";
const VARIABLES: [&str; 8] = ["$!0", "$!1", "$!2", "$!3", "$!4", "$!5", "$!6", "$!7"];

pub(super) fn definition(definition: Def<&str>) -> Def<&str> {
    Def { body: as_jq(definition.body), ..definition }
}

fn as_jq(mut term: Syntax) -> Syntax {
    if let Term::BinOp(left, operator @ BinaryOp::Math(Math::Mul), _) = &mut term
        && let Term::BinOp(dividend, _, marker) = &mut **left
        && matches!(**marker, Term::Call(REMAINDER, _))
    {
        (**left, *operator) = (std::mem::take(&mut **dividend), BinaryOp::Math(Math::Rem));
    }
    for child in children(&mut term) {
        *child = as_jq(std::mem::take(child));
    }
    match term {
        // The pipe runs a term for each value, which the meter counts.
        Term::Recurse => pipe(Term::Recurse, Term::Id),
        Term::BinOp(left, operator, right) => binary(*left, operator, *right),
        Term::Str(..) | Term::Path(..) => last_outermost(term),
        Term::Fold(kind, source, pattern, mut arguments) => {
            if arguments.get(1).is_some_and(|update| !is_single(update)) {
                keep_last_state(kind, &mut arguments);
            }
            Term::Fold(kind, source, pattern, arguments)
        }
        other => other,
    }
}

fn binary<'a>(left: Syntax<'a>, operator: BinaryOp<&'a str>, right: Syntax<'a>) -> Syntax<'a> {
    let given = || Term::Var(VARIABLES[0]);
    let change = match operator {
        BinaryOp::Update => return Term::Call(MODIFY, vec![left, right]),
        BinaryOp::Assign => given(),
        BinaryOp::UpdateMath(math) => join(Term::Id, BinaryOp::Math(math), given()),
        BinaryOp::UpdateAlt => join(Term::Id, BinaryOp::Alt, given()),
        BinaryOp::Math(_) | BinaryOp::Cmp(_) => return last_outermost(join(left, operator, right)),
        _ => return join(left, operator, right),
    };
    bind(right, VARIABLES[0], Term::Call(MODIFY, vec![left, change]))
}

/// Where several operands give several values, jq varies the first fastest, and jaq the last.
fn last_outermost(mut term: Syntax) -> Syntax {
    let mut operands = children(&mut term);
    operands.retain(|operand| !is_single(operand));
    let later = operands.into_iter().skip(1).zip(VARIABLES);
    let later: Vec<_> =
        later.map(|(it, name)| (std::mem::replace(it, Term::Var(name)), name)).collect();
    later.into_iter().fold(term, |inner, (operand, name)| bind(operand, name, inner))
}

/// jq goes on from the last state that an update gives, or from `null` if it gives none.
fn keep_last_state(kind: &str, arguments: &mut Vec<Syntax>) {
    let listed = |term| Term::Arr(Some(Box::new(term)));
    let along = |part| Term::Path(Term::Id.into(), Path(vec![(part, Opt::Essential)]));
    let last = || along(Part::Index(Term::Neg(Term::Num("1").into())));
    let update = std::mem::take(&mut arguments[1]);
    if kind == "reduce" {
        arguments[1] = pipe(listed(update), last());
        return;
    }
    // The state is the list of all that the update gave.
    arguments[0] = pipe(std::mem::take(&mut arguments[0]), listed(Term::Id));
    arguments[1] = listed(pipe(last(), update));
    arguments.resize(arguments.len().max(3), Term::Id);
    arguments[2] = pipe(along(Part::Range(None, None)), std::mem::take(&mut arguments[2]));
}

/// Whether it plainly gives one value, if it does not fail.
fn is_single(term: &Syntax) -> bool {
    match term {
        Term::Id | Term::Num(_) | Term::Var(_) | Term::Arr(_) => true,
        Term::Str(_, parts) => !parts.iter().any(|part| matches!(part, StrPart::Term(_))),
        Term::Neg(inner) => is_single(inner),
        Term::BinOp(left, BinaryOp::Math(_) | BinaryOp::Cmp(_), right) => {
            is_single(left) && is_single(right)
        }
        Term::Path(root, Path(parts)) => {
            let is_one =
                |part: &_| matches!(part, (Part::Index(at), Opt::Essential) if is_single(at));
            is_single(root) && parts.iter().all(is_one)
        }
        _ => false,
    }
}

fn children<'t, 'a>(term: &'t mut Syntax<'a>) -> Vec<&'t mut Syntax<'a>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Var(_) | Term::Break(_) => Vec::new(),
        Term::Str(_, parts) => (parts.iter_mut())
            .filter_map(|part| if let StrPart::Term(term) = part { Some(term) } else { None })
            .collect(),
        Term::Arr(inner) => inner.as_deref_mut().into_iter().collect(),
        Term::Obj(members) => {
            members.iter_mut().flat_map(|(name, value)| [name].into_iter().chain(value)).collect()
        }
        Term::Neg(inner) | Term::Label(_, inner) => vec![inner],
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, source, _, arguments) => {
            [&mut **source].into_iter().chain(arguments).collect()
        }
        Term::TryCatch(body, handler) => {
            [&mut **body].into_iter().chain(handler.as_deref_mut()).collect()
        }
        Term::IfThenElse(branches, otherwise) => {
            let branches = branches.iter_mut().flat_map(|(test, then)| [test, then]);
            branches.chain(otherwise.as_deref_mut()).collect()
        }
        Term::Def(definitions, body) => {
            definitions.iter_mut().map(|it| &mut it.body).chain([&mut **body]).collect()
        }
        Term::Call(_, arguments) => arguments.iter_mut().collect(),
        Term::Path(root, Path(parts)) => {
            let indices = parts.iter_mut().flat_map(|(part, _)| match part {
                Part::Index(at) => [Some(at), None],
                Part::Range(start, end) => [end.as_mut(), start.as_mut()],
            });
            [&mut **root].into_iter().chain(indices.flatten()).collect()
        }
    }
}

fn bind<'a>(value: Syntax<'a>, name: &'a str, body: Syntax<'a>) -> Syntax<'a> {
    join(value, BinaryOp::Pipe(Some(jaq_core::load::parse::Pattern::Var(name))), body)
}

fn pipe<'a>(left: Syntax<'a>, right: Syntax<'a>) -> Syntax<'a> {
    join(left, BinaryOp::Pipe(None), right)
}

pub(super) fn join<'a>(
    left: Syntax<'a>,
    operator: BinaryOp<&'a str>,
    right: Syntax<'a>,
) -> Syntax<'a> {
    Term::BinOp(left.into(), operator, right.into())
}
