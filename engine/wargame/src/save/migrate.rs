//! Brings a save from an earlier release up to today's format, one version at a time (SQ7).

use serde_json::{Value, json};

use crate::atlas::Colour;
use crate::economy::Factory;
use crate::economy::factory::{is_captor, is_captured};
use crate::game::{Game, Place, State};

/// The way from one format to the next.
pub struct Migration {
    /// Changes the state's shape. It is also given the state in which the save's scenario begins
    /// today. `None` if the save is malformed.
    pub reshape: fn(&mut Value, &State) -> Option<()>,
    /// Changes what the rules no longer allow, once the game has been read.
    pub mend: fn(&mut Game),
}

/// Entry `n` leads from format `n + 1`.
pub const MIGRATIONS: &[Migration] = &[
    Migration { reshape: from_format_1, mend: |_| {} },
    Migration { reshape: |_, _| Some(()), mend: from_format_2 },
];

/// Format 1 had no war on land, no economy and no politics, so all those are as the game began.
fn from_format_1(state: &mut Value, start: &State) -> Option<()> {
    let state = state.as_object_mut()?;
    state.insert("control".into(), json!({}));
    state.insert("attacks".into(), json!([]));
    state.insert("economy".into(), json!(start.economy));
    state.insert("politics".into(), json!(start.politics));
    for made in state.get_mut("moves")?.as_array_mut()? {
        made.as_object_mut()?.insert("captured".into(), json!({}));
    }
    for frame in state.get_mut("stack")?.as_array_mut()? {
        let frame = frame.as_object_mut()?;
        if let Some(salvo) = frame.remove("salvo") {
            frame.insert("harbour-salvo".into(), salvo);
        }
    }
    Some(())
}

/// In format 2, a blue factory worked for a captor that had repaired it (FC5). So it did in the
/// record of a move that recaptured it, which can still be taken back.
fn from_format_2(game: &mut Game) {
    let seize = |factories: &mut Vec<Factory>| {
        let working = factories.iter_mut().filter(|it| it.colour == Colour::Blue && it.works());
        working.for_each(|factory| factory.unit = Some(Place::Reserve));
    };
    let mut state = game.state.clone();
    for (&hex, factories) in &mut state.economy.factories {
        if is_captured(game, hex) {
            seize(factories);
        }
    }
    for made in &mut state.moves {
        for (hex, factories) in &mut made.factories {
            if made.captured.get(hex).is_some_and(|&holder| is_captor(game, *hex, holder)) {
                seize(factories);
            }
        }
    }
    game.state = state;
}
