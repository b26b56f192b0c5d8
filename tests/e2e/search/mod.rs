//! Looking for faults that no case holds yet.

pub mod audit;
pub mod audit_further;
pub mod explore;
pub mod searching;
pub mod shrink;
