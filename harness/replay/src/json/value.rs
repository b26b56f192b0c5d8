//! The value type, with the contract's equality.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Object;
use super::number::Exact;

/// A JSON value that is cheap to clone. Members compare by name and numbers by exact value.
#[derive(Debug, Clone, Default)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// Any other number, as written.
    Number(Arc<str>),
    String(Arc<str>),
    Array(Arc<[Json]>),
    Object(Object),
}

impl Json {
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Json)>) -> Self {
        Self::Object(members.into_iter().collect())
    }

    pub fn array(items: impl IntoIterator<Item = Json>) -> Self {
        Self::Array(items.into_iter().collect())
    }

    /// A member of an object.
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.as_object()?.get(name)
    }

    /// A member of a protocol message, where null means absent.
    pub fn present(&self, name: &str) -> Option<&Json> {
        self.get(name).filter(|value| !matches!(value, Self::Null))
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Json]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The value of a whole number that fits, however it is spelt.
    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Self::Int(value) => Some((*value).into()),
            _ => self.exact()?.to_string().parse().ok(),
        }
    }

    /// The nearest float to a number.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(value) => Some(*value as f64),
            Self::Number(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// A string's own text, or the canonical JSON of anything else.
    pub fn label(&self) -> String {
        self.as_str().map_or_else(|| self.canonical(), str::to_owned)
    }

    /// Replaces each part that equals its counterpart in `other` with that very part, so that
    /// the next comparison of the two costs only as much as has changed since.
    pub fn share_with(&mut self, other: &Json) {
        if self == other {
            self.clone_from(other);
        } else if let (Self::Object(own), Self::Object(theirs)) = (&mut *self, other) {
            for (name, value) in own.names.written.iter().zip(Arc::make_mut(&mut own.values)) {
                if let Some(counterpart) = theirs.get(name) {
                    value.share_with(counterpart);
                }
            }
        } else if let (Self::Array(own), Self::Array(theirs)) = (self, other) {
            for (item, counterpart) in Arc::make_mut(own).iter_mut().zip(theirs.iter()) {
                item.share_with(counterpart);
            }
        }
    }

    /// Whether both are the very same text, list or object in memory. Equal ones need not be.
    pub(crate) fn is_shared_with(&self, other: &Json) -> bool {
        match (self, other) {
            (Self::String(a), Self::String(b)) => Arc::ptr_eq(a, b),
            (Self::Array(a), Self::Array(b)) => Arc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => {
                Arc::ptr_eq(&a.names, &b.names) && Arc::ptr_eq(&a.values, &b.values)
            }
            _ => false,
        }
    }

    pub(super) fn exact(&self) -> Option<Exact> {
        match self {
            Self::Int(value) => Some(Exact::of(&value.to_string())),
            Self::Number(text) => Some(Exact::of(text)),
            _ => None,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Int(_) | Self::Number(_) => 2,
            Self::String(_) => 3,
            Self::Array(_) => 4,
            Self::Object(_) => 5,
        }
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::String(a), Self::String(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Array(a), Self::Array(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Json {}

impl Ord for Json {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Number(a), Self::Number(b)) if a == b => Ordering::Equal,
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Array(a), Self::Array(b)) => a.cmp(b),
            (Self::Object(a), Self::Object(b)) => a.sorted().cmp(b.sorted()),
            _ => self.rank().cmp(&other.rank()).then_with(|| self.exact().cmp(&other.exact())),
        }
    }
}

impl PartialOrd for Json {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<i128> for Json {
    fn from(value: i128) -> Self {
        i64::try_from(value).map_or_else(|_| Self::Number(value.to_string().into()), Self::Int)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::json::strategies::{self, json};

    #[test]
    fn equality_is_by_value() {
        assert_eq!(json(r#"{"a":1,"b":[1e2]}"#), json(r#"{"b":[100.0],"a":1.0}"#));
        for (a, b) in [
            ("9007199254740993", "9007199254740992"),
            ("9007199254740993", "9007199254740992.0"),
            ("340282366920938463463374607431768211457", "340282366920938463463374607431768211456"),
            ("1", "\"1\""),
            ("0", "false"),
            ("null", "false"),
            ("[]", "{}"),
            (r#"{"a":null}"#, "{}"),
        ] {
            assert_ne!(json(a), json(b));
        }
    }

    proptest! {
        #![proptest_config(strategies::seeded())]

        #[test]
        fn equality_order_and_canonical_text_agree((a, b) in strategies::similar_pair()) {
            prop_assert_eq!(a == b, a.canonical() == b.canonical());
            prop_assert_eq!(a == b, a.cmp(&b).is_eq());
        }

        #[test]
        fn sharing_changes_no_value((a, b) in strategies::similar_pair()) {
            let mut shared = a.clone();
            shared.share_with(&b);
            prop_assert_eq!(shared.canonical(), a.canonical());
        }
    }
}
