//! What every output says of a cause: its title, its phases, how values moved and what to run next.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use quiver_replay::{Failure, Verdict};
use quiver_upkeep::causes::{Cause, Migration, Moved, Movement};

use super::Results;
use crate::terminal::{clip, plural, shell_word, thousands};

/// `12 cases diverged`, with the audit that found it.
pub fn title(cause: &Cause) -> String {
    let verdict = match verdicts_of(cause)[..] {
        [(verdict, _)] => verdict.name(),
        _ => "failed",
    };
    let check = cause.example().1.signature.check.as_ref().map(|check| format!(" ({check})"));
    format!("{} {verdict}{}", plural(cause.cases().count(), "case"), check.unwrap_or_default())
}

/// How a command is told of it.
pub fn flag(cause: &Cause) -> String {
    format!("--{} {}", if cause.is_one_group() { "group" } else { "cause" }, shell_word(&cause.id))
}

pub fn verdicts_of(cause: &Cause) -> Vec<(Verdict, usize)> {
    commonest_first(cause.cases().map(|(outcome, _)| outcome.verdict))
}

pub fn phases_of<'a>(failures: impl Iterator<Item = &'a Failure>) -> Vec<(&'a str, usize)> {
    commonest_first(failures.map(|failure| failure.phase.as_str()))
}

