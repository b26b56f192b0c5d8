//! A migration at work on one case.

use std::collections::BTreeMap;

use super::{Counts, Migration, PhaseRename};
use quiver_replay::compare::Rules;
use quiver_replay::corpus::Case;
use quiver_replay::expected::{Expected, Writer};
use quiver_replay::expression::{Expression, Input};
use quiver_replay::json::Object;
use quiver_replay::observation::{Arrival, is_within, with_sorted_sets};
use quiver_replay::play::{Action, Assertion, Demand, Start, Step};
use quiver_replay::{Error, Json, Observation, Play, Result};

pub(super) struct Work<'a> {
    migration: &'a Migration,
    case: &'a Case,
    rules: &'a Rules,
    pub counts: Counts,
    /// What became of each decision met so far, since `legal` lists the same ones at many steps.
    pub decisions: BTreeMap<Json, Option<Json>>,
}

impl<'a> Work<'a> {
    pub fn new(migration: &'a Migration, case: &'a Case) -> Self {
        Self {
            migration,
            case,
            rules: &case.engine.rules,
            counts: Counts::default(),
            decisions: BTreeMap::new(),
        }
    }

    /// The new play, and for each of its steps the old one that it stands for: its own, or the last
    /// of the dropped ones after it.
    pub fn play(&mut self) -> Result<(Play, Vec<usize>)> {
        let old = &self.case.play;
        let mut play = Play { notes: old.notes.clone(), ..Play::new(self.start()?) };
        let mut origins = vec![0];
        play.assertions = self.assertions(0)?;
        for (number, step) in (1..).zip(&old.steps) {
            let action = match &step.action {
                Action::Decision(decision) => {
                    self.decision(decision, number)?.map(Action::Decision)
                }
                Action::Undo if self.counts.dropped > 0 && self.undoes_a_drop(number) => {
                    return Err(self.error(
                        number,
                        "--decision",
                        "it drops a decision that this step undoes. Use `quiver repair`",
                    ));
                }
                Action::Undo => Some(Action::Undo),
            };
            let assertions = self.assertions(number)?;
            let Some(action) = action else {
                self.counts.dropped += 1;
                play.absorb(Step { assertions, ..step.clone() });
                *origins.last_mut().expect("the start is there") = number;
                continue;
            };
            self.counts.decisions += usize::from(action != step.action);
            play.steps.push(Step { action, assertions, ..step.clone() });
            origins.push(number);
        }
        Ok((play, origins))
    }

    fn undoes_a_drop(&self, undo: usize) -> bool {
        let mut standing = Vec::new();
        for step in &self.case.play.steps[..undo - 1] {
            match &step.action {
                Action::Decision(decision) => standing.push(decision),
                Action::Undo => drop(standing.pop()),
            }
        }
        standing.last().is_some_and(|&decision| self.decisions.get(decision) == Some(&None))
    }

    fn start(&mut self) -> Result<Start> {
        let (Start::Setup { setup: old, seed, rolls }, Some(expression)) =
            (&self.case.play.start, &self.migration.setup)
        else {
            return Ok(self.case.play.start.clone());
        };
        let setup = self.run(expression, &Input::new(old), 0, "--setup")?;
        let setup = setup
            .filter(|setup| *setup != Json::Null)
            .ok_or_else(|| self.error(0, "--setup", "it gives no value"))?;
        self.counts.setups += usize::from(setup != *old);
        Ok(Start::Setup { setup, seed: *seed, rolls: rolls.clone() })
    }

    /// Nothing, if it is to be dropped.
    fn decision(&mut self, old: &Json, step: usize) -> Result<Option<Json>> {
        let Some(expression) = &self.migration.decision else { return Ok(Some(old.clone())) };
        if !self.decisions.contains_key(old) {
            let new = self.run(expression, &Input::new(old), step, "--decision")?;
            // A missing member reads as null in jq, so this is nearly always a slip.
            if new == Some(Json::Null) && *old != Json::Null {
                return Err(self.error(
                    step,
                    "--decision",
                    &format!("it gives null for {old}. To drop a decision, give `empty`"),
                ));
            }
            self.decisions.insert(old.clone(), new);
        }
        Ok(self.decisions[old].clone())
    }

    fn legal(&mut self, legal: &Json, step: usize) -> Result<Json> {
        let Some(items) = legal.as_array() else { return Ok(legal.clone()) };
        let items =
            items.iter().map(|item| self.decision(item, step)).collect::<Result<Vec<_>>>()?;
        Ok(Json::array(items.into_iter().flatten()))
    }

    fn assertions(&mut self, step: usize) -> Result<Vec<Assertion>> {
        let mut assertions = self.case.play.assertions_at(step).to_vec();
        for assertion in &mut assertions {
            let old = assertion.demand.clone();
            if let Demand::Expect(values) = &mut assertion.demand {
                *values = self.expect_line(values, step)?;
            } else if let Demand::Refuse { decision, .. } = &mut assertion.demand {
                // A decision that no longer exists is still to be refused.
                *decision = self.decision(decision, step)?.unwrap_or(decision.clone());
            }
            self.counts.assertions += usize::from(assertion.demand != old);
        }
        Ok(assertions)
    }

