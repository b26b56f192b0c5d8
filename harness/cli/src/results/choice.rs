//! The `--cause` and `--group` flags, by which a command is given failures of the last run.

use std::collections::HashSet;

use anyhow::{Result, bail};
use quiver_replay::Project;
use quiver_replay::corpus::CaseFile;
use quiver_replay::outcome::Group;
use quiver_upkeep::causes::Cause;

use super::Results;
use crate::context::Context;

#[derive(Debug, Default, clap::Args)]
pub struct CauseArgs {
    /// A cause of the last run, by the start of its id. May be repeated
    #[arg(long, value_name = "ID")]
    cause: Vec<String>,
    /// A group of the last run, by the start of its id. May be repeated
    #[arg(long, value_name = "ID")]
    group: Vec<String>,
}

/// The cases that a command is to change: by name, by cause, or those that are both.
#[derive(Debug, clap::Args)]
pub struct CasesArgs {
    /// Part of a case's name, or a glob [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    #[command(flatten)]
    chosen: CauseArgs,
}

impl CasesArgs {
    pub const IDS: [&str; 3] = ["filters", "cause", "group"];

    pub fn select(&self, context: &Context, project: &Project) -> Result<Vec<CaseFile>> {
        let mut files = context.select(project, &self.filters)?;
        if !self.chosen.is_empty() {
            let results = Results::open(project, None)?;
            let cases = self.chosen.groups(&results)?.into_iter().flat_map(|group| group.cases);
            let names: HashSet<_> = cases.map(|(outcome, _)| &outcome.name).collect();
            files.retain(|file| names.contains(&file.name));
        }
        Ok(files)
    }
}

impl CauseArgs {
    pub fn of_cause(id: &str) -> Self {
        Self { cause: vec![id.to_owned()], group: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.cause.is_empty() && self.group.is_empty()
    }

    /// Each cause that is named, and each group as a cause by itself. If none is, every cause.
    pub fn each<'a>(&self, results: &'a Results) -> Result<Vec<Cause<'a>>> {
        let mut chosen = results.causes();
        if self.is_empty() {
            return Ok(chosen);
        }
        let causes = named(&self.cause, "cause", chosen.iter().map(|it| &it.id))?;
        chosen.retain(|cause| causes.contains(&cause.id));
        let mut groups = results.groups();
        let ids = named(&self.group, "group", groups.iter().map(|it| &it.id))?;
        let is_chosen = |id| chosen.iter().flat_map(|cause| &cause.groups).any(|it| it.id == id);
        groups.retain(|group| ids.contains(&group.id) && !is_chosen(group.id.clone()));
        chosen.extend(groups.into_iter().map(Cause::from));
        Ok(chosen)
    }

    /// The groups of [`each`](Self::each).
    pub fn groups<'a>(&self, results: &'a Results) -> Result<Vec<Group<'a>>> {
        Ok(self.each(results)?.into_iter().flat_map(|cause| cause.groups).collect())
    }
}

/// The one id that each of `starts` begins.
fn named<'a>(
    starts: &[String],
    kind: &str,
    ids: impl Iterator<Item = &'a String>,
) -> Result<Vec<String>> {
    const MOST_LISTED: usize = 20;
    let ids: Vec<_> = ids.map(String::as_str).collect();
    let find = |start: &String| {
        let mut found = ids.iter().filter(|id| !start.is_empty() && id.starts_with(start));
        match (found.next(), found.next()) {
            (Some(id), None) => Ok(id.to_string()),
            _ if ids.is_empty() => bail!(
                "the last run had no failures, so there is no {kind} {start:?}. Run `quiver run` again"
            ),
            _ => bail!(
                "{start:?} is not one {kind} of the last run. Choose from {}{}",
                ids[..ids.len().min(MOST_LISTED)].join(", "),
                if ids.len() > MOST_LISTED {
                    ", and the others that `quiver review` shows"
                } else {
                    ""
                }
            ),
        }
    };
    starts.iter().map(find).collect()
}
