//! Each tracker's layouts and languages, and the ways in which people keep lists.

use quiver_tracker::import::{Field, Meaning, Options, Tool, Types};
use quiver_tracker::*;

use crate::support::*;

/// The file must hold bug 7, "Cargo", reported on 2023-11-28 and fixed on 2024-01-15, and bug 8,
/// which is open.
#[track_caller]
fn check(tool: Tool, file: impl AsRef<[u8]>) -> Bug {
    let project = Project::new();
    let summary = project.import(&file);
    assert_eq!((summary.tool, summary.added.len()), (tool, 2), "{summary:?}");
    let bug = project.find("7");
    assert!(bug.title.starts_with("Cargo"), "{bug:?}");
    assert_eq!((bug.reported, bug.closed_on()), (on("2023-11-28"), on("2024-01-15")));
    assert_eq!(bug.closing().unwrap().resolution, Resolution::Fixed);
    assert!(project.find("8").is_open());
    assert_eq!(project.import(&file).unchanged, 2);
    bug
}

#[test]
fn redmine_in_each_language_and_its_encoding() {
    let languages = [
        (
            "iso-8859-1",
            "é",
            "#,Tracker,Status,Subject,Created,Closed",
            "Closed",
            "Resolved",
            "11/28/2023 09:05 AM",
            "01/15/2024 04:40 PM",
        ),
        (
            "iso-8859-1",
            "ß",
            "#;Tracker;Status;Thema;Angelegt;Geschlossen am",
            "Erledigt",
            "Gelöst",
            "28.11.2023 09:05",
            "15.01.2024 16:40",
        ),
        (
            "iso-8859-1",
            "è",
            "#;Tracker;Statut;Sujet;Créé;Fermé",
            "Fermé",
            "Résolu",
            "28/11/2023 09:05",
            "15/01/2024 16:40",
        ),
        (
            "iso-8859-15",
            "ñ",
            "#;Tipo;Estado;Asunto;Creado;Cerrada",
            "Cerrada",
            "Resuelta",
            "2023-11-28 09:05",
            "2024-01-15 16:40",
        ),
        (
            "iso-8859-1",
            "ã",
            "#;Tipo;Situação;Título;Criado em;Concluído",
            "Fechada",
            "Resolvida",
            "28/11/2023 09:05 h",
            "15/01/2024 16:40 h",
        ),
        (
            "windows-1251",
            "груз",
            "#;Трекер;Статус;Тема;Создано;Закрыта",
            "Закрыта",
            "Решена",
            "28.11.2023 09:05",
            "15.01.2024 16:40",
        ),
        (
            "utf-8",
            "груз",
            "#;Трекер;Статус;Тема;Создано;Закрыта",
            "Закрыта",
            "Решена",
            "28.11.2023 09:05",
            "15.01.2024 16:40",
        ),
        (
            "shift_jis",
            "表",
            "#,トラッカー,ステータス,題名,作成日,終了日",
            "終了",
            "解決",
            "2023/11/28 09:05",
            "2024/01/15 16:40",
        ),
        (
            "gb18030",
            "货物",
            "#,跟踪,状态,主题,创建于,结束日期",
            "已关闭",
            "已解决",
            "2023-11-28 09:05",
            "2024-01-15 16:40",
        ),
    ];
    for (encoding, letters, headings, closed, resolved, from, to) in languages {
        let rows = format!(
            "7|Bug|{closed}|Cargo {letters}|{from}|{to}\n8|Bug|{resolved}|Abort|{from}|{to}\n"
        );
        let text = format!("{headings}\n{}", rows.replace('|', &headings[1..2]));
        let encoding = encoding_rs::Encoding::for_label(encoding.as_bytes()).unwrap();
        assert_eq!(
            check(Tool::Redmine, encoding.encode(&text).0).title,
            format!("Cargo {letters}")
        );
    }
}

