//! The walk over two observations that finds each change, and can take it.

use std::collections::BTreeMap;

use super::align::{self, FEWEST_SHIFTED};
use super::matching::unmatched;
use super::path::{self, Members, Segment};
use super::rules::Scope;
use super::{Aligned, Change, Difference, Rules, Symptom, Tolerance, keys, telling_order};
use crate::json::{Json, Object, delta};

/// What to do with a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Keep,
    Take,
}

/// A change as the walk meets it. Its path is spelt out only on request.
pub struct Found<'a> {
    path: &'a [Segment<'a>],
    pub(super) scope: &'a Scope<'a>,
    pub expected: Option<&'a Json>,
    pub actual: Option<&'a Json>,
}

impl Found<'_> {
    pub fn pointer(&self) -> String {
        path::pointer(self.path)
    }

    /// The pointer to the set or unordered list, if the change is one of its items.
    pub(super) fn pointer_to_set(&self) -> Option<String> {
        let (last, parents) = self.path.split_last()?;
        matches!(last, Segment::Item(_)).then(|| path::pointer(parents))
    }

    /// Whether the actual value is `other`, as far as the rules at this path can tell.
    pub fn actual_agrees_with(&self, other: &Json) -> bool {
        self.actual.is_some_and(|actual| agree(self.scope, other, actual))
    }

    pub fn change(&self) -> Change {
        Change {
            path: self.pointer(),
            expected: self.expected.cloned(),
            actual: self.actual.cloned(),
        }
    }

    pub fn symptom(&self) -> Symptom {
        path::symptom(self.path, self.expected, self.actual)
    }
}

impl Rules {
    /// Everything that differs between the compared members of two observations.
    pub fn compare(&self, expected: &Json, actual: &Json) -> Difference {
        let mut difference = Difference::default();
        let mut note = |found: &Found| {
            difference.changes.push(found.change());
            difference.symptoms.insert(found.symptom());
            Choice::Keep
        };
        let mut walk = Walk::new(&mut note);
        walk.values(&self.root(), Some(expected), Some(actual));
        if walk.has_shifted_list {
            let is_shorter =
                |it: &Aligned| (1..difference.changes.len()).contains(&it.changes.len());
            difference.aligned = Some(self.compare_aligned(expected, actual)).filter(is_shorter);
        }
        difference.changes.sort_by_key(|change| telling_order(&change.path));
        difference
    }

    fn compare_aligned(&self, expected: &Json, actual: &Json) -> Aligned {
        let mut changes = Vec::new();
        let mut note = |found: &Found| {
            changes.push(found.change());
            Choice::Keep
        };
        let mut walk = Walk { fitting_keys: Some(BTreeMap::new()), ..Walk::new(&mut note) };
        walk.values(&self.root(), Some(expected), Some(actual));
        let keys = walk.fitting_keys.unwrap_or_default();
        changes.sort_by_key(|change| telling_order(&change.path));
        Aligned { changes, more_changes: 0, keys }
    }

    /// `expected`, with the changes towards `actual` that `choose` takes.
    pub fn merge(
        &self,
        expected: &Json,
        actual: &Json,
        mut choose: impl FnMut(&Found) -> Choice,
    ) -> Json {
        match Walk::new(&mut choose).values(&self.root(), Some(expected), Some(actual)) {
            Edit::None => expected.clone(),
            Edit::Set(merged) => merged,
            Edit::Take => actual.clone(),
        }
    }
}

impl Tolerance {
    /// Whether two values are the same, but for numbers that differ by no more than this.
    pub fn covers(self, expected: &Json, actual: &Json) -> bool {
        agree(&Scope::tolerating(self), expected, actual)
    }
}

/// Whether two values agree under the rules of a scope.
pub(super) fn agree(scope: &Scope, expected: &Json, actual: &Json) -> bool {
    let edit = Walk::new(&mut |_| Choice::Take).values(scope, Some(expected), Some(actual));
    matches!(edit, Edit::None)
}

