//! The replay: a play to step through, as a page of its own or as part of the run's.

mod data;
mod pieces;
mod window;

use std::ops::RangeInclusive;

use anyhow::{Context as _, Result};
use askama::Template;
use quiver_replay::engine::Session;
use quiver_replay::outcome::Outcome;
use quiver_replay::{Failure, Verdict};
use quiver_upkeep::causes::Member;

use data::{ReplayData, dead_end};
use window::{Narrator, Portion};

use super::failure::{FailureView, tone, verdict_with_check};
use super::packed::pack;
use super::{PAGE_BYTES, Page, label};
use crate::results::{Source, Subject};
use crate::terminal::{plural, shell_word};

pub(super) const STYLE: &str = concat!(
    include_str!("../../../templates/pages/failure.css"),
    include_str!("../../../templates/pages/replay.css")
);
pub(super) const SCRIPT: &str = concat!(
    include_str!("../../../templates/pages/shared.js"),
    include_str!("../../../templates/pages/states.js"),
    include_str!("../../../templates/pages/tree.js"),
    include_str!("../../../templates/pages/tooltips.js"),
    include_str!("../../../templates/pages/picture.js"),
    include_str!("../../../templates/pages/account.js"),
    include_str!("../../../templates/pages/replay.js")
);

/// Each attempt to fit a replay keeps this many times fewer pictures or steps than the last.
const NARROWING: usize = 3;
const MOST_LATER_FAILURES: usize = 30;

/// The page of one play. `outcome` is absent if it could not be run, and `focus` is the step to
/// open at, in place of the first wrong one.
pub fn replay_page(
    name: &str,
    subject: &Subject,
    outcome: Option<&Outcome>,
    focus: Option<usize>,
) -> Result<String> {
    let source = if outcome.is_some() { Source::Engine } else { Source::Expectations };
    let replay = Replay { name, subject, outcome, focus, cause: None };
    let body = replay
        .render(&mut Session::new(&subject.engine), source, usize::MAX, PAGE_BYTES)?
        .with_context(|| {
        format!("{name} has no steps to show. Check its engine with `quiver doctor`")
    })?;
    let scripts = [SCRIPT, include_str!("../../../templates/pages/replay-page.js")];
    Page { title: &label(name), body: &body, styles: &[STYLE], scripts: &scripts }.render()
}

/// The command that makes a case's page. A failed audit shows only if that audit is run again.
pub(super) fn replay_command(name: &str, failure: Option<&Failure>) -> String {
    let check = failure.and_then(|failure| failure.signature.check.as_deref());
    let check = check.map(|check| format!(" --check {}", shell_word(check))).unwrap_or_default();
    format!("quiver show {}{check} --html replay.html", shell_word(name))
}

pub(super) struct Replay<'a> {
    pub name: &'a str,
    pub subject: &'a Subject,
    pub outcome: Option<&'a Outcome>,
    pub focus: Option<usize>,
    /// On the run's page, the cause that it is the example of.
    pub cause: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "pages/replay.html")]
struct View<'a> {
    replay: &'a Replay<'a>,
    steps: &'a RangeInclusive<usize>,
    notes: Vec<String>,
    packed: String,
}

