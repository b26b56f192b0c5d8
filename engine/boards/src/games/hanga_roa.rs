//! Hanga Roa. Each step of a Moai and each stone that an Ariki throws is a decision.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Legend};
use crate::grid::{Grid, Leg, Square};
use crate::picture::Surface;
use crate::piece::Kind::{self, Ariki, MatoToa, Moai, Stone};
use crate::piece::{PerSide, Piece, Side};
use crate::rules::{News, Outcome, Rules};
use crate::view::Event;

/// One of the three boards. In JSON it is its size.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
struct Edition {
    size: i8,
    start: Diagram,
    /// The most Arikis, and the most Mato To'as, that a side can have.
    pieces_a_side: usize,
    stones_a_move: u8,
}

/// An alias, because serde would try to borrow a field written as `&str`.
type Diagram = &'static str;

const EDITIONS: [Edition; 3] = [
    Edition {
        size: 9,
        start: ".a..m..a./....a..../.t.....t./....t..../........./\
                ....T..../.T.....T./....A..../.A..M..A.",
        pieces_a_side: 3,
        stones_a_move: 2,
    },
    Edition {
        size: 7,
        start: ".a.m.a./.t...t./...t.../......./...T.../.T...T./.A.M.A.",
        pieces_a_side: 3,
        stones_a_move: 2,
    },
    Edition { size: 5, start: "a.m.a/t...t/...../T...T/A.M.A", pieces_a_side: 2, stones_a_move: 1 },
];

impl TryFrom<u64> for Edition {
    type Error = String;

    fn try_from(size: u64) -> Result<Self, String> {
        let found = EDITIONS.into_iter().find(|&edition| u64::from(edition) == size);
        found.ok_or_else(|| format!("the size is 9, 7 or 5, not {size}"))
    }
}

impl From<Edition> for u64 {
    fn from(edition: Edition) -> Self {
        edition.size as u64
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// An Ariki slides, or a Mato To'a steps.
    Move(Leg),
    /// The Moai steps onto a stone.
    Walk(Leg),
    Throw(Square),
    /// An Ariki returns from the reserve.
    Enter(Square),
    Stop,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    #[serde(rename = "size")]
    edition: Edition,
    turn: Side,
    board: Board,
    reserve: PerSide<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moving: Option<Moving>,
}

/// A move under way.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Moving {
    Moai { at: Square },
    Ariki { at: Square, thrown: u8 },
}

impl Position {
    fn own(&self, kind: Kind) -> Piece {
        Piece::new(self.turn, kind)
    }

    fn stones_around(&self, square: Square, side: Side) -> impl Iterator<Item = Square> {
        let stone = Some(Piece::new(side, Stone));
        self.grid().around(square).filter(move |&at| self.board[at] == stone)
    }

    fn walks(&self, from: Square) -> impl Iterator<Item = Decision> {
        self.stones_around(from, self.turn).map(move |to| Decision::Walk(Leg { from, to }))
    }

    fn openings(&self) -> Vec<Decision> {
        let grid = self.grid();
        let mut choices = Vec::new();
        for (from, piece) in self.board.pieces_of(self.turn) {
            let move_to = |to| Decision::Move(Leg { from, to });
            let is_open = |&to: &Square| self.board[to].is_none_or(|met| met.kind == Stone);
            match piece.kind {
                Moai => choices.extend(self.walks(from)),
                Ariki => choices.extend(self.board.queen_reach(grid, from).map(move_to)),
                MatoToa => choices.extend(grid.around(from).filter(is_open).map(move_to)),
                _ => {}
            }
        }
        if self.reserve[self.turn] > 0 {
            let home = grid.squares().filter(|&at| self.turn.sees(at, grid).rank == 0);
            choices.extend(home.filter(|&at| self.board.is_empty(at)).map(Decision::Enter));
        }
        choices
    }

    fn continuations(&self, moving: Moving) -> Vec<Decision> {
        match moving {
            Moving::Moai { at } => self.walks(at).collect(),
            Moving::Ariki { thrown, .. } if thrown >= self.edition.stones_a_move => Vec::new(),
            Moving::Ariki { at, .. } => {
                self.board.queen_reach(self.grid(), at).map(Decision::Throw).collect()
            }
        }
    }

