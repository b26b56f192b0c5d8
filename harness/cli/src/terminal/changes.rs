//! The fields that differ.

use std::time::Duration;

use quiver_replay::Json;
use quiver_replay::compare::Change;
use quiver_replay::words::{around_the_difference, differ_unseen, reveal};
use similar::{ChangeTag, TextDiff};

use super::{Screen, Tone, clip, plural};

const BRIEF_CHANGES: usize = 6;
const BRIEF_LINES: usize = 12;
const BRIEF_CHARACTERS: usize = 100;
const DIFF_TIME: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Brief,
    Full,
}

impl Length {
    pub fn limit(self, brief: usize) -> usize {
        if self == Self::Brief { brief } else { usize::MAX }
    }
}

/// Shows changes, `more` being how many others there are. Says whether anything was left out.
pub fn show_changes(screen: &mut Screen, changes: &[Change], more: usize, length: Length) -> bool {
    let shown = changes.len().min(length.limit(BRIEF_CHANGES));
    let mut is_cut = false;
    let mut changes: Vec<_> = changes.iter().collect();
    changes.sort_by_key(|change| change.telling_rank());
    for change in &changes[..shown] {
        let text = |side: &'_ Option<Json>| side.as_ref().and_then(Json::as_str).map(str::to_owned);
        is_cut |= match (text(&change.expected), text(&change.actual)) {
            (Some(old), Some(new))
                if (old.contains('\n') || new.contains('\n')) && !differ_unseen(&old, &new) =>
            {
                screen.line(format_args!("    {}:", reveal(&change.path)));
                show_line_diff(screen, &old, &new, length)
            }
            _ => show_values(screen, change, length),
        };
    }
    let hidden = changes.len() - shown + more;
    if hidden > 0 {
        screen.toned(Tone::Faint, format_args!("    … and {}", plural(hidden, "more change")));
    }
    is_cut || hidden > 0
}

fn show_values(screen: &mut Screen, change: &Change, length: Length) -> bool {
    let longest = length.limit(BRIEF_CHARACTERS);
    let whole = [&change.expected, &change.actual]
        .map(|side| side.as_ref().map(|value| reveal(&value.canonical())));
    let path = clip(&reveal(&change.path), longest.saturating_mul(2));
    let (tone, verb, value) = match &whole {
        [Some(old), Some(new)] => {
            let [old_part, new_part] = around_the_difference(old, new, longest);
            screen.spans(&[
                (Tone::Plain, &format_args!("    {path}: ")),
                (Tone::Bad, &old_part),
                (Tone::Plain, &" → "),
                (Tone::Good, &new_part),
            ]);
            return old_part != *old || new_part != *new;
        }
        [Some(old), None] => (Tone::Bad, "removed", old),
        [None, new] => (Tone::Good, "added", new.as_ref().unwrap_or(&change.path)),
    };
    // An item of a set is named by its value, which need not be said twice.
    let item = change
        .actual
        .as_ref()
        .or(change.expected.as_ref())
        .map(|item| quiver_replay::json::escape_segment(&item.label()).into_owned());
    let set = item.and_then(|item| {
        change.path.strip_suffix(&format!("/{item}")).filter(|_| item.parse::<usize>().is_err())
    });
    let part = clip(value, longest);
    screen.spans(&[
        (Tone::Plain, &format_args!("    {}: ", set.unwrap_or(&path))),
        (tone, &format_args!("{verb} {part}")),
    ]);
    part != *value
}

fn show_line_diff(screen: &mut Screen, old: &str, new: &str, length: Length) -> bool {
    const CONTEXT_LINES: usize = 1;
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    let operations = diff.grouped_ops(CONTEXT_LINES).concat();
    let lines: Vec<_> =
        operations.iter().flat_map(|operation| diff.iter_changes(operation)).collect();
    let shown = lines.len().min(length.limit(BRIEF_LINES));
    for line in &lines[..shown] {
        let (tone, sign) = match line.tag() {
            ChangeTag::Equal => (Tone::Faint, ' '),
            ChangeTag::Delete => (Tone::Bad, '-'),
            ChangeTag::Insert => (Tone::Good, '+'),
        };
        let text =
            clip(&reveal(line.value().trim_end_matches('\n')), length.limit(2 * BRIEF_CHARACTERS));
        screen.spans(&[(Tone::Faint, &"    │ "), (tone, &format_args!("{sign} {text}"))]);
    }
    if shown < lines.len() {
        screen.toned(
            Tone::Faint,
            format_args!("    │ … and {}", plural(lines.len() - shown, "more line")),
        );
    }
    shown < lines.len()
}
