//! Accepting causes of the last run, for `accept` and `review`, and the summary of that.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use quiver_replay::Project;
use quiver_replay::changes::{Total, Totals};
use quiver_replay::corpus::{CaseFile, Changes};
use quiver_replay::outcome::Outcome;
use quiver_replay::pool::Jobs;
use quiver_triage::Known;
use quiver_upkeep::accept::{Afterwards, Request};
use quiver_upkeep::causes::Cause;
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::replaying::replay;
use crate::results::{CauseArgs, Results, show_causes};
use crate::rewriting::{self, Staged};
use crate::terminal::{BugsCase, Declined, Screen, Tone, as_kinds, code, plural, show_kinds};

/// Accepts the chosen causes, or else all, and brings `results` up to date.
pub fn accept_causes(
    (context, project): (&Context, &Project),
    results: &mut Results,
    chosen: &CauseArgs,
    dry_run: bool,
    jobs: Jobs,
) -> Result<Summary> {
    let causes = chosen.each(results)?;
    let requests = requests(context, &causes)?;
    let files: Vec<_> = requests.keys().map(|&name| CaseFile::new(project, name.into())).collect();
    let known = Known::read(project)?;
    let rewrite = rewriting::begin(project, &known, dry_run);
    let (staged, left) =
        rewriting::each(&rewrite, ("accepting", jobs), files.clone(), |sessions, case| {
            let (name, session) = (&case.file.name, sessions.get(&case.engine));
            requests[name.as_str()].propose(session, case, known.bugs.open_failure(name))
        })?;
    known.commit(project, rewrite)?;

    let mut summary = Summary { dry_run, declined: left.declined, ..Summary::default() };
    let mut passing = Vec::new();
    for Staged { case, changed, said } in staged {
        if said == Afterwards::Passes {
            passing.push(requests[case.as_str()].last.passing());
        }
        summary.bugs.extend(BugsCase::all(&known, &case));
        summary.add(case, changed.changes);
    }
    let accepted = summary.accepted.iter().map(String::as_str).collect();
    summary.causes = causes.iter().rev().filter_map(|cause| Taken::of(cause, &accepted)).collect();
    summary.causes.sort_by_key(|cause| cause.cases);
    summary.selected = files.len();
    if dry_run {
        return Ok(summary);
    }
    let declined = summary.declined.iter().map(|declined| &declined.case);
    let settled: HashSet<_> = passing.iter().map(|outcome| &outcome.name).chain(declined).collect();
    let doubtful: Vec<_> = files.into_iter().filter(|file| !settled.contains(&file.name)).collect();
    let mut replayed = replay(&Known::read(project)?, &doubtful, jobs)?.outcomes;
    replayed.extend(passing);
    summary.after = results.update(project, replayed);
    results.save_as_last_run(project)?;
    Ok(summary)
}

/// By case.
fn requests<'a>(context: &Context, causes: &[Cause<'a>]) -> Result<BTreeMap<&'a str, Request<'a>>> {
    let mut requests = BTreeMap::new();
    for member in causes.iter().flat_map(|cause| &cause.members) {
        let outcome @ Outcome { name, .. } = member.outcome;
        if name.split(['/', '\\']).any(|part| part == "..") {
            bail!("the results name {name:?}, which is outside the corpus. Run `quiver run` again");
        }
        if context.engine.as_deref().is_none_or(|engine| engine == outcome.engine()) {
            requests.entry(name.as_str()).or_insert_with(|| Request::new(outcome)).add(member);
        }
    }
    Ok(requests)
}

/// What was accepted. As text it is Markdown, to paste into a pull request.
#[derive(Serialize, Default)]
pub struct Summary {
    dry_run: bool,
    accepted: Vec<String>,
    steps: usize,
    /// The rarest first.
    causes: Vec<Taken>,
    #[serde(serialize_with = "as_kinds")]
    changes: Changes,
    /// Decisions that another player now makes.
    changed_hands: usize,
    bugs: Vec<BugsCase>,
    /// The cases whose plays got new rolls.
    rolls_updated: Vec<String>,
    declined: Vec<Declined>,
    /// How the accepted cases stand now.
    after: Results,
    #[serde(skip)]
    selected: usize,
}

