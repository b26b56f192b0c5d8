//! The run's page: the verdict, the failures by cause, the phase tree and the cases.
//!
//! Each part has a share of the page's bytes, and says what did not fit.

mod cases;
mod groups;
mod phases;

use anyhow::Result;
use askama::Template;
use quiver_replay::pool::Sessions;
use quiver_replay::run::Group;

use groups::{Replayable, Title};

use super::replay::{self, Replay};
use super::{PAGE_BYTES, Page, label};
use crate::ci::Run;
use crate::output::Exit;
use crate::terminal::{inert, plural, thousands};

const GROUPS_IN_FULL: usize = 40;
const GROUPS_BY_TITLE: usize = 200;
const KNOWN_IN_FULL: usize = 200;
const GROUP_BYTES: usize = 1_000_000;
const CASE_BYTES: usize = 2_000_000;
/// Steps on either side of the first wrong one.
const REPLAY_REACH: usize = 200;

#[derive(Template)]
#[template(path = "pages/run.html")]
struct View<'a> {
    run: &'a Run<'a>,
    groups: &'a [Group<'a>],
    cards: Vec<String>,
    phases: Vec<phases::Row>,
    cases: cases::Table,
}

pub fn run_page(run: &Run) -> Result<String> {
    let groups = run.results.groups();
    let card = |group, replayable| groups::render(run, group, replayable);
    let (mut cards, mut bytes) = (Vec::new(), 0);
    for group in groups.iter().take(GROUPS_IN_FULL) {
        let html = card(group, Replayable::Yes)?;
        bytes += html.len();
        if bytes > GROUP_BYTES {
            break;
        }
        cards.push(html);
    }
    let (phases, cases) = (phases::tree(run), cases::Table::of(run, CASE_BYTES)?);
    let mut view = View { run, groups: &groups, cards, phases, cases };

    let room = PAGE_BYTES.saturating_sub(view.render()?.len());
    let replays = replays(run, &groups[..view.cards.len()], room)?;
    for (at, _) in replays.iter().enumerate().filter(|(_, replay)| replay.is_none()) {
        view.cards[at] = card(&groups[at], Replayable::No)?;
    }
    let page = Page {
        title: &format!("{} · quiver {}", run.verdict(), run.command),
        body: &[view.render()?]
            .into_iter()
            .chain(replays.into_iter().flatten())
            .collect::<String>(),
        styles: &[replay::STYLE, include_str!("../../../templates/pages/run.css")],
        scripts: &[replay::SCRIPT, include_str!("../../../templates/pages/run.js")],
    };
    page.render()
}

/// The replay of each group's example, where its play is at hand.
fn replays(run: &Run, groups: &[Group], bytes: usize) -> Result<Vec<Option<String>>> {
    let share = bytes / groups.len().max(1);
    let mut sessions = Sessions::default();
    let replay = |group: &Group| {
        let outcome = group.cases[0].0;
        let Some(subject) = &run.subject(outcome) else { return Ok(None) };
        let (name, group) = (&outcome.name, Some(group.id.as_str()));
        let replay = Replay { name, subject, outcome: Some(outcome), focus: None, group };
        replay.render(sessions.get(&subject.engine), run.source, REPLAY_REACH, share)
    };
    groups.iter().map(replay).collect()
}

impl View<'_> {
    fn titles(&self) -> Vec<Title> {
        self.groups[self.cards.len()..].iter().take(GROUPS_BY_TITLE).map(Title::of).collect()
    }

    fn unlisted_groups(&self) -> usize {
        self.groups.len().saturating_sub(self.cards.len() + GROUPS_BY_TITLE)
    }

    fn largest_phase(&self) -> usize {
        self.phases.iter().map(phases::Row::cases).max().unwrap_or(1)
    }
}
