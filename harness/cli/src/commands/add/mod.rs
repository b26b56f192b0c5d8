//! `quiver add`

mod source;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use quiver_replay::Project;
use quiver_replay::corpus::{self, Originals, OutsideFile};
use quiver_search::step_kinds::StepKinds;
use quiver_triage::Known;

use self::source::{Reader, Source};
use crate::additions::Additions;
use crate::context::{Context, JobsArg};
use crate::output::Exit;
use crate::rewriting;
use crate::terminal::{BugsCase, Progress, warn};

/// Saves that are played on from side by side. Each round knows the kinds of step of those before
/// it, so the plays do not depend on the number of jobs.
const ROUND: usize = 16;

/// Make cases of saves, folders of saves, or play files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quiver add saves
  quiver add --play 30 turn12.sav
  quiver add --replace saved-games/skirmish/combat/ambush.jsonl")]
pub struct Args {
    #[arg(value_name = "FILE_OR_FOLDER", required = true)]
    files: Vec<PathBuf>,
    /// Play on for this many decisions; 0 only loads [default: 100 from each save in a folder, or
    /// 10 for a batch game; 0 for a file]
    #[arg(long, value_name = "N")]
    play: Option<usize>,
    /// Record cases again, from their edited plays or from newer copies of the files that they
    /// were made of, taking whatever the engine now does as right
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let originals = Originals::list(&project)?;
        let reader = Reader { context, project: &project, originals: &originals, args: &self };
        let sources = self.sources(&project, &reader)?;
        let replaces = sources.iter().any(|source| source.in_place.is_some());
        let known = if replaces { Known::read(&project)? } else { Known::default() };
        let rewrite = rewriting::begin(&project, &known, false);

        let mut kinds = kinds_in_corpus(&project, &sources)?;
        let round = if kinds.is_empty() { sources.len().max(1) } else { ROUND };
        let (progress, mut attempts) = (Progress::new("recording", sources.len()), Vec::new());
        for sources in sources.chunks(round) {
            let made = self.jobs.jobs().map(sources, |sessions, source| {
                let mut kinds = kinds.get(&source.engine.name).cloned().unwrap_or_default();
                let attempt =
                    source.add(&reader, sessions.get(&source.engine), &mut kinds, &rewrite)?;
                progress.advance();
                Ok((attempt, kinds))
            })?;
            for (source, (attempt, learnt)) in sources.iter().zip(made) {
                kinds.entry(source.engine.name.clone()).and_modify(|kinds| kinds.absorb(learnt));
                attempts.push(attempt);
            }
        }
        drop(progress);
        known.commit(&project, rewrite)?;
        let additions = Additions::new(attempts, None);
        let replaced = sources.iter().filter_map(|source| source.in_place.as_ref());
        let changed = replaced.filter(|file| additions.has_added(&file.name));
        changed.flat_map(|file| BugsCase::all(&known, &file.name)).for_each(warn);
        warn_of_idle_cases(&sources, &additions);
        context.finish(&additions)
    }

    /// Reads every file once, so that a bad one stops the command before anything is written.
    fn sources(&self, project: &Project, reader: &Reader) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        for path in &self.files {
            for file in OutsideFile::all_at(project, path)? {
                sources.push(reader.source(file)?);
            }
        }
        // The save that a play starts from is no case of its own.
        let starts: HashSet<_> = sources.iter().filter_map(|it| it.save_file.clone()).collect();
        sources.retain(|it| !(it.file.is_in_folder && starts.contains(&it.file.path)));
        Ok(sources)
    }
}

/// By the names of the engines that are to be played.
fn kinds_in_corpus(project: &Project, sources: &[Source]) -> Result<BTreeMap<String, StepKinds>> {
    let mut kinds = BTreeMap::new();
    for Source { engine, .. } in
        sources.iter().filter(|it| it.decisions > 0 && it.existing.is_none())
    {
        if !kinds.contains_key(&engine.name) {
            let cases = corpus::list(project)?;
            let own = cases.iter().filter(|case| case.engine_name() == engine.name);
            kinds.insert(engine.name.clone(), StepKinds::of_cases(own)?);
        }
    }
    Ok(kinds)
}

/// A case that only loads tests little, which is no news only to someone who asked for it.
fn warn_of_idle_cases(sources: &[Source], additions: &Additions) {
    let Some(idle) = additions.only_loaded.first() else { return };
    let count = additions.only_loaded.len();
    if sources.iter().all(|source| source.engine.batch.is_some()) {
        warn(format_args!(
            "a batch game is run only for a decision, so a case with none tests nothing: {count}, such as {idle}. Give --play, list `decisions` in quiver.toml, and check `result`"
        ));
    } else if sources.iter().any(|source| source.decisions > 0) {
        warn(format_args!(
            "no decision could be made from {count} of the saves, such as {idle}, so their cases only load. Bots need `legal`, `suggest`, or `decisions` in quiver.toml"
        ));
    }
}
