//! `undo`: undoing restores the previous observation, and redoing gives the same one again.

use super::trace::{Checking, Counts, Halt, Trace, follow, logged};
use quiver_replay::engine::{Capability, Session, Stop};
use quiver_replay::play::{Action, Start, Step};

const PLAYING_ON: &str = "after earlier decisions were undone and redone";

pub(super) fn check(trace: &Trace, session: &mut Session, counts: &mut Counts) -> Checking {
    follow(session, trace.at(0, "starting again"))?;
    let mut walk = UndoCheck { trace, session, counts, taken: Vec::new(), footing: Footing::Firm };
    (1..trace.seen.len()).try_for_each(|step| walk.step(step))
}

/// Whether the game in progress is known to be what its requests made it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Footing {
    Firm,
    /// An undo was refused. Replaying after each would be quadratic, so play goes on from a save,
    /// or failing that from where it stands, and a failure counts only if it recurs after a replay.
    Doubtful,
}

struct UndoCheck<'a> {
    trace: &'a Trace,
    session: &'a mut Session,
    counts: &'a mut Counts,
    /// Every request that the engine has carried out, undos and redos included.
    taken: Vec<Step>,
    footing: Footing,
}

impl UndoCheck<'_> {
    fn step(&mut self, step: usize) -> Checking {
        let asked = self.counts.granted.len();
        match self.probe(step) {
            Err(Halt::Failed(_)) if self.footing == Footing::Doubtful => {
                self.counts.granted.truncate(asked);
                let restored = self.session.restore(&self.trace.play.start, &self.taken);
                self.trace.at(step - 1, PLAYING_ON).answer(restored)?;
                self.footing = Footing::Firm;
                self.probe(step)
            }
            checked => checked,
        }
    }

    fn probe(&mut self, step: usize) -> Checking {
        let trace = self.trace;
        let (decision, undo) = (&trace.play.steps[step - 1], Step::new(Action::Undo));
        follow(self.session, trace.at(step, PLAYING_ON))?;
        if decision.action == Action::Undo {
            self.taken.push(undo);
            return Ok(());
        }
        let save = self.save()?;
        match self.counts.unless_refused(self.session.step(&undo)).transpose() {
            None => {
                self.counts.skipped += 1;
                self.taken.push(decision.clone());
                self.footing = Footing::Doubtful;
                self.load(save)
            }
            Some(undone) => {
                self.counts.compared += 1;
                let before = trace.seen[step - 1].without_rolls();
                logged(self.session, trace.at(step, "after undoing it").gives(&before, undone))?;
                follow(self.session, trace.at(step, "after undoing and redoing it"))?;
                self.counts.compared += 1;
                self.taken.extend([decision.clone(), undo, decision.clone()]);
                Ok(())
            }
        }
    }

    /// Trouble with saves is for `reload` to report.
    fn save(&mut self) -> Checking<Option<Start>> {
        if self.counts.refused == 0 || !self.session.hello()?.can(Capability::Save) {
            return Ok(None);
        }
        match self.session.save() {
            Ok(save) => Ok(Some(Start::Save(save))),
            Err(Stop::Abort(error)) => Err(error.into()),
            Err(_) => {
                self.footing = Footing::Doubtful;
                Ok(None)
            }
        }
    }

    fn load(&mut self, save: Option<Start>) -> Checking {
        match save.map(|save| self.session.start(&save)) {
            Some(Err(Stop::Abort(error))) => Err(error.into()),
            _ => Ok(()),
        }
    }
}
