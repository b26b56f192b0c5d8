//! `quiver bug new` and `quiver bug edit`

use anyhow::{Result, bail};
use quiver_replay::Project;
use quiver_replay::corpus::{self, CaseFile};
use quiver_tracker::import::Phases;
use quiver_tracker::{Date, Details, Kind, Severity};
use quiver_triage::bugs::{self, Edit};

use super::finish;
use crate::context::Context;
use crate::output::Exit;
use crate::phases::{self, Wait};
use crate::terminal::warn;

/// Open a bug
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bug new 'Cargo stays aboard in port' --phase naval-movement --kind wrong-rule

With a tester's journal or save, use `quiver repro FILE` instead.")]
pub struct NewArgs {
    /// What goes wrong, in a few words
    #[arg(value_name = "TITLE", required_unless_present = "title", conflicts_with = "title")]
    words: Option<String>,
    #[command(flatten)]
    facts: FactArgs,
}

/// Change a bug's facts or its cases
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bug edit k3f9 --severity high --phase naval-combat/search

An empty text, as in --phase '', clears a fact.")]
pub struct Args {
    /// The bug
    id: String,
    #[command(flatten)]
    facts: FactArgs,
    /// Unlink a case, leaving its files where they are
    #[arg(long, value_name = "CASE")]
    unlink: Vec<String>,
    /// Correct the day on which it was closed
    #[arg(long, value_name = "DATE")]
    closed: Option<Date>,
    /// Correct the version that fixed it
    #[arg(long, value_name = "VERSION")]
    fixed_in: Option<String>,
}

#[derive(clap::Args)]
struct FactArgs {
    /// The title
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// What happens, and what should
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// The phase in which it happens
    #[arg(long)]
    phase: Option<String>,
    /// crash, wrong-rule or cosmetic
    #[arg(long)]
    kind: Option<Kind>,
    /// low, medium, high or critical
    #[arg(long)]
    severity: Option<Severity>,
    /// Who reported it
    #[arg(long, value_name = "NAME")]
    reporter: Option<String>,
    /// The version in which it was found
    #[arg(long, value_name = "VERSION")]
    found_in: Option<String>,
    /// The day it was first reported, such as 2011-03-04; for a new bug, today
    #[arg(long, value_name = "DATE")]
    reported: Option<Date>,
    /// Link a case of the corpus: replay it, and record how it now fails
    #[arg(long = "case", value_name = "CASE")]
    cases: Vec<String>,
}

impl NewArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let (details, cases) = self.facts.resolve(context, &project)?;
        let details = Details { title: self.words.or(details.title), ..details };
        finish(context, &bugs::open(&project, details, &cases)?, "Opened")
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let (details, cases) = self.facts.resolve(context, &project)?;
        let corrects = self.closed.is_some() || self.fixed_in.is_some();
        if details.is_empty() && cases.is_empty() && self.unlink.is_empty() && !corrects {
            bail!("nothing to change. Give a flag such as --title or --phase; --help lists them");
        }
        let (unlink, closed, fixed_in) = (self.unlink, self.closed, self.fixed_in);
        let edit = Edit { details, link: cases, unlink, closed, fixed_in };
        finish(context, &bugs::edit(&project, &self.id, edit)?, "Edited")
    }
}

impl FactArgs {
    /// The details, and the cases.
    fn resolve(self, context: &Context, project: &Project) -> Result<(Details, Vec<CaseFile>)> {
        let find = |text: &String| Ok(corpus::find(project, context.engine.as_deref(), text)?);
        let details = Details {
            title: self.title,
            description: self.description,
            phase: self.phase.map(|phase| known_phase(context, project, &phase)).transpose()?,
            kind: self.kind,
            severity: self.severity,
            reporter: self.reporter,
            found_in: self.found_in,
            reported: self.reported,
            ..Details::default()
        };
        Ok((details, self.cases.iter().map(find).collect::<Result<_>>()?))
    }
}

/// The project's own spelling of a phase. One that it does not know is kept as typed.
fn known_phase(context: &Context, project: &Project, typed: &str) -> Result<String> {
    let typed = typed.trim().trim_matches('/');
    if typed.is_empty() {
        return Ok(String::new());
    }
    let known = phases::in_order_of_play(&phases::of_engines(context, project, Wait::Briefly)?);
    let phases = Phases::new(known.iter().map(String::as_str));
    match phases.candidates(typed) {
        [] if !known.is_empty() => warn(format_args!(
            "no engine has the phase {typed:?}; `quiver coverage` lists their phases"
        )),
        several @ [_, _, ..] => warn(format_args!(
            "{typed:?} could be {}, and is kept as typed. `quiver bug edit ID --phase PHASE` says which",
            several.join(" or ")
        )),
        _ => {}
    }
    Ok(phases.named(typed).unwrap_or(typed).to_owned())
}
