//! `quiver cut`

use std::sync::Mutex;

use anyhow::Result;
use quiver_upkeep::cut::{Cut, cut};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::results::CasesArgs;
use crate::rewriting::{self, Left, Note};
use crate::terminal::{Screen, Tone, plural};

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
        let rewrite = rewriting::begin(&project, &known, self.dry_run);
        let changed_hands = Mutex::new(Vec::new());
        let (staged, left) =
            rewriting::each(&rewrite, ("replaying", self.jobs.jobs()), files, |sessions, case| {
                cut(sessions.get(&case.engine), case, &known.bugs, |change| {
                    let note = Note { case: case.file.name.clone(), change };
                    changed_hands.lock().expect("no worker panics").push(note);
                })
            })?;
        known.commit(&project, rewrite)?;

        let mut changed_hands = changed_hands.into_inner()?;
        changed_hands.sort_by(|a, b| a.case.cmp(&b.case));
        let lost = staged.iter().map(|one| one.said.lost).sum();
        let changed = staged.into_iter().map(|one| {
            let Cut { kept, lost, reason } = one.said;
            Note {
                case: one.case,
                change: format!("kept {kept} of {} decisions ({reason})", kept + lost),
            }
        });
        context.finish(&Summary {
            dry_run: self.dry_run,
            changed: changed.collect(),
            lost,
            changed_hands,
            left,
        })
    }
}

#[derive(Serialize)]
struct Summary {
    dry_run: bool,
    changed: Vec<Note>,
    lost: usize,
    /// The cases that reach their ends, but with a decision that has fallen to another player.
    changed_hands: Vec<Note>,
    #[serde(flatten)]
    left: Left,
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        Note::show_all(&self.changed, screen);
        let (verb, cases) =
            (if self.dry_run { "Would cut" } else { "Cut" }, plural(self.changed.len(), "case"));
        screen.line(format_args!("{verb} {cases}; {} needed nothing.", self.left.unchanged));
        if self.lost > 0 {
            let hint = if self.dry_run {
                "`quiver repair` may keep them"
            } else {
                "`quiver restore` puts them back"
            };
            screen.toned(
                Tone::Warning,
                format_args!("That loses {}. {hint}.", plural(self.lost, "decision")),
            );
        }
        if !self.changed_hands.is_empty() {
            screen.toned(
                Tone::Warning,
                "Nothing is refused in these, but a decision changes hands. Run `quiver repair`:",
            );
            Note::show_all(&self.changed_hands, screen);
        }
        self.left.show(screen);
    }

    fn exit(&self) -> Exit {
        self.left.exit(self.changed.len())
    }
}
