//! Generates the JSON Schemas in `schemas/` from the wire types, and checks that they are current.
//!
//! After changing a type, run the test with `UPDATE_SCHEMAS=1` and read the diff.

use std::path::Path;

use schemars::{JsonSchema, Schema, schema_for};
use serde_json::Value;

use crate::wire::{Observed, Request, Save, Suggestion};
use crate::{Hello, Picture, Rejection};

/// A path such as `naval-combat/search`, or a list of its segments.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes what other languages may write")]
pub enum Phase {
    Path(String),
    Segments(Vec<String>),
}

fn schemas() -> [(&'static str, Schema); 7] {
    [
        ("request", schema_for!(Request)),
        ("hello", schema_for!(Hello)),
        ("observation", schema_for!(Observed<Value, Value>)),
        ("save", schema_for!(Save)),
        ("suggestion", schema_for!(Suggestion<Value>)),
        ("picture", schema_for!(Picture)),
        ("rejection", schema_for!(Rejection)),
    ]
}

/// Both sides ignore members they do not know, so no schema may forbid them.
fn allow_unknown_members(schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            members.remove("additionalProperties");
            members.values_mut().for_each(allow_unknown_members);
        }
        Value::Array(items) => items.iter_mut().for_each(allow_unknown_members),
        _ => {}
    }
}

#[test]
fn the_published_schemas_match_the_types() {
    for (name, schema) in schemas() {
        let mut schema = schema.to_value();
        allow_unknown_members(&mut schema);
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schemas/{name}.json"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, format!("{schema:#}\n")).unwrap();
        }
        let published: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(published, schema, "{name}.json is out of date");
    }
}
