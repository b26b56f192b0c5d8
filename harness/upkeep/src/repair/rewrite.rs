//! The new play, with all that people wrote in the old one at the steps where it now belongs.

use super::layout::Layout;
use super::search::Course;
use quiver_replay::Play;

/// `guided` is the last old step that has an expectation. The steps after it follow as they were.
pub(super) fn rewrite(
    old: &Play,
    guided: usize,
    course: &Course,
    layout: &Layout,
    stores_rolls: bool,
) -> Play {
    let mut play = Play { notes: old.notes.clone(), ..Play::new(old.start.clone()) };
    for (new, step) in (1..).zip(&course.steps) {
        let mut step = step.clone();
        let source = layout.sources[new];
        step.assertions.clear();
        step.notes = source.map(|source| old.steps[source - 1].notes.clone()).unwrap_or_default();
        // Elsewhere the stored faces stay, even those that the engine no longer rolls.
        let is_at_an_edit = course.sources[new - 1].is_none() || layout.stands_for[new] != source;
        if is_at_an_edit && (stores_rolls || course.sources[new - 1].is_none()) {
            step.rolls =
                if stores_rolls { course.seen[new].roll_values() } else { Default::default() };
        }
        play.steps.push(step);
    }
    for step in 0..=guided {
        let assertions = old.assertions_at(step);
        let has_lost_notes = step > 0
            && !old.steps[step - 1].notes.is_empty()
            && !layout.sources.contains(&Some(step));
        if assertions.is_empty() && !has_lost_notes {
            continue;
        }
        let place = layout.place_of(step);
        play.assertions_at_mut(place).extend_from_slice(assertions);
        if has_lost_notes {
            play.add_notes(place, &old.steps[step - 1].notes);
        }
    }
    play.steps.extend_from_slice(&old.steps[guided..]);
    play
}
