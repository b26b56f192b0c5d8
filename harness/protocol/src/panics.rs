//! Turns a panic into an `error` reply that names its place.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once, PoisonError};

use crate::{Rejection, Result};

/// The first panic of a request, on any thread: later ones only pass it on.
static FIRST: Mutex<Option<String>> = Mutex::new(None);

pub fn catch(work: impl FnOnce() -> Result<()>) -> Result<()> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let message = info.payload_as_str().unwrap_or("no message");
            let place = info.location().map_or_else(String::new, |at| format!(" at {at}"));
            first().get_or_insert(format!("panicked{place}: {message}"));
            previous(info);
        }));
    });
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let message = first().take();
    outcome.unwrap_or_else(|_| Err(Rejection::error(message.as_deref().unwrap_or("panicked"))))
}

fn first() -> std::sync::MutexGuard<'static, Option<String>> {
    FIRST.lock().unwrap_or_else(PoisonError::into_inner)
}
