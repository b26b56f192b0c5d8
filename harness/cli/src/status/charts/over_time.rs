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
/// Versions any nearer would overlap on a phone. The table of releases names them all.
const VERSIONS_APART: f64 = 4.0;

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
    let dates_baseline = mark_releases(&mut canvas, marks) + LINE;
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

/// Gives how far down the versions reach.
fn mark_releases(canvas: &mut Canvas, marks: impl Iterator<Item = (f64, String)>) -> f64 {
    let top = PLOT_BOTTOM + 2.0 * HALF_TEXT;
    let (mut named_at, mut bottom) = (0.0, PLOT_BOTTOM);
    for (x, version) in marks {
        canvas.line("release", (x, PLOT_TOP), (x, PLOT_BOTTOM + HALF_TEXT));
        if x - named_at >= VERSIONS_APART {
            canvas.hanging_text("small", (x, top), &version);
            named_at = x;
            bottom = bottom.max(top + width_of(&version));
        }
    }
    bottom
}
