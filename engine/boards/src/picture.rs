//! Draws a position as SVG, with the last decision picked out.
//!
//! There are no ids or style sheets, so a page can hold many pictures.

use crate::grid::{Direction, Grid, Square, file_letter};
use crate::piece::{Kind, Piece, Side};
use crate::view::Event;

const CELL: i32 = 40;
const MARGIN: i32 = 22;
const CAPTION: i32 = 20;

const FRAME: &str = "#3d2f24";
const LIGHT: &str = "#ecd9b4";
const DARK: &str = "#b58a5e";
const LINE: &str = "#7a5a3a";
const IVORY: &str = "#fffaf0";
const EBONY: &str = "#26221f";
const MOVED: &str = "#2f7fc1";
const TAKEN: &str = "#c0392b";

const CROWN: &str = "M-8 6l-2-11 6 4 4-8 4 8 6-4-2 11z";
const HEAD: &str = "M-6-10h12l1 20h-14zM-5-6v2h4v7h2v-7h4v-2zM-3 6v1h6v-1z";
const BIRD: &str = "M0-3l10-5-4 9-6 8-6-8-4-9z";
const SPEAR: &str = "M0-11l6 10h-4v11h-4v-11h-4z";
const FLAME: &str = "M0-13l4 9 9 4-9 4-4 9-4-9-9-4 9-4z";

/// What the pieces stand on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Chequered,
    /// Points joined by lines, with diagonals at every other point.
    Lines,
    /// Cells large enough for several pieces.
    Cells,
}

struct Canvas {
    grid: Grid,
    /// The side of a square.
    cell: i32,
    svg: String,
}

pub fn draw(
    grid: Grid,
    surface: Surface,
    pieces: &[(Square, Piece)],
    events: &[Event],
    caption: &str,
) -> String {
    let cell = if surface == Surface::Cells { 2 * CELL } else { CELL };
    let mut canvas = Canvas { grid, cell, svg: String::new() };
    canvas.frame(caption);
    canvas.surface(surface);
    events.iter().for_each(|&event| canvas.event(event));
    pieces.iter().for_each(|&(square, piece)| canvas.piece(square, piece));
    canvas.svg + "</svg>"
}

impl Canvas {
    fn extent(&self) -> (i32, i32) {
        (i32::from(self.grid.files) * self.cell, i32::from(self.grid.ranks) * self.cell)
    }

    fn centre(&self, square: Square) -> (i32, i32) {
        let middle = |index: i8| MARGIN + i32::from(index) * self.cell + self.cell / 2;
        (middle(square.file), middle(self.grid.ranks - 1 - square.rank))
    }

