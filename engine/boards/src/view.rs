//! Display events, and a view that knows nothing but them.
//!
//! The rules change their model and announce events separately, as a game with a user interface
//! does. An event that is forgotten or wrong leaves the view unlike the model.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::grid::{Leg, Square};
use crate::piece::Piece;
use crate::text::travels_as_text;

/// One thing for a display to animate, written like `slide white man c3-d4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Put(Piece, Square),
    Lift(Piece, Square),
    Slide(Piece, Leg),
}

/// What a display shows.
#[derive(Debug, Clone)]
pub struct View {
    shown: Vec<(Square, Piece)>,
    /// The events that named a piece which was not shown.
    impossible: Vec<Event>,
}

impl View {
    pub fn of(mut shown: Vec<(Square, Piece)>) -> Self {
        shown.sort_unstable();
        Self { shown, impossible: Vec::new() }
    }

    pub fn follow(&mut self, event: Event) {
        let (piece, from, to) = match event {
            Event::Put(piece, at) => (piece, None, Some(at)),
            Event::Lift(piece, at) => (piece, Some(at), None),
            Event::Slide(piece, leg) => (piece, Some(leg.from), Some(leg.to)),
        };
        if let Some(from) = from {
            let Ok(index) = self.shown.binary_search(&(from, piece)) else {
                return self.impossible.push(event);
            };
            self.shown.remove(index);
        }
        if let Some(to) = to {
            let index = self.shown.partition_point(|&shown| shown < (to, piece));
            self.shown.insert(index, (to, piece));
        }
    }

    /// Says how the view differs from the model's pieces.
    pub fn differences(&self, mut model: Vec<(Square, Piece)>) -> Vec<String> {
        let mut found: Vec<String> =
            self.impossible.iter().map(|event| format!("the view cannot {event}")).collect();
        model.sort_unstable();
        if model == self.shown {
            return found;
        }
        for &(square, piece) in &self.shown {
            match model.binary_search(&(square, piece)) {
                Ok(index) => drop(model.remove(index)),
                Err(_) => found.push(format!("only the view has a {piece} on {square}")),
            }
        }
        let unseen = |(square, piece)| format!("only the model has a {piece} on {square}");
        found.extend(model.into_iter().map(unseen));
        found
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Put(piece, at) => write!(f, "put {piece} {at}"),
            Self::Lift(piece, at) => write!(f, "lift {piece} {at}"),
            Self::Slide(piece, leg) => write!(f, "slide {piece} {leg}"),
        }
    }
}

impl FromStr for Event {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts =
            text.split_once(' ').and_then(|(verb, rest)| Some((verb, rest.rsplit_once(' ')?)));
        match parts {
            Some(("put", (piece, at))) => Ok(Self::Put(piece.parse()?, at.parse()?)),
            Some(("lift", (piece, at))) => Ok(Self::Lift(piece.parse()?, at.parse()?)),
            Some(("slide", (piece, leg))) => Ok(Self::Slide(piece.parse()?, leg.parse()?)),
            _ => Err(format!("{text:?} is not a display event")),
        }
    }
}

travels_as_text!(Event);

#[cfg(test)]
mod tests {
    use super::*;

    /// What is wrong with a view of a white man on c7 after `events`, if the model has a king on d8.
    fn check(events: &[&str], expected: &[&str]) {
        let piece = |square: &str, piece: &str| (square.parse().unwrap(), piece.parse().unwrap());
        let mut view = View::of(vec![piece("c7", "white man")]);
        events.iter().for_each(|event| view.follow(event.parse().unwrap()));
        assert_eq!(view.differences(vec![piece("d8", "white king")]), expected);
    }

    #[test]
    fn a_view_differs_exactly_when_an_event_is_missing_or_wrong() {
        let [slide, lift, put] =
            ["slide white man c7-d8", "lift white man d8", "put white king d8"];
        check(&[slide, lift, put], &[]);
        check(
            &[slide],
            &["only the view has a white man on d8", "only the model has a white king on d8"],
        );
        check(&[slide, lift, put, put], &["only the view has a white king on d8"]);
        check(&[slide, lift, lift, put], &["the view cannot lift white man d8"]);
    }
}
