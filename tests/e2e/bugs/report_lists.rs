//! The status report answers a tester who asks what became of a bug.

use serde_json::{Value, json};

use crate::bugs::ledger::open;
use crate::bugs::report::{MARCH, march_2011, written};
use crate::support::Project;

const FOR_PEOPLE: [&str; 4] = ["text", "md", "bbcode", "html"];
const LONGEST_POST: usize = 60_000;

fn line_of<'a>(report: &'a str, text: &str) -> &'a str {
    report.lines().find(|line| line.contains(text)).unwrap_or_else(|| panic!("no {text}: {report}"))
}

#[test]
fn the_breakdowns_lead_and_every_bug_follows_with_its_id_and_date() {
    let project = march_2011();
    let all = project.json("bug list --all", 0);
    for format in FOR_PEOPLE {
        let report = written(&project, MARCH, format);
        let body = report.rsplit("</nav>").next().unwrap();
        let parts = ["By date first reported", "By phase", "Open bugs", "Fixes", "Releases"];
        assert!(parts.map(|heading| body.find(heading).unwrap()).is_sorted(), "{report}");
        for bug in all["bugs"].as_array().unwrap() {
            let end = if format == "html" { "</span>" } else { " (no. " };
            let line = line_of(&report, &format!("{}{end}", bug["title"].as_str().unwrap()));
            let date = bug["closed"].as_str().or(bug["reported"].as_str()).unwrap();
            assert!(line.contains(bug["id"].as_str().unwrap()) && line.contains(date), "{line}");
        }
    }
}

#[test]
fn each_phase_has_its_change() {
    let project = march_2011();
    let (february, march) = (project.json("report --month 2011-02", 0), project.json(MARCH, 0));
    let open = |report: &Value, phase: &str| report["by_phase"][phase].as_i64().unwrap_or(0);
    for (phase, change) in march["change_by_phase"].as_object().unwrap() {
        assert_eq!(*change, open(&march, phase) - open(&february, phase), "{phase}");
    }
    let table = "| Phase | Open | Change | Opened | Fixed |";
    let report = written(&project, MARCH, "md");
    assert!(report.contains(table) && report.contains("| production-planning | 28 | +5 | 5 | 0 |"));
}

#[test]
fn a_bug_closed_without_a_fix_is_listed_with_its_outcome() {
    let project = Project::with_config("");
    let [kept, refused, mistaken, repeated] = ["Kept", "Refused", "Mistaken", "Repeated"]
        .map(|title| open(&project, &format!("{title} --reported 2011-03-01")));
    project.quiver(&format!("bug close {refused} --as wont-fix --date 2011-03-02")).exits(0);
    project.quiver(&format!("bug close {mistaken} --as not-a-bug --date 2011-03-03")).exits(0);
    // It is found to be one long after March, whose report must still account for it.
    project.quiver(&format!("bug duplicate {repeated} {kept}")).exits(0);
    project
        .quiver(MARCH)
        .says(&format!("Will not be fixed\n  {refused}  2011-03-02  Refused\n"))
        .says(&format!("Not a bug\n  {mistaken}  2011-03-03  Mistaken\n"))
        .says(&format!("Repeated (duplicate of {kept})"));
    for format in ["md", "bbcode", "html", "csv", "json"] {
        let report = written(&project, MARCH, format);
        assert!([&refused, &mistaken, &repeated].iter().all(|id| report.contains(*id)), "{report}");
    }
    assert_eq!(project.json("report --month 2011-02", 0)["other_outcomes"], json!([]));
}

#[test]
fn a_fix_is_listed_until_a_release_carries_it() {
    let project = Project::with_config("");
    let [late, forgotten] = ["Late", "Forgotten"]
        .map(|title| open(&project, &format!("{title} --reported 2011-03-01")));
    project.quiver(&format!("bug close {late} --date 2011-03-31")).exits(0);
    let waiting =
        |month| project.json(&format!("report --month {month}"), 0)["awaiting_release"].clone();
    assert_eq!(
        [waiting("2011-03"), waiting("2011-04")],
        [1, 0],
        "with no releases, none is awaited"
    );

    project.quiver("release add 1.0 --date 2011-03-30").exits(0);
    project.quiver("release add 1.1 --date 2011-05-02").exits(0);
    assert_eq!(["2011-02", "2011-03", "2011-04", "2011-05"].map(waiting), [0, 1, 1, 0]);
    project.quiver(&format!("bug close {forgotten} --date 2011-04-09 --in 1.0")).exits(0);
    project
        .quiver("report --month 2011-04")
        .says(&format!("1.0, 30 March 2011\n  {forgotten}  2011-04-09  Forgotten"))
        .says(&format!("Awaiting the next release\n  {late}  2011-03-31  Late"));
}

