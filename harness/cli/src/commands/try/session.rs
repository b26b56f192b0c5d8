//! Carries out the lines of `try`.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use quiver_replay::corpus::{Case, CaseFile};
use quiver_replay::engine::{Picture, Stop};
use quiver_replay::json::Object;
use quiver_replay::play::{Assertion, Demand, Origin, Step};
use quiver_replay::walkthrough::{OnRefusal, Walkthrough};
use quiver_replay::{Json, Play, Project, files, limits};
use quiver_tracker::BugId;
use quiver_triage::{Keeper, Kept};

use super::line::{HELP, Typed};
use super::view;
use crate::output::{check_export, write_file};
use crate::terminal::{Length, Screen, Tone, plural, show_kept};

const SCRATCH: &str = "try";

pub struct TrySession<'a> {
    pub project: &'a Project,
    /// The case or file that was opened, as it was typed.
    pub source: Option<&'a str>,
    pub screen: Screen,
    pub game: Walkthrough,
    /// The case that `keep` replaces.
    pub origin: Option<Case>,
    pub bug: Option<BugId>,
    /// The play as it was opened, or last kept.
    pub stored: Play,
    pub kept: Vec<Kept>,
}

impl TrySession<'_> {
    pub fn obey(&mut self, line: Typed) -> Result<()> {
        let (screen, game) = (&mut self.screen, &mut self.game);
        match line {
            Typed::Blank | Typed::Comment | Typed::Quit => {}
            Typed::Help => screen.block("", HELP),
            Typed::Where => view::position(screen, game),
            Typed::Legal(wanted) => view::legal(screen, game, &wanted),
            Typed::State(pointer) => view::state(screen, game, &pointer)?,
            Typed::Changes => view::changes(screen, game, Length::Full),
            Typed::Play => view::play(screen, game),
            Typed::Picture => self.picture()?,
            Typed::Next(count) => self.go_to(self.game.step().saturating_add(count))?,
            Typed::Back(count) => {
                let step = game.step().checked_sub(count).context("that is before the start")?;
                self.go_to(step)?;
            }
            Typed::Step(step) => self.go_to(step)?,
            Typed::End => self.go_to(self.game.last_step())?,
            Typed::Phase(phase) => {
                game.go_to_phase(&phase)?;
                view::position(screen, game);
            }
            Typed::Decide(choice) => {
                let decision = choice.resolve(game.now().legal())?;
                self.decide(Step::decision(decision), OnRefusal::Reject)?;
            }
            Typed::Force(choice) => {
                let decision = choice.resolve(game.now().legal())?;
                self.decide(Step::decision(decision), OnRefusal::Keep)?;
            }
            Typed::Insert(choice) => {
                game.insert(Step::decision(choice.resolve(game.now().legal())?))?;
                view::position(screen, game);
                view::rest(screen, game);
            }
            Typed::Drop(count) => {
                view::dropped(screen, &game.drop_next(count)?, "step");
                view::position(screen, game);
                view::rest(screen, game);
            }
            Typed::Cut => view::dropped(screen, &game.cut(), "later step"),
            Typed::Expect { pointer, value } => self.expect(&pointer, value)?,
            Typed::Refuse { choice, because } => {
                let decision = choice.resolve(game.now().legal())?;
                self.assert(Assertion::new(Demand::Refuse { decision, because }))?;
            }
            Typed::Remove => {
                let removed = std::mem::take(game.play.assertions_at_mut(game.step()));
                ensure!(!removed.is_empty(), "step {} has no expect or refuse line", game.step());
                screen.line(format_args!("Removed {}.", plural(removed.len(), "line")));
            }
            Typed::Header(text) => self.begin(&text)?,
            Typed::OfPlay(line) => self.follow(&line)?,
            Typed::Keep(name) => self.keep(name.as_deref())?,
            Typed::Export(path) => {
                check_export(self.source, Path::new(&path))?;
                write_file(Path::new(&path), game.save()?)?;
                screen
                    .line(format_args!("The game's own save of step {} is in {path}", game.step()));
            }
        }
        Ok(())
    }

    pub fn has_unkept_changes(&self) -> bool {
        self.game.play != self.stored
    }

    /// Saves what is not kept, under a name that no other play has, and gives the file's path.
    pub fn write_draft(&self) -> Result<String> {
        let text = self.game.play.to_text();
        let (folder, digest) = (self.project.scratch_folder(SCRATCH)?, self.game.play.digest());
        let mut paths = (1..).map(|number| folder.join(format!("{}-{number}.jsonl", &digest[..8])));
        let is_free = |path: &Path| std::fs::read(path).map_or(true, |old| old == text.as_bytes());
        let path = paths.find(|path| is_free(path)).expect("the numbers do not end");
        write_file(&path, text)?;
        Ok(self.project.relative(&path))
    }

    fn go_to(&mut self, step: usize) -> Result<()> {
        self.game.go_to(step)?;
        view::position(&mut self.screen, &self.game);
        Ok(())
    }

    fn decide(&mut self, step: Step, on_refusal: OnRefusal) -> Result<()> {
        view::dropped(&mut self.screen, &self.game.decide(step, on_refusal)?, "later step");
        view::position(&mut self.screen, &self.game);
        Ok(())
    }

    /// A value may be expected where there is none yet, but not within a part that is missing: that
    /// is a slip of the pen, and would fail for ever.
    fn expect(&mut self, pointer: &str, value: Option<Json>) -> Result<()> {
        let parent = pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
        let value = match value {
            Some(value) => view::value_at(&self.game, parent).map(|_| value)?,
            None => view::value_at(&self.game, pointer)?,
        };
        self.assert(Assertion::new(Demand::Expect([(pointer, value)].into_iter().collect())))
    }

    fn assert(&mut self, assertion: Assertion) -> Result<()> {
        match &assertion.demand {
            Demand::Expect(_) | Demand::Assert(_) => {
                view::assertion(&mut self.screen, &self.game, &assertion)
            }
            Demand::Refuse { .. } | Demand::RefuseUndo { .. } => {
                let (action, because) = assertion.refusal().expect("it is a refusal");
                let (tone, mark, answer) = match self.game.probe(&Step::new(action))? {
                    Err(Stop::Refused(why)) if why.contains(because) => {
                        (Tone::Good, '✓', format!("refused: {why}"))
                    }
                    Err(stop) => (Tone::Bad, '✗', stop.to_string()),
                    Ok(_) => (Tone::Bad, '✗', "it is allowed".into()),
                };
                self.screen.toned(tone, format_args!("  {mark} {}", assertion.to_line()));
                self.screen.block("    ", &answer);
            }
        }
        self.game.assert(assertion);
        Ok(())
    }

    /// Reads a play file's line with the reader of play files, so that the two cannot disagree.
    fn follow(&mut self, line: &Object) -> Result<()> {
        let mut read = Play::new(self.game.play.start.clone());
        read.push_line(line).or_else(|problem| bail!("the line {problem}"))?;
        read.assertions.into_iter().try_for_each(|assertion| self.assert(assertion))?;
        read.steps.into_iter().try_for_each(|step| self.decide(step, OnRefusal::Reject))
    }

    fn begin(&mut self, header: &str) -> Result<()> {
        ensure!(
            self.origin.is_none() && !self.has_unkept_changes(),
            "a header begins a new play. Give it first, to `quiver try` without a case"
        );
        let read_save = |name: &str| files::read(Path::new(name), limits::FILE_BYTES);
        let read = Play::parse(Path::new("header"), header.as_bytes(), Origin::Corpus, &read_save)?;
        self.stored = read.play.clone();
        self.game = Walkthrough::open(self.game.engine(), read.play)?;
        self.go_to(0)
    }

    fn picture(&mut self) -> Result<()> {
        match self.game.picture()? {
            Picture::Text(text) => self.screen.block("", &text),
            Picture::Svg(svg) => {
                let path = self.project.scratch_folder(SCRATCH)?.join("picture.svg");
                write_file(&path, svg)?;
                self.screen
                    .line(format_args!("The picture is in {}", self.project.relative(&path)));
            }
        }
        Ok(())
    }

    /// From then on, the case that was kept is the one being worked on.
    fn keep(&mut self, name: Option<&str>) -> Result<()> {
        self.game.check_edits_fit()?;
        let (project, engine, origin) = (self.project, self.game.engine(), self.origin.as_ref());
        let stored_step = &|step| self.game.stored_step(step);
        let keeper = Keeper { project, engine, origin, stored_step, bug: self.bug };
        let kept = keeper.keep(&self.game.play, name)?;
        show_kept(&mut self.screen, &kept);
        let case = CaseFile::new(project, kept.case.clone()).load()?;
        (self.stored, self.game.play) = (case.play.clone(), case.play.clone());
        self.game.take_as_stored();
        self.origin = Some(case);
        self.kept.retain(|earlier| earlier.case != kept.case);
        self.kept.push(kept);
        Ok(())
    }
}
