//! What a command proposes for a case.

use crate::bugs::Link;
use crate::corpus::Case;
use crate::expected::Expected;
use crate::{Play, Problem};

/// `T` is what the command will say of the case, once it is staged.
#[derive(Debug)]
pub enum Proposal<T> {
    Unchanged,
    Declined(Problem),
    New(Box<NewCase>, T),
}

#[derive(Debug, Clone)]
pub struct NewCase {
    pub play: Play,
    pub expected: Expected,
    pub basis: Basis,
    pub steps: StepMap,
    /// Where it moves to.
    pub name: Option<String>,
    /// New cases that take over its later steps. They are confirmed as [`Basis::Played`].
    pub parts: Vec<Part>,
    /// Present if decisions and paths only have new spellings: its links, spelt that way too.
    pub respelt: Option<Vec<Link>>,
    /// Links to put in place of those to the same bugs.
    pub link: Vec<Link>,
    /// Bugs to let go.
    pub unlink: Vec<String>,
}

/// Where the new expectations come from, and so what other processes must confirm.
#[derive(Debug, Clone)]
pub enum Basis {
    /// From the old ones alone. There is nothing to confirm.
    Stored,
    /// The engine did just what they say.
    Played,
    /// The engine did this, of which they take a part.
    Observed(Box<Play>, Expected),
}

/// For each step of the new play, from step 0, the old step that it stands for.
#[derive(Debug, Clone, Default)]
pub struct StepMap {
    /// The one whose decision it makes.
    pub decisions: Vec<Option<usize>>,
    /// The one whose observation it expects. Next to an insert or a drop, that is another.
    pub observations: Vec<Option<usize>>,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub stem: String,
    pub play: Play,
    pub expected: Expected,
}

impl NewCase {
    /// One whose steps keep their numbers.
    pub fn new(play: Play, expected: Expected, basis: Basis) -> Self {
        let steps = StepMap::new((0..=play.steps.len()).map(Some).collect());
        let (parts, link, unlink) = Default::default();
        Self { play, expected, basis, steps, name: None, parts, respelt: None, link, unlink }
    }

    /// The case as it is, for a change of its links alone.
    pub fn same_as(case: &Case) -> Self {
        Self::new(case.play.clone(), case.expected.clone(), Basis::Stored)
    }

    pub fn proposed<T>(self, said: T) -> Proposal<T> {
        Proposal::New(self.into(), said)
    }

    pub(super) fn relinked(&self, mut links: Vec<Link>) -> Vec<Link> {
        let is_replaced = |bug: &String| self.link.iter().any(|link| link.bug == *bug);
        links.retain(|link| !self.unlink.contains(&link.bug) && !is_replaced(&link.bug));
        links.extend(self.link.iter().cloned());
        links
    }
}

impl StepMap {
    /// Where each decision keeps its own observation.
    pub fn new(origins: Vec<Option<usize>>) -> Self {
        Self { decisions: origins.clone(), observations: origins }
    }
}
