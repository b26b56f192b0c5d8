//! From a game to its first cases.

pub mod add;
pub mod batch;
pub mod doctor;
pub mod git;
pub mod init;
pub mod journals;
pub mod record;
