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
    assert!(project.import_with(&other, &options()).unwrap_err().contains("Source("));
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

fn titles(project: &Project) -> Vec<String> {
    let mut titles: Vec<_> = project.ledger().bugs().map(|bug| bug.title.clone()).collect();
    titles.sort();
    titles
}

#[test]
fn a_number_used_again_is_another_bug() {
    for (before, after) in [("2024-03-07", "2024-09-20"), ("2024-03-07", "2024-03-07"), ("", "")] {
        let project = Project::new();
        let file = |row: String| list(&format!("1,Cargo,open,,,\n2,Abort,open,,,\n{row}"));
        project.import(file(format!("3,Convoys miscounted,open,{before},,")));
        let reused = file(format!("3,Red factory usable,open,{after},,"));
        assert!(is_noted(&project.import(&reused), "Convoys miscounted"));
        assert_eq!(project.import(&reused).unchanged, 3);
        assert_eq!(
            titles(&project),
            ["Abort", "Cargo", "Convoys miscounted", "Red factory usable"]
        );
    }
}

#[test]
fn numbers_that_shift_follow_their_titles() {
    let project = Project::new();
    project.import("No,Bug,Status\n1,Cargo,fixed\n2,Abort,open\n3,Oil,open\n");
    assert!(project.import("No,Bug,Status\n1,Abort,open\n2,Oil,fixed\n").added.is_empty());
    assert_eq!((&*project.find("2").title, project.find("2").is_open()), ("Oil", false));
    assert_eq!(titles(&project), ["Abort", "Cargo", "Oil"]);
}

#[test]
fn bugs_that_share_a_title_or_a_trackers_id_stay_apart() {
    for file in [
        "Title,Steps,Status\nCrash,Sail,fixed\nCrash,Fly,open\n",
        "Title,Screen,Status\nCrash,Map,fixed\nCrash,Menu,open\n",
        "## Fixed\n- Crash\n## Open\n- Crash\n",
        "Issue key,Summary,Status\nW-1,Cargo,Done\nW-1,Abort,Open\n",
    ] {
        let project = Project::new();
        assert_eq!(project.import(file).added.len(), 2, "{file}");
        assert_eq!(project.import(file).unchanged, 2, "{file}");
    }
    let project = Project::new();
    project.import("Title,Date,Status\nCrash,2024-01-20,fixed\n");
    assert_eq!(project.import("Title,Date,Status\nCrash,2024-09-20,open\n").added.len(), 1);
}

/// Each project stands for a branch: a merge is the union of their files.
fn merged(files: [&str; 2]) -> Project {
    let [ours, theirs] = files.map(|file| {
        let project = Project::new();
        project.import(file);
        project
    });
    for file in theirs.files() {
        let copy = ours.path().join(file.strip_prefix(theirs.path()).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(file, copy).unwrap();
    }
    ours
}

#[test]
fn lists_imported_on_different_branches_stay_apart() {
    for files in [
        [r#"[{"number":1,"title":"Cargo"}]"#, r#"[{"number":1,"title":"Abort"}]"#],
        ["id,title,date\n1,Cargo,2024-01-01\n", "id,title,date\n1,Abort,2024-01-01\n"],
        ["title,details\nCrash,At sea\n", "title,details\nCrash,On land\n"],
    ] {
        assert_eq!(merged(files).ledger().bugs().len(), 2, "{files:?}");
    }
}

#[test]
fn a_bug_that_an_earlier_merge_hid_is_named_until_it_is_imported_again() {
    let project = Project::new();
    let opened = |title: &str, date: &str| {
        format!(
            r#"{{"bug":"k3f9x2ab","number":1,"date":"{date}","origin":"import","opened":{{"title":"{title}","source":{{"name":"github","id":"1"}}}}}}"#
        )
    };
    let folder = project.path().join(LEDGER_FOLDER);
    std::fs::create_dir_all(&folder).unwrap();
    let text = format!(
        "{{\"quiver\":1}}\n{}\n{}\n",
        opened("Cargo", "2024-01-01"),
        opened("Abort", "2024-02-01")
    );
    std::fs::write(folder.join("merged.jsonl"), text).unwrap();
    assert_eq!(project.ledger().lost_in_merges()[0].0, "Cargo");

    let named = Options { source: Some("client".into()), ..options() };
    project.import_with(r#"[{"number":1,"title":"Cargo"}]"#, &named).unwrap();
    assert!(project.ledger().lost_in_merges().is_empty());
}
