//! The names of bugs' cases, and what their headers say.

use quiver_replay::corpus::{CaseFile, Selection};
use quiver_replay::{Engine, Play, Project};
use quiver_tracker::Details;

/// The member of a play's header that holds the name it was first given, which outlasts renaming.
pub const FILED_AS: &str = "filed_as";

/// The member of a play's header that says which failure it was filed for.
pub const SIGNATURE: &str = "signature";

const LATE_ENDING: &str = "-late";

/// The name for the cases that come of a play. The same play always gives the same name.
pub(super) fn stem_for(source: &Play) -> String {
    format!("bug-{}", &source.digest()[..8])
}

pub(super) fn late_stem(stem: &str) -> String {
    format!("{stem}{LATE_ENDING}")
}

/// Whether a play starts from a save that was made shortly before its failure.
pub fn is_late(play: &Play) -> bool {
    play.note(FILED_AS).is_some_and(|stem| stem.ends_with(LATE_ENDING))
}

/// The play with its name, and with its reporter's words.
pub(super) fn labelled(play: &Play, stem: &str, details: &Details) -> Play {
    let words = [
        ("title", &details.title),
        ("description", &details.description),
        ("reporter", &details.reporter),
    ];
    let words = words.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?)));
    let mut play = play.clone();
    play.notes.edit(words.chain([(FILED_AS, stem)]).map(|(name, text)| (name, Some(text.into()))));
    play
}

/// An engine's cases that were filed from reports, each with the name that it was first given.
pub(super) struct FiledCases(Vec<(String, CaseFile)>);

impl FiledCases {
    /// What cannot be read is for the command that runs the cases to report.
    pub fn read(project: &Project, engine: &Engine) -> Self {
        let selection = Selection { engine: Some(engine.name.clone()), ..Selection::default() };
        let filed =
            |file: CaseFile| Some((file.read_play().ok()?.note(FILED_AS)?.to_owned(), file));
        Self(selection.cases(project).unwrap_or_default().into_iter().filter_map(filed).collect())
    }

    pub fn under(&self, stem: &str) -> impl Iterator<Item = &CaseFile> {
        self.0.iter().filter(move |(first, _)| first == stem).map(|(_, file)| file)
    }
}
