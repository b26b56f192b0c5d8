//! Takes the last rewrite back.

use std::collections::BTreeSet;

use super::Mode;
use super::transaction::{FileChange, LAST, Manifest, Stage, content, lock};
use crate::{Project, Result};

#[derive(Debug, serde::Serialize)]
pub struct Restored {
    /// What was taken back.
    pub rewrite: String,
    /// The cases that are as they were.
    pub restored: BTreeSet<String>,
    /// Whether the ledger's part was taken back too.
    pub ledger: bool,
    /// The files that have been changed since. Their cases are left as they are.
    pub changed_since: Vec<String>,
}

/// Gives nothing if there is no rewrite to take back.
pub fn restore(project: &Project, dry_run: bool) -> Result<Option<Restored>> {
    let _lock = lock(project)?;
    let Some(mut last) = Manifest::read(project, LAST)? else { return Ok(None) };
    let (mut changed, mut waiting) = (Vec::new(), Vec::new());
    for file in &last.files {
        let is_kept = || {
            Ok::<_, crate::Error>(
                file.old.is_none() || last.replaced_bytes(project, file)?.is_some(),
            )
        };
        match content(project, &file.path)? {
            now if now == file.old => {}
            now if now == file.new && is_kept()? => waiting.push(file),
            _ => changed.push(file),
        }
    }
    // Cases and ledger change together, so with a ledger's file it is all or nothing.
    let has_ledger = last.files.iter().any(|file| file.case.is_empty());
    waiting.retain(|file| changed.iter().all(|other| other.case != file.case && !has_ledger));

    let stage = Stage::new(project, if dry_run { Mode::DryRun } else { Mode::Final });
    let mut files = Vec::new();
    for file in &waiting {
        let mut one = stage.note(std::slice::from_ref(&file.path))?;
        let bytes = last.replaced_bytes(project, file)?;
        stage.put(&file.case, vec![(file.path.clone(), bytes)], &mut one)?;
        files.extend(one);
    }
    let what = format!("taking back {}", last.what);
    stage.commit(Manifest { what, files, ..Manifest::default() })?;
    let cases = waiting.iter().map(|file| file.case.clone());
    let restored = Restored {
        rewrite: last.what.clone(),
        restored: cases.filter(|case| !case.is_empty()).collect(),
        ledger: has_ledger && !waiting.is_empty(),
        changed_since: changed.iter().map(|file| file.path.clone()).collect(),
    };
    // What could not be put back is kept, for when the later change has been undone.
    last.files.retain(|file| !restored.restored.contains(&file.case));
    match restored.changed_since.is_empty() {
        _ if dry_run => {}
        true => Manifest::forget(project, LAST)?,
        false => last.write(project, LAST)?,
    }
    Ok(Some(restored))
}

/// Drops the replaced files that [`restore`] would put back.
pub fn forget(project: &Project) -> Result<()> {
    let _lock = lock(project)?;
    Manifest::forget(project, LAST)
}

pub(super) fn is_last(project: &Project, what: &str) -> Result<bool> {
    let Some(last) = Manifest::read(project, LAST)?.filter(|last| last.what == what) else {
        return Ok(false);
    };
    let is_as_left =
        |file: &FileChange| content(project, &file.path).is_ok_and(|it| it == file.new);
    Ok(last.files.iter().all(is_as_left))
}
