//! A batch game: a program that is run once for each decision, from one save to the next.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use globset::{Glob, GlobMatcher};
use regex::Regex;
use walkdir::WalkDir;

use super::log::Log;
use super::once::{Output, run_once};
use super::state::value_at;
use super::template::Template;
use super::{Answer, Stop};
use crate::play::Save;
use crate::random::Random;
use crate::{Engine, Error, Json, files, limits};

/// How a batch game is played. Its program and arguments are the engine's `command`.
#[derive(Debug, Clone)]
pub struct Batch {
    script: String,
    result_file: Option<GlobMatcher>,
    refused_on_log: Option<Regex>,
    takes_seed: bool,
}

impl Batch {
    /// The error continues the engine's key.
    pub(crate) fn new(
        command: &[String],
        script: Option<String>,
        result_file: Option<&str>,
        refused_on_log: Option<&str>,
    ) -> Result<Self, String> {
        let script = script.unwrap_or_else(|| "{decision}\n".into());
        let words = command.iter().map(|word| ("batch", Template::new(word)));
        let templates: Vec<_> = words.chain([("script", Template::new(&script))]).collect();
        for (key, template) in &templates {
            template.check().map_err(|problem| format!(".{key}: {problem}"))?;
        }
        let uses = |name| templates.iter().any(|(_, it)| it.names().any(|used| used == name));
        if !uses("save") {
            return Err(".batch is never given the save. Put {save} in it or in `script`".into());
        }
        if !(uses("out") || uses("dir") && result_file.is_some()) {
            return Err(".batch is not told where to write the next save. Put {out} in it or in `script`, or else {dir} with `result_file`".into());
        }
        let glob = result_file.map(Glob::new).transpose();
        let regex = refused_on_log.map(Regex::new).transpose();
        Ok(Self {
            takes_seed: uses("seed"),
            result_file: glob
                .map_err(|it| format!(".result_file: {it}"))?
                .map(|it| it.compile_matcher()),
            refused_on_log: regex.map_err(|error| format!(".refused_on_log: {error}"))?,
            script,
        })
    }

    /// The save that a setup names.
    pub(super) fn first_save(engine: &Engine, setup: &Json, seed: i128) -> Answer<Save> {
        let Some(name) = setup.as_str() else {
            return Err(Stop::Refused(
                "a batch game starts from a save. Name one in quiver.toml, as in setups = [\"saves/first.sav\"]".into(),
            ));
        };
        let bytes = files::read_as_is(&engine.folder.join(name), limits::FILE_BYTES);
        let bytes =
            bytes.map_err(|it| Stop::Refused(it.relative_to(&engine.folder).to_string()))?;
        Ok(Save { seed: Some(seed), ..Save::named(bytes, name) })
    }

    /// Runs the game from `save`, whose state is `state`, and gives the next save.
    pub(super) fn play(
        &self,
        engine: &Engine,
        (save, state): (&Save, &Json),
        decision: &Json,
        log: &mut Log,
    ) -> Answer<Save> {
        let folder = engine.temporary_folder()?;
        let launch = Launch::new(folder.path(), (save, state), decision);
        let words = launch.prepare(&engine.command, &self.script)?;
        let mut output = Output::default();
        let ended = run_once(engine, &words, &launch.script(), engine.step_timeout, &mut output);
        // The folder's name is new each time, and would make one failure look like many.
        let own_folder = format!("{}{}", launch.folder.display(), std::path::MAIN_SEPARATOR);
        let streams = [output.printed, output.errors]
            .map(|bytes| String::from_utf8_lossy(&bytes).replace(&own_folder, ""));
        for stream in streams.iter().filter(|stream| !stream.is_empty()) {
            log.push(stream.trim_end().as_bytes());
            log.push(b"\n");
        }
        let status = ended.map_err(|stop| match stop {
            Stop::Crashed(how) => Stop::Crashed(format!("the game {how}")),
            Stop::TimedOut(how) => Stop::TimedOut(format!("the game {how}")),
            stop => stop,
        })?;
        let mut lines = streams.iter().flat_map(|stream| stream.lines());
        let refusal =
            self.refused_on_log.as_ref().and_then(|it| lines.find(|line| it.is_match(line)));
        if let Some(line) = refusal.filter(|_| !was_killed(status)) {
            return Err(Stop::Refused(line.trim().to_owned()));
        }
        if !status.success() {
            let words = log.last_words().map(|words| format!(": {words}")).unwrap_or_default();
            return Err(Stop::Crashed(format!("the game ended ({status}){words}")));
        }
        // Each launch has its own seed, or the same dice would fall at every decision.
        let seed = self.takes_seed.then(|| Random::new(launch.seed() as u64, 0).engine_seed());
        Ok(Save { seed, ..self.result(&launch)? })
    }

