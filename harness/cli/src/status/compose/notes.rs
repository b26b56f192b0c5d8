//! What was fixed, by title.

use quiver_tracker::figures::{Figures, FixedBug, ReleaseNotes};

use crate::status::document::{Document, List, Section};
use crate::status::wording::{self, counted};
use crate::terminal::{clip, inert};

const LONGEST_LINE: usize = 300;

pub fn what_was_fixed(figures: &Figures) -> Option<Section> {
    let list = |notes: &ReleaseNotes| {
        let heading = match (notes.version.map(line), notes.date) {
            (Some(version), Some(date)) => format!("{version}, {}", wording::day(date)),
            (Some(version), None) => version,
            (None, _) => "Awaiting the next release".to_owned(),
        };
        List { heading: Some(heading), ..by_phase(notes) }
    };
    let lists: Vec<List> = figures.fixes.notes.iter().map(list).collect();
    (!lists.is_empty()).then(|| Section { heading: "What was fixed", lists, ..Section::default() })
}

pub fn release_notes(notes: &ReleaseNotes) -> Document {
    let bugs = counted(notes.bugs.len(), "bug", "bugs");
    let (title, standing) = match (notes.version.map(line), notes.date) {
        (Some(version), Some(date)) => (
            format!("Release {version}"),
            format!("Released on {}. It fixes {bugs}.", wording::day(date)),
        ),
        (Some(version), None) => (format!("Release {version}"), format!("It fixes {bugs}.")),
        (None, _) => ("The next release".to_owned(), format!("So far it fixes {bugs}.")),
    };
    Document {
        title,
        headlines: Vec::new(),
        summary: [standing].into_iter().chain(repeats(notes.fixes, notes.bugs.len())).collect(),
        prose: None,
        sections: vec![Section { lists: vec![by_phase(notes)], ..Section::default() }],
    }
}

/// Explains why there are more fixes than bugs.
pub fn repeats(fixes: usize, bugs: usize) -> Option<String> {
    (fixes > bugs).then(|| {
        let bugs = counted(bugs, "bug", "bugs");
        format!("The {fixes} fixes were to {bugs}: one that is reopened and fixed again counts each time.")
    })
}

fn by_phase(notes: &ReleaseNotes) -> List {
    let has_phases = notes.bugs.iter().any(|bug| bug.phase.is_some());
    let group = |bugs: &[FixedBug]| {
        let name = has_phases.then(|| line(bugs[0].phase.unwrap_or("other")));
        (name, bugs.iter().map(entry).collect())
    };
    let groups = notes.bugs.chunk_by(|one, next| one.phase == next.phase).map(group);
    List { heading: None, groups: groups.collect() }
}

fn entry(bug: &FixedBug) -> String {
    let remark = match (bug.fixed_before, bug.reopened_since) {
        (_, true) => " (reopened since)",
        (true, false) => " (fixed again)",
        (false, false) => "",
    };
    line(bug.title) + remark
}

fn line(text: &str) -> String {
    inert(&clip(text, LONGEST_LINE))
}
