//! The bug ledger, its importers, and counts as of any date.
//!
//! Internal to Quiver: nothing here is a stable interface. This crate knows nothing of engines or
//! replay; it holds a case's name and a failure's signature as plain data.

mod bug;
mod dates;
mod error;
mod event;
pub mod export;
pub mod figures;
mod id;
pub mod import;
mod ledger;
pub mod phase;
mod release;
mod remedy;
pub mod spreadsheet;
mod vocabulary;

pub use bug::{Bug, CaseLink, StatusChange};
pub use dates::{Date, Month};
pub use error::Error;
pub use event::{Change, Closing, Details, Event, LedgerFailure, Origin, Source};
pub use id::BugId;
pub use ledger::{LEDGER_FOLDER, Ledger, Redacted, Writer, redact};
pub use release::{Release, Releases};
pub use remedy::Remedy;
pub use vocabulary::{Kind, Resolution, Severity};
