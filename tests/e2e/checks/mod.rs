//! No check passes without checking.

pub mod conditions;
pub mod coverage;
pub mod false_passes;
pub mod ignored_files;
pub mod logs;
pub mod misspelt_members;
pub mod reading;
pub mod refusals;

use crate::support::Project;

const PLAIN: [&str; 3] = [r#"{"state":0}"#, r#"{"state":1}"#, r#"{"state":2}"#];
const TWO_DECISIONS: &str = "{\"quiver\":1}\n{\"decision\":1}\n{\"decision\":2}\n";

/// The case `a`, of two decisions, recorded on an engine that gives these replies.
fn scripted(replies: [&str; 3]) -> Project {
    let project = Project::faulty("scripted");
    project.write("script", replies.join("\n"));
    project.write("a.jsonl", TWO_DECISIONS);
    project.quiver("add a.jsonl").exits(0);
    project
}

/// The names of the checks for which a command fails.
#[track_caller]
fn unchecked(project: &Project, command: &str) -> Vec<String> {
    let results = project.json(command, 1);
    let names = results["unchecked"].as_array().unwrap_or_else(|| panic!("{results}")).iter();
    names.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}
