//! `quiver coverage`

use anyhow::Result;
use quiver_replay::coverage::{Count, Coverage};
use quiver_tracker::{Ledger, phase};
use serde::Serialize;

use crate::context::{Context, JobsArg};
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::terminal::{Progress, Screen, Tone, plural, thousands};

/// Count the cases in each phase and mark, and name the gaps
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  quiver coverage\n  quiver coverage --require=starts")]
pub struct Args {
    /// Fail unless every case passes and every declared phase and mark has one
    #[arg(long, value_name = "WHAT", num_args = 0..=1, default_missing_value = "visits")]
    require: Option<Requirement>,
    #[command(flatten)]
    jobs: JobsArg,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Requirement {
    /// A phase needs a case that passes through it
    Visits,
    /// A phase needs a case that starts in it
    Starts,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let (cases, known) = (context.select(&project, &[])?, read_known(&project)?.bugs);
        let ledger = Ledger::read(&project.root)?;
        let engines = context.engines(&project)?;
        let mut report = Gaps { require: self.require, ..Gaps::default() };
        let progress = Progress::new("replaying", engines.len());
        for engine in &engines {
            progress.say(&engine.name);
            report.add(&Coverage::measure(engine, &cases, &known, self.jobs.jobs())?, &ledger);
            progress.advance();
        }
        drop(progress);
        let strays = cases.iter().filter(|case| case.engine().is_err());
        report.failing.extend(strays.map(|case| case.name.clone()));
        context.finish(&report)
    }
}

#[derive(Default, Serialize)]
struct Gaps {
    phases: Vec<Phase>,
    marks: Vec<Mark>,
    /// Cases that count for nothing, since they do not pass.
    failing: Vec<String>,
    /// Engines that list no phases, so that none can be named as missing.
    undeclared: Vec<String>,
    #[serde(skip)]
    trees: Vec<Tree>,
    #[serde(skip)]
    require: Option<Requirement>,
}

#[derive(Serialize)]
struct Phase {
    engine: String,
    phase: String,
    starts: usize,
    visits: usize,
    open_bugs: usize,
}

#[derive(Serialize)]
struct Mark {
    engine: String,
    mark: String,
    cases: usize,
    names: Vec<String>,
}

/// One engine's phases with their parents, as rows of a table.
struct Tree {
    engine: String,
    cases: usize,
    rows: Vec<Vec<String>>,
}

impl Gaps {
    fn add(&mut self, coverage: &Coverage, ledger: &Ledger) {
        let (engine, phases) = (&coverage.engine.name, coverage.phases());
        // A bug with no case may be of any engine that has its phase.
        let open = ledger.bugs().filter(|bug| {
            let is_ours = |case: &str| phase::is_within(case, engine);
            bug.is_open()
                && (bug.cases.is_empty() || bug.cases.iter().any(|link| is_ours(&link.case)))
        });
        let bugs: Vec<&str> = open.filter_map(|bug| bug.phase.as_deref()).collect();
        self.phases.extend(phases.iter().map(|&(phase, Count { starts, visits })| Phase {
            engine: engine.clone(),
            phase: phase.to_owned(),
            starts,
            visits,
            open_bugs: bugs.iter().filter(|&&other| other == phase).count(),
        }));
        self.marks.extend(coverage.marks().into_iter().map(|(mark, cases)| Mark {
            engine: engine.clone(),
            mark: mark.to_owned(),
            cases,
            names: coverage.cases_where(|case| case.marks.contains(mark)),
        }));
        self.failing.extend(coverage.failing.iter().map(|outcome| outcome.name.clone()));
        self.undeclared.extend(coverage.hello.phases.is_empty().then(|| engine.clone()));
        let row = |phase: &str| {
            let Count { starts, visits } = coverage.within(phase);
            let open = bugs.iter().filter(|other| phase::is_within(other, phase)).count();
            let (parents, name) = (phase.matches('/').count(), phase.rsplit('/').next());
            let label = "  ".repeat(parents) + name.unwrap_or_default();
            [label].into_iter().chain([starts, visits, open].map(figure)).collect()
        };
        let rows = with_parents(phases.iter().map(|&(phase, _)| phase)).into_iter().map(row);
        let cases = coverage.cases.len();
        self.trees.push(Tree { engine: engine.clone(), cases, rows: rows.collect() });
    }

    fn phases_where(&self, lacks: impl Fn(&Phase) -> bool) -> Vec<String> {
        let lacking = self.phases.iter().filter(|phase| lacks(phase));
        lacking.map(|phase| self.label(&phase.engine, &phase.phase)).collect()
    }

