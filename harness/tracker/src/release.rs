//! The versions sent to testers. Their order comes from this list, never from their numbers.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::{Closing, Date, Resolution};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    #[serde(rename = "release")]
    pub version: String,
    pub date: Date,
    /// One more than the highest number that the writer saw. It orders the releases of one day.
    pub number: u32,
}

/// Every release, earliest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Releases {
    in_order: Vec<Release>,
    positions: HashMap<String, usize>,
}

impl Releases {
    /// A version that is stated twice keeps its latest statement.
    pub(crate) fn new(mut stated: Vec<Release>) -> Releases {
        stated.sort_by_key(|release| (Reverse(release.number), release.date));
        let mut seen = HashSet::new();
        stated.retain(|release| seen.insert(release.version.clone()));
        stated
            .sort_by_cached_key(|release| (release.date, release.number, release.version.clone()));
        let versions = stated.iter().map(|release| release.version.clone());
        Releases { positions: versions.zip(0..).collect(), in_order: stated }
    }

    pub fn all(&self) -> &[Release] {
        &self.in_order
    }

    pub fn get(&self, version: &str) -> Option<&Release> {
        self.position(version).map(|position| &self.in_order[position])
    }

    /// The version that carries a fix: the one named when closing, or else the next release.
    /// `None` if that has not gone out yet, or if the closing is not a fix.
    pub fn version_of<'a>(&'a self, closing: &'a Closing, date: Option<Date>) -> Option<&'a str> {
        if closing.resolution != Resolution::Fixed {
            return None;
        }
        closing.version.as_deref().or_else(|| {
            let date = date?;
            let too_early = self.in_order.partition_point(|release| release.date < date);
            let gone_out = closing.after.as_deref().and_then(|version| self.position(version));
            let next = too_early.max(gone_out.map_or(0, |position| position + 1));
            Some(self.in_order.get(next)?.version.as_str())
        })
    }

    fn position(&self, version: &str) -> Option<usize> {
        self.positions.get(version).copied()
    }
}
