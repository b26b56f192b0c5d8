//! What the corpus lacks, and the fewest cases that supply it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::archive::Archive;
use super::findings::{Lead, Leads};
use super::goal::Goal;
use super::needs::Needs;
use super::planner::{Plan, Planner};
use super::rare_steps::RareSteps;
use super::rollout::RolloutResult;
use super::route::{Route, mix};
use super::search::{Purpose, Round};
use super::words::Words;
use super::{Explorer, Starts, Wanted};
use crate::audit::{Trace, forget_bot};
use crate::step_kinds::{StepKind, StepKinds};
use quiver_replay::bot::{self, Random};
use quiver_replay::coverage::{Coverage, Footprint};
use quiver_replay::engine::{Session, Stop};
use quiver_replay::observation::is_within;
use quiver_replay::play::Start;
use quiver_replay::recording::Recording;
use quiver_replay::{Play, Result};

/// Goals for which examples are kept, in case an engine puts numbers in its phases or marks.
const MOST_GOALS: usize = 2000;
/// Examples kept beyond those needed, since some will not make a case.
const SPARE_EXAMPLES: usize = 2;
/// Cases that one search adds for kinds of step. The next search adds those that are left.
const MOST_FOR_STEPS: usize = 30;

/// A new case, and the gap for which it was made.
#[derive(Debug)]
pub struct Addition {
    pub goal: Goal,
    pub recording: Recording,
}

pub(super) struct Gaps<'a> {
    explorer: &'a Explorer<'a>,
    coverage: &'a Coverage,
    wanted: Wanted<'a>,
    needs: Needs,
    /// The best first, each with the number that it is ranked by.
    examples: BTreeMap<Goal, Vec<(u64, Route)>>,
    /// Absent where only a target is wanted.
    rare_steps: Option<RareSteps>,
    distrusts_saves: bool,
}

struct Candidate {
    goal: Goal,
    play: Play,
    footprint: Footprint,
    step_kinds: BTreeSet<StepKind>,
    /// The whole way to the end of the play.
    route: Route,
}

impl<'a> Gaps<'a> {
    pub fn new(explorer: &'a Explorer, coverage: &'a Coverage, wanted: Wanted<'a>) -> Result<Self> {
        let corpus = || StepKinds::of_cases(coverage.cases.iter().map(|(file, _)| file));
        let mut gaps = Self {
            explorer,
            coverage,
            wanted,
            needs: Needs::new(&wanted, coverage),
            examples: BTreeMap::new(),
            rare_steps: wanted.target.is_none().then(corpus).transpose()?.map(RareSteps::beyond),
            distrusts_saves: false,
        };
        let lacking: Vec<_> =
            Goal::declared_in(&coverage.hello).filter(|goal| gaps.needs.lack(goal) > 0).collect();
        gaps.examples.extend(lacking.into_iter().map(|goal| (goal, Vec::new())));
        Ok(gaps)
    }

    /// The names of the declared gaps that no rollout has reached.
    fn unseen(&self) -> Vec<&str> {
        let unseen = self.examples.iter().filter(|(_, examples)| examples.is_empty());
        unseen.map(|(goal, _)| goal.name()).collect()
    }

    /// Whether cases or rollouts have been to the target as often as is wanted.
    pub fn has_reached_its_target(&self) -> bool {
        let examples = |goal| self.examples.get(goal).map_or(0, Vec::len);
        let mut goals = self.examples.keys().chain(self.needs.visited()).peekable();
        self.wanted.target.is_some()
            && goals.peek().is_some()
            && goals.all(|goal| examples(goal) >= self.needs.lack(goal))
    }

    /// Cases from saves are a fair sample of all that were seen, and whole plays are the shortest.
    fn offer(&mut self, goal: Goal, route: Route, rollout: usize) {
        let lack = self.needs.lack(&goal);
        if lack == 0 || (self.examples.len() >= MOST_GOALS && !self.examples.contains_key(&goal)) {
            return;
        }
        let rank = match self.needs.starts {
            Starts::FromSaves => mix(rollout as u64, goal.name()),
            Starts::FromSetups => route.play.length as u64,
        };
        let examples = self.examples.entry(goal).or_default();
        examples.insert(examples.partition_point(|(other, _)| *other <= rank), (rank, route));
        examples.truncate(lack + SPARE_EXAMPLES);
    }