    fn expect_line(&mut self, values: &Object, step: usize) -> Result<Object> {
        let mut line: Vec<(String, Json)> = Vec::new();
        for (pointer, value) in values.iter() {
            let (mut pointer, mut value) = (pointer.to_owned(), value.clone());
            for rename in &self.migration.renames {
                (pointer, value) = rename
                    .in_expectation(&pointer, &value, self.rules)
                    .map_err(|why| self.error(step, "--rename", &why))?;
            }
            match pointer.as_str() {
                "/phase" => value = self.phase(&value).unwrap_or(value),
                "/legal" => value = self.legal(&value, step)?,
                _ => {}
            }
            if line.iter().any(|(known, _)| *known == pointer) {
                return Err(self.error(
                    step,
                    "--rename",
                    &format!("an expect line would have {pointer} twice"),
                ));
            }
            line.push((pointer, value));
        }
        Ok(line.into_iter().collect())
    }

    fn phase(&self, phase: &Json) -> Option<Json> {
        Some(PhaseRename::of(&self.migration.phases, phase.as_str()?)?.as_str().into())
    }

    pub fn expected(&mut self, play: &Play, origins: &[usize]) -> Result<Expected> {
        let old = &self.case.expected;
        let (mut cursor, mut writer) = (old.cursor(), Writer::new(self.rules));
        let keeps_hashes = old.hashes_hold_under(self.rules);
        let (mut memory, mut rolls) = (Memory::default(), Vec::new());
        for step in 0..old.steps() {
            let was = cursor.observation(step)?;
            rolls.extend_from_slice(was.rolls());
            if origins.binary_search(&step).is_err() {
                continue;
            }
            // The step that stands for dropped ones rolls their dice.
            let mut joined = was.compared.clone();
            let rolls = (!rolls.is_empty()).then(|| Json::array(std::mem::take(&mut rolls)));
            set(&mut joined, "rolls", rolls);
            let new = self.observation(joined, step, &mut memory)?;
            let is_same = with_sorted_sets(&new) == was.compared;
            self.counts.observations += usize::from(!is_same);
            writer.push(&new, old.hash(step).filter(|_| is_same && keeps_hashes));
        }
        let beyond = old.phases().iter().filter(|_| old.is_pending());
        let beyond: Vec<_> =
            beyond.map(|phase| self.new_phase(phase).unwrap_or(phase.clone())).collect();
        Ok(writer.finish(play).also_visiting(&beyond))
    }

    fn new_phase(&mut self, phase: &str) -> Option<String> {
        let covering = self.migration.phases.iter().filter(|rename| is_within(phase, &rename.old));
        covering
            .for_each(|rename| *self.counts.matches.entry(rename.old.clone()).or_default() += 1);
        PhaseRename::of(&self.migration.phases, phase)
    }

    fn observation(&mut self, mut value: Json, step: usize, memory: &mut Memory) -> Result<Json> {
        for (at, rename) in self.migration.renames.iter().enumerate() {
            let last = memory.renamed.get(&at).map(|(was, became)| (was, became));
            let renamed = rename
                .in_observation(&value, last, self.rules)
                .map_err(|why| self.error(step, "--rename", &why))?;
            if renamed != value {
                *self.counts.matches.entry(rename.to_string()).or_default() += 1;
            }
            memory.renamed.insert(at, (std::mem::replace(&mut value, renamed.clone()), renamed));
        }
        if let Some(phase) =
            value.get("phase").and_then(Json::as_str).and_then(|phase| self.new_phase(phase))
        {
            set(&mut value, "phase", Some(phase.as_str().into()));
        }
        if let Some(legal) = value.get("legal").filter(|_| self.migration.decision.is_some()) {
            let legal = self.legal(legal, step)?;
            set(&mut value, "legal", Some(legal));
        }
        let Some(expression) = &self.migration.observation else { return Ok(value) };
        let input = memory
            .input
            .take()
            .map_or_else(|| Input::new(&value), |input| input.followed_by(&value));
        let output = self.run(expression, memory.input.insert(input), step, "--observation")?;
        let unfit = |why: &str| self.error(step, "--observation", why);
        let output = output.filter(|output| output.as_object().is_some());
        let output = output.ok_or_else(|| {
            unfit("it must give the whole observation, as `.state.turn += 1` does")
        })?;
        Ok(Observation::from_reply(&output, Arrival::Played).map_err(|why| unfit(&why))?.compared)
    }

    /// The one output of an expression, if it has any.
    fn run(
        &self,
        expression: &Expression,
        input: &Input,
        step: usize,
        flag: &str,
    ) -> Result<Option<Json>> {
        let mut outputs =
            expression.run(input).map_err(|error| error.about(self.place(step, flag)))?;
        match outputs.len() {
            0 | 1 => Ok(outputs.pop()),
            count => Err(self.error(
                step,
                flag,
                &format!("it gives {count} values, and may give only one"),
            )),
        }
    }

    fn place(&self, step: usize, flag: &str) -> String {
        format!(
            "no case was changed, because {flag} fails at step {step} of {}",
            self.case.file.name
        )
    }

    fn error(&self, step: usize, flag: &str, why: &str) -> Error {
        Error::Usage(format!("{}: {why}", self.place(step, flag)))
    }
}

/// What the last observation went through, so that the next costs only as much as it changed.
#[derive(Default)]
struct Memory {
    renamed: BTreeMap<usize, (Json, Json)>,
    input: Option<Input>,
}

fn set(observation: &mut Json, member: &str, value: Option<Json>) {
    if let Json::Object(members) = observation {
        members.edit([(member, value)]);
    }
}
