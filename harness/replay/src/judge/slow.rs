//! Tells a step that is slow from one that hangs. On a busy machine, a timeout alone cannot.

use std::sync::Arc;
use std::time::Duration;

use crate::{Engine, Failure, Verdict};

/// The same engine, with timeouts that only a hang would reach.
pub(crate) fn patient(engine: &Engine) -> Arc<Engine> {
    const TIMES: u32 = 6;
    const SHORTEST: Duration = Duration::from_secs(5);
    let longer = |timeout: Duration| (TIMES * timeout).max(SHORTEST);
    let (start_timeout, step_timeout) = (longer(engine.start_timeout), longer(engine.step_timeout));
    Arc::new(Engine { start_timeout, step_timeout, ..engine.clone() })
}

impl Failure {
    /// This timeout, whose step ended when it was given longer. `later` is what then went wrong.
    pub(super) fn into_slow(mut self, later: Option<&Self>) -> Self {
        let setting = if self.step == 0 { "start_timeout" } else { "step_timeout" };
        self.message = format!(
            "slow, not hung: {}, but one came after a longer wait. Raise {setting} in quiver.toml, or use a less busy machine",
            self.message
        );
        if let Some(later) = later {
            self.message +=
                &format!("\nthen {} at step {}: {}", later.verdict(), later.step, later.message);
        }
        self.signature.verdict = Verdict::Flaky;
        Self { is_slow: true, ..self }
    }
}
