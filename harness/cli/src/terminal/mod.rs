//! Everything that people read in a terminal. All of it passes through [`Screen`], which keeps
//! the text of engines and testers from acting as anything but text.

mod bugs;
mod changes;
mod edits;
mod failures;
mod progress;
#[cfg(feature = "command")]
mod prompt;
mod rewritten;
mod screen;
mod words;

pub use bugs::{BugsCase, show_filed, show_kept, tell_filed, tell_inspection};
pub use changes::{Length, show_changes};
pub use edits::{show_edits, show_repairs};
pub use failures::{show_details, show_failure, show_field};
pub use progress::Progress;
#[cfg(feature = "command")]
pub use prompt::Prompt;
pub use quiver_replay::words::{clip, shell_word};
pub use rewritten::{Declined, as_kinds, code, show_kinds, show_rewritten};
pub use screen::{Screen, Tone, note_written, unwritten_output, warn};
pub use words::{inert, inert_lines, plural, thousands};
