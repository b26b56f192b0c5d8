//! A bot for every game: a shallow minimax search, with the seed breaking ties.

use super::scramble;
use crate::piece::Side;
use crate::rules::{News, Outcome, Rules};

/// More than any position's strength.
const VICTORY: i32 = 1_000_000;

pub fn choose<R: Rules>(position: &R, choices: &[R::Decision], seed: u64) -> Option<R::Decision> {
    if let [only] = choices {
        return Some(*only);
    }
    let lots = (0..).map(|index| scramble(scramble(seed) ^ index));
    let best = choices.iter().zip(lots).max_by_key(|&(&decision, lot)| {
        (worth(position, decision, position.turn(), R::FORESIGHT), lot)
    });
    best.map(|(&decision, _)| decision)
}

/// What `decision` is worth to `side`, looking `foresight` decisions ahead.
fn worth<R: Rules>(position: &R, decision: R::Decision, side: Side, foresight: u8) -> i32 {
    let mut next = position.clone();
    next.play(decision, &mut News::default());
    let prospects = match foresight {
        ..=1 => next.outcome().map_or(Ok(Vec::new()), Err),
        _ => next.prospects(),
    };
    let choices = match prospects {
        Ok(choices) => choices,
        Err(Outcome::Draw { .. }) => return 0,
        Err(Outcome::Win { winner, .. }) => {
            let sooner_is_better = VICTORY + i32::from(foresight);
            return if winner == side { sooner_is_better } else { -sooner_is_better };
        }
    };
    let worths = choices.into_iter().map(|reply| worth(&next, reply, side, foresight - 1));
    let best = if next.turn() == side { worths.max() } else { worths.min() };
    best.unwrap_or_else(|| next.strength(side) - next.strength(side.opponent()))
}