    fn frame(&mut self, caption: &str) {
        let (across, down) = self.extent();
        let (width, height) = (across + 2 * MARGIN, down + 2 * MARGIN + CAPTION);
        self.svg += &format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='12' \
             text-anchor='middle' stroke-linecap='round'><title>{caption}</title>\
             <rect width='{width}' height='{height}' rx='8' fill='{FRAME}'/>\
             <path d='M{MARGIN} {MARGIN}h{across}v{down}h-{across}z' fill='{LIGHT}'/>\
             <g fill='{LIGHT}'>"
        );
        for file in 0..self.grid.files {
            let (x, _) = self.centre(Square { file, rank: 0 });
            self.text((x, MARGIN + down + MARGIN / 2), "", file_letter(file));
        }
        for rank in 0..self.grid.ranks {
            let (_, y) = self.centre(Square { file: 0, rank });
            self.text((MARGIN / 2, y), "", rank + 1);
        }
        self.text((width / 2, height - CAPTION / 2 - 3), " font-weight='bold'", caption);
        self.svg += "</g>";
    }

    fn surface(&mut self, surface: Surface) {
        let squares = self.grid.squares();
        let (path, paint): (String, _) = match surface {
            Surface::Chequered => (
                squares.filter(|square| square.is_even()).map(|dark| self.outline(dark)).collect(),
                format!("fill='{DARK}'"),
            ),
            Surface::Cells => (
                squares.map(|square| self.outline(square)).collect(),
                format!("fill='none' stroke='{LINE}' stroke-width='2'"),
            ),
            Surface::Lines => (
                squares.map(|point| self.lines_from(point)).collect(),
                format!("stroke='{LINE}' stroke-width='1.5'"),
            ),
        };
        self.svg += &format!("<path d='{path}' {paint}/>");
    }

    fn outline(&self, square: Square) -> String {
        let ((x, y), side) = (self.centre(square), self.cell);
        format!("M{} {}h{side}v{side}h-{side}z", x - side / 2, y - side / 2)
    }

    /// Only the lines that lead right or straight up, so that each is drawn once.
    fn lines_from(&self, point: Square) -> String {
        Direction::all()
            .filter(|way| (way.files, way.ranks) > (0, 0))
            .filter(|way| point.is_even() || !way.is_diagonal())
            .filter_map(|way| self.grid.step(point, way))
            .map(|neighbour| self.line(point, neighbour))
            .collect()
    }

    fn line(&self, from: Square, to: Square) -> String {
        let ((x, y), (to_x, to_y)) = (self.centre(from), self.centre(to));
        format!("M{x} {y}L{to_x} {to_y}")
    }

    fn event(&mut self, event: Event) {
        self.svg += &match event {
            Event::Slide(_, leg) => {
                let line = self.line(leg.from, leg.to);
                format!("<path d='{line}' stroke='{MOVED}' stroke-width='6' opacity='.7'/>")
            }
            Event::Put(_, at) => {
                format!("<path d='{}' fill='{MOVED}' opacity='.3'/>", self.outline(at))
            }
            Event::Lift(_, at) => {
                let (x, y) = self.centre(at);
                let cross = format!("M{x} {y}m-6-6l12 12m0-12l-12 12");
                format!("<path d='{cross}' stroke='{TAKEN}' stroke-width='3'/>")
            }
        };
    }

    fn piece(&mut self, square: Square, piece: Piece) {
        let (fill, ink) =
            if piece.belongs_to(Side::White) { (IVORY, EBONY) } else { (EBONY, IVORY) };
        let mut at = self.centre(square);
        if piece.kind == Kind::Half {
            at = half_slot(at, piece);
        }
        let (radius, emblem) = match piece.kind {
            Kind::Arrow => return self.emblem(at, FLAME, TAKEN),
            Kind::Stone if self.grid.files == self.grid.ranks => (8, None),
            Kind::Stone => (13, None),
            Kind::Man => (16, None),
            Kind::King | Kind::Amazon => (16, Some(CROWN)),
            Kind::Moai => (16, Some(HEAD)),
            Kind::Ariki => (16, Some(BIRD)),
            Kind::MatoToa => (16, Some(SPEAR)),
            Kind::Solid => (28, None),
            Kind::Half => (11, None),
        };
        let (x, y) = at;
        self.svg +=
            &format!("<circle cx='{x}' cy='{y}' r='{radius}' fill='{fill}' stroke='{EBONY}'/>");
        if let Some(emblem) = emblem {
            self.emblem(at, emblem, ink);
        }
        if let Some(number) = piece.number {
            self.text(at, &format!(" fill='{ink}' font-weight='bold'"), number);
        }
    }

    fn emblem(&mut self, (x, y): (i32, i32), shape: &str, colour: &str) {
        self.svg += &format!("<path transform='translate({x} {y})' d='{shape}' fill='{colour}'/>");
    }

    fn text(&mut self, (x, y): (i32, i32), attributes: &str, text: impl std::fmt::Display) {
        const BASELINE: i32 = 4;
        self.svg += &format!("<text x='{x}' y='{}'{attributes}>{text}</text>", y + BASELINE);
    }
}

/// Each half has a place of its own in a cell: Black's above White's, in order of number.
fn half_slot((x, y): (i32, i32), piece: Piece) -> (i32, i32) {
    const SPACING: i32 = 25;
    let column = i32::from(piece.number.unwrap_or_default()) - 2;
    let row = if piece.belongs_to(Side::White) { 1 } else { -1 };
    (x + column * SPACING, y + row * SPACING * 2 / 3)
}
