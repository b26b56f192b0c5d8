//! Quantum Morris. A collapse is a decision of its own, before the same player's action.

use serde::{Deserialize, Serialize};

use crate::board::Legend;
use crate::grid::{Direction, Grid, Leg, Pair, Square};
use crate::picture::Surface;
use crate::piece::{Kind, PerSide, Piece, Side};
use crate::rules::{News, Outcome, Rules};
use crate::view::Event;

const GRID: Grid = Grid::square(3);
const PIECES_A_SIDE: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Decision {
    Place(Pair),
    /// A solid piece sends a half to the next cell.
    Split(Leg),
    /// One half of the mover's piece goes to the next cell.
    Step {
        piece: u8,
        half: Leg,
    },
    /// A piece on the cycle becomes solid.
    Collapse {
        side: Side,
        piece: u8,
        at: Square,
    },
    Pass,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    turn: Side,
    /// Where each piece placed so far is, in order of number.
    pieces: PerSide<Vec<Place>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a cell such as \"a1\", or two such as \"a1/b2\"")]
enum Place {
    Solid(Square),
    Split(Pair),
}

/// Which of the six pieces. Numbers start at 1.
#[derive(Clone, Copy, PartialEq)]
struct Name {
    side: Side,
    number: u8,
}

impl Name {
    fn as_piece(self, kind: Kind) -> Piece {
        Piece { side: Some(self.side), kind, number: Some(self.number) }
    }
}

impl Position {
    /// The mover's pieces come first, which keeps the order of events symmetric.
    fn placed(&self) -> impl Iterator<Item = (Name, Place)> {
        [self.turn, self.turn.opponent()].into_iter().flat_map(|side| {
            let numbered = self.pieces[side].iter().zip(1..=u8::MAX);
            numbered.map(move |(&place, number)| (Name { side, number }, place))
        })
    }

    fn splits(&self) -> impl Iterator<Item = (Name, Pair)> {
        self.placed().filter_map(|(name, place)| match place {
            Place::Split(pair) => Some((name, pair)),
            Place::Solid(_) => None,
        })
    }

    fn set(&mut self, name: Name, place: Place) {
        self.pieces[name.side][usize::from(name.number) - 1] = place;
    }

    fn is_open(&self, cell: Square) -> bool {
        !self.placed().any(|(_, place)| place == Place::Solid(cell))
    }

    fn steps(&self, from: Square) -> impl Iterator<Item = Leg> {
        let neighbours =
            Direction::STRAIGHT.into_iter().filter_map(move |way| GRID.step(from, way));
        neighbours.filter(|&to| self.is_open(to)).map(move |to| Leg { from, to })
    }

    /// The split pieces that are left after dropping, again and again, any with a loose end.
    fn cycle(&self) -> Vec<(Name, Pair)> {
        let mut cycle: Vec<_> = self.splits().collect();
        while let Some(loose) = (cycle.iter())
            .position(|(_, pair)| pair.squares().iter().any(|&cell| halves_in(&cycle, cell) == 1))
        {
            cycle.remove(loose);
        }
        cycle
    }

    fn is_placing(&self) -> bool {
        self.pieces[self.turn].len() < PIECES_A_SIDE
    }

    fn placements(&self) -> Vec<Decision> {
        let open = || GRID.squares().filter(|&cell| self.is_open(cell));
        let pairs_from = |one| open().filter(move |&other| one < other).map(move |to| (one, to));
        open()
            .flat_map(pairs_from)
            .map(|(one, other)| Decision::Place(Pair::new(one, other)))
            .collect()
    }

    fn moves(&self) -> Vec<Decision> {
        let mut choices = Vec::new();
        for (name, place) in self.placed().filter(|(name, _)| name.side == self.turn) {
            match place {
                Place::Solid(cell) => choices.extend(self.steps(cell).map(Decision::Split)),
                Place::Split(pair) => choices.extend(
                    (pair.squares().into_iter().flat_map(|cell| self.steps(cell)))
                        .filter(|half| pair.other(half.to).is_none())
                        .map(|half| Decision::Step { piece: name.number, half }),
                ),
            }
        }
        choices
    }

