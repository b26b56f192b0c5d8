//! `explore` and `repro` from one position, to a condition or a later save.

use serde_json::{Value, json};

use crate::bugs::repro::bugs;
use crate::bugs::repro_zips::zip;
use crate::support::Project;

const BUDGET: &str = "--decisions 3000 --seed 1";

fn lock_save(pins: u32, clock: u32) -> String {
    json!({ "pins": pins, "clock": clock, "generator": 1 }).to_string()
}

fn lock(arguments: &str) -> Project {
    let project = Project::empty();
    project.set_engine(arguments, "compare = { ignore = ['/state/dial'] }");
    project.write("first.sav", lock_save(1, 0));
    project
}

#[test]
fn a_condition_leads_through_what_chance_would_not() {
    let project = lock("lock");
    let line = format!("explore --from first.sav --until .state.pins>=9 --out way.jsonl {BUDGET}");
    let report = project.json(&format!("{line} --save there.sav -j 1"), 0);
    assert_eq!((&report["reached"], &report["decisions"]), (&json!(true), &json!(8)));
    assert!(project.read("there.sav").contains(r#""pins":9"#));
    assert!(project.files("saved-games").is_empty());

    let again = project.json(&format!("{line} -j 3"), 0);
    assert_eq!(again["engines"], report["engines"]);
    project.quiver("add way.jsonl").exits(0);
    assert_eq!(project.json("find /state/pins=9", 0)["matches"][0]["step"], 8);
    let further = project.json(&format!("explore --from way --until /result {BUDGET}"), 0);
    assert_eq!(further["decisions"], 9);
}

#[test]
fn toward_steers_where_the_condition_gives_no_sign() {
    let project = lock("lock no-save");
    let line = "explore --until /result --decisions 4000 --seed 1 --out way.jsonl";
    project.quiver(line).exits(1).says("No step matched");
    assert!(!project.path("way.jsonl").exists());
    assert_eq!(project.json(&format!("{line} --toward -.state.pins"), 0)["decisions"], 10);
}

#[test]
fn a_search_that_cannot_arrive_says_why() {
    let project = lock("lock");
    let line = "explore --from first.sav --decisions 50";
    project
        .quiver(&format!("{line} --until /state/pin=9 --toward .phase"))
        .exits(1)
        .says("The nearest real path is /state/pins")
        .says("never gave a number");
    project.quiver(&format!("{line} --until /result --out first.sav")).exits(2).says("would lose");
    project.write("other.sav", "no save");
    project.quiver(&format!("{line} --reaches other.sav")).exits(2).says("does not load other.sav");
}

#[test]
fn a_later_save_is_reached_or_else_what_still_differs_is_told() {
    let project = lock("lock");
    let line = format!("explore --from first.sav --reaches last.sav --out way.jsonl {BUDGET}");
    project.write("last.sav", lock_save(4, 3));
    assert_eq!(project.json(&line, 0)["decisions"], 3);

    project.write("last.sav", lock_save(99, 1));
    let report = project.json(&line, 1);
    assert_eq!(
        report["differences"],
        json!([{ "path": "/state/pins", "expected": 2, "actual": 99 }])
    );
    assert!(project.read("way.jsonl").ends_with("{\"decision\":1}\n"));
}

#[test]
fn a_save_and_a_condition_become_a_bug_that_the_fix_closes() {
    let project = lock("lock");
    let report = project.json(&format!("repro first.sav --until /state/pins=6 {BUDGET}"), 0);
    let case = report["cases"][0].as_str().unwrap();
    let play = project.read(&format!("saved-games/{case}.jsonl"));
    assert!(play.ends_with("{\"assert\":\"not /state/pins=6\"}\n"), "{play}");
    assert_eq!(
        (&report["step"], &project.json("run", 0)["cases"][0]["verdict"]),
        (&json!(5), &json!("known"))
    );

    project.set_engine("lock jams", "");
    project.quiver(&format!("bug close {}", report["bug"].as_str().unwrap())).exits(0);
}

#[test]
fn a_report_is_kept_when_the_search_fails_but_not_for_a_misspelt_path() {
    let project = lock("lock");
    project.quiver("repro first.sav --until .state.pin==null").exits(2).says("path is /state/pins");
    assert!(project.files("reports").is_empty());
    let report = project.json("repro first.sav --until /state/pins=11 --decisions 50", 1);
    assert_eq!(
        (&report["reproduced"], &report["search"]["reached"]),
        (&json!(false), &json!(false))
    );
    assert_eq!(project.files("saved-games").len(), 3);
}

#[test]
fn repro_finds_a_failure_from_a_save_or_on_the_way_to_a_later_one() {
    let project = lock("lock");
    project.write("last.sav", lock_save(4, 3));
    let sound = project.json(&format!("repro first.sav --reaches last.sav {BUDGET}"), 1);
    let play = project.read(&format!("saved-games/{}.jsonl", sound["cases"][0].as_str().unwrap()));
    assert_eq!(
        (&sound["search"]["reached"], play.matches("\"decision\"").count()),
        (&json!(true), 3)
    );

    for search in ["--explore", "--reaches last.sav"] {
        let project = lock("lock");
        project.write("last.sav", lock_save(4, 3));
        project.write(
            "quiver.toml",
            project.read("quiver.toml") + "invariants = { shut = '/state/pins<4' }",
        );
        let report = project.json(&format!("repro first.sav {search} {BUDGET}"), 0);
        assert_eq!((&report["verdict"], &report["decisions"]), (&json!("violated"), &json!(3)));
    }
}

/// A zip of the saves from before and after, a note and a picture.
fn two_saves(project: &Project) {
    let (before, after) = (lock_save(1, 0), lock_save(4, 3));
    let files: [(&str, &[u8]); 4] = [
        ("after.sav", after.as_bytes()),
        ("before.sav", before.as_bytes()),
        ("notes.txt", b"It opened"),
        ("screen.png", b"\x89PNG"),
    ];
    project.write("report.zip", zip(&files));
    project.write("last.sav", after);
}

/// Every name that is filed or skipped, as often as it is.
fn accounted(report: &Value) -> Vec<&str> {
    let list = |name: &str| report[name].as_array().unwrap().iter();
    let filed = list("reports").flat_map(|entry| entry["files"].as_array().unwrap());
    let names = filed.chain(list("skipped").map(|skipped| &skipped["file"]));
    let mut names: Vec<_> = names.map(|name| name.as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

fn decisions_of_first_case(project: &Project, report: &Value) -> usize {
    let play = format!("saved-games/{}.jsonl", report["cases"][0].as_str().unwrap());
    project.read(&play).matches("\"decision\"").count()
}

#[test]
fn a_search_of_a_zip_starts_from_the_earlier_save_and_accounts_for_every_file() {
    for (search, code, decisions) in [
        ("--until /state/pins=4", 0, 3),
        ("--reaches last.sav", 1, 3),
        ("--until /state/pins=11", 1, 0),
        ("--explore", 1, 0),
    ] {
        let project = lock("lock");
        two_saves(&project);
        let report =
            project.json(&format!("repro report.zip {search} --decisions 500 --seed 1"), code);
        assert_eq!(accounted(&report), ["after.sav", "before.sav", "notes.txt", "screen.png"]);
        assert_eq!(decisions_of_first_case(&project, &report), decisions, "{search}");
        assert_eq!(bugs(&project).len(), 1);
    }
}

#[test]
fn a_save_that_already_shows_the_damage_is_filed_with_a_warning() {
    let project = lock("lock");
    project.quiver("repro first.sav --until /state/pins=1").exits(0).says("an earlier save");
}

#[test]
fn a_search_never_costs_the_tester_a_journal() {
    let journal = "{\"quiver\":1}\n{\"decision\":0}\n{\"decision\":0}\n{\"decision\":0}\n";
    let project = lock("lock");
    project.write("game.jsonl", journal);
    project.write("last.sav", lock_save(99, 1));
    let report = project.json("repro game.jsonl --reaches last.sav --decisions 200 --seed 1", 1);
    assert_eq!(report["cases"].as_array().unwrap().len(), 2, "{report}");

    let project = lock("lock");
    project.write("game.jsonl", journal);
    let invariant = "invariants = { early = '/state/clock<3' }";
    project.write("quiver.toml", project.read("quiver.toml") + invariant);
    let line = format!("repro game.jsonl --until /state/pins=1 --title Loose {BUDGET}");
    let report = project.json(&line, 0);
    assert_eq!((&report["title"], &report["step"]), (&json!("Loose"), &json!(1)));
    assert_eq!(report["reports"][1]["step"], 3, "{report}");
    assert_eq!(report["search"]["other_failures"], json!([]));
    assert_eq!(bugs(&project).len(), 2);
}