    /// Writes the files for one decision into `folder`, for a person to run the game on. Gives the
    /// command, and the file that is its standard input.
    pub(super) fn set_up(
        &self,
        engine: &Engine,
        folder: &Path,
        position: (&Save, &Json),
        decision: &Json,
    ) -> Answer<(Vec<OsString>, PathBuf)> {
        let launch = Launch::new(folder, position, decision);
        Ok((launch.prepare(&engine.command, &self.script)?, launch.script()))
    }

    fn result(&self, launch: &Launch) -> Answer<Save> {
        let crashed = |problem: &str| Stop::Crashed(format!("the game {problem}"));
        let files = WalkDir::new(launch.dir()).sort_by_file_name().into_iter().flatten();
        let written: Vec<String> = (files.filter(|entry| entry.path().is_file()))
            .filter_map(|entry| {
                Some(entry.path().strip_prefix(launch.dir()).ok()?.display().to_string())
            })
            .collect();
        let is_result = |name: &&String| match &self.result_file {
            Some(pattern) => pattern.is_match(name),
            None => **name == launch.save.file_name(),
        };
        let name = match written.iter().filter(is_result).collect::<Vec<_>>()[..] {
            [name] => name,
            [] if written.is_empty() => return Err(crashed("wrote no save")),
            [] => {
                return Err(crashed(&format!(
                    "wrote no save, only {}. If that is it, name it with `result_file` in quiver.toml",
                    written.join(", ")
                )));
            }
            [one, other, ..] => {
                return Err(crashed(&format!(
                    "wrote both {one} and {other}. Make `result_file` in quiver.toml match only one"
                )));
            }
        };
        let bytes = files::read_as_is(&launch.dir().join(name), limits::FILE_BYTES);
        let unread = |error: Error| crashed(&format!("wrote {}", error.relative_to(&launch.dir())));
        Ok(Save::named(bytes.map_err(unread)?, name))
    }
}

impl Engine {
    /// Whether a seed beside a save can reach the game.
    pub fn takes_seed(&self) -> bool {
        self.batch.as_ref().is_none_or(|batch| batch.takes_seed)
    }
}

/// A game may refuse with a failing exit code, but a crash is never a refusal.
fn was_killed(status: ExitStatus) -> bool {
    // A shell gives 128 and more for a signal, and Windows a negative code for an exception.
    status.code().is_none_or(|code| code < 0 || (129..160).contains(&code))
}

/// The files and values of one run of the game.
struct Launch<'a> {
    folder: &'a Path,
    save: &'a Save,
    /// What `{/state/…}` and `{/decision/…}` point into.
    values: Json,
    port: OnceCell<std::io::Result<u16>>,
}

impl<'a> Launch<'a> {
    fn new(folder: &'a Path, (save, state): (&'a Save, &Json), decision: &Json) -> Self {
        let values = Json::object([("state", state.clone()), ("decision", decision.clone())]);
        Self { folder, save, values, port: OnceCell::new() }
    }

    /// Writes the files, and gives the command.
    fn prepare(&self, command: &[OsString], script: &str) -> Answer<Vec<OsString>> {
        let fill = |text: &str| Template::new(text).fill(|name| self.value(name));
        let write = |path: PathBuf, bytes: &[u8]| {
            std::fs::write(&path, bytes).map_err(Error::io("write", &path))
        };
        std::fs::create_dir(self.dir()).map_err(Error::io("write in", self.folder))?;
        write(self.folder.join(self.save.file_name()), self.save)?;
        write(self.script(), fill(script)?.as_bytes())?;
        command.iter().map(|word| fill(&word.to_string_lossy()).map(Into::into)).collect()
    }

    fn value(&self, name: &str) -> Answer<String> {
        let path = |path: PathBuf| path.to_string_lossy().into_owned();
        Ok(match name {
            "save" => path(self.folder.join(self.save.file_name())),
            "out" => path(self.dir().join(self.save.file_name())),
            "dir" => path(self.dir()),
            "script" => path(self.script()),
            "seed" => self.seed().to_string(),
            "port" => match self.port.get_or_init(free_port) {
                Ok(port) => port.to_string(),
                Err(error) => return Err(Error::Usage(format!("no port is free: {error}")).into()),
            },
            "decision" => self.values.get(name).map(Json::label).unwrap_or_default(),
            pointer => value_at(&self.values, pointer).map(Json::label).ok_or_else(|| {
                Stop::Crashed(format!("{{{pointer}}} in quiver.toml names nothing here"))
            })?,
        })
    }

    fn seed(&self) -> i128 {
        self.save.seed.unwrap_or(1)
    }

    fn dir(&self) -> PathBuf {
        self.folder.join("out")
    }

    fn script(&self) -> PathBuf {
        self.folder.join("script.txt")
    }
}

fn free_port() -> std::io::Result<u16> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port())
}
