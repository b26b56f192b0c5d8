//! A position in a form that the game can use without quiver: its own save, or the requests.

use std::path::Path;

use super::session::{hello_request, request};
use super::{Capability, Pace, Session, Stop};
use crate::play::{Play, Save, Start};
use crate::{Error, Remedy, Result};

/// The lines that take an engine to a step.
pub struct Requests {
    pub text: String,
    /// For an engine that loads by file name: what must be at the path that `text` names.
    pub save: Option<Save>,
}

impl Session {
    /// The engine's own save of the position at `step`. Nothing is compared on the way.
    pub fn save_at(&mut self, play: &Play, step: usize) -> Result<Save> {
        let name = self.engine().name.clone();
        if !self.hello()?.can(Capability::Save) {
            return Err(Error::Usage(format!(
                "the engine {name} cannot save. Add `save` and `load` to its adapter"
            )));
        }
        let mut feed = self.feed(&play.start, &play.steps[..step], Pace::Ahead);
        for at in 0..=step {
            feed.next_observation().map_err(|stop| {
                let remedy = match at.checked_sub(1) {
                    Some(last) => format!("The last step that can be saved is {last}"),
                    None => "No step can be saved".into(),
                };
                explain(stop, &format!("the engine stops at step {at}"), &remedy)
            })?;
        }
        let failed = format!("the engine could not save step {step}");
        self.save().map_err(|stop| explain(stop, &failed, "Try another step"))
    }

    /// What quiver would send to reach `step`, from `hello` on. No step is played.
    pub fn requests_to(&mut self, play: &Play, step: usize, save_path: &Path) -> Result<Requests> {
        if self.engine().batch.is_some() {
            return Err(Error::Usage("a batch game takes no requests. Export its save".into()));
        }
        let by_file = self.hello()?.can(Capability::Files);
        let unsent = |stop| {
            explain(stop, "the play cannot be sent", "Check the adapter").remedy(Remedy::Doctor)
        };
        let (opening, save) = match &play.start {
            Start::Save(save) if by_file => {
                let file = save_path.to_string_lossy();
                (request("load", save.members(("file", file.as_ref().into()))), Some(save.clone()))
            }
            start => (self.opening_request(start, None).map_err(unsent)?, None),
        };
        let mut text = hello_request() + &opening;
        for step in &play.steps[..step] {
            text += &self.step_request(step).map_err(unsent)?;
        }
        Ok(Requests { text, save })
    }
}

fn explain(stop: Stop, what: &str, remedy: &str) -> Error {
    match stop {
        Stop::Abort(error) => error,
        stop => Error::Usage(format!("{what} ({stop}). {remedy}")),
    }
}
