//! `migrate`: a game that spells things otherwise.

use serde_json::{Value, json};

use crate::support::{Project, Ran};
use crate::upkeep::repair::{BUY, DAY, PASS, SHIP, bazaar, one_round, plays};

const RENAME: [&str; 4] =
    ["--rename", "/state/traders/*/gold=coins", "--rename", "/state/**/fame=renown"];
const RESPELL: [&str; 2] = ["--decision", "if .buy? // false then {purchase: .buy} end"];
const REPHASE: [&str; 2] = ["--phase", "trade=market"];

fn migrate(project: &Project, arguments: &[&str]) -> Ran {
    project.quiver_with(&[&["migrate"], arguments].concat(), "")
}

#[test]
fn a_new_spelling_takes_one_migrate_and_hides_no_accident() {
    for (change, arguments) in
        [("renamed", &RENAME[..]), ("respelt", &RESPELL), ("rephased", &REPHASE)]
    {
        let project = bazaar("legal", "will-not-launch");
        project.write("quiver.toml", "[engines.game]\ncommand = ['no-such-program']\n");
        let before = project.files("saved-games");
        migrate(&project, &[arguments, &["--dry-run"]].concat())
            .exits(0)
            .says("Would migrate 4 cases");
        assert!(project.files("saved-games") == before);
        migrate(&project, arguments).exits(0).says("Migrated 4 cases");
        project.set_engine(&format!("bazaar legal+{change}"), "");
        project.quiver("run").exits(0);
        project.set_engine(&format!("bazaar legal+{change}+accident"), "");
        project.quiver("run").exits(1).says("/state/traders");
    }
}

#[test]
fn assertions_follow_and_rules_that_use_an_old_name_are_listed() {
    let expect = r#"{"expect":{"/state/traders/ann/gold":8,"/state/traders/bob":{"gold":14,"goods":0,"debt":0,"fame":0}}}"#;
    let project = one_round(
        "",
        &[r#"{"expect":{"/phase":"trade/buy"}}"#, BUY, expect, r#"{"refuse":{"buy":1}}"#],
    );
    project.set_engine(
        "bazaar renamed+respelt+rephased",
        "compare.tolerance = { '/state/traders/*/gold' = 0 }",
    );
    migrate(&project, &[&RENAME[..], &RESPELL, &REPHASE].concat()).exits(0).says("quiver.toml:3");
    let play = project.read("saved-games/game/market/buy/day.jsonl");
    assert!(
        play.contains(r#"{"refuse":{"purchase":1}}"#)
            && !project.path("saved-games/game/trade").exists()
    );
    project.quiver("run").exits(0);
}

#[test]
fn a_dropped_decision_leaves_its_expectation_and_rolls_to_the_step_before() {
    let project = one_round("", &[BUY, PASS, SHIP]);
    migrate(&project, &["--decision", r#"select(. != "pass")"#]).exits(0).says("dropped 1");
    project.set_engine("bazaar no-idle-loan", "");
    project.quiver("run").exits(0);

    migrate(&project, &["--decision", r#"select(. != "ship")"#]).exits(0);
    assert_eq!(plays(&project)[DAY][0]["rolls"].as_array().unwrap().len(), 1);
}

#[test]
fn observations_and_setups_are_rewritten() {
    let project = one_round("", &[BUY, PASS, SHIP]);
    let renaming = ".state.traders[] |= (.coins = .gold | .renown = .fame | del(.gold, .fame))";
    migrate(&project, &["--observation", renaming, "--setup", "{length: .rounds}"]).exits(0);
    assert!(project.read(DAY).contains(r#""setup":{"length":1}"#));
    project.set_engine("bazaar renamed", "");
    project.quiver("run").exits(0);
}

#[test]
fn a_migration_that_fails_anywhere_changes_nothing() {
    let project = bazaar("", "");
    let before = project.files("saved-games");
    for (arguments, code, reason) in [
        (["--decision", ".buy +"], 2, "character 7"),
        (["--decision", ".buy"], 2, "no case was changed"),
        (["--decision", ".buy? // null"], 2, "give `empty`"),
        (["--decision", "., ."], 2, "gives 2 values"),
        (["--observation", "if .result then .state end"], 2, "has no `state`"),
        (["--observation", "select(.result == null)"], 2, "whole observation"),
        (["--setup", "empty"], 2, "no value"),
        (["--rename", "/state/traders/*/gold=goods"], 2, "there already"),
        (["--rename", "gold=coins"], 2, "such as"),
        (["--rename", "/state/trader/*/gold=coins"], 3, "/state/trader/*/gold"),
        (["--phase", "trad=market"], 3, "trad"),
    ] {
        migrate(&project, &arguments).exits(code).says(reason);
        assert!(project.files("saved-games") == before, "{arguments:?}");
    }
}

/// The ledger's one bug.
fn bug(project: &Project) -> Value {
    project.json("bug list", 0)["bugs"][0].clone()
}

#[test]
fn an_open_bug_stays_known_through_a_migration_and_a_repair() {
    let project = Project::faulty("bazaar");
    let wish = r#"{"expect":{"/state/traders/bob/gold":9}}"#;
    project.write("day.jsonl", ["{\"quiver\":1}", BUY, PASS, SHIP, BUY, wish].join("\n"));
    project.quiver("repro day.jsonl --title Overcharged").exits(0);
    assert_eq!(bug(&project)["phase"], "trade/buy");

    project.set_engine("bazaar renamed+rephased+respelt", "");
    migrate(&project, &[&RENAME[..], &RESPELL, &REPHASE].concat()).exits(0);
    assert_eq!(project.json("run", 0)["cases"][0]["verdict"], "known");
    assert_eq!(bug(&project)["phase"], "market/buy");

    project.set_engine("bazaar renamed+rephased+respelt+no-idle-loan", "");
    project.quiver("repair").exits(0);
    let case = project.json("run", 0)["cases"][0].clone();
    assert_eq!((&case["verdict"], &case["step"]), (&json!("known"), &json!(3)));
}
