//! Requests and replies as they travel.

use std::path::PathBuf;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Observation, Rejection, Result, Roll, Step};

/// Every member that any request has. A game's values stay as text until their type is known.
#[derive(Deserialize)]
pub struct Request<'a> {
    pub op: String,
    #[serde(borrow)]
    pub setup: Option<&'a RawValue>,
    #[serde(borrow)]
    pub decision: Option<&'a RawValue>,
    #[serde(borrow)]
    pub observation: Option<&'a RawValue>,
    pub seed: Option<u64>,
    pub rolls: Option<Vec<i64>>,
    pub seat: Option<String>,
    pub save: Option<String>,
    pub save_base64: Option<String>,
    pub file: Option<PathBuf>,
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

#[derive(Serialize)]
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

#[derive(Serialize)]
pub struct Observed<'a, S, D> {
    #[serde(flatten)]
    observation: Observation<S, D>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    rolls: &'a [Roll],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<&'a str>,
}

impl<'a, S, D> Observed<'a, S, D> {
    pub fn new(observation: Observation<S, D>, step: &'a Step) -> Self {
        Self { observation, rolls: step.rolls(), marks: step.marks().collect() }
    }
}

#[derive(Serialize)]
pub struct Suggestion<D> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<D>,
}
