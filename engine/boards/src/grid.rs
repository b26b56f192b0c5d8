//! Squares, directions and the edges of a board.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::text::travels_as_text;

/// The most files or ranks that any of the games has.
pub const WIDEST: i8 = 10;

/// A square or point, counted from 0 at White's left hand, and written like `c3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    pub file: i8,
    pub rank: i8,
}

impl Square {
    /// Whether it has the colour of a1: dark in draughts, and joined diagonally in Fanorona.
    pub fn is_even(self) -> bool {
        (self.file + self.rank) % 2 == 0
    }
}

/// A straight move from one square to another, written like `c3-d4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Leg {
    pub from: Square,
    pub to: Square,
}

impl Leg {
    pub fn direction(self) -> Direction {
        Direction {
            files: (self.to.file - self.from.file).signum(),
            ranks: (self.to.rank - self.from.rank).signum(),
        }
    }
}

/// Two different squares in no order, written like `a1/b2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pair([Square; 2]);

impl Pair {
    pub fn new(one: Square, other: Square) -> Self {
        Self([one.min(other), one.max(other)])
    }

    pub fn squares(self) -> [Square; 2] {
        self.0
    }

    /// The square that is not `square`, if `square` is one of the two.
    pub fn other(self, square: Square) -> Option<Square> {
        match self.0 {
            [one, other] | [other, one] if one == square => Some(other),
            _ => None,
        }
    }
}

/// One step towards a neighbouring square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Direction {
    pub files: i8,
    pub ranks: i8,
}

const fn towards(files: i8, ranks: i8) -> Direction {
    Direction { files, ranks }
}

impl Direction {
    pub const STRAIGHT: [Self; 4] = [towards(0, 1), towards(1, 0), towards(0, -1), towards(-1, 0)];
    pub const DIAGONAL: [Self; 4] =
        [towards(1, 1), towards(1, -1), towards(-1, -1), towards(-1, 1)];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::STRAIGHT.into_iter().chain(Self::DIAGONAL)
    }

    pub fn is_diagonal(self) -> bool {
        self.files != 0 && self.ranks != 0
    }

    pub fn reversed(self) -> Self {
        towards(-self.files, -self.ranks)
    }
}

/// The extent of a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grid {
    pub files: i8,
    pub ranks: i8,
}

impl Grid {
    pub const fn square(size: i8) -> Self {
        Self { files: size, ranks: size }
    }

    pub fn contains(self, square: Square) -> bool {
        (0..self.files).contains(&square.file) && (0..self.ranks).contains(&square.rank)
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.files).flat_map(move |file| (0..self.ranks).map(move |rank| Square { file, rank }))
    }

    pub fn step(self, from: Square, direction: Direction) -> Option<Square> {
        let to = Square { file: from.file + direction.files, rank: from.rank + direction.ranks };
        self.contains(to).then_some(to)
    }

    /// The squares beyond `from`, as far as the edge.
    pub fn ray(self, from: Square, direction: Direction) -> impl Iterator<Item = Square> {
        std::iter::successors(self.step(from, direction), move |&at| self.step(at, direction))
    }

    /// The up to eight squares around `square`.
    pub fn around(self, square: Square) -> impl Iterator<Item = Square> {
        Direction::all().filter_map(move |direction| self.step(square, direction))
    }

    /// Where `square` lies once the board is turned half round.
    pub fn turned(self, square: Square) -> Square {
        Square { file: self.files - 1 - square.file, rank: self.ranks - 1 - square.rank }
    }
}

impl Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", file_letter(self.file), self.rank + 1)
    }
}

pub fn file_letter(file: i8) -> char {
    char::from(b'a'.wrapping_add_signed(file))
}

impl FromStr for Square {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let file = (0..WIDEST).find(|&file| text.starts_with(file_letter(file)))?;
            let number: i8 = text[1..].parse().ok()?;
            (1..=WIDEST).contains(&number).then(|| Self { file, rank: number - 1 })
        };
        read().ok_or_else(|| format!("{text:?} is not a square such as \"c3\""))
    }
}

impl Display for Leg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

impl FromStr for Leg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('-') {
            Some((from, to)) => Ok(Self { from: from.parse()?, to: to.parse()? }),
            None => Err(format!("{text:?} is not a move such as \"c3-d4\"")),
        }
    }
}

impl Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0[0], self.0[1])
    }
}

impl FromStr for Pair {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/') {
            Some((one, other)) => Ok(Self::new(one.parse()?, other.parse()?)),
            None => Err(format!("{text:?} is not two cells such as \"a1/b2\"")),
        }
    }
}

travels_as_text!(Square, Leg, Pair);
