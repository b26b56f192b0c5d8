//! Checks that need no expectations: an engine is compared with itself.
//!
//! Each check plays the plain game once, as a [`Trace`], and then holds some other way of playing
//! it to the same observations. The work of each is linear in the length of the play.

mod auditor;
mod cases;
mod choices;
mod deep_undo;
mod dice;
mod ending;
mod lockstep;
mod mirror;
mod refusal;
mod reload;
mod repeat;
mod secrecy;
mod trace;
mod undo;

use auditor::has_own_bot;
pub use auditor::{Auditor, Reach, audit, is_offered};
pub use cases::{Audit, AuditCounts, Report, Standing, sample};
pub use choices::{ask_bot, dead_end, forget_bot, note_bot};
pub use ending::endlessness;
pub use quiver_replay::audit::{Audited, Check};
pub use refusal::Decisions;
pub use refusal::note_tried;
pub use trace::Trace;
