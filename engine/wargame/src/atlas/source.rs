//! Where data files come from, and how a fault in one is reported.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::PathBuf;

use serde::de::DeserializeOwned;

macro_rules! bundle {
    (scenarios: [$($scenario:literal),*], maps: [$($map:literal),*]) => {
        /// The names of the bundled scenarios: the small ones, then the half map and the campaign.
        pub const SCENARIOS: &[&str] = &[$($scenario),*];

        const FILES: &[(&str, &str)] = &[
            bundle!("models.toml"),
            bundle!("movement.toml"),
            $(bundle!("scenarios/", $scenario, ".toml"),)*
            $(bundle!("maps/", $map, ".toml"), bundle!("maps/", $map, ".txt"),)*
        ];
    };
    ($($part:literal),*) => {
        (concat!($($part),*), include_str!(concat!("../../data/", $($part),*)))
    };
}

bundle! {
    scenarios: [
        "skirmish", "blockade", "marches", "foundries", "downfall", "liberation", "isles", "twins",
        "occident", "campaign"
    ],
    maps: ["narrows", "isles", "twins", "orrery"]
}

/// A set of data files.
#[derive(Debug, Clone)]
pub enum Source {
    /// Those built into the program.
    Bundled,
    /// A folder laid out like `data/`. A file that it lacks is taken from the bundled set.
    Folder(PathBuf),
}

/// Data that cannot be loaded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {entry}: {problem}")]
pub struct DataError {
    file: String,
    entry: String,
    problem: String,
}

/// The text of one data file.
pub(super) struct File {
    name: String,
    text: Cow<'static, str>,
}

impl Source {
    /// The names of its scenarios. A folder lists only its own.
    pub fn scenarios(&self) -> Result<Vec<String>, DataError> {
        let Self::Folder(folder) = self else {
            return Ok(SCENARIOS.iter().map(ToString::to_string).collect());
        };
        let folder = folder.join("scenarios");
        let fault = |problem: &dyn Display| error(folder.display(), "the folder", problem);
        let mut names = Vec::new();
        for entry in std::fs::read_dir(&folder).map_err(|cause| fault(&cause))? {
            let file = entry.map_err(|cause| fault(&cause))?.file_name();
            let file = file.to_string_lossy();
            let name = file.strip_suffix(".toml").filter(|name| !name.starts_with('.'));
            names.extend(name.map(String::from));
        }
        if names.is_empty() {
            return Err(fault(&"it holds no scenario: add a file such as river.toml"));
        }
        names.sort();
        Ok(names)
    }

    /// Fails, with the names that it does have, unless it has this scenario.
    pub(crate) fn require(&self, scenario: &str) -> Result<(), String> {
        let names = self.scenarios().map_err(|error| error.to_string())?;
        if names.iter().any(|name| name == scenario) {
            return Ok(());
        }
        Err(format!("there is no scenario {scenario:?}: choose from {}", names.join(", ")))
    }

    /// `None` if there is no such file.
    pub(super) fn find(&self, name: &str) -> Result<Option<File>, DataError> {
        if let Self::Folder(folder) = self {
            let path = folder.join(name);
            match std::fs::read(&path) {
                Ok(bytes) => return File::decode(path.display().to_string(), bytes).map(Some),
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
                Err(cause) => return Err(error(path.display(), "the file", cause)),
            }
        }
        let bundled = FILES.iter().find(|(known, _)| *known == name);
        Ok(bundled.map(|&(name, text)| File { name: name.into(), text: text.into() }))
    }

    pub(super) fn open(&self, name: &str) -> Result<File, DataError> {
        self.find(name)?.ok_or_else(|| error(name, "the file", "it does not exist"))
    }
}

impl File {
    fn decode(name: String, bytes: Vec<u8>) -> Result<Self, DataError> {
        match String::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => {
                Ok(Self { name, text: text.replace("\r\n", "\n").replace('\r', "\n").into() })
            }
            _ => Err(error(name, "the file", "it is not UTF-8 text: save it as UTF-8")),
        }
    }

    pub fn text(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    pub fn error(&self, entry: impl Display, problem: impl Display) -> DataError {
        error(&self.name, entry, problem)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, DataError> {
        toml::from_str(self.text()).map_err(|cause| {
            let entry = cause.span().and_then(|span| self.entry_at(span.start));
            self.error(entry.as_deref().unwrap_or("the file"), cause.message().trim())
        })
    }

    /// The line that holds this byte, and the key or heading that the line begins with.
    fn entry_at(&self, offset: usize) -> Option<String> {
        let number = self.text().get(..offset)?.matches('\n').count();
        let line = self.text().lines().nth(number).unwrap_or_default();
        let key = line.split(['=', '#']).next().unwrap_or_default().trim();
        Some(match key {
            "" => format!("line {}", number + 1),
            key => format!("line {}, {}", number + 1, key.escape_debug()),
        })
    }
}

fn error(file: impl Display, entry: impl Display, problem: impl Display) -> DataError {
    DataError { file: file.to_string(), entry: entry.to_string(), problem: problem.to_string() }
}

pub(super) fn unknown_scenario(name: &str) -> DataError {
    let problem =
        format!("there is no such scenario; the bundled ones are {}", SCENARIOS.join(", "));
    error("scenarios", format_args!("{name:?}"), problem)
}
