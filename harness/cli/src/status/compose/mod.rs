//! What the report says, and in which order.

mod bugs;
mod coverage;
mod fixes;
mod notes;
mod summary;

use std::ops::Range;

pub use notes::release_notes;

use super::{Document, Report, wording};

pub fn report(report: &Report) -> Document {
    let figures = &report.figures;
    let sections = [
        bugs::over_time(figures),
        Some(fixes::releases(figures)),
        bugs::by_phase(figures),
        notes::what_was_fixed(figures),
        bugs::by_first_reported(figures),
        bugs::crossed(figures),
        fixes::by_month(figures),
        bugs::oldest(figures),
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
