//! The difference between two values, as expected files store it.
//!
//! | Delta | Meaning |
//! | --- | --- |
//! | `[VALUE]` | becomes this value |
//! | `[]` | this member is removed |
//! | `{NAME: DELTA, …}` | these members change, or these items, named by index |
//! | `[AT, COUNT, [ITEM, …]]` | `COUNT` items from index `AT` give way to these |

use std::sync::Arc;

use super::{Json, Object};

/// The delta that turns `old` into `new`.
pub fn between(old: &Json, new: &Json) -> Json {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            let changed = old.pairs(new).filter(|(_, old, new)| old != new);
            Json::object(changed.map(|(name, old, new)| match (old, new) {
                (Some(old), Some(new)) => (name, between(old, new)),
                (_, new) => (name, Json::array(new.cloned())),
            }))
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            let changed = old.iter().zip(new.iter()).enumerate().filter(|(_, (a, b))| a != b);
            Json::Object(changed.map(|(at, (a, b))| (at.to_string(), between(a, b))).collect())
        }
        (Json::Array(old), Json::Array(new)) => {
            let (head, tail) = common_ends(old, new);
            let items = Json::Array(new[head..new.len() - tail].into());
            Json::array([
                Json::Int(head as i64),
                Json::Int((old.len() - head - tail) as i64),
                items,
            ])
        }
        _ => Json::array([new.clone()]),
    }
}

/// How many items two lists share at their start, and of the rest at their end.
pub(crate) fn common_ends(a: &[Json], b: &[Json]) -> (usize, usize) {
    let head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b);
    (head, tail.count())
}

/// Applies a delta, or gives `None` if it was not made for this value.
pub fn apply(value: &mut Json, delta: &Json) -> Option<()> {
    match (value, delta) {
        (Json::Object(object), Json::Object(deltas)) => apply_to_members(object, deltas),
        (Json::Array(items), Json::Object(deltas)) => {
            let items = Arc::make_mut(items);
            deltas
                .iter()
                .try_for_each(|(at, delta)| apply(items.get_mut(at.parse::<usize>().ok()?)?, delta))
        }
        (value, delta) => {
            *value = match delta.as_array()? {
                [new] => new.clone(),
                [Json::Int(at), Json::Int(count), Json::Array(new)] => {
                    let (head, rest) =
                        value.as_array()?.split_at_checked((*at).try_into().ok()?)?;
                    let tail = rest.get(usize::try_from(*count).ok()?..)?;
                    Json::Array([head, new, tail].concat().into())
                }
                _ => return None,
            };
            Some(())
        }
    }
}

fn apply_to_members(object: &mut Object, deltas: &Object) -> Option<()> {
    let mut edits = Vec::new();
    for (name, delta) in deltas.iter() {
        match delta.as_array() {
            Some(new @ ([] | [_])) => edits.push((name, new.first().cloned())),
            _ => apply(object.get_mut(name)?, delta)?,
        }
    }
    object.edit(edits);
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::json::strategies::{self, json};

    #[test]
    fn the_stored_form_is_as_documented() {
        let old = json(r#"{"gone":1,"hp":[3,3],"log":["a"],"same":{}}"#);
        let new = json(r#"{"hp":[3,2],"log":["a","b"],"new":null,"same":{}}"#);
        assert_eq!(
            between(&old, &new).canonical(),
            r#"{"gone":[],"hp":{"1":[2]},"log":[1,0,["b"]],"new":[null]}"#
        );
    }

    proptest! {
        #![proptest_config(strategies::seeded())]

        #[test]
        fn diff_then_patch_gives_the_new_value((old, new) in strategies::similar_pair()) {
            let mut patched = old.clone();
            apply(&mut patched, &json(&between(&old, &new).canonical())).unwrap();
            prop_assert_eq!(patched.canonical(), new.canonical());
        }
    }
}
