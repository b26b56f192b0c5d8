//! What the report says, and in which order.

mod bugs;
mod coverage;
mod fixes;
mod summary;

use super::{Document, Report, wording};

impl Report<'_> {
    pub fn document(&self) -> Document {
        let figures = &self.figures;
        let sections = [
            bugs::over_time(figures),
            Some(fixes::releases(figures)),
            bugs::by_phase(figures),
            bugs::by_first_reported(figures),
            bugs::crossed(figures),
            fixes::by_month(figures),
            bugs::oldest(figures),
            Some(coverage::by_phase(&self.coverage)),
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
            summary: summary::sentences(figures, self.today),
            prose: self.prose.clone(),
            sections: sections.into_iter().flatten().collect(),
        }
    }
}

/// `month` or `period`.
fn span(figures: &quiver_tracker::figures::Figures) -> &'static str {
    if figures.period.month().is_some() { "month" } else { "period" }
}
