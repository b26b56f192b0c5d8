//! Chooses the edits at one trouble: an A* alignment of keep, drop, insert and move, as in
//! conformance checking, over the next few old steps. A replacement is an insert and a drop.
//!
//! Edges are tried only when their turn comes, since each may cost the engine a replay. A detour
//! that rejoins the old observations costs nothing, so a right first guess is followed straight on.
//! Only the first detour of the best line is taken; the rest is there to judge it by.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::time::Instant;

use super::GiveUp;
use super::line::{Detour, Landing, Line};
use super::offers::Offer;
use super::search::Follower;
use super::tree::PositionId;
use crate::alignment::{EXACT, SAME};

/// How many old steps ahead a line is judged, and what one that it has not reached may cost.
const HORIZON: usize = 8;
const UNSEEN_STEP: f64 = 0.4;
/// What a detour that was left off may still cost. It has paid for none of its edits yet.
const UNFINISHED: f64 = 1.5;
/// More than any line costs that goes on.
const DEAD_END: f64 = 1000.0;
/// The most new decisions in a row.
const LONGEST_DETOUR: usize = 40;
/// Once there is a way past, the search stops when it has spent both of these.
const EFFORT: usize = 600;
const FEWEST_RETURNS: usize = 8;
/// Without one, it stops after this many.
const MOST_RETURNS: usize = 300;

#[derive(Clone)]
struct Node {
    line: Line,
    /// The line as it was when it had just got past the trouble.
    choice: Option<Rc<Line>>,
    /// It went back to drop a decision, and may not edit again before the trouble.
    has_gone_back: bool,
}

/// The position, the old step, those played early, and whether it is on a detour or over.
type Point = (PositionId, usize, BTreeSet<usize>, bool, bool);

enum Edge {
    Keep,
    Land(Landing),
    /// One of the offers at this position, by its place, and the priority that they share.
    Offer(Rc<[Offer]>, usize, f64),
    /// Other faces for the last step's new dice.
    Reroll,
    Finish,
}

pub(super) struct Lookahead<'s, 'a> {
    search: &'s mut Follower<'a>,
    trouble: usize,
    horizon: usize,
    /// By priority, and of equals the newest first.
    open: BTreeMap<(u64, Reverse<usize>), (Node, Edge)>,
    pushed: usize,
    /// The least priority with which each point of the search has been reached.
    reached: BTreeMap<Point, f64>,
    has_a_way_past: bool,
    /// Of the lines that were left off for want of effort: the most promising one's estimate and choice.
    best: Option<(f64, Rc<Line>)>,
}

impl<'s, 'a> Lookahead<'s, 'a> {
    /// `earlier` has the line as it was before each of its last few decisions.
    pub fn choose(
        search: &'s mut Follower<'a>,
        line: &Line,
        earlier: &VecDeque<Line>,
    ) -> Result<Option<Line>, GiveUp> {
        // A wrong insert in place of a move looks right until the decision left behind comes up.
        let horizon = (line.step + HORIZON).max(search.later_decision(line).unwrap_or(0) + 1);
        let (open, pushed, reached, has_a_way_past, best) = Default::default();
        let trouble = line.step;
        let mut this =
            Self { search, trouble, horizon, open, pushed, reached, has_a_way_past, best };
        for line in earlier {
            // The engine may have taken a pass for another one, which it no longer asks for.
            if let Some(landing) = this.search.landing_past_a_pass(line) {
                let line = Line { detour: Some(Detour::default()), ..line.clone() };
                this.push(
                    0.4,
                    Node { line, choice: None, has_gone_back: true },
                    Edge::Land(landing),
                );
            }
        }
        this.expand(Node { line: line.clone(), choice: None, has_gone_back: false })?;
        Ok(this.run()?.map(Rc::unwrap_or_clone))
    }

