//! Turning intended changes into expectations.

use std::collections::{BTreeMap, BTreeSet};

use crate::compare::{Change, Choice, Rules, Symptom, Trail};
use crate::corpus::{self, Case};
use crate::engine::{Capability, Session};
use crate::expected::{Cursor, Writer};
use crate::failure::{Failure, Verdict};
use crate::observation::with_sorted_sets;
use crate::recording::confirm;
use crate::replay::{Replay, Seen};
use crate::{Json, Play, Project, Result};

/// Which changes to take.
#[derive(Debug, Clone, Copy)]
pub enum Extent<'a> {
    /// Those of one group, wherever they occur from its first wrong step on.
    Symptoms(&'a BTreeSet<Symptom>),
    Everything,
}

impl Extent<'_> {
    fn covers(self, symptom: &Symptom) -> bool {
        match self {
            Self::Symptoms(symptoms) => symptoms.contains(symptom),
            Self::Everything => true,
        }
    }
}

/// What accepting did to one case.
#[derive(Debug, Default)]
pub struct Accepted {
    /// How many observations changed.
    pub steps: usize,
    /// For each symptom taken, how many values, and the first.
    pub symptoms: BTreeMap<Symptom, (usize, Change)>,
    pub rewrote_rolls: bool,
}

#[derive(Debug)]
pub enum Acceptance {
    Accepted(Accepted),
    /// The expectations already say what the engine does, as after an interrupted command.
    Needless,
    /// Nothing was written, for this reason.
    Declined(String),
}

/// Accepts the divergence that the last run found in a case, if the engine still does just that.
pub fn accept(
    project: &Project,
    session: &mut Session,
    case: &Case,
    last: &Failure,
    extent: Extent,
) -> Result<Acceptance> {
    if last.verdict() != Verdict::Diverged || case.expected.is_pending() {
        return Ok(Acceptance::Declined(format!(
            "it {}, and only a divergence can be accepted",
            last.verdict()
        )));
    }
    let rules = &case.engine.rules;
    let mut merge = Merge {
        rules,
        extent,
        stores_rolls: session.hello()?.can(Capability::Rolls),
        old: case.expected.cursor(),
        new: Writer::new(rules),
        actual: Writer::new(rules),
        play: case.play.clone(),
        trail: Trail::new(rules),
        last,
        first_wrong: None,
        accepted: Accepted::default(),
    };
    let replayed = Replay::of(&case.play).observed_by(&mut |seen| merge.step(seen)).run(session)?;
    if let Some(failure) = replayed.failure {
        return Ok(Acceptance::Declined(cannot_end(&failure, &case.file.name)));
    }
    let is_as_last_run =
        last.sequel.as_ref().is_some_and(|sequel| sequel.trail == merge.trail.finish());
    match merge.first_wrong {
        _ if is_as_last_run && merge.accepted.steps == 0 => return Ok(Acceptance::Needless),
        Some(first) if is_as_last_run && first.is_as_in(last, rules) => {}
        _ => {
            return Ok(Acceptance::Declined(
                "its result differs from the last run's. Run `quiver run` and read it again".into(),
            ));
        }
    }
    let Merge { new, actual, play, accepted, .. } = merge;
    let replies = match confirm(&case.engine, &play, &actual.finish(&play))? {
        Ok(replies) => replies,
        Err(failure) => return Ok(Acceptance::Declined(failure.message)),
    };
    let mut expected = new.finish(&play);
    replies.settle(&mut expected);
    corpus::replace(project, &case.file, &case.play, &play, &expected)?;
    Ok(Acceptance::Accepted(Accepted { rewrote_rolls: play != case.play, ..accepted }))
}

fn cannot_end(failure: &Failure, name: &str) -> String {
    let remedy = match failure.verdict() {
        Verdict::Refused if failure.step > 0 => {
            format!("If the rule is meant, run `quiver cut {name}` first")
        }
        _ => "Mend that first".to_owned(),
    };
    format!(
        "it cannot reach its end: {} at step {} ({}). {remedy}",
        failure.verdict(),
        failure.step,
        failure.message
    )
}

