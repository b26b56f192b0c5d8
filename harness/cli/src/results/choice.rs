//! The `--cause` flag, by which a command is given failures of the last run.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use quiver_replay::Project;
use quiver_replay::corpus::CaseFile;
use quiver_upkeep::causes::Cause;

use super::Results;
use crate::context::Context;

#[derive(Debug, Default, clap::Args)]
pub struct CauseArgs {
    /// A cause of the last run, or one of its kinds, by the start of its id. May be repeated
    #[arg(long, value_name = "ID")]
    cause: Vec<String>,
}

/// The cases that a command is to change: by name, by cause, or those that are both.
#[derive(Debug, clap::Args)]
pub struct CasesArgs {
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    #[command(flatten)]
    pub chosen: CauseArgs,
}

impl CasesArgs {
    pub const IDS: [&str; 2] = ["filters", "cause"];

    pub fn select(&self, context: &Context, project: &Project) -> Result<Vec<CaseFile>> {
        let mut files = context.select(project, &self.filters)?;
        if !self.chosen.is_empty() {
            let results = Results::open(project, None)?;
            let members = self.chosen.each(&results)?.into_iter().flat_map(|cause| cause.members);
            let names: HashSet<_> = members.map(|member| &member.outcome.name).collect();
            files.retain(|file| names.contains(&file.name));
        }
        Ok(files)
    }
}

impl CauseArgs {
    pub fn of_cause(id: &str) -> Self {
        Self { cause: vec![id.to_owned()] }
    }

    pub fn is_empty(&self) -> bool {
        self.cause.is_empty()
    }

    /// Each cause that is named, and each kind as a cause by itself. If none is, every cause.
    pub fn each<'a>(&self, results: &'a Results) -> Result<Vec<Cause<'a>>> {
        let all = results.causes();
        if self.is_empty() {
            return Ok(all);
        }
        let ids =
            self.cause.iter().map(|start| named(start, &all)).collect::<Result<BTreeSet<_>>>()?;
        let narrowed = ids.iter().filter_map(|id| {
            let kind = all.iter().flat_map(|cause| &cause.kinds).find(|total| total.id == *id)?;
            Cause::of_kind(&all, &kind.kind)
        });
        let narrowed: Vec<_> = narrowed.collect();
        Ok(all.into_iter().filter(|cause| ids.contains(&cause.id)).chain(narrowed).collect())
    }
}

/// The one cause whose id begins so, or else the one kind.
fn named(start: &str, causes: &[Cause]) -> Result<String> {
    const MOST_LISTED: usize = 20;
    let ids: Vec<_> = causes.iter().map(|cause| cause.id.as_str()).collect();
    let begins = |id: &&str| !start.is_empty() && id.starts_with(start);
    let mut found: BTreeSet<_> = ids.iter().copied().filter(begins).collect();
    if found.is_empty() {
        found
            .extend(causes.iter().flat_map(|it| &it.kinds).map(|it| it.id.as_str()).filter(begins));
    }
    match found.first() {
        Some(id) if found.len() == 1 => Ok(id.to_string()),
        _ if ids.is_empty() => {
            bail!(
                "the last run had no failures, so there is no cause {start:?}. Run `quiver run` again"
            )
        }
        _ => bail!(
            "{start:?} is not one cause of the last run. Choose from {}{}",
            ids[..ids.len().min(MOST_LISTED)].join(", "),
            if ids.len() > MOST_LISTED {
                ", and the others that `quiver review` shows"
            } else {
                ""
            }
        ),
    }
}
