//! Pictures, stored as runs of the pieces that they share.
//!
//! One step's picture is mostly the last one's, but often lies too far back for deflate to see.

use std::collections::HashMap;
use std::ops::Range;

use quiver_replay::engine::Picture;
use serde::Serialize;

/// Every distinct tag or line of a replay's pictures, numbered in the order first seen.
#[derive(Default)]
pub struct Pieces(HashMap<String, usize>);

#[derive(Debug, Serialize)]
pub struct Still {
    kind: PieceSort,
    /// The first piece of each run, and the one after its last.
    runs: Vec<(usize, usize)>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum PieceSort {
    Svg,
    Text,
}

impl Pieces {
    pub fn add(&mut self, picture: &Picture) -> Still {
        let (kind, text) = match picture {
            Picture::Svg(svg) => (PieceSort::Svg, svg.into()),
            Picture::Text(text) => (PieceSort::Text, console::strip_ansi_codes(text)),
        };
        let mut runs: Vec<(usize, usize)> = Vec::new();
        for piece in cut(&text) {
            let number = self.number(piece);
            match runs.last_mut() {
                Some((_, end)) if *end == number => *end += 1,
                _ => runs.push((number, number + 1)),
            }
        }
        Still { kind, runs }
    }

    /// The pieces by number, with those that none of `stills` needs left empty.
    pub fn needed_by<'a>(&self, stills: impl Iterator<Item = &'a Still>) -> Vec<&str> {
        let mut is_needed = vec![false; self.0.len()];
        stills.flat_map(Still::runs).for_each(|run| is_needed[run].fill(true));
        let mut pieces = vec![""; self.0.len()];
        for (piece, &number) in self.0.iter().filter(|&(_, &number)| is_needed[number]) {
            pieces[number] = piece;
        }
        pieces
    }

    fn number(&mut self, piece: &str) -> usize {
        let next = self.0.len();
        self.0.get(piece).copied().unwrap_or_else(|| *self.0.entry(piece.into()).or_insert(next))
    }
}

impl Still {
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs.iter().map(|&(start, end)| start..end)
    }
}

/// Cuts before each opening tag and each line break.
fn cut(text: &str) -> impl Iterator<Item = &str> {
    let marks = text.match_indices(['<', '\n']).map(|(at, _)| at);
    let ends = marks.filter(|&at| at > 0 && !text[at..].starts_with("</")).chain([text.len()]);
    let mut start = 0;
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_come_back_whole_and_share_their_pieces() {
        let texts = ["<svg><g>é</g><a/><b/></svg>", "<svg><g>é</g><c/><b/></svg>", "", "a\na\n"];
        let mut pieces = Pieces::default();
        let stills = texts.map(|text| pieces.add(&Picture::Svg(text.into())));
        for (text, still) in texts.iter().zip(&stills) {
            let needed = pieces.needed_by([still].into_iter());
            assert_eq!(still.runs().map(|run| needed[run].concat()).collect::<String>(), *text);
        }
        assert_eq!(stills[1].runs, [(0, 2), (4, 5), (3, 4)]);
        assert!(!pieces.needed_by(stills[1..].iter()).contains(&"<a/>"));
    }
}
