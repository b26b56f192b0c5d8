//! Ctrl-C, as a flag that every wait looks at.
//!
//! Work then unwinds with [`Error::Interrupted`], which stops each engine and finishes or abandons
//! each write whole.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

/// Lowers the flag, for a command that must use engines to keep what it has found.
pub fn clear() {
    REQUESTED.store(false, Ordering::Relaxed);
}

pub fn check() -> Result<()> {
    if REQUESTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}
