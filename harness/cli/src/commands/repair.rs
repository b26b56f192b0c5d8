//! `quiver repair`

use std::time::Duration;

use anyhow::Result;
use quiver_replay::corpus::CaseFile;
use quiver_replay::{Json, Project};
use quiver_triage::Known;
use quiver_upkeep::repair::{Edit, Need, Options, Repair, repair_all};
use serde::Serialize;

use crate::context::{Context, JobsArg, seconds};
use crate::output::{Exit, Report};
use crate::replaying::{read_known, replay};
use crate::results::{CasesArgs, Results, show_causes};
use crate::terminal::{
    BugsCase, Declined, Progress, Screen, Tone, plural, shell_word, show_edits, thousands,
};

/// Edit plays that the engine no longer follows, keeping their old expectations
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver repair\n  quiver repair --cause 5c1e --dry-run\n  quiver repair --insert '{\"by\":\"$player\",\"do\":\"confirm\"}'"
)]
pub struct Args {
    #[command(flatten)]
    cases: CasesArgs,
    /// A decision to try where the game waits for something new. "$player" in it stands for whoever must decide
    #[arg(long, value_name = "DECISION", value_parser = decision)]
    insert: Vec<Json>,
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

enum Done {
    Nothing,
    Repaired(Repaired),
    Declined(String),
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let files = self.cases.select(context, &project)?;
        let known = read_known(&project)?;
        let options = Options { inserts: self.insert.clone(), time: self.seconds };
        let progress = Progress::new("repairing", files.len());
        let rewrite = crate::rewriting::begin(&project, &known, self.dry_run);
        let outcomes =
            repair_all(&files, &known.failures, &options, self.jobs.jobs(), |_, need| {
                progress.advance();
                Ok(match need {
                    Need::Nothing => Done::Nothing,
                    Need::Hopeless(reason) => Done::Declined(reason),
                    Need::Repair(repair) => {
                        match rewrite.replace(&repair.case, repair.new_case())? {
                            Ok(_) => Done::Repaired(Repaired::new(&repair)),
                            Err(problem) => Done::Declined(crate::remedies::explain(&problem)),
                        }
                    }
                })
            })?;
        drop(progress);
        known.commit(&project, rewrite)?;

        let mut summary = Summary { dry_run: self.dry_run, ..Summary::default() };
        for (file, outcome) in files.into_iter().zip(outcomes) {
            match outcome {
                Done::Nothing => summary.unchanged += 1,
                Done::Declined(reason) => {
                    summary.declined.push(Declined { case: file.name, reason })
                }
                Done::Repaired(repaired) => {
                    summary.lost += repaired.lost;
                    summary.bugs.extend(BugsCase::all(&known, &file.name));
                    summary.repaired.push(repaired);
                }
            }
        }
        if !self.dry_run && !summary.repaired.is_empty() {
            summary.after = self.replay_doubtful(&project, &summary.repaired)?;
        }
        context.finish(&summary)
    }

    /// Replays the repaired cases that may still fail, and brings the last run up to date for `accept`.
    fn replay_doubtful(&self, project: &Project, repaired: &[Repaired]) -> Result<Results> {
        let doubtful =
            repaired.iter().filter(|one| one.differs_at.is_some() || one.is_held_to_more);
        let files: Vec<_> = doubtful.map(|one| CaseFile::new(project, one.case.clone())).collect();
        let replayed = replay(&Known::read(project)?, &files, self.jobs.jobs())?.outcomes;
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
    unchanged: usize,
    declined: Vec<Declined>,
    bugs: Vec<BugsCase>,
    /// The repaired cases that may still fail, replayed.
    after: Results,
}

#[derive(Serialize)]
struct Repaired {
    case: String,
    by_hand: bool,
    /// The length of the new play.
    decisions: usize,
    edits: Vec<Edit>,
    /// The new steps that had no expectation to carry over.
    recorded: Vec<usize>,
    lost: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    differs_at: Option<usize>,
    /// Decisions that the search sent to the engine.
    sent: usize,
    #[serde(skip)]
    is_held_to_more: bool,
}

impl Repaired {
    fn new(repair: &Repair) -> Self {
        let play = &repair.play;
        Self {
            case: repair.case.file.name.clone(),
            by_hand: repair.was_edited_by_hand,
            decisions: play.steps.len(),
            edits: repair.edits.clone(),
            recorded: repair.recorded(),
            lost: repair.lost,
            differs_at: repair.differs_at,
            sent: repair.effort,
            is_held_to_more: repair.expected.is_pending() || *play != play.without_assertions(),
        }
    }
}

impl Summary {
    fn show_repairs(&self, screen: &mut Screen) {
        let verb = if self.dry_run { "Would repair" } else { "Repaired" };
        let decisions = thousands(self.repaired.iter().map(|one| one.decisions).sum());
        let cases = plural(self.repaired.len(), "case");
        screen.toned(Tone::Good, format_args!("{verb} {cases}, to {decisions} decisions in all:"));
        screen.blank();
        if let by_hand @ 1.. = self.repaired.iter().filter(|one| one.by_hand).count() {
            screen.line(format_args!(
                "- {} edited by hand, and lined up with the old expectations",
                plural(by_hand, "play")
            ));
        }
        show_edits(screen, self.repaired.iter().map(|one| (one.case.as_str(), &one.edits[..])));
        if let Some((case, step)) =
            self.repaired.iter().find_map(|one| Some((&one.case, one.recorded.first()?)))
        {
            let recorded =
                plural(self.repaired.iter().map(|one| one.recorded.len()).sum(), "new step");
            screen.line(format_args!(
                "- recorded {recorded}; see one with `quiver show {} --step {step}`",
                shell_word(case)
            ));
        }
        if self.lost > 0 {
            let lost = plural(self.lost, "decision");
            screen.toned(
                Tone::Warning,
                format_args!("- {lost} lost, where the game could not rejoin its old course"),
            );
        }
        self.bugs.iter().for_each(|bug| screen.line(format_args!("- {bug}")));
    }
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        if !self.repaired.is_empty() {
            self.show_repairs(screen);
            screen.blank();
        }
        if self.unchanged > 0 || self.exit() == Exit::Nothing {
            screen.line(format_args!("{} needed no edit.", plural(self.unchanged, "case")));
        }
        let differing = self.repaired.iter().filter(|one| one.differs_at.is_some()).count();
        match (self.dry_run, self.after.failed()) {
            (true, _) if differing > 0 => {
                screen.toned(
                    Tone::Warning,
                    format_args!(
                        "Would still differ from the old expectations: {}",
                        plural(differing, "case")
                    ),
                );
            }
            (false, failed @ 1..) => {
                screen.toned(
                    Tone::Warning,
                    format_args!(
                        "Still failing, against the old expectations: {}",
                        plural(failed, "case")
                    ),
                );
                show_causes(screen, &self.after);
            }
            _ if self.repaired.is_empty() => {}
            _ => screen.line("Every repaired case matches its old expectations."),
        }
        Declined::show_all(&self.declined, "Left alone", screen);
    }

    fn exit(&self) -> Exit {
        match self.declined.len() {
            0 if self.repaired.is_empty() && self.unchanged == 0 => Exit::Nothing,
            declined => Exit::failed_if(declined > 0),
        }
    }
}
