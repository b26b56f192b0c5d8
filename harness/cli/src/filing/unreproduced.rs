//! Files a report in which nothing fails, or nothing reliably, so that it can be worked on.

use std::sync::Arc;

use anyhow::Result;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::Session;
use quiver_replay::recording::Recording;
use quiver_replay::{Engine, Failure, Play};
use quiver_tracker::{Bug, Details, Ledger};

use super::cases::{labelled, stem_for};
use super::{Filed, Filing, Whereabouts, commit, open_or_join};
use crate::output::write_file;
use crate::terminal::warn;

/// Where a play is kept that gives other observations each time, and so can be no case.
const ATTACHMENTS: &str = "reports/attachments";

/// One play of such a report.
pub struct Unreproduced<'a> {
    /// As its reporter would know it.
    pub name: &'a str,
    pub engine: &'a Arc<Engine>,
    pub play: &'a Play,
    /// The case that it already is.
    pub case: Option<&'a CaseFile>,
    /// How it failed, the one time that it did.
    pub flaky: Option<&'a Failure>,
}

/// What has become of the plays.
#[derive(Default)]
struct Kept {
    cases: Vec<String>,
    /// Paths, which become the bug's labels.
    attachments: Vec<String>,
    /// Where the first play ends: a tester saves when the fault is in view.
    phase: Option<String>,
}

impl Filing<'_> {
    /// Files the plays, of which there is at least one, as one bug that is not yet reproduced.
    pub fn file_unreproduced(&self, plays: &[Unreproduced]) -> Result<Filed> {
        let ledger = Ledger::read(&self.project.root)?;
        let mut kept = Kept::default();
        for play in plays {
            self.keep(&ledger, play, &mut kept)?;
        }
        let mut details = match plays.iter().find_map(|play| play.flaky) {
            Some(failure) => self.details_of(failure),
            None => Details { phase: kept.phase.clone(), ..self.details.clone() },
        };
        details.title.get_or_insert_with(|| format!("Reported with {}", plays[0].name));
        details.labels = Some(kept.attachments.clone()).filter(|paths| !paths.is_empty());

        let mut writer = self.writer()?;
        let existing = self.bug.or_else(|| Some(self.earlier_bug(writer.ledger(), &kept)?.id));
        let (id, tie) = open_or_join(&mut writer, existing, details)?;
        for case in &kept.cases {
            let (ledger, bug) = (writer.ledger(), writer.ledger().find(id.as_str())?);
            if Whereabouts::new(self.project, ledger).link(bug, case).is_none() {
                writer.link(id, case, None)?;
            }
        }
        commit(writer, (id, tie), kept.cases)
    }

    fn keep(&self, ledger: &Ledger, report: &Unreproduced, kept: &mut Kept) -> Result<()> {
        let stem = stem_for(report.play);
        let earlier = report.case.map(|file| file.name.clone());
        let name = match earlier.or_else(|| self.earlier_case(ledger, report.engine, &stem)) {
            Some(name) => name,
            None => {
                let play = labelled(report.play, &stem, &self.details);
                match Recording::of(&mut Session::new(report.engine), &play)? {
                    Ok(recording) => recording.create(self.project, &stem)?.name,
                    Err(failure) => {
                        let path = format!("{ATTACHMENTS}/{stem}.jsonl");
                        write_file(&self.project.root.join(&path), play.to_text())?;
                        let (name, why) = (report.name, failure.message.replace('\n', ". "));
                        warn(format_args!("{name} can be no case, and is kept as {path}: {why}"));
                        kept.attachments.push(path);
                        return Ok(());
                    }
                }
            }
        };
        if kept.phase.is_none() {
            kept.phase = last_phase(&CaseFile::new(self.project, name.clone()));
        }
        if !kept.cases.contains(&name) {
            kept.cases.push(name);
        }
        Ok(())
    }

    /// A case that came of the same play, unless it belongs to a bug about something else.
    fn earlier_case(&self, ledger: &Ledger, engine: &Engine, stem: &str) -> Option<String> {
        let whereabouts = Whereabouts::new(self.project, ledger);
        let is_free = |file: &&CaseFile| {
            let holders = ledger.bugs().filter(|bug| whereabouts.link(bug, &file.name).is_some());
            let mut holders = holders.peekable();
            match holders.peek() {
                Some(_) => holders.any(|bug| self.may_be_about(bug)),
                None => file.load().is_ok_and(|case| !case.expected.is_pending()),
            }
        };
        whereabouts.filed_as(&engine.name, stem).find(is_free).map(|file| file.name.clone())
    }

    fn earlier_bug<'a>(&self, ledger: &'a Ledger, kept: &Kept) -> Option<&'a Bug> {
        let whereabouts = Whereabouts::new(self.project, ledger);
        let holds_one = |bug: &&Bug| {
            kept.cases.iter().any(|case| whereabouts.link(bug, case).is_some())
                || kept.attachments.iter().any(|path| bug.labels.contains(path))
        };
        let bug = ledger.bugs().filter(holds_one).find(|bug| self.may_be_about(bug))?;
        Some(ledger.original_of(bug))
    }
}

fn last_phase(file: &CaseFile) -> Option<String> {
    let case = file.load().ok()?;
    Some(case.expected.cursor().observation(case.play.steps.len()).ok()?.phase().to_owned())
}
