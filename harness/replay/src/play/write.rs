//! Writing play files.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::{Action, Assertion, Demand, Play, Save, Start, Step};
use crate::json::{Json, Object};

impl Play {
    /// The play as one file that stands alone: a save goes into its header.
    pub fn to_text(&self) -> String {
        self.text(self.start.members())
    }

    /// The play as the corpus keeps it, with any save in the file named.
    pub fn to_text_beside(&self, save_file: &str) -> String {
        match &self.start {
            Start::Setup { .. } => self.to_text(),
            Start::Save(save) => self.text(save.members(("save_file", save_file.into()))),
        }
    }

    fn text(&self, start: Vec<(&str, Json)>) -> String {
        let ending = match &self.start {
            Start::Save(Save { ending: Some(it), .. }) => Some(("save_ending", (**it).into())),
            _ => None,
        };
        let members = [("quiver", Json::Int(self.format()))].into_iter().chain(start).chain(ending);
        let header = line(members, &self.notes);
        let mut lines = vec![header];
        lines.extend(self.assertions.iter().map(Assertion::to_line));
        for step in &self.steps {
            lines.push(step.to_line());
            lines.extend(step.assertions.iter().map(Assertion::to_line));
        }
        lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

impl Start {
    /// As a header and a `start` or `load` request both give it.
    pub(crate) fn members(&self) -> Vec<(&'static str, Json)> {
        match self {
            Self::Setup { setup, seed, rolls } => {
                let members = [("setup", setup.clone()), ("seed", (*seed).into())];
                members.into_iter().chain(rolls.members()).collect()
            }
            Self::Save(save) => save.members(match str::from_utf8(save) {
                Ok(text) => ("save", text.into()),
                Err(_) => ("save_base64", BASE64_STANDARD.encode(save).as_str().into()),
            }),
        }
    }
}

impl Save {
    /// The member that gives its bytes, and its seed.
    pub(crate) fn members(&self, bytes: (&'static str, Json)) -> Vec<(&'static str, Json)> {
        [bytes].into_iter().chain(self.seed.map(|seed| ("seed", seed.into()))).collect()
    }
}

impl Step {
    pub fn to_line(&self) -> Json {
        let action = match &self.action {
            Action::Decision(decision) => ("decision", decision.clone()),
            Action::Undo => ("undo", Json::Bool(true)),
        };
        line([action].into_iter().chain(self.rolls.members()), &self.notes)
    }
}

impl Assertion {
    pub fn to_line(&self) -> Json {
        let refusal = |first, because: &Option<String>| {
            let because = because.as_deref().map(|text| ("because", text.into()));
            line([first].into_iter().chain(because), &self.notes)
        };
        match &self.demand {
            Demand::Expect(values) => line([("expect", Json::Object(values.clone()))], &self.notes),
            Demand::Assert(it) => line([("assert", it.to_string().as_str().into())], &self.notes),
            Demand::Refuse { decision, because } => refusal(("refuse", decision.clone()), because),
            Demand::RefuseUndo { because } => refusal(("refuse_undo", Json::Bool(true)), because),
        }
    }
}

fn line<'a>(members: impl IntoIterator<Item = (&'a str, Json)>, notes: &'a Object) -> Json {
    let members: Vec<_> = members.into_iter().collect();
    // A note of an older format may have the name of a member.
    let notes = notes.iter().filter(|(name, _)| members.iter().all(|(own, _)| own != name));
    Json::object(members.iter().cloned().chain(notes.map(|(name, it)| (name, it.clone()))))
}
