//! What a bug spoils in the steps after its failure. All else is still compared there.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Failure;
use crate::failure::Signature;
use crate::observation::is_within;

/// Expected files store it, so it is a format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spoilt {
    /// How many steps after the failure are compared. The game stops there, or is spoilt whole.
    pub steps: usize,
    /// Where the game differs from expectations that are older than the bug.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub paths: BTreeSet<String>,
    /// Digests of the rules that stay broken, whose words may be a tester's.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub violations: BTreeSet<String>,
}

impl Spoilt {
    pub fn has_path(&self, path: &str) -> bool {
        self.paths.iter().any(|own| is_within(path, own))
    }

    pub(crate) fn has_violation(&self, failure: &Failure) -> bool {
        digests(&failure.signature).all(|digest| self.violations.contains(&digest))
    }

    pub(crate) fn add_violation(&mut self, failure: &Failure) {
        self.violations.extend(digests(&failure.signature));
    }
}

fn digests(signature: &Signature) -> impl Iterator<Item = String> {
    let symptoms = signature.symptoms.iter().map(ToString::to_string);
    let texts = symptoms.chain(signature.messages.iter().cloned());
    texts.map(|text| format!("{:016x}", xxh3_64(text.as_bytes())))
}
