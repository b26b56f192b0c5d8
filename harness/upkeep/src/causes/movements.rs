//! How the values at each path moved, with the rare movements set apart: an accident hides among
//! intended changes to the same path.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Cause;
use super::headline::{item_of_legal, verb};
use super::names::Ids;
use quiver_replay::compare::{Change, telling_order};
use quiver_replay::outcome::Outcome;
use quiver_replay::words::{clip, reveal};
use quiver_replay::{Failure, Json};

/// Something is rare if the commonest of its sort has at least this many times its cases.
const RARE: usize = 4;
/// With more ways of moving than this, only their direction is told.
const MOST_USUAL: usize = 3;
const LONGEST_VALUE: usize = 40;

/// The changes at one path, with `*` for its ids.
#[derive(Debug)]
pub struct Moved<'a> {
    pub pattern: String,
    pub cases: usize,
    /// Whether few of the cause's cases differ here at all.
    pub is_rare: bool,
    /// The commonest first.
    pub movements: Vec<Movement<'a>>,
}

#[derive(Debug)]
pub struct Movement<'a> {
    /// Such as `6 → 7`, `fell by 1` or `added`.
    pub text: String,
    pub cases: usize,
    pub is_rare: bool,
    pub example: (&'a Outcome, &'a Failure),
}

/// A change, with the number of its case.
type Seen<'a> = (usize, &'a Change);

pub(super) fn of<'a>(cause: &Cause<'a>) -> Vec<Moved<'a>> {
    let cases: Vec<_> = cause.cases().collect();
    let mut by_path: BTreeMap<String, Vec<Seen>> = BTreeMap::new();
    for (number, (_, failure)) in cases.iter().enumerate() {
        for change in failure.shown().0 {
            let set = ["/legal", "/to_act"].into_iter().find(|set| change.path.starts_with(set));
            let pattern = set.map_or_else(|| cause.ids.pattern(&change.path), str::to_owned);
            by_path.entry(pattern).or_default().push((number, change));
        }
    }
    let most = by_path.values().map(|seen| count_cases(seen)).max().unwrap_or_default();
    let moved = |(pattern, seen): (String, Vec<Seen>)| {
        let is_rare = RARE * count_cases(&seen) <= most;
        let mut ways = ways(&seen, &cause.ids);
        // A rare path is one thing to look at, in however many ways it moves.
        if is_rare && ways.len() > 1 {
            ways = vec![(format!("{}, and otherwise", ways[0].0), seen.clone())];
        }
        let commonest = count_cases(&ways[0].1);
        let movement = |(text, seen): (String, Vec<Seen>)| Movement {
            text,
            cases: count_cases(&seen),
            is_rare: RARE * count_cases(&seen) <= commonest,
            example: cases[seen[0].0],
        };
        let (cases, movements) = (count_cases(&seen), ways.into_iter().map(movement).collect());
        Moved { pattern: reveal(&pattern), cases, is_rare, movements }
    };
    let mut paths: Vec<_> = by_path.into_iter().map(moved).collect();
    // Among the common paths, a cause comes before its consequences.
    paths.sort_by_key(|path| {
        (2 * path.cases < most, path.is_rare, telling_order(&path.pattern), Reverse(path.cases))
    });
    paths
}

/// The changes are in order of case.
fn count_cases(seen: &[Seen]) -> usize {
    seen.chunk_by(|a, b| a.0 == b.0).count()
}

