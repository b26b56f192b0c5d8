//! Taking a text out of the ledger's history, which is the one reason to rewrite its files.

use std::fs;
use std::path::Path;

use quiver_system::private::without;

use super::{Entries, store};
use crate::{Change, Error};

/// A file of the ledger that holds a text.
pub struct Redacted {
    /// From the project's folder.
    pub path: String,
    /// What is to take its place, if the text is among people's words or an engine's messages.
    pub text: Option<String>,
    /// Whether it is also where it cannot be removed, as in the name of a case or a release.
    pub remains: bool,
}

pub fn redact(project: &Path, secrets: &[String]) -> Result<Vec<Redacted>, Error> {
    let mut redacted = Vec::new();
    for file in store::files(project)? {
        let path = file.strip_prefix(project).unwrap_or(&file);
        let bytes = fs::read(&file).map_err(|cause| Error::Read { path: path.into(), cause })?;
        let mut entries = Entries::default();
        entries.parse(path, &bytes)?;
        let before = entries.to_text();
        let texts = entries.events.iter_mut().flat_map(|event| words_of(&mut event.change));
        texts.for_each(|text| *text = without(text, secrets));

        let events = entries.events.iter().filter_map(|event| serde_json::to_value(event).ok());
        let releases = entries.releases.iter().map(|release| release.version.as_str().into());
        let remains = events.chain(releases).any(|value| holds(&value, secrets));
        let text = Some(entries.to_text()).filter(|after| *after != before);
        if text.is_some() || remains {
            let path = path.to_string_lossy().replace('\\', "/");
            redacted.push(Redacted { path, text, remains });
        }
    }
    Ok(redacted)
}

fn words_of(change: &mut Change) -> Vec<&mut String> {
    match change {
        Change::Opened(said) | Change::Edited(said) | Change::Reported(said) => {
            let texts =
                [&mut said.title, &mut said.description, &mut said.reporter, &mut said.found_in];
            texts.into_iter().flatten().chain(said.labels.iter_mut().flatten()).collect()
        }
        Change::Closed(closing) | Change::Corrected(closing) => closing.note.iter_mut().collect(),
        Change::Reopened { note } => note.iter_mut().collect(),
        Change::Linked { failure, .. } => failure.iter_mut().map(|it| &mut it.detail).collect(),
        Change::Unlinked { .. } => Vec::new(),
    }
}

fn holds(value: &serde_json::Value, secrets: &[String]) -> bool {
    match value {
        serde_json::Value::String(text) => without(text, secrets) != *text,
        serde_json::Value::Array(items) => items.iter().any(|item| holds(item, secrets)),
        serde_json::Value::Object(members) => members.values().any(|it| holds(it, secrets)),
        _ => false,
    }
}
