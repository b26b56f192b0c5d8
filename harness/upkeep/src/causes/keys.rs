//! The `keys` rules that would name the items of a shifted list better.

use std::collections::BTreeMap;

use quiver_replay::compare::Rules;
use quiver_replay::corpus::{self, CaseFile};
use quiver_replay::{Project, Result};

use super::Cause;

/// Those that its example suggests, if every step of every case has usable keys under them.
pub(super) fn borne_out(project: &Project, cause: &Cause) -> BTreeMap<String, String> {
    let (outcome, example) = cause.example();
    let mut keys = outcome.failure.as_ref().map(|it| it.suggested_keys.clone()).unwrap_or_default();
    let is_below =
        |list: &str, path: &str| path.strip_prefix(list).is_some_and(|it| it.starts_with('/'));
    keys.retain(|list, _| cause.kinds.iter().any(|it| is_below(list, &it.kind.path)));
    let is_first = outcome.failure.as_ref().is_some_and(|first| first.step == example.step);
    let Some(engine) =
        project.engines.get(outcome.engine()).filter(|_| is_first && !keys.is_empty())
    else {
        return BTreeMap::new();
    };
    let mut table = engine.rules.table().clone();
    table.keys.extend(keys.clone());
    let holds =
        Rules::new(table).ok().zip(corpus::list(project).ok()).is_some_and(|(rules, files)| {
            let mut own = files.iter().filter(|file| file.engine_name() == engine.name);
            own.all(|file| has_usable_keys(file, &rules).unwrap_or(false))
        });
    if holds { keys } else { BTreeMap::new() }
}

fn has_usable_keys(file: &CaseFile, rules: &Rules) -> Result<bool> {
    let expected = file.load()?.expected;
    let mut cursor = expected.cursor();
    for step in 0..expected.steps() {
        if rules.unusable_keys(cursor.seek(step)?).is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}