/// What becomes of an expected value.
enum Edit {
    None,
    Set(Json),
    /// It gives way whole to the actual value, or to its absence. No copy need be built.
    Take,
}

/// Gathers the edits to the items of a list, which are met in the order of the result.
#[derive(Default)]
struct ListEdit {
    items: Vec<Json>,
    edited: bool,
}

impl ListEdit {
    fn push(&mut self, expected: Side, actual: Side, edit: Edit) {
        self.edited |= !matches!(edit, Edit::None);
        match edit {
            Edit::None => self.items.extend(expected.cloned()),
            Edit::Set(item) => self.items.push(item),
            Edit::Take => self.items.extend(actual.cloned()),
        }
    }

    fn finish(self) -> Edit {
        if self.edited { Edit::Set(Json::Array(self.items.into())) } else { Edit::None }
    }
}

struct Walk<'v, 'c> {
    path: Vec<Segment<'v>>,
    choose: &'c mut dyn FnMut(&Found) -> Choice,
    has_shifted_list: bool,
    /// Present in a walk that lines lists up, for the `keys` rules that would fit them.
    fitting_keys: Option<BTreeMap<String, String>>,
}

type Side<'v> = Option<&'v Json>;

impl<'v, 'c> Walk<'v, 'c> {
    fn new(choose: &'c mut dyn FnMut(&Found) -> Choice) -> Self {
        Self { path: Vec::new(), choose, has_shifted_list: false, fitting_keys: None }
    }

    fn child(
        &mut self,
        scope: &Scope,
        segment: Segment<'v>,
        expected: Side<'v>,
        actual: Side<'v>,
    ) -> Edit {
        let scope = match &segment {
            Segment::Member(name, _) => scope.enter(name),
            Segment::Item(item) => scope.enter_item(&item.label()),
            other => scope.enter(&other.text()),
        };
        self.path.push(segment);
        let edit = self.values(&scope, expected, actual);
        self.path.pop();
        edit
    }

    fn values(&mut self, scope: &Scope, expected: Side<'v>, actual: Side<'v>) -> Edit {
        match (expected, actual) {
            _ if scope.ignored => Edit::None,
            (Some(Json::Object(old)), Some(Json::Object(new))) => self.objects(scope, old, new),
            _ if expected == actual => Edit::None,
            (Some(Json::Array(old)), Some(Json::Array(new))) => self.lists(scope, old, new),
            (Some(old), Some(new)) if scope.tolerance.is_some_and(|it| it.allows(old, new)) => {
                Edit::None
            }
            _ => match (self.choose)(&Found { path: &self.path, scope, expected, actual }) {
                Choice::Keep => Edit::None,
                Choice::Take => Edit::Take,
            },
        }
    }

    fn objects(&mut self, scope: &Scope, expected: &'v Object, actual: &'v Object) -> Edit {
        let members =
            Members::of(if expected.is_empty() { actual } else { expected }, self.path.len());
        let (mut edits, mut takes_all) = (Vec::new(), true);
        for (name, old, new) in expected.pairs(actual).filter(|(_, old, new)| old != new) {
            let edit = self.child(scope, Segment::Member(name, members), old, new);
            takes_all &= matches!(edit, Edit::Take);
            match edit {
                Edit::None => {}
                Edit::Set(value) => edits.push((name, Some(value))),
                Edit::Take => edits.push((name, new.cloned())),
            }
        }
        if edits.is_empty() {
            return Edit::None;
        }
        if takes_all {
            return Edit::Take;
        }
        let mut merged = expected.clone();
        merged.edit(edits);
        Edit::Set(Json::Object(merged))
    }

