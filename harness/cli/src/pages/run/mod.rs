//! The run's page: the verdict, the failures by cause, the phase tree and the cases.
//!
//! Each part has a share of the page's bytes, and says what did not fit.

mod cases;
mod causes;
mod phases;

use anyhow::Result;
use askama::Template;
use quiver_replay::pool::Sessions;
use quiver_upkeep::causes::Cause;

use causes::Title;

use super::failure::tone;
use super::replay::{self, Replay};
use super::{PAGE_BYTES, Page, label};
use crate::output::Exit;
use crate::results::Run;
use crate::terminal::{inert, inert_lines, plural, thousands};

const CAUSES_IN_FULL: usize = 40;
const KNOWN_IN_FULL: usize = 200;
const CHECKS_IN_FULL: usize = 200;
const TITLE_BYTES: usize = 4_000_000;
const CARD_BYTES: usize = 1_000_000;
const CASE_BYTES: usize = 2_000_000;
/// Steps on either side of the first wrong one.
const REPLAY_REACH: usize = 200;

#[derive(Template)]
#[template(path = "pages/run.html")]
struct View<'a> {
    run: &'a Run<'a>,
    causes: &'a [Cause<'a>],
    titles: Vec<String>,
    cards: Vec<String>,
    phases: Vec<phases::Row>,
    cases: cases::Table,
}

pub fn run_page(run: &Run) -> Result<String> {
    let causes = run.results.causes();
    let cards = causes.iter().take(CAUSES_IN_FULL).map(|cause| causes::card(run, cause, true));
    let cards = within(CARD_BYTES, cards)?;
    let in_full = &causes[..cards.len()];
    let title = |(at, cause)| Ok(Title::of(cause, at < in_full.len()).render()?);
    let titles = within(TITLE_BYTES, causes.iter().enumerate().map(title))?;
    let (phases, cases) = (phases::tree(run), cases::Table::of(run, &causes, CASE_BYTES)?);
    let mut view = View { run, causes: &causes, titles, cards, phases, cases };

    let replays = replays(run, in_full, PAGE_BYTES.saturating_sub(view.render()?.len()))?;
    for (at, _) in replays.iter().enumerate().filter(|(_, replay)| replay.is_empty()) {
        view.cards[at] = causes::card(run, &causes[at], false)?;
    }
    let page = Page {
        title: &format!("{} · quiver {}", run.verdict(), run.command),
        body: &(view.render()? + &replays.concat()),
        styles: &[replay::STYLE, include_str!("../../../templates/pages/run.css")],
        scripts: &[
            replay::SCRIPT,
            include_str!("../../../templates/pages/cases.js"),
            include_str!("../../../templates/pages/phases.js"),
            include_str!("../../../templates/pages/run.js"),
        ],
    };
    page.render()
}

/// The first parts, as many as fit.
fn within(mut bytes: usize, parts: impl Iterator<Item = Result<String>>) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    for part in parts {
        let part = part?;
        let Some(left) = bytes.checked_sub(part.len()) else { break };
        bytes = left;
        kept.push(part);
    }
    Ok(kept)
}

/// The replay of each cause's example. It is empty if the play is not at hand, or does not fit.
fn replays(run: &Run, causes: &[Cause], bytes: usize) -> Result<Vec<String>> {
    let (share, mut sessions) = (bytes / causes.len().max(1), Sessions::default());
    let replay = |cause: &Cause| {
        let (outcome, failure) = cause.example();
        let Some(subject) = &run.subject(outcome) else { return Ok(String::new()) };
        let (name, focus, cause) = (&outcome.name, Some(failure.step), Some(&*cause.id));
        let replay = Replay { name, subject, outcome: Some(outcome), focus, cause };
        let html = replay.render(sessions.get(&subject.engine), run.source, REPLAY_REACH, share)?;
        Ok(html.unwrap_or_default())
    };
    causes.iter().map(replay).collect()
}

impl View<'_> {
    fn largest_phase(&self) -> usize {
        self.phases.iter().map(phases::Row::cases).max().unwrap_or(1)
    }
}
