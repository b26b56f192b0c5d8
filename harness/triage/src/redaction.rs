//! Removes texts for good from the ledger and from the cases, in one rewrite.

use anyhow::{Result, ensure};
use quiver_replay::corpus::{self, Case};
use quiver_replay::play::Start;
use quiver_replay::rewrite::{self, Mode, NewCase, Rewrite};
use quiver_replay::{Error, Play, Project};
use quiver_system::private::without;
use serde::Serialize;

use crate::filing::{ATTACHMENTS, reworded};
use crate::{Known, ledger_writer};

#[derive(Default, Serialize)]
pub struct Redaction {
    /// Those outside the corpus, from the project's folder.
    pub files: Vec<String>,
    pub cases: Vec<String>,
    /// The files and cases that may still hold a text, because it is part of a game or of a name.
    pub remaining: Vec<String>,
}

pub fn redact(project: &Project, secrets: &[String], dry_run: bool) -> Result<Redaction> {
    ensure!(secrets.iter().all(|text| !text.trim().is_empty()), "the text to remove is empty");
    let _lock = (!dry_run).then(|| ledger_writer(project)).transpose()?;
    let known = Known::read(project)?;
    // The rewrite's name is written to disk, and so must not quote the command.
    let mode = if dry_run { Mode::DryRun } else { Mode::Final };
    let rewrite = Rewrite::new(project, &known.bugs, "removing a text", mode);
    let mut done = Redaction::default();
    let clean = |text: &str| without(text, secrets);

    for file in quiver_tracker::redact(&project.root, secrets)? {
        done.remaining.extend(file.remains.then(|| file.path.clone()));
        if let Some(text) = file.text {
            rewrite.write(&file.path, Some(text.into_bytes()))?;
            done.files.push(file.path);
        }
    }
    for entry in std::fs::read_dir(project.root.join(ATTACHMENTS)).into_iter().flatten() {
        let entry = entry?;
        let path = format!("{ATTACHMENTS}/{}", entry.file_name().to_string_lossy());
        let old = Play::read_file(&entry.path())?.play;
        let new = reworded(&old, &clean);
        done.remaining.extend(holds(&new, secrets).then(|| path.clone()));
        if new != old {
            rewrite.write(&path, Some(new.to_text().into_bytes()))?;
            done.files.push(path);
        }
    }
    for file in corpus::list(project)? {
        let Ok((case, _)) = file.load_edited() else {
            done.remaining.push(file.name);
            continue;
        };
        let mut new = NewCase { play: reworded(&case.play, &clean), ..NewCase::same_as(&case) };
        let old_links = known.bugs.of(&file.name);
        new.link = old_links.to_vec();
        let failures = new.link.iter_mut().filter_map(|link| link.failure.as_mut());
        failures.filter_map(|it| it.message.as_mut()).for_each(|text| *text = clean(text));

        if holds(&new.play, secrets) || !old_links.is_empty() && observes(&case, secrets)? {
            done.remaining.push(file.name.clone());
        }
        if new.play != case.play || new.link != old_links {
            rewrite.replace(&case, new)?.map_err(Error::from)?;
            done.cases.push(file.name);
        }
    }
    rewrite.commit()?;
    if !dry_run {
        // What an earlier command replaced has the text too.
        rewrite::forget(project)?;
    }
    Ok(done)
}

fn holds(play: &Play, secrets: &[String]) -> bool {
    let save = match &play.start {
        Start::Save(bytes) => String::from_utf8_lossy(bytes),
        Start::Setup { .. } => "".into(),
    };
    is_in(&save, secrets) || is_in(&play.to_text_beside(""), secrets)
}

/// A packed save hides the text, though the game's state shows it.
fn observes(case: &Case, secrets: &[String]) -> Result<bool> {
    let mut cursor = case.expected.cursor();
    for step in 0..case.expected.steps() {
        if is_in(&cursor.seek(step)?.canonical(), secrets) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// As it is, or as JSON spells it.
fn is_in(text: &str, secrets: &[String]) -> bool {
    let quoted = secrets.iter().map(|secret| serde_json::Value::from(secret.as_str()).to_string());
    let escaped: Vec<_> = quoted.map(|quoted| quoted[1..quoted.len() - 1].to_owned()).collect();
    without(&without(text, secrets), &escaped) != text
}
