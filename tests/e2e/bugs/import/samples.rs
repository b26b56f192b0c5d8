//! `bug import` on a sample of each kind of list, and with each flag that its refusals suggest.

use serde_json::{Value, json};

use super::{bugs, copy_fixture};
use crate::support::Project;

fn with_sample(folder: &str, name: &str) -> Project {
    let project = Project::with_config("");
    copy_fixture(&project, folder, name);
    project
}

fn imported(folder: &str, name: &str) -> Vec<Value> {
    let project = with_sample(folder, name);
    project.quiver(&format!("bug import {name}")).exits(0);
    project.quiver(&format!("bug import {name}")).exits(0).says("0 bugs added, 0 updated");
    let mut bugs = bugs(&project);
    bugs.sort_by_key(|bug| bug["source"]["id"].as_str().and_then(|id| id.parse::<u32>().ok()));
    bugs
}

fn open_and_closed(bugs: &[Value]) -> (usize, usize) {
    let open = bugs.iter().filter(|bug| bug["status"] == "open").count();
    (open, bugs.len() - open)
}

fn each(bugs: &[Value], fact: &str) -> Value {
    bugs.iter().map(|bug| bug[fact].clone()).collect()
}

#[test]
fn each_hand_kept_list_needs_no_flag() {
    for (name, open, closed) in [
        ("bullet-list.md", 5, 0),
        ("divider-rows.xlsx", 2, 3),
        ("fixed-section-tables.md", 3, 4),
        ("fixed-sheet.xlsx", 2, 5),
        ("near-miss-kurzbeschreibung.csv", 2, 3),
        ("near-miss-overview.csv", 3, 2),
        ("no-bugs-sheet-first.xlsx", 2, 3),
        ("no-headings.xlsx", 3, 3),
        ("plain.ods", 4, 2),
        ("spanish-arreglado.xlsx", 2, 4),
        ("spanish-severities.csv", 3, 2),
        ("state-beside-empty-status.csv", 2, 4),
        ("status-with-extra-words.csv", 2, 3),
        ("struck-through.xlsx", 4, 3),
        ("work-item-type.csv", 2, 2),
    ] {
        let bugs = imported("hand-kept", name);
        assert_eq!(open_and_closed(&bugs), (open, closed), "{name}: {bugs:#?}");
        let is_whole = |bug: &Value| bug["title"].as_str().unwrap().split(' ').count() > 2;
        assert!(bugs.iter().all(is_whole), "{name}: {bugs:#?}");
    }
}

#[test]
fn what_is_no_table_and_no_list_of_bullets_imports_through_its_draft() {
    for (name, counts) in [("fixed-section-headings.md", (2, 3)), ("one-card-per-bug.xlsx", (2, 1))]
    {
        let project = with_sample("hand-kept", name);
        let draft = format!("{}.draft.csv", name.split('.').next().unwrap());
        project.quiver(&format!("bug import {name} --dry-run")).exits(2).says("Without --dry-run");
        assert!(!project.path(&draft).exists());
        project.quiver(&format!("bug import {name}")).exits(2).says(&format!("import {draft}"));
        assert!(bugs(&project).is_empty());
        project.quiver(&format!("bug import {draft}")).exits(0);
        assert_eq!(open_and_closed(&bugs(&project)), counts);
    }
}

#[test]
fn a_corrected_draft_is_never_replaced() {
    let project = Project::with_config("");
    project.write("bugs.txt", "=1+1 is lost at sea\nAbort hangs\n");
    project.write("more.txt", "Oil is free\nRain falls upwards\n");
    let asked = project.json("bug import bugs.txt more.txt", 2);
    assert_eq!(asked["files"][1]["draft"], "more.draft.csv");
    assert!(project.read("bugs.draft.csv").contains("\n'=1+1 is lost at sea,open"));
    project.write("bugs.draft.csv", "corrected");
    project.quiver("bug import bugs.txt").exits(2).says("bugs.draft-2.csv");
    assert_eq!(project.read("bugs.draft.csv"), "corrected");
}

