//! `try`, from piped input.

use serde_json::json;

use crate::bugs::repro::{SAVE, bugs, text, verdicts};
use crate::support::{CASE, EXPECTED_FILE, PLAY_FILE, Project, Ran, duel, skirmish};

/// `lines` are parted by semicolons.
fn pipe(project: &Project, arguments: &str, lines: &str) -> Ran {
    let arguments: Vec<_> = ["try"].into_iter().chain(arguments.split_whitespace()).collect();
    project.quiver_with(&arguments, &lines.replace("; ", "\n"))
}

#[test]
fn it_moves_about_and_shows_what_is_asked_for() {
    let project = skirmish();
    let files = project.files("saved-games");
    pipe(
        &project,
        "duel",
        "next 3; back; legal u2; state units/u3; end; start; phase combat; play",
    )
    .exits(0)
    .says("step 3 of 12 in combat/roll, blue to decide, 3 legal")
    .says("/state/units/u1/hex: 2 → 3")
    .says(r#"#2  {"move":"u2"}"#)
    .says(r#""hex": 3"#)
    .says("step 12 of 12 in movement, over: draw")
    .says(r#">    1  {"move":"u1"}"#);
    let ended = pipe(&project, "duel --step 5 --json", "n; # a remark; ").exits(0).json();
    assert_eq!(
        (&ended["observation"]["state"]["step"], &ended["draft"]),
        (&json!(6), &json!(null))
    );
    assert_eq!(project.files("saved-games"), files);
}

#[test]
fn a_wrong_rule_goes_from_a_save_to_a_verified_fix() {
    for (fault, lines) in [
        ("weaker 2", "1; expect /state/units/u2/hp 50; keep"),
        ("loosened 2", r#"{"attack":"u1"}; refuse 4 because not allowed; keep"#),
        ("tightened 2", r#"1; force {"move":"u1"}; keep"#),
    ] {
        let project = Project::faulty(&format!("skirmish {fault}"));
        project.write("turn.sav", SAVE);
        let filed = project.json("repro turn.sav --title Wrong", 1);
        let close = format!("bug close {}", text(&filed["bug"]));
        pipe(&project, text(&filed["cases"][0]), lines).exits(0);
        assert_eq!(verdicts(&project, 0), ["known"], "{fault}");
        project.quiver(&close).exits(1);
        project.set_engine("skirmish", "");
        assert_eq!(verdicts(&project, 1), ["unexpected-pass"]);
        project.quiver(&close).exits(0);
        assert_eq!(verdicts(&project, 0), ["passed"]);
    }
}

#[test]
fn a_bugs_failing_line_is_taken_back_only_once_the_case_is_unlinked() {
    let project = skirmish();
    let bug = project.bug(&format!("bug new Doubt --case {CASE}"));
    pipe(&project, "duel", "step 2; expect step 9; keep").exits(0).says("/state/step is 2");
    assert_eq!(verdicts(&project, 0), ["known"]);
    pipe(&project, "duel", "step 2; remove; keep").exits(2).says("--unlink");
    project.quiver(&format!("bug edit {bug} --unlink {CASE}")).exits(0);
    pipe(&project, "duel", "step 2; remove; keep").exits(0);
    assert_eq!(verdicts(&project, 0), ["passed"]);
}

#[test]
fn a_play_file_can_be_piped_in() {
    let project = skirmish();
    let play = duel().replace('\n', "\r\n") + "{\"expect\":{\"/result\":\"draw\"}}\nkeep again";
    pipe(&project, "", &format!("\u{feff}{play}")).exits(0).says("Kept game/movement/again");
    assert_eq!(
        project.read("saved-games/game/movement/again.jsonl"),
        project.read(PLAY_FILE) + "{\"expect\":{\"/result\":\"draw\"}}\n"
    );
}

#[test]
fn a_decision_in_the_middle_replaces_the_rest_and_a_new_name_spares_the_case() {
    let project = skirmish();
    let play = project.read(PLAY_FILE);
    let lines =
        r#"step 2; refuse {"attack":"u1"}; 3; back; 2; undo; expect units/u2/hex 2; keep fork"#;
    pipe(&project, "duel", lines).exits(0).says("Dropped 10 later steps");
    let fork = project.read("saved-games/game/movement/fork.jsonl");
    assert!(fork.contains("{\"decision\":{\"move\":\"u2\"}}\n{\"undo\":true}\n"), "{fork}");
    assert_eq!(project.read(PLAY_FILE), play);
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
}

#[test]
fn with_no_bug_a_failing_line_fails_the_run_and_a_crash_gets_one() {
    let project = Project::faulty("skirmish panic 2");
    pipe(&project, "", "1; expect step 5; keep red").exits(1).says("quiver repro");
    assert!(bugs(&project).is_empty());
    pipe(&project, "", "1; 1; keep crash").exits(0).says("no route for u2").says("Opened");
    assert_eq!(verdicts(&project, 1), ["known", "violated"]);
}

#[test]
fn keeping_in_place_accepts_no_change() {
    let project = skirmish();
    let expected = project.observations(EXPECTED_FILE);
    project.set_engine("skirmish weaker 2", "");
    pipe(&project, "duel", "step 4; 2; keep")
        .exits(2)
        .says("differs from its expectations at step 2");
    pipe(&project, "duel", "expect step; keep").exits(0);
    project.quiver(&format!("bug new Weak --case {CASE}")).exits(0);
    pipe(&project, "duel", "step 4; 2; keep").exits(2).says("differs from its expectations");
    assert_eq!(project.observations(EXPECTED_FILE), expected);
}

#[test]
fn a_bad_line_ends_it_before_anything_is_kept() {
    let project = skirmish();
    let files = project.files("saved-games");
    for (line, complaint) in [
        ("dance", "line 2: \"dance\" is not a command"),
        ("step 13", "the play ends at step 12"),
        ("9", "there is no decision 9"),
        (r#"{"attack":"u1"}"#, "refused: not allowed in this phase"),
        ("{oops", "is not JSON"),
        ("expect /state/unit/u1/hp 3", "/state/ holds cards, map"),
        (r#"{"expect":3}"#, "must give values by path"),
        ("picture", "there is no picture"),
    ] {
        pipe(&project, "duel", &format!("expect step 0; {line}; keep")).exits(2).says(complaint);
    }
    assert_eq!(project.files("saved-games"), files);
}

#[test]
fn what_is_not_kept_is_left_as_a_draft() {
    let project = Project::faulty("skirmish");
    let ended = pipe(&project, "--json", "2; expect step 1").exits(0).says("not kept").json();
    pipe(&project, text(&ended["draft"]), "keep resumed").exits(0);
    assert!(
        project.read("saved-games/game/movement/resumed.jsonl").ends_with("{\"/state/step\":1}}\n")
    );
}

#[test]
fn export_writes_the_games_own_save() {
    let project = skirmish();
    pipe(&project, "duel", "step 3; export turn3.sav; 1; quit").exits(0).says("step 4 of 12");
    let loaded = pipe(&project, "turn3.sav --json", "").exits(0).json();
    assert_eq!(loaded["observation"]["state"]["step"], 3);
    pipe(&project, "turn3.sav", "1; export turn3.sav").exits(2).says("Choose another name");
}

#[test]
fn decisions_are_inserted_and_dropped_with_the_rest_kept() {
    let project = skirmish();
    let decisions = |play: String| play.lines().skip(1).map(str::to_owned).collect::<Vec<_>>();
    let before = decisions(project.read(PLAY_FILE));
    let lines = r#"step 2; drop; insert {"move":"u3"}; keep"#;
    let ran = pipe(&project, "duel", lines).exits(0).says("The play now stops at step 3");
    ran.says("still goes to its end").says("/state/units/");
    let after = decisions(project.read(PLAY_FILE));
    assert_eq!(after[2], r#"{"decision":{"move":"u3"}}"#);
    assert_eq!((&after[..2], &after[3..]), (&before[..2], &before[3..]));
    assert_eq!(verdicts(&project, 0), ["passed"]);
}

#[test]
fn a_decision_that_an_edit_made_illegal_is_no_bug() {
    let project = skirmish();
    let files = project.files("saved-games");
    pipe(&project, "duel", "drop; keep").exits(2).says("since the edit");
    pipe(&project, "duel", "end; drop").exits(2).says("the play ends at step 12");
    assert!(bugs(&project).is_empty() && project.files("saved-games") == files);
}

#[test]
fn a_decision_that_changes_hands_is_announced() {
    let project = Project::faulty("frontier");
    let lines = "do rest; do advance; start; insert rest";
    pipe(&project, "", lines)
        .exits(0)
        .says("now makes 2 decisions, first at step 2: blue, not red");
}
