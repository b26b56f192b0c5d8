//! Has other processes confirm what is about to be stored: one for each case, and
//! [`WITNESSES`] for each kind of change.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Basis, NewCase};
use crate::bugs::RecordedFailure;
use crate::changes::Kind;
use crate::corpus::Changes;
use crate::engine::Session;
use crate::expected::Expected;
use crate::failure::{Failure, Verdict};
use crate::judge::WITNESSES;
use crate::replay::Replay;
use crate::{Engine, Play, Problem, Remedy, Result};

/// By engine and path pattern: whether processes agreed on it.
#[derive(Default)]
pub(super) struct Witnesses(Mutex<HashMap<(String, String), bool>>);

impl Witnesses {
    /// Why not to store it. Its hashes are dropped unless another process gave the same bytes.
    pub fn doubt(
        &self,
        engine: &Arc<Engine>,
        new: &mut NewCase,
        changes: &Changes,
        bug: Option<&RecordedFailure>,
    ) -> Result<Option<Problem>> {
        let (play, seen) = match &new.basis {
            Basis::Stored => return Ok(None),
            Basis::Played => (&new.play, &new.expected),
            Basis::Observed(play, seen) => (&**play, seen),
        };
        let play = play.up_to(seen.steps().saturating_sub(1)).without_assertions();
        // What varies from process to process does so at a path, whatever the decision.
        let key = |kind: &Kind| {
            (
                engine.name.clone(),
                if kind.is_of_legal() { kind.to_string() } else { kind.path.clone() },
            )
        };
        let kinds: Vec<_> = changes.kinds.rarest_first().iter().map(|it| key(&it.kind)).collect();
        let varies = |what| Ok(Some(Problem::new(what).remedy(Remedy::Doctor)));
        if let Some((_, path)) = kinds.iter().find(|it| self.agreed().get(it) == Some(&false)) {
            return varies(format!("a fresh process played {path} differently in another case"));
        }
        let is_settled = kinds.iter().all(|kind| self.agreed().contains_key(kind));
        let mut has_same_bytes = true;
        for _ in 0..if is_settled { 1 } else { WITNESSES - 1 } {
            match confirm(&mut Session::new(engine), &play, seen, bug)? {
                Ok(same) => has_same_bytes &= same,
                Err(failure) => {
                    let varying = failure.later.iter().flat_map(|it| &it.changes.kinds);
                    let first = varying.filter(|tally| tally.step() == failure.step);
                    self.agreed().extend(first.map(|tally| (key(&tally.kind), false)));
                    return varies(failure.message);
                }
            }
        }
        kinds.into_iter().for_each(|kind| _ = self.agreed().entry(kind).or_insert(true));
        if !has_same_bytes {
            new.expected.drop_hashes();
        }
        let mut session = Session::new(engine);
        for part in &mut new.parts {
            if let Err(failure) = confirm(&mut session, &part.play, &part.expected, None)? {
                return varies(failure.message);
            }
        }
        Ok(None)
    }

    fn agreed(&self) -> MutexGuard<'_, HashMap<(String, String), bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Replays in another process what is about to be stored. Says whether the replies had the same
/// bytes too: hashes that will not match again would only make each recording differ.
pub(crate) fn confirm(
    session: &mut Session,
    play: &Play,
    expected: &Expected,
    bug: Option<&RecordedFailure>,
) -> Result<Result<bool, Box<Failure>>> {
    let replayed = Replay::of(play).against(expected).excusing(bug).run(session)?;
    let Some(mut failure) = replayed.failure else {
        // A reply that a hash spares is not read, and its misspelt members would go unreported.
        return Ok(Ok(!replayed.missed_a_hash && !session.misspells()));
    };
    failure.message = format!(
        "a fresh process played it differently ({}): {}",
        failure.verdict(),
        failure.message
    );
    failure.signature.verdict = Verdict::Flaky;
    Ok(Err(failure.into()))
}
