//! Members of replies and of plays that would be ignored, and so check nothing.

use super::{PLAIN, scripted, unchecked};

#[test]
fn misspelt_violations_fail_the_case() {
    let project = scripted(PLAIN);
    for member in [r#""violation":["sunk"]"#, r#""Violations":"sunk","violations":[]"#] {
        let last = format!(r#"{{"state":2,{member}}}"#);
        project.write("script", [PLAIN[0], PLAIN[1], &last].join("\n"));
        project.quiver("run").exits(1).says("violated").says("sunk");
    }
}

#[test]
fn a_member_that_is_not_compared_fails_until_it_is_allowed() {
    for (member, advice) in
        [("toAct", "Did you mean `to_act`?"), ("winner", "Move it into `state`")]
    {
        let project = scripted(PLAIN);
        let last = format!(r#"{{"state":2,"{member}":["red"]}}"#);
        project.write("script", [PLAIN[0], PLAIN[1], &last].join("\n"));
        for command in ["run", "doctor", "add --replace saved-games/game/play/a.jsonl", "coverage"]
        {
            project.quiver(command).exits(1).says(&format!("writes `{member}`")).says(advice);
        }
        assert_eq!(unchecked(&project, "run"), [member], "even where the reply is as recorded");
        project.set_engine("scripted", &format!("allow = [{member:?}]"));
        assert_eq!(project.quiver("run").exits(0).stderr, "");
    }
}

#[test]
fn hello_is_read_as_closely() {
    let project = scripted(PLAIN);
    project.write("hello", r#"{"protocol":1,"phase":["play"],"can":["Save"],"author":"me"}"#);
    assert_eq!(unchecked(&project, "run"), ["Save", "phase"]);
}

#[test]
fn a_misspelt_assertion_makes_its_case_invalid() {
    let project = scripted(PLAIN);
    for (line, name, advice) in [
        (r#"{"decision":2,"expects":{"/state":9}}"#, "expects", "Did you mean `expect`?"),
        (r#"{"decision":2,"assert":".state =="}"#, "assert", "has a mistake"),
    ] {
        let play = format!("{{\"quiver\":1}}\n{{\"decision\":1}}\n{line}\n");
        project.write("saved-games/game/play/a.jsonl", play);
        project.set_engine("scripted", "");
        project.quiver("run").exits(1).says("invalid").says(advice);
        project.set_engine("scripted", &format!("allow = [{name:?}]"));
        project.quiver("run").exits(0);
    }
}
