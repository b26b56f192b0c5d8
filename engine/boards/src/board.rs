//! A board with at most one piece on each square.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::grid::{Direction, Grid, Leg, Square, WIDEST};
use crate::piece::{Piece, Side};

/// The letter that stands for each of a game's pieces in a diagram.
pub type Legend = &'static [(char, Piece)];

/// In JSON it is an object from squares to pieces, so that a diff names the square.
#[derive(Debug, Clone, Default)]
pub struct Board([[Option<Piece>; WIDEST as usize]; WIDEST as usize]);

impl Board {
    /// Reads ranks from the top down, with `/` between them and `.` for an empty square.
    pub fn from_diagram(diagram: &str, grid: Grid, legend: Legend) -> Result<Self, String> {
        let rows: Vec<&str> = diagram.split('/').map(str::trim).collect();
        let fits = |row: &&str| row.chars().count() == grid.files as usize;
        if rows.len() != grid.ranks as usize || !rows.iter().all(fits) {
            return Err(format!("a diagram needs {} ranks of {} squares", grid.ranks, grid.files));
        }
        let mut board = Self::default();
        for (rank, row) in (0..).zip(rows.iter().rev()) {
            for (file, letter) in (0..).zip(row.chars()).filter(|&(_, letter)| letter != '.') {
                board[Square { file, rank }] = Some(piece_for(letter, legend)?);
            }
        }
        Ok(board)
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        Grid::square(WIDEST).squares().filter_map(|square| Some((square, self[square]?)))
    }

    pub fn pieces_of(&self, side: Side) -> impl Iterator<Item = (Square, Piece)> {
        self.pieces().filter(move |(_, piece)| piece.belongs_to(side))
    }

    pub fn find(&self, wanted: Piece) -> impl Iterator<Item = Square> {
        self.pieces().filter(move |&(_, piece)| piece == wanted).map(|(square, _)| square)
    }

    pub fn is_empty(&self, square: Square) -> bool {
        self[square].is_none()
    }

    pub fn holds(&self, square: Square, side: Side) -> bool {
        self[square].is_some_and(|piece| piece.belongs_to(side))
    }

    /// The unbroken run of empty squares beyond `from`.
    pub fn run(&self, grid: Grid, from: Square, way: Direction) -> impl Iterator<Item = Square> {
        grid.ray(from, way).take_while(|&square| self.is_empty(square))
    }

    /// The empty squares that a chess queen on `from` could reach.
    pub fn queen_reach(&self, grid: Grid, from: Square) -> impl Iterator<Item = Square> {
        Direction::all().flat_map(move |way| self.run(grid, from, way))
    }

    /// Moves a piece that a legal decision has named, and returns it.
    pub fn slide(&mut self, leg: Leg) -> Piece {
        let piece = self.lift(leg.from);
        self[leg.to] = Some(piece);
        piece
    }

    /// Removes a piece that a legal decision has named, and returns it.
    pub fn lift(&mut self, square: Square) -> Piece {
        self[square].take().expect("a legal decision names only occupied squares")
    }

    /// Says what is wrong if a side has more than `most` pieces, or neither has any.
    pub fn miscounts(&self, most: usize) -> Option<String> {
        match Side::BOTH.map(|side| self.pieces_of(side).count()) {
            [0, 0] => Some("the board is empty".into()),
            [white, black] if white.max(black) > most => {
                Some(format!("a side has more than {most} pieces"))
            }
            _ => None,
        }
    }

    /// Names the pieces that belong to another game.
    pub fn strangers(&self, legend: Legend) -> impl Iterator<Item = String> {
        self.pieces()
            .filter(|(_, piece)| !legend.iter().any(|(_, known)| known == piece))
            .map(|(square, piece)| format!("the {piece} on {square} is not a piece of this game"))
    }
}

fn piece_for(letter: char, legend: Legend) -> Result<Piece, String> {
    let found = legend.iter().find(|(known, _)| *known == letter);
    found.map(|&(_, piece)| piece).ok_or_else(|| {
        let letters: String = legend.iter().map(|(known, _)| known).collect();
        format!("a diagram of this game has only the letters {letters:?} and \".\", not {letter:?}")
    })
}

impl Index<Square> for Board {
    type Output = Option<Piece>;

    fn index(&self, square: Square) -> &Option<Piece> {
        &self.0[square.file as usize][square.rank as usize]
    }
}

impl IndexMut<Square> for Board {
    fn index_mut(&mut self, square: Square) -> &mut Option<Piece> {
        &mut self.0[square.file as usize][square.rank as usize]
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.pieces())
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut board = Self::default();
        for (square, piece) in BTreeMap::<Square, Piece>::deserialize(deserializer)? {
            board[square] = Some(piece);
        }
        Ok(board)
    }
}
