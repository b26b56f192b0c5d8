//! One step of a play, as a condition sees it.

use std::sync::OnceLock;

use crate::action::Action;
use crate::expression::Input;
use crate::observation::with_sorted_sets;
use crate::{Json, Observation};

/// The members that a condition can read.
pub(super) const MEMBERS: [&str; 10] =
    ["phase", "to_act", "result", "rolls", "state", "legal", "marks", "step", "decision", "before"];

/// An observation with its `marks`, `step`, `decision` and `before`.
#[derive(Debug, Clone)]
pub struct Moment {
    step: usize,
    /// The compared members, which are the next step's `before`.
    position: Json,
    json: Json,
    /// Made on first use, from the latest one that this play had.
    input: OnceLock<Input>,
    earlier_input: Input,
}

impl Moment {
    /// A position that no decision is known to have led to.
    pub fn at(step: usize, observation: &Observation) -> Self {
        Self::new(step, None, observation, Input::default())
    }

    /// The step that `action` leads to from this one.
    pub fn followed_by(&self, action: &Action, observation: &Observation) -> Self {
        // An undo only restores a position, so what a decision may do is not asked of it.
        let cause = match action {
            Action::Decision(decision) => Some((&self.position, decision)),
            Action::Undo => None,
        };
        let earlier_input = self.input.get().unwrap_or(&self.earlier_input).clone();
        Self::new(self.step + 1, cause, observation, earlier_input)
    }

    /// A step of a play. `came` is the observation before it and the action since, unless it is 0.
    pub fn of(
        step: usize,
        came: Option<(&Observation, &Action)>,
        observation: &Observation,
    ) -> Self {
        match came {
            Some((before, action)) => Self::at(step - 1, before).followed_by(action, observation),
            None => Self::at(step, observation),
        }
    }

    fn new(
        step: usize,
        cause: Option<(&Json, &Json)>,
        observation: &Observation,
        earlier_input: Input,
    ) -> Self {
        // Expectations hold sets sorted, and a condition must read the same from an engine.
        let sorted = with_sorted_sets(&observation.compared);
        let list = |name| sorted.get(name).cloned().unwrap_or_else(|| Json::array([]));
        let lists = ["to_act", "rolls"].map(|name| (name, list(name)));
        let others = ["phase", "result", "state", "legal"];
        let others = others.into_iter().filter_map(|name| Some((name, sorted.get(name)?.clone())));
        let members: Vec<_> = others.chain(lists).collect();
        let (before, decision) = cause.unzip();
        let added = [
            ("marks", marks_of(observation)),
            ("step", Json::Int(step as i64)),
            ("decision", decision.cloned().unwrap_or_default()),
            ("before", before.cloned().unwrap_or_default()),
        ];
        let json = Json::object(members.iter().cloned().chain(added));
        Self { step, position: Json::object(members), json, input: OnceLock::new(), earlier_input }
    }

    /// The same step, after marks were added to its observation.
    pub(crate) fn with_marks_of(mut self, observation: &Observation) -> Self {
        if let Json::Object(members) = &mut self.json {
            members.edit([("marks", Some(marks_of(observation)))]);
        }
        self.earlier_input = self.input.take().unwrap_or(self.earlier_input);
        self
    }

    /// Where in a game it is, for a message.
    pub(crate) fn position(&self) -> String {
        let phase = self.json.get("phase").map(Json::label).unwrap_or_default();
        format!("at step {}, in the phase {phase}", self.step)
    }

    pub fn json(&self) -> &Json {
        &self.json
    }

    pub fn input(&self) -> &Input {
        self.input.get_or_init(|| self.earlier_input.followed_by(&self.json))
    }
}

fn marks_of(observation: &Observation) -> Json {
    Json::array(observation.marks.iter().map(|mark| mark.as_str().into()))
}
