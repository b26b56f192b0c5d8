//! The figures for programs: JSON, and the same as one long CSV table.

use quiver_tracker::figures::{
    AgeRow, Average, ListedBug, MonthRow, OpenBug, OtherOutcome, PhaseRow, ReleaseNotes, ReleaseRow,
};
use quiver_tracker::{Date, spreadsheet};
use serde::{Serialize, Serializer};

use crate::status::{PhaseCoverage, Report};
use crate::terminal::inert;

const OLDEST_LISTED: usize = 10;

#[derive(Serialize)]
pub struct Data<'a> {
    from: Date,
    to: Date,
    #[serde(flatten)]
    totals: Ordered<i64>,
    low_on: Date,
    by_phase: Ordered<usize>,
    fixed_by_phase: Ordered<usize>,
    opened_by_phase: Ordered<usize>,
    change_by_phase: Ordered<i64>,
    by_first_reported: Ordered<usize>,
    by_phase_and_first_reported: Ordered<Ordered<usize>>,
    releases: &'a [ReleaseRow],
    release_notes: &'a [ReleaseNotes<'a>],
    fixed_in_unlisted_versions: Ordered<usize>,
    earlier_average: Option<&'a Average>,
    by_month: &'a [MonthRow],
    open_by_day: Ordered<usize>,
    oldest: Vec<&'a ListedBug<'a>>,
    open_bugs: &'a [OpenBug<'a>],
    other_outcomes: &'a [OtherOutcome<'a>],
    coverage: &'a [PhaseCoverage],
    coverage_remarks: &'a [String],
}

/// A JSON object whose members keep their order, such as the order of play.
struct Ordered<T>(Vec<(String, T)>);

impl<T: Serialize> Serialize for Ordered<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<N: ToString, T> FromIterator<(N, T)> for Ordered<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(members: I) -> Ordered<T> {
        Ordered(members.into_iter().map(|(name, value)| (name.to_string(), value)).collect())
    }
}

