//! Where systems differ: processes, paths and locks. `ci/checks/windows` runs these under Wine.

use std::fs::File;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{FAULTY, Project, Ran, duel, skirmish};

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..3000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(20)), false).1)
}

/// Each process of `faulty unruly` holds this file's lock while it lives.
fn engines_have_ended(project: &Project) -> bool {
    File::open(project.path("alive")).unwrap().try_lock().is_ok()
}

#[test]
fn an_engine_that_exits_in_every_case_never_hangs_the_run() {
    let project = Project::faulty("skirmish");
    project.quiver("record --games 10 --seed 1").exits(0);
    project.set_engine("skirmish exit 2", "");
    let cases = project.json("run", 1)["cases"].take();
    assert!(cases.as_array().unwrap().iter().all(|case| case["verdict"] == "crashed"), "{cases}");
}

#[test]
fn a_grandchild_is_ended_and_hides_no_death() {
    for (fault, timeout, message) in
        [("grandchild", 2, "no reply"), ("grandchild+exit", 60, "ended")]
    {
        let project = skirmish();
        project.set_engine(&format!("unruly {fault}"), &format!("start_timeout = {timeout}"));
        project.quiver("run").exits(1).says(message);
        assert!(eventually(|| engines_have_ended(&project)));
    }
}

#[cfg(windows)]
#[test]
fn engines_end_when_quiver_is_killed() {
    let project = skirmish();
    project.set_engine("unruly grandchild", "start_timeout = 600");
    let mut quiver = project.command(&["run"]).stdout(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| project.path("sleeping").exists()));
    assert!(!engines_have_ended(&project));
    quiver.kill().and_then(|()| quiver.wait()).unwrap();
    assert!(eventually(|| engines_have_ended(&project)));
}

#[cfg(unix)]
#[test]
fn nohup_protects_a_run() {
    use std::process::Command;

    let project = skirmish();
    project.set_engine("skirmish hang 2", "step_timeout = 1");
    let mut nohup = Command::new("nohup");
    nohup.args([crate::support::QUIVER, "run"]).current_dir(project.root());
    let mut quiver = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| project.path("hanging.pid").exists()));
    Command::new("kill").args(["-HUP", &quiver.id().to_string()]).status().unwrap();
    assert_eq!(quiver.wait().unwrap().code(), Some(1));
}

/// Writes a script that runs the sound engine: a `.cmd` file on Windows, as `npx` is.
fn write_script(project: &Project, name: &str) {
    #[cfg(windows)]
    project.write(&format!("{name}.cmd"), format!("@\"{FAULTY}\" %*\r\n"));
    #[cfg(unix)]
    {
        // Through another process, since a file that this one has open for writing cannot be run.
        project.write("script", format!("#!/bin/sh\nexec '{FAULTY}' \"$@\"\n"));
        let mut install = std::process::Command::new("sh");
        install.args(["-c", "mkdir -p \"$(dirname \"$0\")\" && install script \"$0\"", name]);
        install.current_dir(project.root());
        Ran::of(install, "").exits(0);
    }
}

#[test]
fn a_script_is_found_by_its_name_on_the_path_and_by_its_path_in_the_project() {
    let project = skirmish();
    let run_with = |program: &str| {
        project
            .write("quiver.toml", format!("[engines.game]\ncommand = ['{program}', 'skirmish']"));
        let mut command = project.command(&["run"]);
        let path = std::env::var_os("PATH").unwrap();
        let folders = std::env::split_paths(&path).chain([project.path("my tools")]);
        command.env("PATH", std::env::join_paths(folders).unwrap());
        Ran::of(command, "")
    };
    write_script(&project, "my tools/launch-game");
    write_script(&project, "play-game");
    run_with("launch-game").exits(0);
    run_with("./play-game").exits(0);
    run_with("my tools/launch-game").exits(0);
    run_with("play-game").exits(2).says("write ./play-game");
}

#[test]
fn quotes_reach_the_shell_as_typed() {
    let project = Project::empty();
    project.write("my build/old", "");
    let line = r#"echo one>"my build/a b" && echo two>"my build/c d""#;
    Ran::of(quiver_system::process::shell_in(project.root(), line), "").exits(0);
    assert_eq!(
        ["a b", "c d"].map(|name| project.read(&format!("my build/{name}")).trim().to_owned()),
        ["one", "two"]
    );
}

