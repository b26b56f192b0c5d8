//! `quiver diff`

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use quiver_replay::corpus::{Changes, Selection};
use quiver_replay::outcome::Outcome;
use quiver_replay::project::CORPUS_FOLDER;
use quiver_replay::{Json, Project};
use quiver_upkeep::diff::{CaseDiff, Diff, Move};
use quiver_upkeep::repair::Edit;
use serde::Serialize;
use tempfile::TempDir;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::results::Results;
use crate::terminal::{
    Declined, Screen, Tone, as_kinds, code, plural, show_edits, show_some_rewritten,
};

/// Say how the corpus differs from a git revision, by cause and lined up by decision
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  quiver diff HEAD\n  quiver diff origin/main --format md")]
pub struct Args {
    /// A commit, branch or tag
    #[arg(value_name = "REV")]
    revision: String,
    /// Plain text, or Markdown for a pull request
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    jobs: JobsArg,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Md,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let folder = check_out(&project.root, &self.revision)?;
        let mut then = project.clone();
        then.root = folder.path().to_owned();
        let selection = Selection { engine: context.engine.clone(), ..Selection::default() };
        let diff =
            Diff::between(selection.cases(&then)?, selection.cases(&project)?, self.jobs.jobs())?;
        context.finish(&Summary::new(&project, diff, self.revision, self.format))
    }
}

