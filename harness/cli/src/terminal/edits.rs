//! The edits to plays, by kind and phase.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use quiver_upkeep::repair::{Edit, EditKind};

use super::rewritten::code;
use super::{Screen, plural, thousands};

/// A Markdown list of each case's edits, short enough for one screen.
pub fn show_edits<'a>(screen: &mut Screen, cases: impl IntoIterator<Item = (&'a str, &'a [Edit])>) {
    const MOST_PHASES: usize = 3;
    let mut kinds = BTreeMap::<_, BTreeMap<&str, Vec<_>>>::new();
    for (case, edits) in cases {
        for edit in edits {
            kinds.entry(edit.kind).or_default().entry(&edit.phase).or_default().push((case, edit));
        }
    }
    for (kind, phases) in kinds {
        let verb = match kind {
            EditKind::Drop => "dropped",
            EditKind::Insert => "inserted",
            EditKind::Move => "moved",
            EditKind::Replace => "replaced",
        };
        let mut phases: Vec<_> = phases.into_iter().collect();
        phases.sort_by_key(|(_, edits)| Reverse(edits.len()));
        let cases: BTreeSet<_> =
            phases.iter().flat_map(|(_, edits)| edits).map(|(case, _)| case).collect();
        let count = phases.iter().map(|(_, edits)| edits.len()).sum();
        screen.line(format_args!(
            "- {verb} {} in {}",
            plural(count, "decision"),
            plural(cases.len(), "case")
        ));
        for (phase, edits) in phases.iter().take(MOST_PHASES) {
            let (case, edit) = edits[0];
            screen.line(format_args!(
                "  - {} in {}, such as {}",
                thousands(edits.len()),
                code(phase),
                example(case, edit)
            ));
        }
        if let Some(others @ [_, ..]) = phases.get(MOST_PHASES..) {
            let count = others.iter().map(|(_, edits)| edits.len()).sum();
            screen.line(format_args!(
                "  - {} in {}",
                thousands(count),
                plural(others.len(), "other phase")
            ));
        }
    }
}

fn example(case: &str, edit: &Edit) -> String {
    let decision =
        edit.decision.as_ref().map_or("one".to_owned(), |decision| code(&decision.to_string()));
    let replaces = edit
        .replaces
        .as_ref()
        .map(|old| format!(" for {}", code(&old.to_string())))
        .unwrap_or_default();
    let by = if edit.by.is_empty() {
        String::new()
    } else {
        format!(" by {}", code(&edit.by.join(", ")))
    };
    let place = match (edit.kind, edit.old_step, edit.new_step) {
        (EditKind::Move, Some(old), Some(new)) => format!("from step {old} to {new}"),
        (.., Some(new)) => format!("at step {new}"),
        (_, old, None) => format!("at the old step {}", old.unwrap_or_default()),
    };
    format!("{decision}{replaces}{by} {place} of {}", code(case))
}
