//! What a command changed in cases' expectations, and which cases it left alone.

use std::collections::BTreeMap;

use quiver_replay::changes::Total;
use quiver_replay::compare::Change;
use quiver_replay::corpus::Changes;
use serde::Serialize;

use super::{Screen, Tone, clip, plural};

/// A Markdown list, to paste into a pull request.
pub fn show_rewritten(screen: &mut Screen, changes: &Changes) {
    show_kinds(screen, "", changes.kinds.rarest_first());
    let counts = [
        (changes.changed_hands, "decision", "that another player now makes"),
        (changes.recorded, "step", "recorded for the first time"),
        (changes.dropped, "step", "no longer expected"),
    ];
    for (count, noun, what) in counts.into_iter().filter(|(count, ..)| *count > 0) {
        screen.line(format_args!("- {} {what}", plural(count, noun)));
    }
}

/// A Markdown list. If it must be cut short, the kinds that come first stay: give the rare ones first.
pub fn show_kinds<'a>(
    screen: &mut Screen,
    margin: &str,
    kinds: impl IntoIterator<Item = &'a Total>,
) {
    const MOST: usize = 12;
    const LONGEST_VALUE: usize = 40;
    let mut kinds = kinds.into_iter();
    for Total { kind, cases, changes, example, .. } in kinds.by_ref().take(MOST) {
        let such_as = example.change.clone().map(|mut change| {
            let text = match change.actual.as_ref().or(change.expected.as_ref()) {
                Some(decision) if kind.is_of_legal() => decision.label(),
                _ => {
                    change.shorten(LONGEST_VALUE);
                    change.to_string()
                }
            };
            format!(", such as {} at step {} of {}", code(&text), example.step, code(&example.case))
        });
        let (kind, changes, cases) =
            (code(&kind.to_string()), plural(*changes, "change"), plural(*cases, "case"));
        screen.line(format_args!(
            "{margin}- {kind}: {changes} in {cases}{}",
            such_as.unwrap_or_default()
        ));
    }
    if let more @ 1.. = kinds.count() {
        screen.line(format_args!("{margin}- and {more} more, none rarer, which --json lists"));
    }
}

/// A Markdown code span, which keeps an engine's text from being taken for markup.
pub fn code(text: &str) -> String {
    const LONGEST: usize = 160;
    format!("`{}`", clip(text, LONGEST).replace('`', "'"))
}

/// One kind of change, as JSON output gives it.
#[derive(Serialize)]
pub struct ChangeKind<'a> {
    cause: String,
    cases: usize,
    values: usize,
    example: Option<&'a Change>,
}

/// For `serialize_with`.
pub fn as_kinds<S: serde::Serializer>(changes: &Changes, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(changes.kinds.rarest_first().into_iter().map(|total| ChangeKind {
        cause: total.kind.to_string(),
        cases: total.cases,
        values: total.changes,
        example: total.example.change.as_ref(),
    }))
}

/// A case that a command left as it was.
#[derive(Serialize)]
pub struct Declined {
    pub case: String,
    pub reason: String,
}

impl Declined {
    pub fn new(case: String, problem: &quiver_replay::Problem) -> Self {
        Self { case, reason: crate::remedies::explain(problem) }
    }

    pub fn show_all(declined: &[Self], heading: &str, screen: &mut Screen) {
        const MOST_REASONS: usize = 20;
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        declined.iter().for_each(|one| by_reason.entry(&one.reason).or_default().push(&one.case));
        if !declined.is_empty() {
            screen.blank();
            screen.toned(Tone::Bad, format_args!("{heading}: {}", plural(declined.len(), "case")));
        }
        for (reason, cases) in by_reason.iter().take(MOST_REASONS) {
            let others = if cases.len() > 1 {
                format!(" and {} more", cases.len() - 1)
            } else {
                String::new()
            };
            screen.line(format_args!("  {}{others}", cases[0]));
            screen.block("    │ ", reason);
        }
        if by_reason.len() > MOST_REASONS {
            screen.line("  … and others, which --json lists");
        }
    }
}
