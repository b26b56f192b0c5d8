//! Branches that change the ledger merge in real git, with no configuration.

use std::process::Command;

use quiver_tracker::*;

use crate::support::*;

fn git(project: &Project, arguments: &str) {
    let output = Command::new("git")
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"])
        .args(arguments.split(' '))
        .env("GIT_CONFIG_GLOBAL", project.path().join("no-configuration"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .current_dir(project.path())
        .output()
        .expect("git is installed");
    assert!(output.status.success(), "git {arguments}: {output:?}");
}

/// Makes each change on a branch of its own, and merges the two.
fn merge(project: &Project, ours: impl FnOnce(), theirs: impl FnOnce()) -> Ledger {
    let commit = |message: &str| {
        git(project, "add --all");
        git(project, &format!("commit --allow-empty --message {message}"));
    };
    git(project, "init --initial-branch ours");
    commit("base");
    git(project, "branch theirs");
    ours();
    commit("ours");
    git(project, "checkout theirs");
    theirs();
    commit("theirs");
    git(project, "merge --no-edit ours");
    project.ledger()
}

#[test]
fn bugs_events_and_releases_from_both_branches_survive() {
    let project = Project::new();
    let id = project.open("Cargo", "2011-01-01");
    let work = |version: &str, date: &str, details: Details| {
        project.open("The same title", "2011-02-01");
        project.change(|writer| writer.edit(id, details));
        project.change(|writer| writer.link(id, crate::support::link(version, None)));
        project.change(|writer| writer.add_release(version, on(date)));
        project.fix(id, date);
    };
    let ledger = merge(
        &project,
        || work("9", "2011-03-05", Details::titled("Cargo is lost")),
        || work("10", "2011-03-02", Details { kind: Some(Kind::Crash), ..Details::default() }),
    );

    let bug = ledger.get(id).unwrap();
    assert_eq!(ledger.bugs().len(), 3);
    assert_eq!(
        (bug.title.as_str(), bug.kind, bug.cases.len()),
        ("Cargo is lost", Some(Kind::Crash), 2)
    );
    assert_eq!((bug.status_changes.len(), bug.closed_on()), (1, on("2011-03-02")));
    let versions: Vec<_> = ledger.releases().all().iter().map(|release| &release.version).collect();
    assert_eq!(versions, ["10", "9"]);
}

#[test]
fn changes_of_status_interleave_by_date() {
    let project = Project::new();
    let id = project.open("Cargo", "2011-01-01");
    let ours = || {
        project.fix(id, "2011-03-01");
        project.change(|writer| writer.reopen(id, None, on("2011-03-10")));
    };
    let theirs = || {
        for title in ["One", "Two", "Three"] {
            project.change(|writer| writer.edit(id, Details::titled(title)));
        }
        project.fix(id, "2011-03-05");
    };
    assert!(merge(&project, ours, theirs).get(id).unwrap().is_open());
}

#[test]
fn bugs_that_duplicate_each_other_leave_one_open() {
    let project = Project::new();
    let [one, other] = ["2010-01-01", "2011-01-01"].map(|date| project.open("Cargo", date));
    let ledger = merge(
        &project,
        || project.change(|writer| writer.duplicate(one, other)),
        || project.change(|writer| writer.duplicate(other, one)),
    );
    let open: Vec<_> = ledger.bugs().filter(|bug| bug.is_open()).map(|bug| bug.reported).collect();
    assert_eq!(open, [on("2010-01-01")]);
}

#[test]
fn importing_on_both_branches_gives_the_same_bugs() {
    let file = "id,title,reported,closed\n7,Cargo,2024-01-01,2024-02-01\n8,Abort,2024-01-02,\n";
    let later = format!("{file}9,Oil,2024-03-01,\n");
    for theirs in [file, &later] {
        let (project, alone) = (Project::new(), Project::new());
        let merged =
            merge(&project, || drop(project.import(file)), || drop(project.import(theirs)));
        alone.import(theirs);
        assert_eq!(merged, alone.ledger());
    }
}