    /// Moves a piece, removing any stone that it lands on. Returns what is left of its move.
    fn carry(&mut self, leg: Leg, news: &mut News) -> Option<Moving> {
        let stone = self.board[leg.to].take();
        news.events.extend(stone.map(|stone| Event::Lift(stone, leg.to)));
        let piece = self.board.slide(leg);
        news.show(Event::Slide(piece, leg));
        match (piece.kind, stone) {
            (Moai, _) => return Some(Moving::Moai { at: leg.to }),
            (Ariki, _) => return Some(Moving::Ariki { at: leg.to, thrown: 0 }),
            (_, Some(stone)) if stone.belongs_to(self.turn) => news.mark("mato-toa/own-stone"),
            (_, Some(_)) => news.mark("mato-toa/enemy-stone"),
            (_, None) => {}
        }
        None
    }

    fn put(&mut self, kind: Kind, square: Square, news: &mut News) {
        self.board[square] = Some(self.own(kind));
        news.show(Event::Put(self.own(kind), square));
    }

    fn is_enclosed(&self, square: Square, piece: Piece, owner: Side) -> bool {
        let walled_in = || !self.grid().around(square).any(|at| self.board.is_empty(at));
        match piece.kind {
            Ariki => walled_in(),
            Moai => walled_in() && self.stones_around(square, owner).next().is_none(),
            _ => false,
        }
    }

    fn end_turn(&mut self, news: &mut News) {
        let enemy = self.turn.opponent();
        let mut enclosed: Vec<_> = (self.board.pieces_of(enemy))
            .filter(|&(square, piece)| self.is_enclosed(square, piece, enemy))
            .collect();
        enclosed.sort_by_key(|&(square, _)| enemy.sees(square, self.grid()));
        for (square, piece) in enclosed {
            news.show(Event::Lift(self.board.lift(square), square));
            if piece.kind == Ariki {
                self.reserve[enemy] += 1;
                news.mark("ariki/enclosed");
            }
        }
        self.turn = enemy;
    }

    fn moai(&self, side: Side) -> Option<Square> {
        self.board.find(Piece::new(side, Moai)).next()
    }

    /// The furthest rank that the Moai on `from` could walk to.
    fn furthest_walk(&self, from: Square, side: Side) -> i8 {
        let (mut reached, mut waiting) = (vec![from], vec![from]);
        while let Some(square) = waiting.pop() {
            for stone in self.stones_around(square, side) {
                if !reached.contains(&stone) {
                    reached.push(stone);
                    waiting.push(stone);
                }
            }
        }
        reached.into_iter().map(|square| side.sees(square, self.grid()).rank).fold(0, i8::max)
    }
}

impl Rules for Position {
    type Decision = Decision;

    const NAME: &str = "hanga-roa";
    const PHASES: &[&str] = &["move", "ariki/first-stone", "ariki/second-stone", "moai/walk"];
    const MARKS: &[&str] = &[
        "mato-toa/own-stone",
        "mato-toa/enemy-stone",
        "ariki/stone-withheld",
        "ariki/enclosed",
        "ariki/re-entered",
        "moai/stopped-early",
        "end/arrival",
        "end/enclosure",
        "end/blockade",
        "end/repetition",
    ];
    const LEGEND: Legend = &[
        ('M', Piece::new(Side::White, Moai)),
        ('A', Piece::new(Side::White, Ariki)),
        ('T', Piece::new(Side::White, MatoToa)),
        ('S', Piece::new(Side::White, Stone)),
        ('m', Piece::new(Side::Black, Moai)),
        ('a', Piece::new(Side::Black, Ariki)),
        ('t', Piece::new(Side::Black, MatoToa)),
        ('s', Piece::new(Side::Black, Stone)),
    ];
    const SURFACE: Surface = Surface::Chequered;
    const FORESIGHT: u8 = 2;

    fn standard(size: Option<u64>) -> Result<Self, String> {
        let edition = size.map_or(Ok(EDITIONS[0]), Edition::try_from)?;
        let board = Board::from_diagram(edition.start, Grid::square(edition.size), Self::LEGEND)?;
        Ok(Self { edition, turn: Side::White, board, reserve: PerSide::default(), moving: None })
    }

