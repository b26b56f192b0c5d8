//! Where a change is: exactly, and with ids and numbers generalised.

use std::borrow::Cow;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Alteration, Symptom};
use crate::json::{Json, Object};
use crate::paths;
use crate::shapes::stored;

pub(super) enum Segment<'v> {
    Member(&'v str, Members),
    Index(usize),
    /// The key of an item in a keyed list.
    Key(String),
    /// An item of a set or an unordered list, named by its value.
    Item(Json),
}

/// What the member names of an object appear to be. Nothing declares it, so it is inferred.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Members {
    Fields,
    /// All are objects: perhaps things named by id, perhaps the parts of a whole.
    Records,
    /// All are objects, and either numbered or many and alike.
    Ids,
}

impl Members {
    pub fn of(object: &Object, depth: usize) -> Self {
        const MANY: usize = 3;
        let records = || object.iter().map(|(_, value)| value.as_object());
        let Some(Some(first)) = records().next() else { return Self::Fields };
        if depth == 0 || records().any(|record| record.is_none()) {
            return Self::Fields;
        }
        let numbered = object.iter().all(|(name, _)| stored::has_digit(name));
        let alike = || records().flatten().all(|record| record.has_same_names(first));
        match depth {
            _ if numbered => Self::Ids,
            // Directly under `/state`, names are nearly always the parts of the game.
            1 => Self::Fields,
            _ if object.len() >= MANY && alike() => Self::Ids,
            _ => Self::Records,
        }
    }
}

impl Segment<'_> {
    pub fn text(&self) -> String {
        match self {
            Self::Member(name, _) => (*name).to_owned(),
            Self::Index(at) => at.to_string(),
            Self::Key(key) => key.clone(),
            Self::Item(item) => item.label(),
        }
    }

    fn is_field(&self, value: &Json) -> bool {
        match self {
            Self::Member(name, Members::Fields) => !stored::has_digit(name),
            Self::Member(_, Members::Records) => value.as_object().is_none(),
            _ => false,
        }
    }

    fn pattern(&self, kind: Alteration) -> Cow<'_, str> {
        match self {
            Self::Member(_, Members::Ids) | Self::Index(_) | Self::Key(_) => "*".into(),
            Self::Member(_, Members::Records) if kind.is_field() => "*".into(),
            &Self::Member(name, _) if !stored::has_digit(name) => name.into(),
            Self::Member(name, _) => stored::name(name).into(),
            Self::Item(item) => stored::value(item).into(),
        }
    }
}

pub(super) fn pointer(path: &[Segment]) -> String {
    paths::pointer(path.iter().map(Segment::text))
}

/// A pointer with `*` for each item of a list.
pub(super) fn without_items(path: &[Segment]) -> String {
    paths::pointer(path.iter().map(|it| if let Segment::Member(name, _) = it { name } else { "*" }))
}

pub(super) fn digests(path: &[Segment]) -> (u64, Option<u64>) {
    let (mut exact, mut without_positions) = (0, 0);
    for segment in path {
        let part = match segment {
            Segment::Member(name, _) => xxh3_64(name.as_bytes()),
            Segment::Index(at) => *at as u64,
            named => xxh3_64(named.text().as_bytes()),
        };
        exact = xxh3_64_with_seed(&part.to_le_bytes(), exact);
        let part = if matches!(segment, Segment::Index(_)) { u64::MAX } else { part };
        without_positions = xxh3_64_with_seed(&part.to_le_bytes(), without_positions);
    }
    (exact, (without_positions != exact).then_some(without_positions))
}

/// A pattern that a compare rule could name this path by.
pub(super) fn rule_pattern(path: &[Segment]) -> String {
    let segments = path.iter().map(|segment| segment.pattern(Alteration::Changed));
    paths::pointer(segments.map(|segment| if segment.contains('*') { "*".into() } else { segment }))
}

pub(super) fn symptom(path: &[Segment], expected: Option<&Json>, actual: Option<&Json>) -> Symptom {
    // The observation's own members, such as `result`, come and go with play.
    let is_field = |value| path.len() > 1 && path.last().is_some_and(|last| last.is_field(value));
    let kind = match (expected, actual) {
        (None, Some(value)) if is_field(value) => Alteration::FieldAdded,
        (Some(value), None) if is_field(value) => Alteration::FieldRemoved,
        (None, _) => Alteration::Added,
        (_, None) => Alteration::Removed,
        _ => Alteration::Changed,
    };
    let segments = path.iter().enumerate().map(|(at, segment)| match segment {
        &Segment::Member(name, _) if kind.is_field() && at + 1 == path.len() => name.into(),
        _ => segment.pattern(kind),
    });
    Symptom { pattern: paths::pointer(segments), kind }
}