#[test]
fn gitlab_takes_the_projects_own_number() {
    let bug = check(
        Tool::GitLab,
        "ID,IID,Title,State,Author,Created At (UTC),Closed At (UTC),Milestone,Labels\n\
         9007,7,Cargo,Closed,Tester,2023-11-28 09:05:00,2024-01-15 16:40:00,1.2,\"phase::search,severity::high,crash\"\n\
         7,8,Abort,Open,Tester,2023-12-03 14:30:00,,,\n",
    );
    assert_eq!(bug.phase.as_deref(), Some("naval-combat/search"));
    assert_eq!((bug.kind, bug.severity), (Some(Kind::Crash), Some(Severity::High)));
    assert_eq!(bug.closing().unwrap().version.as_deref(), Some("1.2"));
}

#[test]
fn jira_with_repeated_translated_and_resaved_columns() {
    let bug = check(
        Tool::Jira,
        "Issue id,Issue key,Summary,Status,Resolution,Created,Resolved,Labels,Labels,Affects Version/s,Fix Version/s,% Done\n\
         10007,WAR-7,Cargo,Shipped,Done,11/28/23 9:05,1/15/24 16:40,beta,Naval Movement,1.0,1.1,100\n\
         10008,WAR-8,Abort,To Do,Unresolved,12/3/23 14:30,,,,,,0\n",
    );
    assert_eq!(
        (bug.phase.as_deref(), bug.found_in.as_deref()),
        (Some("naval-movement"), Some("1.0"))
    );
    assert_eq!(bug.labels, ["beta"]);
    check(
        Tool::Jira,
        "Zusammenfassung,Vorgangsschlüssel,Status,Erstellt,Erledigt,Statuskategorie\n\
         Cargo,WAR-7,Ausgeliefert,28/Nov/23 9:05 AM,15/Jan/24 4:40 PM,Fertig\n\
         Abort,WAR-8,Resolved,03/Dez/23 2:30 PM,,In Arbeit\n",
    );
    check(
        Tool::Jira,
        "Resumen,Clave de incidencia,Estado,Creada,Resuelta\n\
         Cargo,WAR-7,Resuelta,28/nov/23 9:05 AM,15/ene/24 4:40 PM\nAbort,WAR-8,En curso,03/dic/23 2:30 PM,\n",
    );
}

#[test]
fn bugzilla_mantis_and_trac_estimate_the_close_date() {
    let bugzilla = check(
        Tool::Bugzilla,
        "bug_id;\"bug_status\";\"resolution\";\"short_desc\";\"opendate\";\"changeddate\";\"target_milestone\"\n\
         7;\"CLOSED\";\"FIXED\";\"Cargo in C:\u{ff3c}saves\";2023-11-28 09:05:00;2024-01-15 16:40:00;\"---\"\n\
         8;\"UNCONFIRMED\";\" ---\";\"Abort\";2023-12-03 14:30:00;2024-03-01 10:00:00;\"---\"",
    );
    assert_eq!(bugzilla.title, "Cargo in C:\\saves");
    let mantis = check(
        Tool::Mantis,
        "ID,Resumen,Estado,Resolución,Fecha de envío,Actualizada\r\n\
         0000007,Cargo,resuelta,corregida,2023-11-28,2024-01-15\r\n0000008,Abort,asignada,reabierta,2023-12-03,2024-02-01\r\n",
    );
    let trac = check(
        Tool::Trac,
        "__color__\tticket\tsummary\tstatus\tresolution\ttime\tcreated\t_changetime\n\
         3\t7\tCargo\tclosed\tfixed\t09:05\tNov 28, 2023, 9:05:00 AM\t2024-01-15T16:40:00Z+0200\n\
         3\t8\tAbort\tnew\tNone\t14:30\tDec 3, 2023, 2:30:00 PM\t2024-02-01T10:00:00+02:00\n",
    );
    assert!([bugzilla, mantis, trac].iter().all(|bug| bug.closing().unwrap().estimated));
}

