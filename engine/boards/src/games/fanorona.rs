//! Fanorona. Each step of a chain is a decision, and so is stopping early.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Legend};
use crate::grid::{Direction, Grid, Leg, Square};
use crate::picture::Surface;
use crate::piece::{Kind, Piece, Side};
use crate::rules::{News, Outcome, Rules};
use crate::view::Event;

const GRID: Grid = Grid { files: 9, ranks: 5 };
const START: &str = "BBBBBBBBB/BBBBBBBBB/BWBW.BWBW/WWWWWWWWW/WWWWWWWWW";
const STONES_A_SIDE: usize = 22;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Approach(Leg),
    Withdraw(Leg),
    Paika(Leg),
    Stop,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    turn: Side,
    board: Board,
    /// The points that the capturing stone has stood on this turn, ending where it is now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    chain: Vec<Square>,
}

impl Position {
    fn last_leg(&self) -> Option<Leg> {
        self.chain.last_chunk().map(|&[from, to]| Leg { from, to })
    }

    fn steps_from(&self, from: Square) -> impl Iterator<Item = Leg> {
        Direction::all()
            .filter(move |way| from.is_even() || !way.is_diagonal())
            .filter_map(move |way| GRID.step(from, way))
            .filter(|&to| self.board.is_empty(to))
            .map(move |to| Leg { from, to })
    }

    /// The steps that may be made now, whether or not they capture.
    fn steps(&self) -> Vec<Leg> {
        match self.last_leg() {
            Some(last) => (self.steps_from(last.to))
                .filter(|leg| leg.direction() != last.direction() && !self.chain.contains(&leg.to))
                .collect(),
            None => {
                self.board.pieces_of(self.turn).flat_map(|(at, _)| self.steps_from(at)).collect()
            }
        }
    }

    /// The row of enemy stones that a decision takes.
    fn victims(&self, decision: Decision) -> impl Iterator<Item = Square> {
        let row = match decision {
            Decision::Approach(leg) => Some(GRID.ray(leg.to, leg.direction())),
            Decision::Withdraw(leg) => Some(GRID.ray(leg.from, leg.direction().reversed())),
            Decision::Paika(_) | Decision::Stop => None,
        };
        row.into_iter().flatten().take_while(|&at| self.board.holds(at, self.turn.opponent()))
    }

    fn captures_by(&self, leg: Leg) -> impl Iterator<Item = Decision> {
        [Decision::Approach(leg), Decision::Withdraw(leg)]
            .into_iter()
            .filter(|&decision| self.victims(decision).next().is_some())
    }

    fn captures(&self) -> Vec<Decision> {
        self.steps().into_iter().flat_map(|leg| self.captures_by(leg)).collect()
    }

    fn capture(&mut self, decision: Decision, leg: Leg, news: &mut News) {
        let victims: Vec<Square> = self.victims(decision).collect();
        news.mark_if(self.captures_by(leg).count() == 2, "capture/either-way");
        news.mark_if(victims.len() >= 4, "capture/four-or-more");
        news.show(Event::Slide(self.board.slide(leg), leg));
        for square in victims {
            news.show(Event::Lift(self.board.lift(square), square));
        }
        if self.chain.is_empty() {
            self.chain.push(leg.from);
        }
        self.chain.push(leg.to);
        news.mark_if(self.chain.len() > 4, "chain/four-or-more");
        if self.captures().is_empty() {
            self.end_turn();
        }
    }

    fn end_turn(&mut self) {
        self.chain.clear();
        self.turn = self.turn.opponent();
    }

    fn chain_is_sound(&self) -> bool {
        self.last_leg().is_some_and(|last| self.board.holds(last.to, self.turn))
            && !self.captures().is_empty()
    }
}

impl Rules for Position {
    type Decision = Decision;

    const NAME: &str = "fanorona";
    const PHASES: &[&str] = &["capture/first", "capture/chain", "paika"];
    const MARKS: &[&str] = &[
        "capture/approach",
        "capture/withdrawal",
        "capture/either-way",
        "capture/four-or-more",
        "chain/stopped",
        "chain/four-or-more",
        "end/capture",
        "end/blockade",
        "end/repetition",
    ];
    const LEGEND: Legend =
        &[('W', Piece::new(Side::White, Kind::Stone)), ('B', Piece::new(Side::Black, Kind::Stone))];
    const SURFACE: Surface = Surface::Lines;
    const FORESIGHT: u8 = 2;

    fn standard(_size: Option<u64>) -> Result<Self, String> {
        let board = Board::from_diagram(START, GRID, Self::LEGEND)?;
        Ok(Self { turn: Side::White, board, chain: Vec::new() })
    }

    fn violations(&self) -> Vec<String> {
        let mut found: Vec<String> = self.board.strangers(Self::LEGEND).collect();
        found.extend(self.board.miscounts(STONES_A_SIDE));
        if !self.chain.is_empty() && !self.chain_is_sound() {
            found.push("the chain under way does not fit the board".into());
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
        match self.last_leg() {
            Some(_) => "capture/chain",
            None if self.captures().is_empty() => "paika",
            None => "capture/first",
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        Outcome::by_capture(&self.board)
    }

    fn choices(&self) -> Vec<Decision> {
        let mut choices = self.captures();
        if !self.chain.is_empty() {
            choices.push(Decision::Stop);
        } else if choices.is_empty() {
            choices.extend(self.steps().into_iter().map(Decision::Paika));
        }
        choices
    }

    fn objection(&self, decision: Decision) -> String {
        let (Decision::Approach(leg) | Decision::Withdraw(leg) | Decision::Paika(leg)) = decision
        else {
            return "there is no chain to stop".into();
        };
        match self.last_leg() {
            Some(last) if last.to != leg.from => format!("only the stone on {} may go on", last.to),
            Some(last) if last.direction() == leg.direction() => {
                "a chain may not take two steps running in the same direction".into()
            }
            _ if self.chain.contains(&leg.to) => {
                format!("the stone has already been on {}", leg.to)
            }
            _ if !self.steps().contains(&leg) => format!("{} cannot step {leg}", self.turn.name()),
            _ if decision == Decision::Paika(leg) => "a paika needs a turn without captures".into(),
            _ => format!("{leg} captures nothing that way"),
        }
    }

    fn play(&mut self, decision: Decision, news: &mut News) {
        match decision {
            Decision::Approach(leg) => {
                news.mark("capture/approach");
                self.capture(decision, leg, news);
            }
            Decision::Withdraw(leg) => {
                news.mark("capture/withdrawal");
                self.capture(decision, leg, news);
            }
            Decision::Paika(leg) => {
                news.show(Event::Slide(self.board.slide(leg), leg));
                self.end_turn();
            }
            Decision::Stop => {
                news.mark("chain/stopped");
                self.end_turn();
            }
        }
    }

    fn strength(&self, side: Side) -> i32 {
        self.board.pieces_of(side).count() as i32
    }
}
