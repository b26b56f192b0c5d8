//! `quiver bug reopen` and `quiver bug duplicate`

use anyhow::{Result, bail};
use quiver_tracker::{Date, Writer};

use super::{commit, writer};
use crate::context::Context;
use crate::filing::{Occasion, Standing, Survey};
use crate::known::is_fixed;
use crate::output::Exit;

/// Open a closed bug again, keeping the date it was first reported
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver bug reopen k3f9 --note 'Still happens in minor ports'")]
pub struct Args {
    /// The bug
    id: String,
    /// The day it was reopened, such as 2011-03-09 [default: today]
    #[arg(long)]
    date: Option<Date>,
    /// A remark for the bug's history
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

/// Close a bug as the duplicate of another, which gains its cases and any earlier date
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver bug duplicate m7q2 k3f9")]
pub struct DuplicateArgs {
    /// The duplicate, which will count in no report
    id: String,
    /// The bug that stays
    #[arg(required_unless_present = "of", conflicts_with = "of")]
    original: Option<String>,
    /// Another way to name the bug that stays
    #[arg(long, value_name = "ORIGINAL")]
    of: Option<String>,
}

impl Args {
    /// A case that still passes loses its pin, or `run` would ask for the bug to be closed again.
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let mut rehearsal = Writer::under_lock(&project.root)?;
        let bug = rehearsal.ledger().find(&self.id)?.clone();
        rehearsal.reopen(bug.id, None, self.date)?;
        let surveys = match bug.is_open() {
            true => Vec::new(),
            false => Survey::of_bug(&project, rehearsal.ledger(), &bug, Occasion::Checking)?,
        };
        surveys.iter().try_for_each(|survey| survey.store(&project))?;

        let mut writer = writer(&project)?;
        writer.reopen(bug.id, self.note, self.date)?;
        for survey in &surveys {
            survey.pin(&mut writer, bug.id)?;
            survey.tell();
        }
        commit(context, writer, bug.id, "Reopened")
    }
}

impl DuplicateArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let mut rehearsal = Writer::under_lock(&project.root)?;
        let bug = rehearsal.ledger().find(&self.id)?.clone();
        let original = rehearsal.ledger().find(&self.original.or(self.of).unwrap_or_default())?.id;
        rehearsal.duplicate(bug.id, original)?;

        // The cases of a fixed bug must pass, and these are about to join them.
        let ledger = rehearsal.ledger();
        let heir = ledger.original_of(ledger.find(original.as_str())?);
        if is_fixed(heir) && !bug.is_duplicate() {
            let surveys = Survey::of_bug(&project, ledger, &bug, Occasion::Fixing)?;
            for survey in &surveys {
                match &survey.standing {
                    Standing::Passes => {}
                    Standing::Unusable(problem) => bail!("{}: {problem}", survey.name()),
                    Standing::Fails(_) | Standing::Flaky(_) => bail!(
                        "{} still fails, but bug {id} is closed as fixed. If they are one bug, run `quiver bug reopen {id}` first",
                        survey.name(),
                        id = heir.id
                    ),
                }
            }
            for survey in &surveys {
                survey.store(&project)?;
                survey.tell();
            }
        }
        let mut writer = writer(&project)?;
        writer.duplicate(bug.id, original)?;
        commit(context, writer, bug.id, "Closed")
    }
}
