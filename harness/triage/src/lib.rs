//! Internal to Quiver, with no promise of stability: where cases meet the ledger.
//!
//! The two change together or not at all. Nothing here prints: what was done comes back as a value.

pub mod bisect;
pub mod bugs;
mod filing;
mod inspection;
mod keep;
mod known;
mod links;
mod older;
pub mod redaction;
pub mod repro;
mod transaction;

pub use filing::{Filed, Filing, Tie, bug_with_signature, file_finding, is_late};
pub use inspection::{CaseState, Inspection};
pub use keep::{Keeper, Kept};
pub use known::{FixedBug, Known, MissingCase, is_fixed};
use quiver_replay::Project;
use quiver_tracker::Writer;

/// Takes the project's lock, and reads its ledger.
pub fn ledger_writer(project: &Project) -> anyhow::Result<Writer> {
    let _lock = quiver_replay::rewrite::lock(project)?;
    Ok(Writer::lock(&project.root)?)
}
