//! What a command has left unchecked that its own report does not hold.

use quiver_replay::corpus::ignored_by_git;
use quiver_system::lock;

use crate::context::Context;
use crate::results::Checks;
use crate::terminal::{Screen, warn};

/// Says whether it fails the command. What an engine's replies leave unchecked fails only one that
/// `vouches` for the engine.
pub fn report_the_rest(context: &Context, vouches: bool) -> bool {
    let mut checks = Checks::noticed();
    if !vouches {
        checks.unchecked.drain(..).for_each(|unchecked| warn(unchecked.message));
    }
    if let Some(Ok(project)) = lock::was_taken().then(|| context.project()) {
        checks.unchecked.extend(ignored_by_git(&project));
    }
    checks.show(&mut Screen::stderr());
    !checks.unchecked.is_empty()
}
