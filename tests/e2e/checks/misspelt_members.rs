//! Replies with misspelt members, which the protocol would ignore.

use crate::support::Project;

/// A case of two decisions, recorded on an engine that gives these replies.
fn recorded(replies: [&str; 3]) -> Project {
    let project = Project::faulty("scripted");
    project.write("script", replies.join("\n"));
    project.write("a.jsonl", "{\"quiver\":1}\n{\"decision\":1}\n{\"decision\":2}\n");
    project.quiver("add a.jsonl").exits(0);
    project
}

const PLAIN: [&str; 3] = [r#"{"state":0}"#, r#"{"state":1}"#, r#"{"state":2}"#];

#[test]
fn misspelt_violations_fail_the_case() {
    let project = recorded(PLAIN);
    for member in [r#""violation":["sunk"]"#, r#""Violations":"sunk","violations":[]"#] {
        let last = format!(r#"{{"state":2,{member}}}"#);
        project.write("script", [PLAIN[0], PLAIN[1], &last].join("\n"));
        project.quiver("run").exits(1).says("violated").says("sunk");
    }
}

#[test]
fn a_near_miss_gets_a_word_even_where_the_reply_is_as_recorded() {
    let project = recorded([PLAIN[0], PLAIN[1], r#"{"state":2,"toAct":["red"],"violation":[]}"#]);
    for command in ["run", "doctor"] {
        let ran = project.quiver(command).says("writes `toAct` in an observation");
        ran.says("Did you mean `violations`?");
    }
    project.quiver("run").exits(0);
}

#[test]
fn other_unknown_members_pass_without_one() {
    let project = recorded([PLAIN[0], r#"{"state":1,"debug":1,"states":2}"#, PLAIN[2]]);
    assert_eq!(project.quiver("run").exits(0).stderr, "");
}

#[test]
fn hello_is_read_as_closely() {
    let project = recorded(PLAIN);
    project.write("hello", r#"{"protocol":1,"phase":["play"],"can":["Save"]}"#);
    project.quiver("run").exits(0).says("Did you mean `phases`?").says("`Save` in `can`");
}
