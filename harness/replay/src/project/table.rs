//! An engine's table in `quiver.toml`, and the checks on its keys.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{Builtins, Engine};
use crate::Json;
use crate::compare::{Rules, RulesTable};
use crate::condition::Declared;
use crate::engine::checks::{Allow, LogPatterns, Notebook};
use crate::engine::{Batch, Build, Pointer, SaveReader, from_toml};
use crate::play::ending_of;
use crate::private::Private;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EngineTable {
    command: Option<Vec<String>>,
    command_windows: Option<Vec<String>>,
    builtin: Option<String>,
    batch: Option<Vec<String>>,
    batch_windows: Option<Vec<String>>,
    script: Option<String>,
    result_file: Option<String>,
    refused_on_log: Option<String>,
    build: Option<Vec<String>>,
    build_windows: Option<Vec<String>>,
    state: Option<String>,
    dump: Option<Vec<String>>,
    dump_windows: Option<Vec<String>>,
    phase: Option<String>,
    #[serde(default)]
    phases: Vec<String>,
    to_act: Option<String>,
    result: Option<String>,
    #[serde(default)]
    decisions: Vec<toml::Value>,
    save_ending: Option<String>,
    setups: Option<Vec<toml::Value>>,
    start_timeout: Option<f64>,
    step_timeout: Option<f64>,
    fresh_process: Option<bool>,
    send_ahead: Option<bool>,
    #[serde(default)]
    private: Vec<String>,
    #[serde(default)]
    skip_audits: Vec<String>,
    #[serde(default)]
    fail_on_log: Vec<String>,
    #[serde(default)]
    allow: Allow,
    #[serde(default)]
    compare: RulesTable,
    #[serde(default)]
    invariants: BTreeMap<String, String>,
    #[serde(default)]
    marks: BTreeMap<String, String>,
}

impl EngineTable {
    /// The error continues the engine's key: `.step_timeout must be…`.
    pub fn check(self, name: &str, root: &Path, builtins: &Builtins) -> Result<Engine, String> {
        if !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            || name.trim_matches('.') != name
            || name.is_empty()
        {
            return Err(": the name is also a folder's. Use letters, digits, - and _".into());
        }
        let setups = self.setups.as_deref().map(|setups| values("setups", setups));
        let setups: Vec<Json> = setups.unwrap_or_else(|| Ok(vec![Json::object([])]))?;
        if setups.is_empty() {
            return Err(".setups is empty. Name at least one, or leave the key out".into());
        }
        let (command, batch) = (self.command(builtins)?, self.batch()?);
        let start_timeout = self.start_timeout.unwrap_or(60.0);
        // Each step of a batch game is a launch and a load.
        let step_timeout =
            self.step_timeout.unwrap_or(if batch.is_some() { start_timeout } else { 10.0 });
        Ok(Engine {
            name: name.to_owned(),
            command,
            batch,
            build: Build::new(words(for_this_system(&self.build, &self.build_windows))),
            state: self.state()?,
            pointers: self.pointers()?,
            decisions: values("decisions", &self.decisions)?,
            save_ending: self.save_ending()?,
            phases: self.phases,
            builtin: self.builtin,
            folder: root.to_owned(),
            setups,
            start_timeout: seconds("start_timeout", start_timeout)?,
            step_timeout: seconds("step_timeout", step_timeout)?,
            fresh_process: self.fresh_process.unwrap_or(false),
            // A line of the log belongs to a step only if the next has not begun.
            send_ahead: self.send_ahead.unwrap_or(true) && self.fail_on_log.is_empty(),
            fail_on_log: LogPatterns::new(&self.fail_on_log)
                .map_err(|problem| format!(".fail_on_log: {problem}"))?,
            allow: self.allow,
            notebook: Notebook::default(),
            private: Private::new(&self.private)
                .map_err(|problem| format!(".private: {problem}"))?,
            skip_audits: (self.skip_audits.iter())
                .map(|name| name.parse().map_err(|problem| format!(".skip_audits: {problem}")))
                .collect::<Result<_, _>>()?,
            audit: builtins.audit,
            rules: Rules::new(self.compare).map_err(|problem| format!(".compare.{problem}"))?,
            declared: Declared::new(self.invariants, self.marks)
                .map_err(|problem| format!(".{problem}"))?,
        })
    }

