//! `bisect`, on real repositories. A commit's rules are the faults named in its `faults` file.

#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{FAULTY, Project, QUIVER, Ran, duel};

const BUILD: &str = "! grep -q broken faults && cp faults built";

/// A repository whose project is in `game/`, with a sound first commit tagged `good`.
fn repository() -> Project {
    let repository = Project::empty();
    let launch = format!("exec {FAULTY} skirmish $(cat built)");
    repository.write(
        "game/quiver.toml",
        format!("[engines.game]\ncommand = [\"sh\", \"-c\", {launch:?}]\n"),
    );
    repository.write("game/built", "");
    repository.write(".gitignore", "built\nsaved-games\ntemporary\n");
    repository.write("duel.jsonl", duel());
    repository.quiver("-C game add ../duel.jsonl").exits(0);
    repository.git("init -q -b main");
    commit(&repository, "");
    repository.git("tag good");
    repository
}

fn commit(repository: &Project, faults: &str) -> String {
    repository.write("game/faults", faults);
    repository.git("add .");
    repository.git("commit -q --allow-empty -m change");
    repository.git("rev-parse HEAD").trim().to_owned()
}

fn history(repository: &Project, faults: &[&str]) -> Vec<String> {
    faults.iter().map(|faults| commit(repository, faults)).collect()
}

fn command(repository: &Project, build: &str, more: &str) -> Command {
    let mut command = repository.command(&["-C", "game", "bisect", "--json", "--build", build]);
    std::fs::create_dir_all(repository.path("temporary")).unwrap();
    command.args(more.split_whitespace()).env("TMPDIR", repository.path("temporary"));
    command
}

fn bisect(repository: &Project, code: i32) -> Value {
    Ran::of(command(repository, BUILD, "duel --good good"), "").exits(code).json()
}

fn left_behind(repository: &Project) -> usize {
    std::fs::read_dir(repository.path("temporary")).unwrap().count()
}

#[test]
fn it_finds_the_commit_past_those_it_must_skip_and_touches_nothing() {
    let repository = repository();
    let mut faults = vec!["", "broken", "panic 2", "broken", "broken", "weaker 2", ""];
    faults.extend(["weaker 5", "broken", "weaker 5"]);
    let commits = history(&repository, &faults);
    repository.write("game/faults", "staged");
    repository.git("add .");
    repository.write("game/faults", "dirty");
    let before = repository.files(".");

    let found = bisect(&repository, 0);
    assert_eq!(found["commit"], commits[7]);
    assert_ne!(found["skipped"], json!([]));
    assert!(repository.files(".") == before && left_behind(&repository) == 0);
}

#[test]
fn skips_beside_the_culprit_leave_candidates() {
    let repository = repository();
    let commits = history(&repository, &["", "panic 2", "broken", "weaker 5", "weaker 5"]);
    let found = bisect(&repository, 1);
    let mut candidates: Vec<String> = serde_json::from_value(found["candidates"].clone()).unwrap();
    candidates.sort_by_key(|candidate| commits.iter().position(|commit| commit == candidate));
    assert_eq!((&found["commit"], &candidates[..]), (&Value::Null, &commits[1..4]));
}

#[test]
fn the_culprit_may_be_on_a_merged_branch_and_todays_rules_apply() {
    let repository = repository();
    repository.git("checkout -qb side");
    let side = history(&repository, &["timestamp", "timestamp+weaker 5", "timestamp+weaker 5"]);
    repository.git("checkout -q main");
    repository.write("unrelated", "");
    history(&repository, &["", "", ""]);
    repository.git("merge -q --no-edit side");
    let config = repository.read("game/quiver.toml");
    repository.write("game/quiver.toml", config + "compare.ignore = [\"/state/time\"]\n");
    assert_eq!(bisect(&repository, 0)["commit"], side[1]);
}

#[test]
fn a_crash_is_sought_whatever_else_has_changed() {
    let repository = repository();
    let commits = history(&repository, &["new-field", "new-field", "panic 4", "panic 4"]);
    assert_eq!(bisect(&repository, 0)["commit"], commits[2]);
}

#[test]
fn both_ends_are_verified() {
    let repository = repository();
    history(&repository, &["", "weaker 5", "weaker 5"]);
    for (build, ends, complaint) in [
        (BUILD, "--good HEAD~1", "does not pass at the good commit"),
        (BUILD, "--good good --bad HEAD~2", "passes at the bad commit"),
        (BUILD, "--good HEAD --bad good", "is not older"),
        (BUILD, "--good v9", "is no commit here"),
        ("echo no compiler; false", "--good good", "no compiler"),
    ] {
        Ran::of(command(&repository, build, &format!("duel {ends}")), "").exits(2).says(complaint);
    }
    assert_eq!(left_behind(&repository), 0);
}

#[test]
fn a_bundled_engine_is_run_from_each_commits_own_build() {
    let repository = repository();
    repository.write("game/quiver.toml", "[engines.game]\nbuiltin = \"draughts\"\n");
    repository.quiver("-C game record --games 1 --steps 30 --seed 1").exits(0);
    let commits =
        history(&repository, &["draughts", "draughts", "draughts-casual", "draughts-casual"]);
    let ends = format!("game- --good {}", commits[0]);
    Ran::of(command(&repository, "true", &ends), "").exits(2).says("only today's rules");

    let build = format!(
        "mkdir -p target/debug && printf '#!/bin/sh\\nexec {QUIVER} $1 %s' $(cat faults) > target/debug/quiver && chmod +x target/debug/quiver"
    );
    assert_eq!(
        Ran::of(command(&repository, &build, &ends), "").exits(0).json()["commit"],
        commits[2]
    );
}

#[test]
fn ctrl_c_ends_the_build_and_removes_the_work_tree() {
    let repository = repository();
    commit(&repository, "weaker 5");
    let mark = repository.path("building");
    let build = format!("echo $$ > {0}.new; mv {0}.new {0}; sleep 600", mark.display());
    let mut command = command(&repository, &build, "duel --good good");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !mark.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let signal =
        |line: String| Command::new("sh").args(["-c", &line]).output().unwrap().status.success();
    assert!(signal(format!("kill -INT {}", child.id())));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!signal(format!("kill -0 {}", repository.read("building"))));
    assert_eq!(left_behind(&repository), 0);
}
