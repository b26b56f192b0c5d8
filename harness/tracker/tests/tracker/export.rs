//! Exports come back whole, and are safe to open in a spreadsheet.

use quiver_tracker::export::{to_csv, to_json};
use quiver_tracker::*;

use crate::support::*;

const TITLES: [&str; 8] = [
    "=1+1",
    "'=guarded",
    " @SUM(A1)",
    "a;=b",
    "two\r\nlines, \"quoted\"",
    "None",
    "42",
    "\u{1b}[2J 表",
];

fn eventful() -> Project {
    let project = Project::new();
    let ids = TITLES.map(|title| project.open(title, "2011-01-05"));
    project.import("Issue key,Summary,Status,Labels\nWAR-7,Cargo,Done,beta\n");
    project.change(|writer| {
        let description = Some("- first\n\n+ second\n".to_owned());
        writer
            .edit(ids[0], Details { description, kind: Some(Kind::Crash), ..Details::default() })?;
        writer.link(ids[0], crate::support::link("war/cargo", failure("5c1e")))?;
        writer.close(ids[0], Closing::new(Resolution::Fixed), on("2011-02-01"))?;
        writer.reopen(ids[0], Some("again".into()), on("2011-02-02"))?;
        writer.close(ids[1], Closing::new(Resolution::Fixed), on("2011-02-01"))?;
        writer.duplicate(ids[2], ids[3])?;
        (0..20).try_for_each(|number| writer.add_release(&format!("8.{number}"), on("2011-03-03")))
    });
    project
}

#[test]
fn both_formats_import_back_without_loss() {
    let project = eventful();
    for export in [to_csv, to_json] {
        let file = export(&project.ledger());
        let elsewhere = Project::new();
        assert!(elsewhere.import(&file).notes.is_empty());
        assert_eq!(elsewhere.ledger(), project.ledger());
        assert_eq!(project.import(&file).unchanged, TITLES.len() + 1);
        assert!(elsewhere.import(export(&Ledger::default())).added.is_empty());
    }
}

#[test]
fn no_cell_starts_a_formula() {
    let file = to_csv(&eventful().ledger());
    for record in csv::Reader::from_reader(file.as_bytes()).records() {
        for cell in &record.unwrap() {
            assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{cell}");
        }
    }
    assert!(!file.contains('\u{1b}'));
    assert!(file.contains(",'=1+1,") && file.contains(",\"a;=b\","));
}

#[test]
fn edits_and_new_rows_from_a_spreadsheet_are_taken() {
    let project = Project::new();
    let id = project.open("Cargo", "2011-01-05");
    let edited = to_csv(&project.ledger()).replace(",Cargo,open,,", ",Cargo is lost,fixed,setup,");
    let summary = project.import(edited + ",Oil,open,,2011-02-01\r\n");
    assert_eq!((summary.updated, summary.added.len()), (vec![id], 1));
    let bug = project.bug(id);
    assert_eq!(
        (&*bug.title, bug.phase.as_deref(), bug.is_open()),
        ("Cargo is lost", Some("setup"), false)
    );
}
