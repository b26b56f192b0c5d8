//! Checks that need no expectations: an engine is compared with itself.
//!
//! Each check plays the plain game once, as a [`Trace`], and then holds some other way of playing
//! it to the same observations. The work of each is linear in the length of the play.

mod auditor;
mod cases;
mod check;
mod choices;
mod deep_undo;
mod ending;
mod lockstep;
mod mirror;
mod private;
mod refusal;
mod reload;
mod repeat;
mod secrecy;
mod trace;
mod undo;

pub use auditor::{Audited, Auditor};
pub use cases::{Audit, Report, Standing, Tally, sample};
pub use check::Check;
pub use choices::{ask_bot, dead_end, forget_bot, note_bot};
pub(crate) use ending::{is_caught, looks_caught};
pub use private::Private;
pub use refusal::Decisions;
pub use refusal::note_tried;
pub use trace::Trace;
