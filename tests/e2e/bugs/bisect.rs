//! `bisect`, on real repositories. A commit's rules are the faults named in its `faults` file.

#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{FAULTY, Project, QUIVER, Ran, duel};

const BUILD: &str = "! grep -q broken faults && cp faults built";
/// The cases are kept out of git, since bisect must not need them in old commits.
const ENGINE: &str = "[engines.game]\nallow = [\"ignored-by-git\"]\n";

/// A repository whose project is in `game/`, with a sound first commit tagged `good`.
fn repository() -> Project {
    let repository = Project::empty();
    let launch = format!("exec {FAULTY} skirmish $(cat built)");
    repository
        .write("game/quiver.toml", format!("{ENGINE}command = [\"sh\", \"-c\", {launch:?}]\n"));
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
    repository.write("game/quiver.toml", format!("{ENGINE}builtin = \"draughts\"\n"));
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

/// With the cases, which these repositories do not commit.
fn clone(origin: &Project, options: &str) -> Project {
    let clone = Project::empty();
    clone.git(&format!("clone -q {options} file://{} .", origin.root().display()));
    origin.files("game/saved-games").iter().for_each(|(path, bytes)| clone.write(path, bytes));
    clone
}

/// A clone of a repository in which `weaker` comes with the third of four commits after `good`.
fn check_clone(origin: &Project, options: &str, build: &str, more: &str) {
    let commits = history(origin, &["", "", "weaker 5", "weaker 5"]);
    origin.git("config uploadpack.allowFilter true");
    let clone = clone(origin, options);
    let mut bisect = command(&clone, build, &format!("duel --good {} {more}", commits[0]));
    bisect.env("GIT_ALLOW_PROTOCOL", "file");
    assert_eq!(Ran::of(bisect, "").exits(0).json()["commit"], commits[2]);
}

#[test]
fn a_partial_clone_fetches_from_its_own_remote() {
    let origin = repository();
    check_clone(&origin, "--filter=blob:none", BUILD, "");
}

#[test]
fn a_relative_submodule_is_found_beside_the_remote() {
    let (origin, maps) = (repository(), repository());
    let name = maps.root().file_name().unwrap().to_str().unwrap();
    origin.git(&format!("-c protocol.file.allow=always submodule -q add ../{name} game/maps"));
    let build = format!("git submodule update --init && test -f maps/duel.jsonl && {BUILD}");
    check_clone(&origin, "--origin upstream", &build, "");
}

#[test]
fn the_engines_own_build_is_run_at_each_commit() {
    let repository = repository();
    let commits = history(&repository, &["", "broken", "", "weaker 5", "weaker 5"]);
    let settings = repository.read("game/quiver.toml");
    repository.write("game/quiver.toml", format!("{settings}build = ['sh', '-c', {BUILD:?}]"));
    assert_eq!(repository.json("-C game bisect duel --good good", 0)["commit"], commits[3]);
}

#[test]
fn what_a_build_leaves_in_a_submodule_is_cleaned_away() {
    let (origin, maps) = (repository(), repository());
    let name = maps.root().file_name().unwrap().to_str().unwrap();
    origin.git(&format!("-c protocol.file.allow=always submodule -q add ../{name} game/maps"));
    let build =
        format!("git submodule update --init && mkdir maps/cache && touch maps/cache/a && {BUILD}");
    check_clone(&origin, "--origin upstream", &build, "");
}

#[test]
#[ignore = "needs git-lfs, which ci/checks/git-lfs installs"]
fn the_lfs_files_of_old_commits_are_fetched_from_the_remote() {
    let origin = repository();
    origin.git("lfs install --local");
    origin.git("lfs track game/faults");
    let commits = history(&origin, &["weaker 99", "weaker 98", "weaker 5", "weaker+new-field 5"]);
    assert!(origin.git("show HEAD:game/faults").contains("oid sha256"));
    let clone = clone(&origin, "");
    clone.git("lfs install --local");
    clone.git("lfs pull");
    let ends = format!("duel --good {} --bad HEAD~1", commits[0]);
    assert_eq!(Ran::of(command(&clone, BUILD, &ends), "").exits(0).json()["commit"], commits[2]);
}

#[test]
fn another_users_checkout_is_read_once_git_trusts_it() {
    let repository = repository();
    let commits = history(&repository, &["", "weaker 5"]);
    // Git's own switch for tests stands in for `chown`, everywhere but in the temporary checkout.
    let stranger = r#"#!/bin/sh
        case $PWD in */tree) ;; *) export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 ;; esac
        PATH=${PATH#*:} exec git "$@""#;
    let tools = Project::empty();
    tools.write("script", stranger);
    Command::new("install").args([tools.path("script"), tools.path("git")]).status().unwrap();
    let bisect = || {
        let mut bisect = command(&repository, BUILD, "duel --good good");
        let path = format!("{}:{}", tools.root().display(), std::env::var("PATH").unwrap());
        bisect.env("PATH", path).env("GIT_CONFIG_NOSYSTEM", "1");
        bisect.env("GIT_CONFIG_GLOBAL", tools.path("config"));
        Ran::of(bisect, "")
    };
    bisect().exits(2).says("--add safe.directory");
    let top = repository.git("rev-parse --show-toplevel");
    tools.write("config", format!("[safe]\ndirectory = {top}"));
    assert_eq!(bisect().exits(0).json()["commit"], commits[1]);
}

