//! The new expectations of one case, and every reason not to store them.

use std::collections::BTreeSet;

use super::renames::Renames;
use super::{Acceptance, Extent, Request};
use quiver_replay::compare::{Choice, Rules, Symptom, Trail};
use quiver_replay::corpus::Case;
use quiver_replay::engine::{Capability, Session};
use quiver_replay::expected::{Cursor, Expected, Writer};
use quiver_replay::failure::{Failure, Place, Verdict};
use quiver_replay::judge::KnownFailure;
use quiver_replay::observation::with_sorted_sets;
use quiver_replay::replay::{Replay, Seen};
use quiver_replay::words::shell_word;
use quiver_replay::{Json, Play, Result};

pub(super) struct Draft {
    pub case: Case,
    pub play: Play,
    pub expected: Expected,
    /// All that the engine did up to any known failure, for other processes to confirm.
    pub witnessed: (Play, Expected),
}

impl Draft {
    /// The error is how accepting this case ends instead.
    pub fn of(
        session: &mut Session,
        case: Case,
        request: &Request,
    ) -> Result<Result<Self, Acceptance>> {
        let declined = |reason: String| Ok(Err(Acceptance::Declined(reason)));
        let last = request.last;
        if last.verdict() != Verdict::Diverged {
            return declined(format!(
                "it {}, and only a divergence can be accepted",
                last.verdict()
            ));
        }
        let rules = &case.engine.rules;
        let mut merge = Merge::new(&case, request, session.hello()?.can(Capability::Rolls));
        let replay = Replay::of(&case.play);
        let failure = replay.observed_by(&mut |seen| merge.step(seen)).run(session)?.failure;
        let is_known = |failure: &Failure| request.known.is_some_and(|it| it.describes(failure));
        if let Some(failure) = failure.filter(|failure| !is_known(failure)) {
            return declined(cannot_end(&failure, &case.file.name, request.known));
        }
        if let Some(ending) = merge.ending(&case.file.name) {
            return Ok(Err(ending));
        }
        let Merge { mut new, actual, play, merged, seen, .. } = merge;
        new.copy(&case.expected, merged..case.expected.steps(), rules)?;
        let unreached = if case.expected.is_pending() { case.expected.phases() } else { &[] };
        let expected = new.finish(&play).also_visiting(unreached);
        let shown = play.up_to(seen - 1).without_assertions();
        let actual = actual.finish(&shown);
        Ok(Ok(Self { case, play, expected, witnessed: (shown, actual) }))
    }
}

fn cannot_end(failure: &Failure, name: &str, known: Option<&KnownFailure>) -> String {
    let name = shell_word(name);
    let remedy = match (failure.verdict(), known) {
        (Verdict::Refused, _) if failure.step > 0 => {
            format!("If the rule is meant, run `quiver repair {name}` first")
        }
        (_, Some(KnownFailure { bug, .. })) => format!(
            "If that is how bug {bug} now fails, run `quiver bug edit {bug} --case {name}` first"
        ),
        _ => "Mend that first".to_owned(),
    };
    let (verdict, Failure { step, message, .. }) = (failure.verdict(), failure);
    format!("it cannot reach its end: {verdict} at step {step} ({message}). {remedy}")
}

/// Walks the old expectations beside what the engine does now.
struct Merge<'a> {
    rules: &'a Rules,
    request: &'a Request<'a>,
    stores_rolls: bool,
    old: Cursor<'a>,
    /// The first step whose expectation stays as it is.
    end: usize,
    new: Writer,
    actual: Writer,
    play: Play,
    /// How many steps `new` and `actual` hold.
    merged: usize,
    seen: usize,
    trail: Trail<'a>,
    numbers_hold: bool,
    first_wrong: Option<(usize, BTreeSet<Symptom>)>,
    taken: BTreeSet<Symptom>,
    /// From an open bug's divergence on, what is no part of it.
    beside_the_bug: Option<BTreeSet<Symptom>>,
    renames: Renames,
}

impl<'a> Merge<'a> {
    fn new(case: &'a Case, request: &'a Request, stores_rolls: bool) -> Self {
        let rules = &case.engine.rules;
        let stop = request.known.filter(|known| !known.is(Verdict::Diverged));
        Self {
            rules,
            request,
            stores_rolls,
            old: case.expected.cursor(),
            end: case.expected.steps().min(stop.map_or(usize::MAX, |known| known.step)),
            new: Writer::new(rules),
            actual: Writer::new(rules),
            play: case.play.clone(),
            merged: 0,
            seen: 0,
            trail: Trail::new(rules),
            numbers_hold: true,
            first_wrong: None,
            taken: BTreeSet::new(),
            beside_the_bug: None,
            renames: Renames::default(),
        }
    }

