//! What the commands that run audits share: the values of `--check`, filing what they find, and the
//! table of how each check did.

use std::sync::Arc;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use quiver_replay::{Engine, Project};
use quiver_search::audit::{AuditCounts, Check, Standing};
use quiver_search::shrink::{Ending, Shrunk};
use quiver_triage::{Filed, file_finding};
use serde::Serialize;

use crate::terminal::{Screen, tell_filed, thousands, warn};

const ALL: &str = "all";

/// Reads the name of one audit.
pub fn check_parser() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::AUDITS.map(Check::name)).try_map(|name| name.parse::<Check>())
}

/// A value of `--check`: one audit, or all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CheckChoice(Option<Check>);

impl CheckChoice {
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        let names = Check::AUDITS.map(Check::name).into_iter().chain([ALL]);
        PossibleValuesParser::new(names).map(|name| Self(name.parse().ok()))
    }

    /// The audits that are named one by one, in their usual order.
    pub fn named(choices: &[Self]) -> Vec<Check> {
        Check::AUDITS.into_iter().filter(|&check| choices.contains(&Self(Some(check)))).collect()
    }

    /// The audits chosen. Choosing none gives all.
    pub fn checks(choices: &[Self]) -> Vec<Check> {
        if choices.is_empty() || choices.contains(&Self(None)) {
            return Check::AUDITS.to_vec();
        }
        Self::named(choices)
    }
}

/// A bug's case must fail every time, or `run` could not tell a fix from luck.
pub fn file_if_repeatable(
    project: &Project,
    engine: &Arc<Engine>,
    shrunk: &Shrunk,
    name: &str,
) -> Result<Option<Filed>> {
    if shrunk.ending == Ending::Unrepeatable {
        warn(format_args!(
            "{name} does not fail in the same way twice, so it is not filed. Describe it with `quiver bug new`"
        ));
        return Ok(None);
    }
    file_finding(project, engine, shrunk).inspect(tell_filed).map(Some)
}

/// The words that scripts know.
pub fn word(standing: Standing) -> &'static str {
    match standing {
        Standing::Passed => "passed",
        Standing::Failed | Standing::Known => "failed",
        Standing::NotOffered | Standing::NothingCompared => "not-offered",
        Standing::Excused => "skipped",
    }
}

/// One check on one engine.
#[derive(Serialize)]
pub struct AuditRow {
    engine: String,
    check: &'static str,
    result: &'static str,
    plays: usize,
    compared: usize,
    refused: usize,
    skipped: usize,
    #[serde(skip)]
    standing: String,
}

impl AuditRow {
    pub fn new(engine: &str, check: Check, tally: &AuditCounts) -> Self {
        let needed = check.needs().map_or("", |capability| capability.name());
        let standing = match tally.standing() {
            Standing::Passed if tally.skipped > 0 => "passed where it could check".into(),
            Standing::Passed => "passed".into(),
            Standing::Failed => format!("FAILED in {}", thousands(tally.failed)),
            Standing::Known => "fails only as open bugs say".into(),
            Standing::NotOffered => format!("not offered: `can` lacks {needed}"),
            Standing::Excused => "skipped by skip_audits".into(),
            Standing::NothingCompared if tally.refused > 0 => "not checked: always refused".into(),
            Standing::NothingCompared => match check {
                Check::Secrecy => "not checked: `private` names no seat's secret",
                Check::Dice => "not checked: no die was rolled",
                Check::Refusal | Check::Ending if tally.skipped > 0 => {
                    "not checked: it needs `legal`"
                }
                _ => "not checked: nothing to compare",
            }
            .into(),
        };
        Self {
            engine: engine.to_owned(),
            check: check.name(),
            result: word(tally.standing()),
            plays: tally.checked,
            compared: tally.compared,
            refused: tally.refused,
            skipped: tally.skipped,
            standing,
        }
    }

    /// A line for each engine, on how its checks stand.
    pub fn by_engine(rows: &[Self]) -> Vec<String> {
        let line = |rows: &[Self]| {
            let checks = rows.iter().map(|row| format!("{} {}", row.check, row.standing));
            format!("{}: {}", rows[0].engine, checks.collect::<Vec<_>>().join(" · "))
        };
        rows.chunk_by(|a, b| a.engine == b.engine).map(line).collect()
    }

    pub fn show_all(screen: &mut Screen, rows: &[Self]) {
        let mut above = "";
        let lines = rows.iter().map(|row| {
            let is_first = std::mem::replace(&mut above, &row.engine) != row.engine;
            let labels = [if is_first { &row.engine } else { "" }, row.check, &row.standing];
            let figures = [row.plays, row.compared, row.refused, row.skipped].map(thousands);
            labels.map(str::to_owned).into_iter().chain(figures).collect()
        });
        screen.table(
            &["engine", "check", "result", "plays", "compared", "refused", "skipped"],
            3,
            lines,
        );
    }
}