/// A folder that holds the corpus of a revision. The repository's own index is left alone.
fn check_out(root: &Path, revision: &str) -> Result<TempDir> {
    let folder = TempDir::new().context("cannot make a temporary folder")?;
    let git = |arguments: &[&str]| {
        let mut command = Command::new("git");
        command
            .args(arguments)
            .current_dir(root)
            .env("GIT_INDEX_FILE", folder.path().join("index"));
        let output = command
            .stdin(Stdio::null())
            .output()
            .context("cannot run git. Install it, or put it on the PATH")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let repository = git(&["rev-parse", "--absolute-git-dir"])
        .context("diff needs the project to be in a git repository")?;
    let commit =
        git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
            .with_context(|| {
                format!("{revision:?} is no commit here. Give a tag, a branch or an id")
            })?;
    if let Ok(tree) = git(&["rev-parse", "--verify", &format!("{commit}:./{CORPUS_FOLDER}")]) {
        let corpus = folder.path().join(CORPUS_FOLDER);
        std::fs::create_dir(&corpus)?;
        let place = [
            "-C",
            &corpus.to_string_lossy(),
            "--git-dir",
            &repository,
            "--work-tree=.",
            "-c",
            "core.autocrlf=false",
            "-c",
            "core.sparseCheckout=false",
        ];
        git(&[&place[..], &["read-tree", "--reset", "-u", &tree]].concat())?;
    }
    Ok(folder)
}

#[derive(Serialize)]
struct Summary {
    revision: String,
    added: Vec<String>,
    removed: Vec<String>,
    moved: Vec<Move>,
    changed: Vec<Changed>,
    /// Of the expectations that changed beyond what the edits bring.
    causes: Vec<Cause>,
    unreadable: Vec<Declined>,
    #[serde(skip)]
    format: Format,
}

#[derive(Serialize)]
struct Changed {
    case: String,
    new_start: bool,
    edits: Vec<Edit>,
    assertions_added: Vec<Json>,
    assertions_removed: Vec<Json>,
    /// The first step whose expectation changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    differs_at: Option<usize>,
}

#[derive(Serialize)]
struct Cause {
    shared: String,
    cases: Vec<String>,
    /// Where a typical one first changed.
    example: String,
    /// All that changed in these cases, at any step.
    #[serde(serialize_with = "as_kinds")]
    changes: Changes,
}

impl Summary {
    fn new(
        project: &Project,
        Diff { added, removed, moved, changed, unreadable }: Diff,
        revision: String,
        format: Format,
    ) -> Self {
        let failing = changed.iter().filter_map(|one| {
            Some(
                Outcome { decisions: one.decisions, ..Outcome::new(&one.name) }
                    .failing(one.contrast.first.clone()?),
            )
        });
        let mut results = Results::new(failing.collect());
        results.attribute(Some(project));
        let causes = results.causes().into_iter().map(|cause| {
            let cases: Vec<_> = cause.cases().collect();
            let mut changes = Changes::default();
            let is_of_cause =
                |one: &&CaseDiff| cases.iter().any(|(outcome, _)| outcome.name == one.name);
            changed
                .iter()
                .filter(is_of_cause)
                .for_each(|one| changes.add(one.contrast.changes.clone()));
            Cause {
                shared: cause.shared.clone(),
                example: format!("step {} of {}", cases[0].1.step, cases[0].0.name),
                cases: cases.iter().map(|(outcome, _)| outcome.name.clone()).collect(),
                changes,
            }
        });
        let causes = causes.collect();
        let changed = changed.into_iter().map(|one| Changed {
            case: one.name,
            new_start: one.has_new_start,
            differs_at: one.contrast.first.map(|first| first.step),
            edits: one.contrast.edits,
            assertions_added: one.assertions_added,
            assertions_removed: one.assertions_removed,
        });
        let unreadable =
            unreadable.into_iter().map(|(case, reason)| Declined { case, reason }).collect();
        Self {
            revision,
            added,
            removed,
            moved,
            changed: changed.collect(),
            causes,
            unreadable,
            format,
        }
    }

    fn heading(&self, screen: &mut Screen, text: String) {
        screen.blank();
        match self.format {
            Format::Text => screen.toned(Tone::Strong, text),
            Format::Md => {
                screen.line(format_args!("### {text}"));
                screen.blank();
            }
        }
    }

    /// How many there are of something, and the first few.
    fn list(&self, screen: &mut Screen, noun: &str, what: &str, items: Vec<String>) {
        const MOST_NAMED: usize = 3;
        if !items.is_empty() {
            self.heading(screen, format!("{} {what}", plural(items.len(), noun)));
            items.iter().take(MOST_NAMED).for_each(|item| screen.line(format_args!("- {item}")));
        }
        if items.len() > MOST_NAMED {
            screen.line(format_args!("- and {} more", items.len() - MOST_NAMED));
        }
    }
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        const MOST_SYMPTOMS: usize = 4;
        let count = self.added.len()
            + self.removed.len()
            + self.changed.len()
            + self.unreadable.len()
            + self
                .moved
                .iter()
                .filter(|moved| self.changed.iter().all(|one| one.case != moved.to))
                .count();
        if count == 0 {
            return screen
                .line(format_args!("The corpus is as it was at {}.", code(&self.revision)));
        }
        screen.line(format_args!(
            "Since {}, the corpus differs in {}.",
            code(&self.revision),
            plural(count, "case")
        ));
        let names = |names: &[String]| names.iter().map(|name| code(name)).collect();
        let lines = |of: fn(&Changed) -> &Vec<Json>| {
            let lines = self
                .changed
                .iter()
                .flat_map(|one| of(one).iter().map(move |line| (line, &one.case)));
            lines
                .map(|(line, case)| format!("{} in {}", code(&line.to_string()), code(case)))
                .collect()
        };
        self.list(screen, "case", "removed", names(&self.removed));
        self.list(screen, "assertion", "removed", lines(|one| &one.assertions_removed));
        self.list(screen, "case", "added", names(&self.added));
        self.list(screen, "assertion", "added", lines(|one| &one.assertions_added));
        self.list(
            screen,
            "case",
            "moved",
            self.moved.iter().map(|it| format!("{} to {}", code(&it.from), code(&it.to))).collect(),
        );
        self.list(
            screen,
            "case",
            "with a new setup or save",
            self.changed.iter().filter(|one| one.new_start).map(|one| code(&one.case)).collect(),
        );

        if let edited @ 1.. = self.changed.iter().filter(|one| !one.edits.is_empty()).count() {
            self.heading(screen, format!("{} edited", plural(edited, "play")));
            show_edits(screen, self.changed.iter().map(|one| (one.case.as_str(), &one.edits[..])));
        }
        for Cause { shared, cases, example, changes } in &self.causes {
            self.heading(
                screen,
                format!("New expectations in {}: {}", plural(cases.len(), "case"), code(shared)),
            );
            screen.line(format_args!("- first at {}", code(example)));
            show_some_rewritten(screen, changes, MOST_SYMPTOMS);
        }
        if self.causes.is_empty() && !self.changed.is_empty() {
            screen.blank();
            screen.line("Every step that was kept expects what it did.");
        }
        Declined::show_all(&self.unreadable, "Changed, but unreadable now or then", screen);
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(!self.unreadable.is_empty())
    }
}
