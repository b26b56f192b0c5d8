//! Short bug ids that need no counter, so that two branches never hand out the same one.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const LENGTH: usize = 8;
/// Crockford's base 32, which leaves out the letters that are misread.
const ALPHABET: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";
const DIGITS: usize = 10;

/// Eight characters. The first is a letter, so that an id is never taken for a tracker's number,
/// by a person or by a spreadsheet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct BugId([u8; LENGTH]);

impl BugId {
    pub(crate) fn random() -> BugId {
        // The standard hasher is keyed from the system's source of randomness.
        BugId::from_bits(RandomState::new().hash_one(SystemTime::now()))
    }

    /// The same id on every machine for the same key.
    pub fn derived_from(key: &str) -> BugId {
        BugId::from_bits(xxh3_64(key.as_bytes()))
    }

    fn from_bits(mut bits: u64) -> BugId {
        BugId(std::array::from_fn(|place| {
            let choices = if place == 0 { &ALPHABET[DIGITS..] } else { ALPHABET };
            let choice = bits % choices.len() as u64;
            bits /= choices.len() as u64;
            choices[choice as usize]
        }))
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).expect("an id is made of ASCII")
    }
}

impl TryFrom<String> for BugId {
    type Error = String;

    fn try_from(text: String) -> Result<BugId, String> {
        match <[u8; LENGTH]>::try_from(text.as_bytes()) {
            Ok(bytes) if bytes.iter().all(|byte| ALPHABET.contains(byte)) => Ok(BugId(bytes)),
            _ => Err(format!("{text:?} is not a bug's id")),
        }
    }
}

impl From<BugId> for String {
    fn from(id: BugId) -> String {
        id.as_str().to_owned()
    }
}

impl fmt::Display for BugId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for BugId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
