//! What a shard was run on, so that `merge` joins only the shards of one run.

use std::collections::BTreeMap;

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::Session;
use quiver_replay::project::CONFIG_FILE;
use quiver_system::git::Git;
use quiver_triage::Known;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// Absent outside git.
    commit: Option<String>,
    /// A digest of `quiver.toml`, and of every selected case with any failure known of it.
    corpus: String,
    /// The version that each engine of this shard gave.
    engines: BTreeMap<String, String>,
}

impl Provenance {
    pub fn of(
        project: &Project,
        known: &Known,
        selected: &[CaseFile],
        dealt: &[CaseFile],
    ) -> Result<Self> {
        let mut digest = Sha256::new();
        // Git may give one machine other line endings than the next.
        let text =
            |path| std::fs::read(path).unwrap_or_default().into_iter().filter(|&b| b != b'\r');
        digest.update(text(project.root.join(CONFIG_FILE)).collect::<Vec<_>>());
        for case in selected {
            digest.update(text(case.play_path()).collect::<Vec<_>>());
            digest.update(std::fs::read(case.expected_path()).unwrap_or_default());
            digest.update(
                known.bugs.open_failure(&case.name).map(|known| known.detail()).unwrap_or_default(),
            );
        }
        let mut engines = BTreeMap::new();
        for engine in dealt.iter().filter_map(|case| case.engine().ok()) {
            if !engines.contains_key(&engine.name) {
                engines.insert(engine.name.clone(), Session::new(engine).hello()?.version.clone());
            }
        }
        let commit = Git::at(&project.root).run(&["rev-parse", "HEAD"]).ok();
        Ok(Self { commit, corpus: format!("{:.16x}", digest.finalize()), engines })
    }

    /// What tells two shards apart, as in "they come from …".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let commits = self.commit.as_ref().zip(other.commit.as_ref());
        if let Some((one, other)) = commits.filter(|(one, other)| one != other) {
            return Some(format!("different commits, {one:.10} and {other:.10}"));
        }
        if self.corpus != other.corpus {
            return Some("different cases, bugs or settings".to_owned());
        }
        self.engines.iter().find_map(|(engine, version)| {
            let other = other.engines.get(engine).filter(|other| *other != version)?;
            Some(format!("different versions of {engine}, {version} and {other}"))
        })
    }
}
