//! One file of the ledger: a header, then one event or release a line, as JSON.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Error, Event, Release};

pub(crate) const FORMAT_VERSION: u64 = 1;
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "=======", ">>>>>>>", "|||||||"];

#[derive(Serialize, Deserialize)]
struct Header {
    quiver: u64,
    /// Reveals a file that was cut short at the end of a line.
    entries: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entries {
    pub events: Vec<Event>,
    pub releases: Vec<Release>,
}

impl Entries {
    pub fn len(&self) -> usize {
        self.events.len() + self.releases.len()
    }

    pub fn to_text(&self) -> String {
        let mut text = line_of(&Header { quiver: FORMAT_VERSION, entries: Some(self.len()) });
        text.extend(self.releases.iter().map(line_of));
        text.extend(self.events.iter().map(line_of));
        text
    }

    /// Adds the entries of one file.
    pub fn parse(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let damaged = |line, problem| Error::Damaged { path: path.to_owned(), line, problem };
        let text = std::str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|byte| *byte == b'\n').count();
            damaged(line, "this is not UTF-8 text".to_owned())
        })?;
        let mut lines = (1..)
            .zip(text.trim_start_matches('\u{feff}').lines())
            .filter(|(_, line)| !line.trim().is_empty());

        let (mut last, first) = lines.next().ok_or_else(|| damaged(1, "it is empty".to_owned()))?;
        let header: Header =
            serde_json::from_str(first).map_err(|error| damaged(last, explain(first, &error)))?;
        if header.quiver > FORMAT_VERSION {
            return Err(Error::Newer { path: path.to_owned(), version: header.quiver });
        }

        let before = self.len();
        for (number, line) in lines {
            self.parse_line(line).map_err(|error| damaged(number, explain(line, &error)))?;
            last = number;
        }
        let found = self.len() - before;
        match header.entries {
            Some(promised) if promised > found => {
                Err(damaged(last + 1, format!("it ends after {found} of its {promised} entries")))
            }
            _ => Ok(()),
        }
    }

    fn parse_line(&mut self, line: &str) -> Result<(), serde_json::Error> {
        match serde_json::from_str(line) {
            Ok(event) => self.events.push(event),
            Err(_) if line.contains("\"release\"") && !line.contains("\"bug\":") => {
                self.releases.push(serde_json::from_str(line)?);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

fn line_of(entry: &impl Serialize) -> String {
    serde_json::to_string(entry).expect("an entry has only text for keys") + "\n"
}

fn explain(line: &str, error: &serde_json::Error) -> String {
    if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
        return "a merge conflict is marked here".to_owned();
    }
    // The parser saw one line only, so its own count of lines would mislead.
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    format!("{cause} at column {}", error.column())
}