    fn violations(&self) -> Vec<String> {
        let mut found: Vec<String> = self.board.strangers(Self::LEGEND).collect();
        for side in Side::BOTH {
            let count = |kind| self.board.find(Piece::new(side, kind)).count();
            let arikis = count(Ariki) + usize::from(self.reserve[side]);
            if count(Moai) > 1 || arikis.max(count(MatoToa)) > self.edition.pieces_a_side {
                found.push(format!("{} has too many pieces of one kind", side.name()));
            }
        }
        if Side::BOTH.into_iter().all(|side| self.moai(side).is_none()) {
            found.push("there is no Moai".into());
        }
        if let Some(moving) = self.moving {
            let (at, kind) = match moving {
                Moving::Moai { at } => (at, Moai),
                Moving::Ariki { at, .. } => (at, Ariki),
            };
            if self.board[at] != Some(self.own(kind)) || self.continuations(moving).is_empty() {
                found.push("the move under way does not fit the board".into());
            }
        }
        found
    }

    fn grid(&self) -> Grid {
        Grid::square(self.edition.size)
    }

    fn pieces(&self) -> Vec<(Square, Piece)> {
        self.board.pieces().collect()
    }

    fn turn(&self) -> Side {
        self.turn
    }

    fn phase(&self) -> &'static str {
        match self.moving {
            None => "move",
            Some(Moving::Ariki { thrown: 0, .. }) => "ariki/first-stone",
            Some(Moving::Ariki { .. }) => "ariki/second-stone",
            Some(Moving::Moai { .. }) => "moai/walk",
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.moving.is_some() {
            return None;
        }
        [self.turn.opponent(), self.turn].into_iter().find_map(|side| match self.moai(side) {
            None => Some(Outcome::Win { winner: side.opponent(), by: "enclosure" }),
            Some(at) if side.is_far_rank(at, self.grid()) => {
                Some(Outcome::Win { winner: side, by: "arrival" })
            }
            Some(_) => None,
        })
    }

    fn choices(&self) -> Vec<Decision> {
        match self.moving {
            Some(moving) => [self.continuations(moving), vec![Decision::Stop]].concat(),
            None => self.openings(),
        }
    }

    fn objection(&self, decision: Decision) -> String {
        match (self.moving, decision) {
            (Some(Moving::Ariki { at, .. }), _) => {
                format!("the Ariki on {at} may only throw along a clear line, or stop")
            }
            (Some(Moving::Moai { .. }), _) | (None, Decision::Walk(_)) => {
                "a Moai walks only onto an adjacent stone of its own colour".into()
            }
            (None, Decision::Move(leg)) => {
                format!("{} has no Ariki or Mato To'a that can move {leg}", self.turn.name())
            }
            (None, Decision::Throw(_)) => "an Ariki must move before it throws".into(),
            (None, Decision::Enter(_)) => {
                "entering takes an Ariki in reserve and an empty square on the first rank".into()
            }
            (None, Decision::Stop) => "there is no move to stop".into(),
        }
    }

    fn play(&mut self, decision: Decision, news: &mut News) {
        let rest = match (decision, self.moving) {
            (Decision::Move(leg) | Decision::Walk(leg), _) => self.carry(leg, news),
            (Decision::Throw(target), Some(Moving::Ariki { at, thrown })) => {
                self.put(Stone, target, news);
                Some(Moving::Ariki { at, thrown: thrown + 1 })
            }
            (Decision::Enter(square), _) => {
                self.reserve[self.turn] -= 1;
                self.put(Ariki, square, news);
                news.mark("ariki/re-entered");
                None
            }
            (_, moving) => {
                let walking = matches!(moving, Some(Moving::Moai { .. }));
                news.mark(if walking { "moai/stopped-early" } else { "ariki/stone-withheld" });
                None
            }
        };
        self.moving = rest.filter(|&moving| !self.continuations(moving).is_empty());
        if self.moving.is_none() {
            self.end_turn(news);
        }
    }

    /// A road of stones counts for more than the steps already taken along it.
    fn strength(&self, side: Side) -> i32 {
        let Some(moai) = self.moai(side) else { return 0 };
        let (walked, road) = (side.sees(moai, self.grid()).rank, self.furthest_walk(moai, side));
        i32::from(walked) + 2 * i32::from(road) - i32::from(self.reserve[side])
    }
}
