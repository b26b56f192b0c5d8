//! A project of `faulty fickle`, whose faults a test switches on and off.

use std::fs;

use serde_json::json;

use crate::support::Project;

pub const ENDINGS: [&str; 3] = [".jsonl", ".expected.zst", ".save.zst"];

impl Project {
    pub fn fickle() -> Self {
        Self::faulty("fickle")
    }

    /// Makes just these faults live, and counts launches from 1 again.
    pub fn faults(&self, faults: &str) -> &Self {
        self.write("faults", faults);
        self.write("launches", "");
        self
    }

    /// Writes `NAME.jsonl`. Each word is a decision, or else a whole line of JSON.
    pub fn play(&self, name: &str, seed: u64, words: &str) -> &Self {
        let line = |word: &str| match word.starts_with('{') {
            true => format!("{word}\n"),
            false => format!("{}\n", json!({"decision": word})),
        };
        let lines: String = words.split_whitespace().map(line).collect();
        self.write(
            &format!("{name}.jsonl"),
            format!("{}\n{lines}", json!({"quiver": 1, "seed": seed})),
        );
        self
    }

    /// Adds a play as a case: under `game/north` for an even seed, and else under `game/south`.
    pub fn case(&self, name: &str, seed: u64, words: &str) -> &Self {
        self.play(name, seed, words).quiver(&format!("add {name}.jsonl")).exits(0);
        self
    }

    /// Runs a command that files a bug, and gives its id.
    #[track_caller]
    pub fn bug(&self, line: &str) -> String {
        self.json(line, 0)["bug"].as_str().unwrap().to_owned()
    }

    pub fn move_case(&self, from: &str, to: &str) {
        let path = |name, ending| self.path(&format!("saved-games/{name}{ending}"));
        fs::create_dir_all(path(to, "").parent().unwrap()).unwrap();
        for ending in ENDINGS.iter().filter(|ending| path(from, ending).exists()) {
            fs::rename(path(from, ending), path(to, ending)).unwrap();
        }
    }

    pub fn delete_case(&self, name: &str) {
        for ending in ENDINGS {
            let _ = fs::remove_file(self.path(&format!("saved-games/{name}{ending}")));
        }
    }
}
