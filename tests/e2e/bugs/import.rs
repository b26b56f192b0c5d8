//! `bug import` and `bug export`, on the sample exports and under hard use.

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

const ROWS: usize = 40;

fn with_long_list() -> Project {
    let project = Project::with_config("");
    let rows = (0..ROWS).map(|id| format!("{id},Invented bug {id},2011-01-01,2011-02-01\n"));
    project.write("list.csv", format!("id,title,reported,closed\n{}", rows.collect::<String>()));
    project
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_leaves_the_ledger_as_it_was() {
    use crate::support::{QUIVER, Ran};

    let project = with_long_list();
    project.quiver("bug new Cargo").exits(0);
    let before = project.files("reports");
    for on_limit in ["trap '' XFSZ", "ulimit -c 0"] {
        let mut limited = std::process::Command::new("sh");
        let script = format!("{on_limit}; ulimit -f 4; exec \"$0\" bug import list.csv");
        limited.args(["-c", &script, QUIVER]).current_dir(project.root());
        let ran = Ran::of(limited, "");
        // Unless the signal is ignored, it kills quiver in the very middle of the write.
        if ran.code.is_some() {
            ran.exits(2).says("The ledger is unchanged");
            assert_eq!(project.files("reports"), before);
        }
        assert_eq!(bugs(&project).len(), 1);
    }
    project.quiver("bug import list.csv").exits(0);
    assert_eq!((bugs(&project).len(), project.files("reports").len()), (ROWS + 1, 2));
}

#[test]
fn imports_at_the_same_time_add_each_bug_once() {
    let project = with_long_list();
    let added: u64 = std::thread::scope(|scope| {
        let imports = [(); 4].map(|()| scope.spawn(|| project.json("bug import list.csv", 0)));
        imports.into_iter().map(|import| import.join().unwrap()["added"].as_u64().unwrap()).sum()
    });
    assert_eq!((added, project.files("reports").len()), (ROWS as u64, 1));
}