fn commonest_first<T: Ord>(all: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    all.for_each(|one| *counts.entry(one).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

/// One line under a heading, which may go on over the next lines.
pub struct Fact {
    pub heading: &'static str,
    pub text: String,
}

/// What the cases of a cause have to say together, in at most `most` lines under each heading. Also
/// says whether any were left out.
pub fn facts(results: &Results, cause: &Cause, most: usize) -> (Vec<Fact>, bool) {
    let (mut facts, mut is_cut) = (Vec::new(), false);
    let mut add = |heading, lines: Vec<String>| {
        let more = lines.len().checked_sub(most).filter(|&more| more > 0);
        is_cut |= more.is_some();
        let more = more.map(|more| format!("and {} more", thousands(more)));
        facts.extend(lines.into_iter().take(most).chain(more).map(|text| Fact { heading, text }));
    };
    let verdicts = verdicts_of(cause);
    if verdicts.len() > 1 {
        add("verdicts", vec![counted(&verdicts, usize::MAX)]);
    }
    if cause.example().0.verdict != Verdict::Invalid {
        add("in", vec![counted(&phases_of(cause.cases().map(|case| case.1)), most)]);
    } else if cause.cases().count() > 1 {
        add("cases", cause.cases().map(|(outcome, _)| outcome.name.clone()).collect());
    }
    // One case's movements are its changes, which are shown anyway.
    if cause.cases().count() > 1 {
        let (usual, rare) = movement_lines(&cause.movements());
        add("moved", usual);
        add("rarely", rare);
    }
    let stopped = cause.stopped();
    if stopped.cases > 0 {
        let (unreached, all) =
            (thousands(stopped.unreached), plural(stopped.decisions, "decision"));
        let cases = plural(stopped.cases, "case");
        add(
            "stopped",
            vec![format!("{cases}, by a refusal: {unreached} of {all} are not reached")],
        );
    }
    add("bug", bug_notes(results, cause));
    (facts, is_cut)
}

fn counted(counts: &[(impl ToString, usize)], most: usize) -> String {
    let listed = counts.iter().take(most).map(|(name, count)| match counts.len() {
        1 => name.to_string(),
        _ => format!("{} ({})", name.to_string(), thousands(*count)),
    });
    let others = (counts.len() > most).then(|| format!("and {} more", counts.len() - most));
    listed.chain(others).collect::<Vec<_>>().join(", ")
}

/// A line for each usual path, and one with an example for each rare movement.
fn movement_lines(paths: &[Moved]) -> (Vec<String>, Vec<String>) {
    const MOST_ON_A_LINE: usize = 3;
    let told = |it: &Movement| format!("{} ({})", it.text, plural(it.cases, "case"));
    let (mut usual, mut rare) = (Vec::new(), Vec::new());
    for path in paths {
        let (odd, common): (Vec<_>, Vec<_>) =
            path.movements.iter().partition(|movement| path.is_rare || movement.is_rare);
        for line in common.chunks(MOST_ON_A_LINE) {
            let line: Vec<_> = line.iter().copied().map(told).collect();
            usual.push(format!("{}: {}", path.pattern, line.join(", ")));
        }
        rare.extend(odd.into_iter().map(|movement| {
            let (outcome, failure) = movement.example;
            let (name, step) = (&outcome.name, failure.step);
            // The legal decisions follow from the rest, so their oddities come last.
            let line = format!("{}: {}, as in {name}, step {step}", path.pattern, told(movement));
            (!path.pattern.starts_with("/state") && !path.pattern.starts_with("/rolls"), line)
        }));
    }
    rare.sort_by_key(|&(is_consequence, _)| is_consequence);
    (usual, rare.into_iter().map(|(_, line)| line).collect())
}

/// What the ledger has to say of its cases.
fn bug_notes(results: &Results, cause: &Cause) -> Vec<String> {
    const LONGEST_TITLE: usize = 200;
    let notes = cause.cases().filter_map(|(outcome, _)| {
        match (results.fixed.get(&outcome.name), &outcome.bug) {
            (Some(fixed), _) => {
                let when = fixed
                    .version
                    .as_ref()
                    .map_or("closed".into(), |version| format!("fixed in {version}"));
                Some(format!(
                    "{} ({}) was {when}, and {} fails again",
                    fixed.bug,
                    clip(&fixed.title, LONGEST_TITLE),
                    outcome.name
                ))
            }
            (_, Some(bug)) if outcome.verdict != Verdict::UnexpectedPass => {
                Some(format!("{bug} is open, but records another failure of {}", outcome.name))
            }
            _ => None,
        }
    });
    notes.collect()
}

/// A command to run next.
#[derive(Clone)]
pub struct Next {
    /// The answer that it is for.
    pub heading: &'static str,
    pub command: String,
    pub why: String,
}

impl Next {
    pub fn new(heading: &'static str, arguments: String, why: &str) -> Self {
        Self { heading, command: format!("quiver {arguments}"), why: why.to_owned() }
    }
}

pub const NEXT: &str = "next";
const NOT_MEANT: &str = "not meant";
const MEANT: &str = "meant";

/// What to run if the change was not meant, and if it was. A damaged file has neither: its message
/// gives the remedy.
pub fn next_commands(cause: &Cause) -> Vec<Next> {
    let (outcome, failure) = cause.example();
    let (case, flag) = (shell_word(&outcome.name), flag(cause));
    let only = |arguments, why| vec![Next::new(NEXT, arguments, why)];
    match (outcome.verdict, &failure.signature.check, outcome.bug.as_deref().map(shell_word)) {
        _ if cause.is_edited_plays() => {
            only(format!("repair {flag}"), "carries the expectations over to the edited plays")
        }
        (Verdict::Invalid, ..) => Vec::new(),
        (Verdict::UnexpectedPass, _, Some(bug)) => {
            only(format!("bug close {bug}"), "if it is fixed")
        }
        (_, Some(check), None) => only(
            format!("audit {case} --check {} --file-bugs", shell_word(check)),
            "to shrink it and file a bug",
        ),
        (Verdict::Flaky, ..) => only(format!("audit {case}"), "to find what varies"),
        (.., Some(bug)) if cause.cases().count() == 1 => {
            let edit = format!("bug edit {bug} --case {case}");
            let edit = only(edit, "if this is how that bug now fails");
            let is_early = outcome.verdict == Verdict::Diverged;
            if is_early { [edit, if_meant(cause, &flag)].concat() } else { edit }
        }
        _ => [if_not_meant(cause, &flag), if_meant(cause, &flag)].concat(),
    }
}

fn if_not_meant(cause: &Cause, flag: &str) -> Vec<Next> {
    let (outcome, failure) = cause.example();
    let (case, step) = (shell_word(&outcome.name), failure.step);
    let play = shell_word(&format!("saved-games/{}.jsonl", outcome.name));
    let next = |arguments, why: &str| Next::new(NOT_MEANT, arguments, why);
    vec![
        match outcome.verdict {
            Verdict::Diverged | Verdict::Refused => {
                next(format!("show {case} --html replay.html"), &format!("opens at step {step}"))
            }
            _ => next(format!("repro {play}"), "shrinks it and files a bug"),
        },
        next(format!("debug {case}"), "stops just before that step"),
        next(format!("bisect {flag}"), "finds the commit"),
    ]
}

fn if_meant(cause: &Cause, flag: &str) -> Vec<Next> {
    let next = |arguments, why: &str| Next::new(MEANT, arguments, why);
    let migrations = cause.migrations().into_iter().map(|migration| match migration {
        Migration::Rename(rename) => format!("--rename {}", shell_word(&rename)),
        Migration::Phase(names) => format!("--phase {}", shell_word(&names)),
        Migration::Decision(expression) => format!("--decision {}", shell_word(&expression)),
    });
    let migrations: Vec<_> = migrations.collect();
    if !migrations.is_empty() {
        let engine = shell_word(cause.example().0.engine());
        let migrate = format!("migrate --engine {engine} {}", migrations.join(" "));
        return vec![next(migrate, "it looks like a new name; then run again")];
    }
    let stopped = cause.stopped();
    let mut commands = Vec::new();
    if stopped.cases > 0 {
        let loss = format!("instead, loses {}", plural(stopped.unreached, "decision"));
        commands.push(next(format!("repair {flag}"), "edits the plays that stop; then run again"));
        commands.push(next(format!("cut {flag}"), &loss));
    }
    let can_end = |(_, failure): &(_, &Failure)| failure.end().1 == Verdict::Diverged;
    if let count @ 1.. = cause.cases().filter(can_end).count() {
        let why = match count == cause.cases().count() {
            true => "takes the new values".to_owned(),
            false => format!("takes the new values in the {} that can", plural(count, "case")),
        };
        commands.push(next(format!("accept {flag}"), &why));
    }
    commands
}