#[test]
fn bisect_builds_with_the_systems_shell() {
    let project = skirmish();
    let copy = if cfg!(windows) { "copy /Y" } else { "cp" };
    project.git("init -q");
    project.write(".gitignore", "quiver.toml\n.quiver\n");
    let commits = ["", "", "weaker 5", "weaker 5"].map(|fault| {
        project.set_engine(&format!("skirmish {fault}"), "");
        project.write("the rules.toml", project.read("quiver.toml"));
        project.git("add .");
        project.git("commit -q --allow-empty -m change");
        project.git("rev-parse HEAD").trim().to_owned()
    });
    let build = format!(r#"{copy} "the rules.toml" "quiver.toml""#);
    let bisect = ["bisect", "duel", "--json", "--good", &commits[0], "--build", &build];
    assert_eq!(project.quiver_with(&bisect, "").exits(0).json()["commit"], commits[2]);
}

#[test]
fn cases_and_bugs_live_in_folders_with_spaces_and_other_alphabets() {
    const FOLDER: &str = "Мои игры/戦争 & paix";
    let project = Project::faulty("skirmish");
    let engine = format!("{FOLDER}/движок 1{}", std::env::consts::EXE_SUFFIX);
    project.write(&format!("{FOLDER}/Дуэль №1.jsonl"), duel());
    std::fs::hard_link(FAULTY, project.path(&engine))
        .or_else(|_| std::fs::copy(FAULTY, project.path(&engine)).map(drop))
        .unwrap();
    let set_engine = |arguments: &str| {
        let config =
            format!("[engines.'игра']\r\ncommand = ['./движок 1', 'skirmish', {arguments}]");
        project.write(&format!("{FOLDER}/quiver.toml"), config);
    };
    let quiver =
        |arguments: &[&str]| project.quiver_with(&[&["-C", FOLDER], arguments].concat(), "");

    set_engine("");
    quiver(&["add", "Дуэль №1.jsonl"]).exits(0);
    assert_eq!(
        quiver(&["run", "--json"]).exits(0).json()["cases"][0]["name"],
        "игра/movement/дуэль-1"
    );
    set_engine("'extra-roll', '4'");
    quiver(&["run", "--junit", "отчёт 1/junit.xml"]).exits(1);
    assert!(project.read(&format!("{FOLDER}/отчёт 1/junit.xml")).contains("дуэль-1"));
    quiver(&["accept", "--all"]).exits(0);
    quiver(&["run", "--junit", if cfg!(windows) { "NUL" } else { "/dev/null" }]).exits(0);

    set_engine("'panic', '3'");
    let bug = quiver(&["repro", "Дуэль №1.jsonl", "--title", "Сбой", "--json"]).exits(0).json();
    set_engine("'extra-roll', '4'");
    quiver(&["bug", "close", bug["bug"].as_str().unwrap()]).exits(0);
    quiver(&["bug", "list", "--all"]).exits(0).says("Сбой");
    quiver(&["run"]).exits(0);
}

#[test]
fn a_writer_says_that_it_waits_for_the_lock_and_goes_on_once_it_is_free() {
    use std::io::{BufRead, BufReader};

    let project = skirmish();
    let lock = File::create(project.path(".quiver/lock")).unwrap();
    lock.lock().unwrap();
    let mut record = project.command(&["record", "--games", "1"]);
    let mut record = record.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(record.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Waiting for another quiver")));
    assert_eq!(project.files("saved-games").len(), 2);
    drop(lock);
    assert!(record.wait().unwrap().success());
    assert_eq!(project.files("saved-games").len(), 4);
}

#[test]
fn a_long_log_does_not_hold_up_an_engine_and_its_end_is_kept() {
    let project = skirmish();
    project.set_engine("unruly long-log+exit", "");
    let case = project.json("run", 1)["cases"][0].take();
    assert!(case["message"].as_str().unwrap().ends_with("fatal: the last words"), "{case}");
}
