//! The text of the helpers, which `quiver init` writes into a new project.
//!
//! This crate is internal to Quiver. It exists so that each helper has one copy in the repository,
//! although a published crate can include only files from its own folder.

/// `quiver_adapter.py`.
pub const PYTHON: &str = include_str!("../python/quiver_adapter.py");

/// `quiver-adapter.mjs`.
pub const JAVASCRIPT: &str = include_str!("../javascript/quiver-adapter.mjs");

/// `quiver.h`.
pub const C: &str = include_str!("../c/quiver.h");

/// `Quiver.cs`.
pub const CSHARP: &str = include_str!("../csharp/Quiver.cs");

/// `Quiver.pas`.
pub const PASCAL: &str = include_str!("../pascal/Quiver.pas");

/// `Quiver.java`.
pub const JAVA: &str = include_str!("../java/quiver/Quiver.java");
