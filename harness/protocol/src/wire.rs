//! Requests and replies as they travel.

use std::path::PathBuf;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Observation, Rejection, Result, Roll, Step};

/// A request from Quiver. `op` says which of the other members it has.
// A game's values stay as text until their type is known.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Request<'a> {
    pub op: Op,
    #[serde(borrow)]
    pub setup: Option<&'a RawValue>,
    #[serde(borrow)]
    pub decision: Option<&'a RawValue>,
    #[serde(borrow)]
    pub observation: Option<&'a RawValue>,
    pub seed: Option<u64>,
    /// Faces to substitute for the dice drawn in this step.
    pub rolls: Option<Vec<i64>>,
    /// What each of those faces was rolled for. A die takes a face of its own purpose first.
    pub rolls_for: Option<Vec<String>>,
    /// Run as this player's machine in a network game.
    pub seat: Option<String>,
    pub save: Option<String>,
    /// A save whose bytes are not UTF-8.
    pub save_base64: Option<String>,
    /// Where to write or read the save, for an engine that lists `files`.
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Op {
    /// With `protocol`, the version that Quiver speaks.
    Hello,
    /// With `setup` and `seed`, and perhaps `seat`, `rolls` and `rolls_for`.
    Start,
    /// With `decision`, and perhaps `rolls` and `rolls_for`.
    Apply,
    /// Perhaps with `file`.
    Save,
    /// With `save`, `save_base64` or `file`, and perhaps `seat`, and `seed` for a save with no generator.
    Load,
    /// Takes back the last decision.
    Undo,
    /// With `seed`. Changes nothing.
    Suggest,
    /// Draws the position.
    Picture,
    /// With one of `setup`, `save`, `decision` and `observation`.
    Mirror,
}

impl Request<'_> {
    pub fn take_save(&mut self) -> Result<Vec<u8>> {
        match (self.save.take(), &self.save_base64, &self.file) {
            (Some(text), ..) => Ok(text.into_bytes()),
            (_, Some(text), _) => Ok(BASE64_STANDARD.decode(text)?),
            (.., Some(path)) => Ok(std::fs::read(path)?),
            _ => Err(Rejection::error("load needs save, save_base64 or file")),
        }
    }
}

/// A value of the wrong shape is an error, not a refusal: a misspelt `refuse` line must not pass.
pub fn read<T: DeserializeOwned>(member: &str, text: Option<&RawValue>, absent: &str) -> Result<T> {
    serde_json::from_str(text.map_or(absent, RawValue::get))
        .map_err(|error| Rejection::error(format!("cannot read the {member}: {error}")))
}

/// The reply to `save`, unless it named a file.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Save {
    #[serde(rename = "save")]
    Text(String),
    #[serde(rename = "save_base64")]
    Base64(String),
}

impl From<Vec<u8>> for Save {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes)
            .map_or_else(|error| Self::Base64(BASE64_STANDARD.encode(error.as_bytes())), Self::Text)
    }
}

/// The reply to `start`, `apply`, `load` and `undo`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Observed<'a, S, D> {
    #[serde(flatten)]
    observation: Observation<S, D>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[cfg_attr(test, schemars(with = "Option<Vec<Roll>>"))]
    rolls: &'a [Roll],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Option<Vec<String>>"))]
    marks: Vec<&'a str>,
}

impl<'a, S, D> Observed<'a, S, D> {
    pub fn new(observation: Observation<S, D>, step: &'a Step) -> Self {
        Self { observation, rolls: step.rolls(), marks: step.marks().collect() }
    }
}

/// The reply to `suggest`. With no decision, play stops.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Suggestion<D> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<D>,
}
