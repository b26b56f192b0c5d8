//! Names as small copyable values, and tables keyed by them.
//!
//! An id holds its own text, so a state or a decision can be read and written without an atlas,
//! and ids sort the same way in every process.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::ops::Index;
use std::str::FromStr;

const LONGEST_NAME: usize = 16;

/// Gives a type with `Display` and `FromStr` the same text in JSON, TOML and `Debug`.
macro_rules! as_text {
    ($type:ty) => {
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(super) use as_text;

fn pack(text: &str) -> Result<[u8; LONGEST_NAME], String> {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if text.is_empty() || text.len() > LONGEST_NAME || !text.bytes().all(allowed) {
        return Err(format!(
            "{text:?} is not an id: use 1 to {LONGEST_NAME} lower-case letters, digits and hyphens"
        ));
    }
    let mut bytes = [0; LONGEST_NAME];
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    Ok(bytes)
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub struct $name([u8; LONGEST_NAME]);

        impl $name {
            pub fn as_str(&self) -> &str {
                let padding = self.number().trailing_zeros() as usize / 8;
                std::str::from_utf8(&self.0[..LONGEST_NAME - padding]).expect("ids are ASCII")
            }

            /// Sorts as the text does, in one comparison.
            fn number(&self) -> u128 {
                u128::from_be_bytes(self.0)
            }
        }

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.number().cmp(&other.number())
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                state.write_u128(self.number());
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                pack(text).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.as_str())
            }
        }

        as_text!($name);
    };
}

id!(
    /// A unit, such as `ard-inf1`.
    UnitId
);
id!(
    /// A major power, minor country or territory.
    CountryId
);
id!(
    /// A sea area.
    SeaId
);
id!(
    /// A land region, area of operations, group of sea areas or theatre.
    ZoneId
);

/// Entries in the order of their ids, found in constant time.
#[derive(Debug, Clone)]
pub struct Table<Id, T> {
    ids: Vec<Id>,
    entries: Vec<T>,
    positions: HashMap<Id, usize, BuildHasherDefault<IdHasher>>,
}

impl<Id: Copy + Eq + Hash, T> Table<Id, T> {
    pub fn get(&self, id: Id) -> Option<&T> {
        self.position(id).map(|position| &self.entries[position])
    }

    /// Where `id` stands in [`iter`](Self::iter): an index for a `Vec` kept beside the table.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.positions.contains_key(&id)
    }

    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.entries.iter()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<Id: Copy + Ord + Hash, T> FromIterator<(Id, T)> for Table<Id, T> {
    fn from_iter<I: IntoIterator<Item = (Id, T)>>(pairs: I) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_by_key(|(id, _)| *id);
        let (ids, entries): (Vec<_>, _) = pairs.into_iter().unzip();
        let positions = ids.iter().copied().zip(0..).collect();
        Self { ids, entries, positions }
    }
}

impl<Id: Copy + Eq + Hash + fmt::Display, T> Index<Id> for Table<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        self.get(id).unwrap_or_else(|| panic!("the atlas has no {id}"))
    }
}

/// The rules look ids up constantly, and the standard hasher would be most of their time.
#[derive(Default)]
struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u128(byte.into()));
    }

    fn write_u128(&mut self, number: u128) {
        const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
        let fold = |wide: u128| (wide >> 64) as u64 ^ wide as u64;
        self.0 = fold(u128::from(self.0 ^ fold(number)) * GOLDEN_RATIO);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
