//! A migration at work on one case.

use std::collections::BTreeMap;

use super::{Counts, Migration, PhaseRename};
use quiver_replay::bugs::Link;
use quiver_replay::compare::{Change, Rules};
use quiver_replay::corpus::Case;
use quiver_replay::expected::{Expected, Writer};
use quiver_replay::expression::{Expression, Input};
use quiver_replay::json::Object;
use quiver_replay::observation::{Arrival, is_within, with_sorted_sets};
use quiver_replay::play::{Action, Assertion, Demand, Start, Step};
use quiver_replay::rewrite::StepMap;
use quiver_replay::{Error, Json, Observation, Play, Remedy, Result, paths};

/// The member of a play's header with the decisions that the refusal audit is to try.
const TRIES: &str = "tries";

pub(super) struct Work<'a> {
    migration: &'a Migration,
    case: &'a Case,
    rules: &'a Rules,
    pub counts: Counts,
    /// What became of each decision met so far, since `legal` lists the same ones at many steps.
    decisions: BTreeMap<Json, Option<Json>>,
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

    /// A new step expects the observation of its own old step, or of the last dropped one after it.
    pub fn play(&mut self) -> Result<(Play, StepMap)> {
        let old = &self.case.play;
        let mut play = Play { notes: old.notes.clone(), ..Play::new(self.start()?) };
        let mut steps = StepMap::new(vec![Some(0)]);
        if let Some(tries) = old.notes.get(TRIES) {
            let new = self.forbidden(tries.as_array().unwrap_or_default(), 0)?;
            self.counts.assertions += usize::from(new != *tries);
            play.notes.edit([(TRIES, Some(new))]);
        }
        play.assertions = self.assertions(0)?;
        for (number, step) in (1..).zip(&old.steps) {
            let action = match &step.action {
                Action::Decision(decision) => {
                    self.decision(decision, number)?.map(Action::Decision)
                }
                Action::Undo if self.counts.dropped > 0 && self.undoes_a_drop(number) => {
                    return Err(self
                        .error(
                            number,
                            "the decision's expression",
                            "it drops a decision that this step undoes",
                        )
                        .remedy(Remedy::Repair { case: self.case.file.name.clone() }));
                }
                Action::Undo => Some(Action::Undo),
            };
            let assertions = self.assertions(number)?;
            let Some(action) = action else {
                self.counts.dropped += 1;
                play.absorb(Step { assertions, ..step.clone() });
                *steps.observations.last_mut().expect("the start is there") = Some(number);
                continue;
            };
            self.counts.decisions += usize::from(action != step.action);
            play.steps.push(Step { action, assertions, ..step.clone() });
            steps.decisions.push(Some(number));
            steps.observations.push(Some(number));
        }
        Ok((play, steps))
    }

    /// A decision that no longer exists is still to be refused.
    fn forbidden(&mut self, decisions: &[Json], step: usize) -> Result<Json> {
        let each = decisions.iter().map(|old| Ok(self.decision(old, step)?.unwrap_or(old.clone())));
        each.collect::<Result<Vec<_>>>().map(Json::array)
    }

    /// A link whose failure has its paths, phases and decisions as they are spelt now. Call it after
    /// [`play`](Self::play).
    pub fn link(&mut self, link: &Link) -> Result<Link> {
        let mut link = link.clone();
        let Some(failure) = &mut link.failure else { return Ok(link) };
        let step = failure.step.min(self.case.play.steps.len());
        failure.phase = PhaseRename::of(&self.migration.phases, &failure.phase)
            .unwrap_or(failure.phase.clone());
        for change in &mut failure.changes {
            *change = self.change(change, step)?;
        }
        if let Some(spoilt) = &mut failure.spoilt {
            let respelt = spoilt.paths.iter().map(|it| Ok(self.renamed(it, &Json::Null, step)?.0));
            spoilt.paths = respelt.collect::<Result<_>>()?;
        }
        // Quiver's own messages quote the decision that was to be refused.
        let lines = self
            .case
            .play
            .assertions_at(step)
            .iter()
            .filter_map(|it| it.to_line().get("refuse").cloned());
        let tries = self.case.play.notes.get(TRIES).and_then(Json::as_array).unwrap_or_default();
        for old in lines.chain(tries.iter().cloned()) {
            if let Some((message, new)) = failure.message.as_mut().zip(self.decision(&old, step)?) {
                *message = message.replacen(&old.canonical(), &new.canonical(), 1);
            }
        }
        Ok(link)
    }

    fn change(&mut self, old: &Change, step: usize) -> Result<Change> {
        let mut new = old.clone();
        for side in [&mut new.expected, &mut new.actual] {
            let Some(value) = side else { continue };
            let is_a_decision = old.path == paths::pointer(["legal", &value.label()]);
            (new.path, *value) = self.at_path(&old.path, value, step)?;
            if is_a_decision {
                *value = self.decision(value, step)?.unwrap_or(value.clone());
                new.path = paths::pointer(["legal", &value.label()]);
            }
        }
        Ok(new)
    }

    /// A path into an observation, and the value that stands there.
    fn at_path(&mut self, pointer: &str, value: &Json, step: usize) -> Result<(String, Json)> {
        let (pointer, mut value) = self.renamed(pointer, value, step)?;
        match pointer.as_str() {
            "/phase" => value = self.phase(&value).unwrap_or(value),
            "/legal" => value = self.legal(&value, step)?,
            _ => {}
        }
        Ok((pointer, value))
    }

    fn renamed(&self, pointer: &str, value: &Json, step: usize) -> Result<(String, Json)> {
        let mut renames = self.migration.renames.iter();
        renames.try_fold((pointer.to_owned(), value.clone()), |(pointer, value), rename| {
            let renamed = rename.in_expectation(&pointer, &value, self.rules);
            renamed.map_err(|why| self.error(step, "the renaming", &why))
        })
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
        let setup = self.run(expression, &Input::new(old), 0, "the setup's expression")?;
        let setup = setup
            .filter(|setup| *setup != Json::Null)
            .ok_or_else(|| self.error(0, "the setup's expression", "it gives no value"))?;
        self.counts.setups += usize::from(setup != *old);
        Ok(Start::Setup { setup, seed: *seed, rolls: rolls.clone() })
    }

    /// Nothing, if it is to be dropped.
    fn decision(&mut self, old: &Json, step: usize) -> Result<Option<Json>> {
        let Some(expression) = &self.migration.decision else { return Ok(Some(old.clone())) };
        if !self.decisions.contains_key(old) {
            let new = self.run(expression, &Input::new(old), step, "the decision's expression")?;
            // A missing member reads as null in jq, so this is nearly always a slip.
            if new == Some(Json::Null) && *old != Json::Null {
                return Err(self.error(
                    step,
                    "the decision's expression",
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
            let (pointer, value) = self.at_path(pointer, value, step)?;
            if line.iter().any(|(known, _)| *known == pointer) {
                return Err(self.error(
                    step,
                    "the renaming",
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

    pub fn expected(&mut self, play: &Play, steps: &StepMap) -> Result<Expected> {
        let old = &self.case.expected;
        let (mut cursor, mut writer) = (old.cursor(), Writer::new(self.rules));
        let keeps_hashes = old.hashes_hold_under(self.rules);
        let (mut memory, mut rolls) = (Memory::default(), Vec::new());
        for step in 0..old.steps() {
            let was = cursor.observation(step)?;
            rolls.extend_from_slice(was.rolls());
            if steps.observations.binary_search(&Some(step)).is_err() {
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
                .map_err(|why| self.error(step, "the renaming", &why))?;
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
        let output =
            self.run(expression, memory.input.insert(input), step, "the observation's expression")?;
        let unfit = |why: &str| self.error(step, "the observation's expression", why);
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
        part: &str,
    ) -> Result<Option<Json>> {
        let mut outputs =
            expression.run(input).map_err(|error| error.about(self.place(step, part)))?;
        match outputs.len() {
            0 | 1 => Ok(outputs.pop()),
            count => Err(self.error(
                step,
                part,
                &format!("it gives {count} values, and may give only one"),
            )),
        }
    }

    fn place(&self, step: usize, part: &str) -> String {
        format!(
            "no case was changed, because {part} fails at step {step} of {}",
            self.case.file.name
        )
    }

    fn error(&self, step: usize, part: &str, why: &str) -> Error {
        Error::Usage(format!("{}: {why}", self.place(step, part)))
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
