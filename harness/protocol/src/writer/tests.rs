use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

#[derive(Debug, Clone, Serialize)]
enum Shape {
    Unit,
    #[serde(rename = "new\"type")]
    Newtype(Option<Box<Shape>>),
    Tuple(i64, u8, i8, u16),
    Struct {
        #[serde(rename = "tab\t")]
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        flag: Option<bool>,
    },
    Rare(f32, f64, char, i128, u128),
    List(Vec<Shape>),
    Named(BTreeMap<String, Shape>),
    Numbered(BTreeMap<i16, Shape>),
}

fn shapes() -> impl Strategy<Value = Shape> {
    let text = || "[a-c,:\"\\\\\\x00-\\x20\\x7fé😀]{0,40}";
    let leaf = prop_oneof![
        Just(Shape::Unit),
        (-200..200i64, any::<(u8, i8, u16)>()).prop_map(|(a, (b, c, d))| Shape::Tuple(a, b, c, d)),
        (prop_oneof![text(), "[a-z, ]{0,40}"], any::<Option<bool>>())
            .prop_map(|(text, flag)| Shape::Struct { text, flag }),
        any::<(f32, f64, char, i128, u128)>()
            .prop_map(|(a, b, c, d, e)| Shape::Rare(a, b, c, d, e)),
    ];
    leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            prop::option::of(inner.clone()).prop_map(|it| Shape::Newtype(it.map(Box::new))),
            prop::collection::vec(inner.clone(), 0..4).prop_map(Shape::List),
            prop::collection::btree_map(text(), inner.clone(), 0..4).prop_map(Shape::Named),
            prop::collection::btree_map(any::<i16>(), inner, 0..4).prop_map(Shape::Numbered),
        ]
    })
}

/// Either both fail, or both write the same.
#[track_caller]
fn check(value: impl Serialize) {
    let mut ours = Vec::new();
    let ours = super::append(&mut ours, &value).map(|()| String::from_utf8(ours).unwrap());
    assert_eq!(ours.ok(), serde_json::to_string(&value).ok());
}

struct Keyed<K>(K);

impl<K: Serialize> Serialize for Keyed<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(&self.0, 1)])
    }
}

#[test]
fn each_character_alone_in_plain_text() {
    for character in '\0'..='\u{100}' {
        for plain in [0, 7, 40] {
            check(format!("{}{character}", "a".repeat(plain)));
        }
    }
}

#[test]
fn every_small_integer() {
    check(Vec::from_iter(-300..=300));
}

#[test]
fn nan_and_infinity_are_errors_and_not_null() {
    let doubles = [f64::NAN, f64::INFINITY].map(|it| super::append(&mut Vec::new(), &[it]));
    for written in doubles.into_iter().chain([super::append(&mut Vec::new(), &f32::NEG_INFINITY)]) {
        assert!(written.unwrap_err().to_string().contains("is not a JSON number"));
    }
}

#[test]
fn every_kind_of_key() {
    check((Keyed(true), Keyed(false), Keyed(-1.5), Keyed('"'), Keyed(Shape::Unit)));
    check((Keyed(u128::MAX), Keyed(Some(7)), Keyed(Ipv4Addr::LOCALHOST)));
    check(Keyed(format_args!("{:?}", "quoted")));
    check(Keyed(()));
    check(Keyed(f64::NAN));
    check(Keyed([1, 2]));
    check(Keyed(Shape::List(vec![])));
}

#[test]
fn structs_without_names_or_fields() {
    #[derive(Serialize)]
    struct Nothing;
    #[derive(Serialize)]
    struct Empty {}
    #[derive(Serialize)]
    struct Newtype(u64);
    #[derive(Serialize)]
    struct Pair(u64, &'static str);
    check((Nothing, Empty {}, Newtype(u64::MAX), Pair(100, ","), [0; 0], c"bytes"));
}

#[test]
fn raw_json_stays_as_it_is() {
    let raw = || RawValue::from_string(r#"{"a": [1e3, "\","]}"#.into()).unwrap();
    check(raw());
    check((1, raw(), [raw()]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_writes_what_serde_json_writes(shape in shapes()) {
        check(shape);
    }
}
