//! The corpus: the cases under `saved-games/`.

mod case;
mod naming;
mod select;
mod store;
mod transaction;

pub use case::{Case, CaseFile};
pub use naming::safe_name;
pub use select::{Selection, Shard, find, list, name_of};
pub use store::{Stored, create, replace};

const PLAY_ENDING: &str = ".jsonl";
const SAVE_ENDING: &str = ".save.zst";
const EXPECTED_ENDING: &str = ".expected.zst";
const ENDINGS: [&str; 3] = [PLAY_ENDING, SAVE_ENDING, EXPECTED_ENDING];
