//! Pieces are placed in a row, and capture those that they enclose. A view follows the model by
//! being told of each change.

use quiver_protocol::{Engine, Hello, Observation, Rejection, Result, Step};
use serde::Serialize;

use crate::has;

const SQUARES: usize = 9;

type Row = [Option<&'static str>; SQUARES];

#[derive(Default, Serialize)]
pub struct Chain {
    model: Row,
    #[serde(skip)]
    view: Row,
}

impl Chain {
    fn empty_squares(&self) -> Vec<usize> {
        (0..SQUARES).filter(|&square| self.model[square].is_none()).collect()
    }

    fn mover(&self) -> &'static str {
        if self.empty_squares().len() % 2 == 1 { "white" } else { "black" }
    }

    fn capture(&mut self, mover: &'static str, outwards: Vec<usize>) {
        const LINKS_ANNOUNCED: usize = 3;
        let is_enemy = |square: &&usize| self.model[**square].is_some_and(|side| side != mover);
        let length = outwards.iter().take_while(is_enemy).count();
        if outwards.get(length).is_some_and(|&end| self.model[end] == Some(mover)) {
            for (link, &square) in outwards[..length].iter().enumerate() {
                self.model[square] = Some(mover);
                if link < LINKS_ANNOUNCED || !has("stale-view") {
                    self.view[square] = Some(mover);
                }
            }
        }
    }
}

impl Engine for Chain {
    type Setup = serde_json::Value;
    type Decision = usize;

    fn hello() -> Hello {
        Hello::new("chain", "1.0")
    }

    fn start(_: Self::Setup, _: u64, _: &mut Step) -> Result<Self> {
        Ok(Self::default())
    }

    fn apply(&mut self, square: usize, _: &mut Step) -> Result<()> {
        if !self.empty_squares().contains(&square) {
            return Err(Rejection::refused("that square is taken"));
        }
        let mover = self.mover();
        (self.model[square], self.view[square]) = (Some(mover), Some(mover));
        self.capture(mover, (square + 1..SQUARES).collect());
        self.capture(mover, (0..square).rev().collect());
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, usize> {
        Observation::new(self)
            .to_act([self.mover()])
            .legal(self.empty_squares())
            .result(self.empty_squares().is_empty().then_some("full"))
            .violations((self.view != self.model).then_some("the view differs from the model"))
    }
}
