//! A failure as the ledger keeps it, and as the judge takes it.

use anyhow::Result;
use quiver_replay::judge::KnownFailure;
use quiver_replay::{Failure, Play};
use quiver_tracker::{BugId, CaseLink, PinnedFailure, Writer};

pub fn pin(play: &Play, failure: &Failure) -> PinnedFailure {
    let KnownFailure { step, verdict, check, detail, values, needs, .. } =
        KnownFailure::of(String::new(), play, failure);
    let (phase, signature) = (failure.phase.clone(), failure.signature.id());
    PinnedFailure { step, verdict, phase, signature, detail, check, values, needs }
}

pub fn known_failure(bug: impl ToString, pinned: &PinnedFailure) -> KnownFailure {
    let PinnedFailure { step, verdict, check, detail, values, needs, .. } = pinned.clone();
    KnownFailure { bug: bug.to_string(), step, verdict, check, detail, values, needs }
}

/// Links a case by its present name and play, in place of any link by the name `linked`.
pub fn link(
    writer: &mut Writer,
    bug: BugId,
    linked: &str,
    (case, play): (&str, &Play),
    failure: Option<PinnedFailure>,
) -> Result<()> {
    if linked != case && writer.ledger().get(bug).is_some_and(|bug| bug.link(linked).is_some()) {
        writer.unlink(bug, linked)?;
    }
    Ok(writer.link(bug, CaseLink { case: case.to_owned(), play: Some(play.digest()), failure })?)
}