#[test]
fn json_in_each_shape() {
    let closed = r#"{"number":7,"title":"Cargo","closed":true,"createdAt":"2023-11-28T09:05:00Z","closedAt":"2024-01-15T16:40:00Z","author":{"login":"tester1"}}"#;
    let open = r#"{"number":8,"title":"Abort","closed":false,"createdAt":"2023-12-03T14:30:00Z","closedAt":"0001-01-01T00:00:00Z"}"#;
    for file in [
        format!("\u{feff}[{closed},{open}]"),
        format!("[[{closed}],[{closed},{open}]]"),
        format!("{closed}\n{open}\n"),
        format!("{{\"total_count\":2,\"items\":[{closed},{open}]}}"),
    ] {
        assert_eq!(check(Tool::GitHub, file).reporter.as_deref(), Some("tester1"));
    }
    check(
        Tool::Jira,
        r#"{"issues":[
        {"id":"1","key":"WAR-7","fields":{"summary":"Cargo","status":{"name":"Shipped","statusCategory":{"key":"done"}},"created":"2023-11-28T09:05:00.000+0100","resolutiondate":"2024-01-15T16:40:00.000+0100"}},
        {"id":"2","key":"WAR-8","fields":{"summary":"Abort","status":{"name":"Parked","statusCategory":{"key":"new"}}}}]}"#,
    );
}

#[test]
fn resolutions_other_than_fixed_are_kept_apart() {
    let project = Project::new();
    project.import(
        r#"[{"number":1,"title":"A","state":"CLOSED","stateReason":"NOT_PLANNED"},
            {"number":2,"title":"B","state":"CLOSED","stateReason":"COMPLETED","labels":[{"name":"duplicate"}]}]"#,
    );
    project.import(
        "Id,Summary,Status,Resolution,Date Submitted,Duplicate of\n3,C,closed,unable to reproduce,2020-01-01,\n\
         4,D,resolved,no change required,2020-01-01,\n5,E,closed,duplicate,2019-01-01,0004\n",
    );
    let resolutions =
        ["1", "2", "3", "4", "5"].map(|id| project.find(id).closing().unwrap().resolution);
    use Resolution::*;
    assert_eq!(resolutions, [WontFix, Duplicate, CannotReproduce, NotABug, Duplicate]);
    assert_eq!(project.find("4").reported, on("2019-01-01"));
}

#[test]
fn a_hand_kept_list_with_remarks_features_and_repeated_ids() {
    let project = Project::new();
    let file = "sep=;\n[Beta] Bugs\n\nBug;Description;Type;Phase;Found;Fixed?\n\
                1;Cargo;crash;Naval Combat > Search;2023-11-28;x\n\
                Naval rules;;;;;\n\
                2;Bigger map;Feature;;2023-11-29;\n\
                1;Oil;bug;Oil Rules;2023-11-30;\n\
                3;;;;;\n\
                Key;x means fixed;;;;\nTotal;3;;;;\n";
    let summary = project.import(file);
    let ledger = project.ledger();
    let bugs = summary.added.iter().map(|id| ledger.get(*id).unwrap());
    let bugs: Vec<_> =
        bugs.map(|bug| (&*bug.title, bug.phase.as_deref().unwrap(), bug.is_open())).collect();
    assert_eq!(bugs, [("Cargo", "naval-combat/search", false), ("Oil", "oil-rules", true)]);
    for words in ["lines 6, 9, 10, 11", "tasks were left out: line 7", "share these ids"] {
        assert!(is_noted(&summary, words), "{words}: {summary:?}");
    }
    let again = project.import_with(file, &Options { types: Types::All, ..options() }).unwrap();
    assert_eq!((again.added.len(), again.unchanged), (1, 2));
}

#[test]
fn a_label_that_names_no_known_phase_is_not_one() {
    let project = Project::new();
    let summary = project.import("id,title,component\n1,Cargo,Installer\n");
    assert_eq!(
        (project.find("1").phase, project.find("1").labels),
        (None, vec!["Installer".into()])
    );
    assert!(is_noted(&summary, "\"Installer\"") && is_noted(&summary, "date first reported"));
}

