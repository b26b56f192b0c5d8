//! Any member that quiver does not know is kept as a note, so a slip of the pen would check nothing.

use super::read::{ASSERTIONS, HEADER_MEMBERS, read_assertion};
use super::{Demand, Play};
use crate::json::{Json, Object};
use crate::spelling::meant;

impl Play {
    /// The name of each note that looks like a member that quiver would act on, and a sentence on
    /// it. A journal may repeat one on every line, so each is given once.
    pub fn misspelt_members(&self) -> Vec<(String, String)> {
        let header = [&HEADER_MEMBERS[..], &["engine", "check", "refused"]].concat();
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
        if self.notes.get("refused").is_some() && self.refused().is_none() {
            let doubt = "`refused` in the header is only kept as a note. It must be the text of the reason, in a play with no other line";
            doubts.push(("refused".into(), doubt.into()));
        }
        let undo = Json::object([("undo", Json::Bool(true))]);
        let refuses_undo = |step: &usize| {
            let mut demands = self.assertions_at(*step).iter().map(|line| &line.demand);
            demands.any(|it| matches!(it, Demand::Refuse { decision, .. } if *decision == undo))
        };
        doubts.extend((0..=self.steps.len()).find(refuses_undo).map(|step| {
            let advice = r#"To demand that an undo is refused, write {"refuse_undo":true}"#;
            (
                "undo".into(),
                format!("`refuse` after step {step} sends {undo} as a decision. {advice}"),
            )
        }));
        doubts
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
