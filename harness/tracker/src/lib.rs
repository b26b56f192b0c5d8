//! Internal to Quiver: the bug ledger, importers and counts as of a date.
