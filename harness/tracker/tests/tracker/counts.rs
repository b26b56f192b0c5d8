//! Counts as of a date, against a plain reference that walks every bug through every day.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use quiver_tracker::figures::{Figures, Period};
use quiver_tracker::*;

use crate::support::*;

const PHASES: [&str; 4] = ["naval", "naval/search", "naval/abort", "land"];
const DAYS: i64 = 120;

pub fn seeded(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// Spans a new year.
fn day(number: i64) -> Date {
    on("2010-11-20").unwrap().plus_days(number)
}

#[derive(Clone, Debug)]
struct Story {
    phase: &'static str,
    reported: i64,
    /// Closings and reopenings by turns: the day, and whether a closing is a fix.
    changes: Vec<(i64, bool)>,
    duplicate_reported: Option<i64>,
}

impl Story {
    fn first_reported(&self) -> i64 {
        self.reported.min(self.duplicate_reported.unwrap_or(i64::MAX))
    }

    fn is_open_after(&self, day: i64) -> bool {
        let changes = self.changes.iter().filter(|(on, _)| *on <= day).count();
        self.first_reported() <= day && changes % 2 == 0
    }

    fn fixes(&self) -> impl Iterator<Item = i64> {
        self.changes.iter().step_by(2).filter(|(_, is_fix)| *is_fix).map(|(day, _)| *day)
    }

    fn write(&self, writer: &mut Writer) -> Result<(), Error> {
        let details = |reported| Details {
            reported: Some(day(reported)),
            phase: Some(self.phase.to_owned()),
            ..Details::titled("Invented")
        };
        let id = writer.open(details(self.reported))?;
        for (turn, (on, is_fix)) in self.changes.iter().enumerate() {
            let how = if *is_fix { Resolution::Fixed } else { Resolution::WontFix };
            match turn % 2 {
                0 => writer.close(id, Closing::new(how), Some(day(*on)))?,
                _ => writer.reopen(id, None, Some(day(*on)))?,
            }
        }
        if let Some(reported) = self.duplicate_reported {
            let duplicate = writer.open(details(reported))?;
            writer.duplicate(duplicate, id)?;
        }
        Ok(())
    }
}

fn story() -> impl Strategy<Value = Story> {
    let gaps = prop::collection::vec((prop_oneof![Just(0), 0..30_i64], any::<bool>()), 0..5);
    let parts =
        (prop::sample::select(&PHASES[..]), 0..DAYS, gaps, prop::option::weighted(0.2, 0..DAYS));
    parts.prop_map(|(phase, reported, gaps, duplicate_reported)| {
        let changes = gaps.into_iter().scan(reported, |day, (gap, is_fix)| {
            *day += gap;
            Some((*day, is_fix))
        });
        Story { phase, reported, changes: changes.collect(), duplicate_reported }
    })
}

fn check(
    (stories, releases, from, length): (Vec<Story>, Vec<i64>, i64, i64),
) -> Result<(), TestCaseError> {
    let project = Project::new();
    let mut writer = Writer::lock(project.path()).unwrap();
    stories.iter().for_each(|story| story.write(&mut writer).unwrap());
    for (number, released) in releases.iter().enumerate() {
        writer.add_release(&number.to_string(), Some(day(*released))).unwrap();
    }
    let to = from + length;
    let figures = Figures::of(writer.ledger(), Period { from: day(from), to: day(to) }, &[]);

    let count = |test: &dyn Fn(&Story) -> bool| stories.iter().filter(|story| test(story)).count();
    let open_after = |day| count(&|story| story.is_open_after(day));
    let fixes = || stories.iter().flat_map(Story::fixes);
    let flow = &figures.flow;
    prop_assert_eq!((figures.open_before, figures.open), (open_after(from - 1), open_after(to)));
    prop_assert_eq!(Some(figures.low.1), (from..=to).map(open_after).min());
    prop_assert_eq!(flow.opened, count(&|story| (from..=to).contains(&story.first_reported())));
    prop_assert_eq!(flow.fixed, fixes().filter(|day| (from..=to).contains(day)).count());
    prop_assert_eq!(
        figures.open_before + flow.opened + flow.reopened,
        figures.open + flow.fixed + flow.closed_otherwise
    );
    for phase in PHASES {
        let row = figures.by_phase.iter().find(|row| row.phase == phase);
        let is_counted = |story: &Story| story.is_open_after(to) && story.phase.starts_with(phase);
        prop_assert_eq!(row.map_or(0, |row| row.open), count(&is_counted));
        for (column, age) in figures.by_first_reported.iter().enumerate() {
            let is_of_age = |story: &Story| {
                day(story.first_reported()).to_string().starts_with(&age.age.to_string())
            };
            prop_assert_eq!(age.open, count(&|story| story.is_open_after(to) && is_of_age(story)));
            let crossed = row.map_or(0, |row| row.open_by_age[column]);
            prop_assert_eq!(crossed, count(&|story| is_counted(story) && is_of_age(story)));
        }
    }
    for row in &figures.fixes.releases {
        let next_release = |fixed: i64| {
            (0..releases.len()).filter(|at| releases[*at] >= fixed).min_by_key(|at| releases[*at])
        };
        prop_assert_eq!(
            row.fixes,
            fixes().filter(|day| next_release(*day) == row.version.parse().ok()).count()
        );
    }
    Ok(())
}

#[test]
fn every_count_agrees_with_the_reference() {
    let stories = prop::collection::vec(story(), 0..25);
    let releases = prop::collection::vec(0..DAYS, 0..8);
    seeded(300).run(&(stories, releases, -5..DAYS, 0..70_i64), check).unwrap();
}

fn march(ledger: &Ledger) -> Figures<'_> {
    let phases = ["setup", "naval/search", "naval/abort", "land"].map(String::from);
    Figures::of(ledger, Period::of_month("2011-03".parse().unwrap()), &phases)
}

