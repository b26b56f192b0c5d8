//! Conditions in `find`, in `assert` lines, and as the invariants and marks of `quiver.toml`.

use serde_json::{Value, json};

use crate::support::{CASE, PLAY_FILE, Project, Ran, duel, skirmish};

const READY: &str = include_str!("../../../docs/ready-conditions.md");

fn find(project: &Project, arguments: &[&str]) -> Ran {
    project.quiver_with(&[&["find", "--json"], arguments].concat(), "")
}

fn steps(found: Ran) -> Vec<u64> {
    let matches = found.json()["matches"].take();
    matches.as_array().unwrap().iter().filter_map(|found| found["step"].as_u64()).collect()
}

/// The code blocks of the page that are in one language.
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    READY.split("```").filter_map(move |block| Some(block.strip_prefix(language)?.trim()))
}

/// A project whose one case is the page's game.
fn example() -> Project {
    let (project, game) = (Project::faulty("scripted"), Vec::from_iter(blocks("json")));
    project.write("script", game[0]);
    project.write("example.jsonl", format!("{{\"quiver\":1}}\n{}\n", game[1]));
    project.quiver("add example.jsonl").exits(0);
    project
}

fn failure(project: &Project) -> Value {
    project.json("run", 1)["cases"][0].take()
}

#[test]
fn every_ready_condition_is_true_where_the_manual_says() {
    let (project, mut tried) = (example(), 0);
    for example in blocks("sh").flat_map(|block| block.split("\n\n")) {
        let (comment, condition) = example.split_once('\n').unwrap();
        let said = comment.rsplit(": ").next().unwrap().split(", ").map(|it| it.parse().unwrap());
        let found = find(&project, &[condition, "--all"]).exits(0);
        assert_eq!(found.stderr, "", "{condition}");
        assert_eq!(steps(found), Vec::<u64>::from_iter(said), "{condition}");
        tried += 1;
    }
    assert_eq!(tried, READY.matches("\n# ").count());
}

#[test]
fn find_launches_an_engine_only_for_its_own_marks() {
    let project = example();
    assert_eq!(steps(find(&project, &["--mark", "hit", "examp"]).exits(0)), [2]);
    find(&project, &["--mark", "hti"]).exits(1).says("the nearest mark that a case has is hit");
    let marks = "[engines.game.marks]\ndebt = '/state/gold/*<0'";
    project.write("quiver.toml", format!("[engines.game]\ncommand = ['no-such-engine']\n{marks}"));
    assert_eq!(steps(find(&project, &["/state/units/fleet/at=Athens"]).exits(0)), [1]);
    assert_eq!(steps(find(&project, &["--mark", "debt", "--all", "/result"]).exits(0)), [3]);
    find(&project, &["--mark", "hit"]).exits(2).says("will not launch");
}

#[test]
fn find_explains_why_nothing_matches() {
    let project = example();
    find(&project, &["/state/unit/*/at=Athens"]).exits(1).says("real path is /state/units/*/at");
    find(&project, &[".state.glod.red > 0"]).exits(1).says("real path is /state/gold/red");
    project.quiver("find /state/units/*/at=athens").exits(1).says(r#"such values as "Athens""#);
    find(&project, &[".state.turn >"]).exits(2).says("at character 14");
    find(&project, &[".phase + 1"]).exits(2).says("fails on every step");
    find(&project, &["/result", "no-such-case"]).exits(3);
    project.write("saved-games/game/stray.jsonl", "{\"quiver\":1}");
    find(&project, &["/result"]).exits(0).says("game/stray was not searched");
}

#[test]
fn an_assert_line_is_checked_though_the_reply_is_as_recorded() {
    let project = skirmish();
    let play = project.read(PLAY_FILE);
    let with = |condition: &str| {
        project.write(PLAY_FILE, format!("{play}{}\n", json!({ "assert": condition })))
    };
    with(r#".step == 12 and .decision.attack == "u1" and .before.state.step == 11"#);
    project.quiver("run").exits(0);
    for (condition, found) in [
        (".state.step == 11", "its left side is 12"),
        (".state.units[].hpp > 0", "its left side is null"),
        (".state.step", "it gives 12, not true or false"),
        ("/state/stpe=12", "nothing is at that path"),
    ] {
        with(condition);
        let case = failure(&project);
        assert_eq!((&case["verdict"], &case["step"]), (&json!("violated"), &json!(12)));
        assert!(case["message"].as_str().unwrap().contains(found), "{case}");
    }
    project.quiver("accept");
    project.quiver("run").exits(1);
}

#[test]
fn no_assertion_is_silently_dropped() {
    let project = Project::faulty("skirmish");
    project.write("header.jsonl", r#"{"quiver":1,"expect":{"/state/step":99}}"#);
    project.quiver("add header.jsonl").exits(1).says("an expect line does not hold");
    project.write("duel.jsonl", duel().replacen("}}", r#"},"expects":{"/state/step":99}}"#, 1));
    project.quiver("add duel.jsonl").says("Did you mean `expect`?");
    assert_ne!(project.quiver("run").code, Some(0));
}

#[test]
fn a_testers_expression_is_not_run() {
    let project = Project::faulty("skirmish");
    project.write("sent.jsonl", duel() + r#"{"assert":"false"}"#);
    let report = project.quiver("repro sent.jsonl --json").exits(1).says("never taken").json();
    let play = project.read(&format!("saved-games/{}.jsonl", report["cases"][0].as_str().unwrap()));
    assert!(!play.contains("assert"), "{play}");
}

#[test]
fn an_invariant_holds_in_every_command_and_for_cases_recorded_before_it() {
    let project = skirmish();
    let declare = |condition| {
        project.set_engine("skirmish", &format!("[engines.game.invariants]\nbrief = '{condition}'"))
    };
    declare(".before == null or .state.step == .before.state.step + 1");
    project.quiver("run").exits(0);
    project.quiver("audit").exits(0);
    declare(".state.step < 3");
    let case = failure(&project);
    assert_eq!(
        (&case["name"], &case["verdict"], &case["step"]),
        (&json!(CASE), &json!("violated"), &json!(3))
    );
    for command in ["record --games 1", "explore --decisions 50 --dry-run", "add duel.jsonl"] {
        project.quiver(command).exits(1).says("the invariant brief does not hold");
    }
    let bug = project.json("repro duel.jsonl", 0)["bug"].take();
    declare(".state.step < 300");
    let close = format!("bug close {}", bug.as_str().unwrap());
    project.quiver(&close).exits(1).says("no longer has the invariant brief=.state.step < 3");
    declare(".state.step + .phase");
    project.quiver("run").exits(1).says("it cannot be checked");
    declare("/state/units/*/hp>0");
    project.quiver("run").exits(2).says("engines.game.invariants.brief: at character 18");
}

#[test]
fn a_declared_mark_is_a_gap_until_a_case_reaches_it() {
    let project = Project::empty();
    project.set_engine("lock", "[engines.game.marks]\nhalfway = '/state/pins=3'");
    project.quiver("doctor").exits(0);
    project.quiver("coverage --require").exits(1).says("halfway");
    let added =
        project.json("explore --target halfway --decisions 5000 --seed 1", 0)["added"].take();
    let marks = project.json("coverage", 0)["marks"].take();
    assert_eq!((&marks[1]["mark"], &marks[1]["names"]), (&json!("halfway"), &added));

    let again = project.json("explore --target halfway --decisions 5000", 0);
    assert_eq!((&again["engines"][0]["decisions"], &again["reached_by"]), (&json!(0), &added));
}
