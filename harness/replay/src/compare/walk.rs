//! The walk over two observations that finds each change, and can take it.

use std::collections::BTreeMap;

use super::align::{self, FEWEST_SHIFTED};
use super::change::telling_order;
use super::matching::unmatched;
use super::path::{self, Members, Segment};
use super::rules::Scope;
use super::{Aligned, Change, Difference, Rules, Symptom, Tolerance, keys};
use crate::json::{Json, Object, delta};
use crate::shapes::Ids;

/// What to do with a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Choice {
    Keep,
    Take,
    /// Neither value, but this one.
    Put(Json),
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

    /// Whether it is at this member of the observation, or below it.
    pub fn is_under(&self, member: &str) -> bool {
        matches!(self.path.first(), Some(Segment::Member(name, _)) if *name == member)
    }

    /// The item that came into this list of the observation, or left it.
    pub fn item_of(&self, list: &str) -> Option<&Json> {
        let is_item = matches!(self.path, [_, Segment::Item(_) | Segment::Key(_)]);
        self.expected.xor(self.actual).filter(|_| is_item && self.is_under(list))
    }

    /// Its path, with `*` for each id and each item of a list.
    pub fn pattern(&self, rules: &Rules, ids: &mut Ids) -> String {
        if !rules.table().ids.is_empty() {
            ids.learn_declared(rules, &self.pointer());
        }
        ids.pattern(&path::without_items(self.path))
    }

    /// Digests of its path, and of that without its positions in lists if it has any.
    pub(crate) fn digests(&self) -> (u64, Option<u64>) {
        path::digests(self.path)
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
        let mut walk = Walk { lines_up: LinesUp::All, ..Walk::new(&mut note) };
        walk.values(&self.root(), Some(expected), Some(actual));
        let keys = walk.fitting_keys;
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
        self.merge_by(Walk::new(&mut choose), expected, actual)
    }

    /// The same, with the items lined up in each list that has another length.
    pub fn merge_lined_up(
        &self,
        expected: &Json,
        actual: &Json,
        mut choose: impl FnMut(&Found) -> Choice,
    ) -> Json {
        self.merge_by(
            Walk { lines_up: LinesUp::Resized, ..Walk::new(&mut choose) },
            expected,
            actual,
        )
    }

    fn merge_by<'v>(&self, mut walk: Walk<'v, '_>, expected: &'v Json, actual: &'v Json) -> Json {
        match walk.values(&self.root(), Some(expected), Some(actual)) {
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
    lines_up: LinesUp,
    /// The `keys` rules that would fit the lists that were lined up.
    fitting_keys: BTreeMap<String, String>,
}

/// The lists whose items are paired by likeness, and not by position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LinesUp {
    None,
    Resized,
    All,
}

type Side<'v> = Option<&'v Json>;

impl<'v, 'c> Walk<'v, 'c> {
    fn new(choose: &'c mut dyn FnMut(&Found) -> Choice) -> Self {
        let (path, fitting_keys) = Default::default();
        Self { path, choose, has_shifted_list: false, lines_up: LinesUp::None, fitting_keys }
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
            (Some(Json::String(old)), Some(Json::String(new)))
                if !scope.masks.is_empty() && scope.masked(old) == scope.masked(new) =>
            {
                Edit::None
            }
            (Some(old), Some(new)) if scope.tolerance.is_some_and(|it| it.allows(old, new)) => {
                Edit::None
            }
            _ => match (self.choose)(&Found { path: &self.path, scope, expected, actual }) {
                Choice::Keep => Edit::None,
                Choice::Take => Edit::Take,
                Choice::Put(value) => Edit::Set(value),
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
            if (self.lines_up == LinesUp::All || self.lines_up == LinesUp::Resized && aligned)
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

    /// An item is named by its new position, unless it is gone.
    fn lined_up(
        &mut self,
        scope: &Scope,
        [expected, actual]: [&'v [Json]; 2],
        pairs: &[align::Pair],
        key: Option<&str>,
    ) -> Edit {
        if let Some(key) = key {
            self.fitting_keys.insert(path::rule_pattern(&self.path), key.to_owned());
        }
        let mut list = ListEdit::default();
        for &(old, new) in pairs {
            let segment = Segment::Index(new.or(old).unwrap_or_default());
            let (old, new) = (old.map(|at| &expected[at]), new.map(|at| &actual[at]));
            let edit = if old == new { Edit::None } else { self.child(scope, segment, old, new) };
            list.push(old, new, edit);
        }
        list.finish()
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
