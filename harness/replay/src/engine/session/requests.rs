//! The text of requests, for an engine that can do what they ask.

use quiver_protocol::PROTOCOL;

use super::Session;
use crate::engine::{Answer, Capability, Stop};
use crate::play::{Action, Save, Start, Step};
use crate::{Engine, Error, Json, Result};

impl Session {
    pub(in crate::engine) fn start_request(
        &mut self,
        start: &Start,
        seat: Option<&str>,
    ) -> Answer<String> {
        self.blank_save = self.engine.blank_save(start);
        let (op, mut members) = match start {
            Start::Setup { .. } if self.hello.can(Capability::Rolls) => ("start", start.members()),
            Start::Setup { .. } => ("start", start.without_rolls().members()),
            Start::Save(save) if self.hello.can(Capability::Files) => {
                let path = self.save_path()?;
                std::fs::write(&path, save).map_err(Error::io("write", &path))?;
                ("load", save.members(("file", path.to_string_lossy().as_ref().into())))
            }
            Start::Save(_) => self.require(Capability::Save).map(|()| ("load", start.members()))?,
        };
        // Otherwise its dice would depend on the games that the process played before.
        if self.hello.can(Capability::Reseed)
            && matches!(start, Start::Save(it) if it.seed.is_none())
        {
            members.push(("seed", Json::Int(1)));
        }
        members.extend(seat.map(|seat| ("seat", seat.into())));
        Ok(request(op, members))
    }

    pub(in crate::engine) fn step_request(&mut self, step: &Step) -> Answer<String> {
        let Action::Decision(decision) = &step.action else {
            return self.require(Capability::Undo).map(|()| request("undo", []));
        };
        let rolls = step.rolls.members().filter(|_| self.hello.can(Capability::Rolls));
        Ok(request("apply", [("decision", decision.clone())].into_iter().chain(rolls)))
    }

    pub(super) fn require(&mut self, capability: Capability) -> Answer<()> {
        if self.hello()?.can(capability) {
            return Ok(());
        }
        Err(Stop::Refused(format!("the engine does not list `{}` in `can`", capability.name())))
    }

    /// A path with no file at it, so that an old save cannot be taken for a new one.
    pub(super) fn save_path(&mut self) -> Result<std::path::PathBuf> {
        let folder = self.engine.temporary_folder()?;
        Ok(self.save_folder.insert(folder).path().join(self.blank_save.file_name()))
    }
}

impl Engine {
    /// The ending and the seed of the saves of a game that began so.
    pub fn blank_save(&self, start: &Start) -> Save {
        let (ending, seed) = match start {
            Start::Save(save) => (save.ending.clone(), save.seed),
            Start::Setup { .. } => (None, None),
        };
        Save { bytes: [].into(), ending: ending.or_else(|| self.save_ending.clone()), seed }
    }
}

pub(in crate::engine) fn hello_request() -> String {
    request("hello", [("protocol", Json::Int(PROTOCOL.into()))])
}

pub(in crate::engine) fn request<'a>(
    op: &str,
    members: impl IntoIterator<Item = (&'a str, Json)>,
) -> String {
    let mut line = format!("{{\"op\":\"{op}\"");
    for (name, value) in members {
        line.extend([",\"", name, "\":"]);
        value.push_to(&mut line);
    }
    line + "}\n"
}
