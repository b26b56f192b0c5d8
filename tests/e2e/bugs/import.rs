//! `bug import` and `bug export`, on the sample exports.

mod samples;

use serde_json::{Value, json};

use crate::support::Project;

/// The id, title, phase, date first reported and close date of the bugs in every sample.
const FIVE: [(&str, &str, &str, &str, Option<&str>); 5] = [
    ("7", "Cargo stays aboard in port", "naval-movement", "2023-11-28", Some("2024-01-15")),
    ("8", "Abort offers \"no port\", then hangs", "naval-combat", "2023-12-03", None),
    ("11", "=2 convoys counted as 1; route lost", "production-planning", "2024-02-05", None),
    ("12", "Undo keeps <hex> control & supply", "land-movement", "2024-05-01", Some("2024-05-20")),
    ("15", "Red factory usable without engineer", "production", "2024-05-14", None),
];

#[derive(Clone, Copy, PartialEq)]
enum Trait {
    NoPhase,
    NoReportDate,
    NoCloseDate,
    EstimatedCloseDate,
}
use Trait::*;

const SAMPLES: [(&str, &str, &[Trait]); 15] = [
    ("gh.json", "github", &[]),
    ("gh-powershell.json", "github", &[]),
    ("github-rest-two-pages.json", "github", &[]),
    ("gitlab.csv", "gitlab", &[]),
    ("jira.csv", "jira", &[]),
    ("jira-pt.csv", "jira", &[NoPhase]),
    ("bugzilla.csv", "bugzilla", &[EstimatedCloseDate]),
    ("bugzilla-no-dates.csv", "bugzilla", &[NoReportDate, EstimatedCloseDate]),
    ("mantis.csv", "mantis", &[EstimatedCloseDate]),
    ("redmine.csv", "redmine", &[]),
    ("redmine-ru.csv", "redmine", &[NoPhase]),
    ("redmine-ja.csv", "redmine", &[NoPhase]),
    ("trac.csv", "trac", &[NoCloseDate]),
    ("sheet.csv", "list", &[NoCloseDate]),
    ("sheet.xlsx", "list", &[]),
];

/// Copies a file of `tests/fixtures` into the project, under its own name.
pub fn copy_fixture(project: &Project, folder: &str, name: &str) {
    let path = format!("{}/fixtures/{folder}/{name}", env!("CARGO_MANIFEST_DIR"));
    project.write(name, std::fs::read(path).unwrap());
}

fn with_sample(name: &str) -> Project {
    let project = Project::faulty(&format!("declared {}", FIVE.map(|bug| bug.2).join(" ")));
    copy_fixture(&project, "trackers", name);
    project
}

fn bugs(project: &Project) -> Vec<Value> {
    project.json("bug list --all", 0)["bugs"].as_array().unwrap().clone()
}

#[test]
fn every_sample_gives_the_five_bugs_and_says_what_it_lacks() {
    for (name, tracker, traits) in SAMPLES {
        let project = with_sample(name);
        let imported = project.json(&format!("bug import {name}"), 0);
        assert_eq!(
            (&imported["added"], &imported["files"][0]["tracker"]),
            (&json!(5), &json!(tracker)),
            "{name}"
        );
        let unless = |lack, fact| Some(fact).filter(|_| !traits.contains(&lack));
        for (id, title, phase, reported, closed) in FIVE {
            let bug = project.json(&format!("bug show {id}"), 0);
            let facts = ["title", "phase", "reported", "status", "closed", "closed_estimated"];
            let expected = json!([
                title,
                unless(NoPhase, phase),
                unless(NoReportDate, reported),
                if closed.is_some() { "closed" } else { "open" },
                closed.and_then(|closed| unless(NoCloseDate, closed)),
                closed.is_some() && traits.contains(&EstimatedCloseDate),
            ]);
            assert_eq!(json!(facts.map(|fact| &bug[fact])), expected, "{name}");
        }

        let notes = imported["files"][0]["notes"].to_string();
        let remarks = [
            (NoPhase, "gives the phase"),
            (NoReportDate, "date first reported"),
            (NoCloseDate, "close date stays unknown"),
            (EstimatedCloseDate, "an estimate"),
        ];
        for (lack, remark) in remarks {
            assert_eq!(notes.contains(remark), traits.contains(&lack), "{name}: {notes}");
        }

        let files = project.files("reports");
        project.quiver(&format!("bug import {name}")).exits(0).says("0 updated, 5 unchanged");
        assert_eq!(project.files("reports"), files, "{name}");
    }
}

#[test]
fn a_refusal_or_a_dry_run_writes_nothing() {
    let project = with_sample("ambiguous-dates.csv");
    copy_fixture(&project, "trackers", "gitlab.csv");
    let both = "bug import gitlab.csv ambiguous-dates.csv";
    project
        .quiver(both)
        .exits(2)
        .says("ambiguous-dates.csv cannot")
        .says("line 2")
        .says("--dates day-first");
    project
        .quiver("bug import gitlab.csv --dry-run")
        .exits(0)
        .says(FIVE[0].1)
        .says("from Issue ID");
    assert!(!project.path("reports").exists());

    project.quiver(&format!("{both} --dates day-first")).exits(0).says("7 bugs added");
    assert_eq!(project.json("bug show 1", 0)["reported"], "2024-04-03");
}

#[test]
fn flags_map_columns_and_statuses() {
    let project = Project::with_config("");
    project.write(
        "list.csv",
        "Symptom,Where,Progress\nCargo,Naval Movement,Parked\nOil,Setup,Shipped\n",
    );
    project.quiver("bug import list.csv").exits(2).says("\"Symptom\"").says("--column title=");
    let mapped =
        "bug import list.csv --column title=Symptom --column phase=Where --column status=Progress";
    project.quiver(mapped).exits(2).says("--status \"Parked=MEANING\"");
    project.quiver(&format!("{mapped} --status Parked=open --status Shipped=fixed")).exits(0);
    assert_eq!(project.json("bug list", 0)["bugs"][0]["phase"], "naval-movement");
}

#[test]
fn an_export_imports_into_another_project() {
    let project = with_sample("mantis.csv");
    project.quiver("bug import mantis.csv").exits(0);
    for format in ["csv", "json"] {
        let elsewhere = Project::with_config("");
        elsewhere.write(
            "export",
            project.quiver(&format!("bug export --format {format}")).exits(0).stdout,
        );
        elsewhere.quiver("bug import export").exits(0).says("a Quiver export");
        assert_eq!(bugs(&elsewhere), bugs(&project));
    }
    project.quiver("bug export --out bugs.csv").exits(0);
    assert!(project.read("bugs.csv").contains("\"'=2 convoys"));
}
