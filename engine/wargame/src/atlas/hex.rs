//! Hex geometry: pointed tops, with odd rows shifted half a hex to the east.

use std::fmt;
use std::str::FromStr;

use super::ids::as_text;

/// A cell of the map, written as column then row: `0712`, or `107012` past 99.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hex {
    pub column: u8,
    pub row: u8,
}

/// One of the six headings, clockwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    East,
    SouthEast,
    SouthWest,
    West,
    NorthWest,
    NorthEast,
}

impl Direction {
    pub const ALL: [Self; 6] = [
        Self::East,
        Self::SouthEast,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
        Self::NorthEast,
    ];

    fn axial(self) -> (i32, i32) {
        match self {
            Self::East => (1, 0),
            Self::SouthEast => (0, 1),
            Self::SouthWest => (-1, 1),
            Self::West => (-1, 0),
            Self::NorthWest => (0, -1),
            Self::NorthEast => (1, -1),
        }
    }
}

impl Hex {
    pub const fn new(column: u8, row: u8) -> Self {
        Self { column, row }
    }

    /// The next hex that way, unless its column or row could not be written.
    pub fn step(self, direction: Direction) -> Option<Self> {
        let ((q, r), (dq, dr)) = (self.axial(), direction.axial());
        Self::from_axial(q + dq, r + dr)
    }

    /// The hexes around, clockwise from the east. Some may be sea, or off the map.
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        Direction::ALL.into_iter().filter_map(move |direction| self.step(direction))
    }

    pub fn distance(self, other: Self) -> u32 {
        let ((q, r), (other_q, other_r)) = (self.axial(), other.axial());
        let (dq, dr) = (other_q - q, other_r - r);
        (dq.unsigned_abs() + dr.unsigned_abs() + (dq + dr).unsigned_abs()) / 2
    }

    /// The straight line to `other`, both ends included. Each hex touches the one before.
    pub fn line_to(self, other: Self) -> Vec<Self> {
        let ((q, r), (end_q, end_r)) = (self.axial(), other.axial());
        let length = self.distance(other) as i32;
        let mut line = vec![self];
        let mut here = self;
        for done in 1..=length {
            // Scaled by the length, so that no rounding can differ between machines.
            let ideal = (q * length + (end_q - q) * done, r * length + (end_r - r) * done);
            let miss = |hex: &Self| {
                let (dq, dr) = (hex.axial().0 * length - ideal.0, hex.axial().1 * length - ideal.1);
                dq * dq + dq * dr + dr * dr
            };
            let nearer =
                here.neighbours().filter(|next| next.distance(other) < here.distance(other));
            here = nearer.min_by_key(miss).unwrap_or(other);
            line.push(here);
        }
        line
    }

    fn axial(self) -> (i32, i32) {
        let row = i32::from(self.row);
        (i32::from(self.column) - row / 2, row)
    }

    fn from_axial(q: i32, r: i32) -> Option<Self> {
        Some(Self { column: (q + r / 2).try_into().ok()?, row: r.try_into().ok()? })
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = if self.column.max(self.row) < 100 { 2 } else { 3 };
        write!(f, "{:0width$}{:0width$}", self.column, self.row)
    }
}

impl FromStr for Hex {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let digits = matches!(text.len(), 4 | 6) && text.bytes().all(|b| b.is_ascii_digit());
            let (column, row) = digits.then(|| text.split_at(text.len() / 2))?;
            Some(Self::new(column.parse().ok()?, row.parse().ok()?))
        };
        read()
            .ok_or_else(|| format!("{text:?} is not a hex: write column then row, as in \"0712\""))
    }
}

impl serde::Serialize for Hex {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.column.max(self.row) >= 100 {
            return to.collect_str(self);
        }
        // Every observation writes hundreds of these, so they skip the formatting machinery.
        let digits = [self.column / 10, self.column % 10, self.row / 10, self.row % 10];
        let text = digits.map(|digit| b'0' + digit);
        to.serialize_str(std::str::from_utf8(&text).expect("digits are ASCII"))
    }
}

as_text!(Hex);
