//! Turns a panic into an `error` reply that names its place.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use crate::{Rejection, Result};

/// The first panic of a request, on any thread: later ones only pass it on.
static FIRST: Mutex<Option<(ThreadId, String)>> = Mutex::new(None);
static SERVER: OnceLock<ThreadId> = OnceLock::new();

/// From now on a panic on any other thread fails a request, even if nothing joins that thread.
pub fn watch_other_threads() {
    SERVER.get_or_init(|| thread::current().id());
}

pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let message = info.payload_as_str().unwrap_or("no message");
            let place = info.location().map_or_else(String::new, |at| format!(" at {at}"));
            first().get_or_insert((thread::current().id(), format!("panicked{place}: {message}")));
            previous(info);
        }));
    });
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let first = first().take();
    match (outcome, first) {
        (Err(_), None) => Err(Rejection::error("panicked")),
        (Err(_), Some((_, message))) => Err(Rejection::Error(message)),
        (_, Some((thread, message))) if SERVER.get().is_some_and(|server| *server != thread) => {
            Err(Rejection::Error(message))
        }
        (Ok(outcome), _) => outcome,
    }
}

fn first() -> std::sync::MutexGuard<'static, Option<(ThreadId, String)>> {
    FIRST.lock().unwrap_or_else(PoisonError::into_inner)
}
