//! What the `bug` and `release` commands share.

mod importing;
mod questions;
pub mod remedies;
mod table;

use anyhow::{Result, anyhow};
use quiver_tracker::Ledger;
use quiver_tracker::figures::ReleaseNotes;

pub use importing::{Mode, import_files};
pub use table::show_table;

const RELEASES_NAMED: usize = 5;

/// What a version fixed. A mistyped one is an error, and not a release that fixed nothing.
pub fn release_notes<'a>(
    ledger: &'a Ledger,
    version: Option<&'a str>,
    phases: &[String],
) -> Result<ReleaseNotes<'a>> {
    let version = version.map(str::trim);
    ReleaseNotes::of(ledger, version, phases).ok_or_else(|| {
        let latest = ledger.releases().all().iter().rev().take(RELEASES_NAMED);
        let latest: Vec<&str> = latest.map(|release| &*release.version).collect();
        let remedy = match latest.is_empty() {
            true => "`quiver release add VERSION` adds a release".to_owned(),
            false => format!("The latest are {}; `quiver release list` has all", latest.join(", ")),
        };
        anyhow!("no release or fix has the version {:?}. {remedy}", version.unwrap_or_default())
    })
}
