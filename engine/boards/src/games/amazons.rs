//! The Game of the Amazons. Moving and shooting are a decision each.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Legend};
use crate::grid::{Grid, Leg, Square};
use crate::picture::Surface;
use crate::piece::{Kind, Piece, Side};
use crate::rules::{News, Outcome, Rules};
use crate::view::Event;

const GRID: Grid = Grid::square(10);
const START: &str = "...B..B.../........../........../B........B/........../\
                     ........../W........W/........../........../...W..W...";
const AMAZONS_A_SIDE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Move(Leg),
    Shoot(Square),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    turn: Side,
    board: Board,
    /// The move of the amazon that has yet to shoot.
    #[serde(skip_serializing_if = "Option::is_none")]
    moved: Option<Leg>,
}

impl Position {
    fn moves(&self, side: Side) -> impl Iterator<Item = Leg> {
        self.board.pieces_of(side).flat_map(|(from, _)| {
            self.board.queen_reach(GRID, from).map(move |to| Leg { from, to })
        })
    }

    fn is_walled_in(&self, square: Square) -> bool {
        self.board.queen_reach(GRID, square).next().is_none()
    }

    fn shoot(&mut self, target: Square, news: &mut News) {
        self.board[target] = Some(Piece::ARROW);
        news.show(Event::Put(Piece::ARROW, target));
        news.mark_if(
            self.moved.take().is_some_and(|leg| leg.from == target),
            "arrow/on-square-left",
        );
        for square in GRID.around(target).filter(|&square| self.is_walled_in(square)) {
            news.mark_if(self.board.holds(square, self.turn), "wall-in/own");
            news.mark_if(self.board.holds(square, self.turn.opponent()), "wall-in/enemy");
        }
        self.turn = self.turn.opponent();
    }
}

impl Rules for Position {
    type Decision = Decision;

    const NAME: &str = "amazons";
    const PHASES: &[&str] = &["turn/move", "turn/shoot"];
    const MARKS: &[&str] =
        &["arrow/on-square-left", "wall-in/own", "wall-in/enemy", "end/blockade"];
    const LEGEND: Legend = &[
        ('W', Piece::new(Side::White, Kind::Amazon)),
        ('B', Piece::new(Side::Black, Kind::Amazon)),
        ('x', Piece::ARROW),
    ];
    const SURFACE: Surface = Surface::Chequered;
    const FORESIGHT: u8 = 1;

    fn standard(_size: Option<u64>) -> Result<Self, String> {
        let board = Board::from_diagram(START, GRID, Self::LEGEND)?;
        Ok(Self { turn: Side::White, board, moved: None })
    }

    fn violations(&self) -> Vec<String> {
        let mut found: Vec<String> = self.board.strangers(Self::LEGEND).collect();
        found.extend(self.board.miscounts(AMAZONS_A_SIDE));
        if let Some(Leg { from, to }) = self.moved
            && !(self.board.holds(to, self.turn)
                && self.board.queen_reach(GRID, to).any(|square| square == from))
        {
            found.push(format!("no amazon of the side to play has moved from {from} to {to}"));
        }
        found
    }

    fn grid(&self) -> Grid {
        GRID
    }

    fn pieces(&self) -> Vec<(Square, Piece)> {
        self.board.pieces().collect()
    }

    fn turn(&self) -> Side {
        self.turn
    }

    fn phase(&self) -> &'static str {
        if self.moved.is_some() { "turn/shoot" } else { "turn/move" }
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn choices(&self) -> Vec<Decision> {
        match self.moved {
            Some(leg) => self.board.queen_reach(GRID, leg.to).map(Decision::Shoot).collect(),
            None => self.moves(self.turn).map(Decision::Move).collect(),
        }
    }

    fn objection(&self, decision: Decision) -> String {
        match (decision, self.moved) {
            (Decision::Move(_), Some(leg)) => format!("the amazon on {} must shoot", leg.to),
            (Decision::Move(leg), None) => format!("{} cannot move {leg}", self.turn.name()),
            (Decision::Shoot(_), None) => "an amazon must move before it shoots".into(),
            (Decision::Shoot(target), Some(leg)) => {
                format!("an arrow from {} cannot reach {target}", leg.to)
            }
        }
    }

    fn play(&mut self, decision: Decision, news: &mut News) {
        match decision {
            Decision::Move(leg) => {
                news.show(Event::Slide(self.board.slide(leg), leg));
                self.moved = Some(leg);
            }
            Decision::Shoot(target) => self.shoot(target, news),
        }
    }

    fn strength(&self, side: Side) -> i32 {
        self.moves(side).count() as i32
    }
}