/// The first step at which the expectations and the engine differ now.
struct FirstWrong {
    step: usize,
    expected: Json,
    actual: Json,
}

impl FirstWrong {
    /// The trail leaves out numbers under a tolerance, so the values that the last run showed are
    /// checked here.
    fn is_as_in(&self, last: &Failure, rules: &Rules) -> bool {
        let shown: BTreeMap<&str, &Change> =
            last.changes.iter().map(|change| (change.path.as_str(), change)).collect();
        let mut symptoms = BTreeSet::new();
        let mut values_hold = true;
        rules.merge(&self.expected, &self.actual, |found| {
            symptoms.insert(found.symptom());
            let then =
                shown.get(found.pointer().as_str()).and_then(|change| change.actual.as_ref());
            values_hold &= then.is_none_or(|then| found.actual_agrees_with(then));
            Choice::Keep
        });
        self.step == last.step && symptoms == last.signature.symptoms && values_hold
    }
}

struct Merge<'a> {
    rules: &'a Rules,
    extent: Extent<'a>,
    stores_rolls: bool,
    old: Cursor<'a>,
    new: Writer,
    /// All that the engine did, for the fresh process to confirm.
    actual: Writer,
    play: Play,
    trail: Trail<'a>,
    last: &'a Failure,
    first_wrong: Option<FirstWrong>,
    accepted: Accepted,
}

impl Merge<'_> {
    fn step(&mut self, Seen { step, observation, hash }: Seen) -> Result<()> {
        let actual = &observation.compared;
        self.actual.push(actual, Some(hash));
        if step >= self.last.step {
            self.trail.push(actual);
        }
        let old = self.old.seek(step)?;
        let (mut differs, mut took) = (false, false);
        let mut merged = self.rules.merge(old, actual, |found| {
            let symptom = found.symptom();
            differs = true;
            if !self.extent.covers(&symptom) {
                return Choice::Keep;
            }
            took = true;
            self.accepted.symptoms.entry(symptom).or_insert_with(|| (0, found.change())).0 += 1;
            Choice::Take
        });
        if matches!(self.extent, Extent::Everything) {
            merged = actual.clone();
        }
        if differs && self.first_wrong.is_none() {
            self.first_wrong =
                Some(FirstWrong { step, expected: old.clone(), actual: actual.clone() });
        }
        if self.stores_rolls && step > 0 && merged.get("rolls") != old.get("rolls") {
            self.play.steps[step - 1].rolls = observation.roll_values();
        }
        self.accepted.steps += usize::from(took);
        let is_exact = with_sorted_sets(&merged) == with_sorted_sets(actual);
        self.new.push(&merged, is_exact.then_some(hash));
        Ok(())
    }
}

/// Every change at one step of a case.
#[derive(Debug)]
pub struct StepChanges {
    pub step: usize,
    /// Each with whether the extent covers it.
    pub changes: Vec<(Change, Choice)>,
}

/// Shows `visit` what differs at each step, to the end of the case or the failure that stops it.
pub fn survey(
    session: &mut Session,
    case: &Case,
    extent: Extent,
    mut visit: impl FnMut(StepChanges),
) -> Result<Option<Failure>> {
    let mut cursor = case.expected.cursor();
    let mut observer = |Seen { step, observation, .. }: Seen| {
        let mut changes = Vec::new();
        case.engine.rules.merge(cursor.seek(step)?, &observation.compared, |found| {
            changes.push((
                found.change(),
                if extent.covers(&found.symptom()) { Choice::Take } else { Choice::Keep },
            ));
            Choice::Keep
        });
        if !changes.is_empty() {
            visit(StepChanges { step, changes });
        }
        Ok(())
    };
    Ok(Replay::of(&case.play).observed_by(&mut observer).run(session)?.failure)
}
