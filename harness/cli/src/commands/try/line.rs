//! The lines that `try` understands.

use anyhow::{Context as _, Result, bail, ensure};
use quiver_replay::Json;
use quiver_replay::json::Object;

pub const HELP: &str = "\
Move     next [N], back [N], step N, start, end      Enter is next; n and b will do
         phase P                  on to the next step in phase P
Look     where                    the step, the phase and who decides
         legal [TEXT]             the legal decisions, numbered; those with TEXT in them
         state [POINTER]          the state, or a part: state /state/units/u4
         changes                  what the last decision changed
         play                     the play around this step
         picture                  the engine's drawing
Decide   N, or do DECISION        by its number in `legal`, or as JSON; later steps are dropped
         insert DECISION          make it here, and keep the later steps
         drop [N]                 take out the next decision, and keep those after it
         undo                     add the game's own undo as a step
         force DECISION           add one that the engine wrongly refuses
         cut                      end the play here
Assert   expect POINTER [VALUE]   what must hold here; without a value, what holds now
         refuse DECISION [because TEXT]
         remove                   take away this step's expect and refuse lines
Finish   keep                     store the case in place; a new play becomes a new case
         keep NAME                store it as a new case
         export FILE              write the game's own save of this step
         quit                     what is not kept is left as a draft under .quiver/

