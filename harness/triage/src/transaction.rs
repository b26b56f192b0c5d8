//! Changes cases and the ledger together.

use std::sync::Arc;

use anyhow::Result;
use quiver_replay::bugs::{Link, RecordedFailure};
use quiver_replay::corpus::{Case, CaseFile, Changes};
use quiver_replay::expected::Expected;
use quiver_replay::past_failure::look_past;
use quiver_replay::rewrite::{Linked, Mode, NewCase, Rewrite};
use quiver_replay::{Engine, Error, Play, Project};
use quiver_tracker::{CaseLink, Ledger, Writer};

use crate::{Known, ledger_writer, older};

/// Holds the project's lock, so whatever takes long is done before it begins.
pub(crate) struct Transaction<'a> {
    pub project: &'a Project,
    pub known: Known,
    pub rewrite: Rewrite,
    pub writer: Writer,
}

/// A case that is about to be stored, or to be linked to a bug.
#[derive(Debug, Clone)]
pub(crate) enum Draft {
    /// One of the corpus, with what is to take its place, if anything.
    Stored(Box<Case>, Option<Box<NewCase>>),
    New {
        engine: Arc<Engine>,
        phase: String,
        stem: String,
        case: Box<(Play, Expected)>,
    },
}

impl Known {
    /// Commits a rewrite, and with it what the ledger must hear of the cases that it staged.
    pub fn commit(&self, project: &Project, rewrite: Rewrite) -> Result<()> {
        match rewrite.linked().is_empty() {
            true => Ok(rewrite.commit()?),
            false => self.commit_with(project, rewrite, |_| Ok(())),
        }
    }

    /// Like [`commit`](Self::commit), with further changes to the ledger.
    pub fn commit_with<T>(
        &self,
        project: &Project,
        rewrite: Rewrite,
        change: impl FnOnce(&mut Writer) -> Result<T>,
    ) -> Result<T> {
        let mut writer = match rewrite.mode() {
            Mode::DryRun => Writer::under_lock(&project.root)?,
            _ => ledger_writer(project)?,
        };
        let said = change(&mut writer)?;
        self.commit_both(rewrite, &mut writer).map(|()| said)
    }

    fn commit_both(&self, rewrite: Rewrite, writer: &mut Writer) -> Result<()> {
        let linked = rewrite.linked();
        for Linked { old_name, name, links, .. } in &linked {
            for listing in self.listings_of_case(old_name) {
                let stays = |old: &Link| links.iter().any(|link| link.bug == old.bug);
                let is_stale = listing.listed != *name || !listing.link().is_some_and(stays);
                let bug = writer.ledger().get(listing.bug);
                if is_stale && bug.is_some_and(|bug| bug.link(&listing.listed).is_some()) {
                    writer.unlink(listing.bug, &listing.listed)?;
                }
            }
        }
        for Linked { name, play, links, .. } in &linked {
            for link in links {
                let failure = link.failure.as_ref().map(older::to_ledger);
                let entry = CaseLink { case: name.clone(), play: Some(play.clone()), failure };
                writer.link(writer.ledger().find(&link.bug)?.id, entry)?;
            }
        }
        if let Some((path, text)) = writer.pending_file() {
            rewrite.write(&path, Some(text.into_bytes()))?;
        }
        Ok(rewrite.commit()?)
    }
}

impl<'a> Transaction<'a> {
    pub fn begin(project: &'a Project, what: String, mode: Mode) -> Result<Self> {
        let writer = ledger_writer(project)?;
        let known = Known::of(project, writer.ledger());
        Ok(Self { project, rewrite: Rewrite::new(project, &known.bugs, what, mode), known, writer })
    }

    /// Stages a case with this link. Gives its name, and any change to its expectations.
    pub fn stage(
        &self,
        mut draft: Draft,
        mut link: Option<Link>,
    ) -> Result<(String, Option<Changes>)> {
        let failure = link.as_mut().filter(|it| !it.fixed).and_then(|it| it.failure.as_mut());
        if let Some(failure) = failure.filter(|it| it.spoilt.is_none()) {
            // A report that is filed again must not excuse whatever has broken since.
            let old = draft.name().and_then(|name| self.known.bugs.open_failure(name));
            let is_the_same = |old: &&RecordedFailure| {
                RecordedFailure { bug: failure.bug.clone(), ..old.alone() } == *failure
            };
            failure.spoilt = match old.filter(is_the_same).and_then(|old| old.spoilt.clone()) {
                Some(spoilt) => Some(spoilt),
                None => draft.look_past(failure.clone())?.spoilt,
            };
        }
        let (case, new) = match draft {
            Draft::Stored(case, new) => (case, new),
            Draft::New { engine, phase, stem, case } => {
                let links = link.iter().cloned().collect();
                let stored =
                    self.rewrite.add(&engine, (&phase, &stem), (&case.0, &case.1), links)?;
                if stored.is_new {
                    return Ok((stored.name, None));
                }
                (CaseFile::new(self.project, stored.name).load()?.into(), None)
            }
        };
        let (name, is_renewed) = (case.file.name.clone(), new.is_some());
        let is_listed = |link: &Link| {
            self.known
                .listings_of_case(&name)
                .any(|it| it.listed == name && it.link() == Some(link))
        };
        if !is_renewed && link.as_ref().is_none_or(is_listed) {
            return Ok((name, None));
        }
        let mut new = new.map_or_else(|| NewCase::same_as(&case), |new| *new);
        new.link.extend(link);
        match self.rewrite.replace(&case, new)? {
            Ok(changed) => Ok((name, Some(changed.changes).filter(|_| is_renewed))),
            Err(mut problem) => {
                problem.what = format!("{name} was not changed: {}", problem.what);
                Err(Error::from(problem).into())
            }
        }
    }

    /// Gives the ledger as it is afterwards, and whether it has changed.
    pub fn commit(mut self) -> Result<(Ledger, bool)> {
        self.known.commit_both(self.rewrite, &mut self.writer)?;
        Ok((Ledger::read(&self.project.root)?, self.writer.has_changes()))
    }
}

impl Draft {
    pub fn stored(case: Case) -> Self {
        Self::Stored(case.into(), None)
    }

    /// A new case has none yet.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Stored(case, _) => Some(&case.file.name),
            Self::New { .. } => None,
        }
    }

    /// The failure with what it spoils later. Steps that had no expectations gain them.
    pub fn look_past(&mut self, failure: RecordedFailure) -> Result<RecordedFailure> {
        let engine = match &*self {
            Self::Stored(case, _) => &case.engine,
            Self::New { engine, .. } => engine,
        };
        let Some((spoilt, expected)) = look_past(engine, (self.play(), self.expected()), &failure)?
        else {
            return Ok(failure);
        };
        if expected.steps() > self.expected().steps() {
            match self {
                Self::Stored(case, new) => {
                    new.get_or_insert_with(|| NewCase::same_as(case).into()).expected = expected;
                }
                Self::New { case, .. } => case.1 = expected,
            }
        }
        Ok(RecordedFailure { spoilt: Some(spoilt), ..failure })
    }

    pub fn expected(&self) -> &Expected {
        match self {
            Self::Stored(case, new) => new.as_ref().map_or(&case.expected, |new| &new.expected),
            Self::New { case, .. } => &case.1,
        }
    }

    pub fn play(&self) -> &Play {
        match self {
            Self::Stored(case, new) => new.as_ref().map_or(&case.play, |new| &new.play),
            Self::New { case, .. } => &case.0,
        }
    }
}
