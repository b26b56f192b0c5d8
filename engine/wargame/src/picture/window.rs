//! The part of the map in view, and where its hexes fall in the picture.

use std::ops::Range;

use super::svg::{Point, offset};
use crate::atlas::{Direction, Hex, Map};

const MOST_COLUMNS: u8 = 13;
const MOST_ROWS: u8 = 11;
const HEX_WIDTH: i32 = 64;
const HEX_HEIGHT: i32 = 72;
const ROW_PITCH: i32 = HEX_HEIGHT * 3 / 4;

pub struct Window {
    columns: Range<u8>,
    rows: Range<u8>,
}

impl Window {
    pub fn around(map: &Map, centre: Hex) -> Self {
        let span = |middle: u8, most: u8, size: u8| {
            let length = most.min(size);
            let first = middle.saturating_sub(length / 2).min(size - length);
            first..first + length
        };
        Self {
            columns: span(centre.column, MOST_COLUMNS, map.columns),
            rows: span(centre.row, MOST_ROWS, map.rows),
        }
    }

    pub fn width(&self) -> i32 {
        self.columns.len() as i32 * HEX_WIDTH + HEX_WIDTH / 2
    }

    pub fn height(&self) -> i32 {
        (self.rows.len() as i32 - 1) * ROW_PITCH + HEX_HEIGHT
    }

    pub fn contains(&self, hex: Hex) -> bool {
        self.columns.contains(&hex.column) && self.rows.contains(&hex.row)
    }

    pub fn hexes(&self) -> impl Iterator<Item = Hex> {
        self.rows.clone().flat_map(|row| self.columns.clone().map(move |it| Hex::new(it, row)))
    }

    /// Also the hexes that the picture's edge cuts through, which would otherwise look like sea.
    pub fn hexes_with_fringe(&self) -> impl Iterator<Item = Hex> {
        let wider = |span: &Range<u8>| span.start.saturating_sub(1)..span.end.saturating_add(1);
        let columns = wider(&self.columns);
        wider(&self.rows).flat_map(move |row| columns.clone().map(move |it| Hex::new(it, row)))
    }

    pub fn centre(&self, hex: Hex) -> Point {
        let column = i32::from(hex.column) - i32::from(self.columns.start);
        let row = i32::from(hex.row) - i32::from(self.rows.start);
        let shift = i32::from(hex.row % 2) * HEX_WIDTH / 2;
        (column * HEX_WIDTH + HEX_WIDTH / 2 + shift, row * ROW_PITCH + HEX_HEIGHT / 2)
    }

    /// Each pair of neighbours in view, once, with the ends of the side that they share.
    pub fn hexsides(&self) -> impl Iterator<Item = (Hex, Hex, (Point, Point))> {
        let (across, shoulder, tip) = (HEX_WIDTH / 2, HEX_HEIGHT / 4, HEX_HEIGHT / 2);
        let sides = [
            (Direction::East, (across, -shoulder), (across, shoulder)),
            (Direction::SouthEast, (across, shoulder), (0, tip)),
            (Direction::SouthWest, (0, tip), (-across, shoulder)),
        ];
        self.hexes().flat_map(move |hex| {
            sides.into_iter().filter_map(move |(direction, from, to)| {
                let next = hex.step(direction).filter(|&next| self.contains(next))?;
                Some((hex, next, (offset(self.centre(hex), from), offset(self.centre(hex), to))))
            })
        })
    }
}