A line of a play file, such as {\"expect\":{\"/state/turn\":2}}, is a command too.";

#[derive(Debug, PartialEq)]
pub enum Typed {
    Blank,
    Comment,
    Help,
    Next(usize),
    Back(usize),
    Step(usize),
    End,
    Phase(String),
    Where,
    Legal(String),
    State(String),
    Changes,
    Play,
    Picture,
    Decide(Choice),
    Force(Choice),
    Insert(Choice),
    Drop(usize),
    Cut,
    Expect {
        pointer: String,
        value: Option<Json>,
    },
    Refuse {
        choice: Choice,
        because: Option<String>,
    },
    Remove,
    /// A play file's first line.
    Header(String),
    /// Any later line of a play file.
    OfPlay(Object),
    Keep(Option<String>),
    Export(String),
    Quit,
}

/// A decision, as typed.
#[derive(Debug, PartialEq)]
pub enum Choice {
    /// `#3`: the third in the list of legal decisions.
    Listed(usize),
    /// `3`: the same, unless the game's decisions are numbers themselves.
    Number(usize),
    Value(Json),
}

impl Typed {
    pub fn parse(text: &str) -> Result<Self> {
        let (word, rest) = first_word(text);
        let count = || if rest.is_empty() { Ok(1) } else { number(rest) };
        let name = || (!rest.is_empty()).then(|| rest.trim_matches('"').to_owned());
        let bare = |line| match rest {
            "" => Ok(line),
            _ => bail!("`{word}` takes nothing after it"),
        };
        match word.to_lowercase().as_str() {
            "" => Ok(Self::Blank),
            "help" | "h" | "?" => Ok(Self::Help),
            "next" | "n" => Ok(Self::Next(count()?)),
            "back" | "b" => Ok(Self::Back(count()?)),
            "step" | "goto" | "go" => Ok(Self::Step(number(rest)?)),
            "start" => bare(Self::Step(0)),
            "end" => bare(Self::End),
            "phase" if !rest.is_empty() => Ok(Self::Phase(rest.into())),
            "where" | "phase" | "w" => bare(Self::Where),
            "legal" | "l" => Ok(Self::Legal(rest.into())),
            "state" | "show" | "s" => Ok(Self::State(pointer(rest))),
            "changes" | "diff" | "c" => bare(Self::Changes),
            "play" | "list" => bare(Self::Play),
            "picture" | "p" => bare(Self::Picture),
            "do" | "decide" => Ok(Self::Decide(Choice::parse(rest)?)),
            "undo" => bare(Self::OfPlay([("undo", Json::Bool(true))].into_iter().collect())),
            "force" => Ok(Self::Force(Choice::parse(rest)?)),
            "insert" => Ok(Self::Insert(Choice::parse(rest)?)),
            "drop" => Ok(Self::Drop(count()?)),
            "cut" => bare(Self::Cut),
            "expect" => expect(rest),
            "refuse" => refuse(rest),
            "remove" => bare(Self::Remove),
            "keep" => Ok(Self::Keep(name())),
            "export" => name().map(Self::Export).context("give a file, as in: export turn12.sav"),
            "quit" | "q" | "exit" => bare(Self::Quit),
            _ => without_a_command(text),
        }
    }
}

impl Choice {
    fn parse(text: &str) -> Result<Self> {
        ensure!(!text.is_empty(), "give a decision: its number in `legal`, or its JSON");
        Ok(match (text.strip_prefix('#'), text.parse()) {
            (Some(digits), _) => Self::Listed(number(digits)?),
            (None, Ok(number)) => Self::Number(number),
            (None, Err(_)) => Self::Value(value(text)?),
        })
    }

    pub fn resolve(self, legal: Option<&[Json]>) -> Result<Json> {
        let are_numbered = |legal: &[Json]| legal.iter().all(|it| it.as_integer().is_none());
        match self {
            Self::Value(decision) => Ok(decision),
            Self::Number(number) if !legal.is_some_and(are_numbered) => Ok((number as i128).into()),
            Self::Number(number) | Self::Listed(number) => {
                let legal = legal.context("the engine lists no decisions here. Give the JSON")?;
                let listed = number.checked_sub(1).and_then(|at| legal.get(at)).cloned();
                listed.with_context(|| {
                    format!("there is no decision {number}: `legal` lists {}", legal.len())
                })
            }
        }
    }
}

fn without_a_command(text: &str) -> Result<Typed> {
    const KINDS: [&str; 4] = ["decision", "undo", "expect", "refuse"];
    let mut characters = text.chars();
    Ok(match (characters.next(), characters.next()) {
        (Some('#'), Some('0'..='9')) | (Some('0'..='9'), _) => Typed::Decide(Choice::parse(text)?),
        (Some('#'), _) => Typed::Comment,
        (Some('/'), _) => Typed::State(text.into()),
        (Some('{' | '[' | '"'), _) => match value(text)? {
            Json::Object(line) if line.get("quiver").is_some() => Typed::Header(text.into()),
            Json::Object(line) if KINDS.iter().any(|kind| line.get(kind).is_some()) => {
                Typed::OfPlay(line)
            }
            decision => Typed::Decide(Choice::Value(decision)),
        },
        _ => bail!("{:?} is not a command. `help` lists them", first_word(text).0),
    })
}

fn expect(text: &str) -> Result<Typed> {
    if text.starts_with('{') {
        return Ok(Typed::OfPlay([("expect", value(text)?)].into_iter().collect()));
    }
    // A pointer with a space in it stands in quotes.
    let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let (path, rest) = quoted.unwrap_or_else(|| first_word(text));
    ensure!(!path.is_empty(), "give a pointer and a value, as in: expect /state/turn 2");
    let rest = rest.trim_start().trim_start_matches('=').trim_start();
    let value = (!rest.is_empty()).then(|| value(rest)).transpose()?;
    Ok(Typed::Expect { pointer: pointer(path), value })
}

/// The decision's own JSON may hold the word `because`, so each place is tried.
fn refuse(text: &str) -> Result<Typed> {
    const BECAUSE: &str = " because ";
    for (at, _) in text.match_indices(BECAUSE) {
        if let Ok(choice) = Choice::parse(text[..at].trim()) {
            let reason = text[at + BECAUSE.len()..].trim();
            let because = reason.parse::<Json>().map_or_else(|_| reason.into(), |it| it.label());
            return Ok(Typed::Refuse { choice, because: Some(because) });
        }
    }
    Ok(Typed::Refuse { choice: Choice::parse(text)?, because: None })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn number(text: &str) -> Result<usize> {
    text.parse().ok().with_context(|| format!("give a whole number, not {text:?}"))
}

/// JSON, or else plain words as a string.
fn value(text: &str) -> Result<Json> {
    match text.parse() {
        Ok(value) => Ok(value),
        Err(error) if text.starts_with(['{', '[', '"', '\'']) => {
            bail!("{text} is not JSON: {error}")
        }
        Err(_) => Ok(text.into()),
    }
}

/// Without its first slash, a pointer starts from the state.
fn pointer(text: &str) -> String {
    match text {
        "" => "/state".into(),
        _ if text.starts_with('/') => text.into(),
        _ => format!("/state/{text}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_a_place_in_the_list_unless_decisions_are_numbers() {
        let chosen = |text, legal: &str| {
            let legal: Json = legal.parse().unwrap();
            Choice::parse(text).unwrap().resolve(legal.as_array()).unwrap().to_string()
        };
        assert_eq!(chosen("2", r#"["a","b"]"#), r#""b""#);
        assert_eq!(chosen("2", "[7,2,9]"), "2");
        assert_eq!(chosen("#3", "[7,2,9]"), "9");
        assert_eq!(chosen("2", "null"), "2");
    }

    #[test]
    fn a_pointer_with_a_space_stands_in_quotes() {
        assert_eq!(
            Typed::parse(r#"expect "/state/Full House" 25"#).unwrap(),
            Typed::Expect { pointer: "/state/Full House".into(), value: Some(25_i128.into()) }
        );
    }

    #[test]
    fn because_may_stand_in_a_decision() {
        let choice = Choice::Value(Json::object([("say", "no because I".into())]));
        assert_eq!(
            Typed::parse(r#"refuse {"say":"no because I"} because too late"#).unwrap(),
            Typed::Refuse { choice, because: Some("too late".into()) }
        );
    }
}