/// The most exact way of telling the changes that keeps the usual ones few.
fn ways<'a>(seen: &[Seen<'a>], ids: &Ids) -> Vec<(String, Vec<Seen<'a>>)> {
    let sorted_by = |way: &dyn Fn(&Change) -> String| {
        let mut ways: BTreeMap<String, Vec<Seen>> = BTreeMap::new();
        seen.iter().for_each(|&one| ways.entry(way(one.1)).or_default().push(one));
        let mut ways: Vec<_> = ways.into_iter().collect();
        ways.sort_by_key(|(_, seen)| Reverse(count_cases(seen)));
        ways
    };
    if item_of_legal(seen[0].1).is_some() {
        let kind =
            |change: &Change| item_of_legal(change).map(|item| ids.kind(item)).unwrap_or_default();
        let mut ways = sorted_by(&|change| format!("{} {}", verb(change), kind(change)));
        ways.iter_mut().for_each(|(text, seen)| *text = such_as(seen));
        return ways;
    }
    let is_brief = |ways: &Vec<(String, Vec<Seen>)>| {
        let commonest = count_cases(&ways[0].1);
        let usual = ways.iter().filter(|(_, seen)| RARE * count_cases(seen) > commonest);
        let told: usize = usual.clone().map(|(_, seen)| seen.len()).sum();
        usual.count() <= MOST_USUAL && 4 * told >= 3 * seen.len()
    };
    let exact = [sorted_by(&exactly), sorted_by(&by_amount), sorted_by(&by_result)];
    exact.into_iter().filter(is_brief).min_by_key(Vec::len).unwrap_or_else(|| {
        let mut sizes: Vec<_> = seen.iter().filter_map(|one| Some(amount(one.1)?.abs())).collect();
        sizes.sort_by(f64::total_cmp);
        let far = sizes.get(sizes.len() / 2).map_or(f64::MAX, |median| 10.0 * median);
        let mut ways = sorted_by(&|change| match amount(change) {
            Some(amount) => format!("{} {}", direction(amount), amount.abs() > far),
            None => verb(change).to_owned(),
        });
        ways.iter_mut().for_each(|(text, seen)| *text = by_range(seen));
        ways
    })
}

fn brief(value: &Json) -> String {
    reveal(&clip(&value.canonical(), LONGEST_VALUE))
}

fn exactly(change: &Change) -> String {
    match (&change.expected, &change.actual) {
        // Two long values that begin alike would read as no change.
        (Some(old), Some(new)) if brief(old) == brief(new) => "changed".to_owned(),
        (Some(old), Some(new)) => format!("{} → {}", brief(old), brief(new)),
        (old, new) => {
            format!("{} {}", verb(change), old.iter().chain(new).map(brief).collect::<String>())
        }
    }
}

fn amount(change: &Change) -> Option<f64> {
    let (old, new) = change.expected.as_ref().zip(change.actual.as_ref())?;
    let whole = || Some(new.as_integer()?.checked_sub(old.as_integer()?)? as f64);
    // Rounded, so that 0.3 − 0.2 and 0.2 − 0.1 are one amount.
    whole().or_else(|| format!("{:.8e}", new.as_f64()? - old.as_f64()?).parse().ok())
}

fn direction(amount: f64) -> &'static str {
    if amount < 0.0 { "fell" } else { "rose" }
}

fn by_amount(change: &Change) -> String {
    amount(change)
        .map_or_else(|| exactly(change), |it| format!("{} by {}", direction(it), it.abs()))
}

fn by_result(change: &Change) -> String {
    let result = change.actual.as_ref().filter(|_| change.expected.is_some());
    result.map_or_else(|| exactly(change), |new| format!("became {}", brief(new)))
}

fn by_range(seen: &[Seen]) -> String {
    let Some(first) = amount(seen[0].1) else { return such_as(seen) };
    let sizes = || seen.iter().filter_map(|one| Some(amount(one.1)?.abs()));
    let (least, most) = (sizes().fold(f64::MAX, f64::min), sizes().fold(0.0, f64::max));
    if least == most {
        by_amount(seen[0].1)
    } else {
        format!("{} by {least} to {most}", direction(first))
    }
}

fn such_as(seen: &[Seen]) -> String {
    let (first, verb) = (exactly(seen[0].1), verb(seen[0].1));
    if seen.iter().all(|one| exactly(one.1) == first) {
        return first;
    }
    format!("{verb}, such as {}", first.strip_prefix(verb).unwrap_or(&first).trim_start())
}
