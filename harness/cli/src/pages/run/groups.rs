//! The failures by cause.

use anyhow::Result;
use askama::Template;
use quiver_replay::run::{Group, Outcome};
use quiver_replay::{Failure, Verdict};

use crate::ci::Run;
use crate::pages::failure::{FailureView, verdict_with_check};
use crate::pages::label;
use crate::results::{bug_notes, headline, phases_of};
use crate::terminal::{inert, plural, thousands};

const MOST_PHASES: usize = 6;
const MOST_BUGS: usize = 10;

/// Whether a group's example can be stepped through on this page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Replayable {
    Yes,
    No,
}

#[derive(Template)]
#[template(path = "pages/group.html")]
struct View<'a> {
    group: &'a Group<'a>,
    title: Title,
    example: &'a Outcome,
    failure: &'a Failure,
    phases: String,
    bugs: Vec<String>,
    next: Option<(String, &'static str)>,
    replayable: Replayable,
}

/// A group in one line.
pub struct Title {
    pub id: String,
    pub cases: usize,
    pub verdict: String,
    pub cause: String,
}

impl Title {
    pub fn of(group: &Group) -> Self {
        let (example, failure) = group.cases[0];
        let is_invalid = example.verdict == Verdict::Invalid;
        Self {
            id: group.id.clone(),
            cases: group.cases.len(),
            verdict: verdict_with_check(example.verdict, Some(failure)),
            cause: label(&if is_invalid { example.name.clone() } else { headline(group) }),
        }
    }
}

pub fn render(run: &Run, group: &Group, replayable: Replayable) -> Result<String> {
    let (example, failure) = group.cases[0];
    let phases = phases_of(group);
    let phases = phases.iter().map(|&(phase, count)| match phases.len() {
        1 => phase.to_owned(),
        _ => format!("{phase} ({})", thousands(count)),
    });
    let view = View {
        group,
        title: Title::of(group),
        example,
        failure,
        phases: first_of(phases.collect(), MOST_PHASES).join(", "),
        bugs: first_of(bug_notes(run.results, group), MOST_BUGS),
        next: run.next_command(group),
        replayable,
    };
    Ok(view.render()?)
}

fn first_of(texts: Vec<String>, most: usize) -> Vec<String> {
    let rest = (texts.len() > most).then(|| format!("and {} more", thousands(texts.len() - most)));
    texts.iter().take(most).map(|text| label(text)).chain(rest).collect()
}
