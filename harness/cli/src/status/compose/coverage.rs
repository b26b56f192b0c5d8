//! The section on how many cases reach each phase.

use quiver_tracker::phase::is_within;

use crate::status::charts::{self, Bar};
use crate::status::document::{Column, Drawing, Row, Section, Table};
use crate::status::wording::counted;
use crate::status::{Coverage, PhaseCoverage};
use crate::terminal::inert;

pub fn by_phase(Coverage { phases, outermost, remarks }: &Coverage) -> Section {
    let has_several_engines = phases.iter().any(|row| row.engine != phases[0].engine);
    let name = |row: &PhaseCoverage| match has_several_engines {
        true => inert(&format!("{}: {}", row.engine, row.phase)),
        false => inert(&row.phase),
    };
    let reached = |outer: &PhaseCoverage| {
        let within = || {
            phases
                .iter()
                .filter(|row| row.engine == outer.engine && is_within(&row.phase, &outer.phase))
        };
        format!("{} of {}", within().filter(|row| row.visits > 0).count(), within().count())
    };
    let columns = ["Cases visiting", "Cases starting", "Phases visited"].map(Column::of_numbers);
    let rows = outermost.iter().map(|row| Row {
        counts: vec![row.visits],
        ..Row::of([name(row), row.visits.to_string(), row.starts.to_string(), reached(row)])
    });
    let bars = outermost.iter().map(|row| Bar::counting(name(row), row.visits));

    let visited = phases.iter().filter(|row| row.visits > 0).count();
    let total = format!(
        "Today's cases visit {visited} of {}. Each phase here includes those within it.",
        counted(phases.len(), "phase", "phases")
    );
    let total = Some(total).filter(|_| !phases.is_empty());
    Section {
        heading: "Coverage by phase",
        sentences: total.into_iter().chain(remarks.iter().map(|remark| inert(remark))).collect(),
        chart: (!phases.is_empty())
            .then(|| charts::bars("coverage", "Cases that visit each phase", bars)),
        table: Table::of(
            [Column::of_text("Phase")].into_iter().chain(columns),
            rows,
            Drawing::Bars,
        ),
        ..Section::default()
    }
}
