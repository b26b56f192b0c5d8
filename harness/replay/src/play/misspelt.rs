//! Any member that quiver does not know is kept as a note, so a slip of the pen would check nothing.

use super::Play;
use super::read::{ASSERTIONS, HEADER_MEMBERS, read_assertion};
use crate::json::Object;
use crate::spelling::meant;

impl Play {
    /// A sentence for each note that looks like a member that quiver would act on. A journal may
    /// repeat one on every line, so each is given once.
    pub fn misspelt_members(&self) -> Vec<String> {
        let header = [&HEADER_MEMBERS[..], &["engine", "check"]].concat();
        let mut doubts = Vec::new();
        let mut read = |notes: &Object, known: &[&str], place: &dyn Fn() -> String| {
            for (name, _) in notes.iter() {
                if doubts.iter().all(|(other, _)| other != name)
                    && let Some(advice) = advice(name, notes, known)
                {
                    let place = place();
                    let doubt = format!("`{name}` {place} is only kept as a note. {advice}");
                    doubts.push((name.to_owned(), doubt));
                }
            }
        };
        read(&self.notes, &header, &|| "in the header".into());
        for step in 0..=self.steps.len() {
            if let Some(made) = step.checked_sub(1) {
                read(&self.steps[made].notes, &["rolls"], &|| format!("at step {step}"));
            }
            for assertion in self.assertions_at(step) {
                let known: &[&str] = if assertion.is_refuse() { &["because"] } else { &[] };
                read(&assertion.notes, known, &|| format!("after step {step}"));
            }
        }
        doubts.into_iter().map(|(_, doubt)| doubt).collect()
    }
}

fn advice(name: &str, notes: &Object, known: &[&str]) -> Option<String> {
    if ASSERTIONS.contains(&name) {
        return read_assertion(name, notes.get(name)?, notes).err();
    }
    let meant = meant(name, &[known, &ASSERTIONS].concat()).filter(|_| !known.contains(&name))?;
    // Beside the real member, it is something else.
    notes.get(meant).is_none().then(|| format!("Did you mean `{meant}`?"))
}
