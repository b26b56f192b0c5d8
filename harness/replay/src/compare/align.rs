//! Lining up the items of two ordered lists, so that one insertion is not told as a change to every
//! item after it. It decides how a difference is told, and never whether there is one.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, capture_diff_slices};

use super::matching::essence;
use super::rules::{ANY_SEGMENT, Scope};
use super::{Change, keys};
use crate::Json;

/// A list in which fewer items differ reads well enough by position.
pub(super) const FEWEST_SHIFTED: usize = 3;

/// The same difference, told with the items of its lists lined up.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aligned {
    pub changes: Vec<Change>,
    /// How many more there are than `changes` lists.
    pub more_changes: usize,
    /// The `keys` rules that would fit those lists.
    pub keys: BTreeMap<String, String>,
}

/// An item's position in each list that has it.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// Pairs that leave at most half of the `by_position` items different, if there are such, and the
/// member that could key the list.
pub(super) fn line_up<'v>(
    scope: &Scope,
    lists: [&'v [Json]; 2],
    by_position: usize,
) -> Option<(Vec<Pair>, Option<&'v str>)> {
    let item_scope = scope.enter(ANY_SEGMENT);
    let values = numbered(lists, |item| Some(essence(&item_scope, item)));
    let key = natural_key(lists);
    let by_key = key.map(|member| pairs(&numbered(lists, |item| item.get(member).cloned())));
    let differing = |pairs: &Vec<Pair>| {
        let is_same =
            |pair: &&Pair| matches!(**pair, (Some(a), Some(b)) if values[0][a] == values[1][b]);
        pairs.len() - pairs.iter().filter(is_same).count()
    };
    // Lining up lists that have little in common takes quadratic time, and could not pay.
    let known: HashSet<_> = values[0].iter().collect();
    let strangers = values[1].iter().filter(|value| !known.contains(value)).count();
    let by_value = (2 * strangers <= by_position).then(|| pairs(&values));
    let best = by_key.into_iter().chain(by_value).min_by_key(differing)?;
    (2 * differing(&best) <= by_position).then_some((best, key))
}

/// Gives the items that `identity` finds alike one number.
fn numbered(lists: [&[Json]; 2], identity: impl Fn(&Json) -> Option<Json>) -> [Vec<usize>; 2] {
    let mut numbers = BTreeMap::new();
    let mut number = |item| {
        let next = numbers.len();
        *numbers.entry(identity(item)).or_insert(next)
    };
    lists.map(|items| items.iter().map(&mut number).collect())
}

fn pairs([old, new]: &[Vec<usize>; 2]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        let (mut old, mut new) = (operation.old_range(), operation.new_range());
        pairs.extend((0..old.len().max(new.len())).map(|_| (old.next(), new.next())));
    }
    pairs
}

/// A member that tells the items of each list apart, and has mostly the same values in both.
fn natural_key([old, new]: [&[Json]; 2]) -> Option<&str> {
    const USUAL: [&str; 3] = ["id", "key", "name"];
    let members = old.first()?.as_object()?.iter();
    let mut names: Vec<_> =
        members.filter(|(_, value)| matches!(value, Json::String(_) | Json::Int(_))).collect();
    names.sort_by_key(|(name, value)| {
        (!USUAL.iter().any(|usual| name.eq_ignore_ascii_case(usual)), value.as_str().is_none())
    });
    names.into_iter().map(|(name, _)| name).find(|name| {
        let (Ok(old), Ok(new)) = (keys::index(old, name), keys::index(new, name)) else {
            return false;
        };
        2 * old.keys().filter(|key| new.contains_key(*key)).count() > old.len()
    })
}
