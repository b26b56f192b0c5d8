//! `quiver repair`

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use quiver_replay::changes::Tally;
use quiver_replay::corpus::{self, CaseFile};
use quiver_replay::rewrite::Fate;
use quiver_replay::{Json, Project};
use quiver_triage::Known;
use quiver_upkeep::repair::{Options, Reach, Repaired, Repairer};
use serde::Serialize;

use crate::context::{Context, JobsArg, seconds};
use crate::output::{Exit, Report};
use crate::replaying::{read_known, replay};
use crate::results::{CauseArgs, Results, show_causes};
use crate::rewriting::{self, Left};
use crate::terminal::{BugsCase, Declined, Progress, Screen, Tone, plural, show_repairs};

/// Edit plays that the engine no longer follows
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver repair\n  quiver repair --cause 5c1e --dry-run\n  quiver repair --insert '{\"by\":\"$player\",\"do\":\"confirm\"}'"
)]
pub struct Args {
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    #[command(flatten)]
    chosen: CauseArgs,
    /// A decision to try where the game waits for something new. "$player" in it stands for whoever must decide
    #[arg(long, value_name = "DECISION", value_parser = decision)]
    insert: Vec<Json>,
    /// Let a bot finish, at its old length, a play that no edits bring to its end
    #[arg(long)]
    play_on: bool,
    /// Give up on a case after searching it for this long
    #[arg(long, value_name = "N", default_value = "120", value_parser = seconds)]
    seconds: Duration,
    /// Say what would be edited, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

/// A bare word is taken for text, as that is what a shell leaves of `"pass"`.
fn decision(text: &str) -> Result<Json, String> {
    text.parse().or_else(|error| match text.trim_start().starts_with(['{', '[', '"']) {
        true => Err(format!("it is not JSON: {error}. Put the decision in single quotes")),
        false => Ok(text.into()),
    })
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let (mut files, causes) =
            (context.select(&project, &self.filters)?, self.causes(&project)?);
        files.retain(|file| causes.as_ref().is_none_or(|causes| causes.contains_key(&file.name)));
        let known = read_known(&project)?;
        let rewrite = rewriting::begin(&project, &known, self.dry_run);
        let repairer = Repairer {
            rewrite: &rewrite,
            bugs: &known.bugs,
            options: &Options {
                inserts: self.insert.clone(),
                time: self.seconds,
                plays_on: self.play_on,
                causes,
            },
            jobs: self.jobs.jobs(),
            corpus: &corpus::list(&project)?,
        };
        let progress = Progress::new("repairing", files.len());
        let repairs = repairer.repair(&files, || progress.advance())?;
        drop(progress);
        known.commit(&project, rewrite)?;

        let mut summary =
            Summary { dry_run: self.dry_run, uncovered: repairs.uncovered, ..Summary::default() };
        let mut doubtful = Vec::new();
        for (file, fate) in files.into_iter().zip(repairs.fates) {
            match fate {
                Fate::Unchanged => summary.left.unchanged += 1,
                Fate::Declined(problem) => {
                    summary.left.declined.push(Declined::new(file.name, &problem))
                }
                Fate::Changed(_, repaired) => {
                    summary.lost += repaired.lost;
                    summary.bugs.extend(BugsCase::all(&known, &file.name));
                    doubtful.extend(repaired.may_fail.then_some(file));
                    summary.repaired.push(repaired);
                }
            }
        }
        if !self.dry_run && !summary.repaired.is_empty() {
            summary.after = self.replay_doubtful(&project, &doubtful, &summary.repaired)?;
        }
        context.finish(&summary)
    }

    /// By case, the changes of the causes that are named, if any is.
    fn causes(&self, project: &Project) -> Result<Option<BTreeMap<String, Vec<Tally>>>> {
        if self.chosen.is_empty() {
            return Ok(None);
        }
        let results = Results::open(project, None)?;
        let mut tallies = BTreeMap::<_, Vec<_>>::new();
        for member in self.chosen.each(&results)?.into_iter().flat_map(|cause| cause.members) {
            let own = member.tallies.into_iter().cloned();
            tallies.entry(member.outcome.name.clone()).or_default().extend(own);
        }
        Ok(Some(tallies))
    }

    /// Replays the repaired cases that may still fail, and brings the last run up to date for `accept`.
    fn replay_doubtful(
        &self,
        project: &Project,
        doubtful: &[CaseFile],
        repaired: &[Repaired],
    ) -> Result<Results> {
        let replayed = replay(&Known::read(project)?, doubtful, self.jobs.jobs())?.outcomes;
        let mut last = Results::open(project, None).unwrap_or_default();
        for outcome in &mut last.outcomes {
            if repaired.binary_search_by_key(&&outcome.name, |one| &one.case).is_ok() {
                *outcome = outcome.passing();
            }
        }
        let after = last.update(project, replayed);
        last.save_as_last_run(project)?;
        Ok(after)
    }
}

/// As text it is Markdown, to paste into a pull request.
#[derive(Serialize, Default)]
struct Summary {
    dry_run: bool,
    repaired: Vec<Repaired>,
    lost: usize,
    /// By engine, what has lost its last case.
    uncovered: BTreeMap<String, Reach>,
    #[serde(flatten)]
    left: Left,
    bugs: Vec<BugsCase>,
    /// The repaired cases that may still fail, replayed.
    after: Results,
}

impl Summary {
    fn still_failing(&self) -> usize {
        let differing = self.repaired.iter().filter(|one| one.differs_at.is_some()).count();
        if self.dry_run { differing } else { self.after.failed() }
    }
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        if !self.repaired.is_empty() {
            show_repairs(screen, &self.repaired, &self.uncovered, self.dry_run);
            self.bugs.iter().for_each(|bug| screen.line(format_args!("- {bug}")));
            screen.blank();
        }
        if self.left.unchanged > 0 || self.exit() == Exit::Nothing {
            screen.line(format_args!("{} needed no edit.", plural(self.left.unchanged, "case")));
        }
        match self.still_failing() {
            0 if self.repaired.is_empty() => {}
            0 => screen.line("Every repaired case matches its old expectations."),
            failing => {
                let what = if self.dry_run { "Would still fail" } else { "Still failing" };
                let failing = plural(failing, "case");
                screen.toned(
                    Tone::Warning,
                    format_args!("{what}, against the old expectations: {failing}"),
                );
                show_causes(screen, &self.after);
            }
        }
        self.left.show(screen);
    }

    fn exit(&self) -> Exit {
        match self.still_failing() {
            0 => self.left.exit(self.repaired.len()),
            _ => Exit::failed_if(true),
        }
    }
}