    /// Gives the new cases, the gaps that remain, and any failures met in making the cases.
    pub fn fill(&self) -> Result<(Vec<Addition>, Vec<Goal>, Vec<Lead>)> {
        let (engine, jobs) = (&self.coverage.engine, self.explorer.jobs);
        let goals: Vec<_> = self.examples.iter().collect();
        let made = jobs.map(&goals, |sessions, (goal, examples)| {
            self.candidates(sessions.get(engine), goal, examples)
        })?;
        let (candidates, leads): (Vec<_>, Vec<_>) = made.into_iter().unzip();
        let mut leads: Vec<_> = leads.into_iter().flatten().collect();
        let mut chosen = self.helpful(candidates.into_iter().flatten().collect());
        self.add_rare_steps(&mut chosen, &mut leads)?;
        let chosen = self.without_needless(chosen);
        let recordings =
            jobs.map(&chosen, |sessions, case| Recording::of(sessions.get(engine), &case.play))?;

        let (mut needs, mut additions) = (self.needs.clone(), Vec::new());
        for (Candidate { goal, footprint, route, .. }, recording) in
            chosen.into_iter().zip(recordings)
        {
            match recording {
                Ok(recording) => {
                    needs.add(&footprint);
                    additions.push(Addition { goal, recording });
                }
                Err(failure) => leads.push(Lead::new(*failure, route)),
            }
        }
        let lacking = self.examples.keys().filter(|goal| needs.lack(goal) > 0).cloned();
        let missing = lacking.chain(self.unknown_target()).collect();
        Ok((additions, missing, leads))
    }

    /// Adds a case for each kind of step that neither the corpus nor a chosen case has.
    fn add_rare_steps(&self, chosen: &mut Vec<Candidate>, leads: &mut Vec<Lead>) -> Result<()> {
        let Some(rare_steps) = &self.rare_steps else { return Ok(()) };
        let (mut known, most) = (rare_steps.corpus.clone(), chosen.len() + MOST_FOR_STEPS);
        known.extend(chosen.iter().flat_map(|case| case.step_kinds.clone()));
        let session = &mut Session::new(&self.coverage.engine);
        for (kind, route) in rare_steps.rarest_first() {
            if chosen.len() < most && known.lacks(kind) {
                let goal = Goal::Step(kind.to_string());
                let (cases, met) = self.candidates(session, &goal, &[(0, route.clone())])?;
                known.extend(cases.iter().flat_map(|case| case.step_kinds.clone()));
                chosen.extend(cases);
                leads.extend(met);
            }
        }
        Ok(())
    }

    /// A target that the engine does not declare, and that no case or rollout has met.
    fn unknown_target(&self) -> Option<Goal> {
        let target = self.wanted.target?;
        let (phases, marks) = (self.coverage.phases(), self.coverage.marks());
        let known = phases.iter().map(|phase| phase.0).chain(marks.iter().map(|mark| mark.0));
        let mut known = known.chain(self.examples.keys().map(Goal::name));
        let is_mark = self.coverage.hello.marks.is_empty();
        let goal = if is_mark { Goal::Mark } else { Goal::Phase };
        (!known.any(|name| is_within(name, target))).then(|| goal(target.into()))
    }

    /// Takes each candidate that helps with a phase or mark.
    fn helpful(&self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        let (mut needs, mut digests) = (self.needs.clone(), HashSet::new());
        candidates.retain(|case| {
            let helps = needs.is_helped_by(&case.footprint) && digests.insert(case.play.digest());
            helps.then(|| needs.add(&case.footprint)).is_some()
        });
        candidates
    }

    /// Gives back each case that others have made needless.
    fn without_needless(&self, mut chosen: Vec<Candidate>) -> Vec<Candidate> {
        let (mut needs, mut showing) = (self.needs.clone(), HashMap::<_, usize>::new());
        let is_rare = |kind: &&StepKind| self.rare_steps.as_ref().is_some_and(|it| it.wants(kind));
        let rare =
            |case: &Candidate| Vec::from_iter(case.step_kinds.iter().filter(is_rare).cloned());
        for case in &chosen {
            needs.add(&case.footprint);
            rare(case).into_iter().for_each(|kind| *showing.entry(kind).or_default() += 1);
        }
        chosen.retain(|case| {
            needs.remove(&case.footprint);
            let is_needed = needs.is_helped_by(&case.footprint)
                || rare(case).iter().any(|kind| showing[kind] == 1);
            if is_needed {
                needs.add(&case.footprint);
            } else {
                rare(case).into_iter().for_each(|kind| *showing.entry(kind).or_default() -= 1);
            }
            is_needed
        });
        chosen
    }