    fn place(&mut self, pair: Pair, news: &mut News) {
        self.pieces[self.turn].push(Place::Split(pair));
        let name = Name { side: self.turn, number: self.pieces[self.turn].len() as u8 };
        let mut cells = pair.squares();
        cells.sort_by_key(|&cell| self.turn.sees(cell, GRID));
        news.events.extend(cells.map(|cell| Event::Put(name.as_piece(Kind::Half), cell)));
    }

    fn split(&mut self, leg: Leg, news: &mut News) {
        let found = self.placed().find(|&(_, place)| place == Place::Solid(leg.from));
        let (name, _) = found.expect("a legal split starts from a solid piece");
        self.set(name, Place::Split(Pair::new(leg.from, leg.to)));
        news.show(Event::Lift(name.as_piece(Kind::Solid), leg.from));
        news.events.extend([leg.from, leg.to].map(|at| Event::Put(name.as_piece(Kind::Half), at)));
        news.mark("solid/split");
    }

    fn other_half(&self, name: Name, cell: Square) -> Option<Square> {
        self.splits().find(|&(split, _)| split == name)?.1.other(cell)
    }

    fn step(&mut self, name: Name, half: Leg, news: &mut News) {
        let staying = self.other_half(name, half.from).expect("a legal step moves a half");
        self.set(name, Place::Split(Pair::new(staying, half.to)));
        news.show(Event::Slide(name.as_piece(Kind::Half), half));
    }

    /// Makes a piece solid in `cell`, which drives every other half out of that cell.
    fn settle(&mut self, name: Name, cell: Square, news: &mut News) {
        let Some(left) = self.other_half(name, cell) else { return };
        self.set(name, Place::Solid(cell));
        news.events.extend([left, cell].map(|at| Event::Lift(name.as_piece(Kind::Half), at)));
        news.show(Event::Put(name.as_piece(Kind::Solid), cell));
        let driven: Vec<_> =
            self.splits().filter_map(|(other, pair)| Some((other, pair.other(cell)?))).collect();
        for (other, refuge) in driven {
            self.settle(other, refuge, news);
        }
    }

    fn collapse(&mut self, name: Name, cell: Square, news: &mut News) {
        let (on_cycle, split_before) = (self.cycle().len(), self.splits().count());
        self.settle(name, cell, news);
        news.mark(if on_cycle == 2 { "collapse/two-pieces" } else { "collapse/longer-cycle" });
        news.mark_if(split_before - self.splits().count() > on_cycle, "collapse/beyond-the-cycle");
        let gives_it_away = self.has_line(self.turn.opponent()) && !self.has_line(self.turn);
        news.mark_if(gives_it_away, "collapse/own-defeat");
    }

    fn has_line(&self, side: Side) -> bool {
        use Place::Solid;
        matches!(self.pieces[side][..], [Solid(a), Solid(b), Solid(c)] if is_line(a, b, c))
    }

    fn has_second_cycle(&self) -> bool {
        let cycle = self.cycle();
        let Some(&(name, pair)) = cycle.first() else { return false };
        let mut collapsed = self.clone();
        collapsed.settle(name, pair.squares()[0], &mut News::default());
        GRID.squares().any(|cell| halves_in(&cycle, cell) > 2) || !collapsed.cycle().is_empty()
    }
}

/// On three by three, any three cells in a straight line are a row, a column or a diagonal.
fn is_line(a: Square, b: Square, c: Square) -> bool {
    let straight = (b.file - a.file) * (c.rank - a.rank) == (c.file - a.file) * (b.rank - a.rank);
    straight && a != b && b != c && a != c
}

fn halves_in(splits: &[(Name, Pair)], cell: Square) -> usize {
    splits.iter().filter(|(_, pair)| pair.other(cell).is_some()).count()
}

impl Rules for Position {
    type Decision = Decision;

    const NAME: &str = "quantum-morris";
    const PHASES: &[&str] = &["place", "collapse", "move"];
    const MARKS: &[&str] = &[
        "collapse/two-pieces",
        "collapse/longer-cycle",
        "collapse/beyond-the-cycle",
        "collapse/own-defeat",
        "solid/split",
        "end/line",
        "end/two-lines",
        "end/repetition",
    ];
    const LEGEND: Legend = &[];
    const SURFACE: Surface = Surface::Cells;
    const FORESIGHT: u8 = 2;

