//! `fail_on_log`: a game that logs a failed assertion and plays on.

use super::{PLAIN, scripted};
use crate::support::Project;

const SETTING: &str = "fail_on_log = ['ASSERT.*failed']";

/// The replies stay as they were recorded.
fn log_at_step_1(project: &Project, stream: &str, line: &str) {
    project.write("script", [PLAIN[0], &format!("{stream} {line}"), PLAIN[1], PLAIN[2]].join("\n"));
}

#[test]
fn a_step_whose_log_matches_is_violated() {
    let project = scripted(PLAIN);
    project.set_engine("scripted", SETTING);
    let flood = format!("ASSERT hp > 0 failed{}", "\n2> chatter".repeat(20_000));
    for stream in ["1>", "2>"] {
        log_at_step_1(&project, stream, "ASSERT hp > 0 holds");
        project.quiver("run").exits(0);
        for line in ["12:00:01 ASSERT hp > 0 failed", &flood] {
            log_at_step_1(&project, stream, line);
            let case = &project.json("run", 1)["cases"][0];
            assert_eq!((&case["verdict"], &case["step"]), (&"violated".into(), &1.into()));
            assert_eq!(case["message"], "the log matches fail_on_log: ASSERT hp > 0 failed");
        }
    }
    project.set_engine("scripted", "");
    project.quiver("run").exits(0);
}

#[test]
fn its_bug_stays_known_whatever_the_time() {
    let project = scripted(PLAIN);
    project.set_engine("scripted", SETTING);
    std::fs::remove_dir_all(project.path("saved-games/game")).unwrap();
    log_at_step_1(&project, "2>", "12:00:01 ASSERT hp > 0 failed");
    project.quiver("repro a.jsonl").exits(0);
    log_at_step_1(&project, "2>", "17:45:59 ASSERT hp > 0 failed");
    project.quiver("run").exits(0).says("1 known");
}

#[test]
fn a_bad_pattern_is_named() {
    let project = scripted(PLAIN);
    project.set_engine("scripted", "fail_on_log = ['(']");
    project.quiver("run").exits(2).says("engines.game.fail_on_log");
}
