//! Replays one play, and finds the first thing wrong with it.

use crate::bugs::RecordedFailure;
use crate::changes::Tracker;
use crate::compare::{Alteration, Difference, Numbers, Rules, Symptom, Trail};
use crate::condition::Moment;
use crate::engine::checks::Reading;
use crate::engine::{Feed, Pace, Session};
use crate::expected::{Cursor, Expected, ids_of};
use crate::failure::{Failure, LaterSteps, Place, Verdict};
use crate::observation::{Observation, ReplyHash};
use crate::play::{Assertion, Play};
use crate::refusals::{probe_refusals, probe_start};
use crate::{Json, Result, shapes::stored};

/// A step that was parsed and had nothing wrong with it, but what a bug excuses.
pub struct Seen<'a> {
    pub step: usize,
    pub observation: &'a Observation,
    /// Absent if it broke a rule, since a hash would let such a reply pass unread.
    pub hash: Option<ReplyHash>,
}

pub type Observer<'a> = &'a mut dyn FnMut(Seen) -> Result<()>;

/// Checks invariants and assertions, and with [`against`](Self::against) the observations too.
/// This is the walk that the [judge](crate::judge) uses. Ask that for a verdict.
pub struct Replay<'a> {
    play: &'a Play,
    expected: Option<&'a Expected>,
    /// The first step that is not compared.
    end: usize,
    bug: Option<&'a RecordedFailure>,
    observer: Option<Observer<'a>>,
    pace: Pace,
}

#[derive(Debug)]
pub struct Replayed {
    /// Observations that were compared with expectations, a wrong one included.
    pub compared: usize,
    /// Whether a reply had other bytes than its stored hash was made from.
    pub missed_a_hash: bool,
    pub failure: Option<Failure>,
    /// Which paths of its checks it showed.
    pub reading: Reading,
}

impl<'a> Replay<'a> {
    pub fn of(play: &'a Play) -> Self {
        Self { play, expected: None, end: 0, bug: None, observer: None, pace: Pace::Ahead }
    }

    /// `expected` must belong to the play. Steps for which it holds nothing are not compared.
    pub fn against(self, expected: &'a Expected) -> Self {
        Self { expected: Some(expected), end: expected.steps(), ..self }
    }

    pub(crate) fn comparing_before(self, step: usize) -> Self {
        Self { end: self.end.min(step), ..self }
    }

    /// Plays on past this bug's failure, if it says what it spoils, and passes over just that.
    pub fn excusing(self, bug: Option<&'a RecordedFailure>) -> Self {
        Self { bug: bug.filter(|bug| bug.spoilt.is_some()), ..self }
    }

    fn excuses(&self, failure: &Failure) -> bool {
        self.bug.is_some_and(|bug| bug.excuses(failure))
    }

