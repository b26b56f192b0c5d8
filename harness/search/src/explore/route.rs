//! Plays that share their beginnings, and positions that can be returned to.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::audit::note_bot;
use quiver_replay::play::{Action, Rolls, Start, Step};
use quiver_replay::{Play, files, limits};

/// Where a family of plays begins.
#[derive(Debug)]
pub(super) struct Root {
    pub start: Start,
    /// The setup or case, as a note tells of it.
    pub name: String,
    /// Which of the project's setups it is, if any.
    pub setup: Option<usize>,
}

/// A step, smaller than a [`Step`].
#[derive(Debug, Clone)]
pub(super) struct Move {
    pub action: Action,
    pub rolls: Rolls,
    /// The seed with which the bot was asked beforehand.
    pub bot: Option<i128>,
}

impl From<&Step> for Move {
    fn from(step: &Step) -> Self {
        Self { action: step.action.clone(), rolls: step.rolls.clone(), bot: None }
    }
}

impl Move {
    pub fn to_step(&self) -> Step {
        let mut step = Step { rolls: self.rolls.clone(), ..Step::new(self.action.clone()) };
        if let Some(seed) = self.bot {
            note_bot(&mut step.notes, seed);
        }
        step
    }
}

/// A play that is cheap to clone and to extend.
#[derive(Debug, Clone)]
pub(super) struct SharedPlay {
    pub root: Arc<Root>,
    pub length: usize,
    last: Option<Arc<Link>>,
}

#[derive(Debug)]
struct Link {
    made: Move,
    before: Option<Arc<Link>>,
}

impl Drop for Link {
    /// Link by link, since recursion would overflow the stack on a long play.
    fn drop(&mut self) {
        while let Some(mut link) = self.before.take().and_then(Arc::into_inner) {
            self.before = link.before.take();
        }
    }
}

impl SharedPlay {
    pub fn new(root: Root) -> Self {
        Self { root: Arc::new(root), length: 0, last: None }
    }

    pub fn push(&mut self, made: Move) {
        self.last = Some(Arc::new(Link { made, before: self.last.take() }));
        self.length += 1;
    }

    /// The steps after the first `skipped`.
    pub fn steps_from(&self, skipped: usize) -> Vec<Step> {
        let links = std::iter::successors(self.last.as_deref(), |link| link.before.as_deref());
        let mut steps: Vec<_> =
            links.take(self.length - skipped).map(|link| link.made.to_step()).collect();
        steps.reverse();
        steps
    }

    pub fn to_play(&self) -> Play {
        Play { steps: self.steps_from(0), ..Play::new(self.root.start.clone()) }
    }
}

/// A position: the way there, and the engine's save if it gave one.
#[derive(Debug)]
pub(super) struct Cell {
    pub play: SharedPlay,
    packed_save: Option<Vec<u8>>,
}

impl Cell {
    pub fn new(play: SharedPlay, save: Option<&[u8]>) -> Self {
        const FASTEST: i32 = 1;
        let pack = |save| zstd::bulk::compress(save, FASTEST).ok().map(|packed| packed[..].into());
        Self { play, packed_save: save.and_then(pack) }
    }

    pub fn has_save(&self) -> bool {
        self.packed_save.is_some()
    }

    pub fn bytes(&self) -> usize {
        /// A share of the play, most of which other cells hold too.
        const PLAY_BYTES: usize = 8 * 1024;
        PLAY_BYTES + self.save_bytes()
    }

    pub fn save_bytes(&self) -> usize {
        self.packed_save.as_ref().map_or(0, Vec::len)
    }

    /// The shortest play that ends as `play` does, which must pass through this position.
    pub fn shortcut_to(&self, play: &SharedPlay) -> Play {
        let unpack = |packed: &Vec<u8>| files::unpack(&packed[..], limits::FILE_BYTES).ok();
        match self.packed_save.as_ref().and_then(unpack) {
            Some(save) => Play {
                steps: play.steps_from(self.play.length),
                ..Play::new(Start::Save(save.into()))
            },
            None => play.to_play(),
        }
    }
}

/// A point on a rollout: the whole way to it, and a position on that way which can be returned to.
#[derive(Debug, Clone)]
pub(super) struct Route {
    pub base: Arc<Cell>,
    pub play: SharedPlay,
}

impl Route {
    /// The route that ends at a cell.
    pub fn to(base: Arc<Cell>) -> Self {
        Self { play: base.play.clone(), base }
    }

    pub fn extended(&self, steps: &[Step]) -> Self {
        let mut route = self.clone();
        steps.iter().for_each(|step| route.play.push(step.into()));
        route
    }

    pub fn shortcut(&self) -> Play {
        self.base.shortcut_to(&self.play)
    }
}

/// Folds some text into a key.
pub(super) fn mix(key: u64, text: impl AsRef<[u8]>) -> u64 {
    xxh3_64_with_seed(text.as_ref(), key)
}

#[cfg(test)]
mod tests {
    use quiver_replay::Json;

    use super::*;

    #[test]
    fn a_very_long_play_can_be_dropped_while_its_beginning_lives_on() {
        let start = Start::setup(Json::Null, 1);
        let mut play = SharedPlay::new(Root { start, name: String::new(), setup: None });
        let made = |n| Move {
            action: Action::Decision(Json::Int(n)),
            rolls: Default::default(),
            bot: None,
        };
        play.push(made(0));
        let beginning = play.clone();
        (1..200_000).for_each(|n| play.push(made(n)));
        assert_eq!(play.steps_from(199_999), [made(199_999).to_step()]);
        drop(play);
        assert_eq!(beginning.to_play().steps, [made(0).to_step()]);
    }
}
