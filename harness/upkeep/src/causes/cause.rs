//! A cause, with its cases and its kinds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use quiver_replay::changes::{Kind, Manner, Tally, Total, Totals};
use quiver_replay::compare::{Change, Difference};
use quiver_replay::outcome::Outcome;
use quiver_replay::{Failure, Verdict};
use serde::Serialize;

use super::headline::{headline, subject};
use super::{Attribution, Movements};

#[derive(Debug, Serialize)]
pub struct Cause<'a> {
    #[serde(skip)]
    pub id: String,
    #[serde(flatten)]
    pub attribution: Attribution,
    /// In order of name.
    #[serde(rename = "cases", serialize_with = "count")]
    pub members: Vec<Member<'a>>,
    /// What its cases have in common, in one line.
    pub shared: String,
    /// The most telling first, and then the rarest.
    pub kinds: Vec<Total>,
    #[serde(skip)]
    example: (&'a Outcome, Failure),
}

/// A case, and those of its kinds that are of one cause, in order of birth.
#[derive(Debug, Clone)]
pub struct Member<'a> {
    pub outcome: &'a Outcome,
    pub tallies: Vec<&'a Tally>,
}

/// The cases that a cause keeps from their ends, by a decision that is now refused.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stopped {
    pub cases: usize,
    pub decisions: usize,
    /// The refused decisions, and all after them.
    pub unreached: usize,
}

fn count<S: serde::Serializer>(members: &[Member], serializer: S) -> Result<S::Ok, S::Error> {
    members.len().serialize(serializer)
}

/// The causes of the failures that fail the run, the largest first.
pub fn causes<'a>(outcomes: &'a [Outcome], attributions: &[Attribution]) -> Vec<Cause<'a>> {
    let mut members: HashMap<&str, Vec<Member>> = HashMap::new();
    for outcome in outcomes.iter().filter(|outcome| outcome.verdict.fails_the_run()) {
        let mut by_cause: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        outcome
            .kinds
            .iter()
            .for_each(|tally| by_cause.entry(&tally.cause).or_default().push(tally));
        for (cause, tallies) in by_cause {
            members.entry(cause).or_default().push(Member { outcome, tallies });
        }
    }
    let cause = |it: &Attribution| Cause::new(it.clone(), members.remove(it.id.as_str())?);
    let mut causes: Vec<_> = attributions.iter().filter_map(cause).collect();
    causes.sort_by_cached_key(|cause| {
        let step = cause.example.1.step;
        (cause.attribution.another_game, Reverse(cause.members.len()), step, cause.id.clone())
    });
    causes
}

impl<'a> Cause<'a> {
    fn new(attribution: Attribution, members: Vec<Member<'a>>) -> Option<Self> {
        let mut totals = Totals::default();
        members.iter().for_each(|it| totals.add(&it.outcome.name, it.tallies.iter().copied()));
        let mut kinds: Vec<_> = totals.rarest_first().into_iter().cloned().collect();
        let lead = kinds.iter().position(|total| total.kind == attribution.lead);
        let lead = lead.unwrap_or(kinds.len().checked_sub(1)?);
        kinds[..=lead].rotate_right(1);
        let lead = kinds[0].kind.clone();

        // The best example is one in which nothing else went wrong first.
        let tallies =
            members.iter().flat_map(|it| it.tallies.iter().map(move |tally| (it, *tally)));
        let (member, tally) =
            tallies.filter(|(_, tally)| tally.kind == lead).min_by_key(|(it, tally)| {
                let earlier = it.outcome.kinds.iter().filter(|other| other.step() < tally.step());
                (earlier.count(), tally.step(), it.outcome.decisions)
            })?;
        let example = (member.outcome, member.failure_at(tally));
        let (id, shared) = (attribution.id.clone(), String::new());
        let cause = Self { id, attribution, members, shared, kinds, example };
        Some(Self { shared: headline(&cause, &lead), ..cause })
    }