    fn run(mut self) -> Result<Option<Rc<Line>>, GiveUp> {
        let (began, tree) = (Instant::now(), &self.search.tree);
        let (mut effort, mut returns) = (tree.effort(), tree.returns);
        while let Some((_, (mut node, edge))) = self.open.pop_first() {
            let tree = &self.search.tree;
            let (spent, returned) = (tree.effort() - effort, tree.returns - returns);
            let is_enough = self.has_a_way_past && spent > EFFORT && returned >= FEWEST_RETURNS;
            if began.elapsed() > self.search.time_left {
                return Ok(None);
            }
            match edge {
                Edge::Finish => {
                    self.consider(node, 0.0);
                    break;
                }
                // What needs no other position is finished even so.
                Edge::Offer(.., priority) if is_enough || returned > MOST_RETURNS => {
                    let unseen = UNSEEN_STEP * self.horizon.saturating_sub(node.line.step) as f64;
                    let more = priority - node.line.cost + unseen + UNFINISHED;
                    self.consider(node, more);
                }
                Edge::Reroll if is_enough || returned > MOST_RETURNS => {}
                Edge::Keep => {
                    self.search.keep(&mut node.line)?;
                    self.expand(node)?;
                }
                Edge::Land(landing) => self.land(node, landing)?,
                Edge::Offer(offers, at, priority) => self.offer(node, offers, at, priority)?,
                Edge::Reroll => {
                    if self.search.fit_dice(&mut node.line)? {
                        self.expand(node)?;
                    }
                    // Dice have a budget of their own.
                    let tree = &self.search.tree;
                    (effort, returns) = (tree.effort() - spent, tree.returns - returned);
                }
            }
        }
        Ok(self.best.map(|(_, choice)| choice))
    }

    /// Keeps a line's choice if, with `more` to pay, it is the cheapest so far.
    fn consider(&mut self, node: Node, more: f64) {
        let estimate = node.line.cost + more;
        if let Some(choice) = node.choice
            && self.best.as_ref().is_none_or(|(least, _)| estimate < *least)
        {
            self.best = Some((estimate, choice));
        }
    }

    fn expand(&mut self, mut node: Node) -> Result<(), GiveUp> {
        let (search, line) = (&mut *self.search, &mut node.line);
        let point = (line.at, line.step, line.early.clone(), line.detour.is_some(), line.is_over);
        let least = self.reached.entry(point).or_insert(f64::INFINITY);
        if *least <= priority(line) {
            return Ok(());
        }
        *least = priority(line);
        if line.detour.is_none() && !line.is_over && !search.fits(line, line.step) {
            // The last step may have taken over dice that an old step beside it rolled.
            search.restore_dice(line, true)?;
        }
        let (has_ended, has_crashed) =
            (search.has_ended(line), search.crash(line, line.step).is_some());
        if line.detour.is_none() && (line.step > self.trouble || has_ended || has_crashed) {
            node.choice.get_or_insert_with(|| Rc::new(line.clone()));
            let left = if has_ended { 0 } else { self.horizon.saturating_sub(line.step) };
            let estimate = line.cost + UNSEEN_STEP * left as f64;
            self.has_a_way_past = true;
            if left == 0 || has_crashed {
                self.push(estimate.min(node.line.cost + SAME), node, Edge::Finish);
                return Ok(());
            }
            // If nothing gets this line further, it has still got past the trouble.
            self.consider(node.clone(), DEAD_END + UNSEEN_STEP * left as f64);
        }
        let (search, line) = (&*self.search, &node.line);
        let is_under_way = line.detour.is_none() || !line.early.is_empty();
        if is_under_way && search.fits(line, line.step) {
            self.push(priority(&node.line), node, Edge::Keep);
        } else if !has_crashed && (!node.has_gone_back || line.step > self.trouble) {
            self.take_detour(node);
        }
        Ok(())
    }

