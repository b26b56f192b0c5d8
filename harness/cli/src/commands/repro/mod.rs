//! `quiver repro`

mod archive;
mod parcel;
mod report;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use quiver_replay::audit::{Auditor, Check};
use quiver_replay::corpus::CaseFile;
use quiver_replay::shrink::Budget;
use quiver_replay::{Engine, Failure, Project, Verdict};
use quiver_tracker::{Bug, Date, Details, Kind, Ledger, Severity};

use crate::context::Context;
use crate::filing::{
    Filing, OpenedCase, Standing, Survey, Unreproduced, Whereabouts, case_at, confirmed,
};
use crate::output::Exit;
use crate::terminal::{Progress, shell_word};
use parcel::{Item, Parcel, Sort};
use report::Reproduction;

/// Turn a tester's journal, save or zip into a bug with a case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quiver repro crash.zip --reporter Ana
  quiver repro turn12.sav --title 'Cargo stays aboard in port'

Exits 0 if the file fails when replayed. If it does not, the bug and the save are still filed, as
not yet reproduced, and the exit code is 1: go on with `quiver try`.")]
pub struct Args {
    /// A journal, a bare save, a zip of them, or a case of the corpus
    file: PathBuf,
    /// What goes wrong, in a few words [default: from the failure]
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// What happens, and what should [default: the notes in the zip]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// Who reported it [default: the journal's `reporter`]
    #[arg(long, value_name = "NAME")]
    reporter: Option<String>,
    /// The version in which it was found [default: the journal's `version`]
    #[arg(long, value_name = "VERSION")]
    found_in: Option<String>,
    /// The day it was reported, such as 2011-03-04 [default: today]
    #[arg(long, value_name = "DATE", visible_alias = "date")]
    reported: Option<Date>,
    /// low, medium, high or critical
    #[arg(long)]
    severity: Option<Severity>,
    /// crash, wrong-rule or cosmetic [default: from the failure]
    #[arg(long)]
    kind: Option<Kind>,
    /// Add it to this bug, whatever its signature
    #[arg(long, value_name = "ID")]
    bug: Option<String>,
    /// The time to spend on shrinking each play
    #[arg(long, value_name = "N", default_value_t = 30)]
    seconds: u32,
}

