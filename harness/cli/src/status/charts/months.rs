//! Bugs opened and fixed, as a hollow and a solid column for each month.

use quiver_tracker::figures::MonthRow;

use super::Chart;
use super::canvas::{Canvas, Scale};
use crate::status::wording;

const PLOT_TOP: f64 = 44.0;
const PLOT_BOTTOM: f64 = 210.0;
const LINE: f64 = 16.0;
const LEFT: f64 = 9.0;
/// Leaves room for half of the last label.
const RIGHT: f64 = 95.0;
/// The share of a month's width that one column takes.
const COLUMN: f64 = 0.32;
/// What fits side by side on a phone.
const MOST_LABELS: usize = 6;
/// Each series with its class and the place of its key.
const SERIES: [(&str, &str, f64); 2] = [("opened", "hollow", 56.0), ("fixed", "solid", 80.0)];
const KEY_WIDTH: f64 = 2.5;

pub fn by_month(months: &[MonthRow]) -> Chart {
    let highest = months.iter().map(|row| row.opened.max(row.fixed)).max().unwrap_or(0);
    let scale = Scale::new(highest, PLOT_TOP..PLOT_BOTTOM);
    let slot = (RIGHT - LEFT) / months.len() as f64;
    let middle = |index: usize| LEFT + slot * (index as f64 + 0.5);

    let mut canvas = Canvas::default();
    scale.draw(&mut canvas);
    for (name, class, x) in SERIES {
        canvas.rectangle(class, x..x + KEY_WIDTH, LINE / 3.0..LINE, name);
        canvas.text("start", (x + KEY_WIDTH + 1.0, LINE - 1.0), name);
    }
    for (index, row) in months.iter().enumerate() {
        let (x, width) = (middle(index), slot * COLUMN);
        let columns = [(row.opened, x - width..x), (row.fixed, x..x + width)];
        for ((name, class, _), (count, across)) in SERIES.into_iter().zip(columns) {
            let tip = format!("{}: {count} {name}", wording::month(row.month));
            canvas.rectangle(class, across, scale.height_of(count)..PLOT_BOTTOM, &tip);
        }
    }

    let every = months.len().div_ceil(MOST_LABELS).max(1);
    let mut year_shown = None;
    for (index, row) in months.iter().enumerate().skip((months.len() - 1) % every).step_by(every) {
        canvas.text(
            "middle quiet",
            (middle(index), PLOT_BOTTOM + LINE),
            wording::short_month(row.month),
        );
        let year = row.month.year();
        if year_shown.replace(year) != Some(year) {
            canvas.text(
                "middle quiet",
                (middle(index), PLOT_BOTTOM + 2.0 * LINE),
                &year.to_string(),
            );
        }
    }
    canvas.into_chart("by-month", "Bugs opened and fixed by month", PLOT_BOTTOM + 2.5 * LINE)
}