#[test]
fn remarks_give_versions_dates_and_severities() {
    let severities = each(&imported("hand-kept", "spanish-severities.csv"), "severity");
    assert_eq!(severities, json!(["high", "medium", "low", "high", "low"]));
    let closed = each(&imported("hand-kept", "status-with-extra-words.csv"), "closed");
    assert_eq!(closed, json!([null, null, "2024-06-13", null, "2024-06-13"]));
    let divided = imported("hand-kept", "divider-rows.xlsx");
    assert_eq!(divided.iter().filter(|bug| bug["fixed_in"] == "1.2").count(), 3);
    assert_eq!(imported("tracker-variants", "version-1.10.xlsx")[0]["fixed_in"], "1.10");
}

#[test]
fn every_row_is_a_bug_or_is_named() {
    let project = with_sample("hand-kept", "no-bugs-sheet-first.xlsx");
    let file = &project.json("bug import no-bugs-sheet-first.xlsx", 0)["files"][0];
    assert_eq!((&file["open"], &file["closed"]), (&json!(2), &json!(3)));
    let ideas: Vec<_> = (2..=7).map(|line| json!({"sheet": "Ideas", "line": line})).collect();
    assert_eq!(file["left_out"][0]["rows"], json!(ideas));
    assert!(file["notes"].to_string().contains(r#"lines 2 to 7 of \"Ideas\""#), "{file}");
    project.quiver("bug import no-bugs-sheet-first.xlsx --all-types").says("6 bugs added");

    let project = with_sample("hand-kept", "fixed-sheet.xlsx");
    let only_fixed = ["bug", "import", "fixed-sheet.xlsx", "--sheet", "Fixed Bugs"];
    project.quiver_with(&only_fixed, "").exits(0).says("0 open, 5 closed").says("Unfixed Bugs");
}

#[test]
fn a_stray_byte_is_named_by_its_line() {
    let project = with_sample("hand-kept", "stray-byte.csv");
    for flags in ["", " --encoding utf-8"] {
        let line = format!("bug import stray-byte.csv{flags}");
        project.quiver(&line).exits(2).says("line 6 is not valid UTF-8");
    }
}

#[test]
fn mantis_gives_the_same_bugs_in_every_language() {
    let facts = |name: &str| {
        let bugs = imported("tracker-variants", name);
        ["resolution", "fixed_in", "reported", "closed", "severity"].map(|fact| each(&bugs, fact))
    };
    let english = facts("mantis-en.csv");
    let closings = [
        "fixed",
        "fixed",
        "cannot-reproduce",
        "wont-fix",
        "duplicate",
        "not-a-bug",
        "wont-fix",
        "wont-fix",
    ];
    assert_eq!(english[0].as_array().unwrap()[5..], closings.map(Value::from));
    for language in ["fr", "ja", "pt-BR", "pt-PT", "ru", "zh-TW"] {
        assert_eq!(facts(&format!("mantis-{language}.csv")), english, "{language}");
    }
    assert_eq!(imported("tracker-variants", "mantis-note-count.csv").len(), 5);
}

#[test]
fn redmine_in_other_languages_and_clocks() {
    for name in ["redmine-pt-PT.csv", "redmine-zh-TW.csv"] {
        let bugs = imported("tracker-variants", name);
        assert_eq!(each(&bugs, "resolution"), json!([null, null, null, null, "fixed", "wont-fix"]));
        assert_eq!([&bugs[4]["fixed_in"], &bugs[4]["closed"]], ["1.2", "2024-04-25"], "{name}");
    }
    for (name, order) in [("redmine-en-GB.csv", "day-first"), ("redmine-en-24h.csv", "month-first")]
    {
        let project = with_sample("tracker-variants", name);
        project.quiver(&format!("bug import {name}")).exits(2).says(&format!("--dates {order}"));
        project.quiver(&format!("bug import {name} --dates {order}")).exits(0);
        assert_eq!(project.json("bug show 1", 0)["reported"], "2024-04-03");
    }
}

#[test]
fn types_and_descriptions_of_newer_trackers() {
    assert_eq!(
        each(&imported("tracker-variants", "gitlab-types.csv"), "title"),
        json!(["Convoy 1 is lost"])
    );
    assert_eq!(imported("tracker-variants", "jira-v3.json")[0]["description"], "Sail it twice.");

    let project = with_sample("tracker-variants", "gh-no-type.json");
    project.quiver("bug import gh-no-type.json --dry-run").exits(0).says("add issueType");
    let typed = (project.read("gh-no-type.json"))
        .replace(r#""number": 1,"#, r#""number": 1, "issueType": {"name": "Bug"},"#)
        .replace(r#""number": 2,"#, r#""number": 2, "issueType": {"name": "Feature"},"#);
    project.write("typed.json", typed);
    project.quiver("bug import typed.json").exits(0).says("1 bug added");
}

/// Each step is a flag as the last refusal wrote it, and what to put for its placeholder.
#[cfg(unix)]
#[track_caller]
fn follow(list: impl AsRef<[u8]>, steps: &[(&str, &str)], counts: &str) {
    use crate::support::{QUIVER, Ran};

    let project = Project::with_config("");
    project.write("list", list);
    let import = |flags: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("exec \"$0\" bug import list {flags}"), QUIVER]);
        shell.current_dir(project.root());
        Ran::of(shell, "")
    };
    let mut flags = String::new();
    for (advice, answer) in steps {
        import(&flags).exits(2).says(advice);
        flags += &format!(" {}", advice.replace("MEANING", answer).replace("HEADING", answer));
    }
    import(&flags).exits(0).says(counts);
}

#[cfg(unix)]
#[test]
fn each_suggested_flag_can_be_pasted_and_gives_the_right_counts() {
    let ticks = "Title,Sorted?\nCargo is lost,yes\nAbort hangs,no\nOil is free,yes\n";
    follow(ticks, &[(r#"--column "done=Sorted?""#, "")], "1 open, 2 closed");
    follow(ticks, &[(r#"--column "open=Sorted?""#, "")], "2 open, 1 closed");
    follow(ticks, &[(r#"--column "ignore=Sorted?""#, "")], "3 open, 0 closed");
    follow(
        "Bug,Fix\nCargo is lost,Unload it first\nAbort hangs,\n",
        &[(r#"--column "fix=Fix""#, "")],
        "1 open, 1 closed",
    );

    let remarks = "Title,Notes\nCargo,Fixed in 1.2\nAbort,at sea\nOil,in winter\nMap,rare\n";
    let steps = [(r#"--column "status=Notes""#, ""), (r#"--status "*=MEANING""#, "open")];
    follow(remarks, &steps, "3 open, 1 closed");

    let foreign = "Pfa,Qro\nCargo,Zib\nAbort,Zab\nOil,Zib\n";
    let steps = [
        ("--column title=HEADING", "Pfa"),
        (r#"--column "status=Qro""#, ""),
        (r#"--status "Zab=MEANING""#, "open"),
        (r#"--status "Zib=MEANING""#, "fixed"),
    ];
    follow(foreign, &steps, "1 open, 2 closed");
    follow(
        "Cargo,done\nAbort,\nOil,done\n",
        &[("--no-headings", ""), ("--column title=HEADING", "A")],
        "1 open, 2 closed",
    );

    let odd = "Title,Status\nCargo,\"It's $gone \"\"now\"\"\"\nAbort,open\n";
    follow(odd, &[(r#"--status 'It'\''s $gone "now"=MEANING'"#, "fixed")], "1 open, 1 closed");
    let archive = "# Bugs\n- Cargo is lost\n## Archive\n- Abort hangs\n- Oil is free\n";
    follow(archive, &[(r#"--status "Archive=MEANING""#, "fixed")], "1 open, 2 closed");
    follow(archive, &[(r#"--status "Archive=MEANING""#, "skip")], "1 open, 0 closed");

    let jira = include_str!("../../../fixtures/hand-kept/jira-resolved-in-progress.csv");
    follow(jira, &[(r#"--status "Resolved=MEANING""#, "fixed")], "3 open, 2 closed");
    follow(jira, &[(r#"--status "Resolved=MEANING""#, "open")], "5 open, 0 closed");
    follow("Title,Date\nCargo,last week\n", &[("--column reported=", "")], "1 open, 0 closed");
    let wide: Vec<u8> = "Title\nCargo\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    follow(wide, &[("--encoding utf-16le", "")], "1 open, 0 closed");
}
