//! What the report says, and in which order.

mod breakdowns;
mod coverage;
mod lists;
mod releases;
mod summary;

use std::ops::Range;

pub use lists::release_notes;

use super::{Document, Report, wording};

/// `most_listed` shortens each list of bugs, for a report that would be too long to post.
pub fn report(report: &Report, most_listed: Option<usize>) -> Document {
    let (figures, most) = (&report.figures, most_listed.unwrap_or(usize::MAX));
    // The dates come first: they take a few rows, and a game may have a hundred phases.
    let breakdowns = [breakdowns::by_first_reported(figures), breakdowns::by_phase(figures)];
    let sections = [
        lists::open_bugs(figures, most),
        lists::fixes(figures, most),
        lists::other_outcomes(figures, most),
        Some(releases::releases(figures)),
        breakdowns::over_time(figures),
        releases::by_month(figures),
        most_listed.is_none().then(|| breakdowns::crossed(figures)).flatten(),
        Some(coverage::by_phase(&report.coverage)),
        summary::caveats(figures),
    ];
    Document {
        title: format!("Status report: {}", wording::period(figures.period)),
        headlines: vec![
            (figures.open, "open"),
            (figures.flow.opened, "opened"),
            (figures.flow.fixed, "fixed"),
            (figures.flow.reopened, "reopened"),
        ],
        summary: summary::sentences(figures, report.today),
        breakdowns: breakdowns.into_iter().flatten().collect(),
        prose: report.prose.clone(),
        sections: sections.into_iter().flatten().collect(),
    }
}

/// The positions of a list of months, with each run of empty ones as one range. The last month
/// is the report's own, and stands alone.
fn folded(count: usize, is_empty: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for position in 0..count {
        match runs.last_mut() {
            Some(run) if is_empty(run.start) && is_empty(position) && position + 1 < count => {
                run.end += 1
            }
            _ => runs.push(position..position + 1),
        }
    }
    runs
}

/// `month` or `period`.
fn span(figures: &quiver_tracker::figures::Figures) -> &'static str {
    if figures.period.month().is_some() { "month" } else { "period" }
}
