//! A stretch of a play's steps, as the page's script reads it. Its types are spelt out again in `replay.js`.

use std::ops::RangeInclusive;

use quiver_replay::json::delta;
use quiver_replay::{Failure, Json, Observation};
use serde::Serialize;

use super::data::ReplayData;
use super::pieces::Still;
use crate::pages::label;
use crate::pages::sides::Sides;
use crate::results::Subject;
use crate::terminal::{clip, inert};

const MOST_CHANGES: usize = 40;
const LONGEST_DECISION: usize = 1000;

/// How much of a replay a page has room for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Portion {
    pub steps: RangeInclusive<usize>,
    /// `None` leaves out the whole states as well.
    pub pictures: Option<RangeInclusive<usize>>,
}

#[derive(Serialize)]
pub struct StepWindow<'a> {
    steps: Vec<ShownStep<'a>>,
    pieces: Vec<&'a str>,
    /// The delta from the observation at the first wrong step to the one expected there.
    expected: Option<Json>,
}

#[derive(Serialize)]
struct ShownStep<'a> {
    step: usize,
    /// Where and by whom the decision was made.
    phase: String,
    decider: String,
    decision: Option<String>,
    notes: Vec<String>,
    /// Absent where the engine gave no observation.
    outcome: Option<StepOutcome<'a>>,
}

#[derive(Serialize)]
struct StepOutcome<'a> {
    phase: String,
    to_act: String,
    result: Option<String>,
    rolls: Vec<Roll>,
    changes: Vec<Sides>,
    more_changes: usize,
    /// From the observation of the window's last step, or from null.
    delta: Option<Json>,
    still: Option<&'a Still>,
}

#[derive(Serialize)]
struct Roll {
    value: String,
    purpose: String,
}

pub struct Narrator<'a> {
    pub subject: &'a Subject,
    pub data: &'a ReplayData,
    pub failure: Option<&'a Failure>,
}

impl<'a> Narrator<'a> {
    pub fn window(&self, portion: &Portion) -> StepWindow<'a> {
        let steps: Vec<_> = portion.steps.clone().map(|step| self.step(step, portion)).collect();
        let stills = steps.iter().filter_map(|step| step.outcome.as_ref()?.still);
        let expected = portion.pictures.as_ref().and_then(|_| self.expected_at_the_failure());
        StepWindow { pieces: self.data.pieces.needed_by(stills), steps, expected }
    }

    fn step(&self, step: usize, portion: &Portion) -> ShownStep<'a> {
        let observation = |step| self.data.frame(step).map(|frame| &frame.observation);
        let before = step.checked_sub(1).and_then(observation);
        let failure = self.failure.filter(|failure| failure.step == step);
        let phase = before.or(observation(step)).map(Observation::phase);
        let play = &self.subject.play;
        let notes = step.checked_sub(1).map_or(&play.notes, |at| &play.steps[at].notes);
        let notes = notes.iter().map(|(name, value)| format!("{name}: {}", value.label()));
        let assertions = play.assertions_at(step).iter().map(|line| line.to_line().to_string());
        ShownStep {
            step,
            phase: label(phase.or(failure.map(|failure| &*failure.phase)).unwrap_or_default()),
            decider: label(&before.map(Observation::to_act).unwrap_or_default().join(", ")),
            decision: play
                .action_at(step)
                .map(|action| inert(&clip(&action.to_json().to_string(), LONGEST_DECISION))),
            notes: notes.chain(assertions).map(|note| label(&note)).collect(),
            outcome: self.outcome(step, before, portion),
        }
    }

    fn outcome(
        &self,
        step: usize,
        before: Option<&Observation>,
        portion: &Portion,
    ) -> Option<StepOutcome<'a>> {
        let frame = self.data.frame(step)?;
        let now = &frame.observation;
        let state = |seen: &Observation| Json::object([("state", seen.state().clone())]);
        let rules = &self.subject.engine.rules;
        let changes = before.map(|before| rules.compare(&state(before), &state(now)));
        let changes =
            changes.map(|it| it.aligned.map_or(it.changes, |it| it.changes)).unwrap_or_default();
        let shown = before.filter(|_| step > *portion.steps.start());
        let shown = shown.map_or(&Json::Null, |before| &before.compared);
        let pictures = portion.pictures.as_ref();
        Some(StepOutcome {
            phase: label(now.phase()),
            to_act: label(&now.to_act().join(", ")),
            result: now.result().map(|result| label(&result.label())),
            rolls: now.rolls().iter().map(Roll::of).collect(),
            changes: changes.iter().take(MOST_CHANGES).map(Sides::of).collect(),
            more_changes: changes.len().saturating_sub(MOST_CHANGES),
            delta: pictures.map(|_| spelt_out(&delta::between(shown, &now.compared))),
            still: frame.still.as_ref().filter(|_| pictures.is_some_and(|at| at.contains(&step))),
        })
    }

    /// Only if this replay differs as the run did. What the compare rules forgive is left alone.
    fn expected_at_the_failure(&self) -> Option<Json> {
        let failure = self.failure.filter(|failure| failure.signature.check.is_none())?;
        let actual = &self.data.frame(failure.step)?.observation.compared;
        let expected = self.subject.expected.as_ref().filter(|all| failure.step < all.steps())?;
        let expected = expected.cursor().observation(failure.step).ok()?.compared;
        let rules = &self.subject.engine.rules;
        if rules.compare(&expected, actual).symptoms != failure.signature.symptoms {
            return None;
        }
        let expected = rules.merge(actual, &expected, |_| quiver_replay::compare::Choice::Take);
        (expected != *actual).then(|| spelt_out(&delta::between(actual, &expected)))
    }
}

impl Roll {
    fn of(roll: &Json) -> Self {
        let member = |name| roll.present(name).map(Json::label);
        let sides = member("sides").map(|sides| format!("d{sides}"));
        let purpose: Vec<_> = member("for").into_iter().chain(sides).collect();
        let value = member("value").unwrap_or_else(|| roll.label());
        Self { value: label(&value), purpose: label(&purpose.join(", ")) }
    }
}

/// Turns every scalar into its JSON text, since a browser would round a large integer.
fn spelt_out(value: &Json) -> Json {
    match value {
        Json::Array(items) => Json::array(items.iter().map(spelt_out)),
        Json::Object(members) => {
            Json::object(members.iter().map(|(name, value)| (name, spelt_out(value))))
        }
        scalar => scalar.to_string().as_str().into(),
    }
}
