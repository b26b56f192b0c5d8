//! A row's phase, kind and severity, from their own columns or from its labels.

use super::columns::Columns;
use super::sections::Role;
use super::table::Row;
use super::{Field, Notes, Phases, Tool, rows, words};
use crate::phase::DEEPEST;
use crate::{Kind, Remedy, Severity, spreadsheet};

pub struct Classifier<'a> {
    pub columns: &'a Columns,
    pub tool: Tool,
    pub phases: &'a Phases,
}

impl Classifier<'_> {
    pub fn labels<'r>(&self, row: &'r Row) -> Vec<&'r str> {
        let labels = rows::labels(row, self.columns);
        match self.tool {
            Tool::Trac => labels.into_iter().flat_map(|label| self.trac_keywords(label)).collect(),
            _ => labels,
        }
    }

    /// Trac also parts its keywords with spaces.
    fn trac_keywords<'r>(&self, label: &'r str) -> Vec<&'r str> {
        let is_phase = |text| self.phases.named(text).is_some();
        match !is_phase(label) && label.split(' ').any(is_phase) {
            true => label.split_whitespace().collect(),
            false => vec![label],
        }
    }

    /// A column of phases is believed. A label must name a phase that the project knows.
    pub fn phase(&self, row: &Row, labels: &mut Vec<&str>, notes: &mut Notes) -> Option<String> {
        if let Some(text) = self.columns.value(row, Field::Phase).map(spreadsheet::unguarded) {
            if text.matches(['/', '>']).count() >= DEEPEST {
                let remark = format!("Phases more than {DEEPEST} levels deep stay unknown");
                notes.at(&row.place, &remark);
                return None;
            }
            let known = self.phases.named(text).map(str::to_owned);
            return known.or_else(|| {
                let phase = Phases::spelled(text);
                notes.about(&phase, "These phases are new to the project, and were kept");
                Some(phase)
            });
        }
        let named = labels
            .iter()
            .enumerate()
            .filter_map(|(at, label)| Some((at, self.phases.named(label)?)));
        let named: Vec<(usize, &str)> = named.collect();
        let deepest = named.iter().rev().max_by_key(|(_, phase)| phase.matches('/').count());
        let Some(&(position, phase)) = deepest else {
            let mut sections = row.sections.innermost_first();
            if let Some(phase) = sections.find_map(|section| self.phases.named(&section.name)) {
                return Some(phase.to_owned());
            }
            let remark = "These labels name no phase that the project knows, so it stays unknown";
            for label in labels.iter() {
                notes.about(label, remark).remedy(Remedy::Column(Field::Phase, None));
            }
            if labels.is_empty()
                && (self.columns.has(Field::Phase) || self.columns.has(Field::Labels))
            {
                notes.at(&row.place, "The phase is blank, and stays unknown");
            }
            return None;
        };
        if named.iter().any(|(_, other)| !crate::phase::is_within(phase, other)) {
            notes.at(
                &row.place,
                "Where labels name several phases, the first of the deepest was taken",
            );
        }
        labels.remove(position);
        Some(phase.to_owned())
    }

    pub fn kind(&self, row: &Row, labels: &[&str], notes: &mut Notes) -> Option<Kind> {
        let stated =
            [Field::Kind, Field::Type, Field::Severity].map(|f| self.columns.value(row, f));
        let mut candidates = stated.iter().flatten().chain(labels);
        let kind = candidates.find_map(|word| unscoped(word).parse().ok());
        let is_crash = |word| words::of_tracker(self.tool, "severity", word) == Some("crash");
        let kind = kind.or(stated[2].is_some_and(is_crash).then_some(Kind::Crash));
        if let (None, Some(word)) = (kind, stated[0]) {
            notes
                .about(word, "These kinds are not crash, wrong-rule or cosmetic, and stay unknown");
        }
        kind
    }

    pub fn severity(&self, row: &Row, labels: &[&str], notes: &mut Notes) -> Option<Severity> {
        let Some(word) = self.columns.value(row, Field::Severity) else {
            let is_scale = |label: &&&str| {
                ["severity", "priority"].iter().any(|scale| label.to_lowercase().starts_with(scale))
            };
            let mut of_labels = labels.iter().filter(is_scale).map(|label| unscoped(label));
            let of_section =
                row.sections.innermost_first().find_map(|section| match section.role {
                    Role::Severity(severity) => Some(severity),
                    _ => None,
                });
            return of_labels.find_map(severity_named).or(of_section);
        };
        let of_tracker = words::of_tracker(self.tool, "severity", word);
        let severity = severity_named(of_tracker.unwrap_or(word));
        if severity.is_none() {
            notes.about(
                word,
                "These severities are not low, medium, high or critical, and stay unknown",
            );
        }
        severity
    }
}

/// A severity or a priority in any known language, perhaps with its rank: `2 - High`.
pub fn severity_named(text: &str) -> Option<Severity> {
    let text: String = text.chars().map(words::narrow).collect();
    let word = text.trim_matches(|c: char| !c.is_alphabetic());
    let translated = || words::SEVERITIES.get(word).map(|entry| entry.meaning);
    let name = translated().or_else(|| words::of_any_tracker("severity", word));
    // MantisBT ranks "crash" among its severities.
    let is_crash = name == Some("crash") || word.parse() == Ok(Kind::Crash);
    word.parse().ok().or_else(|| name?.parse().ok()).or(is_crash.then_some(Severity::Critical))
}

/// `high`, from `severity::high` or `priority/high`.
pub fn unscoped(label: &str) -> &str {
    label.rsplit([':', '/']).next().unwrap_or(label)
}
