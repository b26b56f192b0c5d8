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
use super::replay::{self, Ids, Replay};
use super::{PAGE_BYTES, Page, label};
use crate::output::Exit;
use crate::results::Run;
use crate::terminal::{inert, plural, thousands};

const CAUSES_IN_FULL: usize = 40;
const CAUSES_BY_TITLE: usize = 200;
const KNOWN_IN_FULL: usize = 200;
const CAUSE_BYTES: usize = 1_000_000;
const CASE_BYTES: usize = 2_000_000;
/// Steps on either side of the first wrong one.
const REPLAY_REACH: usize = 200;

#[derive(Template)]
#[template(path = "pages/run.html")]
struct View<'a> {
    run: &'a Run<'a>,
    causes: &'a [Cause<'a>],
    cards: Vec<String>,
    phases: Vec<phases::Row>,
    cases: cases::Table,
}

pub fn run_page(run: &Run) -> Result<String> {
    let causes = run.results.causes();
    let (mut cards, mut bytes) = (Vec::new(), 0);
    for cause in causes.iter().take(CAUSES_IN_FULL) {
        let html = causes::render(run, cause, &[])?;
        bytes += html.len();
        if bytes > CAUSE_BYTES {
            break;
        }
        cards.push(html);
    }
    let (phases, cases) = (phases::tree(run), cases::Table::of(run, &causes, CASE_BYTES)?);
    let mut view = View { run, causes: &causes, cards, phases, cases };

    let in_full = &causes[..view.cards.len()];
    let room = PAGE_BYTES.saturating_sub(view.render()?.len());
    let (replayed, replays): (Vec<_>, Vec<_>) = replays(run, in_full, room)?.into_iter().unzip();
    let cards = in_full.iter().map(|cause| causes::render(run, cause, &replayed));
    view.cards = cards.collect::<Result<_>>()?;
    let page = Page {
        title: &format!("{} · quiver {}", run.verdict(), run.command),
        body: &(view.render()? + &replays.concat()),
        styles: &[replay::STYLE, include_str!("../../../templates/pages/run.css")],
        scripts: &[
            replay::SCRIPT,
            include_str!("../../../templates/pages/cases.js"),
            include_str!("../../../templates/pages/run.js"),
        ],
    };
    page.render()
}

/// By cause, the replays of the examples whose plays are at hand.
fn replays<'a>(run: &Run, causes: &'a [Cause], bytes: usize) -> Result<Vec<(&'a str, String)>> {
    let share = bytes / causes.len().max(1);
    let (mut sessions, mut replays) = (Sessions::default(), Vec::new());
    for cause in causes {
        let (outcome, failure) = cause.example();
        let Some(subject) = &run.subject(outcome) else { continue };
        let (name, ids) = (&outcome.name, Some(Ids { cause: &cause.id, group: &cause.id }));
        let replay =
            Replay { name, subject, outcome: Some(outcome), focus: Some(failure.step), ids };
        let html = replay.render(sessions.get(&subject.engine), run.source, REPLAY_REACH, share)?;
        replays.extend(html.map(|html| (cause.id.as_str(), html)));
    }
    Ok(replays)
}

impl View<'_> {
    fn titles(&self) -> Vec<Title> {
        self.causes[self.cards.len()..].iter().take(CAUSES_BY_TITLE).map(Title::of).collect()
    }

    fn unlisted_causes(&self) -> usize {
        self.causes.len().saturating_sub(self.cards.len() + CAUSES_BY_TITLE)
    }

    fn largest_phase(&self) -> usize {
        self.phases.iter().map(phases::Row::cases).max().unwrap_or(1)
    }
}
