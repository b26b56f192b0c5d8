//! An undo, a save or a setup that must be refused.

use crate::support::Project;

const START: &str = r#"{"state":0}"#;
const DRAWN: &str = r#"{"state":1}"#;
const DRAW: &str = "{\"quiver\":1}\n{\"decision\":\"draw\"}\n";
const PLAY: &str = "saved-games/game/play/a.jsonl";

fn engine(can: &str) -> Project {
    let project = Project::faulty("scripted");
    project.write("hello", format!(r#"{{"protocol":1,"can":[{can}]}}"#));
    project
}

#[test]
fn a_start_that_must_be_refused() {
    for start in [r#""save":"version 1""#, r#""setup":{"players":9}"#] {
        let project = engine(r#""save""#);
        project.write("script", r#"{"refused":"that is too old"}"#);
        project.write("old.jsonl", format!(r#"{{"quiver":1,{start},"refused":"too old"}}"#));
        project.quiver("add old.jsonl").exits(0);
        let files = project.files("saved-games");
        let play = files.iter().find(|(name, _)| name.ends_with(".jsonl")).unwrap().1;
        assert!(play.starts_with(br#"{"quiver":2"#), "release 0.2 would misread it");
        for command in ["run", "coverage", "resave old", "migrate --decision .", "split old"] {
            let ran = project.quiver(command);
            assert!(matches!(ran.code, Some(0 | 3)), "{command}: {ran:?}");
        }
        assert_eq!(project.files("saved-games"), files);
        for (reply, verdict, words) in [
            (START, "violated", "was allowed"),
            (r#"{"refused":"no such file"}"#, "violated", "does not say"),
            (r#"{"error":"too old"}"#, "crashed", "too old"),
        ] {
            project.write("script", reply);
            project.quiver("run").exits(1).says(verdict).says(words);
            project.quiver("accept --all");
            project.quiver("run").exits(1);
        }
    }
}

#[test]
fn an_undo_that_must_be_refused() {
    let project = engine(r#""undo""#);
    let answer = |undo: &str| project.write("script", [START, DRAWN, undo].join("\n"));
    answer(r#"{"refused":"the card has been seen"}"#);
    project.write("a.jsonl", format!("{DRAW}{}", r#"{"refuse_undo":true,"because":"seen"}"#));
    project.quiver("add a.jsonl").exits(0);
    assert!(project.read(PLAY).starts_with(r#"{"quiver":2"#), "release 0.2 could not read it");
    project.quiver("run").exits(0);
    for (undo, words) in [(START, "the undo was allowed"), (r#"{"refused":"no"}"#, "does not say")]
    {
        answer(undo);
        project.quiver("run").exits(1).says("violated").says(words);
    }
    project.write("hello", r#"{"protocol":1}"#);
    project.quiver("run").exits(1).says("does not list `undo`");
    project.write(PLAY, format!("{DRAW}{}", r#"{"refuse":{"undo":true}}"#));
    project.quiver("run").exits(1).says(r#"write {"refuse_undo":true}"#);
}

#[test]
fn an_engine_that_cannot_be_asked_has_not_refused() {
    let project = engine("");
    project.write("script", [START, DRAWN].join("\n"));
    project.write("old.jsonl", r#"{"quiver":1,"save":"version 1","refused":""}"#);
    project.quiver("add old.jsonl").exits(1).says("does not list `save`");
}
