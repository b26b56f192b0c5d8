//! The lists inside a decision, such as the orders of a turn, numbered from the outside in.

use std::ops::Range;

use quiver_replay::Json;

pub(super) fn length(decision: &Json, list: usize) -> Option<usize> {
    let mut length = None;
    edit(decision, &mut { Some(list) }, &mut |items| length = Some(items.len()));
    length
}

/// The decision without these items of one list, unless the list ends before them.
pub(super) fn without(decision: &Json, list: usize, items: Range<usize>) -> Option<Json> {
    let end = items.end.min(length(decision, list).filter(|&length| items.start < length)?);
    Some(edit(decision, &mut { Some(list) }, &mut |all| drop(all.drain(items.start..end))))
}

/// Edits the list that comes after `to_skip` others.
fn edit(value: &Json, to_skip: &mut Option<usize>, change: &mut dyn FnMut(&mut Vec<Json>)) -> Json {
    match value {
        // Numbers in a list are most often a place, which is nothing without all of them.
        Json::Array(items) if items.iter().all(|item| item.as_f64().is_none()) => {
            let is_wanted = *to_skip == Some(0);
            *to_skip = to_skip.and_then(|lists| lists.checked_sub(1));
            let mut items: Vec<_> = items.iter().map(|item| edit(item, to_skip, change)).collect();
            if is_wanted {
                change(&mut items);
            }
            Json::array(items)
        }
        Json::Object(members) => {
            Json::object(members.iter().map(|(name, member)| (name, edit(member, to_skip, change))))
        }
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use quiver_replay::json::strategies::json;

    #[test]
    fn lists_are_found_at_any_depth_but_places_are_left_whole() {
        let turn = json(r#"{"at":[1,2],"orders":[{"units":["a","b","c"]},"hold"]}"#);
        assert_eq!([0, 1, 2].map(|list| length(&turn, list)), [Some(2), Some(3), None]);
        let shorter = json(r#"{"at":[1,2],"orders":[{"units":["a"]},"hold"]}"#);
        assert_eq!(without(&turn, 1, 1..9), Some(shorter));
        assert_eq!(without(&turn, 0, 2..3), None);
    }
}
