//! Recognises a position that has occurred before, without keeping the position.

use serde::{Deserialize, Serialize};

use super::scramble;
use crate::piece::Side;
use crate::rules::Rules;

/// The side to move, and a hash of the pieces as that side sees them.
///
/// So the fingerprint of a mirrored position differs only in its side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(Side, u64);

impl Fingerprint {
    pub fn of(position: &impl Rules) -> Self {
        let (mover, grid) = (position.turn(), position.grid());
        let hashes = position.pieces().into_iter().map(|(square, piece)| {
            let square = mover.sees(square, grid);
            let (file, rank) = (square.file as u8, square.rank as u8);
            let (own, number) = (u8::from(piece.belongs_to(mover)), piece.number.unwrap_or(0));
            scramble(u64::from_le_bytes([file, rank, piece.kind as u8, own, number, 0, 0, 0]))
        });
        Self(mover, hashes.fold(0, u64::wrapping_add))
    }
}
