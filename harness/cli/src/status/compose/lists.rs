//! The bugs one by one: those open, those fixed, and those closed in another way.

use std::cmp::Reverse;

use quiver_tracker::figures::{Figures, FixedBug, ListedBug, OpenBug, OtherOutcome, ReleaseNotes};
use quiver_tracker::phase::UNKNOWN;
use quiver_tracker::{Date, Kind, Resolution, Severity};

use super::span;
use crate::status::document::{Document, Entry, Group, List, Section};
use crate::status::wording::{self, counted};
use crate::terminal::{clip, inert, thousands};

const LONGEST_TITLE: usize = 300;
const LONGEST_NAME: usize = 40;

pub fn open_bugs(figures: &Figures, most: usize) -> Option<Section> {
    let rank = |open: &OpenBug| {
        let latest = open.reopened_on.or(open.bug.reported);
        (latest >= Some(figures.period.from), is_grave(&open.bug), latest, open.bug.id)
    };
    let cut = Cut::of(figures.open_bugs.iter().map(rank), most);
    let group = |bugs: &[OpenBug]| {
        let entries = bugs.iter().filter(|open| cut.keeps(rank(open))).map(|open| {
            entry(
                &open.bug,
                open.bug.reported,
                open.reopened_on.map(|day| format!("reopened {day}")),
            )
        });
        let entries: Vec<_> = entries.collect();
        let count = match entries.len() == bugs.len() {
            true => thousands(bugs.len()),
            false => format!("{} of {}", entries.len(), thousands(bugs.len())),
        };
        let name = format!("{} ({count})", line(phase(&bugs[0].bug)));
        Group { name: Some(name), anchor: Some(anchor(bugs)), entries }
    };
    let lists = Vec::from_iter(List::of(None, open_by_phase(figures).map(group)));
    let sentence = format!(
        "Those open at the end of the {}, by phase, each with its id and the day first reported.",
        span(figures)
    );
    section("Open bugs", [Some(sentence), cut.sentence()], lists)
}

pub fn open_by_phase<'a>(figures: &'a Figures) -> impl Iterator<Item = &'a [OpenBug<'a>]> {
    figures.open_bugs.chunk_by(|one, next| phase(&one.bug) == phase(&next.bug))
}

/// Where a page lists the open bugs of one phase.
pub fn anchor(bugs: &[OpenBug]) -> String {
    format!("open-{}", bugs[0].bug.id)
}

pub fn phase<'a>(bug: &ListedBug<'a>) -> &'a str {
    bug.phase.unwrap_or(UNKNOWN)
}

pub fn fixes(figures: &Figures, most: usize) -> Option<Section> {
    let all = &figures.fixes.notes;
    let cut = Cut::of(all.iter().flat_map(|notes| &notes.bugs).map(rank_of_fix), most);
    let list = |notes: &ReleaseNotes| {
        let heading = match (notes.version.map(line), notes.date) {
            (Some(version), Some(date)) => format!("{version}, {}", wording::day(date)),
            (Some(version), None) => version,
            (None, _) => "Awaiting the next release".to_owned(),
        };
        List::of(Some(heading), fixes_by_phase(notes, &cut))
    };
    let sentence = "By release and phase, each with its id and the day it was fixed.".to_owned();
    section("Fixes", [Some(sentence), cut.sentence()], all.iter().filter_map(list).collect())
}

pub fn other_outcomes(figures: &Figures, most: usize) -> Option<Section> {
    let rank = |closed: &OtherOutcome| (is_grave(&closed.bug), closed.closed_on, closed.bug.id);
    let cut = Cut::of(figures.other_outcomes.iter().map(rank), most);
    let group = |outcomes: &[OtherOutcome]| {
        let name = match outcomes[0].resolution {
            Resolution::Fixed => "Fixed on an unknown day",
            Resolution::WontFix => "Will not be fixed",
            Resolution::NotABug => "Not a bug",
            Resolution::CannotReproduce => "Could not be reproduced",
            Resolution::Duplicate => "Duplicates, which count nowhere",
        };
        let entries = outcomes.iter().filter(|closed| cut.keeps(rank(closed))).map(|closed| {
            let original = closed.duplicate_of.map(|original| format!("duplicate of {original}"));
            entry(&closed.bug, closed.closed_on, original)
        });
        Group { name: Some(name.to_owned()), anchor: None, entries: entries.collect() }
    };
    let groups = figures.other_outcomes.chunk_by(|one, next| one.resolution == next.resolution);
    let lists = Vec::from_iter(List::of(None, groups.map(group)));
    let sentence = "Each with its id and the day it was closed.".to_owned();
    section("Other outcomes", [Some(sentence), cut.sentence()], lists)
}