    fn step(&mut self, Seen { step, observation, hash }: Seen) -> Result<()> {
        let (actual, request) = (&observation.compared, self.request);
        self.actual.push(actual, Some(hash));
        self.seen += 1;
        if step >= request.last.step {
            self.trail.push(actual);
        }
        if step >= self.end {
            return Ok(());
        }
        let old = self.old.seek(step)?.clone();
        if let Some(known) = request.known.filter(|known| known.step == step) {
            self.beside_the_bug = Some(self.beside(known, &old, actual));
        }
        let mut symptoms = BTreeSet::new();
        let mut merged = self.rules.merge(&old, actual, |found| {
            let symptom = found.symptom();
            let numbers = request.last.sequel.as_ref().filter(|_| self.rules.has_tolerances());
            self.numbers_hold &= numbers.is_none_or(|sequel| sequel.numbers.allow(step, found));
            let takes = request.extent.covers(&symptom)
                && self.beside_the_bug.as_ref().is_none_or(|beside| beside.contains(&symptom));
            if takes {
                self.renames.note(&symptom, found);
                self.taken.insert(symptom.clone());
            }
            symptoms.insert(symptom);
            if takes { Choice::Take } else { Choice::Keep }
        });
        self.renames.end_step(step);
        if matches!(request.extent, Extent::Everything) && self.beside_the_bug.is_none() {
            merged = actual.clone();
        }
        if !symptoms.is_empty() {
            self.first_wrong.get_or_insert((step, symptoms));
        }
        if self.stores_rolls && merged.get("rolls") != old.get("rolls") {
            self.play.set_rolls(step, observation.roll_values());
        }
        let is_exact = with_sorted_sets(&merged) == with_sorted_sets(actual);
        self.new.push(&merged, is_exact.then_some(hash));
        self.merged += 1;
        Ok(())
    }

    /// The symptoms that can be taken at an open bug's step so that just its own failure is left.
    fn beside(&self, known: &KnownFailure, old: &Json, actual: &Json) -> BTreeSet<Symptom> {
        let (mut beside, mut own) = (self.taken.clone(), BTreeSet::new());
        self.rules.merge(old, actual, |found| {
            let symptom = found.symptom();
            let may_be_unlisted = known.is_abridged() && !self.taken.contains(&symptom);
            match known.lists_path(&found.pointer()) || may_be_unlisted {
                true => own.insert(symptom),
                false => beside.insert(symptom),
            };
            Choice::Keep
        });
        beside.retain(|symptom| !own.contains(symptom) && self.request.extent.covers(symptom));
        let others_taken = self.rules.merge(old, actual, |found| {
            if own.contains(&found.symptom()) { Choice::Keep } else { Choice::Take }
        });
        match self.leaves(known, &others_taken, actual).unwrap_or(!known.is_abridged()) {
            true => beside,
            false => BTreeSet::new(),
        }
    }

    /// Whether these two differ just as a bug records. `None` if they do not differ.
    fn leaves(&self, bug: &KnownFailure, expected: &Json, actual: &Json) -> Option<bool> {
        let difference = self.rules.compare(expected, actual);
        let place = Place { step: bug.step, ..Place::start(None) };
        (!difference.is_empty())
            .then(|| bug.describes(&Failure::differing(Verdict::Diverged, place, difference)))
    }

    /// How accepting ends, unless it is by storing what was merged.
    fn ending(&self, name: &str) -> Option<Acceptance> {
        let Request { last, known, .. } = self.request;
        let name = shell_word(name);
        let is_as_last_run = last.sequel.as_ref().is_some_and(|it| it.trail == self.trail.finish());
        let first_wrong = self.first_wrong.as_ref();
        let fails_as_last_run = first_wrong.is_some_and(|(step, symptoms)| {
            *step == last.step && *symptoms == last.signature.symptoms
        });
        let bug = |bug: &Option<&KnownFailure>| bug.map(|it| it.bug.clone()).unwrap_or_default();
        let reason = if is_as_last_run && self.taken.is_empty() && !fails_as_last_run {
            return Some(Acceptance::Needless);
        } else if !(is_as_last_run && fails_as_last_run && self.numbers_hold) {
            "its result differs from the last run's. Run `quiver run` and read it again".to_owned()
        } else if self.taken.is_empty() && known.is_some() {
            let bug = bug(known);
            format!(
                "that would record over the failure of the open bug {bug}. If this is how it now fails, run `quiver bug edit {bug} --case {name}`; if these values are right, `quiver bug edit {bug} --unlink {name}`"
            )
        } else if self.taken.is_empty() {
            return Some(Acceptance::Needless);
        } else {
            self.renames.hidden_change()?
        };
        Some(Acceptance::Declined(reason))
    }
}
