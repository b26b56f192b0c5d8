//! Everything that people read in a terminal. All of it passes through [`Screen`], which keeps
//! the text of engines and testers from acting as anything but text.

mod changes;
mod failures;
mod progress;
mod prompt;
mod screen;
mod summary;
mod words;

pub use changes::{Length, show_changes};
pub use failures::{show_failure, show_group};
pub use progress::Progress;
pub use prompt::Prompt;
pub use screen::{Screen, Tone, warn};
pub use summary::{show_groups, show_results};
pub use words::{clip, inert, inert_lines, plural, shell_word, thousands};
