//! What no observation shows: the bot, the size of a save, and the engine's own dice.

use super::audit_further::failed_checks;
use crate::support::Project;

/// Games recorded on the sound `town`, which is then given these faults.
fn town(faults: &str, steps: usize) -> Project {
    let project = Project::faulty("town");
    project.quiver(&format!("record --games 2 --steps {steps} --seed 1")).exits(0);
    project.set_engine(&format!("town {faults}"), "");
    project
}

fn add(project: &Project, lines: &str) {
    project.write("play.jsonl", format!("{{\"quiver\":1}}\n{lines}"));
    project.quiver("add play.jsonl").exits(0);
}

const END: &str = "{\"decision\":\"end\"}\n";
const UNDO: &str = "{\"undo\":true}\n";

#[test]
fn sound_games_pass_with_unsteady_bots_and_saves_that_settle() {
    for quirk in ["", "restless-bot", "bot-per-process", "load-settles", "no-save-on-day-1"] {
        let report = town(quirk, 100).json("audit", 0);
        for check in ["reload", "ending", "dice"] {
            assert_eq!(report["checks"][check], "passed", "{quirk}: {check}");
        }
    }
}

#[test]
fn each_fault_passes_run_and_fails_its_own_check_by_default() {
    for (fault, check, words) in [
        ("bot-loops", "ending", "the game's own bot goes round"),
        ("load-sorts", "reload", "suggests another decision"),
        ("load-doubles", "reload", "the save grows each time"),
        ("load-appends", "reload", "the save grows each time"),
        ("always-six", "dice", "showed 6 in"),
        ("loaded-tax", "dice", "tax"),
        ("never-six", "dice", "showed 6 in 0 of"),
        ("zero-based", "dice", "a face that it does not have"),
    ] {
        // Whole games, and ones that are too short to show anything without playing on.
        for steps in [100, 3] {
            let project = town(fault, steps);
            project.quiver("run").exits(0);
            let report = project.json("audit", 1);
            assert_eq!(failed_checks(&report), [check], "{fault} in {steps}");
            assert!(report["cases"].to_string().contains(words), "{fault}: {}", report["cases"]);
        }
    }
}

#[test]
fn a_game_whose_saves_hold_no_generator_is_held_to_all_but_its_dice() {
    let reload = |faults: &str, code| {
        let project = town(&format!("no-generator-in-save {faults}"), 100);
        project.quiver("doctor").exits(code);
        project.quiver("audit --check reload").exits(code)
    };
    reload("", 1);
    reload("reseeds", 0);
    reload("reseeds debt-unsaved-on-day-2", 1);
    reload("reseeds no-rolls", 0).says("passed where it could check");
    reload("reseeds no-rolls load-loses-gold", 1);
}

#[test]
fn a_game_that_reseeds_gets_a_seed_with_every_save() {
    let project = town("no-generator-in-save reseeds no-rolls", 3);
    let save = r#"{"day":1,"is_inside":false,"gold":0,"is_robbed":false,"generator":0,"stalls":["ale"],"hooks":"","debt":0}"#;
    let header = serde_json::json!({ "quiver": 1, "save": save });
    project.write("play.jsonl", format!("{header}\n{}", END.repeat(10)));
    project.quiver("add play.jsonl").exits(0);
    project.quiver("run").exits(0);
}

#[test]
fn a_filed_failure_is_known_until_it_is_fixed() {
    for (fault, check) in [
        ("bot-loops", "ending"),
        ("load-sorts", "reload"),
        ("load-doubles", "reload"),
        ("always-six", "dice"),
    ] {
        let project = town(fault, 8);
        let bugs = project.json(&format!("audit --check {check} --file-bugs"), 1)["bugs"].take();
        project.quiver("run").exits(0).says("known");
        project.set_engine("town", "");
        project.quiver(&format!("bug close {}", bugs[0]["bug"].as_str().unwrap())).exits(0);
    }
}

#[test]
fn a_die_that_is_undone_and_rolled_again_counts_once() {
    let project = Project::faulty("town");
    add(&project, &format!("{END}{UNDO}").repeat(40));
    project.quiver("audit --check dice").exits(0);
}

#[test]
fn an_undo_hides_no_earlier_save_from_reload() {
    let project = Project::faulty("town no-bot+debt-unsaved-on-day-2");
    add(&project, &format!("{}{UNDO}{END}", END.repeat(18)));
    project.quiver("audit --check reload").exits(1).says("reloaded at every step");
}

#[test]
fn record_notices_a_looping_bot_where_nothing_lists_the_decisions() {
    let record = "record --games 1 --steps 60 --seed 1";
    Project::faulty("town no-legal+bot-loops").quiver(record).says("own bot goes round");
    assert_eq!(Project::faulty("town no-legal").json(record, 0)["endless"], serde_json::json!([]));
}

#[test]
fn skip_audits_excuses_a_check_unless_it_is_named() {
    let project = town("", 10);
    project.set_engine("town always-six", "skip_audits = [\"dice\"]");
    project.quiver("audit").exits(0).says("skipped by skip_audits").says("1 skipped");
    assert_eq!(project.json("audit --check all", 0)["checks"]["dice"], "skipped");
    project.quiver("audit --check dice").exits(1);
    let explore = "explore --decisions 100 --seed 1 --dry-run";
    project.quiver(&format!("{explore} --audit")).exits(0);
    project.quiver(&format!("{explore} --check dice")).exits(1).says("a die is loaded");
    project.set_engine("town", "skip_audits = [\"dise\"]");
    project.quiver("audit").exits(2).says("skip_audits").says("Choose from");
}
