//! Ctrl-C, as an error.
//!
//! Work unwinds with [`Error::Interrupted`], which stops each engine and finishes or abandons each
//! write whole.

pub use quiver_system::interrupt::{clear, request};

use crate::{Error, Result};

pub fn check() -> Result<()> {
    if quiver_system::interrupt::is_requested() { Err(Error::Interrupted) } else { Ok(()) }
}
