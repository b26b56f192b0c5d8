//! `quiver cut`

use anyhow::Result;
use quiver_replay::corpus;
use quiver_upkeep::cut::{Cut, cut};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::results::CasesArgs;
use crate::terminal::{Declined, Progress, Screen, Tone, plural};

/// End plays before the decision that the rules now refuse
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver cut naval-movement\n  quiver cut --cause 5c1e --dry-run"
)]
#[command(group = clap::ArgGroup::new("which").required(true).multiple(true).args(CasesArgs::IDS))]
#[command(mut_arg("filters", |filters| filters.help("Part of a case's name, or a glob")))]
pub struct Args {
    #[command(flatten)]
    cases: CasesArgs,
    /// Say what would be cut, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let files = self.cases.select(context, &project)?;
        let known = read_known(&project)?;
        let progress = Progress::new("replaying", files.len());
        let outcomes = self.jobs.jobs().map(&files, |sessions, file| {
            progress.advance();
            let case = match file.load() {
                Ok(case) => case,
                Err(error) => return Ok((Cut::Declined(error.to_string()), 0)),
            };
            // An open bug's case is evidence, and stays as the tester sent it.
            if known.failures.contains_key(&file.name) || case.expected.is_pending() {
                return Ok((Cut::Needless { changed_hands: None }, 0));
            }
            let outcome = cut(sessions.get(&case.engine), &case)?;
            if let (Cut::Made { play, expected, .. }, false) = (&outcome, self.dry_run) {
                corpus::replace(&project, file, &case.play, play, expected)?;
            }
            Ok((outcome, case.play.steps.len()))
        })?;
        drop(progress);

        let mut summary = Summary { dry_run: self.dry_run, ..Summary::default() };
        for (file, (outcome, decisions)) in files.into_iter().zip(outcomes) {
            let case = file.name;
            match outcome {
                Cut::Made { play, reason, .. } => {
                    let change =
                        format!("kept {} of {decisions} decisions ({reason})", play.steps.len());
                    summary.lost += decisions - play.steps.len();
                    summary.changed.push(Changed { case, change });
                }
                Cut::Needless { changed_hands } => {
                    summary.unchanged += 1;
                    summary
                        .changed_hands
                        .extend(changed_hands.map(|change| Changed { case, change }));
                }
                Cut::Declined(reason) => summary.declined.push(Declined { case, reason }),
            }
        }
        if !self.dry_run {
            known.renew_links(&project, summary.changed.iter().map(|one| one.case.as_str()))?;
        }
        context.finish(&summary)
    }
}

#[derive(Serialize, Default)]
struct Summary {
    dry_run: bool,
    changed: Vec<Changed>,
    lost: usize,
    unchanged: usize,
    /// The cases that reach their ends, but with a decision that has fallen to another player.
    changed_hands: Vec<Changed>,
    declined: Vec<Declined>,
}

#[derive(Serialize)]
struct Changed {
    case: String,
    change: String,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        self.changed
            .iter()
            .for_each(|one| screen.line(format_args!("  {}: {}", one.case, one.change)));
        let (verb, cases) =
            (if self.dry_run { "Would cut" } else { "Cut" }, plural(self.changed.len(), "case"));
        screen.line(format_args!("{verb} {cases}; {} needed nothing.", self.unchanged));
        if self.lost > 0 {
            let hint = if self.dry_run { " `quiver repair` may keep them." } else { "" };
            screen.toned(
                Tone::Warning,
                format_args!("That loses {}.{hint}", plural(self.lost, "decision")),
            );
        }
        if !self.changed_hands.is_empty() {
            screen.toned(
                Tone::Warning,
                "Nothing is refused in these, but a decision changes hands. Run `quiver repair`:",
            );
            self.changed_hands
                .iter()
                .for_each(|one| screen.line(format_args!("  {}: {}", one.case, one.change)));
        }
        Declined::show_all(&self.declined, "Left alone", screen);
    }

    fn exit(&self) -> Exit {
        match self.declined.len() {
            0 if self.changed.is_empty() && self.unchanged == 0 => Exit::Nothing,
            declined => Exit::failed_if(declined > 0),
        }
    }
}
