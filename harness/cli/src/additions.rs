//! The report that `add` and `record` share.

use std::collections::HashSet;

use quiver_replay::compare::Change;
use quiver_replay::corpus::Changes;
use quiver_replay::recording::Recording;
use quiver_replay::rewrite::Stored;
use quiver_replay::{Engine, Error, Failure, Play, Project, Verdict};
use serde::Serialize;

use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, as_kinds, plural, shell_word, show_failure, show_rewritten};

/// What came of trying to make one case.
pub enum Attempt {
    Stored { case: Stored, steps: usize, changes: Option<Changes> },
    Failed { file: String, failure: Box<Failure> },
}

impl Attempt {
    pub fn stored(case: Stored, recording: &Recording) -> Self {
        Self::Stored { case, steps: recording.expected.steps(), changes: None }
    }

    /// A game that a bot made fail is no case yet, but it is worth more than one that passes.
    pub fn kept(
        project: &Project,
        engine: &Engine,
        mut play: Play,
        failure: Box<Failure>,
    ) -> quiver_replay::Result<Self> {
        play.notes.edit([("engine", Some(engine.name.as_str().into()))]);
        let name = format!("{}-{}.jsonl", engine.name, &play.digest()[..8]);
        let path = project.scratch_folder("failures")?.join(name);
        std::fs::write(&path, play.to_text()).map_err(Error::io("write", &path))?;
        Ok(Self::Failed { file: project.relative(&path), failure })
    }
}

#[derive(Serialize, Default)]
pub struct Additions {
    added: Vec<String>,
    /// Cases that were there already, with the very same play.
    existing: Vec<String>,
    /// The new cases that have no decision.
    #[serde(skip)]
    pub only_loaded: Vec<String>,
    steps: usize,
    /// What was overwritten in cases that were recorded again.
    #[serde(serialize_with = "as_kinds")]
    changes: Changes,
    failures: Vec<Unrecorded>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

#[derive(Serialize)]
struct Unrecorded {
    file: String,
    verdict: Verdict,
    step: usize,
    phase: String,
    message: String,
    changes: Vec<Change>,
    #[serde(skip)]
    failure: Box<Failure>,
}

impl Additions {
    pub fn new(attempts: Vec<Attempt>, seed: Option<u64>) -> Self {
        let mut additions = Self { seed, ..Self::default() };
        for attempt in attempts {
            match attempt {
                Attempt::Stored { case, steps, changes } if case.is_new => {
                    additions.changes.add(changes.unwrap_or_default());
                    additions.steps += steps;
                    additions.only_loaded.extend((steps == 1).then(|| case.name.clone()));
                    additions.added.push(case.name);
                }
                Attempt::Stored { case, .. } => additions.existing.push(case.name),
                Attempt::Failed { file, failure } => additions.failures.push(Unrecorded {
                    file,
                    verdict: failure.verdict(),
                    step: failure.step,
                    phase: failure.phase.clone(),
                    message: failure.message.clone(),
                    changes: failure.changes.clone(),
                    failure,
                }),
            }
        }
        additions
    }

    pub fn has_added(&self, case: &str) -> bool {
        self.added.iter().any(|added| added == case)
    }
}

impl Report for Additions {
    fn show(&self, screen: &mut Screen) {
        const MOST_NAMED: usize = 10;
        if self.added.is_empty() && self.existing.is_empty() && self.failures.is_empty() {
            return screen.line("No case was selected. Check the filter.");
        }
        self.added.iter().take(MOST_NAMED).for_each(|name| screen.line(format_args!("  {name}")));
        if self.added.len() > MOST_NAMED {
            screen
                .toned(Tone::Faint, format_args!("  … and {} more", self.added.len() - MOST_NAMED));
        }
        if self.changes.steps + self.changes.dropped > 0 {
            screen.line(format_args!(
                "Overwrote the expectations of {}:",
                plural(self.changes.steps, "step")
            ));
            show_rewritten(screen, &self.changes);
        }
        let mut signatures = HashSet::new();
        for Unrecorded { file, failure, .. } in
            self.failures.iter().filter(|game| signatures.insert(&game.failure.signature))
        {
            show_failure(screen, file, failure);
            let alike = self.failures.iter().filter(|it| it.failure.signature == failure.signature);
            let others: Vec<_> = alike.skip(1).map(|it| it.file.as_str()).collect();
            if !others.is_empty() {
                let more = if others.len() > MOST_NAMED { ", …" } else { "" };
                let named = others[..others.len().min(MOST_NAMED)].join(", ");
                screen.line(format_args!("  The same goes for {named}{more}"));
            }
            let advice = match failure.verdict() {
                Verdict::Flaky => continue,
                Verdict::Refused => "If the rules are right, mend the file. If not, file the bug",
                _ => "To file it as a bug",
            };
            screen.line(format_args!("  {advice}: quiver repro {}", shell_word(file)));
        }
        let mut parts = vec![format!(
            "Recorded {} of {}",
            plural(self.added.len(), "case"),
            plural(self.steps, "step")
        )];
        parts.extend(self.seed.map(|seed| format!("seed {seed}")));
        let counts = [
            (self.existing.len(), "there already"),
            (self.failures.len(), "failed and not recorded"),
        ];
        parts.extend(
            counts
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!("{count} {what}")),
        );
        screen
            .toned(if self.failures.is_empty() { Tone::Good } else { Tone::Bad }, parts.join("; "));
    }

    fn exit(&self) -> Exit {
        match self.failures.len() {
            0 if self.added.is_empty() && self.existing.is_empty() => Exit::Nothing,
            failures => Exit::failed_if(failures > 0),
        }
    }
}
