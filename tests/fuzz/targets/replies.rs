//! Each line is a reply. The short cuts of parsing, storing and comparing agree with the plain ways.

#![no_main]

use quiver_replay::Json;
use quiver_replay::compare::{Choice, Rules};
use quiver_replay::json::{Reader, delta};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut reader, mut previous) = (Reader::default(), Json::Null);
    for line in text.lines() {
        let (quick, plain) = (reader.parse(line).ok(), line.parse::<Json>().ok());
        assert_eq!(quick.as_ref().map(Json::to_string), plain.as_ref().map(Json::to_string));
        let Some(value) = quick else { continue };
        serde_json::from_str::<&serde_json::value::RawValue>(line).unwrap();

        let mut patched = previous.clone();
        delta::apply(&mut patched, &delta::between(&previous, &value)).unwrap();
        assert_eq!(patched.canonical(), value.canonical());

        let [old, new] = [&previous, &value].map(|state| Json::object([("state", state.clone())]));
        let rules = Rules::default();
        assert_eq!(rules.compare(&old, &new).is_empty(), old.canonical() == new.canonical());
        assert!(
            rules.compare(&rules.merge(&previous, &value, |_| Choice::Take), &value).is_empty()
        );
        previous = value;
    }
});
