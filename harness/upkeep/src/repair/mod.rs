//! Edits plays that the engine no longer follows, so that they go on to their ends.
//!
//! The old observations guide the [search](search) for edits, and are then [carried](carry) over to
//! the new play. Nothing that had an expectation is recorded anew, so whatever else has changed
//! still fails the next run.

mod align;
mod carry;
mod contrast;
mod dice;
mod distance;
mod driver;
mod layout;
mod lessons;
mod line;
mod offers;
mod original;
mod rewrite;
mod search;
mod trial;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub use contrast::{Contrast, contrast};
pub use layout::{Edit, EditKind};
pub use original::changes_hands;

use self::carry::Carrier;
use self::layout::Layout;
use self::lessons::Lessons;
use self::original::Original;
use self::search::Search;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::engine::{Capability, Pace, Session, Stop};
use quiver_replay::expected::{Expected, ReplyHash, Writer};
use quiver_replay::judge::{Criteria, KnownFailure, KnownFailures};
use quiver_replay::observation::with_sorted_sets;
use quiver_replay::pool::{Jobs, Sessions};
use quiver_replay::rewrite::{Basis, NewCase, StepMap};
use quiver_replay::{Engine, Error, Json, Observation, Play, Result, Verdict};

#[derive(Debug, Clone)]
pub struct Options {
    /// Decisions to try where the engine waits for something new.
    pub inserts: Vec<Json>,
    /// How long to search in one case. Plain replaying does not count.
    pub time: Duration,
}

/// What a case needs.
#[derive(Debug)]
pub enum Need {
    Nothing,
    Repair(Box<Repair>),
    /// It cannot be brought to its end, for this reason.
    Hopeless(String),
}

/// A case's new play and expectations, not yet written.
#[derive(Debug)]
pub struct Repair {
    /// As it was read. If its play was edited by hand, its expectations do not belong to it.
    pub case: Case,
    pub play: Play,
    pub expected: Expected,
    pub edits: Vec<Edit>,
    pub was_edited_by_hand: bool,
    /// Decisions dropped or replaced at places where the game did not rejoin its old observations.
    pub lost: usize,
    /// The first new step at which the engine does not show what is expected.
    pub differs_at: Option<usize>,
    /// The decisions that the search sent to the engine.
    pub effort: usize,
    layout: Layout,
}

/// Why a search ended without a repair.
enum GiveUp {
    Because(String),
    Error(Error),
}

