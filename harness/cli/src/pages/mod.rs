//! Pages: each is one HTML file that opens from disk, and asks nothing of a network.
//!
//! What a reader needs first is plain HTML, from the templates in `templates/pages`. What could be
//! long, the cases and the steps, is [packed](packed) and drawn by a script when it is looked at.

mod failure;
mod frame;
mod packed;
mod replay;
mod run;
mod sides;

pub use frame::Page;
pub use replay::replay_page;
pub use run::run_page;

use crate::terminal::{clip, inert};

/// No run or replay page is longer than this, with room for the frame, in 10 MB.
const PAGE_BYTES: usize = 9_500_000;

/// One line from outside quiver, short enough for a heading or a cell.
fn label(text: &str) -> String {
    const LONGEST: usize = 200;
    clip(&inert(text), LONGEST)
}
