//! A house rule that changes the order of play: a further jump is made unasked if there is no other.

use quiver_protocol::{Engine, Hello, Mirror, Observation, Picture, Result, Step};
use serde::Serialize;
use serde_json::Value;

const FURTHER_JUMP: &str = "capture/next-jump";

pub struct Brisk<E> {
    game: E,
    /// For each decision, how many jumps followed it unasked.
    unasked: Vec<usize>,
}

impl<E: Engine> Brisk<E> {
    fn forced_jump(&self) -> Option<E::Decision> {
        let Observation { phase, legal, .. } = self.game.observe();
        legal.filter(|legal| phase == FURTHER_JUMP && legal.len() == 1)?.pop()
    }
}

impl<E: Engine> Engine for Brisk<E> {
    type Setup = E::Setup;
    type Decision = E::Decision;

    fn hello() -> Hello {
        E::hello()
    }

    fn start(setup: E::Setup, seed: u64, step: &mut Step) -> Result<Self> {
        Ok(Self { game: E::start(setup, seed, step)?, unasked: Vec::new() })
    }

    fn apply(&mut self, decision: E::Decision, step: &mut Step) -> Result<()> {
        self.game.apply(decision, step)?;
        let mut unasked = 0;
        while let Some(jump) = self.forced_jump() {
            self.game.apply(jump, step)?;
            unasked += 1;
        }
        self.unasked.push(unasked);
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, E::Decision> {
        self.game.observe()
    }

    fn save(&self) -> Result<Vec<u8>> {
        self.game.save()
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(Self { game: E::load(save)?, unasked: Vec::new() })
    }

    fn undo(&mut self) -> Result<()> {
        (0..=self.unasked.pop().unwrap_or(0)).try_for_each(|_| self.game.undo())
    }

    fn suggest(&self, seed: u64) -> Result<Option<E::Decision>> {
        self.game.suggest(seed)
    }

    fn picture(&self) -> Result<Picture> {
        self.game.picture()
    }

    fn mirror(current: Option<&Self>, what: Mirror, value: Value) -> Result<Value> {
        E::mirror(current.map(|current| &current.game), what, value)
    }
}
