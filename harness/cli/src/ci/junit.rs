//! JUnit XML, in the shape that GitLab, Jenkins and GitHub's actions all read alike.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use quiver_replay::Verdict;
use quiver_replay::outcome::Outcome;
use quiver_upkeep::causes::Cause;

use crate::remedies::with_remedies;
use crate::results::{Run, title};
use crate::terminal::{Screen, clip, inert_lines, show_failure};

const LONGEST_MESSAGE: usize = 300;
const LONGEST_BODY: usize = 4000;
/// GitLab refuses a file over 30 MB. Past this many bytes, a body is only its message.
const BODY_BYTES: usize = 10_000_000;

/// A suite for each engine, and a test for each outcome.
pub fn render(run: &Run) -> Result<String> {
    let bugs: HashMap<_, _> =
        run.known().into_iter().map(|(case, bug)| (&case.name, bug)).collect();
    let causes = causes(run);
    let mut suites: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
    let (mut names, mut room) = (Names::default(), BODY_BYTES);
    for outcome in &run.results.outcomes {
        let status = status(outcome, &causes, bugs.get(&outcome.name), &mut room);
        let (folder, name) = outcome.name.rsplit_once('/').unwrap_or(("", &outcome.name));
        let class = legal(if folder.is_empty() { &outcome.name } else { folder });
        let mut test = TestCase::new(names.unique(&class, legal(name)), status);
        test.set_classname(class).set_time(duration(outcome.seconds));
        test.extra.insert("file".into(), legal(&run.file_in_repository(outcome)).into());
        suites.entry(run.engine(outcome)).or_default().push(test);
    }
    for unchecked in &run.results.checks.unchecked {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(legal(&clip(&unchecked.message, LONGEST_MESSAGE)).replace('\n', " "));
        status.set_type("unchecked").set_description(legal(&unchecked.to_string()));
        let class = legal(&format!("{}/unchecked", unchecked.engine));
        let mut test = TestCase::new(names.unique(&class, legal(&unchecked.name)), status);
        test.set_classname(class).set_time(Duration::ZERO);
        suites.entry(&unchecked.engine).or_default().push(test);
    }
    // Some readers take a report with no tests for a failure, and all take one with no failure for a pass.
    if suites.is_empty() || run.fails_by_itself() {
        suites.entry("quiver").or_default().push(whole_run(run));
    }
    let mut report = Report::new(run.title());
    report.set_time(duration(run.results.seconds));
    for (name, tests) in suites {
        let mut suite = TestSuite::new(legal(name));
        suite.set_time(tests.iter().filter_map(|test| test.time).sum()).add_test_cases(tests);
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

/// By id, the line that names a cause, and the commands to run next.
type Causes = HashMap<String, (String, String)>;

fn causes(run: &Run) -> Causes {
    let entry = |cause: Cause| {
        let line = format!("cause {}, {}: {}", cause.id, title(&cause), cause.shared);
        let [_, next] = run.account(&cause);
        (cause.id, (line, next))
    };
    run.results.causes().into_iter().map(entry).collect()
}

fn status(
    outcome: &Outcome,
    causes: &Causes,
    bug: Option<&String>,
    room: &mut usize,
) -> TestCaseStatus {
    let Some(failure) = &outcome.failure else { return TestCaseStatus::success() };
    let mut status = match outcome.verdict {
        Verdict::Known => TestCaseStatus::skipped(),
        Verdict::Crashed | Verdict::TimedOut | Verdict::Invalid => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let known =
        bug.filter(|_| outcome.verdict == Verdict::Known).map(|bug| format!("known bug {bug}"));
    let message = known.clone().unwrap_or_else(|| {
        let (verdict, first_line) = (outcome.verdict, failure.message.lines().next());
        format!("{verdict} at step {}: {}", failure.step, first_line.unwrap_or_default())
    });
    let message = legal(&clip(&message, LONGEST_MESSAGE)).replace('\n', " ");
    // GitLab reads only the body.
    let mut body = message.clone();
    if *room > 0 {
        let account = Screen::capture(|screen| show_failure(screen, &outcome.name, failure));
        let account = clip(account.trim_end(), LONGEST_BODY);
        let own: Vec<_> = outcome.causes().into_iter().filter_map(|id| causes.get(id)).collect();
        let lines: String = own.iter().map(|(line, _)| format!("{line}\n")).collect();
        let next = own.first().map(|(_, next)| format!("\n{next}")).unwrap_or_default();
        let account = with_remedies(&account, &outcome.remedies);
        body = legal(&format!("{lines}{body}\n{account}{next}"));
        *room = room.saturating_sub(body.len());
    }
    status.set_message(message).set_type(outcome.verdict.name()).set_description(body);
    status
}

/// Stands for a run whose verdict no case carries.
fn whole_run(run: &Run) -> TestCase {
    let mut status = TestCaseStatus::success();
    if run.fails_by_itself() {
        status = TestCaseStatus::non_success(NonSuccessKind::Error);
        let body = [vec![run.verdict()], run.remarks.clone()].concat().join("\n");
        status.set_message(run.verdict()).set_description(legal(&body));
    }
    let mut test = TestCase::new(run.title(), status);
    test.set_classname("quiver").set_time(Duration::ZERO);
    test
}

/// GitLab keeps only the first test of a name, and an audit can fail one case in several ways.
#[derive(Default)]
struct Names(HashMap<(String, String), usize>);

impl Names {
    fn unique(&mut self, class: &str, name: String) -> String {
        let times = self.0.entry((class.to_owned(), name.clone())).or_default();
        *times += 1;
        match *times {
            1 => name,
            times => self.unique(class, format!("{name} ({times})")),
        }
    }
}

/// Spells out the characters that XML forbids. One of them would lose the whole report.
fn legal(text: &str) -> String {
    inert_lines(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
