//! What a game must say about itself to be played at a table.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::board::{Board, Legend};
use crate::grid::{Grid, Square};
use crate::picture::Surface;
use crate::piece::{Piece, Side};
use crate::view::Event;

/// A position of a two-sided game without chance, which may be in the middle of a move.
///
/// Every game is symmetric: turning the board half round and swapping the colours changes nothing,
/// not even the order of display events.
pub trait Rules: Clone + Serialize + DeserializeOwned {
    /// One leg of a move.
    type Decision: Copy + PartialEq + Serialize + DeserializeOwned;

    const NAME: &str;
    /// Tells house rules apart.
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const PHASES: &[&str];
    const MARKS: &[&str];
    const LEGEND: Legend;
    const SURFACE: Surface;
    /// How many decisions the bot looks ahead.
    const FORESIGHT: u8;

    /// The usual start. A game with one board disregards `size`.
    fn standard(size: Option<u64>) -> Result<Self, String>;

    /// Names the invariants that do not hold. The methods below may assume that all do.
    fn violations(&self) -> Vec<String>;

    fn grid(&self) -> Grid;

    fn pieces(&self) -> Vec<(Square, Piece)>;

    fn turn(&self) -> Side;

    fn phase(&self) -> &'static str;

    /// Any end but the two that all the games share: having no move, and repetition.
    fn outcome(&self) -> Option<Outcome>;

    /// The legal decisions, supposing that the game is not over.
    fn choices(&self) -> Vec<Self::Decision>;

    /// The rule that forbids a decision which is not among the choices.
    fn objection(&self, decision: Self::Decision) -> String;

    /// Makes one of the choices.
    fn play(&mut self, decision: Self::Decision, news: &mut News);

    /// How well `side` stands, for the bot.
    fn strength(&self, side: Side) -> i32;

    /// How the game has ended, if it has, or else the choices.
    fn prospects(&self) -> Result<Vec<Self::Decision>, Outcome> {
        if let Some(outcome) = self.outcome() {
            return Err(outcome);
        }
        let choices = self.choices();
        if choices.is_empty() {
            return Err(Outcome::Win { winner: self.turn().opponent(), by: "blockade" });
        }
        Ok(choices)
    }
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Win { winner: Side, by: &'static str },
    Draw { draw: &'static str },
}

impl Outcome {
    /// The win of the side that has taken all the other's pieces.
    pub fn by_capture(board: &Board) -> Option<Self> {
        let loser = Side::BOTH.into_iter().find(|&side| board.pieces_of(side).next().is_none())?;
        Some(Self::Win { winner: loser.opponent(), by: "capture" })
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Win { by: reason, .. } | Self::Draw { draw: reason } => reason,
        }
    }
}

/// What a decision has to tell the display and Quiver's coverage.
#[derive(Debug, Default)]
pub struct News {
    pub events: Vec<Event>,
    pub marks: Vec<&'static str>,
}

impl News {
    pub fn show(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn mark(&mut self, mark: &'static str) {
        self.marks.push(mark);
    }

    pub fn mark_if(&mut self, happened: bool, mark: &'static str) {
        if happened {
            self.mark(mark);
        }
    }
}
