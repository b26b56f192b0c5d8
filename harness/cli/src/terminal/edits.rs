//! The edits to plays, by kind of edit and of decision.

use std::collections::{BTreeMap, BTreeSet};

use quiver_upkeep::alignment::{Edit, EditKind};
use quiver_upkeep::repair::{Reach, Repaired};

use super::rewritten::code;
use super::{Screen, Tone, plural, shell_word, thousands};

/// What `repair` did, as Markdown. `uncovered` is what has lost its last case, by engine.
pub fn show_repairs(
    screen: &mut Screen,
    repaired: &[Repaired],
    uncovered: &BTreeMap<String, Reach>,
    dry_run: bool,
) {
    let sum = |count: fn(&Repaired) -> usize| repaired.iter().map(count).sum::<usize>();
    let verb = if dry_run { "Would repair" } else { "Repaired" };
    let (cases, decisions) = (plural(repaired.len(), "case"), thousands(sum(|it| it.decisions)));
    screen.toned(Tone::Good, format_args!("{verb} {cases}, to {decisions} decisions in all:"));
    screen.blank();
    show_edits(screen, repaired.iter().map(|one| (one.case.as_str(), &one.edits[..])));
    for (count, noun, what) in [
        (
            sum(|it| it.by_hand.into()),
            "play",
            "edited by hand, and lined up with the old expectations",
        ),
        (sum(|it| it.rerolled), "step", "given back the dice that were recorded"),
        (sum(|it| it.played_on), "decision", "added by a bot"),
    ] {
        if count > 0 {
            screen.line(format_args!("- {} {what}", plural(count, noun)));
        }
    }
    if let Some((case, step)) =
        repaired.iter().find_map(|it| Some((&it.case, it.recorded.first()?)))
    {
        let (recorded, case) = (plural(sum(|it| it.recorded.len()), "new step"), shell_word(case));
        screen.line(format_args!(
            "- recorded {recorded}; see one with `quiver show {case} --step {step}`"
        ));
    }
    if repaired.iter().flat_map(|one| &one.edits).any(is_a_respelling) {
        screen.line("- to respell `legal` and `refuse` lines as well, use `quiver migrate --decision` instead");
    }
    if let lost @ 1.. = sum(|it| it.lost) {
        let lost = plural(lost, "decision");
        screen.toned(
            Tone::Warning,
            format_args!("- {lost} lost, where the game could not rejoin its old course"),
        );
    }
    for (engine, Reach { phases, marks, decisions }) in uncovered {
        for (names, what) in [
            (phases, "visits the phase"),
            (marks, "reaches the mark"),
            (decisions, "makes the decision"),
        ] {
            for name in names.iter().filter(|name| !name.is_empty()) {
                let (engine, name) = (code(engine), code(name));
                screen
                    .toned(Tone::Warning, format_args!("- no case of {engine} now {what} {name}"));
            }
        }
    }
}

/// A Markdown list of the cases' edits. A rare kind is the likeliest accident, so each is named,
/// the rarest first.
pub fn show_edits<'a>(screen: &mut Screen, cases: impl IntoIterator<Item = (&'a str, &'a [Edit])>) {
    const MOST_EXAMPLES: usize = 6;
    let mut verbs = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (case, edits) in cases {
        for edit in edits {
            let kinds = verbs.entry(verb(edit)).or_default();
            kinds.entry((&edit.decision_kind, &edit.phase)).or_default().push((case, edit));
        }
    }
    for (verb, kinds) in verbs {
        let cases: BTreeSet<_> = kinds.values().flatten().map(|(case, _)| case).collect();
        let count = plural(kinds.values().map(Vec::len).sum(), "decision");
        screen.line(format_args!("- {verb} {count} in {}", plural(cases.len(), "case")));
        let mut kinds: Vec<_> = kinds.iter().collect();
        kinds.sort_by_key(|(_, edits)| edits.len());
        let named = |((kind, phase), edits): &(&(&String, &String), &Vec<_>)| {
            let kind = if kind.is_empty() { String::new() } else { format!(" {}", code(kind)) };
            format!("{}{kind} in {}", thousands(edits.len()), code(phase))
        };
        for kind @ (_, edits) in kinds.iter().take(MOST_EXAMPLES) {
            screen.line(format_args!(
                "  - {}, such as {}",
                named(kind),
                example(edits[0].0, edits[0].1)
            ));
        }
        if let Some(others @ [_, ..]) = kinds.get(MOST_EXAMPLES..) {
            screen.line(format_args!(
                "  - {}",
                others.iter().map(named).collect::<Vec<_>>().join(", ")
            ));
        }
    }
}

fn is_a_respelling(edit: &Edit) -> bool {
    edit.kind == EditKind::Replace && !edit.lost
}

fn verb(edit: &Edit) -> &'static str {
    match edit.kind {
        EditKind::Drop => "dropped",
        EditKind::Insert => "inserted",
        EditKind::Move => "moved",
        EditKind::Replace if edit.lost => "replaced",
        EditKind::Replace => "respelt",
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
