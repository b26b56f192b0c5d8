//! The peer: insta, asserting a JSON snapshot of the same states at every step.

use std::path::Path;
use std::process::Command;

use quiver_protocol::{Engine, Step};
use serde_json::Value;

use crate::horde::Horde;
use crate::lab::{Cost, measure};

pub const ARGUMENT: &str = "--be-the-peer";
pub const SNAPSHOTS: &str = "snapshots";

/// Runs the peer on a project's plays. `update` is insta's own switch: `always` or `no`.
pub fn run(project: &Path, update: &str) -> Cost {
    let mut peer = Command::new(std::env::current_exe().unwrap());
    peer.arg(ARGUMENT).current_dir(project).stderr(std::process::Stdio::null());
    measure(peer.env("INSTA_UPDATE", update).env("INSTA_WORKSPACE_ROOT", project), 0)
}

pub fn main() {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(std::env::current_dir().unwrap().join(SNAPSHOTS));
    let _bound = settings.bind_to_scope();
    let files =
        std::fs::read_dir("saved-games/game/play").unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let mut header = lines.next().unwrap();
        let setup = serde_json::from_value(header["setup"].take()).unwrap();
        let mut game =
            Horde::start(setup, header["seed"].as_u64().unwrap(), &mut Step::default()).unwrap();
        let assert = |step: usize, game: &Horde| {
            insta::assert_json_snapshot!(
                format!("{}-{step}", path.file_stem().unwrap().display()),
                game.observe()
            );
        };
        assert(0, &game);
        for (step, mut line) in (1..).zip(lines) {
            game.apply(
                serde_json::from_value(line["decision"].take()).unwrap(),
                &mut Step::default(),
            )
            .unwrap();
            assert(step, &game);
        }
    }
}
