//! A commit that does several things: each is shown, and only what was chosen is recorded.

use serde_json::{Value, json};

use crate::support::Project;

fn shop(plays: &[&str]) -> Project {
    let project = Project::faulty("shop");
    for (number, words) in plays.iter().enumerate() {
        project.case(&format!("day-{number}"), 0, words);
    }
    project
}

fn run(project: &Project, faults: &str) -> Value {
    project.set_engine(&format!("shop {faults}"), "");
    project.json("run", 1)
}

pub fn titles(run: &Value) -> Vec<&str> {
    let causes = run["causes"].as_array().unwrap().iter();
    let mut titles: Vec<_> = causes.map(|cause| cause["shared"].as_str().unwrap()).collect();
    titles.sort_unstable();
    titles
}

pub fn id_of<'a>(run: &'a Value, text: &str) -> &'a str {
    let mut causes = run["causes"].as_array().unwrap().iter();
    let cause = causes.find(|cause| cause["shared"].as_str().unwrap().contains(text));
    cause.unwrap_or_else(|| panic!("no {text} in {:?}", titles(run)))["id"].as_str().unwrap()
}

fn count(project: &Project, file: &str, doing: impl FnOnce()) -> usize {
    project.write(file, "");
    doing();
    project.read(file).len()
}

#[test]
fn an_accident_behind_an_intended_change_is_shown_and_goes_on_failing() {
    for (meant, title, accident, its_title) in [
        (
            "dearer",
            "/state/cash changed at buy: fell by 100",
            "greedy",
            "cash changed at tax: fell by 700",
        ),
        ("dearer", "/state/cash changed at buy", "famous", "/state/fame changed at rest"),
        ("member", "/state/flag added at the start", "greedy", "/state/cash changed at tax"),
        ("member", "/state/flag added", "hands", "/to_act changed"),
        ("member", "/state/flag added", "bonus", "/state/stock changed at buy"),
        ("steal", "steal is newly legal", "famous", "/state/fame changed at rest"),
    ] {
        let project = shop(&["buy buy tax rest", "buy rest buy tax tax close"]);
        let ran = run(&project, &format!("{meant}+{accident}"));
        assert_eq!(titles(&ran).len(), 2, "{:?}", titles(&ran));
        let (id, other) = (id_of(&ran, title), id_of(&ran, its_title));
        assert_eq!(ran["cases"][1]["causes"], json!([id, other]));
        assert_eq!(ran["cases"][1]["cause"], id);

        let accepted = project.json(&format!("accept --cause {id}"), 1);
        assert_eq!(accepted["after"]["causes"][0]["id"], other, "its id still holds");
        let left = project.json("run", 1);
        assert_eq!(titles(&left).len(), 1);
        id_of(&left, its_title);
        // Nothing of the accident was recorded, and all of the rest was.
        project.set_engine(&format!("shop {meant}"), "");
        project.quiver("run").exits(0);
    }
}

#[test]
fn a_crash_behind_a_change_is_a_cause_of_its_own() {
    let project = shop(&["buy rest", "buy close"]);
    let ran = run(&project, "dearer+crash");
    assert_eq!(ran["cases"][1]["verdict"], "diverged");
    id_of(&ran, "the till is stuck");
    let accepted = project.json(&format!("accept --cause {}", id_of(&ran, "cash")), 1);
    assert_eq!(accepted["accepted"], json!(["game/play/day-0"]));
}

#[test]
fn a_knock_on_goes_beneath_its_cause_only_if_such_steps_go_right_elsewhere() {
    let plays = ["buy buy audit close close close", "rest audit audit close", "audit close close"];
    assert_eq!(titles(&run(&shop(&plays[..1]), "dearer")).len(), 2);

    let project = shop(&plays);
    let ran = run(&project, "dearer");
    assert_eq!(titles(&ran), ["/state/cash changed at buy: fell by 100"]);
    let kinds = &ran["causes"][0]["kinds"];
    assert_eq!([&kinds[1]["path"], &kinds[1]["decision"]], ["/state/fame", "audit"]);
    assert_eq!((&kinds[0]["changes"], &kinds[1]["example"]["step"]), (&json!(2), &json!(3)));

    // A kind can be taken alone, where a cause joins too much.
    project.quiver(&format!("accept --cause {}", kinds[0]["id"].as_str().unwrap())).exits(1);
    assert_eq!(titles(&project.json("run", 1)), ["/state/fame changed at audit: fell by 2"]);
}

