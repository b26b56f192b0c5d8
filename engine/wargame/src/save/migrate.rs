//! Brings a save from an earlier release up to today's format, one version at a time (SQ7).

use serde_json::{Value, json};

/// Entry `n` turns the state of format `n + 1` into that of the next. `None` if it is malformed.
pub const MIGRATIONS: &[fn(&mut Value) -> Option<()>] = &[from_format_1];

/// Format 1 had no war on land: no hex had changed hands, and no attack was ever pending.
fn from_format_1(state: &mut Value) -> Option<()> {
    let state = state.as_object_mut()?;
    state.insert("control".into(), json!({}));
    state.insert("attacks".into(), json!([]));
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
