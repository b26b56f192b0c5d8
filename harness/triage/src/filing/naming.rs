//! The names of bugs' cases, and what their headers say.

use quiver_replay::corpus::{CaseFile, Selection};
use quiver_replay::{Engine, Json, Play, Project};
use quiver_system::private::without_homes;
use quiver_tracker::Details;

/// The member of a play's header that holds the name it was first given, which outlasts renaming.
pub const FILED_AS: &str = "filed_as";

/// The member of a play's header that says which failure it was filed for.
pub const SIGNATURE: &str = "signature";

/// The members of a header that Quiver acts on.
const ACTED_ON: [&str; 7] = ["engine", "check", "tries", "bot", "refused", FILED_AS, SIGNATURE];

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

/// The play with its name, and with its reporter's words less their home folder.
pub(super) fn labelled(play: &Play, stem: &str, details: &Details) -> Play {
    let words = [
        ("title", &details.title),
        ("description", &details.description),
        ("reporter", &details.reporter),
    ];
    let words = words.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?)));
    let mut play = play.clone();
    play.notes.edit(words.chain([(FILED_AS, stem)]).map(|(name, text)| (name, Some(text.into()))));
    reworded(&play, &without_homes)
}

pub fn is_for_people(member: &str) -> bool {
    !ACTED_ON.contains(&member)
}

/// The same game, with every text that is only there for people to read passed through `reword`.
pub fn reworded(play: &Play, reword: &dyn Fn(&str) -> String) -> Play {
    let mut play = play.clone();
    for notes in play.steps.iter_mut().map(|step| &mut step.notes).chain([&mut play.notes]) {
        let old = notes.clone();
        let words = old.iter().filter(|(name, _)| is_for_people(name));
        notes.edit(words.map(|(name, value)| (name, Some(each_text(value, reword)))));
    }
    play
}

fn each_text(value: &Json, reword: &dyn Fn(&str) -> String) -> Json {
    match value {
        Json::String(text) => reword(text).as_str().into(),
        Json::Array(items) => Json::array(items.iter().map(|item| each_text(item, reword))),
        Json::Object(members) => {
            Json::object(members.iter().map(|(k, v)| (k, each_text(v, reword))))
        }
        other => other.clone(),
    }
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
