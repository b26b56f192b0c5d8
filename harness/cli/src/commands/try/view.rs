//! What `try` shows of a game.

use anyhow::{Context as _, Result, bail};
use quiver_replay::condition::Moment;
use quiver_replay::play::{Assertion, Step};
use quiver_replay::walkthrough::{Handover, Walkthrough};
use quiver_replay::{Json, Observation};

use crate::terminal::{Length, Screen, Tone, clip, plural, show_changes};

const LONGEST_DECISION: usize = 200;

/// The present step: how it was reached, what is wrong with it, and who is to decide.
pub fn position(screen: &mut Screen, game: &Walkthrough) {
    let (now, step) = (game.now(), game.step());
    let whose = match (now.result(), now.to_act().join(", ")) {
        (Some(result), _) => format!(", over: {}", result.label()),
        (None, names) if names.is_empty() => names,
        (None, names) => format!(", {names} to decide"),
    };
    let legal = now.legal().map(|legal| format!(", {} legal", legal.len())).unwrap_or_default();
    screen.spans(&[
        (Tone::Strong, &format_args!("step {step} of {}", game.play.steps.len())),
        (Tone::Plain, &format_args!(" in {}{whose}{legal}", now.phase())),
    ]);
    if step > 0 {
        screen.spans(&[(Tone::Faint, &"  after "), (Tone::Plain, &decision_to(game, step))]);
        changes(screen, game, Length::Brief);
    }
    for violation in &now.violations {
        screen.toned(Tone::Bad, format_args!("  ✗ {violation}"));
    }
    for assertion in game.play.assertions_at(step) {
        self::assertion(screen, game, assertion);
    }
    if step < game.play.steps.len() {
        screen.toned(Tone::Faint, format_args!("  next  {}", decision_to(game, step + 1)));
    }
    if let Some(obstacle) = game.obstacle().filter(|_| step == game.last_step()) {
        screen.toned(Tone::Bad, "  ✗ the game stops there:");
        screen.block("    │ ", &obstacle.to_string());
    }
}

/// An `expect` or `assert` line is judged here. A `refuse` line takes the engine, and is only listed.
pub fn assertion(screen: &mut Screen, game: &Walkthrough, assertion: &Assertion) {
    let (line, unmet) = (assertion.to_line(), assertion.unmet(game.now(), &game.engine().rules));
    let came = game.before().zip(game.play.action_at(game.step()));
    let breach = assertion.requirement().and_then(|requirement| {
        let breach =
            requirement.breach(&Moment::of(game.step(), came, game.now()), &game.engine().rules);
        breach.map_or_else(|error| Some(error.to_string()), |it| it.map(|it| it.to_string()))
    });
    let (tone, mark) = match unmet.is_empty() && breach.is_none() {
        false => (Tone::Bad, '✗'),
        true if !assertion.is_refuse() => (Tone::Good, '✓'),
        true => (Tone::Plain, '·'),
    };
    screen.toned(tone, format_args!("  {mark} {line}"));
    screen.block("    ", &breach.unwrap_or_default());
    for change in unmet {
        let actual = change.actual.map_or("not there".into(), |value| value.to_string());
        screen.line(format_args!("    {} is {}", change.path, clip(&actual, LONGEST_DECISION)));
    }
}

/// What the last decision changed in the state.
pub fn changes(screen: &mut Screen, game: &Walkthrough, length: Length) {
    let Some(before) = game.before() else { return screen.line("This is the start.") };
    let state = |observation: &Observation| Json::object([("state", observation.state().clone())]);
    let changes = game.engine().rules.compare(&state(before), &state(game.now())).changes;
    if changes.is_empty() {
        screen.toned(Tone::Faint, "    the state is unchanged");
    }
    show_changes(screen, &changes, 0, length);
}

pub fn legal(screen: &mut Screen, game: &Walkthrough, wanted: &str) {
    let Some(legal) = game.now().legal() else {
        return screen.line("The engine does not list them here. Give a decision as JSON.");
    };
    let mut numbered: Vec<_> = (1..).zip(legal.iter().map(Json::to_string)).collect();
    numbered.retain(|(_, decision)| decision.contains(wanted));
    for (number, decision) in &numbered {
        let number = format!("{:>5}  ", format!("#{number}"));
        screen.spans(&[(Tone::Faint, &number), (Tone::Plain, decision)]);
    }
    if numbered.is_empty() {
        screen.line(format_args!("None, of {}.", plural(legal.len(), "legal decision")));
    }
}

