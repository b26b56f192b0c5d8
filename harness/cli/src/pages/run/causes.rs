//! The failures by cause.

use anyhow::Result;
use askama::Template;
use quiver_replay::outcome::Outcome;
use quiver_replay::{Failure, Verdict};
use quiver_upkeep::causes::Cause;

use crate::pages::failure::FailureView;
use crate::pages::label;
use crate::results::{Fact, Next, Run, facts, title};
use crate::terminal::{clip, inert, thousands};

/// Under each heading. The others are a click away.
const OPEN_LINES: usize = 5;
const MOST_LINES: usize = 200;
const LONGEST_FACT: usize = 500;

#[derive(Template)]
#[template(path = "pages/cause.html")]
struct Card<'a> {
    title: Title,
    example: &'a Outcome,
    failure: &'a Failure,
    parts: Vec<Part>,
    has_replay: bool,
}

/// A cause in one line.
#[derive(Template)]
#[template(path = "pages/cause-line.html")]
pub struct Title {
    id: String,
    /// How many cases, and with what verdict.
    cases: String,
    shared: String,
    has_card: bool,
}

/// What a card has under one heading.
struct Part {
    heading: &'static str,
    commands: Vec<Next>,
    lines: Vec<LinkedFact>,
}

/// A fact, split round the case that it names.
struct LinkedFact {
    before: String,
    case: Option<String>,
    after: String,
}

impl Title {
    pub fn of(cause: &Cause, has_card: bool) -> Self {
        let (id, cases) = (label(&cause.id), label(&title(cause)));
        Self { id, cases, shared: label(&cause.shared), has_card }
    }
}

/// The example and the ways to look into it come first. A command that records the change comes
/// last, beneath all that it would record.
pub fn card(run: &Run, cause: &Cause, has_replay: bool) -> Result<String> {
    let (example, failure) = cause.example();
    let (recording, looking) = run.next_commands(cause).into_iter().partition(Next::is_if_meant);
    let parts =
        [Part::of_commands(looking), Part::of_facts(run, cause), Part::of_commands(recording)];
    let parts = parts.into_iter().flatten().collect();
    Ok(Card { title: Title::of(cause, true), example, failure, parts, has_replay }.render()?)
}

impl Part {
    fn of_commands(commands: Vec<Next>) -> Vec<Part> {
        let part = |commands: &[Next]| Part {
            heading: commands[0].heading,
            commands: commands.to_vec(),
            lines: Vec::new(),
        };
        commands.chunk_by(|one, next| one.heading == next.heading).map(part).collect()
    }

    fn of_facts(run: &Run, cause: &Cause) -> Vec<Part> {
        let part = |facts: &[Fact]| Part {
            heading: facts[0].heading,
            commands: Vec::new(),
            lines: facts.iter().map(LinkedFact::of).collect(),
        };
        let (facts, _) = facts(run.results, cause, MOST_LINES);
        facts.chunk_by(|one, next| one.heading == next.heading).map(part).collect()
    }
}

impl LinkedFact {
    fn of(fact: &Fact) -> Self {
        let shown = |text: &str| inert(&clip(text, LONGEST_FACT));
        let case = fact.case.as_deref();
        let (before, after) =
            case.and_then(|it| fact.text.rsplit_once(it)).unwrap_or((&fact.text, ""));
        Self { before: shown(before), case: case.map(label), after: shown(after) }
    }
}

fn capitalised(heading: &str) -> String {
    let (first, rest) = heading.split_at(1);
    first.to_uppercase() + rest
}
