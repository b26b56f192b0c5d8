//! Files a report in which nothing fails, or nothing reliably, so that it can be worked on.

use std::sync::Arc;

use anyhow::Result;
use quiver_replay::bugs::Link;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::Session;
use quiver_replay::expected::Expected;
use quiver_replay::recording::Recording;
use quiver_replay::{Engine, Failure, Play};
use quiver_tracker::{Bug, Details, Ledger};

use super::naming::{FiledCases, labelled, stem_for};
use super::{Filed, Filing, commit};
use crate::known::Known;
use crate::transaction::Draft;

/// Where a play is kept that gives other observations each time, and so can be no case.
pub const ATTACHMENTS: &str = "reports/attachments";

/// One play of such a report.
pub struct Unreproduced<'a> {
    /// As its reporter would know it.
    pub name: &'a str,
    pub engine: &'a Arc<Engine>,
    pub play: &'a Play,
    /// The case that it already is.
    pub case: Option<Draft>,
    /// How it failed, the one time that it did.
    pub flaky: Option<&'a Failure>,
}

/// What has become of the plays.
#[derive(Default)]
struct Kept {
    cases: Vec<Draft>,
    /// Paths, which become the bug's labels, and their texts.
    attachments: Vec<(String, String)>,
    /// Where the first play ends: a tester saves when the fault is in view.
    phase: Option<String>,
    warnings: Vec<String>,
}

impl Filing<'_> {
    /// Files the plays, of which there is at least one, as one bug that is not yet reproduced.
    pub(crate) fn file_unreproduced(&self, plays: &[Unreproduced]) -> Result<Filed> {
        let ledger = Ledger::read(&self.project.root)?;
        let (known, mut kept) = (Known::of(self.project, &ledger), Kept::default());
        for play in plays {
            self.keep(&ledger, &known, play, &mut kept)?;
        }
        let mut details = match plays.iter().find_map(|play| play.flaky) {
            Some(failure) => self.details_of(failure),
            None => Details { phase: kept.phase.clone(), ..self.details.clone() },
        };
        // The folders in a zip may be those of the tester's home.
        let name = plays[0].name.rsplit('/').next().unwrap_or_default();
        details.title.get_or_insert_with(|| format!("Reported with {name}"));
        let paths: Vec<_> = kept.attachments.iter().map(|(path, _)| path.clone()).collect();
        details.labels = Some(paths).filter(|paths| !paths.is_empty());

        let mut transaction = self.begin()?;
        let earlier = || self.earlier_bug(transaction.writer.ledger(), &transaction.known, &kept);
        let existing = self.bug.or_else(|| Some(earlier()?.id));
        let (id, tie) = self.open_or_join(&mut transaction.writer, existing, details)?;
        let (mut names, mut changes) = (Vec::new(), None);
        for draft in kept.cases {
            let is_linked =
                draft.name().is_some_and(|it| transaction.known.listing(id, it).is_some());
            let (name, changed) =
                transaction.stage(draft, (!is_linked).then(|| Link::new(id, None)))?;
            changes = changes.or(changed);
            names.push(name);
        }
        for (path, text) in kept.attachments {
            transaction.rewrite.write(&path, Some(text.into_bytes()))?;
        }
        Ok(Filed { warnings: kept.warnings, changes, ..commit(transaction, (id, tie), names)? })
    }

    fn keep(
        &self,
        ledger: &Ledger,
        known: &Known,
        report: &Unreproduced,
        kept: &mut Kept,
    ) -> Result<()> {
        let stem = stem_for(report.play);
        let earlier =
            report.case.clone().or_else(|| self.earlier_case(ledger, known, report.engine, &stem));
        let draft = match earlier {
            Some(draft) => draft,
            None => {
                let play = labelled(report.play, &stem, &self.details);
                match Recording::of(&mut Session::new(report.engine), &play)? {
                    Ok(recording) => Draft::New {
                        engine: report.engine.clone(),
                        phase: recording.start_phase().to_owned(),
                        stem,
                        case: (recording.play, recording.expected).into(),
                    },
                    Err(failure) => {
                        let path = format!("{ATTACHMENTS}/{stem}.jsonl");
                        let (name, why) = (report.name, failure.message.replace('\n', ". "));
                        kept.warnings
                            .push(format!("{name} can be no case, and is kept as {path}: {why}"));
                        if kept.attachments.iter().all(|(other, _)| *other != path) {
                            kept.attachments.push((path, play.to_text()));
                        }
                        return Ok(());
                    }
                }
            }
        };
        kept.phase = kept.phase.take().or_else(|| last_phase(draft.expected(), draft.play()));
        if kept.cases.iter().all(|other| other.play() != draft.play()) {
            kept.cases.push(draft);
        }
        Ok(())
    }

    /// A case that came of the same play, unless it belongs to a bug about something else.
    fn earlier_case(
        &self,
        ledger: &Ledger,
        known: &Known,
        engine: &Engine,
        stem: &str,
    ) -> Option<Draft> {
        let free = |file: &CaseFile| {
            let case = file.load().ok()?;
            let mut holders = known.bugs_of(&file.name).filter_map(|id| ledger.get(id)).peekable();
            let is_free = match holders.peek() {
                Some(_) => holders.any(|bug| self.may_be_about(bug)),
                None => !case.expected.is_pending(),
            };
            is_free.then(|| Draft::stored(case))
        };
        FiledCases::read(self.project, engine).under(stem).find_map(free)
    }

    fn earlier_bug<'a>(&self, ledger: &'a Ledger, known: &Known, kept: &Kept) -> Option<&'a Bug> {
        let holds_one = |bug: &&Bug| {
            kept.cases
                .iter()
                .filter_map(Draft::name)
                .any(|case| known.listing(bug.id, case).is_some())
                || kept.attachments.iter().any(|(path, _)| bug.labels.contains(path))
        };
        let bug = ledger.bugs().filter(holds_one).find(|bug| self.may_be_about(bug))?;
        Some(ledger.original_of(bug))
    }
}

fn last_phase(expected: &Expected, play: &Play) -> Option<String> {
    Some(expected.cursor().observation(play.steps.len()).ok()?.phase().to_owned())
}
