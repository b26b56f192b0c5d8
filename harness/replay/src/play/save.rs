//! A game's own save, as the start of a play.

use std::ops::Deref;
use std::sync::Arc;

/// The ending of a save whose own is not known.
const DEFAULT_ENDING: &str = ".save";
/// These say how a file is packed, so the ending before one counts too.
const PACKED: [&str; 6] = ["gz", "bz2", "xz", "zst", "lz4", "zip"];

#[derive(Debug, Clone)]
pub struct Save {
    pub bytes: Arc<[u8]>,
    /// Such as `.sav.gz`. Some games pick their loader by it.
    pub ending: Option<Arc<str>>,
    /// For a game whose saves hold no generator.
    pub seed: Option<i128>,
}

impl Save {
    /// The save that a file of this name held.
    pub fn named(bytes: impl Into<Arc<[u8]>>, file_name: &str) -> Self {
        Self { bytes: bytes.into(), ending: ending_of(file_name).map(Arc::from), seed: None }
    }

    /// The name under which a game is handed it.
    pub fn file_name(&self) -> String {
        format!("game{}", self.ending.as_deref().unwrap_or(DEFAULT_ENDING))
    }

    /// The same save with other bytes, as after packing or mirroring.
    pub fn with_bytes(&self, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { bytes: bytes.into(), ..self.clone() }
    }
}

/// The end of a file's name, from its dot. It is safe to put in another name.
pub fn ending_of(file_name: &str) -> Option<&str> {
    const LONGEST: usize = 16;
    let split = |name: &str| {
        let (stem, last) = name.rsplit_once('.')?;
        let is_plain = last.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (is_plain && (1..=LONGEST).contains(&last.len())).then_some(stem.len())
    };
    let dot = split(file_name)?;
    let is_packed = PACKED.iter().any(|it| it.eq_ignore_ascii_case(&file_name[dot + 1..]));
    Some(&file_name[split(&file_name[..dot]).filter(|_| is_packed).unwrap_or(dot)..])
}

/// The ending is left out, as it is from a play's digest: the position is the same.
impl PartialEq for Save {
    fn eq(&self, other: &Self) -> bool {
        self.seed == other.seed && self.bytes == other.bytes
    }
}

impl Eq for Save {}

impl<T: Into<Arc<[u8]>>> From<T> for Save {
    fn from(bytes: T) -> Self {
        Self { bytes: bytes.into(), ending: None, seed: None }
    }
}

impl Deref for Save {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl AsRef<[u8]> for Save {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_is_the_last_part_and_what_it_packs() {
        for (name, ending) in [
            ("turn12.gam", Some(".gam")),
            ("v1.2.SAV", Some(".SAV")),
            ("a.b.sav.gz", Some(".sav.gz")),
            ("turn 1.5 b.gz", Some(".gz")),
            ("SAVE0001", None),
            ("a./../b", None),
        ] {
            assert_eq!(ending_of(name), ending, "{name}");
        }
    }
}
