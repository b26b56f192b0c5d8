//! What the steps of the corpus do, by their expectations. No engine is launched.

use std::collections::{BTreeSet, HashMap, HashSet};

use quiver_replay::compare::Choice;
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::outcome::Outcome;
use quiver_replay::shapes::Ids;
use quiver_replay::{Json, Observation, Project, Result, Verdict};
use xxhash_rust::xxh3::xxh3_64;

use super::clues::{Clue, phases};

/// The survey ends at the first of these. They keep it to a second or so.
const MOST_STEPS: usize = 40_000;
const MOST_VALUES: usize = 500_000;
const MOST_BYTES: u64 = 8 << 20;
const CASES_FOR_IDS: usize = 16;
const MOST_LEGAL: usize = 40;
const MOST_DECISIONS: usize = 2000;

/// A case's position among the outcomes, and a step of it.
pub(super) type At = (usize, usize);

/// The project, and the name of an engine.
pub(super) type Corpus<'a> = Option<(&'a Project, &'a str)>;

#[derive(Default)]
pub(super) struct Survey {
    pub ids: Ids,
    steps: usize,
    values: usize,
    /// The steps at which each thing is so when all is well.
    places: HashMap<Clue, Vec<At>>,
    /// The phases, decision and dice of each step at which a kind is first born.
    settings: HashMap<At, BTreeSet<Clue>>,
    /// Some decisions that the engine still takes or lists as they are spelt.
    pub sound_decisions: BTreeSet<Json>,
}

/// The ids that a few cases show together, and the players of these failures.
pub(super) fn ids<'a>(corpus: Corpus, failing: impl Iterator<Item = &'a Outcome>) -> Ids {
    let (mut ids, mut names) = (Ids::default(), Vec::new());
    for outcome in failing {
        let deciders = outcome.kinds.iter().flat_map(|tally| &tally.decider);
        deciders.for_each(|player| ids.add_player(player));
        names.push(&outcome.name);
    }
    let Some((project, engine)) = corpus else { return ids };
    names.sort_by_key(|name| xxh3_64(name.as_bytes()));
    let cases =
        names.into_iter().take(CASES_FOR_IDS).map(|name| CaseFile::new(project, name.clone()));
    let mut seen = Vec::new();
    for Case { play, expected, .. } in cases.filter_map(|file| file.load().ok()) {
        let (mut cursor, last) = (expected.cursor(), expected.steps().saturating_sub(1));
        seen.extend([0, last].into_iter().filter_map(|step| cursor.observation(step).ok()));
        // A name that decisions use is likely an id, whether or not the engine lists them.
        let decisions = play.steps.iter().map(|step| step.action.to_json());
        seen.push(Observation::stored(Json::object([("legal", Json::array(decisions))])));
    }
    project.engines.get(engine).iter().for_each(|it| ids.extend(Ids::seen_in(&it.rules, &seen)));
    ids
}

impl Survey {
    /// Only a case that was run can show a step going right. One that cannot be read is passed over.
    pub fn take(corpus: Corpus, ids: Ids, outcomes: &[Outcome]) -> Self {
        let mut survey = Self { ids, ..Self::default() };
        let Some((project, engine)) = corpus else { return survey };
        let mut order: Vec<_> = outcomes.iter().enumerate().collect();
        order.retain(|(_, it)| it.engine() == engine && it.verdict != Verdict::Flaky);
        order.sort_by_key(|(_, outcome)| xxh3_64(outcome.name.as_bytes()));
        let mut bytes = 0;
        for (number, outcome) in order {
            let file = CaseFile::new(project, outcome.name.clone());
            bytes += file.expected_path().metadata().map_or(0, |it| it.len());
            let _ = file.load().and_then(|case| survey.read(number, outcome, &case));
            if survey.is_full() || bytes > MOST_BYTES {
                break;
            }
        }
        survey
    }

    /// The steps at which this is so, or at which it could go wrong.
    pub fn places(&self, clue: &Clue) -> &[At] {
        self.places.get(&clue.occasion()).map_or(&[], Vec::as_slice)
    }

