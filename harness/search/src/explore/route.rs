//! Plays that share their beginnings, and positions that can be returned to.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::audit::note_bot;
use quiver_replay::cursor::{Checkpoint, Cursor, Lost, Position, Steps};
use quiver_replay::engine::Session;
use quiver_replay::play::{Action, Rolls, Save, Start, Step};
use quiver_replay::{Observation, Play, files, limits};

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

    pub fn to_play(&self) -> Play {
        Play { steps: self.after(0), ..Play::new(self.root.start.clone()) }
    }
}

impl Steps for SharedPlay {
    fn count(&self) -> usize {
        self.length
    }

    fn after(&self, skipped: usize) -> Vec<Step> {
        let links = std::iter::successors(self.last.as_deref(), |link| link.before.as_deref());
        let mut steps: Vec<_> =
            links.take(self.length - skipped).map(|link| link.made.to_step()).collect();
        steps.reverse();
        steps
    }
}

/// A position: the way there, and the engine's save if it gave one.
#[derive(Debug)]
pub(super) struct Cell {
    pub play: SharedPlay,
    packed: Option<Packed>,
}

/// A save, and the observation that loading it must give.
#[derive(Debug)]
struct Packed {
    /// With its bytes compressed.
    save: Save,
    seen: Vec<u8>,
}

fn pack(bytes: &[u8]) -> Option<Vec<u8>> {
    const FASTEST: i32 = 1;
    zstd::bulk::compress(bytes, FASTEST).ok().map(|packed| packed[..].into())
}

fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    files::unpack(packed, limits::FILE_BYTES).ok()
}

impl Cell {
    pub fn new(play: SharedPlay, saved: Option<(&Save, &Observation)>) -> Self {
        let packed = saved.and_then(|(save, seen)| {
            let seen = pack(seen.compared.to_string().as_bytes())?;
            Some(Packed { save: save.with_bytes(pack(save)?), seen })
        });
        Self { play, packed }
    }

    pub fn has_save(&self) -> bool {
        self.packed.is_some()
    }

    fn checkpoint(&self) -> Option<Checkpoint> {
        let save = &self.packed.as_ref()?.save;
        let start = Start::Save(save.with_bytes(unpack(save)?));
        Some(Checkpoint { step: self.play.length, start })
    }

    fn seen(&self) -> Option<Observation> {
        let text = String::from_utf8(unpack(&self.packed.as_ref()?.seen)?).ok()?;
        text.parse().ok().map(Observation::stored)
    }

    pub fn bytes(&self) -> usize {
        /// A share of the play, most of which other cells hold too.
        const PLAY_BYTES: usize = 8 * 1024;
        PLAY_BYTES + self.save_bytes()
    }

    pub fn save_bytes(&self) -> usize {
        self.packed.as_ref().map_or(0, |packed| packed.save.len() + packed.seen.len())
    }

    /// The shortest play that ends as `play` does, which must pass through this position.
    pub fn shortcut_to(&self, play: &SharedPlay) -> Play {
        match self.checkpoint() {
            Some(save) => Play { steps: play.after(save.step), ..Play::new(save.start) },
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

    /// Puts the engine at its end.
    pub fn go(&self, cursor: &mut Cursor, session: &mut Session) -> Result<Observation, Lost> {
        let (base, start) = (&self.base, &self.play.root.start);
        let mut end = Position::after(start, &self.play);
        if let Some(save) = base.checkpoint().filter(|_| !cursor.distrusts_saves) {
            let seen = base.seen();
            let at_base = Position::after(start, &base.play);
            let at_base = Position { save: Some(save), seen: seen.as_ref(), ..at_base };
            let position = cursor.go_to(session, &at_base)?;
            if base.play.length == self.play.length {
                return Ok(position);
            }
            // An undo may reach back past the save, and only a replay has that history.
            let undoes =
                self.play.after(base.play.length).iter().any(|it| it.action == Action::Undo);
            end.engine_at = (!undoes).then_some(base.play.length);
        }
        cursor.go_to(session, &end)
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
        assert_eq!(play.after(199_999), [made(199_999).to_step()]);
        drop(play);
        assert_eq!(beginning.to_play().steps, [made(0).to_step()]);
    }
}
