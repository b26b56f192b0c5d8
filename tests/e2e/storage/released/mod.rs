//! The commands of release 0.1 still give the exit codes and the JSON that it gave.
//!
//! `commands.jsonl` is one sitting at the released project, with what that release printed. Never
//! edit it to suit a change. Members may be added to the output, and text for people may change.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::support::{FAULTY, Project, Ran};

/// Stands for text that is for people, or that differs from one day or run to the next.
const ANY_TEXT: &str = "<text>";
const ANY_NUMBER: &str = "<number>";

#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    /// Changes the game, by replacing text in `quiver.toml`.
    Edit {
        replace: String,
        with: String,
    },
    Command {
        quiver: Vec<String>,
        exit: i32,
        json: Value,
    },
}

/// The changelog has the upgrade step for each: groups have given way to causes, and a rewrite's
/// summary counts changes where they are born.
fn is_withdrawn(path: &str, name: &str) -> bool {
    matches!(name, "group" | "groups")
        || path.contains("/changes/") && matches!(name, "cause" | "values")
}

#[track_caller]
fn assert_keeps(released: &Value, now: &Value, path: &str) {
    match (released, now) {
        (Value::String(any), Value::String(_)) if any == ANY_TEXT => {}
        (Value::String(any), Value::Number(_)) if any == ANY_NUMBER => {}
        (Value::Object(released), Value::Object(now)) => {
            for (name, value) in released.iter().filter(|(name, _)| !is_withdrawn(path, name)) {
                let kept = now.get(name).unwrap_or_else(|| panic!("{path}/{name} is gone"));
                assert_keeps(value, kept, &format!("{path}/{name}"));
            }
        }
        // Every audit runs now, so more of them are counted.
        (Value::Array(released), Value::Array(now)) if path.ends_with("/tallies") => {
            for tally in released {
                let kept = now.iter().find(|it| it["check"] == tally["check"]);
                assert_keeps(tally, kept.unwrap_or(&Value::Null), &format!("{path}/*"));
            }
        }
        (Value::Array(released), Value::Array(now)) if released.len() == now.len() => {
            for (at, (value, kept)) in released.iter().zip(now).enumerate() {
                assert_keeps(value, kept, &format!("{path}/{at}"));
            }
        }
        _ => assert_eq!(released, now, "at {path}"),
    }
}

#[test]
fn exit_codes_and_json_are_kept() {
    let project = Project::released();
    for line in include_str!("commands.jsonl").lines() {
        match serde_json::from_str(line).unwrap() {
            Line::Edit { replace, with } => {
                project.write("quiver.toml", project.read("quiver.toml").replace(&replace, &with));
            }
            Line::Command { quiver, exit, json } => {
                let mut command = project.command(&["--json"]);
                command.args(&quiver).env("PATH", Path::new(FAULTY).parent().unwrap());
                let now = Ran::of(command, "").exits(exit).json();
                assert_keeps(&json, &now, &format!("`{}` ", quiver.join(" ")));
            }
        }
    }
}