/// A cause, as far as it is in the cases that were accepted.
#[derive(Serialize)]
struct Taken {
    id: String,
    shared: String,
    cases: usize,
    kinds: Vec<Total>,
    /// The steps that were recorded without their changes having been listed.
    blind_steps: usize,
}

impl Taken {
    fn of(cause: &Cause, accepted: &HashSet<&str>) -> Option<Self> {
        let members =
            || cause.members.iter().filter(|it| accepted.contains(it.outcome.name.as_str()));
        let mut totals = Totals::default();
        members().for_each(|it| totals.add(&it.outcome.name, it.tallies.iter().copied()));
        (!totals.is_empty()).then(|| Self {
            id: cause.id.clone(),
            shared: cause.shared.clone(),
            cases: members().count(),
            kinds: totals.rarest_first().into_iter().cloned().collect(),
            blind_steps: members()
                .filter(|_| cause.attribution.another_game)
                .map(|it| it.steps_on())
                .sum(),
        })
    }
}

impl Summary {
    fn add(&mut self, case: String, changes: Changes) {
        let rewrote_rolls = changes.rewrote_rolls;
        self.changes.add(changes);
        (self.steps, self.changed_hands) = (self.changes.steps, self.changes.changed_hands);
        if rewrote_rolls {
            self.rolls_updated.push(case.clone());
        }
        self.accepted.push(case);
    }

    /// Without the causes that are left.
    pub fn show_own(&self, screen: &mut Screen) {
        match (self.accepted.len(), self.selected) {
            (_, 0) => screen.line("Nothing to accept: no case of the last run diverged."),
            (0, _) => screen.line("Accepted nothing new."),
            _ => self.show_accepted(screen),
        }
        Declined::show_all(&self.declined, "Not accepted", screen);
    }

    fn show_accepted(&self, screen: &mut Screen) {
        let verb = if self.dry_run { "Would accept" } else { "Accepted" };
        let (cases, steps) = (plural(self.accepted.len(), "case"), plural(self.steps, "step"));
        screen.toned(Tone::Good, format_args!("{verb} new expectations in {cases}, at {steps}:"));
        screen.blank();
        for Taken { shared, cases, kinds, blind_steps, .. } in &self.causes {
            screen.line(format_args!("- {}, in {}", code(shared), plural(*cases, "case")));
            match blind_steps {
                0 if kinds.len() == 1 => {}
                0 => show_kinds(screen, "  ", kinds),
                _ => {
                    screen.line(format_args!("  - {} recorded blind", plural(*blind_steps, "step")))
                }
            }
        }
        if self.changed_hands > 0 {
            let decisions = plural(self.changed_hands, "decision");
            screen.line(format_args!("- {decisions} that another player now makes"));
        }
        if !self.rolls_updated.is_empty() {
            let plays = plural(self.rolls_updated.len(), "play");
            screen.line(format_args!("- the stored rolls of {plays}"));
        }
        self.bugs.iter().for_each(|bug| screen.line(format_args!("- {bug}")));
    }
}

impl Report for Summary {
    fn show(&self, screen: &mut Screen) {
        self.show_own(screen);
        if self.after.failed() > 0 {
            let cases = plural(self.after.failed(), "case");
            screen.blank();
            screen.toned(Tone::Warning, format_args!("Still failing, from another cause: {cases}"));
            screen.blank();
            show_causes(screen, &self.after);
        }
    }

    fn exit(&self) -> Exit {
        match self.selected {
            0 => Exit::Nothing,
            _ => Exit::failed_if(self.declined.len() + self.after.failed() > 0),
        }
    }
}