#[test]
fn accepting_all_names_every_cause_the_rarest_first() {
    let project = shop(&["buy tax", "buy", "rest buy", "rest"]);
    let before = project.files("saved-games");
    run(&project, "dearer+greedy+famous+member");
    project.quiver("accept --all --dry-run").exits(0).says("Would accept");
    assert_eq!(project.files("saved-games"), before);
    let said = project.quiver("accept --all").exits(0).stdout;
    let places =
        ["at tax", "at rest", "at buy", "flag added"].map(|text| said.find(text).expect(&said));
    assert!(places.is_sorted(), "{said}");
    project.quiver("run").exits(0);
}

fn name(n: u8) -> String {
    format!("count_{}", char::from(b'a' + n))
}

/// A case in which each of 25 counters is wrong at one step: `apart` steps after the one before.
fn counters(apart: u8) -> Project {
    let project = Project::faulty("scripted");
    let script = |by: u8| {
        let reply = |step| {
            let state = (0..25).map(|n| (name(n), json!(by * u8::from(step == apart * n))));
            format!("{}\n", json!({"state": state.collect::<Value>()}))
        };
        project.write("script", (0..25 * apart).map(reply).collect::<String>());
    };
    script(0);
    project.case("x", 0, &"go ".repeat(usize::from(25 * apart - 1)));
    script(1);
    project
}

#[test]
fn another_game_is_one_cause_that_counts_the_steps_it_would_record_blind() {
    let project = counters(1);
    let ran = project.json("run", 1);
    assert_eq!(titles(&ran).len(), 2);
    let said = project.quiver("run").says("another game").says("24 steps blind").stdout;
    assert!(!said.contains("count_m"), "{said}");
    project.quiver(&format!("accept --cause {}", id_of(&ran, "count_a"))).exits(1);
    project.quiver("accept --all").exits(0);
}

#[test]
fn every_cause_is_named_in_every_output() {
    let project = counters(4);
    let mut command = project.command(&["run", "--junit", "junit.xml"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.path("summary.md"));
    let said = crate::support::Ran::of(command, "").exits(1).stdout;
    let (terminal, annotations) = said.split_once("::error").unwrap();
    for text in [terminal, annotations, &project.read("junit.xml"), &project.read("summary.md")] {
        assert!((0..25).all(|n| text.contains(&name(n))), "{text}");
    }
}

#[test]
fn the_terminal_is_brief_and_leads_with_what_is_most_telling() {
    let project = shop(&["buy tax", "buy rest"]);
    assert_eq!(project.quiver("run").exits(0).stdout.lines().count(), 1);
    project.quiver("run --phases").exits(0).says("passed  known  failed");
    run(&project, "chatty+dearer+greedy+famous");
    let said = project.quiver("run").exits(1).stdout;
    assert!(
        said.starts_with("✗ 2 cases diverged: /state/cash changed at buy: fell by 100  ["),
        "{said}"
    );
    assert!(said.find("\n    /state/cash:").unwrap() < said.find("\n    /state/a_log/").unwrap());
    assert_eq!(
        (said.matches("quiver bisect").count(), said.matches("quiver accept").count()),
        (1, 3)
    );
}

#[test]
fn accepting_plays_each_case_little_more_than_twice() {
    let project = shop(&[]);
    let names = (0..30).map(|n| {
        project.play(&format!("{n}"), n, "buy tax rest buy");
        format!(" {n}.jsonl")
    });
    project.quiver(&format!("add{}", names.collect::<String>())).exits(0);
    let green = count(&project, "requests", || drop(project.quiver("run -j1").exits(0)));
    run(&project, "member");
    let accepting =
        count(&project, "requests", || drop(project.quiver("accept --all -j1").exits(0)));
    assert!(2 * accepting <= 5 * green, "{accepting} requests against {green}");
}

#[test]
fn a_slow_engine_is_launched_only_once_more_to_confirm() {
    let project = shop(&["buy", "tax", "rest", "buy tax"]);
    project.set_engine("shop slow-launch+dearer+greedy+famous", "");
    assert_eq!(count(&project, "launches", || drop(project.quiver("run -j1").exits(1))), 2);
}

#[test]
fn a_slow_witness_does_not_make_a_regression_flaky() {
    let project = shop(&["buy"]);
    project.set_engine("shop slow-launch+slow-witness+dearer", "step_timeout = 2");
    project.write("launches", "");
    assert_eq!(project.json("run", 1)["cases"][0]["verdict"], "diverged");
}
