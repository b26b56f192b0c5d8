//! `quiver bug show`

use anyhow::Result;
use quiver_tracker::export::Facts;
use quiver_tracker::{BugId, CaseLink, Change, Closing, Event, Ledger, Origin, Resolution};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone};

/// Show a bug, its cases and its history
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver bug show k3f9\n  quiver bug show WAR-7")]
pub struct Args {
    /// The bug's id, the start of it, or the id that it was imported with
    id: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let ledger = Ledger::read(&context.project()?.root)?;
        let bug = ledger.find(&self.id)?;
        let facts = Facts::of(bug, &ledger);
        context.finish(&Shown { facts, duplicates: &bug.duplicates, events: &bug.events })
    }
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    facts: Facts<'a>,
    duplicates: &'a [BugId],
    events: &'a [Event],
}

impl Report for Shown<'_> {
    fn show(&self, screen: &mut Screen) {
        let bug = &self.facts;
        screen.toned(Tone::Strong, format_args!("{}  {}", bug.id, bug.title));
        for (name, value) in self.lines() {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                screen
                    .spans(&[(Tone::Faint, &format_args!("  {name:<12}")), (Tone::Plain, &value)]);
            }
        }
        if let Some(description) = bug.description {
            screen.blank();
            screen.block("  │ ", description);
        }
        if !bug.cases.is_empty() {
            screen.blank();
            screen.toned(Tone::Strong, "Cases");
            bug.cases.iter().for_each(|link| show_case(link, screen));
        }
        screen.blank();
        screen.toned(Tone::Strong, "History");
        for event in self.events {
            let date = event.date.map_or("undated".to_owned(), String::from);
            let origin = if event.origin == Origin::Import { " (imported)" } else { "" };
            let date = format!("  {date:<12}");
            screen.spans(&[
                (Tone::Faint, &date),
                (Tone::Plain, &told(&event.change)),
                (Tone::Faint, &origin),
            ]);
        }
    }
}

impl Shown<'_> {
    fn lines(&self) -> [(&'static str, Option<String>); 10] {
        let bug = &self.facts;
        let duplicates: Vec<&str> = self.duplicates.iter().map(BugId::as_str).collect();
        [
            ("status", closing(bug).or(Some("open".to_owned()))),
            ("phase", bug.phase.map(str::to_owned)),
            ("kind", bug.kind.map(|kind| kind.to_string())),
            ("severity", bug.severity.map(|severity| severity.to_string())),
            ("reported", Some(bug.reported.map_or("on an unknown day".to_owned(), String::from))),
            ("reporter", bug.reporter.map(str::to_owned)),
            ("found in", bug.found_in.map(str::to_owned)),
            ("labels", Some(bug.labels.join(", "))),
            ("imported", bug.source.map(|source| format!("{} {}", source.name, source.id))),
            ("duplicates", Some(duplicates.join(", "))),
        ]
    }
}

/// As in "It is …". `None` for an open bug.
pub(super) fn closing(bug: &Facts) -> Option<String> {
    let how = match (bug.resolution?, bug.fixed_in, bug.duplicate_of) {
        (_, _, Some(original)) => format!("a duplicate of {original}"),
        (Resolution::Fixed, Some(version), _) => format!("fixed in {version}"),
        (Resolution::Fixed, None, _) if bug.closed.is_some() => {
            "fixed for the next release".to_owned()
        }
        (resolution, ..) => resolution.to_string(),
    };
    Some(match bug.closed {
        Some(date) if bug.closed_estimated => format!("closed as {how}, on {date} (an estimate)"),
        Some(date) => format!("closed as {how}, on {date}"),
        None => format!("closed as {how}, on an unknown day"),
    })
}

fn show_case(link: &CaseLink, screen: &mut Screen) {
    screen.line(format_args!("  {}", link.case));
    match &link.failure {
        None => screen.toned(Tone::Faint, "    not yet reproduced"),
        Some(failure) => {
            let audit = failure.check.as_ref().map(|check| format!(", under the {check} audit"));
            let (verdict, step, phase) = (&failure.verdict, failure.step, &failure.phase);
            screen.line(format_args!(
                "    {verdict} at step {step} in {phase}{}",
                audit.unwrap_or_default()
            ));
            screen.block("    │ ", &failure.detail);
        }
    }
}

fn told(change: &Change) -> String {
    let noted = |what: String, note: &Option<String>| match note {
        Some(note) => format!("{what}: {note}"),
        None => what,
    };
    match change {
        Change::Opened(_) => "opened".to_owned(),
        Change::Edited(details) => {
            let set = serde_json::to_value(details).unwrap_or_default();
            let names =
                set.as_object().into_iter().flatten().map(|(name, _)| name.replace('_', " "));
            format!("edited: {}", names.collect::<Vec<_>>().join(", "))
        }
        Change::Reported(said) => {
            let by = said.reporter.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
            let version = said.found_in.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
            let words: Vec<_> = said.title.iter().chain(&said.description).cloned().collect();
            let words = Some(words.join(". ").replace('\n', " ")).filter(|words| !words.is_empty());
            noted(format!("reported again{by}{version}"), &words)
        }
        Change::Closed(closing) => noted(format!("closed as {}", how(closing)), &closing.note),
        Change::Corrected(closing) => format!("closing restated as {}", how(closing)),
        Change::Reopened { note } => noted("reopened".to_owned(), note),
        Change::Linked { case, failure: None, .. } => format!("linked {case}"),
        Change::Linked { case, failure: Some(_), .. } => format!("reproduced by {case}"),
        Change::Unlinked { case } => format!("unlinked {case}"),
    }
}

fn how(closing: &Closing) -> String {
    match (&closing.version, closing.original) {
        (_, Some(original)) => format!("a duplicate of {original}"),
        (Some(version), None) => format!("{} in {version}", closing.resolution),
        (None, None) => closing.resolution.to_string(),
    }
}
