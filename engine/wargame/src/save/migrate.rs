//! Brings a save from an earlier release up to today's format, one version at a time (SQ7).

use serde_json::{Value, json};

use crate::game::State;

/// Changes a saved state. It is also given the state in which the save's scenario begins today.
type Migration = fn(&mut Value, &State) -> Option<()>;

/// Entry `n` turns the state of format `n + 1` into that of the next. `None` if it is malformed.
pub const MIGRATIONS: &[Migration] = &[from_format_1];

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
