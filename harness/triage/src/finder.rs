//! Finds a bug's cases again. The ledger has their names, and people may move them.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use quiver_replay::corpus::{self, CaseFile};
use quiver_replay::judge::Criteria;
use quiver_replay::{Project, Verdict};
use quiver_tracker::{Bug, CaseLink, Ledger};

use crate::filing::{FILED_AS, SIGNATURE};
use crate::pins::known_failure;

pub struct CaseFinder<'a> {
    project: &'a Project,
    linked: HashSet<&'a str>,
    /// Read only when needed, so that an ordinary run does not pay for it.
    corpus: OnceCell<Corpus>,
    moves: RefCell<HashMap<String, Option<CaseFile>>>,
}

#[derive(Default)]
struct Corpus {
    cases: Vec<Listed>,
    /// Places in `cases`, by each play's digest, by its last name, and by the name it was filed as.
    index: HashMap<String, Vec<usize>>,
}

struct Listed {
    file: CaseFile,
    digest: String,
    filed_as: Option<String>,
    signature: Option<String>,
}

impl<'a> CaseFinder<'a> {
    pub fn new(project: &'a Project, ledger: &'a Ledger) -> Self {
        let links = ledger.bugs().flat_map(|bug| &bug.cases);
        let linked = links.map(|link| link.case.as_str()).collect();
        Self { project, linked, corpus: OnceCell::new(), moves: RefCell::default() }
    }

    /// Where a linked case is now.
    pub fn find(&self, link: &CaseLink) -> Option<CaseFile> {
        let file = CaseFile::new(self.project, link.case.clone());
        if is_in_corpus(&link.case) && file.play_path().exists() {
            return Some(file);
        }
        let mut moves = self.moves.borrow_mut();
        moves.entry(link.case.clone()).or_insert_with(|| self.follow(link)).clone()
    }

    /// A bug's link to the case that now has this name.
    pub fn link<'b>(&self, bug: &'b Bug, name: &str) -> Option<&'b CaseLink> {
        let leads_to_it = |link: &&CaseLink| self.find(link).is_some_and(|it| it.name == name);
        bug.link(name).or_else(|| bug.cases.iter().find(leads_to_it))
    }

    /// An engine's cases that were filed under this name.
    pub fn filed_as(&self, engine: &str, stem: &str) -> impl Iterator<Item = &CaseFile> {
        let named =
            self.listed(engine, stem).filter(move |it| it.filed_as.as_deref() == Some(stem));
        named.map(|listed| &listed.file)
    }

    /// A name alone never tells: any two folders may each have an `ambush`. Of two candidates that
    /// are equally likely, neither is taken.
    fn follow(&self, link: &CaseLink) -> Option<CaseFile> {
        let (engine, stem) = (link.case.split('/').next()?, last_name(&link.case));
        let unclaimed = |key| {
            self.listed(engine, key).filter(|it| !self.linked.contains(it.file.name.as_str()))
        };
        let has_the_name = |it: &&Listed| last_name(&it.file.name) == stem;
        let same_play = || {
            let digest = link.play.as_deref().unwrap_or_default();
            unclaimed(digest).filter(move |it| it.digest == digest)
        };
        // The names that Quiver gives end in a digest.
        let was_filed_so = |it: &&Listed| {
            let pinned = link.failure.as_ref().map(|pinned| &pinned.signature);
            let is_for_another = it.signature.as_ref().zip(pinned).is_some_and(|(a, b)| a != b);
            let by_header = it.filed_as.as_ref().is_some_and(|name| stem.starts_with(name));
            by_header && (has_the_name(it) || !is_for_another) || stem.ends_with(&it.digest[..8])
        };
        only(same_play().filter(has_the_name))
            .or_else(|| only(unclaimed(stem).filter(was_filed_so).filter(has_the_name)))
            .or_else(|| only(unclaimed(stem).filter(was_filed_so)))
            .or_else(|| only(same_play()))
            .or_else(|| only(unclaimed(stem).filter(|it| fails_as_recorded(&it.file, link))))
    }

    fn listed<'s>(&'s self, engine: &str, key: &str) -> impl Iterator<Item = &'s Listed> {
        let corpus = self.corpus.get_or_init(|| Corpus::read(self.project));
        let places = corpus.index.get(key).into_iter().flatten();
        places.map(|&at| &corpus.cases[at]).filter(move |it| it.file.engine_name() == engine)
    }
}

impl Corpus {
    /// What cannot be read is for the command that runs the cases to report.
    fn read(project: &Project) -> Self {
        let mut corpus = Self::default();
        for file in corpus::list(project).unwrap_or_default() {
            let Ok(play) = file.read_play() else { continue };
            let [filed_as, signature] =
                [FILED_AS, SIGNATURE].map(|it| play.note(it).map(Into::into));
            let listed = Listed { digest: play.digest(), filed_as, signature, file };
            let keys = [listed.digest.as_str(), last_name(&listed.file.name)].into_iter();
            for key in keys.chain(listed.filed_as.as_deref()).collect::<HashSet<_>>() {
                corpus.index.entry(key.to_owned()).or_default().push(corpus.cases.len());
            }
            corpus.cases.push(listed);
        }
        corpus
    }
}

/// The last resort, for a link from release 0.1 or a play that was edited as well as moved.
fn fails_as_recorded(file: &CaseFile, link: &CaseLink) -> bool {
    let (Some(pinned), Ok(case)) = (&link.failure, file.load()) else { return false };
    let known = known_failure("", pinned);
    let judged =
        Criteria::of_case(&case, Some(&known)).and_then(|it| it.judge_afresh(&case.engine));
    judged.is_ok_and(|judgement| judgement.verdict == Verdict::Known)
}

/// An imported ledger could name any path.
fn is_in_corpus(name: &str) -> bool {
    name.split(['/', '\\']).all(|segment| !matches!(segment, "" | "..") && !segment.ends_with(':'))
}

fn only<'a>(mut candidates: impl Iterator<Item = &'a Listed>) -> Option<CaseFile> {
    candidates.next().filter(|_| candidates.next().is_none()).map(|listed| listed.file.clone())
}

fn last_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
