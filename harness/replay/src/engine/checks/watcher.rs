//! Applies the conditions of `quiver.toml` to each observation of the game that a session plays.

use super::{Notebook, Reading, Unchecked};
use crate::condition::Moment;
use crate::expression::RunError;
use crate::observation::BrokenInvariant;
use crate::play::Action;
use crate::{Engine, Error, Observation, Result};

#[derive(Default)]
pub(crate) struct Watcher {
    last: Option<Moment>,
    /// While a play is being judged.
    pub reading: Option<Reading>,
}

impl Watcher {
    /// If not, it must be shown every observation.
    pub fn is_idle(&self, engine: &Engine) -> bool {
        engine.declared.is_empty() && self.reading.as_ref().is_none_or(Reading::is_done)
    }

    /// Adds the declared marks and violations to what `action` led to, or for `None` to a start.
    pub fn watch(
        &mut self,
        engine: &Engine,
        action: Option<&Action>,
        observation: &mut Observation,
    ) -> Result<()> {
        if self.is_idle(engine) {
            return Ok(());
        }
        let moment = match self.last.take().zip(action) {
            Some((last, action)) => last.followed_by(action, observation),
            None => Moment::at(0, observation),
        };
        let moment = add_marks(engine, moment, observation)?;
        add_violations(engine, &moment, observation)?;
        if let Some(reading) = &mut self.reading {
            reading.see(&moment);
        }
        self.last = Some(moment);
        Ok(())
    }
}

fn add_marks(engine: &Engine, mut moment: Moment, observation: &mut Observation) -> Result<Moment> {
    for (name, mark) in engine.declared.marks.iter().filter(|(_, it)| !it.has_run_away()) {
        match mark.matches(&moment, &engine.rules) {
            Ok(false) => {}
            Ok(true) => {
                Notebook::note_mark(engine, name, Ok(()));
                if !observation.marks.contains(name) {
                    observation.marks.push(name.clone());
                    moment = moment.with_marks_of(observation);
                }
            }
            Err(RunError::Interrupted) => return Err(Error::Interrupted),
            Err(why) if mark.has_run_away() => notice_runaway(engine, "mark", name, &moment, why),
            Err(RunError::Failed(why)) => Notebook::note_mark(engine, name, Err(&why)),
        }
    }
    Ok(moment)
}

fn add_violations(engine: &Engine, moment: &Moment, observation: &mut Observation) -> Result<()> {
    for (name, invariant) in &engine.declared.invariants {
        let has_run_away = || invariant.condition().has_run_away();
        if has_run_away() {
            continue;
        }
        match invariant.breach(moment, &engine.rules)? {
            None => {}
            Some(why) if has_run_away() => notice_runaway(engine, "invariant", name, moment, why),
            Some(found) => {
                let broken = BrokenInvariant::new(name, invariant);
                observation.violations.push(broken.violation(&found));
                observation.broken.push(broken);
            }
        }
    }
    Ok(())
}

/// It would take as long at every later step, so it is reported once and not run again.
fn notice_runaway(
    engine: &Engine,
    kind: &str,
    name: &str,
    moment: &Moment,
    why: impl std::fmt::Display,
) {
    let message = format!("the {kind} {name} cannot be evaluated {}: {why}", moment.position());
    Unchecked::unless_allowed(engine, name, message).into_iter().for_each(Unchecked::notice);
}
