//! Which births are one cause. Too many causes is a nuisance, and too few hides a regression.
//!
//! 1. A member that was added, removed or renamed joins only others that come with it.
//! 2. A kind is a knock-on if it is born only where a value already differs, while the same sort of
//!    step goes right elsewhere. It goes beneath the cause of that value.
//! 3. Any other birth shows an edit at work. Where play keeps its course, [threads](super::threads)
//!    join if they are born at the same steps. Where it does not, [alike](super::likeness) steps join.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use quiver_replay::changes::{Kind, Manner};

use super::births::Births;
use super::likeness::cluster;
use super::survey::At;
use super::threads::{Likeness, threads, ways};

/// A kind is a knock-on only if an unrelated one would less often than this have had all its births
/// behind other differences.
const CHANCE: f64 = 0.5;
/// With more causes than this that show only once a value differs, the game has become another.
const MOST_UNEXPLAINED: usize = 12;

#[derive(Default)]
pub(super) struct Joined {
    pub members: Vec<usize>,
    /// Those that are no knock-ons.
    pub leaders: Vec<usize>,
    pub is_another_game: bool,
}

pub(super) fn join(births: &Births) -> Vec<Joined> {
    let (mut shapes, mut unlisted, mut early, mut late) = (vec![], vec![], vec![], vec![]);
    for (at, birth) in births.iter().enumerate() {
        let is_explained = || births.standing_before(birth.at()).any(|it| births[it].may_explain);
        match () {
            () if birth.is_new_shape => shapes.push(at),
            () if birth.kind().manner == Manner::Unlisted => unlisted.push(at),
            () if forewarning(births, at).is_some() => {}
            () if is_explained() => late.push(at),
            () => early.push(at),
        }
    }
    let mut leaders = [&early[..], &without_knock_ons(births, &early, &late)].concat();
    leaders.sort_unstable();
    let mut causes = join_shapes(births, &shapes);
    causes.extend(join_leaders(births, &leaders));
    let mut causes = with_knock_ons(births, causes, &unlisted);

    let follows_a_value =
        |&at: &usize| births.standing_before(births[at].at()).any(|it| births[it].is_carried);
    let is_unexplained = |cause: &Joined| cause.leaders.iter().all(follows_a_value);
    let is_noise = causes.iter().filter(|cause| is_unexplained(cause)).count() > MOST_UNEXPLAINED;
    let mut noise = Joined { members: unlisted.clone(), leaders: unlisted, is_another_game: true };
    for cause in causes.extract_if(.., |cause| is_noise && is_unexplained(cause)) {
        noise.members.extend(cause.members);
        noise.leaders.extend(cause.leaders);
    }
    causes.extend((!noise.members.is_empty()).then_some(noise));
    causes
}

/// For a refusal, the birth by which that kind of decision had just left `legal`.
fn forewarning(births: &Births, at: usize) -> Option<usize> {
    let refusal = Some(births[at].kind()).filter(|kind| kind.manner == Manner::Refused)?;
    births.standing_before(births[at].at()).find(|&other| {
        let kind = births[other].kind();
        kind.manner == Manner::NoLongerLegal && kind.decision == refusal.decision
    })
}

/// Those of the `late` births that nothing shows to follow from what came before them.
fn without_knock_ons(births: &Births, early: &[usize], late: &[usize]) -> Vec<usize> {
    let mut by_kind: BTreeMap<&Kind, Vec<usize>> = BTreeMap::new();
    late.iter().for_each(|&at| by_kind.entry(births[at].kind()).or_default().push(at));
    let steps = by_step(births, early).into_values();
    let on_course = steps.filter(|born| born.iter().all(|&at| births[at].keeps_the_course()));
    let by_themselves: HashSet<_> = on_course.flatten().map(|at| births[at].kind()).collect();
    by_kind.retain(|kind, born| {
        // A failure has no decision of its own, so its first tells what sort of step it is.
        let decision = births[born[0]].tally.decision.as_ref().map(|it| births.survey.ids.kind(it));
        let sort = if kind.is_a_stop() { &Kind { decision, ..(*kind).clone() } } else { *kind };
        by_themselves.contains(kind) && !births.is_busy(kind)
            || (1.0 - births.share_going_right(sort)).powf(born.len() as f64) > CHANCE
    });
    by_kind.into_values().flatten().collect()
}

fn join_shapes(births: &Births, shapes: &[usize]) -> Vec<Vec<usize>> {
    let mut by_steps: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for thread in threads(births, shapes) {
        by_steps.entry(first_steps(births, &thread)).or_default().extend(thread);
    }
    by_steps.into_values().collect()
}

