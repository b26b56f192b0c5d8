//! The settings that decide what is checked. A change to one can turn a red run green.

use std::collections::BTreeSet;
use std::path::Path;

use quiver_replay::project::CONFIG_FILE;
use quiver_replay::{Error, Result, files};
use serde::Serialize;
use toml::{Table, Value};

/// Beside the compare rules.
const CHECKING: [&str; 7] =
    ["invariants", "marks", "private", "allow", "fail_on_log", "skip_audits", "refused_on_log"];

/// One rule, invariant or the like, that came or went.
#[derive(Debug, Serialize)]
pub struct Setting {
    pub engine: String,
    /// Such as `compare.ignore`.
    pub key: String,
    pub value: String,
    #[serde(rename = "added")]
    pub is_added: bool,
}

/// Between the projects in two folders. The first need not have had a `quiver.toml`.
pub fn settings_between(then: &Path, now: &Path) -> Result<Vec<Setting>> {
    let old = if then.join(CONFIG_FILE).exists() { read(then)? } else { BTreeSet::new() };
    let new = read(now)?;
    let settings = old.symmetric_difference(&new).map(|entry| {
        let (engine, key, value) = entry.clone();
        Setting { engine, key, value, is_added: new.contains(entry) }
    });
    Ok(settings.collect())
}

/// Each entry as its engine, its key and its text.
fn read(root: &Path) -> Result<BTreeSet<(String, String, String)>> {
    let path = root.join(CONFIG_FILE);
    let bytes = files::plain_text(&files::read(&path, quiver_replay::limits::FILE_BYTES)?);
    let table = String::from_utf8_lossy(&bytes).parse::<Table>();
    let table = table.map_err(|error| Error::bad_file(&path, None, error.message()))?;
    let mut entries = BTreeSet::new();
    for (engine, settings) in table.get("engines").and_then(Value::as_table).into_iter().flatten() {
        let of_rules = settings.get("compare").and_then(Value::as_table).into_iter().flatten();
        let of_rules = of_rules.map(|(key, value)| (format!("compare.{key}"), value));
        let others = CHECKING.iter().filter_map(|&key| Some((key.to_owned(), settings.get(key)?)));
        for (key, value) in of_rules.chain(others) {
            let texts = match value {
                Value::Array(items) => items.iter().map(Value::to_string).collect(),
                Value::Table(named) => {
                    named.iter().map(|(name, it)| format!("{name} = {it}")).collect()
                }
                one => vec![one.to_string()],
            };
            entries.extend(texts.into_iter().map(|text| (engine.clone(), key.clone(), text)));
        }
    }
    Ok(entries)
}
