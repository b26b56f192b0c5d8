//! Path patterns, matched as a nondeterministic automaton with one state for each segment.
//!
//! A pattern is the segments of a JSON Pointer, in which `*` stands for any one segment and `**`
//! for any number of them.

use crate::json::escape_segment;

pub fn is_wildcard(segment: &str) -> bool {
    matches!(segment, "*" | "**")
}

/// Whether a pattern names exactly this path.
pub fn matches(pattern: &[String], path: &[impl AsRef<str>]) -> bool {
    path.iter().fold(Matcher::new(pattern), |at, name| at.enter(name.as_ref())).is_match()
}

/// Whether a pattern names this path, or one above it.
pub fn covers(pattern: &[String], path: &[impl AsRef<str>]) -> bool {
    (0..=path.len()).any(|end| matches(pattern, &path[..end]))
}

/// The JSON Pointer with these segments.
pub fn pointer(segments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const USUAL_LENGTH: usize = 48;
    let join = |pointer: String, segment: &str| pointer + "/" + &escape_segment(segment);
    segments.into_iter().fold(String::with_capacity(USUAL_LENGTH), |to, it| join(to, it.as_ref()))
}

/// A pattern, part of the way down a value.
#[derive(Debug, Clone, Copy)]
pub struct Matcher<'p> {
    pattern: &'p [String],
    /// Bit n is set if the path so far can have used up n segments. So a pattern of 64 segments or
    /// more matches nothing.
    states: u64,
}

impl<'p> Matcher<'p> {
    /// At the top of a value.
    pub fn new(pattern: &'p [String]) -> Self {
        Self { pattern, states: 0 }.with(0)
    }

    pub fn enter(self, name: &str) -> Self {
        self.enter_if(|_, wanted| wanted == name)
    }

    /// Goes down to something that has several names, such as an item with an index and a key.
    /// `is_named` gets a segment that is no wildcard, after those that precede it in the pattern.
    pub fn enter_if(self, is_named: impl Fn(&[String], &str) -> bool) -> Self {
        let next = self.each_state().filter_map(|at| match self.pattern.get(at)?.as_str() {
            "**" => Some(at),
            wanted => (wanted == "*" || is_named(&self.pattern[..at], wanted)).then_some(at + 1),
        });
        next.fold(Self { states: 0, ..self }, Self::with)
    }

    /// Whether the pattern names the path so far.
    pub fn is_match(self) -> bool {
        self.states & bit(self.pattern.len()) != 0
    }

    pub fn may_match_below(self) -> bool {
        self.states & !bit(self.pattern.len()) != 0
    }

    /// The segments of the pattern that the next name will be tried against.
    pub fn wanted(self) -> impl Iterator<Item = &'p str> {
        self.each_state().filter_map(move |at| self.pattern.get(at)).map(String::as_str)
    }

    /// Each way in which the path so far can be read, the furthest through the pattern first.
    pub fn ways(self) -> impl Iterator<Item = Self> {
        self.each_state().map(move |at| Self { states: bit(at), ..self })
    }

    fn each_state(self) -> impl Iterator<Item = usize> {
        let mut left = self.states;
        std::iter::from_fn(move || {
            let at = left.checked_ilog2()? as usize;
            left ^= bit(at);
            Some(at)
        })
    }

    /// `**` may also match nothing.
    fn with(mut self, at: usize) -> Self {
        self.states |= bit(at);
        if self.pattern.get(at).is_some_and(|it| it == "**") { self.with(at + 1) } else { self }
    }
}

fn bit(at: usize) -> u64 {
    if at < u64::BITS as usize { 1 << at } else { 0 }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn by_definition(pattern: &[String], path: &[String]) -> bool {
        match (pattern, path) {
            ([first, rest @ ..], _) if first == "**" => {
                (0..=path.len()).any(|skipped| by_definition(rest, &path[skipped..]))
            }
            ([first, rest @ ..], [name, below @ ..]) => {
                (first == "*" || first == name) && by_definition(rest, below)
            }
            _ => pattern.is_empty() && path.is_empty(),
        }
    }

    proptest! {
        #[test]
        fn the_automaton_agrees_with_the_definition(
            pattern in prop::collection::vec(r"a|b|\*|\*\*", 0..6),
            path in prop::collection::vec("a|b", 0..6),
        ) {
            prop_assert_eq!(matches(&pattern, &path), by_definition(&pattern, &path));
            let and_below = [pattern.clone(), vec!["**".into()]].concat();
            prop_assert_eq!(covers(&pattern, &path), by_definition(&and_below, &path));
        }
    }
}
