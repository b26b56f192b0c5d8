//! The ways in which a hand-kept list says what is a bug, and what is fixed.

use std::io::{Cursor, Write};

use quiver_tracker::import::{Field, Meaning, Options};
use quiver_tracker::*;

use crate::support::*;

/// `expected` has the titles in the file's order, with `+` before each closed one.
#[track_caller]
pub fn check(file: impl AsRef<[u8]>, expected: &str) -> Vec<Bug> {
    let project = Project::new();
    let summary = project.import(&file);
    let bugs: Vec<Bug> = summary.added.iter().map(|id| project.bug(*id)).collect();
    let shown = |bug: &Bug| format!("{}{}", if bug.is_open() { "" } else { "+" }, bug.title);
    assert_eq!(bugs.iter().map(shown).collect::<Vec<_>>().join(" | "), expected, "{summary:#?}");
    assert_eq!(project.import(&file).unchanged, bugs.len());
    bugs
}

#[track_caller]
pub fn asks(file: impl AsRef<[u8]>, words: &str) {
    let refusal = Project::new().import_with(file, &options()).unwrap_err();
    assert!(refusal.contains(words), "{refusal}");
}

#[test]
fn values_say_what_is_closed_whatever_their_column_is_called() {
    for list in [
        "Title,Where it stands\nCargo,Fixed\nAbort,Open\n",
        "Title,Notes\nCargo,done\nAbort,\n",
        "Title,\nCargo,✔\nAbort,\n",
        "Title,Has it been fixed?\nCargo,Yes (1.2)\nAbort,no\n",
        "Title,Still happens?\nCargo,no\nAbort,yes\n",
        "Title,Fixed by\nCargo,Ana\nAbort,\n",
        "Title,Fixed\nCargo,2024-03-01\nAbort,\n",
        "Title,Status,Bug status\nCargo,Pass,Closed\nAbort,Fail,Open\n",
        "Title,Status,Solved\nCargo,Open,x\nAbort,Reopened,x\n",
        "Temat,Stan\nCargo,Zamknięty\nAbort,Nowy\n",
        "Title,Status\nCargo,✅ Fixed in v1.2\nAbort,Incomplete\n",
        "Title\n[FIXED] Cargo\nAbort\n",
        "Title\nCargo - fixed in 1.2\nAbort\n",
    ] {
        check(list, "+Cargo | Abort");
    }
    check("Title,Reproducible\nCargo,yes\nAbort,no\n", "Cargo | Abort");
    check(
        "Title\nFixed prices are wrong\nThe door is not FIXED\n",
        "Fixed prices are wrong | The door is not FIXED",
    );
}

#[test]
fn a_status_in_doubt_is_asked_about() {
    for status in
        ["Fixed but untested", "Fixed (partially)", "Closed - reopened", "Open (fixed upstream)"]
    {
        asks(format!("Title,Status\nCargo,{status}\n"), &format!("--status \"{status}=MEANING\""));
    }
    asks("Title,Status,QA\nCargo,Open,Fixed\nAbort,Open,Open\n", "the column \"QA\" may say");
    asks("Title,Verified\nCargo,yes\nAbort,no\n", "If yes means closed");
}

#[test]
fn an_explained_resolution_is_not_counted_as_a_fix() {
    let file =
        "Id,Summary,Status,Resolution,Date Submitted\n1,Cargo,closed,as the rules say,2024-01-01\n";
    asks(file, "the resolution \"as the rules say\"");
    let project = Project::new();
    let statuses = vec![("as the rules say".into(), Meaning::Closed(Some(Resolution::NotABug)))];
    project.import_with(file, &Options { statuses, ..options() }).unwrap();
    assert_eq!(project.find("1").closing().unwrap().resolution, Resolution::NotABug);
}

#[test]
fn dividers_and_further_tables() {
    check(
        "Title,By\nOpen,\nAbort,Ana\nResolved bugs,\nCargo,Bo\nIdeas,\nNight map,Bo\n",
        "Abort | +Cargo",
    );
    check(
        "Title,Status\nCOMBAT:,\nAbort,open\nVersion 1.2,\nOil is free,\n",
        "Abort | Oil is free",
    );
    check("Open bugs\nId,Title\n1,Abort\n\nFixed bugs\nId,Title\n2,Cargo\n", "Abort | +Cargo");
    check("Id,Title,Owner\n1,Abort,Ana\n\nFixed\nSummary,Priority\nCargo,low\n", "Abort | +Cargo");
}

#[test]
fn lists_without_headings_and_on_their_side() {
    check(
        "1,Cargo stays aboard,done\n2,Abort never ends,\n",
        "+Cargo stays aboard | Abort never ends",
    );
    check(
        "Cargo is lost at sea, even in port\nAbort hangs\nFixed:\nOil is free\n",
        "Cargo is lost at sea, even in port | Abort hangs | +Oil is free",
    );
    check(
        "About,Title,Cargo\n,Status,Fixed\nHow,Steps,Sail\nAbout,Title,Abort\n,Status,Open\n",
        "+Cargo | Abort",
    );
    check("Id,1,2\nTitle,Cargo,Abort\nStatus,Fixed,Open\n", "+Cargo | Abort");
    check(
        "Title,Cargo\nSteps,Sail\n,Land\nStatus,Fixed\nTitle,Abort\nSteps,Fly\nStatus,Open\n",
        "+Cargo | Abort",
    );
}

