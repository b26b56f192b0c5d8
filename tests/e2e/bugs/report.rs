//! The status report, in each format.

use serde_json::json;

use crate::bugs::import::copy_fixture;
use crate::bugs::ledger::open;
use crate::support::{Project, skirmish};

pub const MARCH: &str = "report --month 2011-03";
const FORMATS: [&str; 6] = ["text", "md", "bbcode", "html", "csv", "json"];

pub fn march_2011() -> Project {
    let project =
        Project::faulty("declared setup naval-movement naval-combat/search production-planning");
    for name in ["bugs.csv", "releases.csv"] {
        copy_fixture(&project, "march-2011", name);
    }
    project.quiver("bug import bugs.csv").exits(0).says("186 bugs added");
    project.quiver("release import releases.csv").exits(0).says("8 releases added");
    project
}

pub fn written(project: &Project, period: &str, format: &str) -> String {
    project.quiver(&format!("{period} --format {format}")).exits(0).stdout
}

#[test]
fn march_2011_has_the_published_figures() {
    let report = march_2011().json(MARCH, 0);
    assert_eq!(
        json!(["open", "low", "opened", "fixed"].map(|name| &report[name])),
        json!([83, 81, 99, 103])
    );
    assert_eq!(
        report["by_first_reported"],
        json!({"2006": 3, "2007": 0, "2008": 0, "2009": 16, "2010": 22, "2011-01": 14, "2011-02": 15, "2011-03": 13})
    );
    let by_phase = report["by_phase"].as_object().unwrap();
    let named = ["naval-combat", "production-planning", "naval-movement"];
    assert_eq!(json!(named.map(|phase| &by_phase[phase])), json!([13, 28, 0]));
    assert_eq!(by_phase.values().map(|open| open.as_u64().unwrap()).sum::<u64>(), 13 + 28 + 42);
    let fixed = |phase: &str| report["fixed_by_phase"][phase].as_u64().unwrap();
    assert_eq!(fixed("naval-movement") + fixed("naval-combat"), 69);

    let releases = report["releases"].as_array().unwrap().iter();
    let releases: Vec<_> = releases
        .map(|row| format!("{}: {}", row["version"].as_str().unwrap(), row["fixes"]))
        .collect();
    assert_eq!(
        releases.join(", "),
        "8.00.02: 20, 8.00.03: 17, 8.00.04: 11, 8.00.05: 2, 8.00.06: 14, 8.00.07: 14, 8.00.08: 5, 8.01.00: 20"
    );
}

#[test]
fn every_format_has_the_figures_in_order_of_play() {
    let project = march_2011();
    let expected = [
        "83 bugs are open at the end of the month, down 4 from 87 when the month began.\nThe low was 81",
        "| 2009 | 16 | 19% |",
        "[*]99 bugs were opened, 103 fixed and 0 reopened.",
        "8.00.05</span></th><td class=\"words\">2011-03-12</td><td class=\"number\">2</td>",
        "summary,change,,-4\r\n",
        "\"low\":81",
    ];
    for (format, expected) in FORMATS.into_iter().zip(expected) {
        let report = written(&project, MARCH, format);
        assert!(report.contains(expected), "{report}");
        let phases =
            ["setup", "naval-movement", "naval-combat", "production-planning", "land-combat"];
        assert!(phases.map(|phase| report.find(phase).unwrap()).is_sorted(), "{report}");
    }
}

#[test]
fn a_range_and_a_quiet_month_read_sensibly() {
    let project = march_2011();
    let range = project.json("report --from 2011-03-04 --to 2011-03-11", 0);
    assert_eq!(range["releases"].as_array().unwrap().len(), 2);
    let april =
        project.quiver("report --month 2011-04").exits(0).says("the same as when the month began");
    april.says("no release in this month").says("0 fixes, against 103 in the month before");
    project.quiver("report --from 2011-03-04 --to 2011-03-01").exits(2).says("before it starts");

    project.quiver("report --month 2199-01").exits(0).says("83 bugs are open so far");

    let empty = Project::with_config("");
    empty.quiver(MARCH).exits(0).says("No bugs are open").says("has no engine");
    for format in FORMATS {
        assert!(!written(&empty, MARCH, format).contains("NaN"));
    }
}

#[test]
fn phases_roll_up_and_crashes_are_counted() {
    let project = Project::with_config("");
    open(&project, "Search --phase naval/search --kind crash --reported 2011-03-01");
    open(&project, "Lost --reported 2011-03-01");
    let abort = open(&project, "Abort --phase naval/abort --kind crash --reported 2011-02-01");
    project.quiver(&format!("bug close {abort} --date 2011-03-09")).exits(0);
    let report = project.json(MARCH, 0);
    assert_eq!(
        report["by_phase"],
        json!({"naval": 1, "naval/abort": 0, "naval/search": 1, "unknown": 1})
    );
    project
        .quiver(MARCH)
        .says("1 crash was reported and 1 fixed")
        .says("1 fix awaits")
        .says("\n  search");
}