#[test]
fn a_shallow_clone_is_used_if_it_is_deep_enough_and_otherwise_explained() {
    let origin = repository();
    origin.git("checkout -qb next");
    check_clone(&origin, "--depth 4 --no-single-branch --branch main", BUILD, "--bad origin/next");

    let clone = clone(&origin, "--depth 1");
    Ran::of(command(&clone, BUILD, "duel --good good"), "").exits(2).says("git fetch --unshallow");
}

#[test]
fn the_repositorys_own_filters_and_tags_are_there_and_its_hooks_are_not() {
    let repository = repository();
    let commits = history(&repository, &["", "weaker 5", "weaker 5"]);
    repository.write("hooks/post-checkout", "#!/bin/sh\nexit 1\n");
    let hooks = repository.path("hooks");
    Command::new("chmod").args(["-R", "+x"]).arg(&hooks).status().unwrap();
    repository.git(&format!("config core.hooksPath {}", hooks.display()));
    repository.git("config filter.own.smudge cat");
    let build = format!("git describe --tags && git config filter.own.smudge && {BUILD}");
    let found = Ran::of(command(&repository, &build, "duel --good good"), "").exits(0).json();
    assert_eq!(found["commit"], commits[1]);
}

#[test]
fn a_build_that_asks_for_a_terminal_where_there_is_none_fails_and_says_so() {
    let repository = repository();
    commit(&repository, "weaker 5");
    let bisect = command(&repository, "read answer </dev/tty", "duel --good good");
    Ran::of(bisect, "").exits(2).says("/dev/tty");
}

#[cfg(target_os = "linux")]
#[test]
fn a_build_may_ask_for_a_password_at_the_terminal() {
    let repository = repository();
    let culprit = commit(&repository, "weaker 5");
    let build = format!("read answer </dev/tty && test $answer = sesame && {BUILD}");
    let line = format!("'{QUIVER}' -C game bisect duel --good good --build '{build}'");
    let mut terminal = Command::new("timeout");
    terminal.args(["120", "script", "--quiet", "--return", "--command", &line, "/dev/null"]);
    terminal.current_dir(repository.root()).env("SHELL", "/bin/sh");
    Ran::of(terminal, &"sesame\n".repeat(2)).exits(0).says(&culprit[..7]);
}

#[test]
fn commits_from_before_quiver_get_todays_adapter() {
    let repository = Project::empty();
    repository.git("init -q -b main");
    repository.write(".gitignore", "temporary\n");
    let commits = history(&repository, &["", "", "weaker 5", "weaker 5"]);
    repository.write("game/quiver.toml", "[engines.game]\ncommand = ['sh', 'adapter/run']\n");
    repository.write("game/adapter/run", ". adapter/helper");
    repository.write("game/adapter/helper", format!("exec {FAULTY} skirmish $(cat faults)"));
    repository.write("game/faults", "");
    repository.write("duel.jsonl", duel());
    repository.quiver("-C game add ../duel.jsonl").exits(0);
    commit(&repository, "weaker 5");
    let bisect = |more: &str| {
        Ran::of(command(&repository, "true", &format!("duel --good {} {more}", commits[0])), "")
    };
    assert_eq!(bisect("").exits(0).json()["commit"], commits[2]);

    // A commit's own adapter is used, unless today's is asked for.
    let helper = repository.read("game/adapter/helper");
    repository.write("game/adapter/helper", "exit 1");
    commit(&repository, "weaker 5");
    repository.write("game/adapter/helper", helper);
    bisect("").exits(2).says("will not launch");
    assert_eq!(bisect("--adapter adapter").exits(0).json()["commit"], commits[2]);
    bisect("--adapter adaptor").exits(2).says("holds no file");
}

#[test]
fn each_cause_is_sought_past_a_field_that_was_added_since() {
    let repository = repository();
    let faults = ["", "weaker 5", "weaker 5", "weaker+new-field 5", "weaker+new-field+panic 5"];
    let commits = history(&repository, &faults);
    let run_with = |faults: &str| {
        repository.write("game/built", faults);
        repository.json("-C game run", 1)["causes"][0]["id"].as_str().unwrap().to_owned()
    };
    let bisect =
        |more: &str| Ran::of(command(&repository, BUILD, &format!("--good good {more}")), "");
    run_with("new-field");
    repository.quiver("-C game accept --all").exits(0);

    let weaker = run_with(faults[3]);
    bisect("duel --bad HEAD~1").exits(2).says("give bisect its --cause");
    let found = bisect(&format!("--cause {weaker} --bad HEAD~1")).exits(0).json();
    assert_eq!(found["causes"][0]["cause"], weaker);
    assert_eq!(found["causes"][0]["commit"], commits[1]);
    bisect(&format!("--cause {weaker} --bad HEAD~4")).exits(2).says("does not fail as it did");
    let late = format!("--cause {weaker} --bad HEAD~1 --good HEAD~2");
    Ran::of(command(&repository, BUILD, &late), "").exits(2).says("as at the bad commit");

    let crash = run_with(faults[4]);
    let found = bisect(&format!("duel --cause {crash}")).exits(0).json();
    assert_eq!(found["causes"][0]["commit"], commits[4]);
}
