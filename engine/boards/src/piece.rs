//! The two sides, and the pieces of all the games.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::grid::{Grid, Square};
use crate::text::travels_as_text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub fn name(self) -> &'static str {
        match self {
            Self::White => "white",
            Self::Black => "black",
        }
    }

    pub fn opponent(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    /// `square` as this side sees it from its own edge of the board.
    pub fn sees(self, square: Square, grid: Grid) -> Square {
        match self {
            Self::White => square,
            Self::Black => grid.turned(square),
        }
    }

    pub fn is_far_rank(self, square: Square, grid: Grid) -> bool {
        self.sees(square, grid).rank == grid.ranks - 1
    }
}

/// One value for each side.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PerSide<T: Default> {
    white: T,
    black: T,
}

impl<T: Default> Index<Side> for PerSide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::White => &self.white,
            Side::Black => &self.black,
        }
    }
}

impl<T: Default> IndexMut<Side> for PerSide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::White => &mut self.white,
            Side::Black => &mut self.black,
        }
    }
}

/// What sort of piece it is. Saves hold fingerprints made from these numbers, so never change one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Man = 1,
    King = 2,
    Stone = 3,
    Amazon = 4,
    Arrow = 5,
    Moai = 6,
    Ariki = 7,
    MatoToa = 8,
    Solid = 9,
    Half = 10,
}

const KIND_NAMES: [(Kind, &str); 10] = [
    (Kind::Man, "man"),
    (Kind::King, "king"),
    (Kind::Stone, "stone"),
    (Kind::Amazon, "amazon"),
    (Kind::Arrow, "arrow"),
    (Kind::Moai, "moai"),
    (Kind::Ariki, "ariki"),
    (Kind::MatoToa, "mato-toa"),
    (Kind::Solid, "solid"),
    (Kind::Half, "half"),
];

/// A thing on a board, written like `white king`, `arrow` or `black half 2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// Arrows belong to nobody.
    pub side: Option<Side>,
    pub kind: Kind,
    /// Only Quantum Morris tells like pieces apart.
    pub number: Option<u8>,
}

impl Piece {
    pub const ARROW: Self = Self { side: None, kind: Kind::Arrow, number: None };

    pub const fn new(side: Side, kind: Kind) -> Self {
        Self { side: Some(side), kind, number: None }
    }

    pub fn belongs_to(self, side: Side) -> bool {
        self.side == Some(side)
    }
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(side) = self.side {
            write!(f, "{} ", side.name())?;
        }
        let name = KIND_NAMES.iter().find(|(kind, _)| *kind == self.kind).ok_or(fmt::Error)?.1;
        match self.number {
            Some(number) => write!(f, "{name} {number}"),
            None => f.write_str(name),
        }
    }
}

impl FromStr for Piece {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let side = Side::BOTH.into_iter().find(|side| text.starts_with(side.name()));
            let mut words = text.split(' ').skip(side.iter().len());
            let word = words.next()?;
            let kind = KIND_NAMES.iter().find(|(_, name)| *name == word)?.0;
            let number = words.next().and_then(|number| number.parse().ok());
            Some(Self { side, kind, number })
        };
        read()
            .filter(|piece| piece.to_string() == text)
            .ok_or_else(|| format!("{text:?} is not a piece such as \"white king\""))
    }
}

travels_as_text!(Piece);
