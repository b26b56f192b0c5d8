//! The ways in which a hand-kept list says what is a bug, and what is fixed.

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

/// The list must import nothing, and give a draft that imports as `expected` with no correction.
#[track_caller]
pub fn drafts(file: impl AsRef<[u8]>, expected: &str) -> Vec<Bug> {
    let project = Project::new();
    let refusal = project.import_with(file, &options()).unwrap_err();
    assert!(project.files().is_empty());
    check(&refusal[refusal.find('\u{feff}').expect(&refusal)..], expected)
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
        "Title,Solution\n[FIXED] Cargo,Unload\nAbort,Land\n",
        "Title\nCargo - fixed in 1.2\nAbort\n",
    ] {
        check(list, "+Cargo | Abort");
    }
    check("Title,Reproducible\nCargo,yes\nAbort,no\n", "Cargo | Abort");
    check(
        "Title\nThe fixed price is wrong\nThe door is not FIXED\n",
        "The fixed price is wrong | The door is not FIXED",
    );
}

#[test]
fn a_status_in_doubt_is_asked_about() {
    for status in
        ["Fixed but untested", "Fixed (partially)", "Closed - reopened", "Open (fixed upstream)"]
    {
        asks(format!("Title,Status\nCargo,{status}\n"), &format!("Explain([{status:?}])"));
    }
    asks("Title,Status,QA\nCargo,Open,Fixed\nAbort,Open,Open\n", "the column \"QA\" may say");
    asks("Title,Status,State\nCargo,Open,Fixed\nAbort,Fixed,Fixed\n", "statuses disagree");
    asks("Title,Verified\nCargo,yes\nAbort,no\n", "Column(Done");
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
fn a_short_title_alone_in_its_row_is_a_divider_only_if_it_names_a_phase() {
    let list = |lone| format!("Title,Status,By\n{lone},,\nAbort,Open,Ana\nOil,Open,Bo\n");
    check(list("Naval combat"), "Abort | Oil");
    drafts(list("Map crash"), "Map crash | Abort | Oil");
}

#[test]
fn lists_without_headings_and_on_their_side() {
    check(
        "1,Cargo stays aboard,done\n2,Abort never ends,\n",
        "+Cargo stays aboard | Abort never ends",
    );
    for cards in [
        "Id,1,2\nTitle,Cargo,Abort\nStatus,Fixed,Open\n",
        "Title,Cargo\nSteps,Sail\n,Land\nStatus,Fixed\nTitle,Abort\nSteps,Fly\nStatus,Open\n",
    ] {
        drafts(cards, "+Cargo | Abort");
    }
}

#[test]
fn a_list_that_borrows_a_trackers_headings_is_still_kept_by_hand() {
    check("#,Subject,Status\n1,Cargo,Resolved\n", "+Cargo");
    check("Title,Reproducibility,Solved\nCargo,always,yes\n", "+Cargo");
}

#[test]
fn layouts_that_would_be_miscounted_are_refused() {
    asks("Bug,Status,Bug,Status\nCargo,open,Abort,fixed\n", "side by side");
    for running_on in [
        "Id,Title\n1,Cargo\n,It is lost at sea\n,Steps:\n2,Abort\n",
        "Cargo is lost at sea,\nSteps:,\n1,Load it in any port\n2,Sail it far away\n",
        "Title\nCargo is lost\nSolution: unload it\n",
        "Title,Steps\nCargo is lost,Sail\n(perhaps by design),Land\n",
    ] {
        asks(running_on, "more of the one above");
    }
    asks("Title,Was fixed by\nCargo,Ana\nAbort,\n", "Column(Fix, Some(\"Was fixed by\"))");
}

#[test]
fn steps_in_rows_of_their_own_join_their_bug() {
    let list = "Title,Status,Steps to reproduce,Severity\nCargo,Open,1. Load it,High\n\
                ,,2. Sail,\n,,3. Look,\nAbort,Open,1. Fly,Low\nOil,Open,,Low\n";
    let bugs = check(list, "Cargo | Abort | Oil");
    assert_eq!(bugs[0].description.as_deref(), Some("1. Load it\n2. Sail\n3. Look"));
}

#[test]
fn a_board_is_drafted_with_a_row_for_each_cell() {
    drafts(
        "Open,Fixed,Ideas\nAbort hangs,Cargo is lost,Night map\n,Oil is free,\n",
        "Abort hangs | +Cargo is lost | +Oil is free",
    );
    check("Bugs,Fixed\nCargo is lost,Yes\nAbort hangs,No\n", "+Cargo is lost | Abort hangs");
}

#[test]
fn every_question_comes_at_once() {
    let file =
        "Title,Legal,Blogged,Found,Notes\nCargo,yes,no,03/04/2024,\nAbort,no,yes,04/03/2024,\n";
    for question in ["Some(\"Legal\")", "Some(\"Blogged\")", "Dates("] {
        asks(file, question);
    }
    let file = "Title,Status,Found\nCargo,Parked,soon\nArchive,,\nAbort,,2024-01-01\n";
    for question in ["\"Parked\"", "\"Archive\"", "is not a date"] {
        asks(file, question);
    }
}

#[test]
fn blank_statuses_are_asked_about_unless_blank_is_how_the_list_says_open() {
    let blank_is_open = Options { statuses: vec![("(blank)".into(), Meaning::Open)], ..options() };
    for (list, open) in [
        ("Title,Status\nCargo,\nAbort,\n", 2),
        ("Title,Status\nCargo,Fixed\nAbort,\nOil,\nMap,\nRain,Open\n", 4),
        ("Title,Owner\nFixed the cargo that was lost,Ana\nAbort,Bo\n", 2),
    ] {
        asks(list, "BlankIsOpen");
        assert_eq!(Project::new().import_with(list, &blank_is_open).unwrap().open, open);
    }
    check("Title,Status\nCargo,Fixed\nAbort,\nOil,\n", "+Cargo | Abort | Oil");
}

#[test]
fn rows_that_share_a_title_are_named() {
    let summary =
        Project::new().import("Card,Title\nElk,Tokens enter tapped\nOwl,Tokens enter tapped\n");
    assert!(is_noted(&summary, "share a title and differ otherwise were all kept: \"Tokens"));
}

#[test]
fn confidential_issues_are_left_out_of_the_ledger_and_the_draft() {
    for list in [
        "Title,IID,State,Confidential\nSecret,1,Open,Yes\nCargo,2,Open,No\n",
        "#,Tracker,Status,Subject,Private\n1,Bug,New,Secret,Yes\n2,Bug,New,Cargo,No\n",
        "Id,Summary,Status,Resolution,View Status\n1,Secret,new,open,private\n2,Cargo,new,open,public\n",
        "Issue key,Summary,Security Level\nW-1,Secret,Staff\nW-2,Cargo,\n",
        r#"[{"iid":1,"title":"Secret","confidential":true},{"iid":2,"title":"Cargo","confidential":false}]"#,
        r#"[{"id":1,"summary":"Secret","groups":["staff"]},{"id":2,"summary":"Cargo","groups":[]}]"#,
        "Title,Labels\nSecret,\"ui, confidential\"\nCargo,ui\n",
    ] {
        check(list, "Cargo");
        assert!(is_noted(&Project::new().import(list), "Confidential issues were left out"));
        let all = Options { confidential: true, ..options() };
        assert_eq!(Project::new().import_with(list, &all).unwrap().added.len(), 2);
    }
    drafts("Title,Private,Legal\nSecret,yes,yes\nCargo,no,no\n", "Cargo");
}

#[test]
fn an_export_that_stops_at_its_trackers_limit_is_asked_about() {
    let rows =
        |count| (0..count).map(|id| format!("{id},Bug,New,Cargo {id}\n")).collect::<String>();
    asks(format!("#,Tracker,Status,Subject\n{}", rows(500)), "Whole(Redmine)");
    assert_eq!(Project::new().import(format!("#,Tracker,Status,Subject\n{}", rows(501))).open, 501);
}

#[test]
fn naming_one_of_two_lists_does_not_lose_the_other() {
    let file = "Sea,Land\nCargo is lost at sea,Rivers give no cover\n,Oil is free in winter\n";
    let mut columns = vec![(Field::Title, "Sea".into())];
    let import = |columns: &Vec<_>| {
        Project::new().import_with(file, &Options { columns: columns.clone(), ..options() })
    };
    assert!(import(&columns).unwrap_err().contains("Column(Ignored, Some(\"Land\"))"));
    columns.push((Field::Ignored, "Land".into()));
    assert_eq!(import(&columns).unwrap().open, 1);
}