#[test]
fn flags_explain_unknown_columns_and_statuses() {
    let project = Project::new();
    let file = "Nro,Vika,Vaihe\n1,Cargo,Valmis\n2,Abort,Auki\n3,Map,Toive\n";
    let mut options = options();
    assert!(project.import_with(file, &options).unwrap_err().contains("Column(Title, None)"));
    let columns = [(Field::Id, "nro"), (Field::Title, "Vika"), (Field::Status, "Vaihe")];
    options.columns = columns.map(|(field, heading)| (field, heading.to_owned())).to_vec();
    let refusal = project.import_with(file, &options).unwrap_err();
    assert!(refusal.contains(r#"Explain(["Auki", "Toive", "Valmis"])"#), "{refusal}");

    let statuses =
        [("valmis", Meaning::Closed(None)), ("Auki", Meaning::Open), ("Toive", Meaning::Skip)];
    options.statuses = statuses.map(|(name, meaning)| (name.to_owned(), meaning)).to_vec();
    assert_eq!(project.import_with(file, &options).unwrap().added.len(), 2);
    assert!(!project.find("1").is_open() && project.find("2").is_open());
}

#[test]
fn a_list_of_releases_from_the_newest_down() {
    let project = Project::new();
    let summary = project.import("Version;Date\n10;24.03.2011\n9;24.03.2011\n8.00.02;03.03.2011\n");
    assert_eq!((summary.tool, summary.releases_added), (Tool::ReleaseList, 3));
    let ledger = project.ledger();
    let versions: Vec<_> = ledger.releases().all().iter().map(|release| &release.version).collect();
    assert_eq!(versions, ["8.00.02", "9", "10"]);
}

#[test]
fn a_list_of_releases_may_have_other_columns_and_is_imported_once() {
    let project = Project::new();
    let releases = Options { tool: Some(Tool::ReleaseList), ..options() };
    let import =
        |rows: &str| project.import_with(format!("Version,Date,Title\n{rows}"), &releases).unwrap();
    assert_eq!(import("1,2011-03-01,First\n2,2011-03-02,Second\n").releases_added, 2);
    let files = project.files();
    assert_eq!((import("1,2011-03-01,First\n").releases_added, project.files()), (0, files));
    assert!(is_noted(&import("1,2011-03-03,Late\n"), "took the file's date"));
    assert_eq!(project.ledger().releases().all()[1].version, "1");
}

#[test]
fn headings_and_statuses_that_mean_different_things_by_tracker() {
    let trac = check(
        Tool::Trac,
        "id,summary,status,keywords,time,changetime\n\
         7,Cargo,closed,beta naval-movement,2023-11-28 09:05:00+01:00,2024-01-15 16:40:00+01:00\n\
         8,Abort,new,,2023-12-03 14:30:00+01:00,\n",
    );
    assert_eq!(trac.phase.as_deref(), Some("naval-movement"));

    let project = Project::new();
    let summary = project
        .import("ticket,summary,status,time,modified\n1,A,new,09:05,2024-01-15T23:40:00-0500\n");
    assert!(is_noted(&summary, "date first reported") && is_noted(&summary, "day as written"));
    project.import("#;Tipo;Situação;Título;Versão\n2;Defeito;Fechada;B;1.2\n");
    assert_eq!(
        (project.ledger().fixed_in(&project.find("2")), project.find("2").found_in),
        (Some("1.2"), None)
    );
    project.import(
        "Issue key,Summary,Status,Resolution\nW-3,C,Parked,Unresolved\nW-4,D,Closed (duplicate),\n",
    );
    assert!(project.find("3").is_open() && project.find("4").is_duplicate());
    project.import(r#"[{"number":5,"title":"E","body":null,"comments":3}]"#);
    assert_eq!(project.find("5").description, None);
}
