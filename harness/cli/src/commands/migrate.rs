//! `quiver migrate`

use std::sync::Mutex;

use anyhow::Result;
use quiver_replay::corpus::Changes;
use quiver_replay::expression::Expression;
use quiver_tracker::{BugId, Details, Writer};
use quiver_upkeep::migrate::{Counts, Migration, PhaseRename, Rename};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::rewriting::{self, Left};
use crate::terminal::{Screen, Tone, clip, plural, shell_word, show_rewritten};

/// Respell a member, phase, decision or setup in the cases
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
        let arguments = self.arguments(context);
        let Self { filters, rename, phase, decision, observation, setup, dry_run, jobs } = self;
        let migration = Migration { renames: rename, phases: phase, decision, observation, setup };
        let project = context.project()?;
        let files = context.select(&project, &filters)?;
        let known = read_known(&project)?;
        let rewrite = rewriting::named(&project, &known, &arguments, dry_run);
        // An expression such as `.state.turn += 1` must not be applied twice, as after a kill.
        if rewrite.is_a_repeat()? {
            return context.finish(&Summary { dry_run, repeated: true, ..Summary::default() });
        }
        let mentions = Mutex::new(Vec::new());
        let (staged, left) =
            rewriting::each(&rewrite, ("migrating", jobs.jobs()), files, |_, case| {
                mentions.lock().expect("no worker panics").extend(migration.mentions_in(case));
                migration.apply(case, known.bugs.of(&case.file.name))
            })?;
        let mut mentions = mentions.into_inner()?;
        mentions.sort();
        mentions.splice(0..0, migration.mentions_in_settings(&project)?);

        let is_whole_project = filters.is_empty() && context.engine.is_none();
        let of_cases: Vec<_> = staged.iter().flat_map(|one| known.bugs_of(&one.case)).collect();
        let bugs = known.commit_with(&project, rewrite, |ledger| {
            rename_phases(ledger, &migration.phases, |bug| {
                is_whole_project || of_cases.contains(&bug)
            })
        })?;

        let mut summary = Summary { dry_run, mentions, bugs, left, ..Summary::default() };
        for one in staged {
            summary.counts.add(&one.said);
            summary.moved += usize::from(one.changed.name != one.case);
            summary.migrated.push(one.changed.name);
            // Only an expression can change values, and so hide a regression.
            if migration.observation.is_some() {
                summary.changes.add(one.changed.changes);
            }
        }
        let renames = migration.renames.iter().map(Rename::to_string);
        let sought = renames.chain(migration.phases.iter().map(|it| it.old.clone()));
        summary.not_found =
            sought.filter(|name| !summary.counts.matches.contains_key(name)).collect();
        context.finish(&summary)
    }

    /// All that decides what it does, and nothing else.
    fn arguments(&self, context: &Context) -> String {
        let renames = self.rename.iter().map(|it| ("rename", format!("{it}={}", it.new)));
        let phases = self.phase.iter().map(|it| ("phase", format!("{}={}", it.old, it.new)));
        let expressions = [
            ("decision", &self.decision),
            ("observation", &self.observation),
            ("setup", &self.setup),
        ];
        let expressions =
            expressions.into_iter().filter_map(|(flag, it)| Some((flag, it.as_ref()?.to_string())));
        let engine = context.engine.clone().map(|name| ("engine", name));
        let flags = renames.chain(phases).chain(expressions).chain(engine);
        let flags = flags.map(|(flag, value)| format!(" --{flag} {}", shell_word(&value)));
        let filters = self.filters.iter().map(|filter| format!(" {}", shell_word(filter)));
        format!("migrate{}", filters.chain(flags).collect::<String>())
    }
}

/// Gives the number of bugs whose phase it renamed.
fn rename_phases(
    writer: &mut Writer,
    phases: &[PhaseRename],
    is_chosen: impl Fn(BugId) -> bool,
) -> Result<usize> {
    let chosen = writer.ledger().bugs().filter(|bug| is_chosen(bug.id));
    let renamed =
        chosen.filter_map(|bug| Some((bug.id, PhaseRename::of(phases, bug.phase.as_ref()?)?)));
    let renamed: Vec<_> = renamed.collect();
    for (bug, phase) in &renamed {
        writer.edit(*bug, Details { phase: Some(phase.clone()), ..Details::default() })?;
    }
    Ok(renamed.len())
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
    /// This very migration was the last change to the corpus, so nothing was done.
    repeated: bool,
    #[serde(skip)]
    changes: Changes,
    not_found: Vec<String>,
    /// The lines that may still use an old name, and are left for a person.
    mentions: Vec<String>,
    #[serde(flatten)]
    left: Left,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        const MOST_MENTIONS: usize = 20;
        if self.repeated {
            return screen.line("This migration is done already: it was the last change to the corpus. `quiver restore` takes it back.");
        }
        let verb = if self.dry_run { "Would migrate" } else { "Migrated" };
        screen.line(format_args!(
            "{verb} {}; {} needed nothing.",
            plural(self.migrated.len(), "case"),
            self.left.unchanged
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
        show_rewritten(screen, &self.changes);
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
        self.left.show(screen);
    }

    fn exit(&self) -> Exit {
        match self.left.declined.len() {
            0 if self.migrated.is_empty() && self.bugs == 0 => Exit::Nothing,
            declined => Exit::failed_if(declined > 0),
        }
    }
}