    /// Shows each step before the first failure to `observer`. Every reply is then parsed.
    pub fn observed_by(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub fn pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    pub fn run(mut self, session: &mut Session) -> Result<Replayed> {
        self.end = self.end.min(self.bug.map_or(usize::MAX, RecordedFailure::end));
        let (play, pace, engine) = (self.play, self.pace, session.engine().clone());
        let reading = Reading::of(&engine, play);
        let replayed = Replayed { compared: 0, missed_a_hash: false, failure: None, reading };
        if let Some(because) = play.refused() {
            let failure = probe_start(session, &play.start, because)?;
            return Ok(Replayed { compared: 1, failure, ..replayed });
        }
        session.begin_reading(&replayed.reading);
        let needs_every_reply = session.needs_every_reply();
        let mut walk = Replayer {
            feed: session.feed(&play.start, &play.steps, pace).whole(),
            cursor: self.expected.map(Expected::cursor),
            trusts_hashes: !needs_every_reply
                && self.expected.is_some_and(|expected| expected.hashes_hold_under(&engine.rules)),
            replay: self,
            rules: &engine.rules,
            before: None,
            probes: Vec::new(),
            replayed,
        };
        for step in 0..=play.steps.len() {
            walk.replayed.failure = walk.step(step)?;
            if walk.replayed.failure.is_some() {
                break;
            }
        }
        walk.finish()?;
        let Replayer { mut replayed, probes, replay, .. } = walk;
        replayed.failure.take_if(|it| replay.excuses(it));
        let unread = session.end_reading(&mut replayed.reading);
        replayed.failure = replayed.failure.or(unread);
        // Each probe spoils the game, so they come last, though they stand before any failure.
        for (step, position) in probes {
            let failure = probe_refusals(session, play, step, &position)?;
            if let Some(failure) = failure.filter(|it| !replay.excuses(it)) {
                replayed.failure = Some(failure);
                break;
            }
        }
        Ok(replayed)
    }
}

struct Replayer<'a, 's> {
    replay: Replay<'a>,
    rules: &'s Rules,
    feed: Feed<'s>,
    cursor: Option<Cursor<'a>>,
    trusts_hashes: bool,
    /// The observation before this step, unless its hash spared it from being parsed.
    before: Option<Observation>,
    /// The steps passed so far that have `refuse` lines.
    probes: Vec<(usize, Observation)>,
    replayed: Replayed,
}

impl Replayer<'_, '_> {
    fn step(&mut self, step: usize) -> Result<Option<Failure>> {
        let play = self.replay.play;
        let assertions = play.assertions_at(step);
        let compares = step < self.replay.end;
        let stored = self.replay.expected.filter(|_| compares).and_then(|it| it.hash(step));
        let may_skip =
            self.trusts_hashes && assertions.is_empty() && self.replay.observer.is_none();
        let reply = match self.feed.next_hash() {
            Ok(hash) if may_skip && stored == Some(hash) => {
                self.replayed.compared += 1;
                self.before = None;
                return Ok(None);
            }
            hash => hash.and_then(|hash| Ok((hash, self.feed.observation()?))),
        };
        let before = self.observation_before(step)?;
        let expected_start = self.replay.expected.and_then(|expected| expected.phases().first());
        let place = |seen: Option<&Observation>| match (&before, play.action_at(step)) {
            (Some(before), Some(action)) => Place::after(before, action, step),
            _ => Place::start(expected_start.map(String::as_str).or(seen.map(Observation::phase))),
        };
        let (hash, observation) = match reply {
            Ok(reply) => reply,
            Err(stop) => {
                return Ok(Some(Failure::stopped(place(None), stop)?.with_log(self.feed.log())));
            }
        };
        self.replayed.missed_a_hash |= stored.is_some_and(|stored| stored != hash);

        let place = || place(Some(&observation));
        let violations = violations(play, step, before.as_ref(), &observation, self.rules, place)?;
        let hash = violations.is_empty().then_some(hash);
        if let Some(failure) = violations.into_iter().find(|it| !self.replay.excuses(it)) {
            return Ok(Some(failure.with_log(self.feed.log())));
        }
        // A `refuse` line that no longer holds outranks a change in `legal`, which could be accepted.
        if assertions.iter().any(Assertion::is_refuse) {
            self.probes.push((step, observation.clone()));
        }
        let difference = self.compare(step, &observation)?;
        if !difference.is_empty() {
            let failure = Failure::differing(Verdict::Diverged, place(), difference)
                .with_log(self.feed.log());
            let later = Some(self.follow(place(), observation.clone())?);
            return Ok(Some(Failure { later, ..failure }));
        }
        if let Some(observer) = &mut self.replay.observer {
            observer(Seen { step, observation: &observation, hash })?;
        }
        self.before = Some(observation);
        Ok(None)
    }

    /// An engine that fails just after its last observation has failed that step.
    fn finish(&mut self) -> Result<()> {
        let play = self.replay.play;
        if self.replayed.failure.as_ref().is_some_and(|it| it.verdict() != Verdict::Diverged) {
            return Ok(());
        }
        let (Err(stop), None) = (self.feed.finish(), &self.replayed.failure) else { return Ok(()) };
        let last = self.observation_before(play.steps.len() + 1)?;
        let place = Place {
            step: play.steps.len(),
            decision: play.steps.last().map(|step| step.action.to_json()),
            ..Place::start(last.as_ref().map(Observation::phase))
        };
        let mut failure = Failure::stopped(place, stop)?.with_log(self.feed.log());
        failure.message.insert_str(0, "after its last observation: ");
        self.replayed.failure = Some(failure);
        Ok(())
    }

    fn observation_before(&mut self, step: usize) -> Result<Option<Observation>> {
        match (self.before.take(), &mut self.cursor, step.checked_sub(1)) {
            (None, Some(cursor), Some(previous)) => cursor.observation(previous).map(Some),
            (parsed, ..) => Ok(parsed),
        }
    }

    fn compare(&mut self, step: usize, actual: &Observation) -> Result<Difference> {
        let Some(expected) = self.expected(step, &actual.compared)? else {
            return Ok(Difference::default());
        };
        self.replayed.compared += 1;
        Ok(self.rules.compare(&expected, &actual.compared))
    }

