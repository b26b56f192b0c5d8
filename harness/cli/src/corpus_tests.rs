//! A Rust game's corpus as tests for `cargo test` and cargo-nextest.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use quiver_protocol::{Engine, serve};
use quiver_replay::corpus::{CaseFile, Selection};
use quiver_replay::pool::Jobs;
use quiver_replay::run::Runner;
use quiver_replay::{Project, Verdict};
use quiver_triage::Known;

use crate::context::Context;
use crate::replaying::read_known;
use crate::results::{Results, show_causes};
use crate::terminal::Screen;

const ARGUMENT: &str = "__game-under-test";

/// Runs the cases of one engine as tests, one test a case.
///
/// Call it from the `main` of a test target that has `harness = false`:
///
/// ```no_run
/// # use quiver_boards::Draughts as MyGame;
/// fn main() -> std::process::ExitCode {
///     quiver_harness::corpus_tests::<MyGame>("my-game")
/// }
/// ```
///
/// `engine` is the game's name in the nearest `quiver.toml`, whose compare rules and timeouts
/// apply. Its `command` does not: the test program starts itself as the engine, so the code tested
/// is always the code just built. An open bug's case that fails as recorded is an ignored test.
pub fn corpus_tests<E: Engine>(engine: &str) -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == ARGUMENT) {
        return if serve::<E>().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    match trials(engine) {
        Ok(trials) => libtest_mimic::run(&arguments(), trials).exit_code(),
        Err(error) => {
            Screen::stderr().block("error: ", &format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// libtest-mimic knows only the older spelling of `--no-capture`.
fn arguments() -> Arguments {
    let respelt = |word| if word == "--no-capture" { "--nocapture".into() } else { word };
    Arguments::from_iter(std::env::args_os().map(respelt))
}

fn trials(name: &str) -> Result<Vec<Trial>> {
    let mut project = Context::default().project()?;
    let command = vec![std::env::current_exe()?.into(), ARGUMENT.into()];
    let engine = quiver_replay::Engine { command, ..(**project.engine(name)?).clone() };
    project.engines.insert(name.to_owned(), Arc::new(engine));

    let cases = cases_of(&project, name)?;
    let known = Arc::new(read_known(&project)?);
    let trial = |case: CaseFile| {
        let known = known.clone();
        Trial::ignorable_test(case.name.clone(), move || test(case, &known))
    };
    Ok(cases.into_iter().map(trial).collect())
}

fn cases_of(project: &Project, name: &str) -> Result<Vec<CaseFile>> {
    let mut cases = Selection::default().cases(project)?;
    // A case in a folder of no engine is nobody's, and would otherwise never be seen to fail.
    cases.retain(|case| case.engine_name() == name || case.engine().is_err());
    ensure!(!cases.is_empty(), "{name} has no cases. Make some with `quiver record --games 20`");
    Ok(cases)
}

fn test(case: CaseFile, known: &Known) -> Result<Completion, Failed> {
    let runner = Runner { jobs: Jobs::new(None), known: &known.bugs, on_outcome: &|_| {} };
    let results = Results::knowing(runner.run(&[case])?, known);
    if results.failed() > 0 {
        let report = Screen::capture(|screen| show_causes(screen, &results));
        return Err(format!("{report}Run `quiver run` before any command named above.").into());
    }
    Ok(match &results.outcomes[0] {
        outcome if outcome.verdict == Verdict::Known => Completion::ignored_with(format!(
            "known bug {}",
            outcome.bug.as_deref().unwrap_or_default()
        )),
        _ => Completion::Completed,
    })
}