#[test]
fn titles_phases_and_versions_stay_text() {
    let project = Project::with_config("");
    let text = "=1|<script>[url=x]*a*[/code]";
    open(&project, &format!("{text} --phase {text} --reported 2011-03-01"));
    project.quiver(&format!("release add {text} --date 2011-03-02")).exits(0);
    project.quiver("release add <script> --date 2011-03-20").exits(0);
    for (format, live, inert) in [
        ("md", &["<script", "1|", "*a*", ";[url"][..], r"=1\|&lt;script&gt;\[url=x\]\*a\*"),
        ("bbcode", &["[url", "*[/code"], "[\u{200b}url=x]"),
        ("html", &["<script"], "script"),
        ("csv", &[",=1", ",\"=1"], ",'=1|"),
    ] {
        let report = written(&project, MARCH, format);
        assert!(
            report.contains(inert) && !live.iter().any(|live| report.contains(live)),
            "{report}"
        );
    }
    project.quiver(&format!("{MARCH} --out status.md --charts")).exits(0);
    for chart in ["over-time", "by-phase", "by-phase-and-date"] {
        let svg = project.read(&format!("status-{chart}.svg"));
        assert!(svg.contains("&lt;script"), "{svg}");
        assert!(!svg.contains("<script"), "{svg}");
    }
}

#[test]
fn the_authors_prose_is_shown_and_never_overwritten() {
    let project = march_2011();
    let notes = "reports/status/2011-03.notes.md";
    let prose = "\u{feff}# Naval\r\n\r\nA **good** month. <script>x</script> ![map](http://a.example/m.png) [y](javascript:z)\r\n";
    project.write(notes, prose);
    assert!(written(&project, MARCH, "md").contains("# Naval\n\nA **good** month."));
    assert!(written(&project, MARCH, "bbcode").contains("A [b]good[/b] month."));
    let page = written(&project, MARCH, "html");
    assert!(page.contains("<h2>Naval</h2>") && page.contains("<strong>good</strong>"));
    assert!(!["<script", "<img", "javascript:"].iter().any(|live| page.contains(live)));

    project.write("words.md", "Mine");
    project
        .quiver(&format!("report --month 2011-04 --out {notes}"))
        .exits(2)
        .says("never overwritten");
    project.quiver(&format!("{MARCH} --notes words.md --out ./words.md")).exits(2);
    project.quiver(&format!("{MARCH} --notes missing.md")).exits(2).says("missing.md");
    assert_eq!([project.read(notes), project.read("words.md")], [prose, "Mine"]);
}

#[test]
fn markdown_shows_each_chart_that_it_writes() {
    let project = march_2011();
    project.quiver(&format!("{MARCH} --out reports/status/2011-03.md --charts")).exits(0);
    let report = project.read("reports/status/2011-03.md");
    let files = project.files("reports/status");
    let charts: Vec<_> =
        files.keys().filter_map(|name| name.strip_suffix(".svg")?.rsplit('/').next()).collect();
    assert_eq!(charts.len(), 5);
    assert!(charts.iter().all(|chart| report.contains(&format!("]({chart}.svg)"))), "{report}");
}

#[test]
fn coverage_needs_no_working_engine() {
    let project = skirmish();
    let coverage = json!([
        {"engine": "game", "phase": "movement", "starts": 1, "visits": 1},
        {"engine": "game", "phase": "combat/roll", "starts": 0, "visits": 1},
    ]);
    assert_eq!(project.json("report", 0)["coverage"], coverage);

    project.set_engine("declared movement combat/roll peace", "");
    project.quiver("report").exits(0).says("visit 2 of 3 phases").says("0 of 1");

    project.write("quiver.toml", "[engines.game]\ncommand = [\"./no-such-engine\"]\n");
    assert_eq!(project.json("report", 0)["coverage"], coverage);
    project.quiver("report").exits(0).says("game did not launch");
}

/// Cargo is fixed for 1.0, comes back and is fixed for 1.1, as is Abort. Oil awaits a release.
fn with_two_releases() -> Project {
    let project = Project::faulty("declared naval/search land");
    let cargo = open(&project, "Cargo --phase land --reported 2011-01-01");
    let abort = open(&project, "Abort --phase search --reported 2011-01-01");
    let oil = open(&project, "Oil --reported 2011-01-01");
    for line in [
        format!("bug close {cargo} --date 2011-03-01"),
        "release add 1.0 --date 2011-03-02".to_owned(),
        format!("bug reopen {cargo} --date 2011-03-03"),
        format!("bug close {cargo} --date 2011-03-04"),
        format!("bug close {abort} --date 2011-03-05"),
        "release add 1.1 --date 2011-03-06".to_owned(),
        format!("bug close {oil} --date 2011-03-07"),
    ] {
        project.quiver(&line).exits(0);
    }
    project
}