#[test]
fn a_list_that_borrows_a_trackers_headings_is_still_kept_by_hand() {
    check("#,Subject,Status\n1,Cargo,Resolved\n", "+Cargo");
    check("Title,Reproducibility,Solved\nCargo,always,yes\n", "+Cargo");
}

fn ods(tables: &str) -> Vec<u8> {
    let styles = r##"<style:style style:name="struck"><style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="green"><style:table-cell-properties fo:background-color="#00FF00"/></style:style>"##;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(archive, "<office:document-content>{styles}{tables}</office:document-content>").unwrap();
    archive.finish().unwrap().into_inner()
}

/// A row is its cells between commas, after any `style!`.
fn sheet(name: &str, rows: &[&str]) -> String {
    let row = |row: &&str| {
        let (style, row) = row.split_once('!').unwrap_or(("", row));
        let cell = |text| {
            format!(
                r#"<table:table-cell table:style-name="{style}"><text:p>{text}</text:p></table:table-cell>"#
            )
        };
        format!(
            "<table:table-row>{}</table:table-row>",
            row.split(',').map(cell).collect::<String>()
        )
    };
    format!(
        r#"<table:table table:name="{name}">{}</table:table>"#,
        rows.iter().map(row).collect::<String>()
    )
}

#[test]
fn an_ods_workbook_with_its_sheets_and_strikes() {
    let sheets = [
        sheet("Legend", &["Status,Description", "Open,Nobody has looked", "Fixed,It is mended"]),
        sheet(
            "Land",
            &[
                "Title,Owner",
                "struck!Cargo &amp; oil,Ana",
                "Abort<office:annotation><text:p>Why?</text:p></office:annotation>,Bo",
            ],
        ),
        sheet("Login", &["Test case ID,Summary,Priority", "1,Log in,high"]),
        sheet("Done", &["Title,Owner", "Map,Ana"]),
    ];
    check(ods(&sheets.concat()), "+Cargo & oil | Abort | +Map");

    let vast = sheet("Bugs", &["Title"]).replace(
        "<table:table-row>",
        r#"<table:table-row table:number-rows-repeated="4000000000">"#,
    );
    asks(
        ods(&vast.replace(
            "table:style-name",
            r#"table:number-columns-repeated="16000" table:style-name"#,
        )),
        "over the limit",
    );
}

#[test]
fn layouts_that_would_be_miscounted_are_refused() {
    asks("Bug,Status,Bug,Status\nCargo,open,Abort,fixed\n", "side by side");
    asks(
        "Cargo is lost at sea,\nSteps:,\n1,Load it in any port\n2,Sail it far away\n",
        "one bug's report",
    );
    let running_on =
        "Id,Title\n1,Cargo\n,It is lost at sea\n,Steps:\n2,Abort\n,It hangs in any port\n";
    check(running_on, "Cargo | Abort");
    asks("Title,Was fixed by\nCargo,Ana\nAbort,\n", "--column \"fix=Was fixed by\"");
    check("Title,Steps\nCargo is lost,Sail\n(perhaps by design),Land\n", "Cargo is lost");

    let file = ods(&[
        sheet("Sheet1", &["Bug", "Cargo"]),
        sheet("Sheet2", &["Abort hangs in port", "Oil is free in winter"]),
    ]
    .concat());
    asks(&file, "--status \"Sheet2=MEANING\"");
    let explained = Options { statuses: vec![("Sheet2".into(), Meaning::Open)], ..options() };
    let summary = Project::new().import_with(&file, &explained).unwrap();
    assert_eq!((summary.open, summary.closed), (3, 0));
}

#[test]
fn colours_that_may_be_the_only_status_are_asked_about() {
    let file = ods(&sheet("Bugs", &["Title,Owner", "green!Cargo,Ana", "Abort,Bo"]));
    asks(&file, "--column \"status=(colour)\"");
    let columns = vec![(Field::Status, "(colour)".into())];
    let statuses = vec![("#00ff00".into(), Meaning::Closed(None))];
    let summary =
        Project::new().import_with(&file, &Options { columns, statuses, ..options() }).unwrap();
    assert_eq!((summary.open, summary.closed), (1, 1));
}

#[test]
fn a_board_has_a_list_in_each_column() {
    check(
        "Open,Fixed,Ideas\nAbort hangs,Cargo is lost,Night map\n,Oil is free,\n",
        "Abort hangs | +Cargo is lost | +Oil is free",
    );
    let bugs =
        check("Our bugs,,\nMajor,,Minor\nAbort hangs,,Oil is free\n", "Abort hangs | Oil is free");
    assert_eq!(bugs[1].severity, Some(Severity::Low));
    check("Bugs,Fixed\nCargo is lost,Yes\nAbort hangs,No\n", "+Cargo is lost | Abort hangs");
}

#[test]
fn naming_one_of_two_lists_does_not_lose_the_other() {
    let file = "Sea,Land\nCargo is lost at sea,Rivers give no cover\n,Oil is free in winter\n";
    let mut columns = vec![(Field::Title, "Sea".into())];
    let import = |columns: &Vec<_>| {
        Project::new().import_with(file, &Options { columns: columns.clone(), ..options() })
    };
    assert!(import(&columns).unwrap_err().contains("--column \"ignore=Land\""));
    columns.push((Field::Ignored, "Land".into()));
    assert_eq!(import(&columns).unwrap().open, 1);
}
