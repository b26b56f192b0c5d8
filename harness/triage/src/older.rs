//! The ledger's own form of a failure, and cases that do not carry their bugs.
//!
//! Up to version 0.2 that form was the only one. It is still written, as history, and is read
//! where a linked case says nothing of its bug. The case gains the link when it is next rewritten.

use quiver_replay::bugs::{Needs, RecordedFailure};
use quiver_replay::compare::Change;
use quiver_replay::corpus::CaseFile;
use quiver_replay::{Json, Verdict};
use quiver_system::private::without_homes;
use quiver_tracker::{Bug, CaseLink, Change as Event, LedgerFailure, Resolution};

use crate::filing::FILED_AS;

pub fn to_ledger(failure: &RecordedFailure) -> LedgerFailure {
    let Needs { decisions, lines, invariants, request } = &failure.needs;
    let needs = decisions.iter().map(|digest| format!("decisions {digest}"));
    let needs = needs
        .chain(lines.iter().map(|line| format!("line {line}")))
        .chain(request.iter().map(|number| format!("request {number}")))
        .chain(invariants.iter().map(|invariant| format!("invariant {invariant}")));
    LedgerFailure {
        step: failure.step,
        verdict: failure.verdict.name().to_owned(),
        phase: failure.phase.clone(),
        signature: failure.signature.clone(),
        detail: without_homes(&failure.detail()),
        check: failure.check.clone(),
        values: failure.rest.clone(),
        needs: needs.filter(|_| decisions.is_some()).collect(),
    }
}

/// Nothing for a verdict that no Quiver gives, so that the case must pass.
pub fn from_ledger(recorded: &LedgerFailure, file: &CaseFile) -> Option<RecordedFailure> {
    let LedgerFailure { step, verdict, phase, signature, detail, check, values, needs } =
        recorded.clone();
    let verdict: Verdict = serde_json::from_value(verdict.into()).ok()?;
    let named = |name: &str| {
        let texts = needs.iter().filter_map(|need| need.strip_prefix(name)?.strip_prefix(' '));
        texts.map(str::to_owned).collect::<Vec<_>>()
    };
    let needs = Needs {
        decisions: named("decisions").pop(),
        lines: named("line"),
        invariants: named("invariant"),
        request: named("request").pop().and_then(|number| number.parse().ok()),
    };
    let changes = changes_in(&detail).unwrap_or_default();
    let was_a_line = detail.starts_with('/') || detail.starts_with("a refuse line");
    let mut failure = RecordedFailure {
        bug: String::new(),
        step,
        verdict,
        phase,
        signature,
        check,
        changes,
        more_changes: None,
        message: None,
        rest: values,
        needs,
        spoilt: None,
    };
    if failure.changes.is_empty() || failure.detail() != detail {
        (failure.changes, failure.message) = (Vec::new(), Some(detail));
    }
    // Version 0.1 did not say which assertion failed, so it is taken to be those that stand there.
    if failure.needs.decisions.is_none() && failure.is_a_broken_rule() && was_a_line {
        let lines = file.read_play().map(|play| failure.needs_in(&play).lines).unwrap_or_default();
        failure.needs.lines = if lines.is_empty() { vec!["that failed".into()] } else { lines };
    }
    Some(failure)
}

/// The changes that a detail spells, if it is nothing but a list of them.
fn changes_in(detail: &str) -> Option<Vec<Change>> {
    let side = |text: &str| match text {
        "(absent)" => Some(None),
        text => text.parse::<Json>().ok().map(Some),
    };
    let change = |text: &str| {
        let (path, values) = text.split_once(": ")?;
        let (expected, actual) = values.split_once(" → ")?;
        Some(Change { path: format!("/{path}"), expected: side(expected)?, actual: side(actual)? })
    };
    detail.strip_prefix('/')?.split("; /").map(change).collect()
}

/// Whether a duplicate had been closed as fixed before it was called one.
pub fn was_fixed(bug: &Bug) -> bool {
    let last = bug.events.iter().rev().find_map(|event| match &event.change {
        Event::Closed(closing) => Some(closing.resolution == Resolution::Fixed),
        Event::Reopened { .. } => Some(false),
        _ => None,
    });
    bug.is_duplicate() && last == Some(true)
}

/// Whether this is a moved case of a link from version 0.1, which has no digest of its play. A
/// name alone never tells, unless Quiver gave it: those end in a digest.
pub fn may_have_moved_to(link: &CaseLink, file: &CaseFile, digest: &str) -> bool {
    let stem = link.case.rsplit('/').next().unwrap_or_default();
    let was_filed_so = || file.read_play().is_ok_and(|play| play.note(FILED_AS) == Some(stem));
    link.play.is_none() && (digest.get(..8).is_some_and(|it| stem.ends_with(it)) || was_filed_so())
}
