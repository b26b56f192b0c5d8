//! Where each kind is first born in each case, and what already differed there.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Deref, Range};

use quiver_replay::Json;
use quiver_replay::changes::{Kind, Manner, Tally};
use quiver_replay::outcome::Outcome;

use super::clues::{Clue, phases};
use super::survey::{At, Survey};

/// A value that changes at more of the steps than this, such as a counter or a hash, tells nothing.
const BUSY: f64 = 0.7;
/// A difference that stands at more of the steps than this explains none of them.
const EVERYWHERE: f64 = 0.9;

/// One kind in one case.
pub(super) struct Birth<'a> {
    pub case: usize,
    pub tally: &'a Tally,
    /// A member was added, removed or renamed. One that comes and goes with play is a value.
    pub is_new_shape: bool,
    /// Whether it leaves a value different, from which other changes could follow.
    pub is_carried: bool,
    /// The same, and not nearly everywhere.
    pub may_explain: bool,
}

/// In order of case, and then of step.
pub(super) struct Births<'a> {
    all: Vec<Birth<'a>>,
    by_case: HashMap<usize, Range<usize>>,
    pub outcomes: &'a [Outcome],
    pub survey: &'a Survey,
}

impl<'a> Birth<'a> {
    pub fn kind(&self) -> &'a Kind {
        &self.tally.kind
    }

    pub fn at(&self) -> At {
        (self.case, self.tally.step())
    }

    /// Whether play goes on as it did: to the same phase and player, with the same dice.
    pub fn keeps_the_course(&self) -> bool {
        ["/state", "/legal", "/result"].iter().any(|member| self.kind().path.starts_with(member))
    }
}

impl<'a> Births<'a> {
    pub fn new(outcomes: &'a [Outcome], failing: &[usize], survey: &'a Survey) -> Self {
        let mut births = Self { all: Vec::new(), by_case: HashMap::new(), outcomes, survey };
        for &case in failing {
            let first = births.len();
            births.all.extend(outcomes[case].kinds.iter().map(|tally| Birth {
                case,
                tally,
                is_new_shape: false,
                is_carried: false,
                may_explain: false,
            }));
            births.by_case.insert(case, first..births.len());
        }
        let (everywhere, mut shapes) = (births.paths_that_differ_everywhere(), HashMap::new());
        for at in 0..births.len() {
            let kind = births[at].kind();
            let is_new_shape = kind.is_of_a_member()
                && *shapes
                    .entry(&kind.path)
                    .or_insert_with(|| !births.ever_moves_right(&kind.path));
            let is_carried = !(is_new_shape
                || kind.is_a_stop()
                || kind.is_of_legal()
                || kind.path.starts_with("/rolls"));
            let may_explain = is_carried && !everywhere.contains(kind.path.as_str());
            births.all[at] = Birth { is_new_shape, is_carried, may_explain, ..births.all[at] };
        }
        births
    }

    pub fn of_case(&self, case: usize) -> Range<usize> {
        self.by_case.get(&case).cloned().unwrap_or_default()
    }

    /// The births whose differences stand just before this step.
    pub fn standing_before(&self, (case, step): At) -> impl Iterator<Item = usize> {
        self.of_case(case).filter(move |&at| step > 0 && self[at].tally.stands_at(step - 1))
    }

    pub fn is_busy(&self, kind: &Kind) -> bool {
        kind.path.starts_with("/state") && self.survey.share(&Clue::Path(kind.path.clone())) > BUSY
    }

    /// Of the steps of this kind's sort that were played, the share that go right with nothing
    /// wrong before them.
    pub fn share_going_right(&self, kind: &Kind) -> f64 {
        let decision = kind.decision.clone();
        let sorts = match kind.is_of_legal() {
            true => vec![Clue::Offers(decision.unwrap_or_default())],
            // A step that should leave the path alone has only its decision to go by.
            false => {
                vec![Clue::Moves(decision.clone(), kind.path.clone()), Clue::Decision(decision)]
            }
        };
        let places = sorts.iter().map(|sort| self.survey.places(sort)).find(|it| !it.is_empty());
        let is_played = |&&(case, step): &&At| step <= self.outcomes[case].steps_reached();
        let played: Vec<_> = places.unwrap_or_default().iter().filter(is_played).collect();
        played.iter().filter(|&&&at| self.goes_right(at, kind)).count() as f64
            / played.len().max(1) as f64
    }