    fn take_detour(&mut self, mut node: Node) {
        let (search, line) = (&*self.search, &mut node.line);
        if line.detour.is_none() {
            let was_forbidden = search.is_in_step(line, line.step);
            line.detour = Some(Detour { from: line.step, was_forbidden, ..Detour::default() });
        }
        let inserts = line.detour.as_ref().map_or(0, |detour| detour.inserts.len());
        let landing = line.detour.as_ref().and_then(|detour| search.landing(line, detour));
        let has_rejoined = inserts > 0
            && line.early.is_empty()
            && landing.is_some_and(|it| {
                it.distance < EXACT && it.step <= line.step + 1 && search.fits(line, it.step)
            });
        let may_insert = inserts < LONGEST_DETOUR && !search.fits(line, line.step) && !has_rejoined;
        let offers = if may_insert { search.offers(line) } else { Vec::new() };
        if !offers.is_empty() {
            // Before the first insert, the shortfall is only what the old decision has yet to do.
            let shortfall = if inserts == 0 { 0.0 } else { search.shortfall(line) };
            let shared = priority(line) + shortfall + 0.1;
            self.push(shared, node.clone(), Edge::Offer(offers.into(), 0, shared));
        }
        if let Some(landing) = landing {
            self.push_landing(node, landing);
        }
    }

    fn push_landing(&mut self, node: Node, landing: Landing) {
        let (search, line) = (&*self.search, &node.line);
        let Some(detour) = &line.detour else { return };
        // A replacement's turn comes late, as it leaves differences, but it is there to be had.
        self.has_a_way_past |= line.early.is_empty() && detour.replaces_one(landing);
        let priority = match landing.distance < EXACT {
            _ if search.is_a_counterpart(line, landing) => 0.0,
            // A long drop may rejoin merely because the state hides what was dropped.
            true if search.distance(line, line.step) <= landing.distance => landing.doubt(),
            true => 0.0,
            // Until a moved decision is back among the others, the state cannot be the old one.
            false if line.early.last().is_some_and(|&early| early > landing.step) => {
                detour.doubt + landing.drops.cost
            }
            false => landing.cost,
        };
        self.push(line.cost + priority, node, Edge::Land(landing));
    }

    fn land(&mut self, node: Node, landing: Landing) -> Result<(), GiveUp> {
        let mut landed = node.clone();
        landed.line.land(landing);
        if landed.line.detour.is_none() {
            landed.line.drift = self.search.drift_at(&landed.line);
        }
        landed.line.is_over = landing.step == self.search.guide.last_step();
        if node.choice.is_none() && self.search.is_a_counterpart(&node.line, landing) {
            landed.choice = Some(Rc::new(landed.line.clone()));
            self.push(0.0, landed, Edge::Finish);
            return Ok(());
        }
        // Without `legal`, only trying shows that the decision there cannot be played either.
        let line = &landed.line;
        if !line.is_over
            && self.search.fits(line, line.step)
            && !self.search.keep(&mut line.clone())?
        {
            if !node.has_gone_back || node.line.step > self.trouble {
                self.take_detour(node);
            }
            return Ok(());
        }
        self.expand(landed)
    }

    fn offer(
        &mut self,
        mut node: Node,
        offers: Rc<[Offer]>,
        at: usize,
        shared: f64,
    ) -> Result<(), GiveUp> {
        let doubt = |at: usize| 0.25 * (1.0 + at as f64).log2();
        if at + 1 < offers.len() {
            let next = Edge::Offer(offers.clone(), at + 1, shared);
            self.push(shared + doubt(at + 1), node.clone(), next);
        }
        let before = self.search.shortfall(&node.line);
        if !self.search.take(&mut node.line, &offers[at])? {
            // The others were held back only while this one could be played.
            if offers.len() == 1 && matches!(offers[0], Offer::Move(_)) {
                self.take_detour(node);
            }
            return Ok(());
        }
        let after = self.search.shortfall(&node.line);
        if let Some(detour) = node.line.detour.as_mut() {
            let strays = if detour.was_forbidden { after >= before } else { after > before + SAME };
            detour.doubt += 0.02 + doubt(at) + if strays && after >= SAME { 0.5 } else { 0.0 };
        }
        if after >= EXACT && !self.search.new_dice(&node.line).is_empty() {
            self.push(shared + doubt(at) + 0.05, node.clone(), Edge::Reroll);
        }
        self.expand(node)
    }

    fn push(&mut self, priority: f64, node: Node, edge: Edge) {
        self.pushed += 1;
        self.open.insert(((priority * 1e6) as u64, Reverse(self.pushed)), (node, edge));
    }
}

fn priority(line: &Line) -> f64 {
    line.cost + line.detour.as_ref().map_or(0.0, |detour| detour.doubt + detour.drops.cost)
}
