//! `repair` keeps what the old play did, makes only the edits asked for, and says what it lost.

use serde_json::{Value, json};

use crate::support::Project;
use crate::upkeep::repair::{BUY, DAY, PASS, SHIP, bazaar, kinds, one_round, plays};

const BORROW: &str = r#"{"decision":"borrow"}"#;
const WAVE: &str = r#"{"decision":"wave"}"#;

fn add(project: &Project, name: &str, lines: &[&str]) {
    project.write(name, format!("{{\"quiver\":1}}\n{}\n", lines.join("\n")));
    project.quiver(&format!("add {name}")).exits(0);
}

fn edits(report: &Value) -> impl Iterator<Item = &Value> {
    let cases = report["repaired"].as_array().unwrap().iter();
    cases.flat_map(|case| case["edits"].as_array().unwrap())
}

/// Every trader buys, and Ann then borrows on her second turn.
fn borrowing() -> Project {
    let project = Project::faulty("bazaar");
    add(
        &project,
        "day.jsonl",
        &[[BUY, PASS, PASS].repeat(3), vec![PASS, BORROW, SHIP, PASS]].concat(),
    );
    project
}

#[test]
fn a_decision_with_an_exact_counterpart_is_respelt_and_nothing_is_lost() {
    let project = bazaar("legal", "legal+respelt");
    let before = json!(plays(&project)).to_string();
    project.quiver("repair --dry-run").exits(1).says("- respelt").says("quiver migrate --decision");
    assert_eq!(project.json("repair", 1)["lost"], 0);
    assert_eq!(json!(plays(&project)).to_string(), before.replace("\"buy\"", "\"purchase\""));
    project.quiver("accept --all").exits(0).never_says("/state");
}

