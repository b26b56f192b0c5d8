//! `export` and `debug`. `ci/checks/languages` drives real debuggers through a terminal.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{FAULTY, PLAY_FILE, Project, Ran, skirmish};

fn saved_step(project: &Project) -> Value {
    serde_json::from_str::<Value>(&project.read("out.sav")).unwrap()["step"].clone()
}

/// What the engine says to a file of requests, when that is all it is given.
fn last_reply(project: &Project, engine: &[&str], requests: &str) -> Value {
    let mut command = Command::new(FAULTY);
    command.args(engine).env("QUIVER_REQUESTS", project.path(requests));
    let replies = Ran::of(command, "").exits(0).stdout;
    serde_json::from_str(replies.lines().last().unwrap().trim_start_matches("@quiver ")).unwrap()
}

#[test]
fn a_save_and_the_requests_both_give_the_position_expected_at_the_step() {
    let project = skirmish();
    project.quiver("export duel --step 4 --save out.sav --requests out.jsonl").exits(0);
    let expected = &project.json("show duel --step 4", 0)["observation"]["state"];
    assert_eq!(&last_reply(&project, &["skirmish"], "out.jsonl")["state"], expected);
    assert!(project.read("out.jsonl").contains(r#""rolls":["#));

    project.set_engine("skirmish files", "");
    project.quiver("export out.sav --requests loaded.jsonl").exits(0).says("loaded.jsonl.sav");
    assert_eq!(&last_reply(&project, &["skirmish", "files"], "loaded.jsonl")["state"], expected);
}

#[test]
fn the_default_step_is_the_first_wrong_one_that_can_be_saved_or_else_the_last() {
    let project = skirmish();
    for (engine, step, saved) in
        [("skirmish", 12, 12), ("skirmish weaker 5", 5, 5), ("skirmish panic 5", 5, 4)]
    {
        project.set_engine(engine, "");
        let exported = project.json("export duel --save out.sav --requests out.jsonl", 0);
        assert_eq!((&exported["step"], saved_step(&project)), (&json!(step), json!(saved)));
        assert_eq!(project.read("out.jsonl").lines().count(), 2 + step);
    }
}

#[test]
fn nothing_is_written_in_a_dry_run_or_for_a_step_out_of_reach() {
    let project = skirmish();
    project.set_engine("skirmish panic 5", "");
    project.quiver("export duel --save out.sav --dry-run").exits(0).says("Would write");
    project.quiver("export duel --step 13 --save out.sav").exits(2).says("from 0 to 12");
    project.quiver("export duel --save out.sav --requests out.sav").exits(2).says("one file");
    project.quiver("export duel").exits(2).says("--save");
    let ran = project.quiver("export duel --step 7 --save out.sav").exits(2);
    ran.says("stops at step 5").says("The last step that can be saved is 4");
    project.set_engine("scripted", "");
    project.quiver("export duel --step 0 --save out.sav").exits(2).says("cannot save");
    assert!(!project.path("out.sav").exists());
}

#[test]
fn export_replaces_neither_a_case_nor_the_file_that_it_reads() {
    let project = skirmish();
    let before = (project.read("duel.jsonl"), project.files("saved-games"));
    project.quiver("export duel.jsonl --requests ./duel.jsonl").exits(2).says("another name");
    project.quiver(&format!("export duel --save {PLAY_FILE}")).exits(2).says("another name");
    assert_eq!((project.read("duel.jsonl"), project.files("saved-games")), before);
}

#[test]
fn debug_waits_before_the_first_wrong_step_and_says_how_it_went() {
    let project = skirmish();
    project.set_engine("skirmish panic 5", "");
    let ran = project.quiver("debug duel --json").exits(0);
    let ran = ran.says(r#"Stopping before step 5: {"move":"u1"}"#).says("is waiting before step 5");
    let ended = ran.json();
    assert_eq!((&ended["step"], &ended["rejected"]["step"]), (&json!(5), &json!(5)));
    assert!(ended["rejected"]["error"].as_str().unwrap().contains("no route"));

    project.quiver("debug duel --step 0").exits(0).says("before step 0").says("played step 0");
    project.quiver("debug duel --step 9").exits(0).says("failed at step 5");
    project.set_engine("skirmish exit 5", "");
    project.quiver("debug duel").exits(0).says("ended before step 5 was played");
    project.set_engine("skirmish", "");
    let ran = project.quiver("debug duel").exits(0).says("Nothing is wrong").says("played step 12");
    assert!(!ran.stderr.contains("is waiting"));
}

#[test]
fn debug_stops_before_the_decision_of_a_refuse_line() {
    let project = skirmish();
    let mut lines: Vec<_> = project.read(PLAY_FILE).lines().map(str::to_owned).collect();
    lines.insert(3, r#"{"refuse":{"retreat":"u1"}}"#.into());
    project.write(PLAY_FILE, lines.join("\n") + "\n");
    project.set_engine("skirmish loosened 2", "");
    project.quiver("debug duel").exits(0).says(r#"before step 3: {"retreat":"u1"}"#);
}

#[test]
fn debug_runs_another_command_and_names_an_engine_that_it_cannot_drive() {
    let project = skirmish();
    let other = ["debug", "duel", "--step", "3", "--", FAULTY, "skirmish", "tightened", "2"];
    project.quiver_with(&other, "").exits(0).says("refused step 3");
    project
        .quiver("debug duel -- no-such-debugger")
        .exits(2)
        .says("cannot run \"no-such-debugger\"");
    project.set_engine("scripted", "");
    project.quiver("debug duel --step 1").exits(2).says("QUIVER_REQUESTS");
}

#[test]
fn a_file_of_requests_left_in_the_environment_cannot_make_a_run_pass() {
    let project = skirmish();
    project.quiver("export duel --requests out.jsonl").exits(0);
    project.write("other.jsonl", "{\"quiver\":1}\n{\"decision\":{\"attack\":\"u1\"}}\n");
    let mut add = project.command(&["add", "other.jsonl"]);
    add.env("QUIVER_REQUESTS", project.path("out.jsonl"));
    Ran::of(add, "").exits(1).says("not allowed in this phase");
}
