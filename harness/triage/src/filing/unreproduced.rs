//! Files a report in which nothing fails, or nothing reliably, so that it can be worked on.

use std::sync::Arc;

use anyhow::Result;
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::Session;
use quiver_replay::recording::Recording;
use quiver_replay::{Engine, Error, Failure, Play};
use quiver_tracker::{Bug, Details, Ledger};

use super::naming::{labelled, stem_for};
use super::{Filed, Filing, commit};
use crate::finder::CaseFinder;
use crate::ledger_writer;
use crate::pins::link;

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
    warnings: Vec<String>,
}

impl Filing<'_> {
    /// Files the plays, of which there is at least one, as one bug that is not yet reproduced.
    pub(crate) fn file_unreproduced(&self, plays: &[Unreproduced]) -> Result<Filed> {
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

        let mut writer = ledger_writer(self.project)?;
        let existing = self.bug.or_else(|| Some(self.earlier_bug(writer.ledger(), &kept)?.id));
        let (id, tie) = self.open_or_join(&mut writer, existing, details)?;
        for case in &kept.cases {
            let (ledger, bug) = (writer.ledger(), writer.ledger().find(id.as_str())?);
            if CaseFinder::new(self.project, ledger).link(bug, case).is_none() {
                let play = CaseFile::new(self.project, case.clone()).read_play()?;
                link(&mut writer, id, case, (case, &play), None)?;
            }
        }
        Ok(Filed { warnings: kept.warnings, ..commit(writer, (id, tie), kept.cases)? })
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
                        let whole = self.project.root.join(&path);
                        quiver_system::file::replace(&whole, play.to_text().as_bytes())
                            .map_err(Error::io("write", &whole))?;
                        let (name, why) = (report.name, failure.message.replace('\n', ". "));
                        kept.warnings
                            .push(format!("{name} can be no case, and is kept as {path}: {why}"));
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
        let finder = CaseFinder::new(self.project, ledger);
        let is_free = |file: &&CaseFile| {
            let holders = ledger.bugs().filter(|bug| finder.link(bug, &file.name).is_some());
            let mut holders = holders.peekable();
            match holders.peek() {
                Some(_) => holders.any(|bug| self.may_be_about(bug)),
                None => file.load().is_ok_and(|case| !case.expected.is_pending()),
            }
        };
        finder.filed_as(&engine.name, stem).find(is_free).map(|file| file.name.clone())
    }

    fn earlier_bug<'a>(&self, ledger: &'a Ledger, kept: &Kept) -> Option<&'a Bug> {
        let finder = CaseFinder::new(self.project, ledger);
        let holds_one = |bug: &&Bug| {
            kept.cases.iter().any(|case| finder.link(bug, case).is_some())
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
