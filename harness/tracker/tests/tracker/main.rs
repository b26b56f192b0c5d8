//! Tests of the ledger, the importers and the figures, on real folders.

mod counts;
mod export;
mod import_again;
mod import_by_hand;
mod import_dates;
mod import_layouts;
mod import_refusals;
mod import_text;
mod import_workbooks;
mod ledger;
mod merging;
mod storage;
mod support;
