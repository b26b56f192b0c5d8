//! A check that read nothing has failed.

use super::{TWO_DECISIONS, scripted, unchecked};
use crate::support::{Project, Ran};

const GAME: [&str; 3] = [
    r#"{"state":{"gold":{"red":5},"units":{"u1":{"hp":3}},"dead":[]}}"#,
    r#"{"state":{"gold":{"red":2},"units":{"u1":{"hp":1}},"dead":[]}}"#,
    r#"{"state":{"gold":{"red":1},"units":{},"dead":[],"siege":{"turns":1}}}"#,
];
const PLAY: &str = "saved-games/game/play/a.jsonl";

fn invariant(project: &Project, more: &str, condition: &str) {
    project.set_engine("scripted", &format!("{more}\ninvariants.rule = '{condition}'"));
}

#[test]
fn an_invariant_on_a_path_that_no_observation_has_fails_the_run() {
    let project = scripted(GAME);
    for (condition, nearest) in [
        ("not /state/glod/*<0", "/state/gold/*"),
        ("not /state/gold/red/*<0", "/state/gold"),
        (".state.glod.red <= 3", "/state/gold/red"),
        (".before.state.glod <= 3", "/before/state/gold"),
        (".state as $s | $s.glod <= 3", "/state/gold"),
        ("[.state.gold] | all(.rde <= 3)", "/state/gold/red"),
        ("def low: .rde <= 3; .state.gold | low", "/**/red"),
    ] {
        invariant(&project, "", condition);
        project.quiver("run").exits(1).says("the invariant rule reads").says(nearest);
        invariant(&project, "allow = ['rule']", condition);
        project.quiver("run").exits(0);
    }
    for sound in
        ["not /state/dead/*=u1", "not /state/siege/turns>1", "all(.state.units[]; .hp > 0)"]
    {
        invariant(&project, "", sound);
        project.quiver("run").exits(0);
    }
}

#[test]
fn a_private_path_must_name_something_though_every_reply_is_as_recorded() {
    let project = scripted(GAME);
    project.set_engine(
        "scripted",
        "private = ['/state/gold/$seat', '/state/siege', '/state/hands/$seat']",
    );
    assert_eq!(unchecked(&project, "run"), ["/state/hands/$seat"]);
}

#[test]
fn only_a_whole_run_or_a_merge_judges_an_invariant() {
    let project = scripted(GAME);
    project.write("b.jsonl", "{\"quiver\":1}\n");
    project.quiver("add b.jsonl").exits(0);
    for (condition, code) in [("not /state/siege/turns>1", 0), ("not /state/seige/turns>1", 1)] {
        invariant(&project, "", condition);
        project.quiver("run play/b").exits(0);
        project.quiver("run --shard 1/2 --results 1.json").exits(0);
        project.quiver("run --shard 2/2 --results 2.json").exits(0);
        project.quiver("merge 1.json 2.json").exits(code);
        project.quiver("run --engine game").exits(code);
    }
}

#[test]
fn an_assert_line_must_read_something_in_its_own_case() {
    let project = scripted(GAME);
    let assert = |condition: &str| {
        project.write(PLAY, format!("{TWO_DECISIONS}{{\"assert\":{condition:?}}}\n"));
        project.quiver("run play/a")
    };
    assert("not /state/units/u1").exits(0);
    assert("not /state/units/u2").exits(1).says("invalid").says("reads /state/units/u2");
    assert(".state.glod < 9").exits(1).says("The nearest real path is /state/gold");
    project.set_engine("scripted", "allow = ['/state/glod']");
    project.quiver("run").exits(0);
}

