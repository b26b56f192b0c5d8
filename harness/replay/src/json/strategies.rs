//! Values for property tests. The alphabets are tiny so that near misses are common.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::Json;

pub fn json(text: &str) -> Json {
    text.parse().unwrap()
}

pub fn seeded() -> Config {
    Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn value() -> impl Strategy<Value = Json> {
    const SCALARS: &[&str] = &[
        "null",
        "true",
        "0",
        "1",
        "1.0",
        "12",
        "1.5",
        "18446744073709551615",
        "18446744073709551614",
        r#""""#,
        r#""a""#,
        r#""1""#,
        r#""é\n\"""#,
    ];
    select(SCALARS).prop_map(json).prop_recursive(4, 32, 4, |inner| {
        let member = (select(&["a", "b", "id", "u1", "a/b"]), inner.clone());
        prop_oneof![
            vec(inner, 0..4).prop_map(Json::array),
            vec(member, 0..4).prop_map(|members| {
                let mut seen = BTreeSet::new();
                Json::object(members.into_iter().filter(|(name, _)| seen.insert(*name)))
            }),
        ]
    })
}

/// A value, then versions of it with one part replaced each time.
pub fn series() -> impl Strategy<Value = Vec<Json>> {
    let first =
        vec(value(), 3).prop_map(|parts| Json::object(["a", "b", "id"].into_iter().zip(parts)));
    (first, vec((vec(any::<Index>(), 1..5), value()), 1..6)).prop_map(|(mut current, edits)| {
        let mut series = vec![current.clone()];
        for (path, part) in edits {
            replace(&mut current, &path, part);
            series.push(current.clone());
        }
        series
    })
}

pub fn similar_pair() -> impl Strategy<Value = (Json, Json)> {
    series().prop_map(|series| (series[0].clone(), series[series.len() - 1].clone()))
}

fn replace(value: &mut Json, path: &[Index], part: Json) {
    let children = match value {
        Json::Array(items) if !items.is_empty() && !path.is_empty() => items,
        Json::Object(object) if !object.is_empty() && !path.is_empty() => &mut object.values,
        _ => return *value = part,
    };
    replace(path[0].get_mut(Arc::make_mut(children)), &path[1..], part);
}
