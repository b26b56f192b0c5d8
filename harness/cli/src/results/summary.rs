//! A whole run: the causes, the verdict, and on request the cases by phase.

use std::collections::BTreeMap;

use quiver_replay::Verdict;
use quiver_replay::outcome::Outcome;

use super::Results;
use super::cause_text::{show_cause, show_if_not_meant, show_in_short, show_title};
use crate::output::{Exit, Report};
use crate::terminal::{Length, Screen, Tone, plural, thousands};

const CAUSES_IN_FULL: usize = 4;
const CAUSES_IN_SHORT: usize = 12;
const MOST_KNOWN: usize = 10;
const MOST_ROWS: usize = 45;

pub(super) fn show_results(screen: &mut Screen, results: &Results) {
    if results.outcomes.is_empty() {
        results.checks.show(screen);
        return screen.line(match results.exit() {
            Exit::Nothing => "No case was selected. Check the filters, or make cases with `quiver record --games 20`.",
            _ if results.shard.is_some() => "This shard has no cases.",
            _ => "There are no cases.",
        });
    }
    show_causes(screen, results);
    results.checks.show(screen);
    if results.shows_phases {
        show_phases(screen, &results.outcomes);
        screen.blank();
    }
    show_verdict(screen, results);
}

/// Each cause, and then the known failures.
pub fn show_causes(screen: &mut Screen, results: &Results) {
    let causes = results.causes();
    for (number, cause) in causes.iter().enumerate() {
        if number > 0 && causes.len() <= CAUSES_IN_SHORT {
            screen.blank();
        }
        match causes.len() {
            ..=CAUSES_IN_FULL => show_cause(screen, results, cause, Length::Brief),
            count if count <= CAUSES_IN_SHORT => show_in_short(screen, results, cause),
            _ => show_title(screen, cause),
        }
    }
    if causes.len() > CAUSES_IN_FULL {
        let is_audit = causes.iter().any(|cause| cause.example().1.signature.check.is_some());
        let shows = if is_audit { "--json" } else { "quiver review" };
        screen.blank();
        screen.line(format_args!("`{shows}` shows more of all {} causes.", causes.len()));
    }
    show_if_not_meant(screen, &causes);
    if !causes.is_empty() {
        screen.blank();
    }
    for outcome in
        results.outcomes.iter().filter(|outcome| outcome.verdict == Verdict::Known).take(MOST_KNOWN)
    {
        screen.toned(
            Tone::Warning,
            format_args!(
                "known: {} (bug {})",
                outcome.name,
                outcome.bug.as_deref().unwrap_or_default()
            ),
        );
    }
}

#[derive(Default)]
struct Row {
    passed: usize,
    known: usize,
    failed: usize,
    steps: usize,
}

/// Rolls subphases up until the table fits a screen.
fn show_phases(screen: &mut Screen, outcomes: &[Outcome]) {
    const DEEPEST: usize = 4;
    let mut tables = (1..=DEEPEST).rev().map(|depth| rows(outcomes, depth));
    let rows = tables.find(|rows| rows.len() <= MOST_ROWS).unwrap_or_else(|| rows(outcomes, 1));
    let figure = |count| if count == 0 { "·".to_owned() } else { thousands(count) };
    let mut above = "";
    let lines = rows.into_iter().map(|((engine, phase), row)| {
        let engine = if std::mem::replace(&mut above, engine) == engine { "" } else { engine };
        [engine.to_owned(), phase]
            .into_iter()
            .chain([row.passed, row.known, row.failed, row.steps].map(figure))
            .collect()
    });
    screen.table(&["engine", "phase", "passed", "known", "failed", "steps"], 2, lines);
}

fn rows(outcomes: &[Outcome], depth: usize) -> BTreeMap<(&str, String), Row> {
    let mut rows: BTreeMap<_, Row> = BTreeMap::new();
    for outcome in outcomes {
        let phase = outcome.phase().split('/').take(depth).collect::<Vec<_>>().join("/");
        let row = rows.entry((outcome.engine(), phase)).or_default();
        row.steps += outcome.compared;
        match outcome.verdict {
            Verdict::Passed => row.passed += 1,
            Verdict::Known => row.known += 1,
            _ => row.failed += 1,
        }
    }
    rows
}

fn show_verdict(screen: &mut Screen, results: &Results) {
    let mut failing: BTreeMap<Verdict, usize> = BTreeMap::new();
    for outcome in results.outcomes.iter().filter(|outcome| outcome.verdict != Verdict::Passed) {
        *failing.entry(outcome.verdict).or_default() += 1;
    }
    let mut counts =
        vec![format!("{} passed", thousands(results.count(Verdict::Passed) - results.load_only()))];
    if results.load_only() > 0 {
        counts.push(format!("{} load-only", thousands(results.load_only())));
    }
    counts
        .extend(failing.iter().map(|(verdict, &count)| format!("{} {verdict}", thousands(count))));
    counts.extend(results.checks.headline());
    if results.left > 0 {
        counts.push(format!("{} left by --fail-fast", thousands(results.left)));
    }
    let (tone, word) = if results.exit() == Exit::Fine {
        (Tone::Good, "✓ ok")
    } else {
        (Tone::Bad, "✗ FAILED")
    };
    let figures = format!(
        ": {}; {} compared in {:.2} s",
        counts.join(", "),
        plural(results.compared(), "step"),
        results.seconds
    );
    screen.spans(&[(tone, &word), (Tone::Plain, &figures)]);
}