    pub fn share(&self, clue: &Clue) -> f64 {
        self.places(clue).len() as f64 / self.steps.max(1) as f64
    }

    /// A clue tells more the rarer it is: its inverse document frequency.
    pub fn weight(&self, clue: &Clue) -> f64 {
        const RAREST: f64 = 0.005;
        -(self.share(clue) + RAREST).min(1.0).ln()
    }

    pub fn setting(&self, at: At) -> impl Iterator<Item = &Clue> {
        self.settings.get(&at).into_iter().flatten()
    }

    fn is_full(&self) -> bool {
        self.steps > MOST_STEPS || self.values > MOST_VALUES
    }

    fn read(&mut self, number: usize, outcome: &Outcome, case: &Case) -> Result<()> {
        let (mut cursor, mut before) = (case.expected.cursor(), None::<Observation>);
        let births: HashSet<_> = outcome.kinds.iter().map(|tally| tally.step()).collect();
        for step in 0..case.expected.steps() {
            let now = cursor.observation(step)?;
            let decision = case.play.action_at(step).map(|action| action.to_json());
            let kind = decision.as_ref().map(|decision| self.ids.kind(decision));
            let mut clues: BTreeSet<_> = phases(Clue::In, now.phase()).collect();
            clues.extend(before.iter().flat_map(|before| phases(Clue::In, before.phase())));
            clues.insert(Clue::Decision(kind.clone()));
            let purposes = now.rolls().iter().filter_map(|roll| roll.get("for")?.as_str());
            clues.extend(purposes.map(|purpose| Clue::Roll(self.ids.message(purpose))));
            if births.contains(&step) {
                self.settings.insert((number, step), clues.clone());
            }
            clues.insert(Clue::Phase(now.phase().to_owned()));
            let legal = now.legal().unwrap_or_default();
            let legal = legal.iter().step_by(legal.len().div_ceil(MOST_LEGAL).max(1));
            clues.extend(legal.clone().map(|decision| Clue::Offers(self.ids.kind(decision))));
            for path in before.iter().flat_map(|before| self.touched(case, before, &now)) {
                clues.extend([Clue::Moves(kind.clone(), path.clone()), Clue::Path(path)]);
            }
            clues
                .into_iter()
                .for_each(|it| self.places.entry(it).or_default().push((number, step)));

            let mut of_legal = outcome.kinds.iter().filter(|tally| tally.kind.is_of_legal());
            if step < outcome.steps_reached() && self.sound_decisions.len() < MOST_DECISIONS {
                let listed = legal.filter(|_| !of_legal.clone().any(|it| it.stands_at(step)));
                self.sound_decisions.extend(listed.cloned());
                // An engine may go on taking the old spelling of what it lists in a new one.
                let was_listed = !of_legal.any(|it| it.stands_at(step.saturating_sub(1)));
                self.sound_decisions.extend(decision.filter(|_| was_listed));
            }
            (self.steps, before) = (self.steps + 1, Some(now));
            if self.is_full() {
                break;
            }
        }
        Ok(())
    }

    /// The paths that a step changes, and those that hold them.
    fn touched(
        &mut self,
        case: &Case,
        before: &Observation,
        now: &Observation,
    ) -> BTreeSet<String> {
        let compared = |seen: &Observation, members: &[&'static str]| {
            Json::object(
                members.iter().filter_map(|&it| Some((it, seen.compared.get(it)?.clone()))),
            )
        };
        let before = compared(before, &["phase", "to_act", "result", "state"]);
        let now = compared(now, &["phase", "to_act", "result", "state", "rolls"]);
        let (rules, mut paths) = (&case.engine.rules, BTreeSet::new());
        rules.merge(&before, &now, |found| {
            self.values += 1;
            let path = found.pattern(rules, &mut self.ids);
            if !paths.contains(&path) {
                paths
                    .extend(path.match_indices('/').skip(1).map(|(end, _)| path[..end].to_owned()));
                paths.insert(path);
            }
            Choice::Keep
        });
        paths
    }
}
