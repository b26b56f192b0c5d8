//! A project: its folder and its `quiver.toml`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use crate::audit::{Audited, Check};
use crate::checks::{Allow, LogPatterns, Tally};
use crate::compare::{Rules, RulesTable};
use crate::condition::Declared;
use crate::private::Private;
use crate::{Error, Json, Play, Result, files, limits};

pub const CONFIG_FILE: &str = "quiver.toml";
pub const CORPUS_FOLDER: &str = "saved-games";
pub const SCRATCH_FOLDER: &str = ".quiver";

#[derive(Debug, Clone)]
pub struct Project {
    pub root: PathBuf,
    pub engines: BTreeMap<String, Arc<Engine>>,
}

/// How to run one engine and compare what it says.
#[derive(Debug, Clone)]
pub struct Engine {
    pub name: String,
    pub command: Vec<OsString>,
    /// The bundled engine that `command` runs, if it is one.
    pub builtin: Option<String>,
    /// Where it runs: the project's folder.
    pub folder: PathBuf,
    pub setups: Vec<Json>,
    pub start_timeout: Duration,
    pub step_timeout: Duration,
    pub fresh_process: bool,
    pub send_ahead: bool,
    pub rules: Rules,
    pub private: Private,
    /// The audits that the game breaks by design.
    pub skip_audits: Vec<Check>,
    pub audit: Audit,
    pub declared: Declared,
    pub fail_on_log: LogPatterns,
    /// The checks that may read nothing.
    pub allow: Allow,
    pub tally: Tally,
}

/// Puts a play through an audit, in fresh processes.
pub type Audit = fn(&Arc<Engine>, Check, &Play) -> Result<Audited>;

/// What the program brings to a project. It has no default, so that no case can go unaudited.
#[derive(Debug, Clone)]
pub struct Builtins {
    pub audit: Audit,
    /// The engines that `builtin` may name. One is launched as `launcher` followed by its name.
    pub names: Vec<&'static str>,
    pub launcher: Vec<OsString>,
}

