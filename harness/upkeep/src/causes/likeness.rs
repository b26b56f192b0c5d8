//! Agglomerative clustering of wrong steps, by the cosine of their weighted clues.
//!
//! A step that leaves its course upsets many values at once, and others each time. So such steps
//! are joined by what they have in common, and by where in the game they are.

use std::collections::{BTreeMap, BTreeSet};

use super::births::Births;
use super::clues::Clue;

const LIKE_ENOUGH: f64 = 0.15;
/// How much it counts where a step is, beside what went wrong at it.
const SETTING: f64 = 0.9;
/// A setting that more of the steps have than this is no reason to join two of them.
const COMMON: f64 = 0.25;
/// A few common clues are not scaled up to weigh as much as a rare one.
const LEAST_LENGTH: f64 = 4.0;
/// Likeness is tried for every pair, so only for this many of the largest clusters.
const MOST_CLUSTERS: usize = 300;

type Vector = BTreeMap<Clue, f64>;

#[derive(Default)]
struct Cluster {
    members: Vec<usize>,
    faults: Vector,
    setting: Vector,
    /// Whether it holds a set that was told apart already, or has only failures such as crashes.
    is_on_course: bool,
    is_only_stops: bool,
}

/// Joins sets of births. Those `on_course` have been told apart already, and join only the `others`.
pub(super) fn cluster(
    births: &Births,
    on_course: Vec<Vec<usize>>,
    others: Vec<Vec<usize>>,
) -> Vec<Vec<usize>> {
    let mut alike: BTreeMap<Vec<Clue>, Cluster> = BTreeMap::new();
    let mut clusters = Vec::new();
    for one in others.into_iter().map(|members| Cluster::new(births, members, false)) {
        let clues = if one.faults.is_empty() { &one.setting } else { &one.faults };
        let key: Vec<_> = clues.keys().cloned().collect();
        match alike.get_mut(&key) {
            Some(cluster) => cluster.absorb(one),
            None => drop(alike.insert(key, one)),
        }
    }
    clusters.extend(alike.into_values());
    clusters.extend(on_course.into_iter().map(|members| Cluster::new(births, members, true)));
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.members.len()));
    let rest = clusters.split_off(clusters.len().min(MOST_CLUSTERS));

    let pairs = (0..clusters.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let mut likeness: BTreeMap<_, _> =
        pairs.map(|(a, b)| ((a, b), clusters[a].likeness(&clusters[b]))).collect();
    loop {
        let best = likeness.iter().max_by(|x, y| x.1.total_cmp(y.1));
        let Some((&(a, b), _)) = best.filter(|best| *best.1 >= LIKE_ENOUGH) else { break };
        let absorbed = std::mem::take(&mut clusters[b]);
        clusters[a].absorb(absorbed);
        likeness.retain(|&(one, other), _| one != b && other != b);
        for (&(one, other), value) in
            likeness.iter_mut().filter(|(pair, _)| pair.0 == a || pair.1 == a)
        {
            *value = clusters[one].likeness(&clusters[other]);
        }
    }
    clusters.into_iter().chain(rest).map(|it| it.members).filter(|it| !it.is_empty()).collect()
}

impl Cluster {
    fn new(births: &Births, members: Vec<usize>, is_on_course: bool) -> Self {
        let is_only_stops = members.iter().all(|&at| births[at].kind().is_a_stop());
        let mut cluster = Self { is_on_course, is_only_stops, ..Self::default() };
        let mut steps: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        members.iter().for_each(|&at| steps.entry(births[at].at()).or_default().push(at));
        for (step, born) in steps {
            let telling = born.iter().filter(|&&at| !births.is_busy(births[at].kind()));
            let mut faults: BTreeSet<_> = telling.flat_map(|&at| births.clues(at)).collect();
            let setting =
                births.survey.setting(step).filter(|it| births.survey.share(it) <= COMMON);
            let mut setting: BTreeSet<_> = setting.cloned().collect();
            // Other faces have all manner of consequences, which would only mislead.
            let mut of_dice = born
                .iter()
                .map(|&at| &births[at].kind().path)
                .filter(|it| it.starts_with("/rolls"));
            if of_dice.clone().count() > 0 && of_dice.all(|path| path == "/rolls/*/value") {
                (faults, setting) = ([Clue::Path("/rolls/*/value".into())].into(), [].into());
            }
            add(&mut cluster.faults, scaled(births, faults, 1.0));
            add(&mut cluster.setting, scaled(births, setting, SETTING));
        }
        Self { members, ..cluster }
    }

    fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        add(&mut self.faults, other.faults);
        add(&mut self.setting, other.setting);
        self.is_on_course |= other.is_on_course;
        self.is_only_stops &= other.is_only_stops;
    }

    fn likeness(&self, other: &Self) -> f64 {
        let faults = dot(&self.faults, &other.faults);
        // Two values that go wrong in one phase, or two crashes there, are two things.
        if self.is_on_course && other.is_on_course
            || self.is_only_stops && other.is_only_stops && faults == 0.0
        {
            return 0.0;
        }
        let lengths = (self.length() * other.length()).max(f64::MIN_POSITIVE);
        (faults + dot(&self.setting, &other.setting)) / lengths
    }

    fn length(&self) -> f64 {
        self.faults.values().chain(self.setting.values()).map(|it| it * it).sum::<f64>().sqrt()
    }
}

fn scaled(births: &Births, clues: BTreeSet<Clue>, length: f64) -> Vector {
    let weights: Vector =
        clues.into_iter().map(|it| (it.clone(), births.survey.weight(&it))).collect();
    let whole = weights.values().map(|it| it * it).sum::<f64>().sqrt().max(LEAST_LENGTH);
    weights.into_iter().map(|(clue, weight)| (clue, length * weight / whole)).collect()
}

fn add(sum: &mut Vector, other: Vector) {
    other.into_iter().for_each(|(clue, weight)| *sum.entry(clue).or_default() += weight);
}

fn dot(one: &Vector, other: &Vector) -> f64 {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    short.iter().filter_map(|(clue, weight)| Some(weight * long.get(clue)?)).sum()
}
