//! What an engine says of itself.

use quiver_protocol::{Capability, PROTOCOL};

use crate::{Json, observation};

#[derive(Debug, Clone, Default)]
pub struct Hello {
    pub name: String,
    pub version: String,
    /// As listed, including any words that this quiver does not know.
    pub can: Vec<String>,
    /// Every phase in order of play, or none if the engine does not declare them.
    pub phases: Vec<String>,
    pub marks: Vec<String>,
}

impl Hello {
    pub(super) fn from_reply(reply: &Json) -> Result<Self, String> {
        match reply.present("protocol") {
            Some(version) if version.as_integer() == Some(PROTOCOL.into()) => {}
            Some(version) => {
                return Err(format!(
                    "it speaks protocol {version}, and this quiver speaks {PROTOCOL}"
                ));
            }
            None => return Err(format!("its reply to hello lacks \"protocol\":{PROTOCOL}")),
        }
        let list = |name| match reply.present(name) {
            None => Ok(&[][..]),
            Some(value) => {
                value.as_array().ok_or(format!("`{name}` in its reply to hello must be a list"))
            }
        };
        let text = |name| reply.present(name).map(Json::label).unwrap_or_default();
        let phase = |value| observation::phase(Some(value)).map(|path| path.label());
        Ok(Self {
            name: text("name"),
            version: text("version"),
            can: list("can")?.iter().map(Json::label).collect(),
            phases: list("phases")?.iter().map(phase).collect::<Result<_, _>>()?,
            marks: list("marks")?.iter().map(Json::label).collect(),
        })
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.can.iter().any(|word| word == capability.name())
    }
}