/// Finds what each case needs, and gives it to `finish` at once, in some worker's thread.
///
/// Cases go in waves, the smallest first, and each wave knows what the earlier ones learnt. So
/// results do not depend on the number of jobs.
pub fn repair_all<R: Send>(
    files: &[CaseFile],
    failures: &KnownFailures,
    options: &Options,
    jobs: Jobs,
    finish: impl Fn(&CaseFile, Need) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut waiting: Vec<usize> = (0..files.len()).collect();
    waiting.sort_by_cached_key(|&at| files[at].size());
    let mut known: HashMap<&str, Lessons> = HashMap::new();
    let (mut results, mut stuck, mut size) = (Vec::new(), Vec::new(), 1);
    let mut is_second_try = false;
    while !waiting.is_empty() {
        let wave: Vec<_> = waiting.drain(..size.min(waiting.len())).collect();
        let outcomes = jobs.map(&wave, |sessions, &at| {
            let lessons = known.get(files[at].engine_name()).cloned().unwrap_or_default();
            let (need, learnt) =
                examine(sessions, &files[at], failures.get(&files[at].name), options, &lessons)?;
            Ok(match need {
                Need::Hopeless(why) if !is_second_try => {
                    (Err((why, lessons.inserts.len())), learnt)
                }
                need => (Ok(finish(&files[at], need)?), learnt),
            })
        })?;
        for (at, (outcome, learnt)) in wave.into_iter().zip(outcomes) {
            known.entry(files[at].engine_name()).or_default().add(&learnt);
            match outcome {
                Ok(result) => results.push((at, result)),
                Err((why, inserts_known)) => stuck.push((at, why, inserts_known)),
            }
        }
        size = size.saturating_mul(3);
        if waiting.is_empty() {
            // A case that was stuck has another chance if others have since shown what to insert.
            is_second_try = true;
            for (at, why, inserts_known) in std::mem::take(&mut stuck) {
                if known[files[at].engine_name()].inserts.len() > inserts_known {
                    waiting.push(at);
                } else {
                    results.push((at, finish(&files[at], Need::Hopeless(why))?));
                }
            }
        }
    }
    results.sort_by_key(|(at, _)| *at);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

fn examine(
    sessions: &mut Sessions,
    file: &CaseFile,
    failure: Option<&KnownFailure>,
    options: &Options,
    known: &Lessons,
) -> Result<(Need, Lessons)> {
    let mut learnt = Lessons::default();
    let case = match read(file) {
        Ok(case) => case,
        Err(invalid) => return Ok((Need::Hopeless(invalid.to_string()), learnt)),
    };
    let session = sessions.get(&case.engine);
    let repair = if case.expected.steps() == 0 {
        without_guide(session, &case, failure)
    } else if case.expected.belongs_to(&case.play) {
        follow(session, &case, options, known, &mut learnt)
    } else {
        align(session, &case).map(Some)
    };
    let need = match repair {
        Ok(None) => Need::Nothing,
        Ok(Some(repair)) => Need::Repair(repair.into()),
        Err(GiveUp::Because(why)) => Need::Hopeless(why),
        Err(GiveUp::Error(error @ Error::Unreadable { .. })) => Need::Hopeless(error.to_string()),
        Err(GiveUp::Error(error)) => return Err(error),
    };
    Ok((need, learnt))
}

/// Reads a case even if its play was edited.
fn read(file: &CaseFile) -> Result<Case> {
    file.load().or_else(|flaw| {
        match (file.engine(), file.read_play(), Expected::read(&file.expected_path())) {
            (Ok(engine), Ok(play), Ok(expected)) => {
                Ok(Case { file: file.clone(), engine: engine.clone(), play, expected })
            }
            _ => Err(flaw),
        }
    })
}

/// Release 0.1 kept no expectations for an open bug's case.
fn without_guide(
    session: &mut Session,
    case: &Case,
    failure: Option<&KnownFailure>,
) -> Result<Option<Repair>, GiveUp> {
    let criteria =
        Criteria::of_case(case, failure).map_err(|invalid| GiveUp::Because(invalid.to_string()))?;
    match criteria.judge(session, Pace::Ahead)?.verdict {
        Verdict::Refused => Err(GiveUp::Because(
            "it has no expectations to follow. Edit its play, and give that to `quiver repro`"
                .into(),
        )),
        _ => Ok(None),
    }
}

/// Searches for the edits that a recorded play needs.
fn follow(
    session: &mut Session,
    case: &Case,
    options: &Options,
    known: &Lessons,
    learnt: &mut Lessons,
) -> Result<Option<Repair>, GiveUp> {
    // An open bug's case has expectations only before its failure.
    let guided = case.expected.steps() - 1;
    let (old, original) =
        (case.play.up_to(guided), Original::new(&case.expected, &case.engine.rules)?);
    let can = session.hello()?;
    let mut may_save = can.can(Capability::Save);
    loop {
        let course = Search::new(session, &old, &original, options, known, may_save)?.run()?;
        learnt.clone_from(&course.learnt);
        let layout = Layout::new(&old, &original, &course.steps, &course.seen, &course.sources);
        if layout.edits.is_empty() {
            return Ok(None);
        }
        let play =
            rewrite::rewrite(&case.play, guided, &course, &layout, can.can(Capability::Rolls));
        let hashes = match confirm(&case.engine, &play, &course.seen) {
            // A save that lacks something which no observation shows has misled the search.
            Err(GiveUp::Because(_)) if std::mem::take(&mut may_save) => continue,
            hashes => hashes?,
        };
        let is_lost = |edit: &&Edit| edit.old_step.is_some_and(|step| course.lost.contains(&step));
        let lost = layout.edits.iter().filter(is_lost).count();
        let repair = Repair::new(case, play, &original, layout, &course.seen, &hashes);
        return Ok(Some(Repair { lost, effort: course.effort, ..repair }));
    }
}

/// Lines up a play that was edited by hand with the expectations of the play that it was.
fn align(session: &mut Session, case: &Case) -> Result<Repair, GiveUp> {
    if case.expected.is_pending() {
        let why = "its play was edited, and it is an open bug's case. Restore the play, or give it to `quiver repro`";
        return Err(GiveUp::Because(why.into()));
    }
    let original = Original::new(&case.expected, &case.engine.rules)?;
    let seen: Vec<_> = observe(session, &case.play, case.play.steps.len())?
        .into_iter()
        .map(|(seen, _)| seen)
        .collect();
    let hashes = confirm(&case.engine, &case.play, &seen)?;
    let layout = Layout::by_observations(&original, &case.play.steps, &seen);
    let repair = Repair::new(case, case.play.clone(), &original, layout, &seen, &hashes);
    Ok(Repair { was_edited_by_hand: true, effort: case.play.steps.len(), ..repair })
}

/// Checks that a fresh process shows the same, and gives the hashes of its replies.
fn confirm(
    engine: &Arc<Engine>,
    play: &Play,
    seen: &[Observation],
) -> Result<Vec<Option<ReplyHash>>, GiveUp> {
    let again = observe(&mut Session::new(engine), play, seen.len() - 1)?;
    let agrees = seen
        .iter()
        .zip(&again)
        .all(|(seen, (again, _))| engine.rules.compare(&seen.compared, &again.compared).is_empty());
    if !agrees {
        return Err(GiveUp::not_repeatable());
    }
    let is_same_reply = |(seen, (again, hash)): (&Observation, &(Observation, ReplyHash))| {
        (again.violations.is_empty()
            && with_sorted_sets(&seen.compared) == with_sorted_sets(&again.compared))
        .then_some(*hash)
    };
    Ok(seen.iter().zip(&again).map(is_same_reply).collect())
}

/// Plays up to a step. Assertions and invariants are left for the next run to judge.
fn observe(
    session: &mut Session,
    play: &Play,
    last: usize,
) -> Result<Vec<(Observation, ReplyHash)>, GiveUp> {
    let mut feed = session.feed(&play.start, &play.steps[..last], Pace::Ahead);
    let each = (0..=last).map(|step| {
        let reply = feed.next_hash().and_then(|hash| Ok((feed.observation()?, hash)));
        reply
            .map_err(|stop| GiveUp::stopped(&format!("the edited play stops at step {step}"), stop))
    });
    each.collect()
}

impl Repair {
    fn new(
        case: &Case,
        play: Play,
        original: &Original,
        layout: Layout,
        seen: &[Observation],
        hashes: &[Option<ReplyHash>],
    ) -> Self {
        let rules = original.rules;
        let (mut writer, mut differs_at) = (Writer::new(rules), None);
        let expectations = Carrier { original, layout: &layout, seen }.expectations();
        for (step, expected) in expectations.iter().enumerate() {
            let actual = &seen[step].compared;
            let is_exact = with_sorted_sets(expected) == with_sorted_sets(actual);
            writer.push(
                expected,
                hashes[step].filter(|_| is_exact && rules.unusable_keys(actual).is_none()),
            );
            if differs_at.is_none() && !is_exact && !rules.compare(expected, actual).is_empty() {
                differs_at = Some(step);
            }
        }
        let beyond = if case.expected.is_pending() { case.expected.phases() } else { &[] };
        let expected = writer.finish(&play).also_visiting(beyond);
        let edits = layout.edits.clone();
        Self {
            case: case.clone(),
            play,
            expected,
            edits,
            was_edited_by_hand: false,
            lost: 0,
            differs_at,
            effort: 0,
            layout,
        }
    }

    /// The new steps that stand for no old one, and so were recorded.
    pub fn recorded(&self) -> Vec<usize> {
        (0..self.layout.stands_for.len())
            .filter(|&step| self.layout.stands_for[step].is_none())
            .collect()
    }

    /// The steps after the last expectation follow as they were.
    pub fn new_case(&self) -> NewCase {
        let beyond = (self.case.expected.steps()..=self.case.play.steps.len()).map(Some);
        let [mut decisions, observations] =
            [&self.layout.sources, &self.layout.stands_for].map(|origins| {
                origins
                    .iter()
                    .copied()
                    .chain(beyond.clone())
                    .take(self.play.steps.len() + 1)
                    .collect::<Vec<_>>()
            });
        decisions[0] = Some(0);
        let new = NewCase::new(self.play.clone(), self.expected.clone(), Basis::Stored);
        NewCase { steps: StepMap { decisions, observations }, ..new }
    }
}

impl GiveUp {
    fn stopped(what: &str, stop: Stop) -> Self {
        match stop {
            Stop::Abort(error) => Self::Error(error),
            stop => Self::Because(format!("{what}: {stop}")),
        }
    }

    fn not_repeatable() -> Self {
        Self::Because(
            "the engine plays it differently from one time to the next. Run `quiver doctor`".into(),
        )
    }
}

impl From<Error> for GiveUp {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}
