//! A project that an earlier release wrote opens whole, and nothing in it changes.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{FAULTY, Project, Ran};

/// Its `quiver.toml` names the engine `faulty` by that bare name.
fn quiver(project: &Project, line: &str) -> Ran {
    let mut quiver = project.command(&line.split(' ').chain(["--json"]).collect::<Vec<_>>());
    quiver.env("PATH", Path::new(FAULTY).parent().unwrap());
    Ran::of(quiver, "")
}

#[track_caller]
fn json(project: &Project, line: &str) -> Value {
    quiver(project, line).exits(0).json()
}

#[test]
fn release_0_1() {
    let project = Project::released();
    let stored = || ["saved-games", "reports"].map(|folder| project.files(folder));
    let before = stored();

    let run = json(&project, "run");
    assert_eq!(
        (&run["verdicts"], &run["compared"]),
        (&json!({"passed": 9, "known": 2}), &json!(40))
    );

    let bugs = json(&project, "bug list --all")["bugs"].take();
    let facts = |bug: &Value| format!("{} {} {}", bug["status"], bug["reported"], bug["title"]);
    let mut bugs: Vec<_> = bugs.as_array().unwrap().iter().map(facts).collect();
    bugs.sort();
    assert_eq!(
        bugs,
        [
            r#""closed" "2026-12-01" "A unit stands in the sea""#,
            r#""open" "2023-11-28" "=2 convoys counted as 1""#,
            r#""open" "2026-12-02" "No route for a unit""#
        ]
    );

    let report = json(&project, "report --from 2026-12-01 --to 2026-12-25");
    assert_eq!([&report["open"], &report["fixed"], &report["releases"][0]["fixes"]], [2, 1, 1]);

    // The same crash must still have the signature that the ledger holds.
    assert_eq!(json(&project, "repro crash.jsonl")["duplicate"], true);
    assert_eq!(stored(), before);
}

#[test]
fn release_0_2() {
    let project = Project::written_by("0.2");
    let stored = || ["saved-games", "reports"].map(|folder| project.files(folder));
    let before = stored();
    assert_eq!(json(&project, "run")["verdicts"], json!({"passed": 9, "known": 8}));
    assert_eq!(json(&project, "bug list --all")["bugs"].as_array().unwrap().len(), 8);
    let report = json(&project, "report --from 2026-12-01 --to 2026-12-31");
    assert_eq!([&report["open"], &report["fixed"]], [5, 1]);
    for line in [
        "coverage",
        "show shop",
        "find /phase=north",
        "bug show kytn8eby",
        "bug export",
        "migrate --phase north=up --dry-run",
    ] {
        json(&project, line);
    }
    assert_eq!(stored(), before);
}

#[test]
fn the_bugs_of_release_0_2_are_guarded_carried_and_closed() {
    let project = Project::written_by("0.2");
    let verdicts =
        |code| quiver(&project, "run --engine fickle").exits(code).json()["verdicts"].take();
    quiver(&project, "add --replace shop").exits(2).says("open bug kytn8eby");
    project.write("faults", "gold crash sea lossy hp");
    quiver(&project, "add --replace wound").exits(2).says("fixed bug hjc0eb3c");

    project.write("faults", "gold crash sea lossy renamed");
    json(&project, "migrate --engine fickle --rename /state/hp=health");
    assert_eq!(verdicts(0), json!({"passed": 3, "known": 8}));
    let bugs = ["kytn8eby", "gyf96665", "qeetvqzv", "kn4j6cnz"];
    bugs.iter().for_each(|bug| drop(quiver(&project, &format!("bug close {bug}")).exits(1)));
    project.write("faults", "renamed");
    bugs.iter()
        .for_each(|bug| assert_eq!(json(&project, &format!("bug close {bug}"))["verified"], true));
    // Two cases were recorded while gold was wrong, before their own bugs showed.
    assert_eq!(verdicts(1), json!({"passed": 8, "diverged": 2, "known": 1}));
}
