//! `quiver diff`

use std::collections::HashMap;

use anyhow::Result;
use quiver_replay::changes::Total;
use quiver_replay::corpus::Selection;
use quiver_replay::outcome::Outcome;
use quiver_replay::{Json, Project};
use quiver_upkeep::alignment::Edit;
use quiver_upkeep::diff::{Diff, Move, MovedAssertion, Revision, Setting, settings_between};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::results::Results;
use crate::terminal::{Declined, Screen, Tone, code, plural, show_edits, show_kinds};

/// Say how the corpus and its checks differ from a revision
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  quiver diff HEAD\n  quiver diff origin/main --format md")]
pub struct Args {
    /// A commit, branch or tag. The comparison is with its merge base with HEAD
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
        let base = Revision::check_out(&project.root, &self.revision)?;
        let mut then = project.clone();
        then.root = base.root();
        let selection = Selection { engine: context.engine.clone(), ..Selection::default() };
        let (old, new) = (selection.cases(&then)?, selection.cases(&project)?);
        let names = new.iter().map(|file| file.name.clone()).collect();
        let diff = Diff::between(old, new, self.jobs.jobs())?;
        let mut settings = settings_between(&then.root, &project.root)?;
        settings.retain(|it| context.engine.as_deref().is_none_or(|engine| engine == it.engine));
        let causes = causes(&project, names, &diff);
        let Diff { added, removed, moved, changed, unreadable } = diff;
        let changed = changed.into_iter().map(|one| Changed {
            case: one.name,
            new_start: one.has_new_start,
            differs_at: one.contrast.first.map(|first| first.step),
            edits: one.contrast.edits,
            assertions_added: one.assertions.added,
            assertions_removed: one.assertions.removed,
            assertions_moved: one.assertions.moved,
        });
        let unreadable = unreadable.into_iter().map(|(case, reason)| Declined { case, reason });
        context.finish(&Summary {
            revision: self.revision,
            base: base.commit,
            settings,
            added,
            removed,
            moved,
            changed: changed.collect(),
            causes,
            unreadable: unreadable.collect(),
            format: self.format,
        })
    }
}

#[derive(Serialize)]
struct Summary {
    revision: String,
    /// The commit that it is compared with.
    base: String,
    /// The compare rules, invariants and other checks of `quiver.toml` that came or went.
    settings: Vec<Setting>,
    added: Vec<String>,
    removed: Vec<String>,
    moved: Vec<Move>,
    changed: Vec<Changed>,
    /// Of the expectations that changed beyond what the edits bring. The rarest is first.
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
    assertions_moved: Vec<MovedAssertion>,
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
    kinds: Vec<Total>,
}

/// The causes that a run would have shown, had the old expectations met the new.
fn causes(project: &Project, names: Vec<String>, diff: &Diff) -> Vec<Cause> {
    let changed: HashMap<_, _> = diff.changed.iter().map(|one| (&one.name, one)).collect();
    let outcomes =
        names.iter().filter(|name| diff.added.binary_search(name).is_err()).map(|name| {
            let Some(one) = changed.get(name) else {
                return Outcome { decisions: decisions_of(project, name), ..Outcome::new(name) };
            };
            let outcome = Outcome { decisions: one.decisions, ..Outcome::new(name) };
            one.contrast.first.clone().into_iter().fold(outcome, Outcome::failing)
        });
    if diff.changed.iter().all(|one| one.contrast.first.is_none()) {
        return Vec::new();
    }
    let mut results = Results::new(outcomes.collect());
    results.attribute(Some(project));
    let causes = results.causes().into_iter().rev().map(|cause| {
        let (outcome, failure) = cause.example();
        Cause {
            example: format!("step {} of {}", failure.step, outcome.name),
            cases: cause.members.iter().map(|member| member.outcome.name.clone()).collect(),
            shared: cause.shared,
            kinds: cause.kinds,
        }
    });
    causes.collect()
}

