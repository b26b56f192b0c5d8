//! A finished command, and the words that every output uses for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use std::sync::Arc;

use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::expected::Expected;
use quiver_replay::outcome::Outcome;
use quiver_replay::project::CORPUS_FOLDER;
use quiver_replay::{Engine, Play, Project, Verdict};
use quiver_tracker::Ledger;
use quiver_upkeep::causes::Cause;

use super::Results;
use super::advice::{NEXT, Next, next_commands};
use super::cause_text::{show_account, show_next};
use crate::output::Exit;
use crate::terminal::{Length, Screen, plural, thousands};

/// A play to be shown, which need not be a case.
#[derive(Clone)]
pub struct Subject {
    pub engine: Arc<Engine>,
    pub play: Play,
    pub expected: Option<Expected>,
}

impl From<Case> for Subject {
    fn from(Case { engine, play, expected, .. }: Case) -> Self {
        Self { engine, play, expected: Some(expected).filter(|expected| expected.steps() > 0) }
    }
}

/// Where a replay's steps come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Engine,
    Expectations,
}

pub struct Run<'a> {
    pub command: &'static str,
    pub results: &'a Results,
    /// The command's own, which may fail it for more than its results show.
    pub exit: Exit,
    pub project: Option<&'a Project>,
    /// Of the replays.
    pub source: Source,
    /// Sentences on what the results do not show.
    pub remarks: Vec<String>,
    /// The plays of the outcomes that are named by a file, and are not cases.
    pub findings: BTreeMap<String, Subject>,
}

impl<'a> Run<'a> {
    pub fn new(
        command: &'static str,
        project: Option<&'a Project>,
        results: &'a Results,
        exit: Exit,
    ) -> Self {
        let (remarks, findings) = Default::default();
        Self { command, results, exit, project, source: Source::Engine, remarks, findings }
    }

    pub fn title(&self) -> String {
        let shard =
            self.results.shard.map(|shard| format!(", shard {}/{}", shard.index, shard.count));
        format!("quiver {}{}", self.command, shard.unwrap_or_default())
    }

    /// How it went, in a few words.
    pub fn verdict(&self) -> String {
        let results = self.results;
        let (failed, known) =
            (self.count_cases(Verdict::fails_the_run), results.count(Verdict::Known));
        let cases = plural(self.count_cases(|_| true), "case");
        match self.exit {
            _ if !self.findings.is_empty() => format!("Found {}", plural(failed, "failure")),
            _ if failed > 0 => {
                let causes = plural(results.causes().len(), "cause");
                format!("{} of {cases} failed, from {causes}", thousands(failed))
            }
            _ if let Some(headline) = results.checks.headline() => headline,
            Exit::Fine if results.outcomes.is_empty() => "Nothing failed".into(),
            Exit::Fine if known > 0 => format!("No new failure in {cases}"),
            Exit::Fine => format!("{cases} passed"),
            Exit::Nothing if results.outcomes.is_empty() => "No case was selected".into(),
            Exit::Nothing => "What was asked for was not checked".into(),
            Exit::Interrupted => "It was interrupted".into(),
            Exit::Failed | Exit::Unable => "It did not reach its target".into(),
        }
    }

    /// An audit has an outcome for each way in which a case fails.
    fn count_cases(&self, counts: impl Fn(Verdict) -> bool) -> usize {
        let counted = self.results.outcomes.iter().filter(|outcome| counts(outcome.verdict));
        counted.map(|outcome| &outcome.name).collect::<BTreeSet<_>>().len()
    }

    /// Whether it failed although no case did.
    pub fn fails_by_itself(&self) -> bool {
        self.exit != Exit::Fine
            && self.results.failed() == 0
            && self.results.checks.unchecked.is_empty()
    }

    /// How many cases have each verdict, the failing ones first.
    pub fn counts(&self) -> Vec<(Verdict, usize)> {
        let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
        for outcome in &self.results.outcomes {
            *counts.entry(outcome.verdict).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(verdict, _)| (!verdict.fails_the_run(), verdict == Verdict::Passed));
        counts
    }

    /// Each known failure with its bug's id, and its title if the ledger is at hand.
    pub fn known(&self) -> Vec<(&'a Outcome, String)> {
        let ledger = self.project.and_then(|project| Ledger::read(&project.root).ok());
        let named = |id: &str| match ledger.as_ref().and_then(|ledger| ledger.find(id).ok()) {
            Some(bug) => format!("{id}: {}", bug.title),
            None => id.to_owned(),
        };
        let known = self.results.outcomes.iter().filter(|case| case.verdict == Verdict::Known);
        known.map(|case| (case, named(case.bug.as_deref().unwrap_or_default()))).collect()
    }

    pub fn engine<'s>(&'s self, outcome: &'s Outcome) -> &'s str {
        self.findings.get(&outcome.name).map_or(outcome.engine(), |subject| &subject.engine.name)
    }

    /// The play's path from the project's folder.
    pub fn file(&self, outcome: &Outcome) -> String {
        if self.findings.contains_key(&outcome.name) {
            return outcome.name.clone();
        }
        format!("{CORPUS_FOLDER}/{}.jsonl", outcome.name)
    }

    /// The play's path from the repository's top, which is how CI services link to it.
    pub fn file_in_repository(&self, outcome: &Outcome) -> String {
        let folder = || {
            let root = self.project?.root.canonicalize().ok()?;
            let named = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].map(std::env::var_os);
            let named = named.iter().flatten().filter_map(|top| Path::new(top).canonicalize().ok());
            let found =
                root.ancestors().filter(|top| top.join(".git").exists()).map(Path::to_owned);
            named.chain(found).find_map(|top| root.strip_prefix(top).ok().map(Path::to_owned))
        };
        let file = folder().unwrap_or_default().join(self.file(outcome));
        file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// An outcome's play, if it is at hand and is the one that was run, as far as can be told.
    pub fn subject(&self, outcome: &Outcome) -> Option<Subject> {
        let case = || CaseFile::new(self.project?, outcome.name.clone()).load().ok();
        let subject = self.findings.get(&outcome.name).cloned().or_else(|| Some(case()?.into()))?;
        let is_same = subject.play.steps.len() == outcome.decisions;
        (is_same && outcome.verdict != Verdict::Invalid).then_some(subject)
    }

    pub fn next_commands(&self, cause: &Cause) -> Vec<Next> {
        let name = &cause.example().0.name;
        if self.findings.contains_key(name) {
            return vec![Next::new(NEXT, &["repro", name], "to file it as a bug")];
        }
        next_commands(cause)
    }

    /// A cause as the terminal shows it under its title: what happened, and what to run next.
    pub fn account(&self, cause: &Cause) -> [String; 2] {
        [
            Screen::capture(|screen| show_account(screen, self.results, cause, Length::Brief)),
            Screen::capture(|screen| show_next(screen, &self.next_commands(cause))),
        ]
    }
}
