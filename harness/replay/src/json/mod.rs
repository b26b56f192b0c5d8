//! JSON values that keep every digit and share what did not change.
//!
//! `serde_json::Value` will not do here: it rounds integers beyond 64 bits, keeps the last of two
//! members with one name (either could cause a false pass), and parses all of a large state at
//! every step.

pub mod delta;
mod number;
mod object;
mod parse;
#[cfg(any(test, feature = "strategies"))]
pub mod strategies;
mod value;
mod write;

use std::borrow::Cow;

pub use object::Object;
pub use parse::{ParseError, Reader};
pub use value::Json;

/// Escapes one segment of a JSON Pointer.
pub fn escape_segment(segment: &str) -> Cow<'_, str> {
    if !segment.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
        return segment.into();
    }
    segment.replace('~', "~0").replace('/', "~1").into()
}

/// The segments of a JSON Pointer, or `None` if it does not start with `/`.
pub fn pointer_segments(pointer: &str) -> Option<Vec<String>> {
    let segments = pointer.strip_prefix('/')?.split('/');
    Some(segments.map(|segment| segment.replace("~1", "/").replace("~0", "~")).collect())
}