#[test]
fn a_reporter_is_named_but_no_address_is_published() {
    let project = Project::with_config("");
    let facts = "--reported 2011-03-01 --reporter ana@example.com --kind crash --severity critical";
    open(&project, &format!("Cargo {facts}"));
    project.quiver(MARCH).says("Cargo (critical, crash, from ana)");
    for format in ["text", "md", "bbcode", "html", "csv", "json"] {
        assert!(!written(&project, MARCH, format).contains("example.com"), "{format}");
    }
}

#[test]
fn thousands_of_bugs_make_a_short_post_and_a_whole_page() {
    let project = Project::with_config("");
    let row = |id| {
        let (reported, closed, severity) = match id {
            7 => ("2006-01-01", "", "critical"),
            8 => ("2011-03-02", "", "low"),
            _ if id % 4 == 1 => ("2010-06-01", "2011-03-05", "low"),
            _ => ("2010-06-01", "", "low"),
        };
        format!(
            "{id},Invented bug {id}.,stage-{}/phase-{},{reported},{closed},{severity}\n",
            id % 10,
            id % 100
        )
    };
    let rows: String = (0..4000).map(row).collect();
    project.write("bugs.csv", format!("id,title,phase,reported,closed,severity\n{rows}"));
    project.quiver("bug import bugs.csv").exits(0);

    let listed = |report: &str| report.matches("Invented bug").count();
    for format in ["text", "md", "bbcode"] {
        let post = written(&project, MARCH, format);
        assert!((LONGEST_POST * 9 / 10..=LONGEST_POST).contains(&post.chars().count()), "{format}");
        for kept in ["Invented bug 7.", "Invented bug 8.", "of the 3,000 are", "of the 1,000 are"] {
            assert!(post.contains(kept), "{format} lacks {kept}");
        }
    }
    assert_eq!(listed(&written(&project, MARCH, "html")), 4000);
    assert_eq!(listed(&written(&project, MARCH, "md --full")), 4000);
}

#[test]
fn the_low_is_never_above_the_start_nor_in_the_future() {
    let project = march_2011();
    open(&project, "Cargo --reported 2011-04-01");
    project.quiver("report --month 2011-04").says("up 1 from 83").says("low was 83, at the start");
    assert!(!written(&project, "report --month 2199-01", "text").contains("The low"));
}

#[test]
fn a_range_is_counted_over_its_own_days_alone() {
    let project = march_2011();
    let range = "report --from 2011-03-15 --to 2011-04-10";
    let opened = &project.json(range, 0)["opened"];
    let page = written(&project, range, "html");
    assert!(page.contains(&format!("March 2011: {opened} opened")), "{page}");
    assert!(!page.contains("February 2011: 15 opened") && !page.contains("total is"), "{page}");
    project
        .quiver("report --from 2011-04-01 --to 2011-06-30")
        .says("0 fixes, or 0.0 a month, against 103");
}

#[test]
fn an_ending_is_honoured_or_refused() {
    let project = march_2011();
    for (name, start) in [("x.htm", "<!doctype"), ("x.TXT", "Status"), ("x-8.00.03", "Status")] {
        project.quiver(&format!("{MARCH} --out {name}")).exits(0);
        assert!(project.read(name).starts_with(start), "{name}");
    }
    project.quiver(&format!("{MARCH} --out x.pdf")).exits(2).says("print the HTML");
    assert!(!project.path("x.pdf").exists());
}

#[test]
fn the_chart_names_releases_that_are_a_day_apart() {
    let project = march_2011();
    project.quiver(&format!("{MARCH} --out x.md --charts")).exits(0);
    assert_eq!(project.read("x-over-time.svg").matches(">8.0").count(), 8);
    assert!(project.read("x-by-phase-and-date.svg").contains("… is for years or months with none"));
}