#[test]
fn a_decision_that_became_several_or_a_roll_does_what_it_did() {
    let buy = |count| format!(r#"{{"decision":{{"buy":{count}}}}}"#);
    for change in ["one-by-one", "grab"] {
        let project =
            one_round("legal", &[&buy(2), PASS, SHIP, &buy(3), PASS, SHIP, &buy(1), PASS]);
        project.set_engine(&format!("bazaar legal+{change}"), "");
        assert_eq!(project.json("repair", 1)["lost"], 0, "{change}");
        project.quiver("accept --all").exits(0).never_says("/state");
        project.quiver("run").exits(0);
    }
}

#[test]
fn a_playable_round_is_not_dropped_to_make_values_agree() {
    let project = Project::faulty("bazaar timeless");
    let turn = [r#"{"decision":{"buy":1}}"#, PASS, r#"{"decision":"ship","rolls":[2]}"#];
    add(&project, "day.jsonl", &turn.repeat(18));
    project.set_engine("bazaar timeless+no-idle-loan+accident", "");
    let report = project.json("repair", 1);
    assert!(edits(&report).all(|edit| edit["decision"] == "pass"), "{report}");
    assert_eq!(plays(&project)[DAY].len(), 2 * 18);
}

#[test]
fn a_decision_that_the_engine_fails_on_goes_only_if_it_never_works_and_is_not_missed() {
    let beg = r#"{"decision":"beg"}"#;
    for (decision, change, is_dropped) in
        [(WAVE, "forgets", true), (WAVE, "stumbles", false), (beg, "forgets", false)]
    {
        let project = one_round("", &[BUY, PASS, SHIP, decision, BUY, decision, PASS, SHIP]);
        add(&project, "other.jsonl", &[decision, PASS]);
        project.set_engine(&format!("bazaar {change}"), "");
        let ran = project.quiver("repair day").exits((!is_dropped).into());
        ran.says(if is_dropped { "dropped 2 decisions" } else { "the engine fails at step 4" });
        assert_eq!(plays(&project)[DAY].len(), if is_dropped { 6 } else { 8 });
    }
}

#[test]
fn what_loses_its_last_case_is_named() {
    let project = borrowing();
    project.set_engine("bazaar no-loans", "");
    let ran = project.quiver("repair --dry-run").exits(1);
    ran.says("the phase `loan`").says("the mark `in-debt`").says("the decision `borrow`");
}

#[test]
fn what_another_case_still_reaches_is_not_named() {
    let project = one_round("", &[BUY, PASS, SHIP]);
    add(&project, "poor.jsonl", &[[BUY, PASS, PASS].repeat(3), vec![PASS, BORROW]].concat());
    project.set_engine("bazaar no-idle-loan", "");
    project.quiver("repair day").exits(0).never_says("no case of");
}

#[test]
fn a_lost_decision_is_not_blamed_on_the_step_before_it() {
    let project = one_round("", &[BUY, PASS, r#"{"decision":"beg"}"#, SHIP, PASS]);
    project.set_engine("bazaar no-begging", "");
    assert_eq!(project.json("repair", 1)["lost"], 1);
    assert_eq!(project.json("run", 1)["cases"][0]["step"], 3);
}

#[test]
fn a_cause_makes_its_own_edits_everywhere_and_no_others() {
    let project = one_round("", &[BUY, PASS, SHIP].repeat(3));
    let repair_first_cause = |code| {
        let cause = project.json("run", 1)["cases"][0]["cause"].as_str().unwrap().to_owned();
        project.json(&format!("repair --cause {cause}"), code)
    };
    project.set_engine("bazaar bot+seal+no-loans", "");
    let report = repair_first_cause(1);
    assert_eq!((kinds(&report), edits(&report).count()), (vec!["insert"], 3));
    project.set_engine("bazaar seal", "");
    project.quiver("run").exits(0);
    project.set_engine("bazaar seal+no-loans", "");
    assert_eq!(kinds(&repair_first_cause(0)), ["drop"]);
}

#[test]
fn each_case_is_repaired_among_others_as_it_is_alone() {
    let [together, alone] = [(); 2].map(|()| bazaar("", "confirm+rationed"));
    together.quiver("repair").exits(1);
    for name in plays(&alone).keys() {
        let name = name.trim_start_matches("saved-games/").trim_end_matches(".jsonl");
        alone.quiver(&format!("repair {name}")).exits(1);
    }
    assert_eq!(plays(&together), plays(&alone));
}

#[test]
fn a_bot_finishes_a_play_at_its_old_length_and_cut_is_offered_only_if_it_leaves_something() {
    let project = Project::faulty("bazaar bot");
    project.write(
        "setup.jsonl",
        format!("{{\"quiver\":1,\"setup\":{{\"rounds\":60}}}}\n{}\n", [PASS; 40].join("\n")),
    );
    project.quiver("add setup.jsonl").exits(0);
    project.set_engine("bazaar bot+winter", "");
    project.quiver("repair setup").exits(1).says("--play-on").says("quiver cut");
    project.quiver("repair setup --play-on").says("added by a bot").says("Repaired 1 case");
    assert_eq!(plays(&project)["saved-games/game/trade/buy/setup.jsonl"].len(), 40);

    let project = one_round("", &[BUY, PASS, SHIP].repeat(3));
    project.set_engine("bazaar respelt", "");
    project.quiver("repair").exits(1).never_says("quiver cut");
}

#[test]
fn nothing_is_edited_from_an_open_bug_s_step_on() {
    let project = Project::faulty("bazaar");
    let wish = r#"{"expect":{"/state/traders/bob/gold":9}}"#;
    project.write("day.jsonl", ["{\"quiver\":1}", BUY, PASS, SHIP, BUY, wish].join("\n"));
    project.quiver("repro day.jsonl --title Overcharged").exits(0);
    project.set_engine("bazaar legal+respelt", "");
    project.quiver("repair").exits(1);
    let lines = plays(&project).into_values().next().unwrap();
    assert_eq!(lines[3]["decision"], json!({"buy": 3}));
    project.quiver("run").exits(1);
}
