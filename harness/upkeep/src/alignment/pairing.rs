//! Which old step each new one is. A weighted longest common subsequence finds the kept decisions.
//! Of the others, equal ones are moves, and those in one place by one player are replacements.

use std::ops::Range;

use super::guide::{Effects, Guide, makers};
use super::shortest::{GAP, cheapest_pairs};
use super::{Course, REACH};
use quiver_replay::play::Action;
use quiver_replay::{Json, Observation};

/// Where a new step comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// It has this old step's place, with the same decision or another.
    InOrder(usize),
    Moved(usize),
    Inserted,
}

/// All that tells one step from another.
struct Turn<'a> {
    action: Option<&'a Action>,
    kind: String,
    phase: &'a str,
    players: Vec<String>,
    effects: &'a Effects,
}

/// Between two kept decisions: the places of the old turns and the new.
type Gap = (Range<usize>, Range<usize>);

impl Source {
    pub fn old_step(self) -> Option<usize> {
        if let Self::InOrder(old) | Self::Moved(old) = self { Some(old) } else { None }
    }

    pub fn in_order(self) -> Option<usize> {
        if let Self::InOrder(old) = self { Some(old) } else { None }
    }
}

/// The source of each new step, the start included.
pub(crate) fn pair(guide: &Guide, course: Course) -> Vec<Source> {
    let effects: Vec<_> =
        course.seen.windows(2).map(|it| Effects::between(guide.rules, &it[0], &it[1])).collect();
    let old = (1..guide.seen.len()).map(|step| {
        Turn::new(guide, guide.action(step), &guide.seen[step - 1], guide.effects(step))
    });
    let new = course.steps.iter().zip(course.seen).zip(&effects);
    let new = new.map(|((step, before), it)| Turn::new(guide, Some(&step.action), before, it));
    let (old, new): (Vec<_>, Vec<_>) = (old.collect(), new.collect());

    let kept = cheapest_pairs((old.len(), new.len()), |was, is| old[was].cost_as_kept(&new[is]));
    let mut sources = vec![Source::Inserted; new.len()];
    kept.iter().for_each(|&(was, is)| sources[is] = Source::InOrder(was + 1));
    let starts = [(0, 0)].into_iter().chain(kept.iter().map(|&(was, is)| (was + 1, is + 1)));
    let ends = kept.iter().copied().chain([(old.len(), new.len())]);
    let gaps = starts.zip(ends).map(|(from, to)| (from.0..to.0, from.1..to.1));
    let gaps: Vec<Gap> = gaps.filter(|(olds, news)| olds.len() + news.len() > 0).collect();

    let moves = moves(&old, &new, &gaps);
    moves.iter().for_each(|&(was, is)| sources[is] = Source::Moved(was + 1));
    for (olds, news) in gaps {
        let olds: Vec<_> = olds.filter(|&at| moves.iter().all(|&(was, _)| was != at)).collect();
        let news: Vec<_> = news.filter(|&at| sources[at] == Source::Inserted).collect();
        let cost = |was: usize, is: usize| old[olds[was]].cost_as_replaced(&new[news[is]]);
        for (was, mut is) in cheapest_pairs((olds.len(), news.len()), cost) {
            // Where one decision has become several, the first of them takes its place.
            while let Some(&earlier) = is.checked_sub(1).map(|at| &news[at])
                && sources[earlier] == Source::Inserted
                && new[earlier].is_same_question(&new[news[is]])
                && (new[earlier].kind == new[news[is]].kind
                    || new[news[is]].kind != old[olds[was]].kind)
            {
                is -= 1;
            }
            sources[news[is]] = Source::InOrder(olds[was] + 1);
        }
    }
    [Source::InOrder(0)].into_iter().chain(sources).collect()
}

/// The old and new places of decisions that left one gap for another.
fn moves(old: &[Turn], new: &[Turn], gaps: &[Gap]) -> Vec<(usize, usize)> {
    let mut spare: Vec<usize> = gaps.iter().flat_map(|(olds, _)| olds.clone()).collect();
    let mut twins = Vec::new();
    for (olds, news) in gaps {
        for is in news.clone() {
            let is_twin =
                |was: &Turn| was.action == new[is].action && was.is_same_question(&new[is]);
            let near = (0..spare.len()).filter(|&at| is_twin(&old[spare[at]]));
            let away = |at: &usize| spare[*at].abs_diff(olds.start);
            if let Some(at) = near.min_by_key(away).filter(|at| away(at) <= REACH) {
                twins.push((spare.remove(at), is, olds));
            }
        }
    }
    // An equal decision from beyond the player's next such turn is a coincidence.
    let passes_a_turn = |&(was, _, gap): &(usize, usize, &Range<usize>)| {
        let mut way: Vec<_> = (gap.start.min(was)..gap.end.max(was + 1)).collect();
        if was >= gap.start {
            way.reverse();
        }
        let is_asked = |at: &usize| old[*at].is_same_question(&old[was]);
        let mut beyond = way.into_iter().skip_while(is_asked).filter(is_asked);
        beyond.any(|at| twins.iter().all(|&(moved, ..)| moved != at))
    };
    twins.iter().filter(|twin| !passes_a_turn(twin)).map(|&(was, is, _)| (was, is)).collect()
}

impl<'a> Turn<'a> {
    fn new(
        guide: &Guide,
        action: Option<&'a Action>,
        before: &'a Observation,
        effects: &'a Effects,
    ) -> Self {
        let players = makers(&action.map_or(Json::Null, Action::to_json), before);
        let kind = action.map(|action| guide.kind(action)).unwrap_or_default();
        Self { action, kind, phase: before.phase(), players, effects }
    }

    fn has_same_player(&self, other: &Self) -> bool {
        self.players.is_empty()
            || other.players.is_empty()
            || self.players.iter().any(|player| other.players.contains(player))
    }

    fn is_same_question(&self, other: &Self) -> bool {
        self.phase == other.phase && self.has_same_player(other)
    }

    /// One step in another phase costs less than two gaps, and two such steps cost more. So a new
    /// name for a phase is no edit, and two passes that swap phases are a move.
    fn cost_as_kept(&self, new: &Self) -> Option<u64> {
        let (apart, weight) = match (self.has_same_player(new), self.action) {
            (_, Some(action)) if Some(action) != new.action => return None,
            (false, _) => (1.9, 0.0),
            // Values only break ties, so that no decision is passed over to make them agree.
            (true, Some(_)) => (if self.phase == new.phase { 0.0 } else { 1.3 }, 1e-5),
            (true, None) => (if self.phase == new.phase { 0.0 } else { 1.3 }, 0.5),
        };
        Some((GAP as f64 * (apart + weight * self.effects.unlikeness(new.effects))) as u64)
    }

    fn cost_as_replaced(&self, new: &Self) -> Option<u64> {
        let unlikeness = self.effects.unlikeness(new.effects);
        let does_the_same = unlikeness < 0.5 && !self.effects.is_empty();
        let is_in_its_place = self.phase == new.phase || self.kind == new.kind || does_the_same;
        let cost = 1.0 + 0.5 * f64::from(self.kind != new.kind) + 0.25 * unlikeness;
        (self.action.is_some() && self.has_same_player(new) && is_in_its_place)
            .then_some((GAP as f64 * cost) as u64)
    }
}
