//! What `init` sets up in git, and the manual's way through a merge conflict.

use crate::support::{EXPECTED_FILE, Project, skirmish};

fn repository() -> Project {
    let project = skirmish();
    project.git("init -q -b main");
    project.quiver("init").exits(0);
    project.git("add .");
    project.git("commit -qm first");
    project
}

fn accept(project: &Project, fault: &str) {
    project.set_engine(&format!("skirmish {fault}"), "");
    project.quiver("run").exits(1);
    project.quiver("accept --all").exits(0);
}

#[test]
fn git_diff_shows_expectations_as_text() {
    let project = repository();
    accept(&project, "weaker 6");
    let diff = project.git("diff saved-games");
    let changed: Vec<_> =
        diff.lines().skip(4).filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(changed, ["+ /state/units/u2/hp = 49"]);
}

#[cfg(unix)]
#[test]
fn git_diff_takes_quiver_from_the_path_once_the_one_that_set_it_up_has_gone() {
    use std::process::Command;

    use crate::support::{QUIVER, Ran};
    let project = repository();
    project.write("it's old/quiver", "");
    std::fs::copy(QUIVER, project.path("it's old/quiver")).unwrap();
    let mut init = Command::new("sh");
    init.args(["-c", r#""it's old/quiver" init && mv "it's old" new"#]).current_dir(project.root());
    Ran::of(init, "").exits(0);
    accept(&project, "weaker 6");
    let mut diff = Command::new("sh");
    diff.args(["-c", r#"PATH="$PWD/new:$PATH" git diff saved-games"#]).current_dir(project.root());
    Ran::of(diff, "").exits(0).says("+ /state/units/u2/hp = 49");
}

#[test]
fn init_keeps_what_is_there_and_line_endings_harm_nothing() {
    let project = repository();
    project.quiver("init").exits(0);
    assert_eq!(project.git("status --porcelain"), "");
    project.write("saved-games/game/raw.sav", "one\ntwo\n");
    project.git("add .");
    let files = project.files("saved-games");
    std::fs::remove_dir_all(project.path("saved-games")).unwrap();
    project.git("-c core.autocrlf=true checkout saved-games");
    assert_eq!(project.files("saved-games"), files);
}

#[test]
fn a_conflict_in_an_expected_file_is_settled_by_taking_one_side_and_accepting() {
    let project = repository();
    for (branch, fault) in [("theirs", "weaker 6"), ("ours", "new-field")] {
        project.git(&format!("checkout -q -b {branch} main"));
        accept(&project, fault);
        project.git(&format!("commit -qm {branch} saved-games"));
    }
    let mut merge = std::process::Command::new("git");
    merge
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "merge", "theirs"])
        .current_dir(project.root());
    crate::support::Ran::of(merge, "").exits(1).says("CONFLICT");
    project.git(&format!("checkout --ours {EXPECTED_FILE}"));
    accept(&project, "new-field+weaker 6");
    project.quiver("run").exits(0);
}