    fn standard(_size: Option<u64>) -> Result<Self, String> {
        Ok(Self { turn: Side::White, pieces: PerSide::default() })
    }

    fn violations(&self) -> Vec<String> {
        if Side::BOTH.into_iter().any(|side| self.pieces[side].len() > PIECES_A_SIDE) {
            return vec![format!("a side has more than {PIECES_A_SIDE} pieces")];
        }
        let mut found = Vec::new();
        let pieces = self.pieces();
        for (index, &(cell, piece)) in pieces.iter().enumerate() {
            let clashes = |&(at, other): &(Square, Piece)| {
                at == cell && (other == piece || [piece.kind, other.kind].contains(&Kind::Solid))
            };
            if let Some((_, other)) = pieces[..index].iter().find(|other| clashes(other)) {
                found.push(format!("{other} and {piece} cannot share {cell}"));
            }
        }
        if self.has_second_cycle() {
            found.push("there is more than one cycle".into());
        }
        found
    }

    fn grid(&self) -> Grid {
        GRID
    }

    fn pieces(&self) -> Vec<(Square, Piece)> {
        let mut pieces = Vec::new();
        for (name, place) in self.placed() {
            match place {
                Place::Solid(cell) => pieces.push((cell, name.as_piece(Kind::Solid))),
                Place::Split(pair) => {
                    pieces.extend(pair.squares().map(|cell| (cell, name.as_piece(Kind::Half))));
                }
            }
        }
        pieces
    }

    fn turn(&self) -> Side {
        self.turn
    }

    fn phase(&self) -> &'static str {
        match self.cycle()[..] {
            [] if self.is_placing() => "place",
            [] => "move",
            _ => "collapse",
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        match Side::BOTH.map(|side| self.has_line(side)) {
            [true, true] => Some(Outcome::Draw { draw: "two-lines" }),
            [true, false] => Some(Outcome::Win { winner: Side::White, by: "line" }),
            [false, true] => Some(Outcome::Win { winner: Side::Black, by: "line" }),
            [false, false] => None,
        }
    }

    fn choices(&self) -> Vec<Decision> {
        let collapses = |(Name { side, number }, pair): (Name, Pair)| {
            pair.squares().map(|at| Decision::Collapse { side, piece: number, at })
        };
        let choices = match self.cycle() {
            cycle if !cycle.is_empty() => cycle.into_iter().flat_map(collapses).collect(),
            _ if self.is_placing() => self.placements(),
            _ => self.moves(),
        };
        if choices.is_empty() { vec![Decision::Pass] } else { choices }
    }

    fn objection(&self, decision: Decision) -> String {
        match decision {
            _ if !self.cycle().is_empty() => "a piece on the cycle must first become solid",
            Decision::Collapse { .. } => "there is no cycle to collapse",
            _ if self.is_placing() => "the next piece must be placed in two different open cells",
            Decision::Place(_) => "all three pieces have been placed",
            Decision::Split(_) => "a player's own solid piece splits into an adjacent open cell",
            Decision::Step { .. } => "a half steps to an adjacent open cell without its other half",
            Decision::Pass => "only a player who can do nothing else may pass",
        }
        .into()
    }

    fn play(&mut self, decision: Decision, news: &mut News) {
        match decision {
            Decision::Collapse { side, piece: number, at } => {
                return self.collapse(Name { side, number }, at, news);
            }
            Decision::Place(pair) => self.place(pair, news),
            Decision::Split(leg) => self.split(leg, news),
            Decision::Step { piece: number, half } => {
                self.step(Name { side: self.turn, number }, half, news);
            }
            Decision::Pass => {}
        }
        self.turn = self.turn.opponent();
    }

    /// How many ways there are for the side's pieces to settle into a line.
    fn strength(&self, side: Side) -> i32 {
        let cells = |place: &Place| match *place {
            Place::Solid(cell) => [cell; 2],
            Place::Split(pair) => pair.squares(),
        };
        let [first, second, third] = &self.pieces[side][..] else { return 0 };
        let mut lines = 0;
        for a in cells(first) {
            for b in cells(second) {
                lines += cells(third).into_iter().filter(|&c| is_line(a, b, c)).count();
            }
        }
        lines as i32
    }
}
