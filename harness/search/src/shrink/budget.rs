//! How long shrinking may go on.

use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy)]
pub enum Budget {
    Time(Duration),
    /// Decisions sent to the engine. Unlike time, it gives the same result on every machine.
    Decisions(usize),
}

impl Budget {
    pub fn divided_by(self, parts: u32) -> Self {
        match self {
            Self::Time(time) => Self::Time(time / parts),
            Self::Decisions(decisions) => Self::Decisions(decisions / parts as usize),
        }
    }
}

pub(super) struct Meter {
    budget: Budget,
    began: Instant,
    decisions: usize,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self { budget, began: Instant::now(), decisions: 0 }
    }

    pub fn charge(&mut self, decisions: usize) {
        self.decisions += decisions;
    }

    /// Waiting for an engine counts as the decisions that it could have made meanwhile.
    pub fn charge_timeout(&mut self, timeout: Duration) {
        const DECISIONS_A_MILLISECOND: u128 = 2;
        self.charge((timeout.as_millis() * DECISIONS_A_MILLISECOND) as usize);
    }

    pub fn is_spent(&self) -> bool {
        match self.budget {
            Budget::Time(time) => self.began.elapsed() >= time,
            Budget::Decisions(decisions) => self.decisions >= decisions,
        }
    }
}
