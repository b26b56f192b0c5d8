//! Updates as jq makes them: every path is found first, and what is deleted goes last. jaq updates
//! as it walks, so `del(.[0,1])` would take the first and the third item.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jaq_core::{Cv, ValT, ValX};
use jaq_json::Val;

use super::meter::{self, Metered};
use super::value::{Answer, Error, Value, position, span};

/// `PATHS |= CHANGE`, with both as arguments.
pub(super) fn modify((mut context, mut whole): Cv<'_, Metered>) -> ValX<'_, Value> {
    let (change, change_context) = context.pop_fun();
    let (paths, paths_context) = context.pop_fun();
    let paths = paths.paths((paths_context, (whole.clone(), Default::default())));
    let paths = paths.map(|found| Ok(found?.1.iter().cloned().collect::<Vec<_>>()));
    let mut deleted = Vec::new();
    for mut path in paths.collect::<ValX<Vec<_>, Value>>()? {
        path.reverse();
        let old = path.iter().try_fold(whole.clone(), Value::index)?;
        match change.run((change_context.clone(), old)).next() {
            Some(new) => whole = set(whole, &path, new?)?,
            None => deleted.push(path),
        }
    }
    Ok(delete(whole, deleted.iter().map(Vec::as_slice).collect())?)
}

/// Makes whatever is missing on the way.
pub(super) fn set(mut whole: Value, path: &[Value], new: Value) -> Answer {
    let Some((key, rest)) = path.split_first() else { return Ok(new) };
    meter::check_nesting(path.len());
    if whole.val == Val::Null {
        whole.val =
            if key.text().is_ok() { Val::obj(Default::default()) } else { Val::from_iter([]) };
    }
    let (part, mut nesting) = (whole.parts(), whole.nesting);
    let place = match (&mut whole.val, &key.val) {
        (Val::Obj(members), Val::TStr(_)) => {
            Arc::make_mut(members).entry(key.val.clone()).or_default()
        }
        (Val::Arr(items), Val::Num(_)) => {
            let at = key.number().and_then(|at| position(at, items.len()));
            let at = at.ok_or_else(|| Error::str(format_args!("index {key} out of bounds")))?;
            meter::allocate(at.saturating_sub(items.len()).saturating_mul(size_of::<Val>()));
            let items = Arc::make_mut(items);
            items.resize(items.len().max(at + 1), Val::Null);
            &mut items[at]
        }
        (Val::Arr(items), _) if let Some(range) = key.as_range() => {
            let span = span(range.start.as_ref()..range.end.as_ref(), items.len())?;
            let old = Value::nested(items[span.clone()].iter().cloned().collect(), nesting);
            let new = set(old, rest, new)?;
            let Val::Arr(inserted) = &new.val else { return Err(Error::typ(new, "array")) };
            meter::allocate(size_of_val(&inserted[..]));
            Arc::make_mut(items).splice(span, inserted.iter().cloned());
            return Ok(Value::nested(whole.val, nesting.max(new.nesting)));
        }
        _ => return Err(Error::index(whole, key.clone())),
    };
    let new = set(part(std::mem::take(place)), rest, new)?;
    (*place, nesting) = (new.val, nesting.max(new.nesting + 1));
    Ok(Value::nested(whole.val, nesting))
}

/// Deletes all the paths at once, so that none shifts the items that another names.
pub(super) fn delete(mut whole: Value, paths: Vec<&[Value]>) -> Answer {
    let mut by_key: BTreeMap<&Value, Vec<&[Value]>> = BTreeMap::new();
    for path in paths {
        let Some((key, rest)) = path.split_first() else { return Ok(Value::default()) };
        meter::check_nesting(path.len());
        by_key.entry(key).or_default().push(rest);
    }
    let mut gone = Vec::new();
    for (key, rests) in by_key {
        if rests.iter().any(|rest| rest.is_empty()) {
            gone.push(key);
            continue;
        }
        let inner = whole.clone().index(key)?;
        if inner.val != Val::Null {
            whole = set(whole, std::slice::from_ref(key), delete(inner, rests)?)?;
        }
    }
    remove(whole, &gone)
}

fn remove(mut whole: Value, keys: &[&Value]) -> Answer {
    let mut positions = BTreeSet::new();
    for &key in keys {
        match (&mut whole.val, &key.val) {
            (Val::Null, _) => {}
            (Val::Obj(members), Val::TStr(_)) => {
                drop(Arc::make_mut(members).shift_remove(&key.val))
            }
            (Val::Arr(items), Val::Num(_)) => {
                positions.extend(key.number().and_then(|at| position(at, items.len())));
            }
            (Val::Arr(items), _) if let Some(range) = key.as_range() => {
                positions.extend(span(range.start.as_ref()..range.end.as_ref(), items.len())?);
            }
            _ => return Err(Error::index(whole, key.clone())),
        }
    }
    if let Val::Arr(items) = &mut whole.val {
        let mut all = 0..;
        Arc::make_mut(items).retain(|_| all.next().is_some_and(|at| !positions.contains(&at)));
    }
    Ok(whole)
}
