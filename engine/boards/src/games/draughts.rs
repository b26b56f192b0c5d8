//! Russian draughts. Each jump of a capture is a decision.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::board::{Board, Legend};
use crate::grid::{Direction, Grid, Leg, Square};
use crate::picture::Surface;
use crate::piece::Kind::{King, Man};
use crate::piece::{Piece, Side};
use crate::rules::{News, Outcome, Rules};
use crate::view::Event;

const GRID: Grid = Grid::square(8);
const START: &str = ".b.b.b.b/b.b.b.b./.b.b.b.b/......../......../w.w.w.w./.w.w.w.w/w.w.w.w.";
const PIECES_A_SIDE: usize = 12;
/// Fifteen moves by each side.
const KING_MOVES_TO_DRAW: u8 = 30;

/// The points on which houses differ.
pub trait House: Clone {
    const VERSION: &str;
    const MUST_CAPTURE: bool;
    const CAPTURE_RESTARTS_THE_COUNT: bool = true;
}

#[derive(Clone)]
pub struct Tournament;

impl House for Tournament {
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const MUST_CAPTURE: bool = true;
}

#[derive(Clone)]
pub struct Casual;

impl House for Casual {
    const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-casual");
    const MUST_CAPTURE: bool = false;
}

#[derive(Clone)]
pub struct Careless;

impl House for Careless {
    const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-careless");
    const MUST_CAPTURE: bool = false;
    const CAPTURE_RESTARTS_THE_COUNT: bool = false;
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Move(Leg),
    Jump(Leg),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position<H> {
    turn: Side,
    board: Board,
    #[serde(skip_serializing_if = "Option::is_none")]
    chain: Option<Chain>,
    /// Moves in a row, by either side, in which a king moved and took nothing.
    king_moves: u8,
    #[serde(skip)]
    house: PhantomData<H>,
}

/// A capture under way. The jumped pieces stay on the board until it ends.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Chain {
    at: Square,
    jumped: Vec<Square>,
}

impl<H: House> Position<H> {
    fn steps(&self) -> Vec<Leg> {
        let mut legs = Vec::new();
        for (from, piece) in self.board.pieces_of(self.turn) {
            let advance = |square| self.turn.sees(square, GRID).rank;
            for way in Direction::DIAGONAL {
                let reach = self.board.run(GRID, from, way).take(range(piece));
                let allowed = reach.filter(|&to| piece.kind == King || advance(to) > advance(from));
                legs.extend(allowed.map(|to| Leg { from, to }));
            }
        }
        legs
    }

    fn jumps(&self) -> Vec<Leg> {
        let jumped = self.chain.as_ref().map_or(&[][..], |chain| &chain.jumped);
        let may_jump = |square| self.chain.as_ref().is_none_or(|chain| chain.at == square);
        let mut legs = Vec::new();
        for (from, piece) in self.board.pieces_of(self.turn).filter(|&(at, _)| may_jump(at)) {
            for way in Direction::DIAGONAL {
                if let Some(victim) = self.victim(piece, from, way, jumped) {
                    let landings = self.landings(piece, victim, way, jumped);
                    legs.extend(landings.into_iter().map(|to| Leg { from, to }));
                }
            }
        }
        legs
    }

    /// The enemy that `piece` could jump from `from`.
    fn victim(
        &self,
        piece: Piece,
        from: Square,
        way: Direction,
        jumped: &[Square],
    ) -> Option<Square> {
        let met = GRID.ray(from, way).take(range(piece)).find(|&at| !self.board.is_empty(at))?;
        let is_prey = self.board.holds(met, self.turn.opponent()) && !jumped.contains(&met);
        (is_prey && self.board.run(GRID, met, way).next().is_some()).then_some(met)
    }

    /// A king must land where it can jump again, if there is such a square.
    fn landings(
        &self,
        piece: Piece,
        victim: Square,
        way: Direction,
        jumped: &[Square],
    ) -> Vec<Square> {
        let jumped = [jumped, &[victim]].concat();
        let (onward, last): (Vec<_>, Vec<_>) = (self.board.run(GRID, victim, way))
            .take(range(piece))
            .partition(|&at| self.can_jump(piece, at, &jumped));
        if onward.is_empty() { last } else { onward }
    }

    fn can_jump(&self, piece: Piece, from: Square, jumped: &[Square]) -> bool {
        Direction::DIAGONAL.into_iter().any(|way| self.victim(piece, from, way, jumped).is_some())
    }

    /// Moves a piece, crowning a man that reaches the far rank. Returns what it has become.
    fn carry(&mut self, leg: Leg, news: &mut News) -> Piece {
        let piece = self.board.slide(leg);
        news.show(Event::Slide(piece, leg));
        if piece.kind == King || !self.turn.is_far_rank(leg.to, GRID) {
            return piece;
        }
        let king = Piece::new(self.turn, King);
        self.board[leg.to] = Some(king);
        news.show(Event::Lift(piece, leg.to));
        news.show(Event::Put(king, leg.to));
        king
    }

    fn is_king(&self, square: Square) -> bool {
        self.board[square].is_some_and(|piece| piece.kind == King)
    }

    fn step(&mut self, leg: Leg, news: &mut News) {
        let was_king = self.is_king(leg.from);
        let piece = self.carry(leg, news);
        news.mark_if(!was_king && piece.kind == King, "crown/by-step");
        self.king_moves = if was_king { self.king_moves + 1 } else { 0 };
        self.turn = self.turn.opponent();
    }

