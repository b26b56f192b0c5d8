//! A project: its folder and its `quiver.toml`.

mod table;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use table::EngineTable;

use crate::engine::{Audit, Engine};
pub use crate::files::SCRATCH_FOLDER;
use crate::{Error, Remedy, Result, files, limits};

pub const CONFIG_FILE: &str = "quiver.toml";
pub const CORPUS_FOLDER: &str = "saved-games";

#[derive(Debug, Clone)]
pub struct Project {
    pub root: PathBuf,
    pub engines: BTreeMap<String, Arc<Engine>>,
}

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

impl Project {
    /// The nearest folder with a `quiver.toml`, from `folder` upwards.
    pub fn find_root(folder: &Path) -> Result<PathBuf> {
        let root = folder.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file());
        root.map(Path::to_owned).ok_or_else(|| {
            Error::Usage(format!("there is no {CONFIG_FILE} in {} or above it", folder.display()))
                .remedy(Remedy::Init)
        })
    }

    pub fn open(root: &Path, builtins: &Builtins) -> Result<Self> {
        let bad = |line, problem| Error::bad_file(Path::new(CONFIG_FILE), line, problem);
        let bytes = files::plain_text(&files::read(&root.join(CONFIG_FILE), limits::FILE_BYTES)?);
        let text = String::from_utf8(bytes)
            .map_err(|_| bad(None, "is not UTF-8. Save it as UTF-8".into()))?;
        // A script of several lines must be the same wherever git checked the file out.
        let text = text.replace("\r\n", "\n");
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
        files::scratch_folder(&self.root, name)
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
