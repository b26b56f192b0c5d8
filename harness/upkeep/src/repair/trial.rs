//! One way past a trouble: an opening edit, and then the likeliest course from there.

use std::collections::VecDeque;

use super::GiveUp;
use super::distance::SAME;
use super::driver::Rejection;
use super::line::{Landing, Line, OUT_OF_STEP};
use super::offers::Offer;
use super::search::{EFFORT, Search};

/// The most new decisions in a row.
const LONGEST_BRIDGE: usize = 40;
const LONGEST_SURE_DROP: usize = 2;
/// A trial that does not rejoin is played on this far, and charged for the trouble that it meets.
const HORIZON: usize = 6;
const NEXT_TROUBLE: f64 = 3.0;

pub(super) enum Opening {
    Drop(Landing),
    /// The engine took the last old decision, but for something else: go back and drop it.
    Retract(Line, Landing),
    /// Play the next old decision, though the phase is another.
    Keep,
    Play(Offer),
    /// Stands for whatever the game's bot suggests.
    Suggestions,
}

pub(super) struct Trial {
    pub line: Line,
    pub score: f64,
    pub has_rejoined: bool,
    /// If it only moves decisions and comes near, the old step at which they are all in place.
    pub settled_at: Option<usize>,
}

impl Search<'_> {
    /// The likeliest come first, since each wrong one may cost a replay.
    pub fn openings(&self, line: &Line, previous: Option<Line>) -> VecDeque<Opening> {
        let (mut first, mut second) = (Vec::new(), Vec::new());
        if let Some(landing) = self.landing(line, line.step + 1) {
            // Where the game stands as it did and only waits for someone else, a long drop may rejoin
            // merely because the state hides what was dropped. One insert is fewer edits.
            let is_doubtful = landing.drops > LONGEST_SURE_DROP
                && self.is_in_phase(line, line.step)
                && self.distance(&line.anchor, line.position, line.step) < SAME;
            if landing.distance < SAME && !is_doubtful { &mut first } else { &mut second }
                .push(Opening::Drop(landing));
        }
        if !self.has_ended(line) && self.may_play(line, line.step + 1) {
            let has_legal = self.driver[line.position].seen.legal().is_some();
            let looks_the_same =
                has_legal && self.distance(&line.anchor, line.position, line.step) < SAME;
            if looks_the_same { &mut first } else { &mut second }.push(Opening::Keep);
        }
        if let Some(previous) = previous
            && let Some(landing) =
                self.landing(&previous, line.step).filter(|landing| landing.distance < SAME)
        {
            second.insert(0, Opening::Retract(previous, landing));
        }
        let mut offers = self.offers(line).into_iter().map(Opening::Play);
        first.extend(offers.by_ref().take(2));
        first.into_iter().chain(second).chain([Opening::Suggestions]).chain(offers).collect()
    }

    /// Gives nothing if the opening leads nowhere, or cannot do better than `best`.
    pub fn trial(
        &mut self,
        from: &Line,
        opening: Opening,
        best: Option<&Trial>,
    ) -> Result<Option<Trial>, GiveUp> {
        let mut line = from.clone();
        let bound = best.map_or(f64::INFINITY, |best| best.score);
        // An insert in place of a move looks perfect, until the decision that it left behind comes up.
        let earliest_rejoin = best.and_then(|best| best.settled_at).unwrap_or(0);
        let is_move = matches!(opening, Opening::Play(Offer::Move(_)));
        let mut has_landed = true;
        match opening {
            Opening::Drop(landing) => line.land(landing),
            Opening::Retract(previous, landing) => {
                line = Line { cost: 0.0, ..previous };
                line.land(landing);
            }
            Opening::Keep => return self.keep_regardless(line),
            Opening::Play(offer) if self.take(&mut line, &offer)? => has_landed = false,
            Opening::Play(_) | Opening::Suggestions => return Ok(None),
        }
        let mut patience = Patience { effort: self.driver.effort, refusals: 0 };
        // A move is judged where the decision used to be, since the game cannot rejoin before.
        let distance = loop {
            if !std::mem::take(&mut has_landed) && !self.bridge(&mut line, bound, &mut patience)? {
                return Ok(None);
            }
            let distance = line.early.is_empty().then(|| {
                let penalty = if self.fits(&line, line.step) { 0.0 } else { OUT_OF_STEP };
                penalty + self.distance(&from.anchor, line.position, line.step)
            });
            let distance =
                distance.filter(|&distance| distance >= SAME || line.step >= earliest_rejoin);
            if distance.is_some_and(|distance| distance >= SAME && line.cost + distance >= bound) {
                return Ok(None);
            }
            // A crash is no reason to edit a play: if this is the best line, it will be reported.
            if self.has_ended(&line) || self.keep(&mut line)? || self.crashes(&line) {
                self.mend_rolls(&mut line)?;
                match distance {
                    Some(distance) => break distance,
                    None if self.crashes(&line) => return Ok(None),
                    None => {}
                }
            } else if patience.runs_out(self.driver.effort) {
                return Ok(None);
            }
        };
        if distance < SAME {
            return Ok(Some(Trial {
                score: line.cost,
                line,
                has_rejoined: true,
                settled_at: None,
            }));
        }
        let is_near_move = is_move && distance < OUT_OF_STEP && line.dropped == from.dropped;
        let settled_at = is_near_move.then(|| line.step - 1);
        Ok(Some(Trial { settled_at, ..self.play_on(line, distance)? }))
    }

    fn crashes(&self, line: &Line) -> bool {
        let next = self.play.action_at(line.step + 1);
        matches!(
            next.and_then(|next| self.driver[line.position].rejection(next)),
            Some(Rejection::Failed(_))
        )
    }

    /// If nothing else differs before or after the decision, the phase has only been renamed.
    fn keep_regardless(&mut self, mut line: Line) -> Result<Option<Trial>, GiveUp> {
        let before = self.distance(&line.anchor, line.position, line.step);
        let phases = (
            self.original.seen[line.step].phase().to_owned(),
            self.driver[line.position].seen.phase().to_owned(),
        );
        let (anchor, was_in_phase) = (line.anchor.clone(), self.is_in_phase(&line, line.step));
        if !self.keep(&mut line)? {
            return Ok(None);
        }
        let after = self.distance(&anchor, line.position, line.step);
        let is_new_phase = !self.original.visits(self.driver[line.position].seen.phase());
        let goes_on = self.has_ended(&line) || self.may_play(&line, line.step + 1);
        if before.max(after) < SAME
            && goes_on
            && (is_new_phase || self.is_in_phase(&line, line.step))
        {
            line.renamed.extend((!was_in_phase).then_some(phases));
            return Ok(Some(Trial { line, score: 0.0, has_rejoined: true, settled_at: None }));
        }
        self.play_on(line, before.max(after)).map(Some)
    }

    fn play_on(&mut self, mut line: Line, distance: f64) -> Result<Trial, GiveUp> {
        let mut left = HORIZON;
        while left > 0
            && !self.has_ended(&line)
            && self.fits(&line, line.step)
            && self.keep(&mut line)?
        {
            left -= 1;
        }
        let is_done = self.has_ended(&line) && self.fits(&line, line.step);
        let trouble = if is_done { 0.0 } else { NEXT_TROUBLE * left as f64 / HORIZON as f64 };
        Ok(Trial {
            score: line.cost + distance + trouble,
            line,
            has_rejoined: false,
            settled_at: None,
        })
    }

    /// Takes the likeliest offers until an old decision can be played again, and says whether one can.
    fn bridge(
        &mut self,
        line: &mut Line,
        bound: f64,
        patience: &mut Patience,
    ) -> Result<bool, GiveUp> {
        let mut best: Option<(f64, Line)> = None;
        let mut taken = Vec::new();
        let mut inserts = 0;
        while inserts < LONGEST_BRIDGE {
            // A move that costs other decisions on its way is the wrong move.
            let is_harmless = |landing: &Landing| {
                line.early.is_empty() || landing.drops == 0 || landing.distance < SAME
            };
            if let Some(landing) = self.landing(line, line.step).filter(is_harmless) {
                let cost = line.cost + landing.cost;
                let is_near = landing.drops <= 1 && self.fits(line, landing.step);
                if landing.distance < SAME || best.as_ref().is_none_or(|(least, _)| cost < *least) {
                    let mut landed = line.clone();
                    landed.land(landing);
                    best = Some((cost, landed));
                    if landing.distance < SAME || is_near {
                        break;
                    }
                }
            }
            if line.cost >= best.as_ref().map_or(bound, |(least, _)| least.min(bound))
                || self.asks_again(line)
            {
                break;
            }
            let now = self.driver[line.position].seen.without_rolls();
            let is_untried =
                |offer: &Offer| !taken.iter().any(|(at, tried)| tried == offer && *at == now);
            let mut offer = self.offers(line).into_iter().find(is_untried);
            if offer.is_none() {
                offer = self.suggestions(line)?.into_iter().find(is_untried);
            }
            let Some(offer) = offer else { break };
            if self.take(line, &offer)? {
                inserts += usize::from(matches!(offer, Offer::Insert(_)));
            } else if patience.runs_out(self.driver.effort) {
                break;
            }
            taken.push((now, offer));
        }
        Ok(best.map(|(_, landed)| *line = landed).is_some())
    }

    /// Whether the engine asks again for what was moved, which shows that it should have stayed.
    fn asks_again(&self, line: &Line) -> bool {
        let waiting = self.driver[line.position].seen.to_act();
        let was_made_here = |&step: &usize| {
            self.is_in_phase(line, step - 1) && self.original.seen[step - 1].to_act() == waiting
        };
        line.just_passed.iter().any(was_made_here)
    }
}

/// Each refusal spoils the game, so a trial may meet only a few unless going back is cheap.
struct Patience {
    effort: usize,
    refusals: usize,
}

impl Patience {
    fn runs_out(&mut self, effort: usize) -> bool {
        self.refusals += 1;
        self.refusals >= 2 && effort - self.effort > EFFORT / 4 || self.refusals >= LONGEST_BRIDGE
    }
}
