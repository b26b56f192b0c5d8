//! What one case needs: the search, and what is made of its ending.

use super::draft::{Draft, Played};
use super::lessons::Lessons;
use super::search::{Ending, Follower};
use super::tree::Tree;
use super::{GiveUp, Knowledge, Obstacle, Options, Reach, Repaired, Repairer};
use crate::alignment::Guide;
use quiver_replay::bot::{self, Random};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::engine::{Capability, Session, Stop};
use quiver_replay::expected::Expected;
use quiver_replay::rewrite::Proposal;
use quiver_replay::{Error, Problem, Remedy, Result};

/// What trying one case has shown, for the others.
#[derive(Default)]
pub(super) struct Attempt {
    pub lessons: Lessons,
    /// Whether what other cases show might get it further.
    pub is_stuck: bool,
    pub failing_kind: Option<String>,
    pub reached: Reach,
    pub left: Reach,
}

/// Reads a case even if its play was edited.
pub(super) fn read(file: &CaseFile) -> Result<Case> {
    file.load().or_else(|flaw| {
        match (file.engine(), file.read_play(), Expected::read(&file.expected_path())) {
            (Ok(engine), Ok(play), Ok(expected)) => {
                Ok(Case { file: file.clone(), engine: engine.clone(), play, expected })
            }
            _ => Err(flaw),
        }
    })
}

impl Attempt {
    pub fn propose(
        &mut self,
        session: &mut Session,
        case: &Case,
        repairer: &Repairer,
        known: &Knowledge,
    ) -> Result<Proposal<Repaired>> {
        let bug = repairer.bugs.open_failure(&case.file.name);
        let proposal = match case.expected.belongs_to(&case.play) {
            true => self.follow(session, case, bug.map(|it| it.step), repairer.options, known),
            false => self.line_up(session, case),
        };
        Ok(Proposal::Declined(match proposal {
            Ok(proposal) => return Ok(proposal),
            Err(GiveUp::Because(problem)) => problem,
            Err(GiveUp::Unrepeatable) => {
                Problem::new("the engine plays it differently from one time to the next")
                    .remedy(Remedy::Doctor)
            }
            Err(GiveUp::Error(error @ Error::Unreadable { .. })) => Problem::from(&error),
            Err(GiveUp::Error(error)) => return Err(error),
        }))
    }

    /// Searches for the edits that a recorded play needs before the step at which a bug fails.
    fn follow(
        &mut self,
        session: &mut Session,
        case: &Case,
        bug_step: Option<usize>,
        options: &Options,
        known: &Knowledge,
    ) -> Result<Proposal<Repaired>, GiveUp> {
        let seen = Guide::observations(&case.expected, bug_step.unwrap_or(usize::MAX))?;
        if seen.is_empty() {
            return without_a_guide(session, case);
        }
        let guide = Guide::new(&case.engine.rules, &case.play.steps, seen);
        let stores_rolls = session.hello()?.can(Capability::Rolls);
        let mut distrusts_saves = false;
        let (ending, played, sent) = loop {
            let mut lessons = Lessons::of(&guide);
            lessons.add(&known.lessons);
            let mut search = Follower {
                guide: &guide,
                tree: Tree::new(session, distrusts_saves),
                stores_rolls,
                inserts: &options.inserts,
                lessons,
                unknown_kinds: &known.failing,
                most_lost: if options.plays_on { usize::MAX } else { most_lost(&guide) },
                time_left: options.time,
            };
            let found = search.run(&case.play.start);
            let found = found.map(|ending| (search.tree.course(ending.line.at), ending));
            let Follower { tree: Tree { cursor, .. }, lessons, .. } = search;
            self.lessons = lessons;
            let checked = found.and_then(|((play, seen), ending)| {
                let played = Played::unchecked(play, seen);
                let is_wanted =
                    ending.obstacle.is_none() || options.plays_on || options.causes.is_some();
                Ok(match is_wanted && !played.is_the_old_course(&guide, case) {
                    true => (ending, played.checked(session)?),
                    false => (ending, played),
                })
            });
            match checked {
                // A save that lacks something which no observation shows has misled the search.
                Err(GiveUp::Unrepeatable) if cursor.loads > 0 => distrusts_saves = true,
                checked => break checked.map(|(end, played)| (end, played, cursor.decisions))?,
            }
        };
        self.reached = Reach::of(&guide, played.course());
        let draft = self.finish(session, case, (guide, played), &ending, options, known)?;
        Ok(self.proposal(draft, sent))
    }