    fn jump(&mut self, leg: Leg, news: &mut News) {
        let was_king = self.is_king(leg.from);
        let mut jumped = self.chain.take().map(|chain| chain.jumped).unwrap_or_default();
        jumped.extend(GRID.ray(leg.from, leg.direction()).find(|&at| !self.board.is_empty(at)));
        let piece = self.carry(leg, news);
        let crowned = !was_king && piece.kind == King;
        let retreats = self.turn.sees(leg.to, GRID).rank < self.turn.sees(leg.from, GRID).rank;
        news.mark(if was_king { "capture/by-king" } else { "capture/by-man" });
        news.mark_if(!was_king && retreats, "capture/backwards");
        if H::CAPTURE_RESTARTS_THE_COUNT {
            self.king_moves = 0;
        }

        if self.can_jump(piece, leg.to, &jumped) {
            news.mark_if(crowned, "crown/in-mid-capture");
            self.chain = Some(Chain { at: leg.to, jumped });
            return;
        }
        news.mark_if(crowned, "crown/by-capture");
        news.mark_if(jumped.len() >= 3, "capture/three-or-more");
        for square in jumped {
            news.show(Event::Lift(self.board.lift(square), square));
        }
        news.mark_if(self.can_jump(piece, leg.to, &[]), "capture/turkish-strike");
        self.turn = self.turn.opponent();
    }

    fn chain_is_sound(&self, chain: &Chain) -> bool {
        let is_new_enemy = |(index, square): (usize, &Square)| {
            self.board.holds(*square, self.turn.opponent())
                && !chain.jumped[..index].contains(square)
        };
        !chain.jumped.is_empty()
            && chain.jumped.iter().enumerate().all(is_new_enemy)
            && !self.jumps().is_empty()
    }
}

/// How many squares a piece sees along a diagonal.
fn range(piece: Piece) -> usize {
    if piece.kind == King { usize::MAX } else { 1 }
}

impl<H: House> Rules for Position<H> {
    type Decision = Decision;

    const NAME: &str = "draughts";
    const VERSION: &str = H::VERSION;
    const PHASES: &[&str] = &["move", "capture/first-jump", "capture/next-jump"];
    const MARKS: &[&str] = &[
        "capture/by-man",
        "capture/backwards",
        "capture/by-king",
        "capture/three-or-more",
        "capture/turkish-strike",
        "crown/by-step",
        "crown/by-capture",
        "crown/in-mid-capture",
        "end/capture",
        "end/blockade",
        "end/repetition",
        "end/king-moves",
    ];
    const LEGEND: Legend = &[
        ('w', Piece::new(Side::White, Man)),
        ('W', Piece::new(Side::White, King)),
        ('b', Piece::new(Side::Black, Man)),
        ('B', Piece::new(Side::Black, King)),
    ];
    const SURFACE: Surface = Surface::Chequered;
    const FORESIGHT: u8 = 3;

    fn standard(_size: Option<u64>) -> Result<Self, String> {
        let board = Board::from_diagram(START, GRID, Self::LEGEND)?;
        Ok(Self { turn: Side::White, board, chain: None, king_moves: 0, house: PhantomData })
    }

    fn violations(&self) -> Vec<String> {
        let mut found: Vec<String> = self.board.strangers(Self::LEGEND).collect();
        for (square, piece) in self.board.pieces() {
            if !square.is_even() {
                found.push(format!("the {piece} on {square} stands on a light square"));
            }
            if piece.kind == Man && piece.side.is_some_and(|side| side.is_far_rank(square, GRID)) {
                found.push(format!("the {piece} on {square} has not been crowned"));
            }
        }
        found.extend(self.board.miscounts(PIECES_A_SIDE));
        if self.chain.as_ref().is_some_and(|chain| !self.chain_is_sound(chain)) {
            found.push("the capture under way does not fit the board".into());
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
        match self.chain {
            Some(_) => "capture/next-jump",
            None if self.jumps().is_empty() => "move",
            None => "capture/first-jump",
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let drawn = self.king_moves >= KING_MOVES_TO_DRAW && !self.choices().is_empty();
        Outcome::by_capture(&self.board).or(drawn.then_some(Outcome::Draw { draw: "king-moves" }))
    }

    fn choices(&self) -> Vec<Decision> {
        let mut choices: Vec<_> = self.jumps().into_iter().map(Decision::Jump).collect();
        if self.chain.is_none() && (choices.is_empty() || !H::MUST_CAPTURE) {
            choices.extend(self.steps().into_iter().map(Decision::Move));
        }
        choices
    }

    fn objection(&self, decision: Decision) -> String {
        let (Decision::Move(leg) | Decision::Jump(leg)) = decision;
        match (&self.chain, decision) {
            (Some(Chain { at, .. }), _) => format!("the piece on {at} must go on capturing"),
            _ if !self.board.holds(leg.from, self.turn) => {
                format!("{} has no piece on {}", self.turn.name(), leg.from)
            }
            (_, Decision::Move(_)) if self.steps().contains(&leg) => {
                "capturing is compulsory".into()
            }
            (_, Decision::Move(_)) => format!("the piece on {} cannot reach {}", leg.from, leg.to),
            (_, Decision::Jump(_)) => format!("{leg} is not a capture that the rules allow"),
        }
    }

    fn play(&mut self, decision: Decision, news: &mut News) {
        match decision {
            Decision::Move(leg) => self.step(leg, news),
            Decision::Jump(leg) => self.jump(leg, news),
        }
    }

    fn strength(&self, side: Side) -> i32 {
        let is_jumped = |at| self.chain.as_ref().is_some_and(|chain| chain.jumped.contains(&at));
        let standing = self.board.pieces_of(side).filter(|&(at, _)| !is_jumped(at));
        standing.map(|(_, piece)| if piece.kind == King { 3 } else { 1 }).sum()
    }
}