#[test]
fn the_report_says_what_each_release_fixed() {
    let project = with_two_releases();
    let lists = "1.0, 2 March 2011\n  land\n    2011-03-01  Cargo (reopened since)\n\n\
                 1.1, 6 March 2011\n  naval/search\n    2011-03-05  Abort\n\
                 \x20 land\n    2011-03-04  Cargo (fixed again)\n\n\
                 Awaiting the next release\n  2011-03-07  Oil\n";
    let mut report = written(&project, MARCH, "text");
    for bug in project.json("bug list --all", 0)["bugs"].as_array().unwrap() {
        report = report.replace(&format!("{}  ", bug["id"].as_str().unwrap()), "");
    }
    assert!(report.contains(lists), "{report}");
    project.quiver(MARCH).says("The 4 fixes were to 3 bugs").says("The 3 fixes were to 2 bugs");
    for format in FORMATS {
        assert!(written(&project, MARCH, format).contains("Abort"), "{format}");
    }
    // As of a day before 1.1, its fixes were still waiting.
    let early = project.json("report --from 2011-03-01 --to 2011-03-05", 0);
    let counts = early["release_notes"].as_array().unwrap().iter();
    let counts: Vec<_> = counts.map(|notes| json!([notes["version"], notes["fixes"]])).collect();
    assert_eq!(json!(counts), json!([["1.0", 1], [null, 2]]));
}

#[test]
fn release_notes_and_the_list_agree_with_the_report() {
    let project = with_two_releases();
    for format in FORMATS {
        let notes = written(&project, "release notes 1.1", format);
        assert!(notes.find("Abort").unwrap() < notes.find("Cargo").unwrap(), "{notes}");
        assert!(!notes.contains("Oil"), "{notes}");
    }
    project.quiver("release notes 1.1 --out notes.md").exits(0);
    let notes = project.read("notes.md");
    assert!(notes.contains("\n## naval/search\n\n- `") && notes.contains("` 2011-03-05: Abort\n"));
    assert_eq!(project.json("release notes", 0)["bugs"][0]["title"], "Oil");

    let count = |line: &str| project.json(line, 0)["bugs"].as_array().unwrap().len();
    assert_eq!(
        ["1.0", "1.1", "1.1 --phase land"]
            .map(|rest| count(&format!("bug list --fixed-in {rest}"))),
        [1, 2, 1]
    );
    for line in ["release notes 1.2", "bug list --fixed-in 1.2"] {
        project.quiver(line).exits(2).says("The latest are 1.1, 1.0");
    }
}

#[test]
fn a_fixs_title_and_version_stay_text() {
    let project = Project::with_config("");
    let bug = open(&project, "1.<script>[url=x] --phase =<script>");
    project.quiver(&format!("bug close {bug} --in <script>[url=x]")).exits(0);
    for (format, live) in
        [("md", "<script"), ("md", "- 1."), ("html", "<script"), ("bbcode", "[url"), ("csv", ",=")]
    {
        let notes = written(&project, "release notes <script>[url=x]", format);
        assert!(notes.contains("script") && !notes.contains(live), "{notes}");
    }
}

#[test]
fn runs_of_empty_months_are_folded_for_people() {
    let project = Project::with_config("");
    open(&project, "Cargo --reported 2006-05-01");
    open(&project, "Abort --reported 2011-06-01");
    let report = written(&project, "report --month 2011-11", "md");
    let rows = "| 2006 | 1 | 50% |\n| 2007 to May 2011 | 0 | 0% |\n| June 2011 | 1 | 50% |\n\
                | July to October 2011 | 0 | 0% |\n| November 2011 | 0 | 0% |";
    assert!(report.contains(rows) && report.contains("| Jul–Oct | Nov |"), "{report}");
    assert_eq!(project.json("report --month 2011-11", 0)["by_first_reported"]["2011-08"], 0);
}

#[test]
fn an_absurd_phase_or_version_leaves_the_report_small_and_its_charts_well_formed() {
    let project = Project::with_config("");
    open(&project, &format!("Cargo --reported 2011-03-01 --phase \u{ffff}/{}p", "p/".repeat(5000)));
    project.quiver("release add 1.0\u{fffe} --date 2011-03-02").exits(0);
    assert!(written(&project, MARCH, "json").len() < 100_000);
    project.quiver(&format!("{MARCH} --out status/march.md --charts")).exits(0);
    for (name, chart) in project.files("status").iter().filter(|(name, _)| name.ends_with(".svg")) {
        assert!(!String::from_utf8_lossy(chart).contains(['\u{fffe}', '\u{ffff}']), "{name}");
    }
}

#[test]
fn a_last_name_that_two_phases_share_names_both() {
    let project = Project::faulty("declared spring/retreats autumn/retreats");
    project
        .quiver("bug new Cargo --phase retreats")
        .exits(0)
        .says("spring/retreats or autumn/retreats");

    let project = Project::with_config("");
    for phase in ["spring/retreats", "autumn/retreats", "autumn/moves"] {
        open(&project, &format!("Cargo --phase {phase}"));
    }
    project.quiver("bug list --phase retreats").exits(0).says("2 of 3 bugs");
}
