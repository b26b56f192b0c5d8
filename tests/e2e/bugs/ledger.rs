//! `bug` and `release`, from opening a bug to shipping its fix.

use serde_json::{Value, json};

use crate::support::{CASE, Project, skirmish};

pub fn open(project: &Project, arguments: &str) -> String {
    project.json(&format!("bug new {arguments}"), 0)["id"].as_str().unwrap().to_owned()
}

fn titles(project: &Project, filters: &str) -> String {
    let listed = project.json(&format!("bug list {filters}"), 0);
    let titles =
        listed["bugs"].as_array().unwrap().iter().map(|bug| bug["title"].as_str().unwrap());
    titles.collect::<Vec<_>>().join(" ")
}

fn shown(project: &Project, id: &str, facts: &[&str]) -> Value {
    let bug = project.json(&format!("bug show {id}"), 0);
    facts.iter().map(|fact| bug[fact].clone()).collect()
}

#[test]
fn a_bug_is_opened_fixed_released_and_reopened() {
    let project = Project::faulty("declared naval-combat/search");
    let id = open(&project, "Cargo --phase Search --found-in 8.00.01 --reported 2011-03-01");
    let prefix = &id[..4];
    project.quiver(&format!("bug edit {prefix} --severity major --kind crash")).exits(0);
    project.quiver(&format!("bug close {prefix} --date 2011-03-02")).exits(0).says("next release");
    project.quiver("release add 8.00.02 --date 2011-03-03").exits(0).says("with 1 fix.");
    let facts = ["status", "phase", "severity", "fixed_in"];
    assert_eq!(
        shown(&project, prefix, &facts),
        json!(["closed", "naval-combat/search", "high", "8.00.02"])
    );

    project.quiver(&format!("bug reopen {prefix} --note Again")).exits(0);
    assert_eq!(shown(&project, prefix, &["status", "reported"]), json!(["open", "2011-03-01"]));
    project.quiver(&format!("bug show {prefix}")).says("closed as fixed").says("reopened: Again");
    let releases = json!([{"version": "8.00.02", "date": "2011-03-03", "fixes": 1}]);
    assert_eq!(project.json("release list", 0)["releases"], releases);
}

#[test]
fn the_list_filters_and_ranks() {
    let project = Project::with_config("");
    open(
        &project,
        "Cargo --phase naval/move --severity low --reported 2009-01-01 --description convoy",
    );
    open(&project, "Abort --phase naval/combat --severity critical --kind crash");
    open(&project, "Oil --phase naval-base --severity critical --reported 2010-01-01");
    let map = open(&project, "Map --reported 2011-01-01");
    project.quiver(&format!("bug close {map} --as wont-fix")).exits(0);

    for (filters, expected) in [
        ("", "Cargo Oil Abort"),
        ("--all", "Cargo Oil Map Abort"),
        ("--status closed --phase unknown", "Map"),
        ("--phase naval", "Cargo Abort"),
        ("--kind crash", "Abort"),
        ("--severity high", "Oil Abort"),
        ("--older-than 1y", "Cargo Oil"),
        ("--newer-than 30", "Abort"),
        ("CONVOY", "Cargo"),
        ("--sort severity", "Oil Abort Cargo"),
        ("--sort newest --limit 1", "Abort"),
    ] {
        assert_eq!(titles(&project, filters), expected, "{filters}");
    }
}

#[test]
fn a_duplicate_gives_its_date_and_case_to_the_original() {
    let project = skirmish();
    let first = open(&project, "First --reported 2009-01-01 --case duel");
    let second = open(&project, "Second");
    project
        .quiver(&format!("bug duplicate {first} {second}"))
        .exits(0)
        .says(&format!("duplicate of {second}"));
    let cases = json!([{"case": CASE, "failure": null}]);
    assert_eq!(shown(&project, &second, &["reported", "cases"]), json!(["2009-01-01", cases]));
    project.quiver(&format!("bug edit {second} --unlink {CASE}")).exits(0);
    assert_eq!(shown(&project, &second, &["cases"]), json!([[]]));
}

#[test]
fn a_closing_can_be_corrected() {
    let project = Project::with_config("");
    let id = open(&project, "Cargo --reported 2011-03-01");
    project.quiver(&format!("bug edit {id} --fixed-in 2")).exits(2).says("is open");
    project.quiver(&format!("bug close {id} --in 1")).exits(0);
    project.quiver(&format!("bug edit {id} --fixed-in 2 --closed 2011-03-05")).exits(0);
    assert_eq!(shown(&project, &id, &["closed", "fixed_in"]), json!(["2011-03-05", "2"]));
}

#[test]
fn mistakes_say_what_to_do_and_write_nothing() {
    let project = Project::with_config("");
    let id = open(&project, "Cargo");
    project.quiver("release add 1 --date 2011-03-03").exits(0);
    let before = project.files("reports");
    for (line, advice) in [
        ("bug show 99".to_owned(), "bug list --all"),
        ("bug new Oil --reported 3/4/2011".to_owned(), "like 2011-03-31"),
        ("bug new Oil --kind odd".to_owned(), "crash, wrong-rule, cosmetic"),
        ("bug new Oil --case nowhere".to_owned(), "no case matches"),
        (format!("bug edit {id}"), "nothing to change"),
        (format!("bug close {id} --date 2011-01-01"), "that day or a later one"),
        ("release add 1 --date 2011-03-04".to_owned(), "--replace"),
    ] {
        project.quiver(&line).exits(2).says(advice);
    }
    assert_eq!(project.files("reports"), before);
}

#[test]
fn a_damaged_file_stops_every_reader() {
    let project = Project::with_config("");
    open(&project, "Cargo");
    let name = project.files("reports").into_keys().next().unwrap();
    project.write(&name, project.read(&name) + ">>>>>>> theirs\n");
    for line in ["bug list", "bug new Oil", "report", "release list"] {
        project.quiver(line).exits(2).says("line 3: a merge conflict");
    }
}

#[test]
fn a_title_cannot_drive_the_terminal() {
    let project = Project::with_config("");
    let title = "Cargo\u{1b}[2J\u{9b}\r\n::error::lost";
    let opened = project.quiver_with(&["bug", "new", title, "--description", title], "").exits(0);
    let id = project.json("bug list", 0)["bugs"][0]["id"].as_str().unwrap().to_owned();
    let others = [
        "bug list",
        &format!("bug show {id}"),
        "report",
        "report --format md",
        "report --format json",
        "bug export --json",
    ];
    for ran in others.map(|line| project.quiver(line).exits(0)).into_iter().chain([opened]) {
        assert!(!ran.stdout.contains(['\u{1b}', '\u{9b}', '\r']), "{:?}", ran.stdout);
        assert!(ran.stdout.contains("Cargo") && !ran.stdout.contains("\n::"), "{:?}", ran.stdout);
    }
}
