//! The ledger's files: their format, damage to them, and writers that meet.

use std::fs;

use quiver_tracker::*;

use crate::support::*;

/// Every kind of line in format 1. Later versions of quiver must go on reading this.
const FORMAT_1: &str = r#"{"quiver":1,"entries":9}
{"release":"8.00.02","date":"2011-03-03","number":1}
{"bug":"k3f9x2ab","number":1,"date":"2011-01-05","origin":"import","opened":{"title":"Cargo","phase":"naval-movement","kind":"wrong-rule","severity":"high","reporter":"tester1","found_in":"8.00.01","labels":["beta"],"source":{"name":"jira","id":"WAR-7"},"description":"Load.\nMove."}}
{"bug":"k3f9x2ab","number":2,"date":"2011-01-06","edited":{"reporter":"","reported":"2011-01-04"}}
{"bug":"k3f9x2ab","number":3,"date":"2011-01-06","linked":{"case":"war/a","failure":{"step":4,"verdict":"crashed","phase":"naval-combat","signature":"5c1e","detail":"no port"}}}
{"bug":"k3f9x2ab","number":4,"date":"2011-01-06","unlinked":{"case":"war/b"}}
{"bug":"k3f9x2ab","number":5,"closed":{"as":"duplicate","of":"m0000000","estimated":true}}
{"bug":"k3f9x2ab","number":6,"date":"2011-02-01","reopened":{"note":"again"}}
{"bug":"k3f9x2ab","number":7,"date":"2011-03-01","closed":{"as":"wont-fix","after":"8.00.01"}}
{"bug":"k3f9x2ab","number":8,"date":"2011-03-02","corrected":{"as":"fixed","in":"8.00.02","note":"done"}}
"#;

fn read(text: &str) -> Result<Ledger, Error> {
    let project = Project::new();
    let folder = project.path().join(LEDGER_FOLDER).join("k");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("cargo.jsonl"), text).unwrap();
    Ledger::read(project.path())
}

#[test]
fn format_1_opens_whole_however_an_editor_saved_it() {
    let ledger = read(FORMAT_1).unwrap();
    let bug = ledger.find("war-7").unwrap();
    assert_eq!((bug.reported, bug.closed_on()), (on("2011-01-04"), on("2011-03-02")));
    assert_eq!((ledger.fixed_in(bug), &bug.reporter), (Some("8.00.02"), &None));
    assert_eq!(bug.link("war/a").unwrap().failure, failure("5c1e"));
    assert_eq!(read(&format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n\r\n"))).unwrap(), ledger);
}

#[test]
fn damage_is_named_with_its_line() {
    let check = |text: &str, expected: &str| {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains("cargo.jsonl") && message.contains(expected), "{message}");
    };
    check("", "line 1: it is empty");
    check(&FORMAT_1.replacen('\n', "\n<<<<<<< HEAD\n", 1), "line 2: a merge conflict");
    check(&FORMAT_1.replace("2011-02-01", "2011-02-30"), "line 8: \"2011-02-30\" is not a day");
    check(&FORMAT_1.replace("\"severity\"", "\"severty\""), "line 3: unknown field `severty`");
    check(&FORMAT_1.replace("reopened", "revived"), "line 8");
    check(&FORMAT_1.replace("{\"quiver\":1", "{\"quiver\":2"), "newer quiver");
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for length in (0..FORMAT_1.len() - 1).filter(|n| n % 7 == 0 || FORMAT_1[*n..].starts_with('\n'))
    {
        assert!(read(&FORMAT_1[..length]).is_err(), "cut at {length}");
    }
}

#[test]
fn what_a_killed_writer_left_is_not_read_and_is_cleared() {
    let project = Project::new();
    project.open("First", "2011-01-01");
    let unfinished = project.path().join(LEDGER_FOLDER).join(".unfinished");
    fs::write(&unfinished, &FORMAT_1[..200]).unwrap();
    project.open("Second", "2011-01-01");
    assert_eq!(project.ledger().bugs().len(), 2);
    assert!(!unfinished.exists());
}

#[test]
fn writers_take_turns() {
    let project = Project::new();
    let id = project.open("Cargo", "2011-01-01");
    std::thread::scope(|scope| {
        for case in 0..8 {
            let project = &project;
            scope.spawn(move || {
                project
                    .change(|writer| writer.link(id, crate::support::link(&case.to_string(), None)))
            });
        }
    });
    let numbers: Vec<u32> = project.bug(id).events.iter().map(|event| event.number).collect();
    assert_eq!(numbers, (1..=9).collect::<Vec<_>>());
}

#[test]
fn a_closing_without_its_opening_says_so() {
    let project = Project::new();
    let id = project.open("Cargo", "2011-01-01");
    let opening = project.files().remove(0);
    project.fix(id, "2011-02-01");
    fs::remove_file(opening).unwrap();
    assert!(project.bug(id).title.contains("opening is not in this ledger"));
}