    fn candidates(
        &self,
        session: &mut Session,
        goal: &Goal,
        examples: &[(u64, Route)],
    ) -> Result<(Vec<Candidate>, Vec<Lead>)> {
        let (mut candidates, mut leads) = (Vec::<Candidate>::new(), Vec::new());
        for (number, (_, route)) in (0..).zip(examples) {
            if candidates.len() >= self.needs.lack(goal) {
                break;
            }
            let mut play = self.opening(session, goal, route)?;
            let mut random = Random::new(mix(self.explorer.seed, goal.name()), number);
            // A long way from the setup is not counted, or the case would end at its gap.
            let opening = play.steps.len();
            let further = self.wanted.steps.saturating_sub(if opening > 1 { 0 } else { opening });
            if let Some(failure) = bot::play_on(session, &mut play, further, &mut random)? {
                let last_sound = failure.step.saturating_sub(1).max(opening);
                leads.push(Lead::new(failure, route.extended(&play.steps[opening..])));
                play = play.up_to(last_sound);
            }
            let trace = Trace::of(session, &play)?;
            let footprint = Footprint::of(&play, &trace.seen);
            let step_kinds =
                StepKind::of_play(&trace.engine.rules, &play, trace.seen.iter().cloned());
            let is_fit = trace.failure.is_none()
                && match goal {
                    Goal::Mark(mark) => footprint.marks.contains(mark),
                    Goal::Phase(phase) => footprint.phases.contains(phase),
                    Goal::Step(name) => step_kinds.iter().any(|kind| kind.to_string() == *name),
                };
            if is_fit && candidates.iter().all(|other| other.play != play) {
                let note = format!("found by explore for {goal}, from {}", route.play.root.name);
                play.notes.edit([("note", Some(note.as_str().into()))]);
                let route = route.extended(&play.steps[opening..]);
                candidates.push(Candidate {
                    goal: goal.clone(),
                    play,
                    footprint,
                    step_kinds,
                    route,
                });
            }
        }
        Ok((candidates, leads))
    }

    /// A play that ends at the goal: from a save in the phase or just before the step, or else whole.
    fn opening(&self, session: &mut Session, goal: &Goal, route: &Route) -> Result<Play> {
        let kept = usize::from(!matches!(goal, Goal::Phase(_)));
        let mut play = None;
        if self.needs.starts == Starts::FromSaves
            && !self.distrusts_saves
            && route.play.length > kept
        {
            let way = route.shortcut();
            let (before, last) = way.steps.split_at(way.steps.len().saturating_sub(kept));
            match session.restore(&way.start, before).and_then(|_| session.save()) {
                Ok(save) => {
                    play = Some(Play { steps: last.into(), ..Play::new(Start::Save(save)) })
                }
                Err(Stop::Abort(error)) => return Err(error),
                Err(_) => {}
            }
        }
        let mut play = play.unwrap_or_else(|| route.play.to_play());
        forget_bot(&mut play);
        Ok(play)
    }
}

impl Purpose for Gaps<'_> {
    fn is_met(&self, _: &Leads) -> bool {
        self.has_reached_its_target()
    }

    fn plan(&mut self, planner: &mut Planner, archive: &mut Archive, round: Round) -> Vec<Plan> {
        let (unseen, target) = (self.unseen(), self.wanted.target);
        let aimed_in_four = if target.is_some() { 3 } else { 2 };
        let mut random = Random::new(!self.explorer.seed, round.number as u64);
        let aim = |at| {
            let name = unseen.get(random.below(unseen.len())).copied().or(target);
            name.filter(|_| at % 4 < aimed_in_four).map(Words::of)
        };
        planner.round(archive, &(0..round.groups).map(aim).collect::<Vec<_>>(), round.allowance)
    }

    fn learn(&mut self, plan: &Plan, result: &mut RolloutResult) -> Result<()> {
        for (goal, play) in std::mem::take(&mut result.reached) {
            self.offer(goal, Route { base: plan.from.base.clone(), play }, plan.number);
        }
        if let Some(rare_steps) = &mut self.rare_steps {
            for (kind, play) in std::mem::take(&mut result.rare_steps) {
                rare_steps.offer(kind, Route { base: plan.from.base.clone(), play });
            }
        }
        self.distrusts_saves |= result.distrusts_saves;
        Ok(())
    }

    fn step_kinds(&self) -> Option<&StepKinds> {
        self.rare_steps.as_ref().map(|rare_steps| &rare_steps.corpus)
    }
}