/// A value too long for a screen is shown as one line for each of its parts.
pub fn state(screen: &mut Screen, game: &Walkthrough, pointer: &str) -> Result<()> {
    const MOST_LINES: usize = 50;
    const LONGEST_PART: usize = 110;
    let value = value_at(game, pointer)?;
    let text = serde_json::to_string_pretty(&value)?;
    let parts: Vec<(String, &Json)> = match &value {
        _ if text.lines().count() <= MOST_LINES => Vec::new(),
        Json::Object(members) => members.iter().map(|(name, part)| (name.into(), part)).collect(),
        Json::Array(items) => {
            items.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    match value.as_str().filter(|text| text.contains('\n')) {
        Some(lines) => screen.block("│ ", lines),
        None if parts.is_empty() => screen.block("", &text),
        None => {}
    }
    for (name, part) in parts {
        let part = clip(&part.to_string(), LONGEST_PART);
        screen.spans(&[(Tone::Strong, &format_args!("{name}  ")), (Tone::Plain, &part)]);
    }
    Ok(())
}

/// The error names what the nearest part does hold, since a pointer is easily misspelt.
pub fn value_at(game: &Walkthrough, pointer: &str) -> Result<Json> {
    const LONGEST_LIST: usize = 300;
    let (now, rules) = (game.now(), &game.engine().rules);
    let find = |pointer: &str| match pointer.trim_end_matches('/') {
        "" => Some(now.compared.clone()),
        "/marks" => Some(Json::array(now.marks.iter().map(|mark| mark.as_str().into()))),
        pointer => rules.resolve(&now.compared, pointer).cloned(),
    };
    if let Some(value) = find(pointer) {
        return Ok(value);
    }
    let mut parents = pointer.rmatch_indices('/').map(|(at, _)| &pointer[..at]);
    let (parent, value) =
        parents.find_map(|parent| Some((parent, find(parent)?))).context("give a pointer")?;
    let holds = match &value {
        Json::Object(members) => {
            members.iter().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
        }
        Json::Array(items) => plural(items.len(), "item"),
        other => other.to_string(),
    };
    bail!("there is nothing at {pointer}. {parent}/ holds {}", clip(&holds, LONGEST_LIST))
}

/// The steps around the present one.
pub fn play(screen: &mut Screen, game: &Walkthrough) {
    const EACH_WAY: usize = 10;
    let last = game.play.steps.len().min(game.step() + EACH_WAY);
    for step in game.step().saturating_sub(EACH_WAY)..=last {
        let (tone, mark) =
            if step == game.step() { (Tone::Strong, '>') } else { (Tone::Plain, ' ') };
        let phase = step.checked_sub(1).and_then(|before| game.seen().get(before));
        screen.spans(&[
            (tone, &format_args!("{mark}{step:>5}  {}", decision_to(game, step))),
            (Tone::Faint, &format_args!("  {}", phase.map_or("", Observation::phase))),
        ]);
        for assertion in game.play.assertions_at(step) {
            screen.line(format_args!("        {}", assertion.to_line()));
        }
    }
}

fn decision_to(game: &Walkthrough, step: usize) -> String {
    let Some(made) = step.checked_sub(1).map(|at| &game.play.steps[at]) else {
        return "the start".into();
    };
    let decision = clip(&made.action.to_json().to_string(), LONGEST_DECISION);
    match made.rolls.is_empty() {
        true => decision,
        false => format!("{decision}, rolling {}", Json::array(made.rolls.to_vec())),
    }
}

/// Says what an edit took out of the play.
pub fn dropped(screen: &mut Screen, steps: &[Step], what: &str) {
    let lines = match steps.iter().map(|step| step.assertions.len()).sum() {
        0 => String::new(),
        count => format!(" and {}", plural(count, "assertion")),
    };
    if !steps.is_empty() {
        screen.toned(Tone::Warning, format_args!("Dropped {}{lines}.", plural(steps.len(), what)));
    }
}

/// How the rest of the play goes after an insertion or a drop.
pub fn rest(screen: &mut Screen, game: &Walkthrough) {
    if let [Handover { step, from, to }, others @ ..] = &game.handovers()[..] {
        let (count, from, to) =
            (plural(others.len() + 1, "decision"), from.join(", "), to.join(", "));
        screen.toned(
            Tone::Warning,
            format_args!(
                "Another player now makes {count}, first at step {step}: {to}, not {from}."
            ),
        );
    }
    match game.obstacle() {
        Some(stop) => {
            let step = game.last_step() + 1;
            screen.toned(Tone::Warning, format_args!("The play now stops at step {step}: {stop}"));
        }
        None => screen.line("The rest of the play still goes to its end."),
    }
}
