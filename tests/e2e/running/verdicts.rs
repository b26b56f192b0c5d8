//! Each fault gets the right verdict, step, phase and path, and each harmless quirk passes.

use serde_json::{Value, json};

use crate::support::{CASE, PLAY_FILE, Project, skirmish};

fn failure_of(project: &Project, fault: &str, config: &str) -> Value {
    project.set_engine(&format!("skirmish {fault}"), config);
    project.json("run", 1)["cases"][0].take()
}

#[track_caller]
fn check(fault: &str, verdict: &str, step: u32, phase: &str, evidence: &str) {
    let config = if fault.starts_with("hang") { "step_timeout = 1" } else { "" };
    let case = failure_of(&skirmish(), fault, config);
    assert_eq!(
        (&case["name"], &case["verdict"], &case["step"], &case["phase"]),
        (&json!(CASE), &json!(verdict), &json!(step), &json!(phase)),
        "{case}"
    );
    match verdict {
        "diverged" => assert_eq!(case["changes"][0]["path"], evidence),
        _ => assert!(case["message"].as_str().unwrap().contains(evidence), "{case}"),
    }
}

#[test]
fn differences() {
    check("weaker 0", "diverged", 0, "movement", "/state/units/u2/hp");
    check("weaker 6", "diverged", 6, "combat/roll", "/state/units/u2/hp");
    check("weaker 12", "diverged", 12, "combat/roll", "/state/units/u2/hp");
    check("healing 5", "diverged", 5, "movement", "/state/units/u2/hp");
    check("loosened 3", "diverged", 3, "movement", r#"/legal/{"retreat":"u1"}"#);
    check("extra-roll 4", "diverged", 4, "combat/roll", "/rolls/1");
}

#[test]
fn failures_of_the_engine() {
    check("panic 5", "crashed", 5, "movement", "skirmish.rs:");
    check("panic 0", "crashed", 0, "movement", "no route for u0");
    check("exit 6", "crashed", 6, "combat/roll", "3");
    check("hang 7", "timed-out", 7, "movement", "no reply within 1s");
    check("garbage 8", "crashed", 8, "combat/roll", "not JSON");
    check("no-state 2", "crashed", 2, "combat/roll", "no `state`");
    check("violation 9", "violated", 9, "movement", "u2 is in the sea");
    check("once 4", "flaky", 4, "combat/roll", "in a fresh process: passed");
    check("twice 3", "diverged", 4, "combat/roll", "/rolls");
}

#[test]
fn integers_of_64_bits_keep_every_digit() {
    let changes = failure_of(&skirmish(), "off-by-one 3", "")["changes"].take();
    assert_eq!(
        changes,
        json!([{"path": "/state/treasury", "expected": u64::MAX, "actual": u64::MAX - 1}])
    );
}

#[test]
fn a_tightened_rule_is_refused_if_nothing_differs_before() {
    let case = failure_of(&skirmish(), "tightened 4", "compare.ignore = ['/legal']");
    assert_eq!((&case["verdict"], &case["step"]), (&json!("refused"), &json!(5)));
}

#[test]
fn quirks_that_change_nothing_pass() {
    let project = skirmish();
    for (quirk, config) in [
        ("reordered-keys", ""),
        ("reversed-legal", ""),
        ("chatter", ""),
        ("raw-chatter", ""),
        ("timestamp", "compare.ignore = ['/state/time']"),
        ("", "send_ahead = false"),
    ] {
        project.set_engine(&format!("skirmish {quirk}"), config);
        assert_eq!(project.json("run", 0)["compared"], 13, "{quirk}");
    }
}

#[test]
fn a_repeated_key_fails_even_if_the_reply_is_as_recorded() {
    let project = skirmish();
    project.set_engine("skirmish repeated-key 2", "");
    project.quiver(&format!("add --replace {PLAY_FILE}")).exits(0);
    let case = failure_of(&project, "repeated-key 2", "compare.keys = { '/state/cards' = 'id' }");
    assert_eq!(
        (&case["step"], &case["message"]),
        (&json!(2), &json!("/state/cards has the key \"ace\" twice"))
    );
}

#[test]
fn assertions_hold_whatever_the_hashes_and_rules_say() {
    let project = skirmish();
    let play = project.read(PLAY_FILE);
    let with_line = |line: &str| {
        let mut lines: Vec<_> = play.lines().collect();
        lines.insert(3, line);
        project.write(PLAY_FILE, lines.join("\n"));
    };
    for line in [
        r#"{"expect":{"/state/units/u1/hex":2,"/result":null}}"#,
        r#"{"refuse":{"retreat":"u1"},"because":"not allowed"}"#,
    ] {
        with_line(line);
        assert_eq!(project.json("run", 0)["compared"], 13);
    }
    for (line, fault, verdict) in [
        (r#"{"expect":{"/state/units/u1/hex":3}}"#, "", "violated"),
        (r#"{"expect":{"/state/units/u9":null}}"#, "", "violated"),
        (r#"{"refuse":{"move":"u2"}}"#, "", "violated"),
        (r#"{"refuse":{"retreat":"u1"}}"#, "loosened 2", "violated"),
        (r#"{"refuse":{"retreat":"u1"},"because":"too tired"}"#, "", "violated"),
        (r#"{"refuse":{"misspelt":"u1"}}"#, "", "crashed"),
    ] {
        with_line(line);
        let case = failure_of(&project, fault, "compare.ignore = ['/state/units']");
        assert_eq!((&case["verdict"], &case["step"]), (&json!(verdict), &json!(2)), "{line}");
    }
}

#[test]
fn the_result_is_the_same_for_any_number_of_jobs() {
    let project = Project::faulty("skirmish");
    project.quiver("record --games 12 --seed 1").exits(0);
    project.set_engine("skirmish chatter+weaker 4", "");
    assert_eq!(
        project.quiver("run --json -j 1").exits(1).stdout,
        project.quiver("run --json -j 5").stdout
    );
}

#[test]
fn state_left_over_from_another_game_is_flaky_unless_each_has_its_own_process() {
    let project = Project::faulty("skirmish");
    project.quiver("record --games 8 --seed 1").exits(0);
    project.set_engine("skirmish leftover", "");
    assert_eq!(project.json("run -j 1", 1)["verdicts"], json!({"passed": 1, "flaky": 7}));
    project.set_engine("skirmish leftover", "fresh_process = true");
    project.quiver("run -j 1").exits(0);
}

#[test]
fn the_report_names_the_cause_and_the_next_command() {
    let project = skirmish();
    project.set_engine("skirmish chatter+weaker+redrawn 6", "");
    let cause = project.json("run", 1)["causes"][0]["id"].as_str().unwrap().to_owned();
    let ran = project.quiver("run").exits(1);
    assert!(!ran.stdout.contains('\x1b'));
    ran.says("✗ 1 case diverged: /state/units/*/hp changed at attack: fell by 1")
        .says("game/movement/duel, step 6 of 12")
        .says(r#"{"attack":"u1"} by blue"#)
        .says("/state/units/u2/hp: 50 → 49")
        .says("│ - ...\n    │ + .#.")
        .says("thinking about step 6 @quiver {\"state\":0}\n  meant")
        .says(&format!("quiver accept --cause {cause}"));
}

#[test]
fn selection_and_its_exit_codes() {
    let project = skirmish();
    project.quiver("record --games 2 --seed 1 --steps 0").exits(0);
    let names = |line| project.json(line, 0)["cases"].as_array().unwrap().len();
    assert_eq!(
        [names("run"), names("run due"), names("run game-*"), names("run --phase combat")],
        [3, 1, 2, 1]
    );
    assert_eq!(
        [names("run --shard 1/2"), names("run --shard 2/2"), names("run --shard 4/4")],
        [2, 1, 0]
    );
    project.quiver("run").exits(0).says("1 passed, 2 load-only");
    project.quiver("run nothing").exits(3);
    project.quiver("run nothing --shard 1/2").exits(3);
    project.quiver("run --phase comb").exits(3);
    assert!(project.json("run --shard 0/2", 2)["error"].as_str().unwrap().contains("from 1 to N"));
}
