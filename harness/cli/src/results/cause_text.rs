//! A cause, as a person reads it in ten seconds.

use quiver_replay::Verdict;
use quiver_upkeep::causes::Cause;

use super::Results;
use super::advice::{Next, facts, flag, next_commands, title};
use crate::terminal::{Length, Screen, Tone, clip, show_details, show_field};

const BRIEF_LINES: usize = 4;
const BRIEF_CHARACTERS: usize = 200;

pub fn show_cause(screen: &mut Screen, results: &Results, cause: &Cause, length: Length) {
    show_title(screen, cause);
    show_account(screen, results, cause, length);
    show_next(screen, &next_commands(cause));
}

pub fn show_title(screen: &mut Screen, cause: &Cause) {
    let (outcome, _) = cause.example();
    // Its message follows, and would only be said twice.
    let is_one_file = outcome.verdict == Verdict::Invalid && cause.cases().count() == 1;
    screen.spans(&[
        (Tone::Bad, &format_args!("✗ {}: ", title(cause))),
        (
            Tone::Strong,
            &clip(if is_one_file { &outcome.name } else { &cause.shared }, BRIEF_CHARACTERS),
        ),
        (Tone::Faint, &format_args!("  [{}]", cause.id)),
    ]);
}

/// What its cases say together, and then its example.
pub(super) fn show_account(screen: &mut Screen, results: &Results, cause: &Cause, length: Length) {
    let (outcome, failure) = cause.example();
    let (facts, mut is_cut) = facts(results, cause, length.limit(BRIEF_LINES));
    let mut above = "";
    for fact in &facts {
        let is_new = std::mem::replace(&mut above, fact.heading) != fact.heading;
        let text = clip(&fact.text, length.limit(2 * BRIEF_CHARACTERS));
        show_field(screen, if is_new { fact.heading } else { "" }, text);
    }
    if outcome.verdict == Verdict::Invalid {
        return screen.block("  ", &failure.message);
    }
    let example = format!("{}, step {} of {}", outcome.name, failure.step, outcome.decisions);
    show_field(screen, "example", example);
    is_cut |= show_details(screen, failure, length);
    if is_cut && failure.signature.check.is_none() {
        show_field(screen, "the rest", format_args!("quiver review {} --full", flag(cause)));
    }
}

pub(super) fn show_next(screen: &mut Screen, commands: &[Next]) {
    let mut above = "";
    for Next { heading, command, why } in commands {
        let heading = if std::mem::replace(&mut above, heading) == *heading { "" } else { heading };
        screen.spans(&[
            (Tone::Faint, &format_args!("  {heading:<10}")),
            (Tone::Strong, command),
            (Tone::Faint, &format_args!("  # {why}")),
        ]);
    }
}
