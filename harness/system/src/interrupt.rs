//! Ctrl-C, as a flag that every wait looks at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C, a request to terminate and the loss of the terminal raise the flag.
pub fn listen() {
    // Without a handler the signal still ends quiver, and engines exit when their input closes.
    let raise_on = |signal| drop(signal_hook::flag::register(signal, REQUESTED.clone()));
    raise_on(SIGINT);
    raise_on(SIGTERM);
    // `nohup` has hang-ups ignored, which a handler would undo. It also takes all output away from
    // the terminal, by which it is known.
    #[cfg(unix)]
    {
        use std::io::{IsTerminal, stderr, stdout};
        if stdout().is_terminal() || stderr().is_terminal() {
            raise_on(signal_hook::consts::SIGHUP);
        }
    }
}

pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

/// Lowers the flag, for a command that must use engines to keep what it has found.
pub fn clear() {
    // One Ctrl-C can come twice: from the terminal, and from a launcher that passes it on.
    const ECHO: Duration = Duration::from_millis(500);
    if is_requested() {
        std::thread::sleep(ECHO);
    }
    REQUESTED.store(false, Ordering::Relaxed);
}

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_echo_of_a_request_is_cleared_with_it() {
        request();
        let launcher = std::thread::spawn(request);
        clear();
        launcher.join().unwrap();
        assert!(!is_requested());
    }
}
