//! What becomes of all that stood on the line of a step that is dropped.

use crate::json::Object;
use crate::play::{Play, Step};

impl Play {
    /// Gives the rolls, notes and assertions of a dropped step to the last one, which now stands for it.
    pub fn absorb(&mut self, dropped: Step) {
        let last = self.steps.len();
        self.add_notes(last, &dropped.notes);
        self.assertions_at_mut(last).extend(dropped.assertions);
        if let Some(step) = self.steps.last_mut() {
            step.rolls.append(dropped.rolls);
        }
    }

    /// Where a step has a note of the same name already, the two are joined.
    pub fn add_notes(&mut self, step: usize, more: &Object) {
        let notes = step.checked_sub(1).map_or(&mut self.notes, |at| &mut self.steps[at].notes);
        for (name, value) in more.iter() {
            let joined = match notes.get(name) {
                Some(own) if own != value => {
                    format!("{}; {}", own.label(), value.label()).as_str().into()
                }
                _ => value.clone(),
            };
            notes.edit([(name, Some(joined))]);
        }
    }
}
