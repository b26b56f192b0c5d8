//! A failure, as a person reads it in ten seconds.

use std::fmt::Display;

use quiver_replay::Failure;
use quiver_replay::Verdict;

use super::{Length, Screen, Tone, clip, show_changes};

const BRIEF_LOG_LINES: usize = 8;
const BRIEF_MESSAGE_LINES: usize = 12;
const BRIEF_CHARACTERS: usize = 200;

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
pub fn show_details(screen: &mut Screen, failure: &Failure, length: Length) -> bool {
    if let Some(decision) = &failure.decision {
        let decider = if failure.decider.is_empty() {
            String::new()
        } else {
            format!(" by {}", failure.decider.join(", "))
        };
        show_field(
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
    let (changes, more) = failure.shown();
    is_cut |= show_changes(screen, changes, more, length);
    if let Some(later) = failure.obstacle() {
        show_field(screen, "later", format_args!("{} at step {}", later.verdict(), later.step));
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

fn label(name: &str) -> String {
    format!("  {name:<10}")
}

pub fn show_field(screen: &mut Screen, name: &str, value: impl Display) {
    screen.spans(&[(Tone::Faint, &label(name)), (Tone::Plain, &value)]);
}
