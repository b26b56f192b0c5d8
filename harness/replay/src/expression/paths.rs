//! The paths that an expression reads, by abstract interpretation of its syntax: each value stands
//! for the place in the input that it came from.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;

use super::syntax::Syntax;

type Path = Vec<String>;

/// Members that built-in functions make.
const MADE: [&str; 9] =
    ["key", "value", "name", "offset", "length", "string", "captures", "start", "end"];

#[derive(Clone)]
enum Origin {
    At(Path),
    /// A list that the expression made of such items.
    List(Box<Origin>),
    /// An item of `to_entries`, with such a value.
    Entry(Box<Origin>),
    /// A member that is read from it must still be somewhere in the input.
    Unknown,
}

use Origin::{At, Entry, List, Unknown};

#[derive(Default)]
struct Reader<'a> {
    found: Vec<Path>,
    /// Members read from values of unknown origin.
    loose: Vec<&'a str>,
    /// Texts that could become the names of members.
    texts: Vec<&'a str>,
    /// Whether it makes members whose names cannot be told.
    makes_any: bool,
    variables: Vec<(&'a str, Origin)>,
}

pub(super) fn read_by(term: &Syntax) -> Vec<Path> {
    let mut reader = Reader::default();
    reader.follow(term, &At(Vec::new()));
    let Reader { mut found, loose, texts, makes_any, .. } = reader;
    let is_made = |name: &&str| makes_any || MADE.contains(name) || texts.contains(name);
    found
        .extend(loose.into_iter().filter(|it| !is_made(it)).map(|it| vec!["**".into(), it.into()]));
    found.sort();
    found.dedup();
    // A path says all that its parents do, and sorts straight after them.
    let is_parent = |at: usize| found.get(at + 1).is_some_and(|next| next.starts_with(&found[at]));
    (0..found.len()).filter(|&at| !is_parent(at)).map(|at| found[at].clone()).collect()
}

impl<'a> Reader<'a> {
    /// Notes what a term reads, and gives the origin of its output.
    fn follow(&mut self, term: &Syntax<'a>, input: &Origin) -> Origin {
        match term {
            Term::Id => input.clone(),
            Term::Var(name) => {
                let bound = self.variables.iter().rfind(|(other, _)| other == name);
                bound.map_or(Unknown, |(_, origin)| origin.clone())
            }
            Term::Path(root, parts) => {
                let root = self.follow(root, input);
                parts.0.iter().fold(root, |origin, (part, _)| match part {
                    Part::Index(index) => self.index(origin, index, input),
                    Part::Range(None, None) => self.enter(origin, None),
                    Part::Range(start, end) => {
                        self.read(start.iter().chain(end), input);
                        origin
                    }
                })
            }
            Term::BinOp(left, BinaryOp::Pipe(binding), right) => {
                let output = self.follow(left, input);
                let Some(pattern) = binding else { return self.follow(right, &output) };
                self.with(pattern, output, input, |reader| reader.follow(right, input))
            }
            // `.hp // 0` is still about `.hp`, whose members may be read next.
            Term::BinOp(left, BinaryOp::Alt, right) if is_constant(right) => {
                self.follow(left, input)
            }
            Term::BinOp(left, operator, right) => {
                use BinaryOp::{Assign, Update, UpdateAlt, UpdateMath};
                if matches!(operator, Assign | Update | UpdateAlt | UpdateMath(_)) {
                    self.makes_any = true;
                    return Unknown;
                }
                self.read([&**left, right], input)
            }
            Term::Arr(Some(items)) => List(self.follow(items, input).into()),
            Term::Obj(members) => {
                for (name, value) in members {
                    match (literal(name), value) {
                        (Some(member), None) => drop(self.enter(input.clone(), Some(member))),
                        (None, _) => self.makes_any = true,
                        _ => {}
                    }
                    self.read([name].into_iter().chain(value), input);
                }
                Unknown
            }
            Term::Str(_, parts) => {
                self.texts.extend(literal(term));
                let terms = parts.iter().filter_map(|part| match part {
                    StrPart::Term(term) => Some(term),
                    _ => None,
                });
                self.read(terms, input)
            }
            Term::Neg(inner) | Term::Label(_, inner) => self.read([&**inner], input),
            Term::Fold(_, source, pattern, arguments) => {
                let item = self.follow(source, input);
                self.read(arguments.first(), input);
                self.with(pattern, item, input, |it| it.read(arguments.iter().skip(1), &Unknown))
            }
            Term::TryCatch(inner, None) => self.follow(inner, input),
            Term::TryCatch(inner, Some(_)) => self.read([&**inner], input),
            Term::Def(definitions, body) => {
                // Their parameters may hide variables of the same name.
                let outer = std::mem::take(&mut self.variables);
                self.read(definitions.iter().map(|definition| &definition.body), &Unknown);
                self.variables = outer;
                self.follow(body, input)
            }
            Term::IfThenElse(branches, otherwise) => {
                let branches = branches.iter().flat_map(|(test, then)| [test, then]);
                self.read(branches.chain(otherwise.as_deref()), input)
            }
            Term::Call(name, arguments) => self.call(name, arguments, input),
            Term::Recurse | Term::Num(_) | Term::Arr(None) | Term::Break(_) => Unknown,
        }
    }

