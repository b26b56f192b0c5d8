//! The opening sentences, and the closing ones on what the figures cannot know.

use std::cmp::Ordering;

use quiver_tracker::Date;
use quiver_tracker::figures::{Age, Figures};

use super::{lists, span};
use crate::status::document::Section;
use crate::status::wording::{self, counted};

pub fn sentences(figures: &Figures, today: Date) -> Vec<String> {
    let is_over = figures.period.to <= today;
    let now =
        if is_over { format!("at the end of the {}", span(figures)) } else { "so far".to_owned() };
    let repeats = lists::repeats(figures.flow.fixed, figures.flow.bugs_fixed);
    let sentences = [
        Some(standing(figures, &now)),
        low(figures, today),
        Some(flow(figures)),
        repeats,
        crashes(figures),
        reproduced(figures),
    ];
    sentences.into_iter().flatten().collect()
}

fn standing(figures: &Figures, now: &str) -> String {
    let Figures { open, open_before, .. } = *figures;
    let change = match open.cmp(&open_before) {
        Ordering::Equal if open == 0 => return format!("No bugs are open {now}."),
        Ordering::Equal => "the same as".to_owned(),
        Ordering::Greater => format!("up {} from {open_before}", open - open_before),
        Ordering::Less => format!("down {} from {open_before}", open_before - open),
    };
    let open = counted(open, "bug is", "bugs are");
    format!("{open} open {now}, {change} when the {} began.", span(figures))
}

/// A period that has not begun has none, and nor has one in which the count never moved.
fn low(figures: &Figures, today: Date) -> Option<String> {
    let Figures { open_before, low: (day, low), .. } = *figures;
    let moved = figures.open_by_day.iter().any(|(_, open)| *open != open_before);
    (moved && figures.period.from <= today).then(|| match low < open_before {
        true => format!("The low was {low}, on {}.", wording::day(day)),
        false => format!("The low was {open_before}, at the start."),
    })
}

fn flow(figures: &Figures) -> String {
    let flow = &figures.flow;
    if flow.opened + flow.fixed + flow.reopened + flow.closed_otherwise == 0 {
        return "No bugs were opened, fixed or reopened.".to_owned();
    }
    let opened = counted(flow.opened, "bug was", "bugs were");
    let sentence = format!("{opened} opened, {} fixed and {} reopened.", flow.fixed, flow.reopened);
    match flow.closed_otherwise {
        0 => sentence,
        others => format!("{sentence} {} closed without a fix.", counted(others, "was", "were")),
    }
}

fn crashes(figures: &Figures) -> Option<String> {
    let flow = &figures.flow;
    if flow.crashes_reported + flow.crashes_fixed == 0 {
        let remark = "No bugs marked as crashes were reported or fixed.";
        return (flow.opened + flow.fixed > 0).then(|| remark.to_owned());
    }
    let reported = counted(flow.crashes_reported, "crash was", "crashes were");
    Some(format!("{reported} reported and {} fixed.", flow.crashes_fixed))
}

fn reproduced(figures: &Figures) -> Option<String> {
    let Figures { open, reproduced, .. } = *figures;
    let bugs = counted(open, "open bug", "open bugs");
    match reproduced {
        _ if open == 0 => None,
        0 => Some("No open bug has a reproducing case.".to_owned()),
        1 => Some(format!("1 of {bugs} has a reproducing case.")),
        _ => Some(format!("{reproduced} of {bugs} have a reproducing case.")),
    }
}

pub fn caveats(figures: &Figures) -> Option<Section> {
    let undated = figures.by_first_reported.iter().find(|row| row.age == Age::Unknown);
    let caveats = [
        (
            undated.map_or(0, |row| row.open),
            "Open bugs with no date first reported, which count as open from the beginning",
        ),
        (figures.flow.estimated, "Closings dated by a tracker's last edit, which is an estimate"),
        (
            figures.flow.closed_undated,
            "Bugs opened in the period and closed on an unknown day, which count as neither open nor fixed",
        ),
    ];
    let applying = caveats.into_iter().filter(|(count, _)| *count > 0);
    let sentences: Vec<String> =
        applying.map(|(count, what)| format!("{what}: {count}.")).collect();
    let section = Section { heading: "About these figures", sentences, ..Section::default() };
    Some(section).filter(|section| !section.sentences.is_empty())
}