    /// What went wrong.
    pub fn clues(&self, at: usize) -> Vec<Clue> {
        let (tally, ids) = (self[at].tally, &self.survey.ids);
        let decision = tally.kind.decision.clone().unwrap_or_default();
        let Some(failure) = self.outcomes[self[at].case].failure_of(tally) else {
            let actual = tally.example.as_ref().and_then(|change| change.actual.as_ref());
            return match (&tally.kind.manner, actual.and_then(Json::as_str)) {
                (Manner::NowLegal, _) => vec![Clue::NowLegal(decision)],
                (Manner::NoLongerLegal, _) => vec![Clue::NoLongerLegal(decision)],
                (_, Some(phase)) if tally.kind.path == "/phase" => {
                    phases(Clue::Reached, phase).collect()
                }
                _ => vec![Clue::Path(tally.kind.path.clone())],
            };
        };
        let signature = &failure.signature;
        let paths = signature.symptoms.iter().map(|symptom| ids.pattern(&symptom.pattern));
        let texts = signature.messages.iter().map(|message| ids.message(message)).chain(paths);
        let messages = texts.map(|text| Clue::Message(format!("{} {text}", signature.verdict)));
        let is_refused = tally.kind.manner == Manner::Refused;
        messages.chain(is_refused.then_some(Clue::NoLongerLegal(decision))).collect()
    }

    fn goes_right(&self, (case, step): At, kind: &Kind) -> bool {
        let spoils = |birth: &Birth| {
            let stands = |step| birth.tally.stands_at(step);
            (birth.may_explain || birth.kind() == kind) && stands(step)
                || birth.may_explain && stands(step.saturating_sub(1))
                || birth.is_carried
                    && birth.tally.steps.contains(&step)
                    && !self.is_busy(birth.kind())
        };
        step < self.outcomes[case].steps_reached()
            && !self.all[self.of_case(case)].iter().any(spoils)
    }

    fn ever_moves_right(&self, path: &str) -> bool {
        self.survey.places(&Clue::Path(path.to_owned())).iter().any(|&(case, step)| {
            let stands = |it: &Birth| it.tally.stands_at(step) || it.tally.stands_at(step - 1);
            let differs = |it: &Birth| it.kind().path == path && stands(it);
            step < self.outcomes[case].steps_reached()
                && !self.all[self.of_case(case)].iter().any(differs)
        })
    }

    fn paths_that_differ_everywhere(&self) -> BTreeSet<&'a str> {
        let engine = self.first().map(|birth| self.outcomes[birth.case].engine());
        let own = self.outcomes.iter().filter(|outcome| Some(outcome.engine()) == engine);
        let steps: usize = own.map(Outcome::steps_reached).sum();
        let mut longest: HashMap<(&str, usize), usize> = HashMap::new();
        for birth in self.iter().filter(|birth| !birth.kind().path.is_empty()) {
            let length = birth.tally.spans.iter().map(|(first, last)| last + 1 - first).sum();
            let entry = longest.entry((&birth.kind().path, birth.case)).or_default();
            *entry = (*entry).max(length);
        }
        let mut standing: HashMap<&str, usize> = HashMap::new();
        longest
            .into_iter()
            .for_each(|((path, _), length)| *standing.entry(path).or_default() += length);
        standing.retain(|_, length| *length as f64 > EVERYWHERE * steps as f64);
        standing.into_keys().collect()
    }
}

impl<'a> Deref for Births<'a> {
    type Target = [Birth<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}
