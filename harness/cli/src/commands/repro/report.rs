//! What `repro` says.

use quiver_replay::corpus::CaseFile;
use quiver_replay::{Failure, Project, Verdict};
use serde::{Serialize, Serializer};

use crate::filing::{Filed, Tie, Unreproduced};
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, plural, shell_word, show_failure};

/// It has at least one entry by the time that it is shown.
#[derive(Default)]
pub struct Reproduction {
    /// Those that are reproduced come first.
    entries: Vec<Entry>,
    skipped: Vec<Skipped>,
}

#[derive(Serialize)]
struct Entry {
    reproduced: bool,
    duplicate: bool,
    #[serde(flatten)]
    filed: Filed,
    file: String,
    #[serde(flatten)]
    failure: Option<Brief>,
    /// The length of its first case's play.
    #[serde(skip_serializing_if = "Option::is_none")]
    decisions: Option<usize>,
}

#[derive(Serialize)]
struct Brief {
    verdict: Verdict,
    step: usize,
    phase: String,
    message: String,
    #[serde(skip)]
    whole: Failure,
}

#[derive(Serialize)]
struct Skipped {
    file: String,
    reason: String,
}

impl Reproduction {
    pub fn add_reproduced(
        &mut self,
        project: &Project,
        file: &str,
        failure: &Failure,
        filed: Filed,
    ) {
        let plays = filed.cases.iter().map(|name| CaseFile::new(project, name.clone()).read_play());
        let decisions = plays.flatten().map(|play| play.steps.len()).next();
        self.entries.push(Entry {
            reproduced: true,
            decisions,
            ..Entry::new(file, Some(failure), filed)
        });
    }

    pub fn add_unreproduced(&mut self, plays: &[Unreproduced], filed: Filed) {
        let play = plays.iter().find(|play| play.flaky.is_some()).unwrap_or(&plays[0]);
        self.entries.push(Entry::new(play.name, play.flaky, filed));
    }

    pub fn skip(&mut self, file: &str, reason: &str) {
        self.skipped.push(Skipped { file: file.to_owned(), reason: reason.to_owned() });
    }

    /// A line for each file, to end an error with.
    pub fn reasons_for_skipping(&self) -> String {
        self.skipped.iter().map(|Skipped { file, reason }| format!("\n{file}: {reason}")).collect()
    }
}

impl Entry {
    fn new(file: &str, failure: Option<&Failure>, filed: Filed) -> Self {
        let failure = failure.map(|failure| Brief {
            verdict: failure.verdict(),
            step: failure.step,
            phase: failure.phase.clone(),
            message: failure.message.clone(),
            whole: failure.clone(),
        });
        let (duplicate, file) = (filed.tie != Tie::Opened, file.to_owned());
        Self { reproduced: false, duplicate, filed, file, failure, decisions: None }
    }

    fn show(&self, screen: &mut Screen) {
        match &self.failure {
            Some(failure) => show_failure(screen, &self.file, &failure.whole),
            None => screen.line(format_args!("Nothing fails in {}.", self.file)),
        }
        let step = self.failure.as_ref().map_or(0, |failure| failure.step);
        if let Some(decisions) = self.decisions.filter(|&decisions| decisions < step) {
            screen.line(format_args!("Shrunk to {}.", plural(decisions, "decision")));
        }
        self.filed.show(screen);
        let case = self.filed.cases.first().map(|case| shell_word(case));
        let (tone, advice) = match (self.reproduced, case) {
            (true, _) => (
                Tone::Good,
                format!("Reproduced. Once it is fixed: quiver bug close {}", self.filed.bug),
            ),
            (false, Some(case)) if self.failure.is_some() => (
                Tone::Warning,
                format!("Not reproduced every time. To find what varies: quiver audit {case}"),
            ),
            (false, Some(case)) => (
                Tone::Warning,
                format!("Not yet reproduced. To say what the rules demand: quiver try {case}"),
            ),
            (false, None) => {
                (Tone::Warning, "Not yet reproduced. To find what varies: quiver doctor".into())
            }
        };
        screen.toned(tone, advice);
    }
}

/// The first entry stands at the top as well, since most files give only one.
impl Serialize for Reproduction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Output<'a> {
            #[serde(flatten)]
            first: Option<&'a Entry>,
            reports: &'a [Entry],
            skipped: &'a [Skipped],
        }
        let (reports, skipped) = (&self.entries, &self.skipped);
        Output { first: reports.first(), reports, skipped }.serialize(serializer)
    }
}

impl Report for Reproduction {
    fn show(&self, screen: &mut Screen) {
        for Skipped { file, reason } in &self.skipped {
            let reason = reason.lines().next().unwrap_or_default();
            screen.toned(Tone::Faint, format_args!("Not filed, {file}: {reason}"));
        }
        for (at, entry) in self.entries.iter().enumerate() {
            if at > 0 || !self.skipped.is_empty() {
                screen.blank();
            }
            entry.show(screen);
        }
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(!self.entries.iter().any(|entry| entry.reproduced))
    }
}