fn decisions_of(project: &Project, case: &str) -> usize {
    let file = quiver_replay::corpus::CaseFile::new(project, case.to_owned());
    file.read_play().map_or(0, |play| play.steps.len())
}

impl Summary {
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

    /// How many there are of something, and the first `most`.
    fn list(
        &self,
        screen: &mut Screen,
        (noun, what): (&str, &str),
        most: usize,
        items: Vec<String>,
    ) {
        if !items.is_empty() {
            self.heading(screen, format!("{} {what}", plural(items.len(), noun)));
            items.iter().take(most).for_each(|item| screen.line(format_args!("- {item}")));
        }
        if items.len() > most {
            screen.line(format_args!("- and {} more", items.len() - most));
        }
    }

    fn of_cases<T>(&self, of: fn(&Changed) -> &Vec<T>, tell: impl Fn(&T) -> String) -> Vec<String> {
        let each =
            self.changed.iter().flat_map(|one| of(one).iter().map(move |it| (it, &one.case)));
        each.map(|(it, case)| format!("{} in {}", tell(it), code(case))).collect()
    }

    fn show_lists(&self, screen: &mut Screen) {
        const FEW: usize = 3;
        // Each of these may have let a failure pass, so more of them are named.
        const MANY: usize = 30;
        let names = |names: &[String]| names.iter().map(|name| code(name)).collect();
        let line = |line: &Json| code(&line.to_string());
        let settings = self.settings.iter().map(|Setting { engine, key, value, is_added }| {
            let verb = if *is_added { "added to" } else { "removed from" };
            format!("{} {verb} {}", code(value), code(&format!("engines.{engine}.{key}")))
        });
        self.list(screen, ("check", "changed in quiver.toml"), usize::MAX, settings.collect());
        self.list(screen, ("case", "removed"), MANY, names(&self.removed));
        self.list(
            screen,
            ("assertion", "removed"),
            MANY,
            self.of_cases(|it| &it.assertions_removed, line),
        );
        let moved =
            |it: &MovedAssertion| format!("{} from step {} to {}", line(&it.line), it.from, it.to);
        self.list(
            screen,
            ("assertion", "moved"),
            MANY,
            self.of_cases(|it| &it.assertions_moved, moved),
        );
        self.list(screen, ("case", "added"), FEW, names(&self.added));
        self.list(
            screen,
            ("assertion", "added"),
            FEW,
            self.of_cases(|it| &it.assertions_added, line),
        );
        let moves = self.moved.iter().map(|it| format!("{} to {}", code(&it.from), code(&it.to)));
        self.list(screen, ("case", "moved"), FEW, moves.collect());
        let restarted = self.changed.iter().filter(|one| one.new_start).map(|one| code(&one.case));
        self.list(screen, ("case", "with a new setup or save"), FEW, restarted.collect());
    }
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        let only_moved =
            self.moved.iter().filter(|it| self.changed.iter().all(|one| one.case != it.to));
        let lengths =
            [self.added.len(), self.removed.len(), self.changed.len(), self.unreadable.len()];
        let revision = code(&self.revision);
        screen.line(match lengths.iter().sum::<usize>() + only_moved.count() {
            0 if self.settings.is_empty() => format!("The corpus is as it was at {revision}."),
            0 => format!("Since {revision}, no case differs, but what is checked does."),
            count => format!("Since {revision}, the corpus differs in {}.", plural(count, "case")),
        });
        self.show_lists(screen);
        if let edited @ 1.. = self.changed.iter().filter(|one| !one.edits.is_empty()).count() {
            self.heading(screen, format!("{} edited", plural(edited, "play")));
            show_edits(screen, self.changed.iter().map(|one| (one.case.as_str(), &one.edits[..])));
        }
        for Cause { shared, cases, kinds, .. } in &self.causes {
            let cases = plural(cases.len(), "case");
            self.heading(screen, format!("New expectations in {cases}: {}", code(shared)));
            show_kinds(screen, "", kinds);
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
