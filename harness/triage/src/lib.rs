//! Internal to Quiver, with no promise of stability: where cases meet the ledger.
//!
//! Cases are always written first and the ledger last, so a command that is killed in between is
//! finished by repeating it. Nothing here prints: what was done comes back as a value.

pub mod bisect;
pub mod bugs;
mod carrying;
mod filing;
mod finder;
mod inspection;
mod keep;
mod known;
mod links;
mod pins;
pub mod repro;
mod rerecording;

pub use filing::{Filed, Filing, Tie, bug_with_signature, file_finding, is_late};
pub use inspection::{CaseState, Inspection};
pub use keep::{Keeper, Kept};
pub use known::{FixedBug, Known, MissingCase, Rewritten, is_fixed};
use quiver_replay::Project;
use quiver_tracker::Writer;

/// Takes the project's lock, and reads its ledger.
pub fn ledger_writer(project: &Project) -> anyhow::Result<Writer> {
    // The lock's folder must be one that git ignores.
    project.scratch_folder("")?;
    Ok(Writer::lock(&project.root)?)
}
