//! A list of releases.

use super::days::Days;
use super::lists::List;
use super::{Field, Notes, Options};
use crate::{Date, Writer};

pub fn add(writer: &mut Writer, list: &List, options: &Options, notes: &mut Notes) {
    let List { table, columns, .. } = list;
    let days = Days::settle(std::slice::from_ref(list), options, notes);
    let mut releases: Vec<(&str, Date)> = Vec::new();
    for row in &table.rows {
        let version = columns.value(row, Field::FoundIn).or(columns.value(row, Field::Milestone));
        match (version, days.get(row, columns, Field::Reported)) {
            (Some(version), Some(date)) => releases.push((version, date)),
            _ => {
                notes.leave_out(&row.place, "Rows without both a version and a date were left out");
            }
        }
    }
    // In a list that runs from the newest down, so do the releases of one day.
    if releases.first().map(|(_, date)| date) > releases.last().map(|(_, date)| date) {
        releases.reverse();
    }
    for version in writer.replace_releases(&releases) {
        notes.about(&version, "Releases already listed took the file's date");
    }
}
