//! The count of open bugs from day to day, with a mark for each release.

use quiver_tracker::Date;
use quiver_tracker::figures::Figures;

use super::Chart;
use super::canvas::{Canvas, HALF_TEXT, Scale, shortened, width_of};
use crate::status::wording;
use crate::terminal::inert;

const PLOT_TOP: f64 = 20.0;
const PLOT_BOTTOM: f64 = 200.0;
const LINE: f64 = 16.0;
const LEFT: f64 = 9.0;
const RIGHT: f64 = 91.0;
/// In pixels.
const LONGEST_VERSION: f64 = 112.0;
/// Versions any nearer would overlap on a phone.
const VERSIONS_APART: f64 = 4.0;
const MOST_VERSIONS: usize = ((RIGHT - LEFT) / VERSIONS_APART) as usize;

pub fn over_time(figures: &Figures) -> Chart {
    let (from, to) = (figures.period.from, figures.period.to);
    let days = (to.days_since(from) + 1) as f64;
    let middle_of = |day: Date| LEFT + (RIGHT - LEFT) * (day.days_since(from) as f64 + 0.5) / days;
    let highest =
        figures.open_by_day.iter().map(|(_, open)| *open).fold(figures.open_before, usize::max);
    let scale = Scale::new(highest, PLOT_TOP..PLOT_BOTTOM);

    let mut canvas = Canvas::default();
    scale.draw(&mut canvas);
    let marks = figures.fixes.releases.iter().map(|release| {
        (middle_of(release.date), shortened(&inert(&release.version), LONGEST_VERSION))
    });
    let dates_baseline = mark_releases(&mut canvas, &marks.collect::<Vec<_>>()) + LINE;
    let label = if from.year() == to.year() { wording::short_day } else { wording::day };
    canvas.text("start quiet", (LEFT, dates_baseline), &label(from));
    canvas.text("end quiet", (RIGHT, dates_baseline), &label(to));

    let height = dates_baseline + LINE / 2.0;
    let points =
        figures.open_by_day.iter().map(|(day, open)| (middle_of(*day), scale.height_of(*open)));
    let last = (RIGHT, scale.height_of(figures.open));
    let first = (LEFT, scale.height_of(figures.open_before));
    canvas.steps(
        "trend",
        &[first].into_iter().chain(points).chain([last]).collect::<Vec<_>>(),
        height,
    );
    canvas.text("end strong", (100.0, last.1 + HALF_TEXT), &figures.open.to_string());
    canvas.into_chart("over-time", "Open bugs over time, with releases marked", height)
}

/// Names are moved apart, each with a line to its day. Of more than fit, some are left to the
/// table of releases. Gives how far down the names reach.
fn mark_releases(canvas: &mut Canvas, marks: &[(f64, String)]) -> f64 {
    for (x, _) in marks {
        canvas.line("release", (*x, PLOT_TOP), (*x, PLOT_BOTTOM));
    }
    let named = marks.iter().step_by(marks.len().div_ceil(MOST_VERSIONS).max(1));
    let top = PLOT_BOTTOM + LINE;
    let (count, mut previous, mut bottom) = (named.len(), f64::MIN, PLOT_BOTTOM);
    for (index, (x, version)) in named.enumerate() {
        let rightmost = RIGHT - VERSIONS_APART * (count - 1 - index) as f64;
        let place = x.max(previous + VERSIONS_APART).min(rightmost);
        canvas.line("axis", (*x, PLOT_BOTTOM), (place, top - HALF_TEXT));
        canvas.hanging_text("small", (place, top), version);
        (previous, bottom) = (place, bottom.max(top + width_of(version)));
    }
    bottom
}