impl<'a> Data<'a> {
    pub fn of(report: &'a Report) -> Data<'a> {
        let (figures, fixes) = (&report.figures, &report.figures.fixes);
        let every_phase = || figures.by_phase.iter();
        let phases = || every_phase().filter(|row| row.open + row.flow.fixed > 0);
        let ages = &figures.by_first_reported;
        let open = figures.open_bugs.iter().map(|open| &open.bug);
        let mut oldest: Vec<_> = open.filter(|bug| bug.reported.is_some()).collect();
        oldest.sort_by_key(|bug| (bug.reported, bug.id));
        oldest.truncate(OLDEST_LISTED);
        Data {
            from: figures.period.from,
            to: figures.period.to,
            totals: totals(report),
            low_on: figures.low.0,
            by_phase: phases().map(|row| (&row.phase, row.open)).collect(),
            fixed_by_phase: phases().map(|row| (&row.phase, row.flow.fixed)).collect(),
            opened_by_phase: every_phase().map(|row| (&row.phase, row.flow.opened)).collect(),
            change_by_phase: every_phase().map(|row| (&row.phase, row.flow.change())).collect(),
            by_first_reported: ages.iter().map(|row| (row.age, row.open)).collect(),
            by_phase_and_first_reported: phases()
                .map(|row| (&row.phase, by_age(row, ages)))
                .collect(),
            releases: &fixes.releases,
            release_notes: &fixes.notes,
            fixed_in_unlisted_versions: fixes.in_unlisted_versions.clone().into_iter().collect(),
            earlier_average: fixes.earlier_average.as_ref(),
            by_month: &fixes.by_month,
            open_by_day: figures.open_by_day.iter().copied().collect(),
            oldest,
            open_bugs: &figures.open_bugs,
            other_outcomes: &figures.other_outcomes,
            coverage: &report.coverage.phases,
            coverage_remarks: &report.coverage.remarks,
        }
    }

    /// One figure a row, which suits a pivot table.
    pub fn to_csv(&self) -> String {
        let mut sheet =
            Sheet(vec![["section", "name", "detail", "value"].map(String::from).to_vec()]);
        sheet.text("period", "from", "", &self.from.to_string());
        sheet.text("period", "to", "", &self.to.to_string());
        sheet.counts("summary", &self.totals);
        sheet.text("summary", "low_on", "", &self.low_on.to_string());
        if let Some(average) = self.earlier_average {
            let months = format!("{} months", average.months);
            sheet.number(
                "summary",
                "earlier_average",
                &months,
                format!("{:.1}", average.fixed_per_month),
            );
        }
        sheet.counts("by_phase", &self.by_phase);
        sheet.counts("fixed_by_phase", &self.fixed_by_phase);
        sheet.counts("opened_by_phase", &self.opened_by_phase);
        sheet.counts("change_by_phase", &self.change_by_phase);
        sheet.counts("by_first_reported", &self.by_first_reported);
        for (phase, ages) in &self.by_phase_and_first_reported.0 {
            for (age, open) in &ages.0 {
                sheet.number("by_phase_and_first_reported", phase, age, open);
            }
        }
        for release in self.releases {
            sheet.number("releases", &release.version, &release.date.to_string(), release.fixes);
        }
        for notes in self.release_notes {
            for bug in notes.bugs.iter().map(|fix| &fix.bug) {
                let version = notes.version.unwrap_or_default();
                sheet.text("release_notes", version, bug.title, bug.id.as_str());
            }
        }
        sheet.counts("fixed_in_unlisted_versions", &self.fixed_in_unlisted_versions);
        for row in self.by_month {
            sheet.number("by_month", &row.month.to_string(), "opened", row.opened);
            sheet.number("by_month", &row.month.to_string(), "fixed", row.fixed);
        }
        sheet.counts("open_by_day", &self.open_by_day);
        let reported = |bug: &ListedBug| bug.reported.map(String::from).unwrap_or_default();
        for bug in &self.oldest {
            sheet.text("oldest", bug.id.as_str(), bug.title, &reported(bug));
        }
        for OpenBug { bug, .. } in self.open_bugs {
            sheet.text("open_bugs", bug.id.as_str(), bug.title, &reported(bug));
        }
        for OtherOutcome { bug, resolution, .. } in self.other_outcomes {
            sheet.text("other_outcomes", bug.id.as_str(), bug.title, resolution.name());
        }
        for row in self.coverage {
            sheet.number("coverage_starts", &row.phase, &row.engine, row.starts);
            sheet.number("coverage_visits", &row.phase, &row.engine, row.visits);
        }
        spreadsheet::to_csv(sheet.0)
    }
}

/// A row for each bug.
pub fn release_notes_csv(notes: &ReleaseNotes) -> String {
    let headings =
        ["version", "phase", "title", "id", "fixed_on", "fixed_before", "reopened_since"];
    let rows = notes.bugs.iter().map(|fix| {
        let bug = &fix.bug;
        let texts = [notes.version, bug.phase, Some(bug.title), Some(bug.id.as_str())];
        let texts =
            texts.map(|text| spreadsheet::guarded(&inert(text.unwrap_or_default())).into_owned());
        let date = fix.fixed_on.map(String::from).unwrap_or_default();
        [texts.to_vec(), vec![date, fix.fixed_before.to_string(), fix.reopened_since.to_string()]]
            .concat()
    });
    spreadsheet::to_csv([headings.map(String::from).to_vec()].into_iter().chain(rows))
}

fn totals(report: &Report) -> Ordered<i64> {
    let (figures, flow) = (&report.figures, &report.figures.flow);
    let counts = [
        ("open", figures.open),
        ("low", figures.low.1),
        ("opened", flow.opened),
        ("fixed", flow.fixed),
        ("bugs_fixed", flow.bugs_fixed),
        ("reopened", flow.reopened),
        ("closed_otherwise", flow.closed_otherwise),
        ("closed_undated", flow.closed_undated),
        ("estimated_closings", flow.estimated),
        ("crashes_reported", flow.crashes_reported),
        ("crashes_fixed", flow.crashes_fixed),
        ("reproduced", figures.reproduced),
        ("awaiting_release", figures.fixes.awaiting_release),
        ("open_before", figures.open_before),
    ];
    let change = ("change", figures.open as i64 - figures.open_before as i64);
    counts.into_iter().map(|(name, count)| (name, count as i64)).chain([change]).collect()
}

fn by_age(row: &PhaseRow, ages: &[AgeRow]) -> Ordered<usize> {
    ages.iter().map(|row| row.age).zip(row.open_by_age.iter().copied()).collect()
}

struct Sheet(Vec<Vec<String>>);

impl Sheet {
    fn counts(&mut self, section: &str, counts: &Ordered<impl ToString + Copy>) {
        counts.0.iter().for_each(|(name, count)| self.number(section, name, "", *count));
    }

    /// A number goes unguarded, so that a fall stays a number.
    fn number(&mut self, section: &str, name: &str, detail: &str, value: impl ToString) {
        let [name, detail] =
            [name, detail].map(|text| spreadsheet::guarded(&inert(text)).into_owned());
        self.0.push(vec![section.to_owned(), name, detail, value.to_string()]);
    }

    fn text(&mut self, section: &str, name: &str, detail: &str, value: &str) {
        self.number(section, name, detail, spreadsheet::guarded(value));
    }
}
