//! Bounds on what engines and files can make quiver hold. All are far above real use.

const MIB: usize = 1 << 20;

/// Bytes in one reply.
pub const REPLY_BYTES: usize = 64 * MIB;

/// Bytes in a play file or a save, unpacked. As base64, a save still fits in a reply.
pub const FILE_BYTES: usize = 45 * MIB;

/// Bytes in an expected file, unpacked.
pub const EXPECTED_BYTES: usize = 256 * MIB;

/// Levels of nesting in one JSON value.
pub const DEPTH: usize = 120;

/// Members and items in one JSON value, at all levels.
pub const VALUES: usize = 2_000_000;

/// Bytes kept from the end of an engine's log.
pub const LOG_BYTES: usize = 8 * 1024;

/// Changes kept with a failure. `review` shows the rest.
pub const CHANGES: usize = 100;

/// Kinds of change listed for one case. One with more has become another game.
pub const KINDS: usize = 300;

/// Characters kept of each value in the example of a kind of change.
pub const EXAMPLE_CHARACTERS: usize = 400;

/// A limit as messages give it.
pub fn in_mib(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
