//! Stops an expression that runs on for ever, recurses or nests without end, fills the memory, or
//! is interrupted.
//!
//! jaq has no limits of its own, but it asks for its table of terms before it runs each one. The
//! meter counts there, and leaves by unwinding, which no `try` in the expression can catch. It
//! counts work and not time, so that an expression gets the same answer on a busy machine.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use jaq_core::data::HasLut;
use jaq_core::{DataT, Lut};

use super::value::Value;
use crate::interrupt;
use crate::limits::{DEPTH, in_mib};

/// Terms that one run may evaluate: a few seconds' work.
pub(super) const OPERATIONS: u64 = 20_000_000;
/// Bytes of text and lists that one run may make.
const BYTES: usize = 256 << 20;
/// Stack that one run may use. The smallest that a thread of ours has is 1 MiB.
const STACK_BYTES: usize = 600 * 1024;

thread_local! {
    /// Of the run in progress. Operators are given no context to keep it in.
    static BYTES_LEFT: Cell<usize> = const { Cell::new(BYTES) };
}

/// Why a run was left.
pub(super) enum Halt {
    RanAway(String),
    Unsupported(String),
    Interrupted,
}

fn halt(why: Halt) -> ! {
    panic::resume_unwind(Box::new(why))
}

pub(super) fn run_away(how: impl Into<String>) -> ! {
    halt(Halt::RanAway(how.into()))
}

/// For what jq can answer and we cannot. An error could be caught, and become another answer.
pub(super) fn unsupported(what: String) -> ! {
    halt(Halt::Unsupported(format!("{what} is not supported")))
}

pub(super) fn check_room(bytes: usize) {
    if bytes > BYTES_LEFT.get() {
        run_away(format!("it makes more than {} of values", in_mib(BYTES)));
    }
}

pub(super) fn allocate(bytes: usize) {
    check_room(bytes);
    BYTES_LEFT.set(BYTES_LEFT.get() - bytes);
}

pub(super) fn check_nesting(levels: usize) {
    if levels > DEPTH {
        run_away(format!("it nests values more than {DEPTH} deep"));
    }
}

/// Tells jaq the types that our filters work on.
pub(super) struct Metered;

impl DataT for Metered {
    type V<'a> = Value;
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

    pub fn watch<T>(&self, run: impl FnOnce() -> T) -> Result<T, Halt> {
        BYTES_LEFT.set(BYTES);
        panic::catch_unwind(AssertUnwindSafe(run)).map_err(|cause| {
            cause.downcast().map_or(Halt::Unsupported("jaq cannot run it".into()), |why| *why)
        })
    }
}

impl<'a> HasLut<'a, Metered> for &'a Meter<'a> {
    fn lut(&self) -> &'a Lut<Metered> {
        let left = self.operations_left.get().checked_sub(1);
        self.operations_left.set(left.unwrap_or_else(|| run_away("it does not end")));
        if self.stack_base.abs_diff(stack_position()) > STACK_BYTES {
            run_away("it calls itself too deeply");
        }
        if interrupt::check().is_err() {
            halt(Halt::Interrupted);
        }
        self.terms
    }
}

fn stack_position() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}