    fn lists(&mut self, scope: &Scope, expected: &'v [Json], actual: &'v [Json]) -> Edit {
        let index = |items| keys::index(items, scope.key()?).ok();
        match (scope.list, index(expected), index(actual)) {
            (None, ..) => self.ordered(scope, expected, actual),
            (_, Some(old), Some(new)) => self.keyed(scope, expected, actual, old, new),
            // A keyed list lands here too if its keys are unusable, which is reported elsewhere.
            _ => self.unordered(scope, expected, actual),
        }
    }

    fn ordered(&mut self, scope: &Scope, expected: &'v [Json], actual: &'v [Json]) -> Edit {
        // One inserted item should read as one change, not as a shift of all that follow.
        let aligned = expected.len() != actual.len() && !scope.may_name_an_index();
        let tail = if aligned { delta::common_ends(expected, actual).1 } else { 0 };
        let (old, same) = expected.split_at(expected.len() - tail);
        let new = &actual[..actual.len() - tail];
        let differing = (0..old.len().max(new.len())).filter(|&at| old.get(at) != new.get(at));
        let differing = differing.count();
        if differing >= FEWEST_SHIFTED && !scope.may_name_an_index() {
            self.has_shifted_list = true;
            if self.fitting_keys.is_some()
                && let Some((pairs, key)) = align::line_up(scope, [expected, actual], differing)
            {
                return self.lined_up(scope, [expected, actual], &pairs, key);
            }
        }
        let mut list = ListEdit::default();
        for at in 0..old.len().max(new.len()) {
            let (old, new) = (old.get(at), new.get(at));
            let edit = if old == new {
                Edit::None
            } else {
                self.child(scope, Segment::Index(at), old, new)
            };
            list.push(old, new, edit);
        }
        list.items.extend_from_slice(same);
        list.finish()
    }

    /// An item is named by its new position, unless it is gone. Such a walk takes no change.
    fn lined_up(
        &mut self,
        scope: &Scope,
        [expected, actual]: [&'v [Json]; 2],
        pairs: &[align::Pair],
        key: Option<&str>,
    ) -> Edit {
        if let Some((keys, key)) = self.fitting_keys.as_mut().zip(key) {
            keys.insert(path::rule_pattern(&self.path), key.to_owned());
        }
        for &(old, new) in pairs {
            let segment = Segment::Index(new.or(old).unwrap_or_default());
            self.child(scope, segment, old.map(|at| &expected[at]), new.map(|at| &actual[at]));
        }
        Edit::None
    }

    fn keyed(
        &mut self,
        scope: &Scope,
        expected: &'v [Json],
        actual: &'v [Json],
        mut old_keys: BTreeMap<String, usize>,
        new_keys: BTreeMap<String, usize>,
    ) -> Edit {
        let mut pairs: Vec<_> = new_keys
            .into_iter()
            .map(|(key, at)| (at, old_keys.remove(&key), Some(at), key))
            .collect();
        pairs.extend(old_keys.into_iter().map(|(key, at)| (at, Some(at), None, key)));
        pairs.sort_by_key(|(order, ..)| *order);
        let mut list = ListEdit::default();
        for (_, old, new, key) in pairs {
            let (old, new) = (old.map(|at| &expected[at]), new.map(|at| &actual[at]));
            let edit = if old == new {
                Edit::None
            } else {
                self.child(scope, Segment::Key(key), old, new)
            };
            list.push(old, new, edit);
        }
        list.finish()
    }

    fn unordered(&mut self, scope: &Scope, expected: &'v [Json], actual: &'v [Json]) -> Edit {
        let (removed, added) = unmatched(scope, expected, actual);
        let mut list = ListEdit::default();
        for (at, item) in expected.iter().enumerate() {
            let edit = match removed.binary_search(&at) {
                Ok(_) => self.child(scope, Segment::Item(item.clone()), Some(item), None),
                Err(_) => Edit::None,
            };
            list.push(Some(item), None, edit);
        }
        for item in added.into_iter().map(|at| &actual[at]) {
            let edit = self.child(scope, Segment::Item(item.clone()), None, Some(item));
            list.push(None, Some(item), edit);
        }
        list.finish()
    }
}