    fn command(&self, builtins: &Builtins) -> Result<Vec<OsString>, String> {
        let command = for_this_system(&self.command, &self.command_windows);
        let batch = for_this_system(&self.batch, &self.batch_windows);
        if command.is_some() && batch.is_some() {
            return Err(" has both command and batch. Keep one".into());
        }
        match (command.or(batch), self.builtin.as_deref()) {
            (command @ Some([_, ..]), None) => Ok(words(command)),
            (None, Some(name)) if builtins.names.contains(&name) => {
                Ok(builtins.launcher.iter().cloned().chain([name.into()]).collect())
            }
            (None, Some(name)) => Err(format!(
                ".builtin: there is no {name:?}. Choose from {}",
                builtins.names.join(", ")
            )),
            (Some(_), Some(_)) => Err(" has both command and builtin. Keep one".into()),
            _ => Err(" needs a command, such as command = [\"python3\", \"adapter.py\"]".into()),
        }
    }

    fn batch(&self) -> Result<Option<Batch>, String> {
        let Self { script, result_file, refused_on_log, .. } = self;
        let Some(command) = for_this_system(&self.batch, &self.batch_windows) else {
            let keys = [
                ("script", script),
                ("result_file", result_file),
                ("refused_on_log", refused_on_log),
            ];
            return match keys.iter().find(|(_, value)| value.is_some()) {
                Some((key, _)) => Err(format!(".{key} is only for a batch game. Remove it")),
                None => Ok(None),
            };
        };
        Batch::new(command, script.clone(), result_file.as_deref(), refused_on_log.as_deref())
            .map(Some)
    }

    fn state(&self) -> Result<Option<SaveReader>, String> {
        let dump = words(for_this_system(&self.dump, &self.dump_windows));
        let Some(format) = &self.state else {
            let needs = |key| {
                Err(format!(
                    ".{key} needs `state`, the format in which the save is read, such as state = \"json\""
                ))
            };
            return match for_this_system(&self.batch, &self.batch_windows) {
                Some(_) => needs("batch"),
                None if !dump.is_empty() => needs("dump"),
                None => Ok(None),
            };
        };
        SaveReader::new(format, dump).map(Some)
    }

    fn pointers(&self) -> Result<Vec<Pointer>, String> {
        let keys = [("phase", &self.phase), ("to_act", &self.to_act), ("result", &self.result)];
        keys.into_iter().filter_map(|(key, path)| Some(Pointer::new(key, path.clone()?))).collect()
    }

    fn save_ending(&self) -> Result<Option<Arc<str>>, String> {
        match self.save_ending.as_deref() {
            Some(ending) if ending_of(ending) != Some(ending) => {
                Err(".save_ending must be a file's ending, such as \".sav\"".into())
            }
            ending => Ok(ending.map(Arc::from)),
        }
    }
}

fn seconds(key: &str, value: f64) -> Result<Duration, String> {
    const LONGEST: f64 = 1e6;
    if value > 0.0 && value <= LONGEST {
        return Ok(Duration::from_secs_f64(value));
    }
    Err(format!(".{key} must be a number of seconds above 0 and at most {LONGEST}"))
}

fn values(key: &str, values: &[toml::Value]) -> Result<Vec<Json>, String> {
    values.iter().map(from_toml).collect::<Result<_, _>>().map_err(|it| format!(".{key}: {it}"))
}

fn for_this_system<'a>(
    usual: &'a Option<Vec<String>>,
    on_windows: &'a Option<Vec<String>>,
) -> Option<&'a [String]> {
    on_windows.as_deref().filter(|_| cfg!(windows)).or(usual.as_deref())
}

fn words(command: Option<&[String]>) -> Vec<OsString> {
    command.unwrap_or_default().iter().map(OsString::from).collect()
}