    /// One kind, in whichever of these causes it is, to be told of as a cause is.
    pub fn of_kind(causes: &[Self], kind: &Kind) -> Option<Self> {
        let mut members: Vec<_> = causes.iter().flat_map(|cause| cause.members.clone()).collect();
        members.iter_mut().for_each(|member| member.tallies.retain(|tally| tally.kind == *kind));
        members.retain(|member| !member.tallies.is_empty());
        members.sort_by_key(|member| &member.outcome.name);
        let (migrations, suggested_keys) = Default::default();
        let (id, lead, another_game) = (kind.id(), kind.clone(), kind.manner == Manner::Unlisted);
        Self::new(Attribution { id, lead, another_game, migrations, suggested_keys }, members)
    }

    /// A typical case, and the step of it at which this cause shows, as if that were its failure.
    pub fn example(&self) -> (&'a Outcome, &Failure) {
        (self.example.0, &self.example.1)
    }

    pub fn tallies(&self) -> impl Iterator<Item = (&'a Outcome, &'a Tally)> + '_ {
        self.members.iter().flat_map(|it| it.tallies.iter().map(|&tally| (it.outcome, tally)))
    }

    /// How the values of one of its kinds moved.
    pub fn movements(&self, kind: &Kind) -> Movements<'a> {
        Movements::of(&self.tallies().filter(|(_, tally)| tally.kind == *kind).collect::<Vec<_>>())
    }

    /// Whether its title speaks of this kind.
    pub fn is_titled_by(&self, kind: &Kind) -> bool {
        subject(kind) == subject(&self.kinds[0].kind)
    }

    pub fn stopped(&self) -> Stopped {
        let mut stopped = Stopped::default();
        let refusals = self.tallies().filter(|(_, it)| it.kind.manner == Manner::Refused);
        for (outcome, refusal) in refusals.filter(|(_, refusal)| refusal.step() > 0) {
            stopped.cases += 1;
            stopped.decisions += outcome.decisions;
            stopped.unreached += (outcome.decisions + 1).saturating_sub(refusal.step());
        }
        stopped
    }

    /// How many steps accepting it would record without their changes having been listed.
    pub fn blind_steps(&self) -> usize {
        let members = self.members.iter().filter(|_| self.attribution.another_game);
        members.map(Member::steps_on).sum()
    }
}

impl Member<'_> {
    /// Whether it has values to accept, and its play still reaches its end.
    pub fn can_be_accepted(&self) -> bool {
        self.outcome.failure.as_ref().is_some_and(|failure| failure.end().1 == Verdict::Diverged)
    }

    /// How many steps are played from the first at which the cause shows.
    pub fn steps_on(&self) -> usize {
        self.outcome.steps_reached().saturating_sub(self.tallies[0].step())
    }

    /// The first step at which the cause shows, as if that were the case's failure.
    pub fn failure(&self) -> Failure {
        self.failure_at(self.tallies[0])
    }

    fn failure_at(&self, lead: &Tally) -> Failure {
        if let Some(failure) = self.outcome.failure_of(lead) {
            return failure.clone();
        }
        let mut born: Vec<_> = self.tallies.iter().filter(|it| it.step() == lead.step()).collect();
        born.sort_by_key(|tally| (tally.kind != lead.kind, tally.telling_rank()));
        let first = self.outcome.failure.as_ref().filter(|first| first.step == lead.step());
        // The first failure has its values whole, where a tally may have shortened them.
        let whole = |example: &Change| {
            let mut changes = first.iter().flat_map(|first| &first.changes);
            changes.find(|change| change.shortened() == *example).unwrap_or(example).clone()
        };
        let changes: Vec<_> = born.iter().filter_map(|it| it.example.as_ref()).map(whole).collect();
        let of_each = born.iter().filter(|tally| tally.kind.path != "/to_act");
        let more_changes: usize = of_each.map(|tally| tally.values.saturating_sub(1)).sum();
        let difference = Difference { changes, ..Difference::default() };
        let failure = Failure::differing(Verdict::Diverged, lead.place(), difference);
        let log = first.map(|first| first.log.clone()).unwrap_or_default();
        Failure { more_changes: failure.more_changes + more_changes, log, ..failure }
    }
}