#[test]
fn a_bug_is_not_closed_by_moving_what_its_check_reads() {
    let replies = |name: &str, last: i32| {
        [3, 1, last].map(|hp| format!(r#"{{"state":{{"{name}":{hp}}}}}"#)).join("\n")
    };
    for (settings, line) in
        [("invariants.alive = 'not /state/hp<0'", ""), ("", r#"{"assert":"not /state/hp<0"}"#)]
    {
        let project = Project::empty();
        project.set_engine("scripted", settings);
        project.write("script", replies("hp", -1));
        project.write("a.jsonl", format!("{TWO_DECISIONS}{line}\n"));
        let bug = project.json("repro a.jsonl", 0)["bug"].as_str().unwrap().to_owned();
        project.write("script", replies("health", -1));
        project.quiver("migrate --rename /state/hp=health");
        project.quiver("run").exits(1);
        let closing = project.quiver(&format!("bug close {bug}"));
        assert_ne!(closing.code, Some(0), "{closing:?}");
        project.quiver("bug list").says(&bug[..6]);
    }
}

#[test]
fn a_mark_that_only_fails_is_reported() {
    let project = scripted(GAME);
    let marks = "marks.broken = '.state.gold + 1 > 0'\nmarks.late = '.state.siege | has(\"turns\") and keys != []'";
    project.set_engine("scripted", &format!("{marks}\nmarks.some = '.state.siege | keys != []'"));
    assert_eq!(unchecked(&project, "run"), ["broken"]);
}

#[test]
fn a_runaway_condition_fails_once_and_aborts_nothing() {
    const DEEP: &str = "reduce range(300000) as $i (null; [.]) | length > 0";
    let project = scripted(GAME);
    project.quiver_with(&["find", DEEP], "").exits(2).says("at step 0 of game/play/a: it nests");
    for table in ["marks", "invariants"] {
        project.set_engine("scripted", &format!("{table}.deep = '{DEEP}'"));
        let ran = project.quiver("run play/a").exits(1).says("1 passed");
        assert_eq!(ran.stdout.matches("deep cannot be evaluated at step 0").count(), 1);
    }
    project.set_engine("scripted", "");
    project.write(PLAY, format!("{TWO_DECISIONS}{{\"assert\":{DEEP:?}}}\n"));
    project.quiver("run").exits(1).says("violated").says("it nests");
}

#[test]
fn what_is_unchecked_reaches_every_output_of_a_merge() {
    let project = scripted(GAME);
    project.write("script", [GAME[0], GAME[1], r#"{"error":"sunk"}"#].join("\n"));
    project.write("b.jsonl", TWO_DECISIONS.replace('2', "3"));
    let bug = project.json("repro b.jsonl", 0)["bug"].as_str().unwrap().to_owned();
    for file in project.files("saved-games").keys().filter(|file| file.contains("bug-")) {
        std::fs::remove_file(project.path(file)).unwrap();
    }
    project.write("script", GAME.join("\n").replacen('{', r#"{"Legal":[],"#, 1));
    let settings = |allow: &str, other: &str| {
        let idle = format!("[engines.idle]\ncommand = ['none']\n{other}");
        project.set_engine(
            "scripted",
            &format!("{allow}\ninvariants.rule = 'not /state/glod'\n{idle}"),
        );
    };
    settings("", "");
    project.quiver("run --shard 1/2 --results 1.json").exits(1);
    project.quiver("run --shard 2/2 --results 2.json").exits(1);
    let mut merge =
        project.command(&["merge", "1.json", "2.json", "--junit", "j.xml", "--html", "p.html"]);
    merge.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "s.md");
    let stdout = Ran::of(merge, "").exits(1).says("4 checks not made").stdout;
    let annotations = stdout.lines().filter(|line| line.starts_with("::error")).collect();
    for output in [annotations, project.read("j.xml"), project.read("p.html"), project.read("s.md")]
    {
        for word in ["Legal", "/state/glod", "idle has no cases", &bug] {
            assert!(output.contains(word), "no {word} in {output}");
        }
    }
    settings(&format!("allow = ['Legal', 'rule', '{bug}']"), "allow = ['no-cases']");
    project.quiver("run").exits(0);
}

#[test]
fn a_filter_that_selects_nothing_is_not_excused_by_another() {
    scripted(GAME).quiver("run play/a play/z").exits(3).says("\"play/z\" selects no case");
}

#[test]
fn coverage_judges_the_cases_of_open_bugs() {
    let project = scripted(GAME);
    project.write("hello", r#"{"protocol":1,"phases":["play"]}"#);
    let crash = |why: &str| {
        project.write("script", format!("{}\n{{\"error\":\"{why}\"}}", GAME.join("\n")));
    };
    crash("sunk");
    project.write("b.jsonl", format!("{TWO_DECISIONS}{{\"decision\":3}}\n"));
    project.quiver("repro b.jsonl").exits(0);
    project.quiver("coverage --require").exits(0);
    crash("burnt");
    project.quiver("coverage --require").exits(1).says("bug-");
}
