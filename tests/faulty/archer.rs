//! An archer walks, then shoots twice from where she stands. It hosts the faults of bots.

use std::cell::Cell;

use quiver_protocol::{Capability, Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};

use crate::has;

const SQUARES: u64 = 5;
const ARROWS: u32 = 12;

#[derive(Serialize)]
pub struct Archer {
    square: u64,
    shots_left: u32,
    arrows: u32,
    /// The square that the last arrow left from, and the one it hit.
    last_shot: Option<(u64, u64)>,
    /// Where the next arrow leaves from. The bot moves it about as it thinks.
    #[serde(skip)]
    bow: Cell<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Walk(u64),
    Shoot { from: u64, at: u64 },
}

impl Archer {
    fn legal(&self) -> Vec<Decision> {
        let others = (0..SQUARES).filter(|&other| other != self.square && self.arrows > 0);
        let decision = |other| match self.shots_left {
            0 => Decision::Walk(other),
            _ => Decision::Shoot { from: self.square, at: other },
        };
        others.map(decision).collect()
    }
}

impl Engine for Archer {
    type Setup = serde_json::Value;
    type Decision = Decision;

    fn hello() -> Hello {
        Hello::new("archer", "1.0").can([Capability::Suggest])
    }

    fn start(_: Self::Setup, _: u64, _: &mut Step) -> Result<Self> {
        Ok(Self { square: 0, shots_left: 0, arrows: ARROWS, last_shot: None, bow: Cell::new(0) })
    }

    fn apply(&mut self, decision: Decision, _: &mut Step) -> Result<()> {
        if !self.legal().contains(&decision) {
            return Err(Rejection::refused("the archer is not there"));
        }
        match decision {
            Decision::Walk(to) => {
                (self.square, self.shots_left, self.last_shot) = (to, 2, None);
                self.bow.set(to);
            }
            Decision::Shoot { at, .. } => {
                self.last_shot = Some((self.bow.get(), at));
                self.shots_left -= 1;
                self.arrows -= 1;
            }
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        let stray = self.last_shot.filter(|&(from, _)| from != self.square);
        Observation::new(self)
            .phase(["walk", "shoot/second", "shoot/first"][self.shots_left as usize])
            .legal(self.legal())
            .result((self.arrows == 0).then_some("out of arrows"))
            .violations(
                stray.map(|(from, _)| format!("an arrow left from the empty square {from}")),
            )
    }

    fn suggest(&self, seed: u64) -> Result<Option<Decision>> {
        let legal = self.legal();
        let decision = legal.get(seed as usize % legal.len().max(1)).copied();
        let (Some((_, hit)), 1) = (self.last_shot, self.shots_left) else { return Ok(decision) };
        assert!(!has("bot-panics"), "the bot has no second target");
        if has("bot-moves-the-bow") {
            self.bow.set(hit);
        }
        let from_the_arrow = Decision::Shoot { from: hit, at: self.square };
        Ok(if has("bot-shoots-from-the-arrow") { Some(from_the_arrow) } else { decision })
    }
}