    fn finish<'a>(
        &mut self,
        session: &mut Session,
        case: &'a Case,
        (guide, played): (Guide<'a>, Played),
        ending: &Ending,
        options: &Options,
        known: &Knowledge,
    ) -> Result<Draft<'a>, GiveUp> {
        let (length, reached) = (guide.last_step(), ending.line.step);
        let stores_rolls = session.hello()?.can(Capability::Rolls);
        let may_play_on = length == case.play.steps.len()
            && !matches!(ending.obstacle, Some(Obstacle::Crash { .. }));
        let tallies = options.causes.as_ref().map(|causes| causes.get(&case.file.name));
        let mut draft = Draft::new(case, guide.up_to(reached), played, stores_rolls);
        if let Some(step) = draft.wrongly_dropped(&known.failing) {
            let what =
                format!("the engine fails at step {step}, and the game is not the same without it");
            return Err(GiveUp::Because(Problem::new(what)));
        }
        if let Some(tallies) = tallies {
            draft.keep_only_edits_for(tallies.map_or(&[], Vec::as_slice));
        }
        let Some(obstacle) = &ending.obstacle else {
            if options.plays_on
                && may_play_on
                && draft.lost() > most_lost(&guide)
                && tallies.is_none()
            {
                draft.play_on(guide, finished_by_a_bot(session, case, &draft)?);
            }
            return Ok(draft);
        };
        match tallies {
            // Whatever is in the way further on may be another cause's, and goes on failing.
            Some(_) if draft.has_edits() && !matches!(obstacle, Obstacle::Losses) => {}
            _ if options.plays_on && may_play_on => {
                draft = Draft::new(case, guide.up_to(reached), draft.into_played(), stores_rolls);
                draft.play_on(guide, finished_by_a_bot(session, case, &draft)?);
            }
            _ => {
                self.is_stuck = !matches!(obstacle, Obstacle::Time | Obstacle::Losses);
                if let Obstacle::Crash { kind, .. } = obstacle {
                    self.failing_kind = Some(kind.clone());
                }
                let first_edit = draft.first_edited_step().unwrap_or(reached + 1);
                let mut problem = obstacle.problem(reached + 1, length);
                problem.remedies.extend(may_play_on.then_some(Remedy::PlayOn));
                let cut = Remedy::Cut { case: case.file.name.clone() };
                problem.remedies.extend((may_play_on && first_edit > 1).then_some(cut));
                return Err(GiveUp::Because(problem));
            }
        }
        Ok(draft)
    }

    /// Lines up a play that was edited by hand with the expectations of the play that it was.
    fn line_up(
        &mut self,
        session: &mut Session,
        case: &Case,
    ) -> Result<Proposal<Repaired>, GiveUp> {
        if case.expected.is_pending() || case.expected.steps() == 0 {
            let what = "its play was edited, and it is an open bug's case. Put the play back";
            return Err(GiveUp::Because(Problem::new(what).remedy(Remedy::Repro)));
        }
        let seen = Guide::observations(&case.expected, usize::MAX)?;
        let played = Played::by(session, case.play.clone()).map_err(|(step, stop)| {
            GiveUp::stopped(&format!("the edited play stops at step {step}"), stop)
        })?;
        let guide = Guide::new(&case.engine.rules, &[], seen);
        Ok(self.proposal(Draft::new(case, guide, played, false), 0))
    }

    fn proposal(&mut self, draft: Draft, sent: usize) -> Proposal<Repaired> {
        (self.reached, self.left) = draft.reach();
        match draft.new_case() {
            Ok(Some((new, repaired))) => new.proposed(Repaired { sent, ..repaired }),
            Ok(None) => Proposal::Unchanged,
            Err(error) => Proposal::Declined(Problem::from(&error)),
        }
    }
}

fn most_lost(guide: &Guide) -> usize {
    guide.last_step().max(6) / 3
}

/// The draft's play, played on to its old length.
fn finished_by_a_bot(session: &mut Session, case: &Case, draft: &Draft) -> Result<Played, GiveUp> {
    let because = |what: String| GiveUp::Because(Problem::new(what));
    // They are a person's word on the rules, and no command can give them back.
    if case.play.steps[draft.last_old_step()..].iter().any(|step| !step.assertions.is_empty()) {
        return Err(because(format!(
            "playing on from step {} would lose its later assertions. Move or delete them in {} first",
            draft.last_old_step(),
            case.file.play_name()
        )));
    }
    let mut play = draft.played().play.clone();
    let missing = case.play.steps.len().saturating_sub(play.steps.len());
    let mut random = Random::new(xxhash_rust::xxh3::xxh3_64(case.play.digest().as_bytes()), 0);
    match bot::play_on(session, &mut play, missing, &mut random) {
        Ok(None) => Played::by(session, play).map_err(|_| GiveUp::Unrepeatable),
        Ok(Some(it)) => Err(because(format!(
            "a bot's game {} at step {}: {}",
            it.verdict(),
            it.step,
            it.message
        ))),
        Err(error @ Error::Usage(_)) => Err(GiveUp::Because(Problem::from(&error))),
        Err(error) => Err(error.into()),
    }
}

/// The first release kept no expectations for an open bug's case.
fn without_a_guide(session: &mut Session, case: &Case) -> Result<Proposal<Repaired>, GiveUp> {
    match Played::by(session, case.play.clone()) {
        Err((step, stop @ Stop::Refused(_))) if (1..case.play.steps.len()).contains(&step) => {
            let what = format!(
                "it has no expectations to follow, and stops at step {step}: {stop}. Edit its play"
            );
            Err(GiveUp::Because(Problem::new(what).remedy(Remedy::Repro)))
        }
        Err((_, Stop::Abort(error))) => Err(error.into()),
        _ => Ok(Proposal::Unchanged),
    }
}

impl Obstacle {
    fn problem(&self, step: usize, length: usize) -> Problem {
        let (what, remedies) = match self {
            Self::NoWay(what) => {
                (format!("no edit gets past step {step}: {what}"), vec![Remedy::Insert])
            }
            Self::Time => {
                (format!("time ran out at step {step}"), vec![Remedy::MoreTime, Remedy::Insert])
            }
            Self::Losses => (
                format!("by step {step}, over a third of its {length} decisions would be lost"),
                vec![Remedy::Respell],
            ),
            Self::Crash { what, .. } => {
                (format!("the engine fails at step {step}: {what}\nMend that first"), Vec::new())
            }
        };
        Problem { what, remedies }
    }
}
