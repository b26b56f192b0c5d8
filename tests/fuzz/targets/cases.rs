//! No expected file causes a panic, even one with a right checksum.

#![no_main]

use std::path::Path;

use quiver_replay::expected::Expected;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let checksum = format!("{{\"checksum\":\"{:032x}\"}}\n", xxhash_rust::xxh3::xxh3_128(bytes));
    let packed = zstd::bulk::compress(&[bytes, checksum.as_bytes()].concat(), 1).unwrap();
    if let Ok(expected) = Expected::unpack(Path::new("e"), &packed[..]) {
        let mut cursor = expected.cursor();
        let _ = (0..expected.steps()).try_for_each(|step| cursor.observation(step).map(drop));
    }
});
