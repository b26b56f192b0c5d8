//! Turning a play into a case: observe it, confirm it in a fresh process, store it.

use std::sync::Arc;

use crate::corpus::{self, Stored};
use crate::engine::{Capability, Session};
use crate::expected::{Expected, Writer};
use crate::failure::{Failure, Verdict};
use crate::replay::{Replay, Seen};
use crate::{Engine, Play, Project, Result};

/// A value, or the failure of the play that was to give it.
pub type Checked<T> = std::result::Result<T, Box<Failure>>;

/// A play with its rolls, and observations that two processes agreed on.
#[derive(Debug)]
pub struct Recording {
    pub play: Play,
    pub expected: Expected,
    engine: Arc<Engine>,
}

impl Recording {
    pub fn of(session: &mut Session, play: &Play) -> Result<Checked<Self>> {
        let engine = session.engine().clone();
        let stores_rolls = session.hello()?.can(Capability::Rolls);
        let (mut writer, mut recorded) = (Writer::new(&engine.rules), play.clone());
        let mut observer = |Seen { step, observation, hash }: Seen| {
            writer.push(&observation.compared, Some(hash));
            if stores_rolls && step > 0 {
                recorded.steps[step - 1].rolls = observation.roll_values();
            }
            Ok(())
        };
        if let Some(failure) = Replay::of(play).observed_by(&mut observer).run(session)?.failure {
            return Ok(Err(failure.into()));
        }
        let mut expected = writer.finish(&recorded);
        Ok(confirm(&mut Session::new(&engine), &recorded, &expected)?.map(|replies| {
            replies.settle(&mut expected);
            Self { play: recorded, expected, engine }
        }))
    }

    pub fn start_phase(&self) -> &str {
        self.expected.start_phase()
    }

    /// Files it as a new case, under the phase that it starts in.
    pub fn create(&self, project: &Project, stem: &str) -> Result<Stored> {
        corpus::create(project, &self.engine, self.start_phase(), stem, &self.play, &self.expected)
    }

    /// Files it under a name made from its digest, so that the same play always gets the same name.
    pub fn create_unnamed(&self, project: &Project, prefix: &str) -> Result<Stored> {
        const LONGEST_PREFIX: usize = 36;
        let prefix = &prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)];
        self.create(project, &format!("{prefix}-{}", &self.play.digest()[..8]))
    }
}

/// The expectations of a play that fails: the steps before its failure, as far as two processes
/// agree on them.
pub fn before_failure(engine: &Arc<Engine>, play: &Play, failure: &Failure) -> Result<Expected> {
    let (mut session, mut end) = (Session::new(engine), failure.step);
    let mut recorded = Expected::none(play);
    while let Some(last) = end.checked_sub(1) {
        match Recording::of(&mut session, &play.up_to(last).without_assertions())? {
            Ok(recording) => (recorded, end) = (recording.expected, 0),
            Err(unsteady) => end = unsteady.step,
        }
    }
    let mut writer = Writer::new(&engine.rules);
    writer.copy(&recorded, 0..recorded.steps(), &engine.rules)?;
    Ok(writer.finish(play).also_visiting(std::slice::from_ref(&failure.phase)))
}

/// Whether two processes gave the same bytes, and not only the same observations.
#[derive(Debug, Clone, Copy)]
pub enum Replies {
    Identical,
    Equivalent,
}

impl Replies {
    /// Hashes that will not match again are useless, and would make each recording differ.
    pub fn settle(self, expected: &mut Expected) {
        if matches!(self, Self::Equivalent) {
            expected.drop_hashes();
        }
    }
}

/// Replays in another process what is about to be stored.
pub fn confirm(
    session: &mut Session,
    play: &Play,
    expected: &Expected,
) -> Result<Checked<Replies>> {
    let replayed = Replay::of(play).against(expected).run(session)?;
    let Some(mut failure) = replayed.failure else {
        // A reply that a hash spares is not read, and its misspelt members would go unreported.
        let misspells = session.misspells();
        return Ok(Ok(if replayed.missed_a_hash || misspells {
            Replies::Equivalent
        } else {
            Replies::Identical
        }));
    };
    failure.message = format!(
        "a fresh process played it differently ({}): {}\n`quiver doctor` suggests compare rules for fields that vary",
        failure.verdict(),
        failure.message
    );
    failure.signature.verdict = Verdict::Flaky;
    Ok(Err(failure.into()))
}
