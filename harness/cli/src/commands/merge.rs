//! `quiver merge`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use quiver_replay::Project;
use quiver_replay::corpus::Shard;

use crate::ci::{OutputArgs, ResultsArg};
use crate::context::Context;
use crate::output::{Exit, Report};
use crate::results::{Results, Run, Source};
use crate::terminal::plural;

const MOST_NAMED: usize = 10;

/// Join the results of a run's shards
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  quiver run --shard 1/2 --results shards/1.json\n  quiver run --shard 2/2 --results shards/2.json\n  quiver merge shards/*.json --junit junit.xml --html run.html"
)]
pub struct Args {
    /// What each shard wrote with --results, printed with --json, or left in .quiver/last-run.json
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also show a table of the cases by phase
    #[arg(long)]
    phases: bool,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    results_file: ResultsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        self.outputs.remove_stale();
        self.results_file.remove_stale_unless_among(&self.files);
        let parts = self.files.iter().map(|path| Ok(Part { path, results: Results::read(path)? }));
        let mut results = join(parts.collect::<Result<_>>()?)?;
        results.judge_readings();
        // The job that merges need have neither the project nor a built engine.
        let is_in_project = Project::find_root(&std::env::current_dir()?).is_ok();
        let project = is_in_project.then(|| context.project()).transpose()?;
        // A shard saw too little to know the causes of the whole.
        if self.files.len() > 1 {
            results.attribute(project.as_ref());
        }
        results.shows_phases = self.phases;
        self.results_file.keep(project.as_ref(), &results)?;
        let run = Run {
            source: Source::Expectations,
            remarks: vec![format!("Merged from {}.", plural(self.files.len(), "shard"))],
            ..Run::new("run", project.as_ref(), &results, results.exit())
        };
        self.outputs.finish(context, &run, &results)
    }
}

struct Part<'a> {
    path: &'a Path,
    results: Results,
}

impl Part<'_> {
    /// A run without `--shard` is its own only shard.
    fn shard(&self) -> Shard {
        self.results.shard.unwrap_or(Shard { index: 1, count: 1 })
    }

    fn check_belongs_with(&self, first: &Self) -> Result<()> {
        let (path, other) = (self.path.display(), first.path.display());
        let (Shard { index, count }, results) = (self.shard(), &self.results);
        if results.selection.is_none() {
            bail!(
                "{path} does not hold the results of `quiver run`. Give only those of its shards"
            );
        }
        if count != first.shard().count {
            bail!(
                "{path} is one of {}, but {other} is one of {}. Give the shards of one run",
                plural(count, "shard"),
                first.shard().count
            );
        }
        if (&results.selection, results.selected)
            != (&first.results.selection, first.results.selected)
        {
            bail!(
                "{path} and {other} come from different selections of cases. Run every shard on the same commit, with the same filters"
            );
        }
        let [mine, theirs] =
            [self, first].map(|it| it.results.provenance.clone().unwrap_or_default());
        if let Some(difference) = mine.difference(&theirs) {
            bail!("{path} and {other} come from {difference}. Run every shard on the same commit");
        }
        if results.balanced != first.results.balanced {
            bail!(
                "only one of {path} and {other} was dealt with --balance. Give it to every shard, or to none"
            );
        }
        let dealt = (1..=count)
            .contains(&index)
            .then(|| results.selected.saturating_sub(index - 1).div_ceil(count));
        if dealt
            .is_none_or(|dealt| !results.balanced && dealt != results.outcomes.len() + results.left)
        {
            bail!("{path} does not hold the cases of shard {index}/{count}. Run that shard again");
        }
        Ok(())
    }
}

/// The results of the whole run, if these are all its shards, each once.
fn join(parts: Vec<Part>) -> Result<Results> {
    let first = &parts[0];
    let mut paths: BTreeMap<usize, &Path> = BTreeMap::new();
    for (at, part) in parts.iter().enumerate() {
        parts[..=at].iter().try_for_each(|other| part.check_belongs_with(other))?;
        let Shard { index, count } = part.shard();
        if let Some(other) = paths.insert(index, part.path) {
            let (path, other) = (part.path.display(), other.display());
            bail!("{other} and {path} are both shard {index}/{count}. Give each shard once");
        }
    }
    let count = first.shard().count;
    if paths.len() < count {
        let missing = (1..=count).filter(|index| !paths.contains_key(index)).take(MOST_NAMED);
        let missing: Vec<_> = missing.map(|index| format!("{index}/{count}")).collect();
        bail!(
            "{} missing: {}. Give the results of every shard; one that was cut short leaves none",
            if count - paths.len() == 1 {
                "a shard is".into()
            } else {
                format!("{} shards are", count - paths.len())
            },
            missing.join(", ")
        );
    }
    let (selected, selection) = (first.results.selected, first.results.selection.clone());
    let (missing, without_cases) =
        (first.results.missing.clone(), first.results.without_cases.clone());
    let mut whole = Results { selected, selection, missing, without_cases, ..Results::default() };
    for Part { results, .. } in parts {
        whole.attributions = results.attributions;
        whole.outcomes.extend(results.outcomes);
        whole.fixed.extend(results.fixed);
        whole.checks.join(results.checks);
        whole.left += results.left;
        whole.failed_before.extend(results.failed_before);
        // Shards run side by side.
        whole.seconds = whole.seconds.max(results.seconds);
    }
    whole.outcomes.sort_by(|a, b| a.name.cmp(&b.name));
    let has_twice = whole.outcomes.windows(2).any(|pair| pair[0].name == pair[1].name);
    if has_twice || whole.outcomes.len() + whole.left != selected {
        bail!(
            "the shards do not hold each of the {} once. Run them all again",
            plural(selected, "case")
        );
    }
    Ok(whole)
}
