//! What a command changed in cases' expectations, and which cases it left alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use quiver_replay::compare::Change;
use quiver_replay::corpus::{Changes, Tally};
use serde::Serialize;

use super::{Screen, Tone, clip, plural};

/// A Markdown list, to paste into a pull request.
pub fn show_rewritten(screen: &mut Screen, changes: &Changes) {
    show_some_rewritten(screen, changes, 20);
}

/// The same, with only the `most` commonest kinds of change.
pub fn show_some_rewritten(screen: &mut Screen, changes: &Changes, most: usize) {
    let mut symptoms: Vec<_> = changes.symptoms.iter().collect();
    symptoms.sort_by_key(|(_, tally)| Reverse(tally.cases));
    for (symptom, Tally { cases, values, example }) in symptoms.iter().take(most) {
        let (cases, values) = (plural(*cases, "case"), plural(*values, "value"));
        let (symptom, example) = (code(&symptom.to_string()), code(&example.to_string()));
        screen.line(format_args!("- {symptom}: {values} in {cases}, such as {example}"));
    }
    let counts = [
        (symptoms.len().saturating_sub(most), "more kind", "of change"),
        (changes.changed_hands, "decision", "that another player now makes"),
        (changes.recorded, "step", "recorded for the first time"),
        (changes.dropped, "step", "no longer expected"),
    ];
    for (count, noun, what) in counts.into_iter().filter(|(count, ..)| *count > 0) {
        screen.line(format_args!("- {} {what}", plural(count, noun)));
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
    example: &'a Change,
}

/// For `serialize_with`.
pub fn as_kinds<S: serde::Serializer>(changes: &Changes, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(changes.symptoms.iter().map(|(symptom, tally)| {
        let Tally { cases, values, example } = tally;
        ChangeKind { cause: symptom.to_string(), cases: *cases, values: *values, example }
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