fn join_leaders(births: &Births, leaders: &[usize]) -> Vec<Vec<usize>> {
    let steps = by_step(births, leaders);
    let is_busy = |&at: &usize| births.is_busy(births[at].kind());
    let alone = steps.values().filter(|born| born.iter().all(is_busy)).flatten();
    let alone: HashSet<_> = alone.map(|&at| births[at].kind()).collect();
    let (mut on_course, mut off_course, mut failures) = (vec![], vec![], BTreeMap::new());
    for mut born in steps.into_values() {
        // A counter or a hash that never differs by itself goes with whatever else does.
        born.retain(|at| !is_busy(at) || alone.contains(births[*at].kind()));
        match &births[born[0]].kind().manner {
            _ if born.iter().all(|&at| births[at].keeps_the_course()) => on_course.extend(born),
            Manner::Failed(what)
                if !births.outcomes[births[born[0]].case].verdict.is_of_a_step() =>
            {
                failures.entry(what).or_insert_with(Vec::new).extend(born);
            }
            _ => off_course.push(born),
        }
    }
    let mut on_course = join_threads(births, threads(births, &on_course));
    // What is wrong at every step of its sort is at those that leave their course too, by chance.
    let mut constant: HashMap<&Kind, Option<usize>> = HashMap::new();
    for (number, set) in on_course.iter().enumerate() {
        for kind in set.iter().map(|&at| births[at].kind()) {
            constant
                .entry(kind)
                .or_insert_with(|| (births.share_going_right(kind) == 0.0).then_some(number));
        }
    }
    for born in &mut off_course {
        born.retain(|&at| {
            let set = constant.get(births[at].kind()).copied().flatten();
            set.inspect(|&set| on_course[set].push(at)).is_none()
        });
    }
    cluster(births, on_course, off_course).into_iter().chain(failures.into_values()).collect()
}

/// Joins threads that are born at the same steps. One that has only some of another's steps goes
/// beneath it if the same sort of step goes right elsewhere.
fn join_threads(births: &Births, threads: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut threads: Vec<_> = threads.into_iter().map(|it| (all_steps(births, &it), it)).collect();
    threads.sort_by_key(|(steps, _)| Reverse(steps.len()));
    let mut sets: Vec<(BTreeSet<At>, Vec<usize>)> = Vec::new();
    for (steps, thread) in threads {
        let goes_right = || births.share_going_right(births[thread[0]].kind()) > 0.0;
        let same = sets.iter().position(|(theirs, _)| *theirs == steps);
        match same.or_else(|| {
            sets.iter().position(|it| it.0.is_superset(&steps)).filter(|_| goes_right())
        }) {
            Some(set) => sets[set].1.extend(thread),
            None => sets.push((steps, thread)),
        }
    }
    sets.into_iter().map(|(_, members)| members).collect()
}

/// Puts each remaining birth beneath a cause that is at work where it is born.
fn with_knock_ons(births: &Births, leaders: Vec<Vec<usize>>, unlisted: &[usize]) -> Vec<Joined> {
    let mut cause_of: Vec<Option<usize>> = vec![None; births.len()];
    let mut moved: HashSet<(usize, Likeness)> = HashSet::new();
    for (cause, &at) in
        leaders.iter().enumerate().flat_map(|(n, set)| set.iter().map(move |at| (n, at)))
    {
        cause_of[at] = Some(cause);
        moved.extend(ways(births, at).into_iter().map(|way| (cause, way)));
    }
    let joined =
        |leaders: Vec<usize>| Joined { members: leaders.clone(), leaders, is_another_game: false };
    let mut causes: Vec<_> = leaders.into_iter().map(joined).collect();
    for at in (0..births.len()).filter(|at| unlisted.binary_search(at).is_err()) {
        if cause_of[at].is_some() {
            continue;
        }
        let (case, step) = births[at].at();
        let standing = births.standing_before((case, step)).filter(|&it| births[it].may_explain);
        let beside = births
            .of_case(case)
            .filter(|&it| births[it].at().1 == step && !births[it].is_new_shape);
        let mut at_work: Vec<_> = standing.filter_map(|it| cause_of[it]).collect();
        if at_work.is_empty() {
            at_work.extend(beside.filter_map(|it| cause_of[it]));
        }
        // Of several, the rarest is the likeliest accident, and the last to be accepted.
        let rank = |&cause: &usize| {
            let has_it = ways(births, at).into_iter().any(|way| moved.contains(&(cause, way)));
            (!has_it, causes[cause].leaders.len(), cause)
        };
        let forewarned = forewarning(births, at).and_then(|it| cause_of[it]);
        let cause = forewarned.or_else(|| at_work.into_iter().min_by_key(rank));
        cause_of[at] = Some(cause.unwrap_or(causes.len()));
        match cause {
            Some(cause) => causes[cause].members.push(at),
            None => causes.push(joined(vec![at])),
        }
    }
    causes
}

fn by_step(births: &Births, chosen: &[usize]) -> BTreeMap<At, Vec<usize>> {
    let mut steps: BTreeMap<_, Vec<_>> = BTreeMap::new();
    chosen.iter().for_each(|&at| steps.entry(births[at].at()).or_default().push(at));
    steps
}

fn all_steps(births: &Births, thread: &[usize]) -> BTreeSet<At> {
    let steps =
        |&at: &usize| births[at].tally.steps.iter().map(move |&step| (births[at].case, step));
    thread.iter().flat_map(steps).collect()
}

/// The first in each case.
fn first_steps(births: &Births, thread: &[usize]) -> BTreeMap<usize, usize> {
    thread.iter().rev().map(|&at| births[at].at()).collect()
}
