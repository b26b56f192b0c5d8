//! Stops an expression that runs on for ever, recurses without end, or is interrupted.
//!
//! jaq has no limits of its own, but it asks for its table of terms before it runs each one. The
//! meter counts there, and leaves by unwinding, which no `try` in the expression can catch. It
//! counts work and not time, so that an expression gets the same answer on a busy machine.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use jaq_core::data::HasLut;
use jaq_core::{DataT, Lut};
use jaq_json::Val;

use super::RunError;
use crate::interrupt;

/// Terms that one run may evaluate: a few seconds' work.
pub(super) const OPERATIONS: u64 = 20_000_000;

/// Stack that one run may use. The smallest that a thread of ours has is 1 MiB.
const STACK_BYTES: usize = 700 * 1024;

/// Tells jaq the types that our filters work on.
pub(super) struct Metered;

impl DataT for Metered {
    type V<'a> = Val;
    type Data<'a> = &'a Meter<'a>;
}

pub(super) struct Meter<'a> {
    terms: &'a Lut<Metered>,
    operations_left: Cell<u64>,
    stack_base: usize,
}

impl<'a> Meter<'a> {
    pub fn new(terms: &'a Lut<Metered>, operations: u64) -> Self {
        Self { terms, operations_left: Cell::new(operations), stack_base: stack_position() }
    }

    pub fn watch<T>(&self, run: impl FnOnce() -> T) -> Result<T, RunError> {
        panic::catch_unwind(AssertUnwindSafe(run)).map_err(|cause| {
            cause.downcast().map_or_else(|_| RunError::Failed("jaq cannot run it".into()), |e| *e)
        })
    }

    fn count(&self) -> Result<(), RunError> {
        let left = self.operations_left.get().checked_sub(1);
        self.operations_left.set(left.ok_or_else(|| RunError::Failed("it does not end".into()))?);
        if self.stack_base.abs_diff(stack_position()) > STACK_BYTES {
            return Err(RunError::Failed("it calls itself too deeply".into()));
        }
        interrupt::check().map_err(|_| RunError::Interrupted)
    }
}

impl<'a> HasLut<'a, Metered> for &'a Meter<'a> {
    fn lut(&self) -> &'a Lut<Metered> {
        if let Err(stop) = self.count() {
            panic::resume_unwind(Box::new(stop));
        }
        self.terms
    }
}

fn stack_position() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}
