//! A project that release 0.1 wrote opens whole, and nothing in it changes.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{FAULTY, Project, Ran};

/// Its `quiver.toml` names the engine `faulty` by that bare name.
fn json(project: &Project, line: &str) -> Value {
    let mut quiver = project.command(&line.split(' ').chain(["--json"]).collect::<Vec<_>>());
    quiver.env("PATH", Path::new(FAULTY).parent().unwrap());
    Ran::of(quiver, "").exits(0).json()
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
