//! Dealing a selection of cases among machines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::CaseFile;

/// One of several equal parts of a selection, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Deals cases that are in order of name, like cards.
    pub fn deal(self, cases: &[CaseFile]) -> Vec<CaseFile> {
        cases.iter().skip(self.index - 1).step_by(self.count).cloned().collect()
    }

    /// Deals the longest case first, each to the shard that has least. A case costs its steps:
    /// unlike times or sizes on disk, they are the same on every machine.
    pub fn deal_by_cost(self, cases: &[CaseFile]) -> Vec<CaseFile> {
        let cost = |case: &CaseFile| case.read_play().map_or(0, |play| play.steps.len()) + 1;
        let mut costs: Vec<_> = cases.iter().map(cost).map(Reverse).zip(0..).collect();
        costs.sort_unstable();
        let shards = (1..=self.count.min(cases.len())).map(|index| Reverse((0, index)));
        let (mut shards, mut own): (BinaryHeap<_>, Vec<usize>) = (shards.collect(), Vec::new());
        for (Reverse(cost), at) in costs {
            let Some(Reverse((load, index))) = shards.pop() else { break };
            shards.push(Reverse((load + cost, index)));
            own.extend((index == self.index).then_some(at));
        }
        own.sort_unstable();
        own.into_iter().map(|at| cases[at].clone()).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("give I/N with I from 1 to N, such as 2/4".into()),
        }
    }
}
