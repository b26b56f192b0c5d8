//! Turning a play into a case: observe it, confirm it in a fresh process, store it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::bugs::Bugs;
use crate::engine::{Capability, Session};
use crate::expected::{Expected, Writer};
use crate::failure::Failure;
use crate::replay::{Replay, Seen};
use crate::rewrite::{self, Mode, Rewrite, Stored, confirm};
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
        let mut marks = BTreeSet::new();
        let mut observer = |Seen { step, observation, hash }: Seen| {
            marks.extend(observation.marks.iter().cloned());
            writer.push(&observation.compared, hash);
            if stores_rolls {
                recorded.set_rolls(step, observation.roll_values());
            }
            Ok(())
        };
        if let Some(failure) = Replay::of(play).observed_by(&mut observer).run(session)?.failure {
            return Ok(Err(failure.into()));
        }
        let mut expected = writer.finish(&recorded);
        if !marks.is_empty() {
            expected = expected.with_marks(&marks);
        }
        Ok(confirm(&mut Session::new(&engine), &recorded, &expected, None)?.map(|same_bytes| {
            if !same_bytes {
                expected.drop_hashes();
            }
            Self { play: recorded, expected, engine }
        }))
    }

    pub fn start_phase(&self) -> &str {
        self.expected.start_phase()
    }

    /// Files it as a new case, under the phase that it starts in.
    pub fn create(&self, project: &Project, stem: &str) -> Result<Stored> {
        // Held from the choice of a name until it is written, as other workers choose theirs.
        let _lock = rewrite::lock(project)?;
        let rewrite =
            Rewrite::new(project, &Bugs::default(), format!("adding {stem}"), Mode::Final);
        let (name, case) = ((self.start_phase(), stem), (&self.play, &self.expected));
        let stored = rewrite.add(&self.engine, name, case, Vec::new())?;
        rewrite.commit().map(|()| stored)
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
pub fn of_failing_play(engine: &Arc<Engine>, play: &Play, failure: &Failure) -> Result<Expected> {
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
