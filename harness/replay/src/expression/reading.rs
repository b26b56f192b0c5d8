//! What can be learnt from an expression's syntax, without running it.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::load::{self, Lexer};
use jaq_core::path::Part;

use super::Expression;

pub(super) type Syntax<'a> = Term<&'a str>;
type Path = Vec<String>;

impl Expression {
    pub(super) fn syntax(&self) -> Syntax<'_> {
        load::parse(&self.text, |parser| parser.term()).unwrap_or_default()
    }

    /// The paths into the input that it plainly reads, with `*` for any member or item.
    pub fn paths(&self) -> Vec<Path> {
        let mut found = Vec::new();
        follow(&self.syntax(), Some(&Vec::new()), &mut found);
        // A path says all that its parents do.
        let is_parent = |path: &Path| found.iter().any(|it| it != path && it.starts_with(path));
        let mut paths: Vec<_> = found.iter().filter(|path| !is_parent(path)).cloned().collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// The offset of the first `=` that stands where a test should.
    pub(crate) fn assignment(&self) -> Option<usize> {
        fn find<'a>(tokens: &[load::lex::Token<&'a str>]) -> Option<&'a str> {
            tokens.iter().find_map(|token| match &token.1 {
                load::lex::Tok::Block(inner) => find(inner),
                _ => Some(token.0).filter(|&text| text == "="),
            })
        }
        let sign = find(&Lexer::new(self.text.as_ref()).lex().ok()?)?;
        assigns(&self.syntax()).then(|| load::span(&self.text, sign).start)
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
        self.derived(left(self.syntax())?)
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

/// Notes the paths that a term reads from an input at `input`, and gives the path of its output.
/// `None` is a value that is no plain part of the whole input.
fn follow(term: &Syntax, input: Option<&Path>, found: &mut Vec<Path>) -> Option<Path> {
    let mut read = |terms: &mut dyn Iterator<Item = &Syntax>, input: Option<&Path>| {
        terms.for_each(|term| drop(follow(term, input, found)));
        None
    };
    match term {
        Term::Id => input.cloned(),
        Term::Path(root, parts) => {
            let mut path = follow(root, input, found)?;
            for (part, _) in &parts.0 {
                match part {
                    Part::Index(index) => {
                        follow(index, input, found);
                        path.push(literal(index).unwrap_or("*").to_owned());
                    }
                    Part::Range(None, None) => path.push("*".into()),
                    Part::Range(..) => {}
                }
            }
            found.extend((!path.is_empty()).then(|| path.clone()));
            Some(path)
        }
        Term::BinOp(left, BinaryOp::Pipe(binding), right) => {
            let output = follow(left, input, found);
            follow(right, if binding.is_some() { input } else { output.as_ref() }, found)
        }
        Term::BinOp(left, BinaryOp::Update, _) => read(&mut [&**left].into_iter(), input),
        Term::BinOp(left, _, right) => read(&mut [&**left, right].into_iter(), input),
        Term::Arr(Some(inner)) | Term::Neg(inner) | Term::Fold(_, inner, ..) => {
            read(&mut [&**inner].into_iter(), input)
        }
        Term::TryCatch(inner, _) | Term::Def(_, inner) => follow(inner, input, found),
        Term::IfThenElse(branches, otherwise) => {
            let branches = branches.iter().flat_map(|(test, then)| [test, then]);
            read(&mut branches.chain(otherwise.as_deref()), input)
        }
        Term::Call(name, arguments) => match (*name, &arguments[..]) {
            ("select", [test]) => read(&mut [test].into_iter(), input).or(input.cloned()),
            ("any" | "all", [source, test]) => {
                let item = follow(source, input, found);
                follow(test, item.as_ref(), found).and(None)
            }
            ("any" | "all" | "map" | "min_by" | "max_by" | "sort_by" | "group_by", [each]) => {
                let item = input.map(|path| [&path[..], &["*".into()]].concat());
                read(&mut [each].into_iter(), item.as_ref())
            }
            ("first" | "last" | "add" | "isempty" | "IN" | "index" | "contains" | "has", _) => {
                read(&mut arguments.iter(), input)
            }
            _ => None,
        },
        _ => None,
    }
}

fn literal<'a>(term: &Syntax<'a>) -> Option<&'a str> {
    let Term::Str(None, parts) = term else { return None };
    if let [StrPart::Str(text)] = parts[..] { Some(text) } else { None }
}
