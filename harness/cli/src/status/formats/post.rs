//! Keeps text, Markdown and BBCode to a length that can be posted.

use crate::status::destination::Subject;
use crate::status::document::Document;

/// In characters.
const LONGEST_POST: usize = 60_000;
/// Entries of each list. Fewer would save little, and more could not fit.
const LISTED: std::ops::Range<usize> = 20..2_500;

/// The whole document if it fits, and otherwise the one with the longest lists that do.
pub fn fitting(subject: &impl Subject, render: impl Fn(&Document) -> String) -> Document {
    let fits = |document: &Document| render(document).chars().count() <= LONGEST_POST;
    let whole = subject.document(None);
    if fits(&whole) {
        return whole;
    }
    let lengths = Vec::from_iter(LISTED);
    let fitting = lengths.partition_point(|most| fits(&subject.document(Some(*most))));
    subject.document(Some(lengths[fitting.saturating_sub(1)]))
}
