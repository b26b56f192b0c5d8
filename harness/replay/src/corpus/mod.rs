//! The corpus: the cases under `saved-games/`.

mod case;
mod changes;
mod copies;
mod ignored;
mod naming;
mod outside;
mod select;
mod shard;

pub use case::{Case, CaseFile};
pub use changes::Changes;
pub use copies::Originals;
pub use ignored::ignored_by_git;
pub use naming::phase_folders;
pub use naming::safe_name;
pub use outside::{FROM, OutsideFile};
pub use select::{Selection, case_at, find, list, name_of};
pub use shard::Shard;

const PLAY_ENDING: &str = ".jsonl";
const SAVE_ENDING: &str = ".save.zst";
const EXPECTED_ENDING: &str = ".expected.zst";
pub(crate) const ENDINGS: [&str; 3] = [PLAY_ENDING, SAVE_ENDING, EXPECTED_ENDING];