/// A play of the parcel, replayed.
struct Replayed {
    item: Item,
    engine: Arc<Engine>,
    standing: Standing,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let ledger = Ledger::read(&project.root)?;
        ensure!(
            self.title.as_deref().is_none_or(|title| !title.trim().is_empty()),
            "the title is empty. Give one, or leave out --title"
        );
        let bug = self.bug.as_deref().map(|id| ledger.find(id)).transpose()?;
        let bug = bug.map(|bug| ledger.original_of(bug).id);
        let filing = Filing { project: &project, details: self.details(), bug };
        context.finish(&match case_at(&project, &self.file) {
            Some(file) => self.reproduce_case(&filing, &ledger, &file)?,
            None => self.reproduce_parcel(context, filing)?,
        })
    }

    fn details(&self) -> Details {
        Details {
            title: self.title.clone(),
            description: self.description.clone(),
            reporter: self.reporter.clone(),
            found_in: self.found_in.clone(),
            reported: self.reported,
            severity: self.severity,
            kind: self.kind,
            ..Details::default()
        }
    }

    fn budget(&self) -> Budget {
        Budget::Time(Duration::from_secs(self.seconds.into()))
    }

    fn reproduce_case(
        &self,
        filing: &Filing,
        ledger: &Ledger,
        file: &CaseFile,
    ) -> Result<Reproduction> {
        let (project, opened) = (filing.project, OpenedCase::open(file)?);
        let whereabouts = Whereabouts::new(project, ledger);
        let mut bugs = ledger.bugs().filter(|bug| bug.is_open());
        let linked = bugs.find_map(|bug| Some((bug, whereabouts.link(bug, &file.name)?)));
        let (bug, pinned) = (linked.map(|it| it.0), linked.and_then(|it| it.1.failure.as_ref()));
        let survey = Survey::for_linking(project, ledger, bug, file)?;
        let mut reproduction = Reproduction::default();
        let flaky = match &survey.standing {
            Standing::Unusable(problem) => bail!("{problem}"),
            Standing::Fails(failure) => {
                let is_another = pinned.is_some_and(|it| it.signature != failure.signature.id());
                if let Some(Bug { id, .. }) = bug.filter(|_| is_another) {
                    let case = shell_word(&file.name);
                    bail!(
                        "bug {id} records another failure of {case}. If this is how it now fails, run `quiver bug edit {id} --case {case}`; if not, give `repro` a copy of the play"
                    );
                }
                let filed = filing.file_case(&opened, failure, Some(self.budget()))?;
                reproduction.add_reproduced(project, &file.name, failure, filed);
                return Ok(reproduction);
            }
            Standing::Flaky(failure) => Some(&**failure),
            Standing::Passes => None,
        };
        // A case that has a bug gets its expectations when that is closed.
        if bug.is_none() {
            survey.store(project)?;
        }
        let (name, engine, play) = (&file.name, &opened.case.engine, &opened.case.play);
        let plays = [Unreproduced { name, engine, play, case: Some(file), flaky }];
        reproduction.add_unreproduced(&plays, filing.file_unreproduced(&plays)?);
        Ok(reproduction)
    }

    fn reproduce_parcel(&self, context: &Context, mut filing: Filing) -> Result<Reproduction> {
        let parcel = Parcel::read(&self.file)?;
        let details = &mut filing.details;
        details.reporter = details.reporter.take().or_else(|| parcel.header("reporter"));
        details.found_in = details.found_in.take().or_else(|| parcel.header("version"));
        let mut reproduction = Reproduction::default();
        let (plays, notes) = self.replay(context, filing.project, parcel, &mut reproduction)?;
        if plays.is_empty() {
            bail!(
                "{} holds no journal, and no save that the engine loads. Check that it is the right file{}",
                self.file.display(),
                reproduction.reasons_for_skipping()
            );
        }
        if filing.details.description.is_none() && !notes.is_empty() {
            filing.details.description = Some(notes.join("\n\n"));
        }
        self.file(filing, &plays, &mut reproduction)?;
        Ok(reproduction)
    }

    /// Gives the parcel's plays, and the texts of the notes among its other files.
    fn replay(
        &self,
        context: &Context,
        project: &Project,
        parcel: Parcel,
        reproduction: &mut Reproduction,
    ) -> Result<(Vec<Replayed>, Vec<String>)> {
        let progress = Progress::new("replaying", parcel.items.len());
        let parcels_engine = parcel.header("engine");
        let (mut plays, mut notes) = (Vec::new(), Vec::new());
        parcel.skipped.iter().for_each(|(name, reason)| reproduction.skip(name, reason));
        for item in parcel.items {
            let named = item.play.note("engine").or(parcels_engine.as_deref());
            let (engine, check) =
                (context.engine_for(project, named)?, Check::noted_in(&item.play)?);
            let standing = confirmed(|| Ok(Auditor::new(&engine).failure(check, &item.play)?))?;
            progress.advance();
            match (&standing, item.text()) {
                (Standing::Fails(_), Some(text)) => notes.push(text),
                (Standing::Fails(failure), _) if self.shows_no_save(&item, failure) => {
                    let mut reason = format!("the engine does not load it: {}", failure.message);
                    if item.sort == Sort::Save {
                        reason += "\nIf that is the bug, give it a --title";
                    }
                    reproduction.skip(&item.name, &reason);
                }
                _ => plays.push(Replayed { item, engine, standing }),
            }
        }
        Ok((plays, notes))
    }

    /// Whether a failure only shows that the file is not one of the game's.
    fn shows_no_save(&self, item: &Item, failure: &Failure) -> bool {
        let is_refused = failure.verdict() == Verdict::Refused;
        match item.sort {
            Sort::Journal => false,
            Sort::Save => is_refused && self.title.is_none() && self.bug.is_none(),
            Sort::LikelySave => is_refused,
            Sort::LikelyNote | Sort::LikelyClutter => true,
        }
    }

    /// Each failing play goes to the bug of its signature. If none fails, all go to one bug.
    fn file(
        &self,
        mut filing: Filing,
        plays: &[Replayed],
        reproduction: &mut Reproduction,
    ) -> Result<()> {
        let progress = Progress::new("shrinking", plays.len());
        let mut others = Vec::new();
        for Replayed { item: Item { name, play, .. }, engine, standing } in plays {
            match standing {
                Standing::Fails(failure) => {
                    progress.say(name);
                    let filed = filing.file_play(engine, play, failure, self.budget())?;
                    reproduction.add_reproduced(filing.project, name, failure, filed);
                    // A second cause is a second bug, and is named after its own failure.
                    filing.details.title = None;
                }
                Standing::Flaky(failure) => {
                    let flaky = Some(&**failure);
                    others.push(Unreproduced { name, engine, play, case: None, flaky });
                }
                _ => others.push(Unreproduced { name, engine, play, case: None, flaky: None }),
            }
            progress.advance();
        }
        if others.len() < plays.len() {
            let sound = others.extract_if(.., |play| play.flaky.is_none());
            sound.for_each(|play| reproduction.skip(play.name, "nothing fails in it"));
        }
        if !others.is_empty() {
            reproduction.add_unreproduced(&others, filing.file_unreproduced(&others)?);
        }
        Ok(())
    }
}