pub fn release_notes(notes: &ReleaseNotes, most: usize) -> Document {
    let bugs = counted(notes.bugs.len(), "bug", "bugs");
    let (title, standing) = match (notes.version.map(line), notes.date) {
        (Some(version), Some(date)) => (
            format!("Release {version}"),
            format!("Released on {}. It fixes {bugs}.", wording::day(date)),
        ),
        (Some(version), None) => (format!("Release {version}"), format!("It fixes {bugs}.")),
        (None, _) => ("The next release".to_owned(), format!("So far it fixes {bugs}.")),
    };
    let cut = Cut::of(notes.bugs.iter().map(rank_of_fix), most);
    let summary = [Some(standing), repeats(notes.fixes, notes.bugs.len()), cut.sentence()];
    let lists = Vec::from_iter(List::of(None, fixes_by_phase(notes, &cut)));
    Document {
        title,
        summary: summary.into_iter().flatten().collect(),
        sections: vec![Section { lists, ..Section::default() }],
        ..Document::default()
    }
}

/// Explains why there are more fixes than bugs.
pub fn repeats(fixes: usize, bugs: usize) -> Option<String> {
    (fixes > bugs).then(|| {
        let bugs = counted(bugs, "bug", "bugs");
        format!("The {fixes} fixes were to {bugs}: one that is reopened and fixed again counts each time.")
    })
}

/// Shortens a list to the entries of the highest rank.
struct Cut<Rank> {
    /// `None` if all are kept.
    best_left_out: Option<Rank>,
    kept: usize,
    all: usize,
}

impl<Rank: Ord + Copy> Cut<Rank> {
    fn of(ranks: impl Iterator<Item = Rank>, most: usize) -> Self {
        let mut ranks: Vec<Rank> = ranks.collect();
        ranks.sort_unstable_by_key(|rank| Reverse(*rank));
        let best_left_out = ranks.get(most).copied();
        let kept = ranks.partition_point(|rank| Some(*rank) > best_left_out);
        Cut { best_left_out, kept, all: ranks.len() }
    }

    fn keeps(&self, rank: Rank) -> bool {
        Some(rank) > self.best_left_out
    }

    fn sentence(&self) -> Option<String> {
        (self.kept < self.all).then(|| {
            format!(
                "To keep this short, only {} of the {} are listed: the newest and the gravest. \
                 The HTML version has them all.",
                thousands(self.kept),
                thousands(self.all)
            )
        })
    }
}

type FixRank = (bool, Option<Date>, quiver_tracker::BugId);

fn rank_of_fix(fix: &FixedBug) -> FixRank {
    (is_grave(&fix.bug), fix.fixed_on, fix.bug.id)
}

fn fixes_by_phase<'a>(
    notes: &'a ReleaseNotes,
    cut: &'a Cut<FixRank>,
) -> impl Iterator<Item = Group> + 'a {
    let has_phases = notes.bugs.iter().any(|fix| fix.bug.phase.is_some());
    notes.bugs.chunk_by(|one, next| phase(&one.bug) == phase(&next.bug)).map(move |fixes| {
        let entries = fixes.iter().filter(|fix| cut.keeps(rank_of_fix(fix))).map(|fix| {
            let history = match (fix.fixed_before, fix.reopened_since) {
                (_, true) => Some("reopened since"),
                (true, false) => Some("fixed again"),
                (false, false) => None,
            };
            entry(&fix.bug, fix.fixed_on, history.map(String::from))
        });
        let name = has_phases.then(|| line(phase(&fixes[0].bug)));
        Group { name, anchor: None, entries: entries.collect() }
    })
}

fn section(
    heading: &'static str,
    sentences: [Option<String>; 2],
    lists: Vec<List>,
) -> Option<Section> {
    let sentences = sentences.into_iter().flatten().collect();
    (!lists.is_empty()).then(|| Section { heading, sentences, lists, ..Section::default() })
}

fn entry(bug: &ListedBug, date: Option<Date>, history: Option<String>) -> Entry {
    let name = |text: &str| inert(&clip(text, LONGEST_NAME));
    let imported_id = |id: &str| match id.starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("no. {}", name(id)),
        false => name(id),
    };
    let remarks = [
        history,
        bug.severity.filter(|severity| *severity >= Severity::High).map(|it| it.to_string()),
        bug.kind.filter(|kind| *kind == Kind::Crash).map(|kind| kind.to_string()),
        bug.imported_id.map(imported_id),
        bug.reporter.map(|reporter| format!("from {}", name(reporter))),
    ];
    Entry {
        id: bug.id,
        date: date.map_or_else(|| "no date".to_owned(), String::from),
        title: line(bug.title),
        remarks: remarks.into_iter().flatten().collect::<Vec<_>>().join(", "),
        is_grave: is_grave(bug),
    }
}

fn is_grave(bug: &ListedBug) -> bool {
    bug.severity >= Some(Severity::High) || bug.kind == Some(Kind::Crash)
}

fn line(text: &str) -> String {
    inert(&clip(text, LONGEST_TITLE))
}
