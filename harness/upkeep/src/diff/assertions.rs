//! The assertions of a play that came, went or moved.

use quiver_replay::{Json, Play};
use serde::Serialize;

use crate::alignment::Edit;

#[derive(Debug, Default)]
pub struct Assertions {
    pub added: Vec<Json>,
    pub removed: Vec<Json>,
    pub moved: Vec<MovedAssertion>,
}

/// One that stands at another position of the game, where it may check nothing.
#[derive(Debug, Serialize)]
pub struct MovedAssertion {
    pub line: Json,
    pub from: usize,
    pub to: usize,
}

struct Placed {
    line: Json,
    step: usize,
    /// How many of the decisions before it both plays have. An edit shifts steps, but not this.
    position: usize,
}

impl Assertions {
    pub(super) fn between(old: &Play, new: &Play, edits: &[Edit]) -> Self {
        let mut gone = placed(old, edits.iter().filter_map(|edit| edit.old_step).collect());
        let mut come = placed(new, edits.iter().filter_map(|edit| edit.new_step).collect());
        gone.retain(|old| {
            take(&mut come, |new| (&new.line, new.position) == (&old.line, old.position)).is_none()
        });
        let mut assertions = Self::default();
        for Placed { line, step, .. } in gone {
            match take(&mut come, |new| new.line == line) {
                Some(new) => {
                    assertions.moved.push(MovedAssertion { line, from: step, to: new.step })
                }
                None => assertions.removed.push(line),
            }
        }
        Self { added: come.into_iter().map(|new| new.line).collect(), ..assertions }
    }
}

fn placed(play: &Play, edited: Vec<usize>) -> Vec<Placed> {
    let lines = (0..=play.steps.len())
        .flat_map(|step| play.assertions_at(step).iter().map(move |it| (step, it)));
    let placed = lines.map(|(step, assertion)| {
        let position = step.saturating_sub(edited.iter().filter(|&&edit| edit <= step).count());
        Placed { line: assertion.to_line(), step, position }
    });
    placed.collect()
}

fn take(all: &mut Vec<Placed>, is_it: impl Fn(&Placed) -> bool) -> Option<Placed> {
    all.iter().position(is_it).map(|at| all.remove(at))
}