impl Replay<'_> {
    /// At most `reach` steps either side of the focus, and fewer if need be to fit in `bytes`.
    /// Gives nothing if there are no steps, or if not even the focus fits.
    pub fn render(
        &self,
        session: &mut Session,
        source: Source,
        reach: usize,
        bytes: usize,
    ) -> Result<Option<String>> {
        let (subject, failure) = (self.subject, self.failure());
        let wanted = around(self.focus(), reach, &(0..=subject.play.steps.len()));
        // The step before the first is needed to tell what the first changed.
        let played = wanted.start().saturating_sub(1)..=*wanted.end();
        let data = match source {
            Source::Engine => ReplayData::from_engine(session, subject, failure, played)?,
            Source::Expectations => ReplayData::from_expectations(subject, failure, played)?,
        };
        let Some(steps) = self.steps_at_hand(&data, &wanted) else { return Ok(None) };
        let narrator = Narrator { subject, data: &data, failure };
        for portion in narrowing(self.focus().min(*steps.end()), &steps, &data) {
            let mut notes = data.notes.clone();
            notes.extend(self.why_it_ends_early());
            notes.extend(self.what_is_left_out(&portion, &wanted, &steps));
            let packed = pack(&narrator.window(&portion))?;
            let html = View { replay: self, steps: &portion.steps, notes, packed }.render()?;
            if html.len() <= bytes {
                return Ok(Some(html));
            }
        }
        Ok(None)
    }

    /// The failure of an unexpected pass is that nothing is wrong.
    fn failure(&self) -> Option<&Failure> {
        self.outcome?
            .failure
            .as_ref()
            .filter(|failure| failure.verdict() != Verdict::UnexpectedPass)
    }

    /// What else goes wrong after the first wrong step, at the steps nearest the focus.
    fn later_failures(&self, steps: &RangeInclusive<usize>) -> Vec<Failure> {
        let Some((outcome, first)) = self.outcome.zip(self.failure()) else { return Vec::new() };
        let by_step = outcome.kinds.chunk_by(|one, next| one.step() == next.step());
        let mut later: Vec<_> = by_step.map(|born| (born[0].step(), born)).collect();
        later.retain(|(step, _)| *step > first.step && steps.contains(step));
        later.sort_by_key(|(step, _)| step.abs_diff(self.focus()));
        let nearest = later.into_iter().take(MOST_LATER_FAILURES);
        nearest
            .map(|(_, born)| Member { outcome, tallies: born.iter().collect() }.failure())
            .collect()
    }

    fn focus(&self) -> usize {
        let failing = self.outcome.and_then(|outcome| Some(outcome.failure.as_ref()?.step));
        self.focus.or(failing).unwrap_or_default().min(self.subject.play.steps.len())
    }

    /// The steps played, and the wrong one after them if it has no observation.
    fn steps_at_hand(
        &self,
        data: &ReplayData,
        wanted: &RangeInclusive<usize>,
    ) -> Option<RangeInclusive<usize>> {
        let next = data.frames.last().map_or(0, |frame| frame.step + 1);
        let stops_next = dead_end(self.failure()) == Some(next);
        let fails_next = stops_next || self.failure().is_some_and(|failure| failure.step == next);
        let last = if fails_next { next } else { next.checked_sub(1)? };
        Some(*wanted.start()..=last.min(*wanted.end())).filter(|steps| !steps.is_empty())
    }

    fn why_it_ends_early(&self) -> Option<String> {
        let failure = self.failure()?;
        let (step, verdict) = dead_end(Some(failure)).map(|_| failure.end())?;
        let what = match verdict {
            Verdict::Refused if step == 0 => "refuses its start".to_owned(),
            Verdict::Refused => format!("refuses decision {step}"),
            Verdict::TimedOut => format!("hangs at step {step}"),
            _ => format!("crashes at step {step}"),
        };
        Some(format!("The play cannot go on to its end: the engine {what}."))
    }

    fn what_is_left_out(
        &self,
        portion: &Portion,
        wanted: &RangeInclusive<usize>,
        at_hand: &RangeInclusive<usize>,
    ) -> Option<String> {
        let span =
            |steps: &RangeInclusive<_>| format!("steps {} to {}", steps.start(), steps.end());
        // Steps that the engine never reached were not left out for want of room.
        let last = dead_end(self.failure())
            .map_or(self.subject.play.steps.len(), |end| end.saturating_sub(1));
        let has_last = at_hand.end() < wanted.end() || *at_hand.end() >= last;
        let is_whole = *wanted.start() == 0 && has_last && portion.steps == *at_hand;
        let steps = (!is_whole).then(|| format!("only {}", span(&portion.steps)));
        let pictures = match &portion.pictures {
            None => Some("no pictures or whole states".to_owned()),
            Some(pictures) if *pictures == portion.steps => None,
            Some(pictures) => Some(format!("pictures only for {}", span(pictures))),
        };
        let limits: Vec<_> = steps.into_iter().chain(pictures).collect();
        let remedy = match &self.subject.expected {
            Some(_) => {
                let command = label(&replay_command(self.name, self.failure()));
                format!(" For more, run: {command} --step N")
            }
            None => String::new(),
        };
        (!limits.is_empty())
            .then(|| format!("To keep the page small, it has {}.{remedy}", limits.join(", and ")))
    }
}

fn around(focus: usize, reach: usize, within: &RangeInclusive<usize>) -> RangeInclusive<usize> {
    focus.saturating_sub(reach).max(*within.start())
        ..=focus.saturating_add(reach).min(*within.end())
}

/// Ever less of a replay: first fewer pictures, then fewer steps, and at last no states.
fn narrowing(focus: usize, steps: &RangeInclusive<usize>, data: &ReplayData) -> Vec<Portion> {
    let shorter = |reach: &usize| (*reach > 1).then(|| reach.div_ceil(NARROWING));
    let reaches = std::iter::successors(Some(steps.end() - steps.start()), shorter);
    let spans: Vec<_> = reaches.map(|reach| around(focus, reach, steps)).collect();
    let nearest = around(focus, 1, steps);
    let draws = data.frames.iter().any(|frame| frame.still.is_some());
    let portion = |steps: &RangeInclusive<usize>, pictures: Option<&RangeInclusive<usize>>| {
        Portion { steps: steps.clone(), pictures: pictures.cloned() }
    };
    let fewer_pictures = spans.iter().filter(|_| draws).map(|span| portion(steps, Some(span)));
    let fewer_steps =
        spans.iter().map(|span| portion(span, Some(if draws { &nearest } else { span })));
    let no_states = spans.iter().map(|span| portion(span, None));
    let mut portions: Vec<_> = fewer_pictures.chain(fewer_steps).chain(no_states).collect();
    portions.dedup();
    portions
}
