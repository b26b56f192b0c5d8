//! What an engine may offer beside play: saves, suggestions, pictures and mirror images.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::{Session, breach, request};
use crate::engine::near_miss::Reply;
use crate::engine::{Answer, Capability, Mirror};
use crate::play::Save;
use crate::{Json, files, limits};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Picture {
    Svg(String),
    Text(String),
}

impl Session {
    pub fn save(&mut self) -> Answer<Save> {
        self.require(Capability::Save)?;
        if let Some(save) = self.known_save() {
            return Ok(save);
        }
        if self.hello.can(Capability::Files) {
            let path = self.save_path()?;
            self.ask(Reply::Save, "save", [("file", path.to_string_lossy().as_ref().into())])?;
            let bytes = files::read_as_is(&path, limits::FILE_BYTES);
            let bytes =
                bytes.map_err(|_| breach("save left no readable file at the path given"))?;
            return Ok(self.blank_save.with_bytes(bytes));
        }
        let reply = self.ask(Reply::Save, "save", [])?;
        let text = |name| reply.present(name).and_then(Json::as_str);
        match (text("save"), text("save_base64")) {
            (Some(text), None | Some("")) => Ok(self.blank_save.with_bytes(text.as_bytes())),
            (_, Some(text)) => match BASE64_STANDARD.decode(text) {
                Ok(bytes) => Ok(self.blank_save.with_bytes(bytes)),
                Err(_) => Err(breach("`save_base64` is not base64")),
            },
            _ => Err(breach("the reply to save needs `save` or `save_base64`, as text")),
        }
    }

    pub fn suggest(&mut self, seed: i128) -> Answer<Option<Json>> {
        self.require(Capability::Suggest)?;
        if self.tries_candidates {
            return self.suggest_candidate(seed);
        }
        Ok(self
            .ask(Reply::Suggestion, "suggest", [("seed", seed.into())])?
            .present("decision")
            .cloned())
    }

    pub fn picture(&mut self) -> Answer<Picture> {
        self.require(Capability::Picture)?;
        let reply = self.ask(Reply::Picture, "picture", [])?;
        let text =
            |name| reply.get(name)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let picture = text("svg").map(Picture::Svg).or_else(|| text("text").map(Picture::Text));
        picture.ok_or_else(|| breach("the reply to picture needs `svg` or `text`"))
    }

    pub fn mirror(&mut self, what: Mirror, value: &Json) -> Answer<Json> {
        self.require(Capability::Mirror)?;
        let member = match what {
            Mirror::Setup => "setup",
            Mirror::Save => "save",
            Mirror::Decision => "decision",
            Mirror::Observation => "observation",
        };
        let reply = self.ask(Reply::Mirror, "mirror", [(member, value.clone())])?;
        reply
            .get(member)
            .cloned()
            .ok_or_else(|| breach(&format!("the reply to mirror needs `{member}`")))
    }

    fn ask<const N: usize>(
        &mut self,
        kind: Reply,
        op: &str,
        members: [(&str, Json); N],
    ) -> Answer<Json> {
        self.send(&request(op, members), 1)?;
        self.receive(self.engine.step_timeout)?;
        // A save or a picture would push the last observation out of the reader.
        let observations = std::mem::take(&mut self.reader);
        let reply = self.reply(kind);
        self.reader = observations;
        reply
    }
}
