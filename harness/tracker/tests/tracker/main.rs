//! Tests of the ledger, the importers and the figures, on real folders.

mod ledger;
mod merging;
mod storage;
mod support;
