//! The failures by cause.

use anyhow::Result;
use askama::Template;
use quiver_replay::outcome::Outcome;
use quiver_replay::{Failure, Verdict};
use quiver_upkeep::causes::Cause;

use crate::pages::failure::FailureView;
use crate::pages::label;
use crate::results::{Fact, Next, Run, facts, title};
use crate::terminal::{clip, inert};

const MOST_LINES: usize = 6;
const LONGEST_FACT: usize = 500;

#[derive(Template)]
#[template(path = "pages/cause.html")]
struct View<'a> {
    cause: &'a Cause<'a>,
    title: Title,
    facts: Vec<Fact>,
    example: &'a Outcome,
    failure: &'a Failure,
    next: Vec<Next>,
    /// The causes whose examples can be stepped through on this page.
    replayed: &'a [&'a str],
}

/// A cause in one line.
pub struct Title {
    pub id: String,
    /// How many cases, and with what verdict.
    pub cases: String,
    pub shared: String,
}

impl Title {
    pub fn of(cause: &Cause) -> Self {
        Self { id: label(&cause.id), cases: label(&title(cause)), shared: label(&cause.shared) }
    }
}

pub fn render(run: &Run, cause: &Cause, replayed: &[&str]) -> Result<String> {
    let (example, failure) = cause.example();
    let (facts, _) = facts(run.results, cause, MOST_LINES);
    let next = run.next_commands(cause);
    Ok(View { cause, title: Title::of(cause), facts, example, failure, next, replayed }.render()?)
}

impl View<'_> {
    fn facts_by_heading(&self) -> impl Iterator<Item = &[Fact]> {
        self.facts.chunk_by(|one, other| one.heading == other.heading)
    }

    fn next_by_heading(&self) -> impl Iterator<Item = &[Next]> {
        self.next.chunk_by(|one, other| one.heading == other.heading)
    }

    fn has_replay(&self, cause: &str) -> bool {
        self.replayed.contains(&cause)
    }
}

fn capitalised(heading: &str) -> String {
    let (first, rest) = heading.split_at(1);
    first.to_uppercase() + rest
}