    fn expected(&mut self, step: usize, actual: &Json) -> Result<Option<Json>> {
        let cursor = self.cursor.as_mut().filter(|_| step < self.replay.end);
        let Some(cursor) = cursor else { return Ok(None) };
        let expected = cursor.seek(step)?;
        // Deltas index into the sets in their stored order, which equal parts cannot disturb.
        expected.share_with(actual);
        Ok(Some(match self.replay.bug {
            Some(bug) => bug.unspoilt(self.rules, step, expected, actual),
            None => expected.clone(),
        }))
    }

    /// Plays on after a divergence, to the end or to the first decision that cannot be made.
    fn follow(&mut self, mut place: Place, mut observation: Observation) -> Result<LaterSteps> {
        let (play, rules) = (self.replay.play, self.rules);
        let ids = self.replay.expected.map(|expected| ids_of(rules, expected)).transpose()?;
        let mut tracker = Tracker::new(rules, ids.unwrap_or_default());
        let (mut trail, mut numbers, mut obstacle) = (Trail::new(rules), Numbers::default(), None);
        let first = place.step;
        for step in first.. {
            let actual = &observation.compared;
            trail.push(actual);
            if let Some(expected) = &self.expected(step, actual)? {
                tracker.step(&place, expected, actual);
                self.replayed.compared += usize::from(step > first);
                if rules.has_tolerances() {
                    numbers.note(rules, step, expected, actual);
                }
            }
            let Some(action) = play.action_at(step + 1) else {
                break;
            };
            place = Place::after(&observation, action, step + 1);
            let failure = match self.feed.next_observation() {
                Ok(next) => {
                    let before = std::mem::replace(&mut observation, next);
                    let place = || place.clone();
                    violations(play, step + 1, Some(&before), &observation, rules, place)?
                        .into_iter()
                        .find(|it| !self.replay.excuses(it))
                }
                Err(stop) => Some(Failure::stopped(place.clone(), stop)?),
            };
            if let Some(failure) = failure {
                let is_new = !self.replay.excuses(&failure);
                obstacle = is_new.then(|| failure.with_log(self.feed.log()).into());
                break;
            }
        }
        Ok(LaterSteps { changes: tracker.finish(), trail: trail.finish(), numbers, obstacle })
    }
}

/// Checks an observation's own invariants and the keys of its keyed lists.
pub fn find_broken_invariant(
    observation: &Observation,
    rules: &Rules,
    place: impl Fn() -> Place,
) -> Option<Failure> {
    Failure::of_violations(observation, &place).or_else(|| {
        Some(Failure::violating(place(), &[rules.unusable_keys(&observation.compared)?]))
    })
}

/// Checks invariants, then the step's `expect` lines, then its `assert` lines.
fn violations(
    play: &Play,
    step: usize,
    before: Option<&Observation>,
    observation: &Observation,
    rules: &Rules,
    place: impl Fn() -> Place,
) -> Result<Vec<Failure>> {
    let mut failures = Vec::from_iter(find_broken_invariant(observation, rules, &place));
    failures.extend(find_unmet_expect(play, step, observation, rules, &place));
    for requirement in play.assertions_at(step).iter().filter_map(Assertion::requirement) {
        let moment = Moment::of(step, before.zip(play.action_at(step)), observation);
        if let Some(found) = requirement.breach(&moment, rules)? {
            // What was found stays out of the signature, as the values of an `expect` line do.
            let line = format!("an assert line does not hold: {requirement}");
            let mut failure = Failure::new(Verdict::Violated, place(), &line);
            failure.message += &format!("\n{found}");
            failures.push(failure);
        }
    }
    Ok(failures)
}

fn find_unmet_expect(
    play: &Play,
    step: usize,
    observation: &Observation,
    rules: &Rules,
    place: impl Fn() -> Place,
) -> Option<Failure> {
    let unmet =
        play.assertions_at(step).iter().flat_map(|assertion| assertion.unmet(observation, rules));
    let changes: Vec<_> = unmet.collect();
    if changes.is_empty() {
        return None;
    }
    let symptoms = changes
        .iter()
        .map(|change| Symptom { pattern: stored::name(&change.path), kind: Alteration::Changed });
    let difference = Difference { symptoms: symptoms.collect(), changes, aligned: None };
    let mut failure = Failure::differing(Verdict::Violated, place(), difference);
    failure.message.insert_str(0, "an expect line does not hold: ");
    Some(failure)
}