    fn unreached_marks(&self) -> Vec<String> {
        let unreached = self.marks.iter().filter(|mark| mark.cases == 0);
        unreached.map(|mark| self.label(&mark.engine, &mark.mark)).collect()
    }

    fn label(&self, engine: &str, name: &str) -> String {
        if self.trees.len() > 1 { format!("{engine}: {name}") } else { name.to_owned() }
    }

    fn show_engine(&self, screen: &mut Screen, tree: &Tree) {
        screen.toned(Tone::Strong, format_args!("{}: {}", tree.engine, plural(tree.cases, "case")));
        screen.table(&["phase", "starts", "visits", "open bugs"], 1, tree.rows.iter().cloned());
        let marks = self.marks.iter().filter(|mark| mark.engine == tree.engine);
        let row = |Mark { mark, cases, names, .. }: &Mark| {
            vec![mark.clone(), names.first().cloned().unwrap_or_default(), figure(*cases)]
        };
        let marks: Vec<_> = marks.map(row).collect();
        if !marks.is_empty() {
            screen.blank();
            screen.table(&["mark", "first case", "cases"], 2, marks);
            screen.toned(Tone::Faint, "`quiver find --mark NAME` lists a mark's cases and steps.");
        }
        screen.blank();
    }
}

impl Report for Gaps {
    fn show(&self, screen: &mut Screen) {
        self.trees.iter().for_each(|tree| self.show_engine(screen, tree));
        let (unvisited, unreached) = (self.phases_where(|p| p.visits == 0), self.unreached_marks());
        let mut unstarted = self.phases_where(|phase| phase.starts == 0 && phase.visits > 0);
        let started = self.phases.len() - unvisited.len() - unstarted.len();
        if self.require != Some(Requirement::Starts) {
            unstarted.clear();
        }
        for (heading, names) in [
            ("No case visits these phases:", &unvisited),
            ("No case starts in these phases:", &unstarted),
            ("No case reaches these marks:", &unreached),
            (
                "These cases count for nothing, since they fail. `quiver run` says why:",
                &self.failing,
            ),
            (
                "These engines list no `phases`, in hello or in quiver.toml, so no gap can be named:",
                &self.undeclared,
            ),
        ] {
            if !names.is_empty() {
                screen.toned(Tone::Warning, heading);
                names.iter().for_each(|name| screen.line(format_args!("  {name}")));
            }
        }
        if unvisited.len() + unstarted.len() + unreached.len() > 0 {
            screen.line("`quiver explore` adds cases for what is missing.");
        }
        let figures = format!(
            "{} of {} visited, {started} started in; {} of {} reached",
            self.phases.len() - unvisited.len(),
            plural(self.phases.len(), "phase"),
            self.marks.len() - unreached.len(),
            plural(self.marks.len(), "mark")
        );
        let (tone, verdict) = match (self.require, self.exit()) {
            (None, _) => (Tone::Plain, ""),
            (_, Exit::Fine) => (Tone::Good, "✓ ok: "),
            (_, Exit::Nothing) => (Tone::Warning, "? not checked: "),
            _ => (Tone::Bad, "✗ FAILED: "),
        };
        screen.spans(&[(tone, &verdict), (Tone::Plain, &figures)]);
    }

    fn exit(&self) -> Exit {
        let Some(require) = self.require else { return Exit::Fine };
        let cases = |phase: &Phase| match require {
            Requirement::Visits => phase.visits,
            Requirement::Starts => phase.starts,
        };
        let has_gap = self.phases.iter().any(|phase| cases(phase) == 0)
            || self.marks.iter().any(|mark| mark.cases == 0);
        if has_gap || !self.failing.is_empty() {
            return Exit::Failed;
        }
        if self.undeclared.is_empty() { Exit::Fine } else { Exit::Nothing }
    }
}

fn figure(count: usize) -> String {
    if count == 0 { "·".to_owned() } else { thousands(count) }
}

/// Each phase after its parent, and otherwise in the order given.
fn with_parents<'a>(phases: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut tree: Vec<&str> = Vec::new();
    for phase in phases.flat_map(phase::lineage) {
        if !tree.contains(&phase) {
            let parent = phase.rsplit_once('/').map(|(parent, _)| parent);
            let last_kin = parent
                .and_then(|parent| tree.iter().rposition(|other| phase::is_within(other, parent)));
            tree.insert(last_kin.map_or(tree.len(), |at| at + 1), phase);
        }
    }
    tree
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_subphase_joins_its_parent() {
        let tree = with_parents(["sea/move", "land", "sea/fight/roll"].into_iter());
        assert_eq!(tree, ["sea", "sea/move", "sea/fight", "sea/fight/roll", "land"]);
    }
}
