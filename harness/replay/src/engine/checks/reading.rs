//! Which paths of its checks one play has shown.

use std::sync::Arc;

use super::Unchecked;
use crate::condition::{Moment, Path, Requirement};
use crate::failure::{Failure, Place, Verdict};
use crate::observation::BrokenInvariant;
use crate::{Engine, Json, Play};

/// A path that a check reads.
#[derive(Debug, Clone)]
pub(super) struct Wanted {
    pub reader: Reader,
    pub path: Path,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Reader {
    Invariant(String),
    /// With the pattern as it is written.
    Private(String),
    /// An `assert` line, with its step.
    Line(usize, String),
}

impl Wanted {
    /// What `quiver.toml` reads, except what it allows to be absent.
    pub fn by_settings(engine: &Engine) -> impl Iterator<Item = Self> {
        let invariants = engine
            .declared
            .invariants
            .iter()
            .flat_map(|(name, invariant)| Self::by(Reader::Invariant(name.clone()), invariant));
        let private = (engine.private.paths())
            .map(|(written, path)| Self { reader: Reader::Private(written), path: Path(path) });
        invariants.chain(private).filter(|wanted| !wanted.is_allowed(engine))
    }

    fn by_lines(play: &Play) -> impl Iterator<Item = Self> {
        (0..=play.steps.len()).flat_map(|step| {
            let lines = play.assertions_at(step).iter().filter_map(|it| it.requirement());
            lines.flat_map(move |line| Self::by(Reader::Line(step, line.to_string()), line))
        })
    }

    fn by(reader: Reader, requirement: &Requirement) -> impl Iterator<Item = Self> + use<> {
        let paths = requirement.condition().paths().into_iter();
        paths.map(move |path| Self { reader: reader.clone(), path })
    }

    fn name(&self) -> String {
        match &self.reader {
            Reader::Invariant(name) | Reader::Private(name) => name.clone(),
            Reader::Line(..) => self.path.to_string(),
        }
    }

    fn is_allowed(&self, engine: &Engine) -> bool {
        [self.name(), self.path.to_string()].iter().any(|name| engine.allow.contains(name))
    }

    /// The same in every shard of a run.
    pub fn key(&self, engine: &Engine) -> String {
        format!("{} {} {}", engine.name, self.name(), self.path)
    }

    /// `samples` are moments that lack the path, and may have one like it.
    pub fn unchecked(&self, engine: &Engine, among: &str, samples: &[&Json]) -> Unchecked {
        let path = &self.path;
        let subject = match &self.reader {
            Reader::Invariant(name) => format!("the invariant {name} reads {path}, which"),
            Reader::Private(written) => format!("the private path {written} names what"),
            Reader::Line(_, line) => format!("the assert line `{line}` reads {path}, which"),
        };
        let advice = path.advice(samples, &engine.rules);
        let message = format!("{subject} no observation {among} has{advice}");
        Unchecked { engine: engine.name.clone(), name: self.name(), message }
    }
}

/// What is still to be seen in one play.
#[derive(Debug, Clone)]
pub struct Reading {
    engine: Arc<Engine>,
    unread: Vec<Wanted>,
    /// The last moment that left something unread.
    sample: Option<Json>,
}

impl Reading {
    pub(crate) fn of(engine: &Arc<Engine>, play: &Play) -> Self {
        // Once any play has shown a private path, hashes may spare the others from being parsed.
        let is_open = |it: &Wanted| {
            !matches!(it.reader, Reader::Private(_)) || !engine.notebook.has_read(&it.key(engine))
        };
        let lines = Wanted::by_lines(play).filter(|wanted| !wanted.is_allowed(engine));
        let unread = Wanted::by_settings(engine).filter(is_open).chain(lines).collect();
        Self { engine: engine.clone(), unread, sample: None }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.unread.is_empty()
    }

    pub(crate) fn see(&mut self, moment: &Moment) {
        let engine = &self.engine;
        for read in self.unread.extract_if(.., |it| it.path.is_in(moment.json(), &engine.rules)) {
            if !matches!(read.reader, Reader::Line(..)) {
                engine.notebook.note_read(read.key(engine));
            }
        }
        self.sample = (!self.is_done()).then(|| moment.json().clone());
    }

    /// Ends the play. The first `assert` line that read nothing in all of it fails.
    pub(crate) fn finish(&self) -> Option<Failure> {
        let sample = self.sample.as_ref()?;
        let phase = sample.get("phase").and_then(Json::as_str);
        self.engine.notebook.note_sample(phase.unwrap_or_default(), sample);
        self.unread.iter().find_map(|wanted| {
            let Reader::Line(step, _) = wanted.reader else { return None };
            let unchecked = wanted.unchecked(&self.engine, "of this play", &[sample]);
            let place = Place { step, ..Place::start(phase) };
            let mut failure = Failure::new(Verdict::Invalid, place, &unchecked.to_string());
            (failure.signature.phase, failure.signature.messages) = (None, [unchecked.name].into());
            Some(failure)
        })
    }

    /// Why this play, in which the invariant held, does not show that it holds now. The invariant
    /// is given as [`BrokenInvariant`] displays it, and may have been renamed since.
    pub fn doubt_about(&self, invariant: &str) -> Option<String> {
        let engine = &self.engine;
        let mut declared = engine.declared.invariants.iter();
        let Some((name, demand)) = declared.find(|(_, it)| BrokenInvariant::is(invariant, it))
        else {
            return Some(format!("quiver.toml no longer has the invariant {invariant}"));
        };
        if demand.condition().has_run_away() {
            return Some(format!("the invariant {name} cannot be evaluated"));
        }
        let unread = self.unread.iter().find(|it| it.reader == Reader::Invariant(name.clone()))?;
        Some(unread.unchecked(engine, "of this play", &Vec::from_iter(&self.sample)).message)
    }
}
