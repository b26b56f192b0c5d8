//! What the commands that change cases share: the rewrite, and the account of it.

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::pool::{Jobs, Sessions};
use quiver_replay::rewrite::{Changed, Fate, Mode, Proposal, Rewrite};
use quiver_replay::words::shell_word;
use quiver_triage::Known;
use serde::Serialize;

use crate::output::Exit;
use crate::terminal::{Declined, Progress, Screen};

/// A rewrite that goes by the name of the command being run.
pub fn begin(project: &Project, known: &Known, dry_run: bool) -> Rewrite {
    let words = std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy()));
    named(project, known, &words.collect::<Vec<_>>().join(" "), dry_run)
}

pub fn named(project: &Project, known: &Known, arguments: &str, dry_run: bool) -> Rewrite {
    let mode = if dry_run { Mode::DryRun } else { Mode::Restorable };
    Rewrite::new(project, &known.bugs, format!("`quiver {arguments}`"), mode)
}

/// The cases that a command did not change.
#[derive(Serialize, Default)]
pub struct Left {
    pub unchanged: usize,
    pub declined: Vec<Declined>,
}

/// A case that is staged, by its old name, with what the command says of it.
pub struct Staged<T> {
    pub case: String,
    pub changed: Changed,
    pub said: T,
}

/// Stages what `propose` makes of each case, under a progress bar.
pub fn each<T: Send>(
    rewrite: &Rewrite,
    (doing, jobs): (&'static str, Jobs),
    files: Vec<CaseFile>,
    propose: impl Fn(&mut Sessions, &Case) -> quiver_replay::Result<Proposal<T>> + Sync,
) -> Result<(Vec<Staged<T>>, Left)> {
    let progress = Progress::new(doing, files.len());
    let fates = rewrite.each(jobs, &files, |sessions, case| {
        progress.advance();
        propose(sessions, case)
    })?;
    let (mut staged, mut left) = (Vec::new(), Left::default());
    for (CaseFile { name: case, .. }, fate) in files.into_iter().zip(fates) {
        match fate {
            Fate::Unchanged => left.unchanged += 1,
            Fate::Declined(problem) => left.declined.push(Declined::new(case, &problem)),
            Fate::Changed(changed, said) => staged.push(Staged { case, changed, said }),
        }
    }
    Ok((staged, left))
}

impl Left {
    pub fn show(&self, screen: &mut Screen) {
        Declined::show_all(&self.declined, "Left alone", screen);
    }

    pub fn exit(&self, changed: usize) -> Exit {
        match self.declined.len() {
            0 if changed + self.unchanged == 0 => Exit::Nothing,
            declined => Exit::failed_if(declined > 0),
        }
    }
}

/// One case, and what was done to it.
#[derive(Serialize)]
pub struct Note {
    pub case: String,
    pub change: String,
}

impl Note {
    pub fn show_all(notes: &[Self], screen: &mut Screen) {
        notes.iter().for_each(|note| screen.line(format_args!("  {}: {}", note.case, note.change)));
    }
}
