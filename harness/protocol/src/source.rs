//! This crate's own text, which `quiver init` copies into a new project. It is not public API.

macro_rules! files {
    ($($path:literal),+ $(,)?) => { &[$(($path, include_str!($path))),+] };
}

/// Each file under `src`, by its path from there.
pub const FILES: &[(&str, &str)] = files![
    "debugging.rs",
    "engine.rs",
    "hello.rs",
    "journal.rs",
    "lib.rs",
    "observation.rs",
    "panics.rs",
    "player.rs",
    "queries.rs",
    "schemas.rs",
    "serve.rs",
    "source.rs",
    "step.rs",
    "wire.rs",
    "writer/mod.rs",
    "writer/tests.rs",
];
