//! A cause, as a person reads it in ten seconds.

use quiver_replay::Verdict;
use quiver_upkeep::causes::Cause;

use super::Results;
use super::advice::{NOT_MEANT, Next, if_not_meant, next_commands};
use super::facts::{Fact, facts, title};
use crate::remedies::with_remedies;
use crate::terminal::{Length, Screen, Tone, clip, show_details, show_field};

const BRIEF_LINES: usize = 5;
const SHORT_LINES: usize = 3;
const BRIEF_CHARACTERS: usize = 200;

/// All but the commands for a change that was not meant, which are much the same for every cause.
pub fn show_cause(screen: &mut Screen, results: &Results, cause: &Cause, length: Length) {
    show_title(screen, cause);
    show_account(screen, results, cause, length);
    show_own_commands(screen, cause);
}

/// For one of many: without its phases, or its example's changes.
pub(super) fn show_in_short(screen: &mut Screen, results: &Results, cause: &Cause) {
    if cause.example().0.verdict == Verdict::Invalid {
        return show_cause(screen, results, cause, Length::Brief);
    }
    show_title(screen, cause);
    let (mut facts, _) = facts(results, cause, SHORT_LINES);
    facts.retain(|fact| fact.heading != "in");
    show_facts(screen, &facts, Length::Brief);
    show_example(screen, cause);
    show_own_commands(screen, cause);
}

pub fn show_title(screen: &mut Screen, cause: &Cause) {
    let (outcome, _) = cause.example();
    // Its message follows, and would only be said twice.
    let is_one_file = outcome.verdict == Verdict::Invalid && cause.members.len() == 1;
    screen.spans(&[
        (Tone::Bad, &format_args!("✗ {}: ", title(cause))),
        (
            Tone::Strong,
            &clip(if is_one_file { &outcome.name } else { &cause.shared }, BRIEF_CHARACTERS),
        ),
        (Tone::Faint, &format_args!("  [{}]", cause.id)),
    ]);
}

/// Once for all these causes. With several, they have blanks to fill in.
pub fn show_if_not_meant(screen: &mut Screen, causes: &[Cause]) {
    let mut each = causes.iter().map(|cause| {
        next_commands(cause)
            .into_iter()
            .filter(|next| next.heading == NOT_MEANT)
            .collect::<Vec<_>>()
    });
    let Some(first) = each.find(|commands| !commands.is_empty()) else { return };
    let has_others = each.any(|commands| !commands.is_empty());
    if causes.len() > 1 {
        screen.blank();
    }
    show_next(screen, &if has_others { if_not_meant("CASE", "N", "ID") } else { first });
}

/// What its cases say together, and then its example.
pub(super) fn show_account(screen: &mut Screen, results: &Results, cause: &Cause, length: Length) {
    let (outcome, failure) = cause.example();
    let (facts, mut is_cut) = facts(results, cause, length.limit(BRIEF_LINES));
    show_facts(screen, &facts, length);
    if outcome.verdict == Verdict::Invalid {
        return screen.block("  ", &with_remedies(&failure.message, &outcome.remedies));
    }
    show_example(screen, cause);
    is_cut |= !cause.attribution.another_game && show_details(screen, failure, length);
    if is_cut && failure.signature.check.is_none() {
        show_field(screen, "the rest", format_args!("quiver review --cause {} --full", cause.id));
    }
}

pub(super) fn show_next(screen: &mut Screen, commands: &[Next]) {
    let mut above = "";
    for Next { heading, command, why, .. } in commands {
        let heading = if std::mem::replace(&mut above, heading) == *heading { "" } else { heading };
        screen.spans(&[
            (Tone::Faint, &format_args!("  {heading:<10}")),
            (Tone::Strong, command),
            (Tone::Faint, &format_args!("  # {why}")),
        ]);
    }
}

fn show_own_commands(screen: &mut Screen, cause: &Cause) {
    let mut commands = next_commands(cause);
    commands.retain(|next| next.heading != NOT_MEANT);
    show_next(screen, &commands);
}

fn show_facts(screen: &mut Screen, facts: &[Fact], length: Length) {
    let mut above = "";
    for fact in facts {
        let is_new = std::mem::replace(&mut above, fact.heading) != fact.heading;
        let text = clip(&fact.text, length.limit(2 * BRIEF_CHARACTERS));
        show_field(screen, if is_new { fact.heading } else { "" }, text);
    }
}

fn show_example(screen: &mut Screen, cause: &Cause) {
    let (outcome, failure) = cause.example();
    let example = format!("{}, step {} of {}", outcome.name, failure.step, outcome.decisions);
    show_field(screen, "example", example);
}
