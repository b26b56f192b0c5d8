//! Finds a bug's cases again. The ledger knows only their names, and people may move them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};

use quiver_replay::corpus::{self, CaseFile};
use quiver_replay::{Json, Project, files};
use quiver_tracker::{Bug, CaseLink, Ledger};

use super::FILED_AS;

pub struct Whereabouts<'a> {
    project: &'a Project,
    linked: BTreeSet<&'a str>,
    /// Listed only when needed, so that an ordinary run does not pay for it.
    corpus: OnceCell<Vec<Listed>>,
}

struct Listed {
    file: CaseFile,
    filed_as: Option<String>,
}

impl<'a> Whereabouts<'a> {
    pub fn new(project: &'a Project, ledger: &'a Ledger) -> Self {
        let links = ledger.bugs().flat_map(|bug| &bug.cases);
        let linked = links.map(|link| link.case.as_str()).collect();
        Self { project, linked, corpus: OnceCell::new() }
    }

    /// Where the case that was linked by this name is now. Of two candidates, neither is taken.
    pub fn find(&self, linked: &str) -> Option<CaseFile> {
        let file = CaseFile::new(self.project, linked.to_owned());
        if is_in_corpus(linked) && file.play_path().exists() {
            return Some(file);
        }
        let stem = last_segment(linked);
        let unclaimed = self.corpus().iter().filter(|listed| {
            listed.file.engine_name() == file.engine_name()
                && !self.linked.contains(listed.file.name.as_str())
        });
        let moved = unclaimed.clone().filter(|listed| last_segment(&listed.file.name) == stem);
        let renamed = unclaimed.filter(|listed| listed.filed_as.as_deref() == Some(stem));
        only(moved).or_else(|| only(renamed))
    }

    /// A bug's link to the case that now has this name.
    pub fn link<'b>(&self, bug: &'b Bug, name: &str) -> Option<&'b CaseLink> {
        let leads_to_it =
            |link: &&CaseLink| self.find(&link.case).is_some_and(|it| it.name == name);
        bug.link(name).or_else(|| bug.cases.iter().find(leads_to_it))
    }

    /// An engine's cases that were filed under this name.
    pub(super) fn filed_as(&self, engine: &str, stem: &str) -> impl Iterator<Item = &CaseFile> {
        let named = self.corpus().iter().filter(move |listed| {
            listed.file.engine_name() == engine && listed.filed_as.as_deref() == Some(stem)
        });
        named.map(|listed| &listed.file)
    }

    /// A corpus that cannot be listed is for the command that reads it to report.
    fn corpus(&self) -> &[Listed] {
        self.corpus.get_or_init(|| {
            let files = corpus::list(self.project).unwrap_or_default().into_iter();
            let plays = files.filter(|file| file.play_path().exists());
            plays.map(|file| Listed { filed_as: read_filed_as(&file), file }).collect()
        })
    }
}

/// An imported ledger could name any path.
fn is_in_corpus(name: &str) -> bool {
    name.split(['/', '\\']).all(|segment| !matches!(segment, "" | "..") && !segment.ends_with(':'))
}

fn only<'a>(mut candidates: impl Iterator<Item = &'a Listed>) -> Option<CaseFile> {
    candidates.next().filter(|_| candidates.next().is_none()).map(|listed| listed.file.clone())
}

fn last_segment(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn read_filed_as(file: &CaseFile) -> Option<String> {
    let line = BufReader::new(File::open(file.play_path()).ok()?).split(b'\n').next()?.ok()?;
    let header: Json = String::from_utf8(files::plain_text(&line)).ok()?.trim().parse().ok()?;
    Some(header.get(FILED_AS)?.as_str()?.to_owned())
}
