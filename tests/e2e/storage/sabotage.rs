//! Kill -9 and a full disk at every point of each writing command, a read-only folder, and two
//! writers at once. Each case and bug stays whole, and repeating the command finishes the job.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::support::{EXPECTED_FILE, PLAY_FILE, Project, Ran, duel, skirmish};

static SABOTEUR: LazyLock<PathBuf> = LazyLock::new(|| {
    let library =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("saboteur-{}.so", std::process::id()));
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o"]).arg(&library);
    compiler.args([concat!(env!("CARGO_MANIFEST_DIR"), "/e2e/storage/saboteur.c"), "-ldl"]);
    Ran::of(compiler, "").exits(0);
    library
});

/// Each case with all its files, and each bug less its random id.
type Holdings = BTreeMap<String, String>;

fn holdings(project: &Project) -> Holdings {
    // Like any command, this first finishes a write that was committed.
    let bugs = project.json("bug list --all", 0)["bugs"].take();
    let mut holdings = Holdings::new();
    for (path, bytes) in project.files("saved-games") {
        let (case, ending) = path.split_once('.').unwrap();
        let bytes = zstd::decode_all(&bytes[..]).unwrap_or(bytes);
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.lines().filter(|line| !line.starts_with("{\"checksum\""));
        let ids = bugs.as_array().unwrap().iter().map(|bug| bug["id"].as_str().unwrap());
        let text = ids.fold(lines.collect::<String>(), |text, id| text.replace(id, "ID"));
        *holdings.entry(case.to_owned()).or_default() += &format!("{ending} {text}\n");
    }
    for bug in bugs.as_array().unwrap() {
        let facts = ["status", "phase", "reported", "cases"].map(|member| bug[member].to_string());
        assert_eq!(
            holdings.insert(bug["title"].to_string(), facts.join(" ")),
            None,
            "two of {bug}"
        );
    }
    holdings
}

fn copy(project: &Project) -> Project {
    let copy = Project::empty();
    project.files(".").iter().for_each(|(path, bytes)| copy.write(path, bytes));
    copy
}

pub fn run(project: &Project, line: &str, sabotage: &str, point: usize) -> Ran {
    let mut quiver = project.command(&line.split(' ').collect::<Vec<_>>());
    quiver
        .env("LD_PRELOAD", &*SABOTEUR)
        .env("SABOTAGE", sabotage)
        .env("SABOTAGE_AT", point.to_string());
    Ran::of(quiver, "")
}

fn run_undisturbed(project: &Project, line: &str) -> Ran {
    run(project, line, "kill", 1_000_000)
}

#[track_caller]
fn check(original: &Project, line: &str) {
    let finished = copy(original);
    run_undisturbed(&finished, line).exits(0);
    let (old, new) = (holdings(original), holdings(&finished));
    assert_ne!(old, new);

    let check_whole_then_finish = |project: &Project, ran: Ran| {
        let now = holdings(project);
        for name in old.keys().chain(now.keys()) {
            assert!(
                [old.get(name), new.get(name)].contains(&now.get(name)),
                "{name} after {ran:?}"
            );
        }
        // Only `record` keeps its cases one by one.
        assert!(line.starts_with("record") || now == old || now == new, "half done: {ran:?}");
        assert!(ran.code != Some(0) || now == new, "success was claimed: {ran:?}");
        let again = run_undisturbed(project, line);
        assert!(holdings(project) == new, "after {ran:?}\nthen {again:?}");
    };
    for sabotage in ["kill", "full"] {
        let points = (1..).map_while(|point| {
            let project = copy(original);
            let ran = run(&project, line, sabotage, point);
            ran.stderr.contains("sabotaged").then(|| check_whole_then_finish(&project, ran))
        });
        let points = points.count();
        println!("{sabotage}: {points} points in `{line}`");
        assert!(points >= 3, "the saboteur saw too little of `{line}`");
    }

    let project = copy(original);
    let ran = run(&project, line, "read-only", 0).exits(2).says("ermission");
    assert!(holdings(&project) == old);
    check_whole_then_finish(&project, ran);

    let project = copy(original);
    let [first, _] = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| run_undisturbed(&project, line)))
            .map(|writer| writer.join().unwrap())
    });
    assert!(holdings(&project) == new, "two writers: {first:?}");
}

