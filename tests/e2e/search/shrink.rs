//! `quiver shrink`

use crate::connecting::journals::{assert_minimal, decisions, long_journal};
use crate::support::{PLAY_FILE, Project, duel, skirmish};

fn journal(orders: &[&str]) -> String {
    let turn =
        |order| format!("{{\"decision\":\"{order}\",\"rolls\":[6]}}\n{{\"decision\":\"end\"}}\n");
    format!("{{\"quiver\":1}}\n{}", orders.iter().map(turn).collect::<String>())
}

#[test]
fn a_long_journal_shrinks_to_its_known_minimum_and_not_to_the_shorter_crash() {
    let project = Project::faulty("depot");
    project.write("long.jsonl", long_journal());
    let report = project.json("shrink long.jsonl --out short.jsonl --late late.jsonl", 0);
    assert_minimal(&project.read("short.jsonl"));
    assert_eq!(report["ending"], "minimal");
    assert_eq!(report["message"], "the depot blew up at step 9");
    assert_eq!(decisions(&project.read("late.jsonl")), ["launch"]);
    project.quiver("add late.jsonl").exits(1).says("the depot blew up");
}

#[test]
fn two_decisions_that_only_go_together_are_dropped() {
    let project = Project::faulty("depot");
    project
        .write("in.jsonl", journal(&["fuel", "lend", "idle", "idle", "spark", "recall", "launch"]));
    project.quiver("shrink in.jsonl --out out.jsonl").exits(0);
    assert_minimal(&project.read("out.jsonl"));
}

#[test]
fn dice_that_the_journal_did_not_store_are_kept() {
    let project = Project::faulty("depot");
    let orders = [&["fuel", "idle"][..], &["spark", "idle"].repeat(30), &["launch"]].concat();
    project.write("in.jsonl", journal(&orders).replace(",\"rolls\":[6]", ""));
    project.quiver("shrink in.jsonl --out out.jsonl").exits(0);
    assert_minimal(&project.read("out.jsonl"));
}

#[test]
fn other_failures_are_only_cut() {
    let project = Project::faulty("depot");
    let idling = journal(&["idle"; 4]);
    for (ending, verdict, kept) in [
        ("{\"decision\":\"end\"}\n", "refused", 9),
        ("{\"expect\":{\"/state/is_lit\":true}}\n", "violated", 8),
        ("{\"refuse\":\"idle\"}\n", "violated", 8),
    ] {
        project.write("in.jsonl", format!("{idling}{ending}{{\"decision\":\"idle\"}}\n"));
        let report = project.json("shrink in.jsonl --out out.jsonl", 0);
        assert_eq!((&report["verdict"], &report["ending"]), (&verdict.into(), &"cut".into()));
        assert_eq!(report["decisions"], kept);
        assert!(project.read("out.jsonl").ends_with(ending));
    }
}

#[test]
fn a_case_that_diverges_is_cut_and_never_overwritten() {
    let project = skirmish();
    project.set_engine("skirmish weaker 5", "");
    let report = project.json(&format!("shrink {PLAY_FILE} --out out.jsonl"), 0);
    assert_eq!((&report["verdict"], &report["decisions"]), (&"diverged".into(), &5.into()));
    project.quiver(&format!("shrink out.jsonl --out {PLAY_FILE}")).exits(2).says("would lose");
    project.quiver("shrink out.jsonl --out ./out.jsonl").exits(2).says("would lose");
}

#[test]
fn a_play_that_passes_or_fails_only_once_is_not_called_shrunk() {
    let project = Project::faulty("skirmish");
    project.write("duel.jsonl", duel());
    project.quiver("shrink duel.jsonl --out out.jsonl").exits(1).says("does not fail");
    assert!(!project.path("out.jsonl").exists());
    project.set_engine("skirmish once 3", "");
    assert_eq!(project.json("shrink duel.jsonl --out out.jsonl", 1)["ending"], "unrepeatable");
}

#[test]
fn when_time_runs_out_the_best_so_far_still_fails() {
    let project = Project::faulty("depot");
    project.write("long.jsonl", long_journal());
    let report = project.json("shrink long.jsonl --out out.jsonl --seconds 0.001", 0);
    assert_eq!(report["ending"], "out-of-budget");
    project.quiver("add out.jsonl").exits(1).says("the depot blew up");
}

#[test]
fn orders_that_do_not_matter_are_dropped_from_a_decision() {
    let project = Project::empty();
    let clash = r#".decision.orders // [] | contains(["b", "f"]) | not"#;
    project.set_engine("scripted", &format!("invariants = {{ apart = '{clash}' }}"));
    project.write("script", "{\"state\":0}\n{\"state\":1}\n");
    let turn = r#"{"decision":{"at":[1,2],"orders":["a","b","c","d","e","f","g"]}}"#;
    project.write("turn.jsonl", format!("{{\"quiver\":1}}\n{turn}\n"));
    project.quiver("shrink turn.jsonl --out short.jsonl").exits(0);
    let short = project.read("short.jsonl");
    assert!(short.ends_with("{\"decision\":{\"at\":[1,2],\"orders\":[\"b\",\"f\"]}}\n"), "{short}");
}