#[test]
fn phases_come_in_order_of_play_then_by_name() {
    let project = Project::new();
    project.import(
        "title,phase\nA,land\nB,\nC,naval/abort\nD,air\nE,naval/search\nF,naval/all-else\n",
    );
    let ledger = project.ledger();
    let rows: Vec<_> = march(&ledger).by_phase.into_iter().map(|row| row.phase).collect();
    assert_eq!(
        rows,
        ["naval", "naval/search", "naval/abort", "naval/all-else", "land", "air", "unknown"]
    );
}

#[test]
fn unknown_dates_are_not_invented() {
    let project = Project::new();
    project.import(
        "title,status,reported,closed\nA,open,,\nB,fixed,2011-03-05,\nC,fixed,,2011-03-09\n",
    );
    let ledger = project.ledger();
    let figures = march(&ledger);
    assert_eq!((figures.open_before, figures.open), (2, 1));
    assert_eq!((figures.flow.opened, figures.flow.fixed, figures.flow.closed_undated), (1, 1, 1));
    let last = figures.by_first_reported.last().unwrap();
    assert_eq!((last.age.to_string().as_str(), last.open), ("unknown", 1));
}

#[test]
fn the_average_runs_from_the_first_fix_and_counts_idle_months() {
    let project = Project::new();
    for fixed in ["2010-12-01", "2010-12-31", "2011-02-28", "2011-02-28", "2011-03-01"] {
        project.fix(project.open("Invented", "2009-01-01"), fixed);
    }
    let average = march(&project.ledger()).fixes.earlier_average.unwrap();
    assert_eq!((average.months, average.fixed_per_month), (3, 4.0 / 3.0));
}

#[test]
fn a_bug_counts_as_reproduced_from_the_day_its_failure_is_recorded() {
    let project = Project::new();
    for recorded in [failure("5c1e"), None] {
        let id = project.open("Invented", "2011-01-01");
        project.change(|writer| writer.link(id, crate::support::link("war/cargo", recorded)));
    }
    let ledger = project.ledger();
    let now = Figures::of(&ledger, Period::of_month(Date::today().month()), &[]);
    assert_eq!((march(&ledger).reproduced, now.reproduced, now.open), (0, 1, 2));
}
