//! `quiver migrate`

use anyhow::Result;
use quiver_replay::corpus;
use quiver_replay::expression::Expression;
use quiver_upkeep::migrate::{Counts, Migration, PhaseRename, Rename};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::terminal::{Declined, Progress, Screen, Tone, clip, plural};

/// Rewrite cases for a member, phase, decision or setup that is now spelt otherwise
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  quiver migrate --rename '/state/units/*/hp=health'\n  quiver migrate --phase combat=battle\n  quiver migrate --decision 'if .do == \"march\" then .do = \"walk\" end'"
)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
pub struct Args {
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Rename the member at this path pattern, in expectations and expect lines
    #[arg(long, value_name = "PATH=NAME", group = "what")]
    rename: Vec<Rename>,
    /// Rename a phase and its subphases, in expectations, folders and the ledger
    #[arg(long, value_name = "OLD=NEW", group = "what")]
    phase: Vec<PhaseRename>,
    /// Rewrite each decision with this jq expression, in plays, refuse lines and `legal`. No output drops it
    #[arg(long, value_name = "EXPR", group = "what")]
    decision: Option<Expression>,
    /// Rewrite each expected observation with this jq expression
    #[arg(long, value_name = "EXPR", group = "what")]
    observation: Option<Expression>,
    /// Rewrite each play's setup with this jq expression
    #[arg(long, value_name = "EXPR", group = "what")]
    setup: Option<Expression>,
    /// Say what would be rewritten, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let Self { filters, rename, phase, decision, observation, setup, dry_run, jobs } = self;
        let migration = Migration { renames: rename, phases: phase, decision, observation, setup };
        let project = context.project()?;
        let files = context.select(&project, &filters)?;
        let known = read_known(&project)?;
        let progress = Progress::new("migrating", files.len());
        let outcomes = jobs.jobs().map(&files, |_, file| {
            progress.advance();
            match file.load() {
                Ok(case) => {
                    Ok(Ok((migration.mentions_in(&case), migration.apply(&project, case)?)))
                }
                Err(invalid) => Ok(Err(invalid.to_string())),
            }
        })?;
        drop(progress);

        let mut summary = Summary {
            dry_run,
            mentions: migration.mentions_in_settings(&project)?,
            ..Summary::default()
        };
        let mut cases = Vec::new();
        for (file, outcome) in files.into_iter().zip(outcomes) {
            match outcome {
                Ok((mentions, migrated)) => {
                    summary.mentions.extend(mentions);
                    summary.unchanged += usize::from(migrated.is_none());
                    cases.extend(migrated);
                }
                Err(reason) => summary.declined.push(Declined { case: file.name, reason }),
            }
        }
        for one in &cases {
            summary.counts.add(&one.counts);
            summary.moved += usize::from(one.file.name != one.case.file.name);
            summary.migrated.push(one.file.name.clone());
        }
        let sought = migration
            .renames
            .iter()
            .map(Rename::to_string)
            .chain(migration.phases.iter().map(|it| it.old.clone()));
        summary.not_found =
            sought.filter(|name| !summary.counts.matches.contains_key(name)).collect();
        let replacements: Vec<_> = cases.iter().map(|one| one.replacement()).collect();
        if dry_run {
            corpus::check_names(&replacements)?;
        } else {
            corpus::replace_all(&project, &replacements)?;
        }
        let is_whole_project = filters.is_empty() && context.engine.is_none();
        summary.bugs =
            known.follow_migration(&project, &migration, &cases, is_whole_project, dry_run)?;
        context.finish(&summary)
    }
}

/// As text it is Markdown, to paste into a pull request.
#[derive(Serialize, Default)]
struct Summary {
    dry_run: bool,
    /// By their new names.
    migrated: Vec<String>,
    #[serde(flatten)]
    counts: Counts,
    moved: usize,
    /// The bugs whose phase was renamed.
    bugs: usize,
    unchanged: usize,
    not_found: Vec<String>,
    /// The lines that may still use an old name, and are left for a person.
    mentions: Vec<String>,
    declined: Vec<Declined>,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        const MOST_MENTIONS: usize = 20;
        let verb = if self.dry_run { "Would migrate" } else { "Migrated" };
        screen.line(format_args!(
            "{verb} {}; {} needed nothing.",
            plural(self.migrated.len(), "case"),
            self.unchanged
        ));
        let Counts { observations, decisions, dropped, assertions, setups, .. } = self.counts;
        let counts = [
            ("rewrote", observations, "expected observation", ""),
            ("rewrote", decisions, "decision", ""),
            ("dropped", dropped, "decision", ""),
            ("rewrote", assertions, "assertion", ""),
            ("rewrote", setups, "setup", ""),
            ("moved", self.moved, "case", " to the phase's new folder"),
            ("renamed the phase of", self.bugs, "bug", ""),
        ];
        for (at, (verb, count, noun, rest)) in
            counts.into_iter().filter(|(_, count, ..)| *count > 0).enumerate()
        {
            if at == 0 {
                screen.blank();
            }
            screen.line(format_args!("- {verb} {}{rest}", plural(count, noun)));
        }
        for name in &self.not_found {
            screen.toned(
                Tone::Warning,
                format_args!(
                    "No case has {name}. Check its spelling, unless it is migrated already."
                ),
            );
        }
        if !self.mentions.is_empty() {
            screen.blank();
            screen.toned(
                Tone::Warning,
                "These lines mention an old name. Change those that mean it:",
            );
            self.mentions
                .iter()
                .take(MOST_MENTIONS)
                .for_each(|line| screen.line(format_args!("  {}", clip(line, 200))));
        }
        if self.mentions.len() > MOST_MENTIONS {
            screen.line("  … and others, which --json lists");
        }
        Declined::show_all(&self.declined, "Left alone", screen);
    }

    fn exit(&self) -> Exit {
        match self.declined.len() {
            0 if self.migrated.is_empty() && self.bugs == 0 => Exit::Nothing,
            declined => Exit::failed_if(declined > 0),
        }
    }
}
