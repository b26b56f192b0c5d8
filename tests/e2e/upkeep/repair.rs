//! `repair` and `cut`: plays that the engine no longer follows.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Project;

/// Four games that bots played at the bazaar, with the engine then changed to `after`.
pub fn bazaar(before: &str, after: &str) -> Project {
    let project = Project::faulty(&format!("bazaar bot+{before}"));
    project.quiver("record --games 4 --seed 1").exits(0);
    project.set_engine(&format!("bazaar {after}"), "");
    project
}

/// The lines of each play after its header.
pub fn plays(project: &Project) -> BTreeMap<String, Vec<Value>> {
    let plays =
        project.files("saved-games").into_iter().filter(|(name, _)| name.ends_with(".jsonl"));
    let lines =
        |text: &str| text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect();
    plays.map(|(name, bytes)| (name, lines(&String::from_utf8(bytes).unwrap()))).collect()
}

/// Every decision of the corpus that is not a pass, with its rolls, in order.
fn deeds(project: &Project) -> Vec<Value> {
    plays(project).into_values().flatten().filter(|line| line["decision"] != "pass").collect()
}

pub fn kinds(report: &Value) -> Vec<&str> {
    let edits = report["repaired"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|case| case["edits"].as_array().unwrap());
    let mut kinds: Vec<_> = edits.map(|edit| edit["kind"].as_str().unwrap()).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

/// A project whose one case, `game/trade/buy/day`, is one round with these lines.
pub fn one_round(engine: &str, lines: &[&str]) -> Project {
    let project = Project::faulty(&format!("bazaar {engine}"));
    project.write(
        "day.jsonl",
        format!("{{\"quiver\":1,\"setup\":{{\"rounds\":1}}}}\n{}\n", lines.join("\n")),
    );
    project.quiver("add day.jsonl").exits(0);
    project
}

pub const DAY: &str = "saved-games/game/trade/buy/day.jsonl";
pub const BUY: &str = r#"{"decision":{"buy":3}}"#;
pub const PASS: &str = r#"{"decision":"pass"}"#;
pub const SHIP: &str = r#"{"decision":"ship"}"#;

#[test]
fn a_step_skipped_added_or_moved_takes_one_repair_whatever_the_engine_offers() {
    for offers in ["", "legal+save"] {
        for (change, kind) in
            [("no-idle-loan", "drop"), ("confirm", "insert"), ("ship-first", "move")]
        {
            let project = bazaar(offers, &format!("{offers}+{change}"));
            let mut before = deeds(&project);
            let report = project.json("repair", 0);
            assert_eq!(kinds(&report), [kind], "{change} with {offers:?}");
            assert_eq!(
                (&report["lost"], report["repaired"].as_array().unwrap().len()),
                (&json!(0), 4)
            );
            let mut after = deeds(&project);
            if kind == "move" {
                before.sort_by_key(Value::to_string);
                after.sort_by_key(Value::to_string);
            }
            assert_eq!(before, after);
            project.quiver("run").exits(0);
            assert_eq!(project.json("repair", 0)["unchanged"], 4);
        }
    }
}

#[test]
fn an_accident_in_the_same_commit_still_fails_and_passes_once_it_is_mended() {
    for change in ["no-idle-loan", "confirm", "ship-first"] {
        let project = bazaar("", "accident");
        let failing = |project: &Project| {
            let cases = project.json("run", 1)["cases"].as_array().unwrap().clone();
            cases
                .iter()
                .map(|case| (case["name"].clone(), case["changes"].clone()))
                .collect::<Vec<_>>()
        };
        let alone = failing(&project);
        project.set_engine(&format!("bazaar accident+{change}"), "");
        project.quiver("repair").exits(1).says("fame");
        assert_eq!(failing(&project), alone, "{change}");
        project.set_engine(&format!("bazaar {change}"), "");
        project.quiver("run").exits(0);
    }
}

#[test]
fn replaced_decisions_do_not_join_an_accident_to_what_was_meant() {
    let project = Project::empty();
    project.set_engine("bazaar bot", "setups = [{ rounds = 40 }]");
    project.quiver("record --games 8 --seed 1").exits(0);
    project.set_engine("bazaar rationed+accident", "");
    project.quiver("repair").exits(1);
    let report = project.json("run", 1);
    let causes = report["causes"].as_array().unwrap().iter();
    let mut kinds = causes.map(|cause| cause["kinds"].to_string());
    let with_fame = kinds.find(|it| it.contains(r#""decision":"ship","#) && it.contains("/fame"));
    assert!(!with_fame.unwrap().contains("/gold"));
}

#[test]
fn an_accident_that_shows_only_among_moved_steps_still_fails() {
    for accident in ["easy-loans", "empty-ships", "big-die", "bank-fee", "port-fee"] {
        let project = bazaar("legal+notices", &format!("legal+notices+{accident}"));
        let failing = |project: &Project| {
            let cases = project.json("run", 1)["cases"].as_array().unwrap().clone();
            cases.iter().map(|case| case["changes"].clone()).collect::<Vec<_>>()
        };
        let alone = failing(&project);
        project.set_engine(&format!("bazaar legal+notices+ship-first+{accident}"), "");
        assert_eq!(kinds(&project.json("repair", 1)), ["move"], "{accident}");
        assert_eq!(failing(&project), alone, "{accident}");
        project.set_engine("bazaar legal+notices+ship-first", "");
        project.quiver("run").exits(0);
    }
}

#[test]
fn one_insert_is_preferred_to_dropping_turns_that_the_state_does_not_show() {
    let project = Project::faulty("bazaar veiled");
    let passes = "{\"decision\":\"pass\"}\n".repeat(17);
    let start = "{\"quiver\":1,\"setup\":{\"rounds\":2}}\n{\"decision\":{\"buy\":1}}\n";
    project.write("day.jsonl", format!("{start}{passes}"));
    project.quiver("add day.jsonl").exits(0);
    project.set_engine("bazaar veiled+confirm", "");
    assert!(!kinds(&project.json("repair", 0)).contains(&"drop"));
    assert_eq!(plays(&project).values().flatten().count(), 19);
    project.quiver("run").exits(0);
}

#[test]
fn a_step_counter_changes_no_edit() {
    for change in ["no-idle-loan", "confirm", "ship-first"] {
        let [plain, counted] = ["", "counter"].map(|counter| {
            let project = bazaar(counter, &format!("{counter}+{change}"));
            // A move leaves the number of steps as it was.
            project.quiver("repair").exits((!counter.is_empty() && change != "ship-first").into());
            plays(&project)
        });
        assert_eq!(plain, counted, "{change}");
    }
}

#[test]
fn the_search_for_drops_and_inserts_costs_one_replay() {
    for change in ["no-idle-loan", "confirm"] {
        let project = bazaar("", change);
        for case in project.json("repair", 0)["repaired"].as_array().unwrap() {
            assert_eq!(case["sent"], case["decisions"], "{change}");
        }
    }
}

#[test]
fn a_decision_that_nothing_suggests_is_asked_for() {
    let project = bazaar("", "seal");
    let before = project.files("saved-games");
    project.quiver("repair").exits(1).says("in trade/seal").says("--insert");
    assert_eq!(project.files("saved-games"), before);
    project.quiver("repair --insert {seal}").exits(2).says("JSON");
    project
        .quiver(r#"repair --dry-run --insert {"seal":"$player"}"#)
        .exits(0)
        .says("Would repair 4 cases");
    assert_eq!(project.files("saved-games"), before);
    project.quiver(r#"repair --insert {"seal":"$player"}"#).exits(0).says("inserted");
    project.quiver("run").exits(0);

    for offers in ["legal", "bot"] {
        let project = bazaar(offers, &format!("{offers}+seal"));
        assert_eq!(kinds(&project.json("repair", 0)), ["insert"]);
        project.quiver("run").exits(0);
    }
}

#[test]
fn a_forbidden_decision_is_replaced_and_the_new_values_are_left_for_accept() {
    for offers in ["", "legal+save", "save+forgetful"] {
        let project = bazaar(offers, &format!("{offers}+rationed"));
        let count = |project: &Project| plays(project).values().map(Vec::len).sum::<usize>();
        let before = count(&project);
        let report = project.json("repair", 1);
        assert!(kinds(&report).contains(&"replace"));
        assert_eq!(count(&project), before);
        project.quiver("accept --all").exits(0).says("/state/traders");
        project.quiver("run").exits(0);
    }
}

#[test]
fn a_case_that_only_diverges_or_crashes_is_not_edited() {
    for (change, code) in [("accident", 0), ("rephased", 0), ("renamed", 0), ("bank-fails", 1)] {
        let project = bazaar("", change);
        let before = project.files("saved-games");
        project.quiver("repair").exits(code);
        assert!(project.files("saved-games") == before, "{change}");
    }
}

#[test]
fn a_play_that_would_lose_much_is_left_for_migrate() {
    let project = one_round("", &[BUY, PASS, SHIP].repeat(3));
    project.set_engine("bazaar respelt", "");
    let before = project.files("saved-games");
    project.quiver("repair").exits(1).says("quiver migrate --decision");
    assert!(project.files("saved-games") == before);
}

#[test]
fn assertions_notes_and_rolls_move_with_their_steps() {
    let goods = r#"{"expect":{"/state/traders/ann/goods":3}}"#;
    let noted = r#"{"decision":"pass","note":"too rich to borrow"}"#;
    let refusal = r#"{"refuse":{"buy":1}}"#;
    let ship = r#"{"decision":"ship","rolls":[3],"rolls_for":["price"]}"#;
    let bought = r#"{"decision":{"buy":3},"note":"too rich to borrow"}"#;
    for (change, lines) in [
        ("no-idle-loan", &[bought, goods, refusal, ship][..]),
        ("confirm", &[BUY, PASS, goods, noted, refusal, ship]),
    ] {
        let project = one_round("", &[BUY, goods, noted, refusal, ship]);
        project.set_engine(&format!("bazaar {change}"), "");
        project.quiver("repair").exits(0);
        project.quiver("run").exits(0);
        assert_eq!(project.read(DAY).lines().skip(1).collect::<Vec<_>>(), lines);
    }
}

#[test]
fn a_play_edited_by_hand_keeps_its_old_expectations() {
    let project = one_round("", &[BUY, PASS, SHIP, BUY, PASS, SHIP]);
    let header = project.read(DAY).lines().next().unwrap().to_owned();
    let edit = |lines: &[&str]| project.write(DAY, format!("{header}\n{}\n", lines.join("\n")));

    edit(&[BUY, SHIP, BUY, SHIP, PASS]);
    project.set_engine("bazaar no-idle-loan+toll", "");
    project.quiver("run").exits(1).says("invalid");
    let report = project.json("repair", 1);
    assert_eq!(kinds(&report), ["drop", "insert"]);
    assert_eq!(report["repaired"][0]["recorded"], json!([5]));
    assert_eq!(project.json("run", 1)["cases"][0]["changes"][0]["path"], "/state/traders/ann/gold");
    project.set_engine("bazaar no-idle-loan", "");
    project.quiver("run").exits(0);

    edit(&[BUY, PASS, PASS, SHIP]);
    project.quiver("repair").exits(1).says("stops at step 4");
}

#[test]
fn the_edits_are_the_same_for_any_number_of_jobs() {
    let [one, four] = [1, 4].map(|jobs| {
        let project = bazaar("", "no-idle-loan+rationed");
        project.quiver(&format!("repair -j{jobs}")).exits(1);
        project.files("saved-games")
    });
    assert!(one == four);
}

#[test]
fn a_cause_of_the_last_run_chooses_the_cases() {
    let project = bazaar("", "");
    project.write("day.jsonl", format!("{{\"quiver\":1}}\n{PASS}\n"));
    project.quiver("add day.jsonl").exits(0);
    project.write(DAY, project.read(DAY) + PASS);
    project.set_engine("bazaar no-idle-loan", "");
    let cause = project.json("run", 1)["causes"][0]["id"].as_str().unwrap().to_owned();
    let cut = project.json(&format!("cut --cause {cause} --dry-run"), 0);
    assert_eq!(cut["changed"].as_array().unwrap().len(), 4);
    project.quiver(&format!("repair --cause {cause}")).exits(0).says("Repaired 4 cases");
    project.quiver("run").exits(1).says("4 passed, 1 invalid");
}

#[test]
fn cut_ends_a_play_before_a_decision_changes_hands() {
    // Without the loan, Ann's pass at the harbour would be Bob's at the market.
    let project = one_round("", &[PASS, PASS, PASS, BUY, PASS, SHIP]);
    project.set_engine("bazaar no-idle-loan", "");
    let before = project.files("saved-games");
    project
        .quiver("cut day --dry-run")
        .exits(0)
        .says("Would cut 1 case")
        .says("kept 2 of 6")
        .says("bob");
    assert_eq!(project.files("saved-games"), before);
    project.quiver("cut day").exits(0);
    assert_eq!(plays(&project)[DAY].len(), 2);
}
