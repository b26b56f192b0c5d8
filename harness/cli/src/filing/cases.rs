//! The cases of bugs: naming them, and keeping those that cannot reach their end yet.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use quiver_replay::corpus::{self, Case, CaseFile};
use quiver_replay::engine::Session;
use quiver_replay::expected::Expected;
use quiver_replay::replay::{Replay, Seen};
use quiver_replay::{Engine, Error, Play, Project};
use quiver_tracker::Details;

/// The member of a play's header that holds the name it was first given, which outlasts renaming.
pub const FILED_AS: &str = "filed_as";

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

/// The play with its name, and with its reporter's words: a bug keeps only the first reporter's.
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

/// The expected file for a play that fails: no observations, only the phases that it gets to.
pub fn pending(engine: &Arc<Engine>, play: &Play) -> Result<Expected> {
    let mut phases: Vec<String> = Vec::new();
    let mut visit = |phase: &str| {
        if !phases.iter().any(|known| known == phase) {
            phases.push(phase.to_owned());
        }
    };
    let mut observer = |seen: Seen| {
        visit(seen.observation.phase());
        Ok(())
    };
    let replayed = Replay::of(play).observed_by(&mut observer).run(&mut Session::new(engine))?;
    replayed.failure.iter().for_each(|failure| visit(&failure.phase));
    Ok(Expected::pending(play, phases))
}

/// The case that a path stands for: one of its files, or its whole name.
pub fn case_at(project: &Project, path: &Path) -> Option<CaseFile> {
    let Ok(path) = path.canonicalize() else {
        return corpus::list(project).ok()?.into_iter().find(|file| Path::new(&file.name) == path);
    };
    let within = path.strip_prefix(project.corpus_folder().canonicalize().ok()?).ok()?;
    let name = corpus::name_of(project, &project.corpus_folder().join(within))?;
    Some(CaseFile::new(project, name))
}

/// A case whose play may have been edited since it was recorded, as a bug's often is.
pub struct OpenedCase {
    /// Its expectations are pending if the stored ones are of no use.
    pub case: Case,
    /// Why `run` calls it invalid.
    pub flaw: Option<Error>,
}

impl OpenedCase {
    pub fn open(file: &CaseFile) -> quiver_replay::Result<Self> {
        match file.load() {
            Ok(case) => Ok(Self { case, flaw: None }),
            Err(newer @ Error::Newer { .. }) => Err(newer),
            Err(flaw) => {
                let (engine, play) = (file.engine()?.clone(), file.read_play()?);
                let expected = Expected::pending(&play, Vec::new());
                let case = Case { file: file.clone(), engine, play, expected };
                Ok(Self { case, flaw: Some(flaw) })
            }
        }
    }

    /// Gives a failing play an expected file that belongs to it, if it has none.
    pub(super) fn mend(&self, project: &Project) -> Result<()> {
        let Case { file, engine, play, .. } = &self.case;
        if self.flaw.is_some() {
            corpus::replace(project, file, play, play, &pending(engine, play)?)?;
        }
        Ok(())
    }
}