    fn call(&mut self, name: &str, arguments: &[Syntax<'a>], input: &Origin) -> Origin {
        let mut item = || self.enter(input.clone(), None);
        match (name, arguments) {
            ("values" | "objects" | "arrays" | "sort" | "unique" | "reverse", []) => input.clone(),
            ("first" | "last" | "min" | "max", []) => item(),
            ("to_entries", []) => List(Entry(item().into()).into()),
            ("select", [test]) => {
                self.follow(test, input);
                input.clone()
            }
            ("first" | "last", [source]) => self.follow(source, input),
            ("any" | "all", [source, test]) => {
                let item = self.follow(source, input);
                self.read([test], &item)
            }
            (
                "any" | "all" | "map" | "min_by" | "max_by" | "sort_by" | "unique_by" | "group_by",
                [each],
            ) => {
                let item = item();
                let output = self.follow(each, &item);
                match name {
                    "map" => List(output.into()),
                    "min_by" | "max_by" => item,
                    "sort_by" | "unique_by" => List(item.into()),
                    "group_by" => List(List(item.into()).into()),
                    _ => Unknown,
                }
            }
            (
                "add" | "isempty" | "IN" | "index" | "contains" | "inside" | "has" | "in" | "range",
                _,
            ) => self.read(arguments, input),
            _ => {
                const MAKERS: [&str; 8] = [
                    "from_entries",
                    "with_entries",
                    "fromjson",
                    "INDEX",
                    "capture",
                    "setpath",
                    "sub",
                    "gsub",
                ];
                self.makes_any |= MAKERS.contains(&name);
                self.read(arguments, &Unknown)
            }
        }
    }

    fn read<'t>(
        &mut self,
        terms: impl IntoIterator<Item = &'t Syntax<'a>>,
        input: &Origin,
    ) -> Origin
    where
        'a: 't,
    {
        terms.into_iter().for_each(|term| drop(self.follow(term, input)));
        Unknown
    }

    fn index(&mut self, origin: Origin, index: &Syntax<'a>, input: &Origin) -> Origin {
        let member = literal(index);
        self.read([index].into_iter().filter(|_| member.is_none()), input);
        self.enter(origin, member)
    }

    /// Goes to a member, or for `None` to any member or item.
    fn enter(&mut self, origin: Origin, member: Option<&'a str>) -> Origin {
        match (origin, member) {
            (At(mut path), _) => {
                path.push(member.unwrap_or("*").into());
                self.found.push(path.clone());
                At(path)
            }
            (List(item), None) | (Entry(item), Some("value")) => *item,
            _ => {
                self.loose.extend(member);
                Unknown
            }
        }
    }

    /// Does `work` with the pattern's variables bound to the parts of a value.
    fn with(
        &mut self,
        pattern: &Pattern<&'a str>,
        value: Origin,
        input: &Origin,
        work: impl FnOnce(&mut Self) -> Origin,
    ) -> Origin {
        let outer = self.variables.len();
        self.bind(pattern, value, input);
        let output = work(self);
        self.variables.truncate(outer);
        output
    }

    fn bind(&mut self, pattern: &Pattern<&'a str>, value: Origin, input: &Origin) {
        match pattern {
            Pattern::Var(name) => self.variables.push((name, value)),
            Pattern::Arr(items) => {
                let item = self.enter(value, None);
                items.iter().for_each(|pattern| self.bind(pattern, item.clone(), input));
            }
            Pattern::Obj(members) => {
                for (name, pattern) in members {
                    let member = self.index(value.clone(), name, input);
                    self.bind(pattern, member, input);
                }
            }
        }
    }
}

fn is_constant(term: &Syntax) -> bool {
    matches!(term, Term::Num(_) | Term::Arr(None) | Term::Call("empty" | "null" | "false", _))
        || matches!(term, Term::Obj(members) if members.is_empty())
}

fn literal<'a>(term: &Syntax<'a>) -> Option<&'a str> {
    let Term::Str(None, parts) = term else { return None };
    if let [StrPart::Str(text)] = parts[..] { Some(text) } else { None }
}
