//! Any export is imported or refused, without a panic.

#![no_main]

use std::sync::LazyLock;

use quiver_tracker::Writer;
use quiver_tracker::import::{Options, import};
use tempfile::TempDir;

static PROJECT: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = PROJECT.path().join("export");
    std::fs::write(&file, bytes).unwrap();
    let _ = import(&mut Writer::lock(PROJECT.path()).unwrap(), &file, &Options::default());
});
