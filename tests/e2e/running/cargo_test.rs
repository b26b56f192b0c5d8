//! A Rust game's corpus under `cargo test` and cargo-nextest.

use std::process::Command;

use crate::support::{Project, Ran};

fn tests(project: &Project, arguments: &[&str]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_corpus-tests"));
    command.args(arguments).current_dir(project.root());
    Ran::of(command, "")
}

fn recorded_with(builtin: &str) -> Project {
    let project = Project::with_config(&format!("[engines.game]\nbuiltin = '{builtin}'"));
    tests(&project, &[]).exits(1).says("has no cases");
    project.quiver("record --games 2 --seed 1 --steps 40").exits(0);
    project
}

#[test]
fn each_case_is_a_test_that_nextest_can_list_and_run() {
    let project = recorded_with("draughts-casual");
    tests(&project, &["--no-capture"]).exits(0).says("ok. 2 passed");
    let listed = tests(&project, &["--list", "--format", "terse"]).exits(0).stdout;
    let name = listed.lines().next().unwrap().strip_suffix(": test").unwrap();
    tests(&project, &[name, "--exact", "--nocapture"]).exits(0).says("ok. 1 passed");
}

#[test]
fn the_game_under_test_is_the_one_compiled_in_and_known_bugs_are_ignored() {
    let project = recorded_with("draughts");
    tests(&project, &[]).exits(101).says("2 failed").says("/legal: added");

    project.write("quiver.toml", "[engines.game]\nbuiltin = 'draughts-casual'");
    let case = project.json("run", 1)["cases"][0]["name"].take();
    project.quiver(&format!("bug new Loose --case {}", case.as_str().unwrap())).exits(0);
    tests(&project, &[]).exits(101).says("1 failed; 1 ignored");
}
