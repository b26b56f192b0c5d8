//! What to run next about a cause.

use quiver_replay::{Remedy, Verdict};
use quiver_upkeep::causes::{Cause, Migration};

use crate::terminal::{plural, shell_word};

/// A command to run next.
#[derive(Clone)]
pub struct Next {
    /// The answer that it is for.
    pub heading: &'static str,
    pub arguments: Vec<String>,
    /// The same, to paste into a shell.
    pub command: String,
    pub why: String,
}

impl Next {
    pub fn new(heading: &'static str, arguments: &[&str], why: &str) -> Self {
        let word = |it: &&str| if it.starts_with("--") { it.to_string() } else { shell_word(it) };
        let command =
            format!("quiver {}", arguments.iter().map(word).collect::<Vec<_>>().join(" "));
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Self { heading, arguments, command, why: why.to_owned() }
    }

    /// Whether it changes the cases to fit the game.
    pub fn is_if_meant(&self) -> bool {
        self.heading == MEANT
    }
}

pub const NEXT: &str = "next";
pub const NOT_MEANT: &str = "not meant";
const MEANT: &str = "meant";

/// What to run if the change was not meant, and if it was. A damaged file has neither: its message
/// gives the remedy.
pub fn next_commands(cause: &Cause) -> Vec<Next> {
    let (outcome, failure) = cause.example();
    let (case, id) = (outcome.name.as_str(), cause.id.as_str());
    let only = |arguments: &[&str], why| vec![Next::new(NEXT, arguments, why)];
    let is_edited = outcome.remedies.iter().any(|it| matches!(it, Remedy::Repair { .. }));
    match (failure.verdict(), &failure.signature.check, outcome.bug.as_deref()) {
        (Verdict::Invalid, ..) if is_edited => {
            only(&["repair", "--cause", id], "carries the expectations over to the edited plays")
        }
        (Verdict::Invalid, ..) => Vec::new(),
        (Verdict::UnexpectedPass, _, Some(bug)) => only(&["bug", "close", bug], "if it is fixed"),
        (_, Some(check), None) => {
            only(&["audit", case, "--check", check, "--file-bugs"], "to shrink it and file a bug")
        }
        (Verdict::Flaky, ..) => only(&["audit", case], "to find what varies"),
        (.., Some(bug)) if cause.members.len() == 1 => {
            let edit =
                only(&["bug", "edit", bug, "--case", case], "if this is how that bug now fails");
            if outcome.verdict == Verdict::Diverged {
                [edit, if_meant(cause)].concat()
            } else {
                edit
            }
        }
        (Verdict::Diverged | Verdict::Refused, ..) => {
            [if_not_meant(case, &failure.step.to_string(), id), if_meant(cause)].concat()
        }
        _ => {
            let repro = only(
                &["repro", &format!("saved-games/{case}.jsonl")],
                "shrinks it and files a bug",
            );
            [repro, if_not_meant(case, &failure.step.to_string(), id)].concat()
        }
    }
}

/// The one command that brings the cases up to date, if there is one.
pub fn fitting_command(cause: &Cause) -> Option<Next> {
    let fits = |next: &Next| ["migrate", "repair", "accept"].contains(&next.arguments[0].as_str());
    next_commands(cause).into_iter().find(fits)
}

pub fn if_not_meant(case: &str, step: &str, id: &str) -> Vec<Next> {
    let next = |arguments: &[&str], why| Next::new(NOT_MEANT, arguments, why);
    vec![
        next(&["show", case, "--html", "replay.html", "--step", step], "expected beside actual"),
        next(&["debug", case, "--step", step], "stops just before that step"),
        next(&["bisect", "--cause", id], "finds the commit"),
    ]
}

/// The one that fits comes first: `migrate`, `repair` or `accept`.
fn if_meant(cause: &Cause) -> Vec<Next> {
    let on_it = |command, why: &str| Next::new(MEANT, &[command, "--cause", &cause.id], why);
    let flags = cause.attribution.migrations.iter().flat_map(|migration| match migration {
        Migration::Rename { old, new } => ["--rename".to_owned(), format!("{old}={new}")],
        Migration::Phase { old, new } => ["--phase".to_owned(), format!("{old}={new}")],
        Migration::Decision(expression) => ["--decision".to_owned(), expression.clone()],
    });
    let flags: Vec<_> = flags.collect();
    if !flags.is_empty() {
        let start = ["migrate", "--engine", cause.example().0.engine()];
        let arguments: Vec<_> = start.into_iter().chain(flags.iter().map(String::as_str)).collect();
        return vec![Next::new(MEANT, &arguments, "it looks like a new name; then run again")];
    }
    let stopped = cause.stopped();
    if stopped.cases > 0 {
        let repair = on_it("repair", "edits the plays that stop");
        let loss = format!("instead, loses {}", plural(stopped.unreached, "decision"));
        let cut = (stopped.unreached < stopped.decisions).then(|| on_it("cut", &loss));
        return [repair].into_iter().chain(cut).collect();
    }
    let why = match cause.members.iter().filter(|member| member.can_be_accepted()).count() {
        _ if cause.kinds.iter().all(|total| total.kind.is_a_stop()) => return Vec::new(),
        0 => "once its cases reach their ends again".to_owned(),
        count if count == cause.members.len() => "takes the new values".to_owned(),
        count => format!("takes the new values in the {} that can", plural(count, "case")),
    };
    vec![on_it("accept", &why)]
}
