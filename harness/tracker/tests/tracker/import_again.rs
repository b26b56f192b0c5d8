//! Importing a list for a second time.

use quiver_tracker::import::Options;
use quiver_tracker::*;

use crate::support::*;

fn list(row: &str) -> String {
    format!("id,title,status,reported,closed,updated\n{row}\n")
}

#[test]
fn changes_at_the_source_update_the_same_bug() {
    let project = Project::new();
    project.import(list("007,Cargo,open,2024-01-01,,"));
    project.import(list("7,Cargo is lost,closed,2024-01-01,,2024-02-03"));
    project.import(list("7,Cargo is lost,closed,2024-01-01,,2024-02-20"));
    assert_eq!(project.find("#7").closed_on(), on("2024-02-03"));

    project.import(list("7,Cargo is lost,closed,2024-01-01,2024-02-01,2024-02-20"));
    let bug = project.find("7");
    assert_eq!((bug.closed_on(), bug.closing().unwrap().estimated), (on("2024-02-01"), false));

    project.import(list("7,Cargo is lost,open,2024-01-01,,2024-01-15"));
    assert!(!project.find("7").is_open(), "an older export reopened it");
    project.import(list("7,Cargo is lost,open,2024-01-01,2024-02-01,2024-03-01"));
    assert!(project.find("7").is_open());
    assert_eq!((project.ledger().bugs().len(), &*project.find("7").title), (1, "Cargo is lost"));
}

#[test]
fn changes_made_here_survive_an_unchanged_file() {
    let project = Project::new();
    let file = list("7,Cargo,open,2024-01-01,,");
    let id = project.import(&file).added[0];
    project.change(|writer| writer.edit(id, Details::titled("Cargo stays aboard")));
    project.fix(id, "2024-02-01");
    let files = project.files();

    assert_eq!(project.import(&file).unchanged, 1);
    assert_eq!(project.files(), files);
    assert!(!project.bug(id).is_open() && project.bug(id).title == "Cargo stays aboard");
}

#[test]
fn a_poorer_export_erases_nothing() {
    let project = Project::new();
    project.import(
        "id,title,status,reported,closed,phase\n7,Cargo,won't fix,2024-01-01,2024-02-01,setup\n",
    );
    let before = project.ledger();
    project.import("id,title,status\n7,Cargo,closed\n");
    project.import("id,title\n7,Cargo\n");
    assert_eq!(project.ledger(), before);
}

#[test]
fn a_list_without_ids_is_matched_by_title_in_any_order() {
    let project = Project::new();
    project.import("Bug,Status\nCargo,open\nAbort,open\n");
    let summary = project.import("Bug,Status\nOil,open\nAbort,fixed\nCargo,open\n");
    assert_eq!((summary.added.len(), summary.updated.len(), summary.unchanged), (1, 1, 1));
}

#[test]
fn another_list_with_the_same_ids_needs_a_name() {
    let project = Project::new();
    project.import(list("1,Cargo,open,2024-01-01,,"));
    let other = list("1,Weather,open,2024-06-01,,");
    assert!(project.import_with(&other, &options()).unwrap_err().contains("--source NAME"));
    project.import_with(&other, &Options { source: Some("june".into()), ..options() }).unwrap();
    assert_eq!([project.find("list:1").title, project.find("june:1").title], ["Cargo", "Weather"]);
}

#[test]
fn an_id_is_the_same_however_a_spreadsheet_writes_it() {
    let project = Project::new();
    for (turn, id) in
        ["7", "#007", "7.0", "7.000000E+00", "７", "\"=\"\"07\"\"\""].iter().enumerate()
    {
        project.import(list(&format!("{id},Cargo {turn},ｏｐｅｎ,2024-01-01,,")));
        assert_eq!(project.ledger().bugs().len(), 1, "{id}");
    }
}

#[test]
fn a_row_that_gains_an_id_is_the_same_bug() {
    let project = Project::new();
    assert!(is_noted(&project.import(list("#REF!,Cargo,open,2024-01-01,,")), "no id"));
    assert_eq!(project.import(list("7,Cargo,open,2024-01-01,,")).unchanged, 1);
}
