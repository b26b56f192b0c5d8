//! `quiver bisect`

mod git;
mod workshop;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use quiver_replay::audit::Check;
use quiver_replay::corpus::Case;
use quiver_replay::engine::Session;
use quiver_replay::judge::Criteria;
use quiver_replay::{Engine, Error, Failure};
use quiver_triage::CaseState;
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::replaying::read_known;
use crate::terminal::{Screen, Tone, plural, show_failure};
use git::Repository;
use workshop::Workshop;

/// Find the commit that broke a case
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  quiver bisect ambush --good v1.4 --build 'make engine'

Today's case and compare rules are tried on each commit, in a separate work tree. Commits that do
not build, or that fail in another way, are skipped. If that leaves several, the exit code is 1.")]
pub struct Args {
    /// A case's name, or enough of it to tell it from the others
    case: String,
    /// A commit at which the case passes
    #[arg(long, value_name = "REV")]
    good: String,
    /// A commit at which it fails
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    bad: String,
    /// A shell command that builds the engine, run in the project's folder at each commit
    #[arg(long, value_name = "CMD")]
    build: Option<String>,
}

/// What a case is held to at each commit.
#[derive(Debug, Clone, Copy)]
enum Test {
    /// Its invariants and assertions, and this audit. Old commits may differ in any other way.
    Alone(Option<Check>),
    Expectations,
}

struct Bisector<'a> {
    repository: &'a Repository,
    workshop: Workshop<'a>,
    case: &'a Case,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let case = context.case(&project, &self.case)?;
        let known = read_known(&project)?.failures.remove(&case.file.name);
        let check = Check::named(known.as_ref().and_then(|known| known.check.as_deref()))?;
        let check = check.or(Check::noted_in(&case.play)?);

        let repository = Repository::around(&project.root)?;
        let (good, bad) = (repository.commit(&self.good)?, repository.commit(&self.bad)?);
        // If the good commit is on a side branch, the search starts from where that parted.
        let base = repository.merge_base(&good, &bad)?;
        ensure!(
            base != bad,
            "{} is not older than {}. Give --good an earlier commit",
            self.good,
            self.bad
        );

        let workshop = Workshop::new(&repository, &case.engine, self.build.as_deref())?;
        let bisector = Bisector { repository: &repository, workshop, case: &case };
        let (test, failure) = bisector.verify_bad(&bad, check)?;
        bisector.verify_good(&good, test, "the good commit")?;
        if base != good {
            bisector.verify_good(&base, test, "the last commit that good and bad share")?;
        }
        context.finish(&bisector.search(base, bad, test, failure)?)
    }
}

