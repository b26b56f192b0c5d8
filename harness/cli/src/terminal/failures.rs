//! A failure, and a group of them, as a person reads it in ten seconds.

use std::fmt::Display;

use quiver_replay::Failure;
use quiver_replay::Verdict;
use quiver_replay::run::Group;

use super::{Length, Screen, Tone, clip, plural, show_changes};
use crate::results::{Results, bug_notes, headline, next_command, phases_of};

const BRIEF_PHASES: usize = 4;
const BRIEF_BUGS: usize = 5;
const BRIEF_LOG_LINES: usize = 8;
const BRIEF_MESSAGE_LINES: usize = 12;
const BRIEF_CHARACTERS: usize = 200;

pub fn show_group(screen: &mut Screen, results: &Results, group: &Group, length: Length) {
    let (outcome, failure) = group.cases[0];
    show_title(screen, group);
    if outcome.verdict == Verdict::Invalid {
        screen.block("  ", &failure.message);
        return;
    }
    let phases = phases_of(group);
    let listed =
        phases.iter().take(length.limit(BRIEF_PHASES)).map(|(phase, count)| match phases.len() {
            1 => phase.to_string(),
            _ => format!("{phase} ({count})"),
        });
    let others = phases.len().checked_sub(length.limit(BRIEF_PHASES)).filter(|&count| count > 0);
    field(
        screen,
        "in",
        listed
            .chain(others.map(|count| format!("and {count} more")))
            .collect::<Vec<_>>()
            .join(", "),
    );
    field(
        screen,
        "example",
        format_args!("{}, step {} of {}", outcome.name, failure.step, outcome.decisions),
    );
    let is_cut = show_details(screen, failure, length);
    show_bugs(screen, results, group, length);
    if is_cut && failure.signature.check.is_none() {
        field(screen, "the rest", format_args!("quiver review --group {} --full", group.id));
    }
    if let Some((command, when)) = next_command(group) {
        screen.spans(&[
            (Tone::Faint, &label("next")),
            (Tone::Strong, &command),
            (Tone::Faint, &format_args!("  # {when}")),
        ]);
    }
}

pub(super) fn show_title(screen: &mut Screen, group: &Group) {
    let (outcome, failure) = group.cases[0];
    let check =
        failure.signature.check.as_ref().map(|check| format!(" ({check})")).unwrap_or_default();
    let cause =
        if outcome.verdict == Verdict::Invalid { outcome.name.clone() } else { headline(group) };
    screen.spans(&[
        (
            Tone::Bad,
            &format_args!("✗ {} {}{check}: ", plural(group.cases.len(), "case"), outcome.verdict),
        ),
        (Tone::Strong, &clip(&cause, BRIEF_CHARACTERS)),
        (Tone::Faint, &format_args!("  [{}]", group.id)),
    ]);
}

/// One failure of the play called `name`.
pub fn show_failure(screen: &mut Screen, name: &str, failure: &Failure) {
    let check =
        failure.signature.check.as_ref().map(|check| format!(" ({check})")).unwrap_or_default();
    screen.spans(&[
        (Tone::Bad, &format_args!("✗ {}{check}", failure.verdict())),
        (Tone::Plain, &format_args!(" at step {} in {}: {name}", failure.step, failure.phase)),
    ]);
    show_details(screen, failure, Length::Brief);
}

/// Says whether anything was left out.
fn show_details(screen: &mut Screen, failure: &Failure, length: Length) -> bool {
    if let Some(decision) = &failure.decision {
        let decider = if failure.decider.is_empty() {
            String::new()
        } else {
            format!(" by {}", failure.decider.join(", "))
        };
        field(
            screen,
            "decision",
            format_args!(
                "{}{decider}",
                clip(&decision.to_string(), length.limit(BRIEF_CHARACTERS))
            ),
        );
    }
    let mut is_cut = false;
    if failure.verdict() != Verdict::Diverged {
        is_cut |= show_lines(
            screen,
            "message",
            failure.message.lines().collect(),
            length.limit(BRIEF_MESSAGE_LINES),
            length,
        );
    }
    is_cut |= show_changes(screen, &failure.changes, failure.more_changes, length);
    if let Some((step, verdict)) = failure.sequel.as_ref().and_then(|sequel| sequel.obstacle) {
        field(screen, "later", format_args!("{verdict} at step {step}"));
    }
    is_cut
        | show_lines(
            screen,
            "log",
            failure.log.lines().collect(),
            length.limit(BRIEF_LOG_LINES),
            length,
        )
}

/// Shows the last `most` lines, since logs and tracebacks both end with what matters.
fn show_lines(
    screen: &mut Screen,
    name: &str,
    lines: Vec<&str>,
    most: usize,
    length: Length,
) -> bool {
    let skipped = lines.len().saturating_sub(most);
    for (at, line) in lines[skipped..].iter().enumerate() {
        let margin = format!("{}│ ", label(if at == 0 { name } else { "" }));
        screen.spans(&[
            (Tone::Faint, &margin),
            (Tone::Plain, &clip(line, length.limit(2 * BRIEF_CHARACTERS))),
        ]);
    }
    skipped > 0
}

fn show_bugs(screen: &mut Screen, results: &Results, group: &Group, length: Length) {
    let notes = bug_notes(results, group);
    notes.iter().take(length.limit(BRIEF_BUGS)).for_each(|note| field(screen, "bug", note));
    if notes.len() > length.limit(BRIEF_BUGS) {
        field(screen, "", format_args!("and {} more", notes.len() - BRIEF_BUGS));
    }
}

fn label(name: &str) -> String {
    format!("  {name:<10}")
}

fn field(screen: &mut Screen, name: &str, value: impl Display) {
    screen.spans(&[(Tone::Faint, &label(name)), (Tone::Plain, &value)]);
}
