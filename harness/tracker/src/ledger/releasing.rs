//! Changing many releases at once. The list is put in order once, however many there are.

use std::collections::HashMap;

use super::Writer;
use crate::{Date, Release};

impl Writer {
    /// Adds each release, or changes its date. Gives the versions whose dates changed.
    pub(crate) fn replace_releases(&mut self, dated: &[(&str, Date)]) -> Vec<String> {
        let listed = self.ledger().releases().all();
        let mut number = listed.iter().map(|release| release.number).max().unwrap_or(0);
        let mut dates: HashMap<&str, Date> =
            listed.iter().map(|release| (&*release.version, release.date)).collect();
        let (mut news, mut moved) = (Vec::new(), Vec::new());
        for &(version, date) in dated {
            let before = dates.insert(version, date);
            if before != Some(date) {
                number = number.saturating_add(1);
                news.push(Release { version: version.to_owned(), date, number });
                moved.extend(before.map(|_| version.to_owned()));
            }
        }
        self.push_releases(news);
        moved
    }

    /// Adds releases as they stand, unless their versions are listed.
    pub(crate) fn insert_releases(&mut self, releases: &[Release]) {
        let is_new = |release: &&Release| self.ledger().releases().get(&release.version).is_none();
        self.push_releases(releases.iter().filter(is_new).cloned().collect());
    }
}