impl Bisector<'_> {
    /// Learns the failure to look for, and the least demanding test that shows it.
    fn verify_bad(&self, commit: &str, check: Option<Check>) -> Result<(Test, Failure)> {
        let (name, described) = (&self.case.file.name, self.repository.describe(commit)?);
        let engine = self.workshop.engine_at(commit)?;
        let engine = engine.or_else(|why| {
            bail!("the bad commit, {described}, cannot be tried. Check --build: {why}")
        })?;
        let expectations = (self.case.expected.steps() > 0).then_some(Test::Expectations);
        for test in [Test::Alone(check)].into_iter().chain(expectations) {
            match self.replay(&engine, test)? {
                CaseState::Passes => {}
                CaseState::Fails(failure) => {
                    self.tell(commit, Tone::Bad, "bad", "")?;
                    return Ok((test, *failure));
                }
                other => bail!("the bad commit, {described}, cannot be tried: {}", reason(&other)),
            }
        }
        bail!(
            "{name} passes at the bad commit, {described}. Give --bad one at which it fails; changes that are not committed are not tried"
        )
    }

    fn verify_good(&self, commit: &str, test: Test, role: &str) -> Result<()> {
        match self.try_commit(commit, test)? {
            CaseState::Passes => self.tell(commit, Tone::Good, "good", ""),
            other => bail!(
                "{} does not pass at {role}, {}. Give --good another: {}",
                self.case.file.name,
                self.repository.describe(commit)?,
                reason(&other)
            ),
        }
    }

    fn search(
        &self,
        good: String,
        mut bad: String,
        test: Test,
        failure: Failure,
    ) -> Result<Bisection> {
        let (mut good, mut skipped) = (vec![good], Vec::new());
        let mut skips_in_a_row = 0;
        loop {
            let suspects = self.repository.suspects(&bad, &good)?;
            let untried = suspects.iter().filter(|it| **it != bad && !skipped.contains(*it));
            let Some(commit) = pick(untried.collect(), skips_in_a_row) else {
                return Bisection::new(self, suspects, skipped, failure);
            };
            match self.try_commit(&commit, test)? {
                CaseState::Passes => {
                    self.tell(&commit, Tone::Good, "good", "")?;
                    good.push(commit);
                    skips_in_a_row = 0;
                }
                CaseState::Fails(found) if found.signature == failure.signature => {
                    self.tell(&commit, Tone::Bad, "bad", "")?;
                    (bad, skips_in_a_row) = (commit, 0);
                }
                other => {
                    self.tell(&commit, Tone::Warning, "skip", &reason(&other))?;
                    skipped.push(commit);
                    skips_in_a_row += 1;
                }
            }
        }
    }

    fn try_commit(&self, commit: &str, test: Test) -> Result<CaseState> {
        match self.workshop.engine_at(commit)? {
            Ok(engine) => self.replay(&engine, test),
            Err(why) => Ok(CaseState::Unusable(why)),
        }
    }

    fn replay(&self, engine: &Arc<Engine>, test: Test) -> Result<CaseState> {
        let Case { play, expected, .. } = self.case;
        match Session::new(engine).hello() {
            Err(Error::Launch { reason, log, .. }) => {
                return Ok(CaseState::Unusable(format!(
                    "the engine will not launch: {reason}\n{log}"
                )));
            }
            Ok(hello) if matches!(test, Test::Alone(Some(check)) if !check.is_offered_by(&hello)) =>
            {
                return Ok(CaseState::Unusable(
                    "the engine does not offer what the audit needs".into(),
                ));
            }
            hello => drop(hello?),
        }
        let criteria = match test {
            Test::Alone(check) => Criteria::of_play(play)?.under(check),
            Test::Expectations => Criteria::of_play(play)?.against(expected),
        };
        Ok(match criteria.judge_afresh(engine)?.failure {
            None => CaseState::Passes,
            Some(failure) if failure.verdict() == quiver_replay::Verdict::Flaky => {
                CaseState::Flaky(failure.into())
            }
            Some(failure) => CaseState::Fails(failure.into()),
        })
    }

    /// A line of progress, on standard error.
    fn tell(&self, commit: &str, tone: Tone, word: &str, why: &str) -> Result<()> {
        Screen::stderr().spans(&[
            (tone, &format_args!("{word:<5} ")),
            (Tone::Plain, &self.repository.describe(commit)?),
            (Tone::Faint, &format_args!("  {}", why.lines().next().unwrap_or_default())),
        ]);
        Ok(())
    }
}

/// The commit that best halves the rest. Broken commits come in runs, so after each skip it looks
/// twice as far afield.
fn pick(untried: Vec<&String>, skips_in_a_row: u32) -> Option<String> {
    let distance = 2_usize.saturating_pow(skips_in_a_row) - 1;
    Some(untried[distance.checked_rem(untried.len())?].clone())
}

fn reason(standing: &CaseState) -> String {
    match standing {
        CaseState::Passes => "it passes".into(),
        CaseState::Fails(failure) | CaseState::Flaky(failure) => {
            format!("{} at step {}: {}", failure.verdict(), failure.step, failure.message)
        }
        CaseState::Unusable(why) => why.clone(),
    }
}

#[derive(Serialize)]
struct Bisection {
    /// Absent if skipped commits leave several candidates.
    commit: Option<String>,
    candidates: Vec<String>,
    skipped: Vec<String>,
    case: String,
    #[serde(skip)]
    descriptions: Vec<String>,
    #[serde(skip)]
    failure: Failure,
}

impl Bisection {
    fn new(
        bisector: &Bisector,
        candidates: Vec<String>,
        skipped: Vec<String>,
        failure: Failure,
    ) -> Result<Self> {
        let descriptions = candidates.iter().map(|commit| bisector.repository.describe(commit));
        Ok(Self {
            commit: candidates.first().filter(|_| candidates.len() == 1).cloned(),
            descriptions: descriptions.collect::<Result<_>>()?,
            candidates,
            skipped,
            case: bisector.case.file.name.clone(),
            failure,
        })
    }
}

impl Report for Bisection {
    fn show(&self, screen: &mut Screen) {
        show_failure(screen, &self.case, &self.failure);
        match &self.commit {
            Some(commit) => {
                screen.toned(Tone::Strong, format_args!("The first bad commit is {commit}"))
            }
            None => screen.toned(
                Tone::Warning,
                format_args!(
                    "Skipped commits hide the first bad one. It is one of these {}:",
                    plural(self.candidates.len(), "candidate")
                ),
            ),
        }
        self.descriptions.iter().for_each(|commit| screen.line(format_args!("  {commit}")));
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(self.commit.is_none())
    }
}