/// Cases with all three files, so that each change takes several renames.
fn cases_from_saves(fault: &str) -> Project {
    let project = Project::faulty("skirmish");
    project.quiver("record --games 1 --steps 1 --seed 1").exits(0);
    project.quiver("record --games 3 --from game --seed 1").exits(0);
    project.set_engine(&format!("skirmish {fault}"), "");
    project
}

fn crash_report() -> Project {
    let project = Project::faulty("skirmish panic 5");
    project.write("journal.jsonl", duel());
    project
}

#[test]
fn record() {
    check(&cases_from_saves(""), "record --games 4 --from movement --seed 2 -j 1");
}

#[test]
fn accept() {
    let project = cases_from_saves("extra-roll 4");
    project.quiver("run").exits(1);
    check(&project, "accept --all -j 1");
}

#[test]
fn resave() {
    check(&cases_from_saves("new-save-format"), "resave game -j 1");
}

#[test]
fn migrate_and_restore() {
    let project = crash_report();
    project.quiver("repro journal.jsonl").exits(0);
    let line = "migrate --phase movement=march --observation .state.more+=1 -j 1";
    check(&project, line);
    project.quiver(line).exits(0);
    check(&project, "restore");
}

#[test]
fn split() {
    check(&skirmish(), "split duel --steps 6");
}

#[test]
fn repro() {
    check(&crash_report(), "repro journal.jsonl --title Crash");
}

#[test]
fn bug_import() {
    let project = Project::faulty("skirmish");
    project.write("bugs.csv", "id,title,created\n1,First,2024-01-13\n2,Second,2024-02-13\n");
    check(&project, "bug import bugs.csv");
}

#[test]
fn bug_close() {
    let project = crash_report();
    let bug = project.json("repro journal.jsonl", 0)["bug"].take();
    project.set_engine("skirmish", "");
    check(&project, &format!("bug close {}", bug.as_str().unwrap()));
}

/// Kills `accept` between the moves of a case's expectations and its play.
fn half_accepted() -> Project {
    let original = skirmish();
    original.set_engine("skirmish extra-roll 4", "");
    original.quiver("run").exits(1);
    let differs = |project: &Project, file| {
        project.files("saved-games")[file] != original.files("saved-games")[file]
    };
    let mut killed = (1..100).map(|point| {
        let project = copy(&original);
        run(&project, "accept --all -j 1", "kill", point);
        project
    });
    killed.find(|it| differs(it, EXPECTED_FILE) && !differs(it, PLAY_FILE)).unwrap()
}

#[test]
fn recovery_keeps_what_was_changed_since_the_kill() {
    let killed = half_accepted();
    copy(&killed)
        .quiver("run")
        .exits(0)
        .says("Finished what was interrupted: `quiver accept --all");

    let project = copy(&killed);
    let edited = project.read(PLAY_FILE) + "{\"expect\":{\"/state/step\":12}}\n";
    project.write(PLAY_FILE, &edited);
    project.set_engine("skirmish", "");
    project.quiver("run").exits(0);
    assert_eq!(project.read(PLAY_FILE), edited);

    // As by `git restore`: the file that had moved is the old one again.
    let (project, old) = (copy(&killed), skirmish().files("saved-games"));
    project.write(EXPECTED_FILE, &old[EXPECTED_FILE]);
    project.quiver("run").exits(1);
    assert!(project.files("saved-games") == old);

    let project = copy(&killed);
    std::fs::remove_dir_all(project.path("saved-games")).unwrap();
    project.quiver("show duel").exits(2);
    assert!(project.files("saved-games").is_empty());
}

#[test]
fn a_wait_for_the_lock_is_announced_and_ctrl_c_ends_it() {
    let project = skirmish();
    let lock = std::fs::File::create(project.path(".quiver/lock")).unwrap();
    lock.lock().unwrap();
    for arguments in [["bug", "new", "Title"], ["record", "--games", "1"]] {
        let mut quiver = project.command(&arguments).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(quiver.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Waiting for another quiver")));
        Command::new("kill").args(["-INT", &quiver.id().to_string()]).status().unwrap();
        assert_eq!(quiver.wait().unwrap().code(), Some(130));
    }
}
