//! The save as the state: what quiver adds to an observation that the engine does not give whole.

mod format;
mod ini;
#[cfg(test)]
mod tests;
mod xml;
mod yaml;

use std::ffi::OsString;
use std::path::Path;

pub use format::Format;
pub(crate) use format::from_toml;

use super::once::{Output, run_once};
use super::template::Template;
use super::{Answer, Stop};
use crate::json::{Json, Reader, pointer_segments};
use crate::play::Save;
use crate::{Engine, Error};

/// How a save becomes the state.
#[derive(Debug, Clone)]
pub struct SaveReader {
    pub format: Format,
    /// Prints the save in that format, if it is not in it already.
    pub dump: Vec<OsString>,
}

impl SaveReader {
    /// The error continues the engine's key.
    pub(crate) fn new(format: &str, dump: Vec<OsString>) -> Result<Self, String> {
        for word in dump.iter().map(|word| word.to_string_lossy()) {
            Template::new(&word).check().map_err(|problem| format!(".dump: {problem}"))?;
            if let Some(other) = Template::new(&word).names().find(|name| *name != "save") {
                return Err(format!(".dump is given only {{save}}. Remove {{{other}}}"));
            }
        }
        Ok(Self { format: format.parse().map_err(|problem| format!(".state: {problem}"))?, dump })
    }

    /// `reader` has the last state, whose unchanged parts the new one may share.
    pub(super) fn read(&self, engine: &Engine, save: &Save, reader: &mut Reader) -> Answer<Json> {
        let dumped = if self.dump.is_empty() { None } else { Some(self.dumped(engine, save)?) };
        self.format.parse(dumped.as_deref().unwrap_or(save), reader).map_err(|problem| {
            let (what, format) =
                (if dumped.is_some() { "dump of the save" } else { "save" }, self.format);
            unreadable(engine, save, &format!("the {what} cannot be read as {format}: {problem}"))
        })
    }

    fn dumped(&self, engine: &Engine, save: &Save) -> Answer<Vec<u8>> {
        let folder = engine.temporary_folder()?;
        let path = folder.path().join(save.file_name());
        std::fs::write(&path, save).map_err(Error::io("write", &path))?;
        let file = path.to_string_lossy();
        let words = self.dump.iter().map(|word| {
            Template::new(&word.to_string_lossy()).fill(|_| Ok(file.to_string())).map(Into::into)
        });
        let words: Vec<OsString> = words.collect::<Answer<_>>()?;
        let mut output = Output::default();
        let how = match run_once(engine, &words, &path, engine.step_timeout, &mut output) {
            Ok(status) if status.success() => return Ok(output.printed),
            Ok(status) => format!("ended ({status})"),
            Err(Stop::Crashed(how)) => how,
            Err(Stop::TimedOut(how)) => return Err(Stop::TimedOut(format!("the dump {how}"))),
            Err(stop) => return Err(stop),
        };
        let errors = String::from_utf8_lossy(&output.errors).replace(&*file, &save.file_name());
        let last_line = errors.trim_end().lines().last().map(|line| format!(": {line}"));
        Err(unreadable(engine, save, &format!("the dump {how}{}", last_line.unwrap_or_default())))
    }
}

/// Keeps the save, which may be nowhere else, so that a person can look at it.
fn unreadable(engine: &Engine, save: &Save, problem: &str) -> Stop {
    let digest = xxhash_rust::xxh3::xxh3_64(save) as u32;
    let name = format!("{digest:08x}-{}", save.file_name());
    let kept = crate::files::scratch_folder(&engine.folder, "unreadable").and_then(|folder| {
        let path = folder.join(&name);
        std::fs::write(&path, save).map_err(Error::io("write", Path::new(&path)))
    });
    let scratch = crate::files::SCRATCH_FOLDER;
    kept.map_or_else(Stop::Abort, |()| {
        Stop::Crashed(format!("{problem}\nThe save is kept as {scratch}/unreadable/{name}"))
    })
}

/// A path into the state, from which another member of the observation is taken.
#[derive(Debug, Clone)]
pub struct Pointer {
    member: &'static str,
    path: String,
}

impl Pointer {
    /// The error continues the engine's key.
    pub(crate) fn new(member: &'static str, path: String) -> Result<Self, String> {
        if path.starts_with("/state/") {
            return Ok(Self { member, path });
        }
        Err(format!(".{member} must be a path into the state, such as \"/state/game/{member}\""))
    }

    /// Gives the reply its member. A game may leave a phase out later on, but a path that names
    /// none at the start is a mistake.
    pub(super) fn apply(&self, reply: &mut Json, is_start: bool) -> Answer<()> {
        let Self { member, path } = self;
        let found = value_at(reply, path);
        if found.is_none() && is_start && *member == "phase" {
            return Err(Stop::Crashed(format!(
                "the state has no {path}. Correct `phase` in quiver.toml"
            )));
        }
        let is_set = |value: &&Json| {
            !matches!(value, Json::Null | Json::Bool(false)) && value.as_str() != Some("")
        };
        let value = found.filter(is_set).map(|value| match (*member, value) {
            ("result", _) | (_, Json::Array(_)) => value.clone(),
            ("to_act", _) => Json::array([value.clone()]),
            _ => value.label().as_str().into(),
        });
        if let Json::Object(members) = reply {
            members.edit([(*member, value)]);
        }
        Ok(())
    }
}

pub(super) fn value_at<'a>(root: &'a Json, pointer: &str) -> Option<&'a Json> {
    pointer_segments(pointer)?.iter().try_fold(root, |value, segment| match value {
        Json::Array(items) => items.get(segment.parse::<usize>().ok()?),
        _ => value.get(segment),
    })
}
