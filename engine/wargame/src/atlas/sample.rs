//! For tests: a data folder holding the skirmish, with edits.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{Atlas, DataError, Source};

pub const SCENARIO: &str = "scenarios/skirmish.toml";
pub const GAZETTEER: &str = "maps/narrows.toml";
pub const DRAWINGS: &str = "maps/narrows.txt";
pub const FILES: [&str; 5] = [SCENARIO, GAZETTEER, DRAWINGS, "models.toml", "movement.toml"];

pub struct Sample(TempDir);

impl Sample {
    pub fn new() -> Self {
        let sample = Self(TempDir::new().unwrap());
        for name in FILES {
            let path = sample.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, Source::Bundled.open(name).unwrap().text()).unwrap();
        }
        sample
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Replaces the first `old` in a file.
    pub fn edit(self, file: &str, old: &str, new: &str) -> Self {
        self.rewrite(file, |text| {
            assert!(text.contains(old), "{file} has no {old:?}");
            text.replacen(old, new, 1)
        })
    }

    pub fn rewrite(self, file: &str, change: impl FnOnce(&str) -> String) -> Self {
        let path = self.path().join(file);
        fs::write(&path, change(&fs::read_to_string(&path).unwrap())).unwrap();
        self
    }

    pub fn read(&self) -> Result<Atlas, DataError> {
        Atlas::read(&Source::Folder(self.path().into()), "skirmish")
    }
}