impl Builtins {
    pub fn without_engines(audit: Audit) -> Self {
        Self { audit, names: Vec::new(), launcher: Vec::new() }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    #[serde(default)]
    engines: BTreeMap<String, EngineTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EngineTable {
    command: Option<Vec<String>>,
    command_windows: Option<Vec<String>>,
    builtin: Option<String>,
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

impl Project {
    /// The nearest folder with a `quiver.toml`, from `folder` upwards.
    pub fn find_root(folder: &Path) -> Result<PathBuf> {
        let root = folder.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file());
        root.map(Path::to_owned).ok_or_else(|| {
            Error::Usage(format!(
                "there is no {CONFIG_FILE} in {} or above it. Run `quiver init`, or name the project with -C",
                folder.display()
            ))
        })
    }

    pub fn open(root: &Path, builtins: &Builtins) -> Result<Self> {
        let bad = |line, problem| Error::bad_file(Path::new(CONFIG_FILE), line, problem);
        let bytes = files::plain_text(&files::read(&root.join(CONFIG_FILE), limits::FILE_BYTES)?);
        let text = String::from_utf8(bytes)
            .map_err(|_| bad(None, "is not UTF-8. Save it as UTF-8".into()))?;
        let file: ConfigFile = toml::from_str(&text).map_err(|error| {
            let line = error.span().map(|span| text[..span.start].matches('\n').count() + 1);
            let source = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            bad(line, format!("{}. Correct this line: {}", error.message(), source.trim()))
        })?;
        let mut engines = BTreeMap::new();
        for (name, table) in file.engines {
            let engine = table.check(&name, root, builtins);
            let engine = engine.map_err(|problem| bad(None, format!("engines.{name}{problem}")))?;
            engines.insert(name, Arc::new(engine));
        }
        Ok(Self { root: root.to_owned(), engines })
    }

    pub fn corpus_folder(&self) -> PathBuf {
        self.root.join(CORPUS_FOLDER)
    }

    /// Makes a folder under `.quiver/`, which git ignores. `""` is `.quiver/` itself.
    pub fn scratch_folder(&self, name: &str) -> Result<PathBuf> {
        let scratch = self.root.join(SCRATCH_FOLDER);
        let (folder, ignore) = (scratch.join(name), scratch.join(".gitignore"));
        std::fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
        if !ignore.exists() {
            std::fs::write(&ignore, "*\n").map_err(Error::io("write", &ignore))?;
        }
        Ok(folder)
    }

    /// A path as output gives it: from the project's folder, with `/` on every system.
    pub fn relative(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.root).unwrap_or(path);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn engine(&self, name: &str) -> Result<&Arc<Engine>> {
        self.engines.get(name).ok_or_else(|| {
            let known: Vec<_> = self.engines.keys().map(String::as_str).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            Error::Usage(format!(
                "{CONFIG_FILE} has no engine {name:?} (it has: {known}). Correct the name, or add [engines.{name}]"
            ))
        })
    }
}

impl EngineTable {
    /// The error continues the engine's key: `.step_timeout must be…`.
    fn check(self, name: &str, root: &Path, builtins: &Builtins) -> Result<Engine, String> {
        if !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            || name.trim_matches('.') != name
            || name.is_empty()
        {
            return Err(": the name is also a folder's. Use letters, digits, - and _".into());
        }
        let setups = self.setups.as_deref().map(|setups| setups.iter().map(setup).collect());
        let setups: Vec<Json> = setups.unwrap_or_else(|| Ok(vec![Json::object([])]))?;
        if setups.is_empty() {
            return Err(".setups is empty. Name at least one, or leave the key out".into());
        }
        Ok(Engine {
            name: name.to_owned(),
            command: self.command(builtins)?,
            builtin: self.builtin,
            folder: root.to_owned(),
            setups,
            start_timeout: seconds("start_timeout", self.start_timeout.unwrap_or(60.0))?,
            step_timeout: seconds("step_timeout", self.step_timeout.unwrap_or(10.0))?,
            fresh_process: self.fresh_process.unwrap_or(false),
            // A line of the log belongs to a step only if the next has not begun.
            send_ahead: self.send_ahead.unwrap_or(true) && self.fail_on_log.is_empty(),
            fail_on_log: LogPatterns::new(&self.fail_on_log)
                .map_err(|problem| format!(".fail_on_log: {problem}"))?,
            allow: self.allow,
            tally: Tally::default(),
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
        let command =
            self.command_windows.as_ref().filter(|_| cfg!(windows)).or(self.command.as_ref());
        match (command, self.builtin.as_deref()) {
            (Some(command), None) if !command.is_empty() => {
                Ok(command.iter().map(OsString::from).collect())
            }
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
}

fn seconds(key: &str, value: f64) -> Result<Duration, String> {
    const LONGEST: f64 = 1e6;
    if value > 0.0 && value <= LONGEST {
        return Ok(Duration::from_secs_f64(value));
    }
    Err(format!(".{key} must be a number of seconds above 0 and at most {LONGEST}"))
}

fn setup(value: &toml::Value) -> Result<Json, String> {
    use toml::Value;
    Ok(match value {
        Value::String(text) => text.as_str().into(),
        Value::Integer(number) => Json::Int(*number),
        Value::Float(number) => format!("{number:?}")
            .parse()
            .map_err(|_| format!(".setups: JSON has no {number}. Use a string"))?,
        Value::Boolean(value) => Json::Bool(*value),
        Value::Datetime(date) => date.to_string().as_str().into(),
        Value::Array(items) => Json::Array(items.iter().map(setup).collect::<Result<_, _>>()?),
        Value::Table(table) => Json::Object(
            table
                .iter()
                .map(|(name, value)| Ok((name.as_str(), setup(value)?)))
                .collect::<Result<_, String>>()?,
        ),
    })
}
