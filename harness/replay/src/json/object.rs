//! JSON objects: written in their own order, compared and searched by name.

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

use super::Json;

/// An object. Those with the same members, such as all units or one unit at every step, share
/// their names.
#[derive(Debug, Clone)]
pub struct Object {
    pub(super) names: Arc<Names>,
    pub(super) values: Arc<[Json]>,
}

#[derive(Debug, Default)]
pub(super) struct Names {
    pub written: Vec<Arc<str>>,
    /// Positions in `written`, in order of name.
    sorted: Vec<u32>,
}

impl Names {
    pub fn new(written: Vec<Arc<str>>) -> Self {
        let mut sorted: Vec<u32> = (0..written.len() as u32).collect();
        sorted.sort_by_key(|&at| &written[at as usize]);
        Self { written, sorted }
    }

    pub fn repeated(&self) -> Option<&str> {
        self.in_order().zip(self.in_order().skip(1)).find(|(a, b)| a == b).map(|(name, _)| name)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let rank = self.sorted.binary_search_by_key(&name, |&at| &self.written[at as usize]);
        Some(self.sorted[rank.ok()?] as usize)
    }

    fn in_order(&self) -> impl Iterator<Item = &str> {
        self.sorted.iter().map(|&at| &*self.written[at as usize])
    }
}

impl Object {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&Json> {
        Some(&self.values[self.names.position(name)?])
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Json> {
        let at = self.names.position(name)?;
        Some(&mut Arc::make_mut(&mut self.values)[at])
    }

    /// The members as written.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.names.written.iter().map(|name| &**name).zip(self.values.iter())
    }

    /// The members in order of name.
    pub fn sorted(&self) -> impl Iterator<Item = (&str, &Json)> {
        let values = self.names.sorted.iter().map(|&at| &self.values[at as usize]);
        self.names.in_order().zip(values)
    }

    pub fn has_same_names(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.names, &other.names)
            || (self.len() == other.len() && self.names.in_order().eq(other.names.in_order()))
    }

    /// Every name of either object, in order, with its value in each.
    pub fn pairs<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a str, Option<&'a Json>, Option<&'a Json>)> {
        let shared = Arc::ptr_eq(&self.names, &other.names);
        let (mut left, mut right) = (self.sorted().peekable(), other.sorted().peekable());
        std::iter::from_fn(move || {
            let order = match (left.peek(), right.peek()) {
                (Some(_), Some(_)) if shared => Ordering::Equal,
                (Some(a), Some(b)) => a.0.cmp(b.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (a, b) = (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge()));
            Some((a.or(b)?.0, a.map(|member| member.1), b.map(|member| member.1)))
        })
    }

    /// Sets each named member, or removes it for `None`. A name may come only once.
    pub fn edit<'a>(&mut self, edits: impl IntoIterator<Item = (&'a str, Option<Json>)>) {
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (name, value) in edits {
            match (self.names.position(name), value) {
                (Some(at), Some(value)) => Arc::make_mut(&mut self.values)[at] = value,
                (Some(at), None) => removed.push(at),
                (None, Some(value)) => added.push((Arc::from(name), value)),
                (None, None) => {}
            }
        }
        if !added.is_empty() || !removed.is_empty() {
            removed.sort_unstable();
            let members = self.names.written.iter().cloned().zip(self.values.iter().cloned());
            let kept = members.enumerate().filter(|(at, _)| removed.binary_search(at).is_err());
            *self = kept.map(|(_, member)| member).chain(added).collect();
        }
    }
}

/// Every step of a play holds one, so they share it.
impl Default for Object {
    fn default() -> Self {
        static EMPTY: LazyLock<Arc<Names>> = LazyLock::new(Arc::default);
        Self { names: EMPTY.clone(), values: Arc::default() }
    }
}

/// The names must differ.
impl<N: Into<Arc<str>>> FromIterator<(N, Json)> for Object {
    fn from_iter<I: IntoIterator<Item = (N, Json)>>(members: I) -> Self {
        let (names, values): (Vec<_>, Vec<_>) =
            members.into_iter().map(|(name, value)| (name.into(), value)).unzip();
        let names = Names::new(names);
        debug_assert_eq!(names.repeated(), None);
        Self { names: Arc::new(names), values: values.into() }
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.names, &other.names) {
            Arc::ptr_eq(&self.values, &other.values) || self.values == other.values
        } else {
            self.len() == other.len() && self.sorted().eq(other.sorted())
        }
    }
}
