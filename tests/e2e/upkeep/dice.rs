//! Stored dice: each face stays with what it was rolled for, at the start as at any step.

use serde_json::Value;

use crate::support::Project;
use crate::upkeep::repair::bazaar;

fn changed_paths(project: &Project) -> String {
    let run = project.json("run", 1);
    let changes = run["cases"].as_array().unwrap().iter().map(|case| &case["changes"]);
    let changes = changes.filter_map(Value::as_array).flatten();
    changes.map(|change| change["path"].as_str().unwrap()).collect()
}

/// The plays as they were stored before dice had purposes.
fn forget_purposes(project: &Project) {
    for (name, bytes) in project.files("saved-games") {
        if name.ends_with(".jsonl") {
            let text = String::from_utf8(bytes).unwrap();
            project.write(&name, text.replace(r#","rolls_for":["price"]"#, ""));
        }
    }
}

#[test]
fn an_opening_shuffle_in_another_order_deals_the_same_game() {
    let project = bazaar("dowry", "dowry+dowry-from-bob");
    assert!(!changed_paths(&project).contains("/state"));
    project.quiver("accept --all").exits(0).never_says("/state");
    project.quiver("run").exits(0);
}

#[test]
fn a_new_die_takes_no_other_s_face() {
    let project = bazaar("", "");
    project.set_engine("bazaar taunt", "[engines.game.compare]\nignore = [\"/rolls\"]");
    project.quiver("run").exits(0);
}

#[test]
fn repair_gives_faces_that_were_stored_by_order_back_to_their_dice() {
    let project = bazaar("", "");
    forget_purposes(&project);
    project.quiver("run").exits(0);
    project.set_engine("bazaar taunt", "[engines.game.compare]\nignore = [\"/rolls\"]");
    assert!(changed_paths(&project).contains("/state"));
    project.quiver("repair").exits(0).says("given back the dice").never_says("dropped");
    project.quiver("run").exits(0);
}

#[test]
fn only_a_play_with_dice_at_its_start_is_in_the_second_format() {
    for (engine, header) in [("", r#"{"quiver":1,"#), ("dowry", r#"{"quiver":2,"#)] {
        let files = bazaar(engine, engine).files("saved-games");
        let mut plays = files.iter().filter(|(name, _)| name.ends_with(".jsonl"));
        assert!(plays.all(|(_, bytes)| bytes.starts_with(header.as_bytes())), "{engine}");
    }
}
