//! `quiver explore --from`, `--until` and `--reaches`: a search that adds no case.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use quiver_replay::compare::Change;
use quiver_replay::engine::{Capability, Session};
use quiver_replay::{Engine, Play, Project, corpus};
use quiver_search::explore::{Departure, Destination, Explorer, Finding, Way};
use serde::Serialize;

use super::report::{Exploration, FINDINGS_FOLDER};
use crate::context::{Context, NamedPlay};
use crate::output::write_file;
use crate::searching::DestinationArgs;
use crate::terminal::{Length, Screen, Tone, clip, plural, shell_word, show_changes, warn};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Searching from one position")]
pub struct SeekArgs {
    /// Search only from this case, play or save, and add no cases
    #[arg(long, value_name = "CASE|FILE", conflicts_with_all = super::GAP_FLAGS)]
    from: Option<String>,
    #[command(flatten)]
    destination: DestinationArgs,
    /// Write the play that was found
    #[arg(long, value_name = "FILE", requires = "destination")]
    out: Option<PathBuf>,
    /// Write the engine's own save of the position that was found
    #[arg(long, value_name = "FILE", requires = "destination")]
    save: Option<PathBuf>,
}

/// The engine, and the play to search from with its name.
pub struct Start {
    pub engine: Arc<Engine>,
    play: Option<(Play, String)>,
}

impl SeekArgs {
    pub fn is_asked_for(&self) -> bool {
        self.from.is_some()
            || self.destination.until.is_some()
            || self.destination.reaches.is_some()
    }

    pub fn start(&self, context: &Context, project: &Project) -> Result<Start> {
        let Some(from) = &self.from else {
            ensure!(
                self.destination.reaches.is_none(),
                "--reaches needs the earlier save too. Give it with --from"
            );
            return Ok(Start { engine: context.engine_for(project, None)?, play: None });
        };
        let NamedPlay { name, engine, play, .. } = NamedPlay::open(context, project, from)?;
        Ok(Start { engine, play: Some((play, name)) })
    }

    pub fn run(
        &self,
        project: &Project,
        Start { engine, play }: &Start,
        explorer: &Explorer,
        dry_run: bool,
        report: &mut Exploration,
    ) -> Result<Vec<Finding>> {
        self.refuse_to_overwrite(project)?;
        let DestinationArgs { until, toward, reaches } = &self.destination;
        let mut session = Session::new(engine);
        if self.save.is_some() && !session.hello()?.can(Capability::Save) {
            bail!("the engine {} cannot save. Ask for the play, with --out", engine.name);
        }
        let destination = match (until, reaches) {
            (Some(condition), _) => Some(Destination::matching(condition).toward(toward.clone())),
            (_, Some(path)) => {
                Some(Destination::end_of(&mut session, &read(path)?, &path.to_string_lossy())?)
            }
            _ => None,
        };
        let departure =
            play.as_ref().map_or(Departure::Setups, |(play, name)| Departure::Play(play, name));
        let sought = explorer.seek(engine, departure, destination.as_ref())?;
        sought.warnings.iter().for_each(warn);
        report.count(engine, sought.progress, sought.was_interrupted);
        if destination.is_some() {
            let mut trip = Trip::of(sought.way.as_ref(), sought.warnings);
            if let Some(Way { play, .. }) = sought.way.as_ref().filter(|_| !dry_run) {
                let out = match &self.out {
                    Some(out) => out.clone(),
                    None => project
                        .scratch_folder(FINDINGS_FOLDER)?
                        .join(format!("{}-way.jsonl", engine.name)),
                };
                write_file(&out, play.to_text())?;
                trip.file = Some(project.relative(&out));
                if let Some(path) = &self.save {
                    write_file(path, session.save_at(play, play.steps.len())?)?;
                    trip.save = Some(project.relative(path));
                }
            }
            report.trip = Some(trip);
        }
        Ok(sought.findings)
    }

    fn refuse_to_overwrite(&self, project: &Project) -> Result<()> {
        let inputs = self.from.iter().map(Path::new).chain(self.destination.reaches.as_deref());
        let inputs: Vec<_> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
        for out in self.out.iter().chain(&self.save) {
            let is_input = out.canonicalize().is_ok_and(|out| inputs.contains(&out));
            if is_input || corpus::case_at(project, out).is_some() {
                bail!("writing {} would lose what is there. Name a new file", out.display());
            }
        }
        ensure!(
            self.out.is_none() || self.out != self.save,
            "--out and --save name the same file. Give each its own"
        );
        Ok(())
    }
}

fn read(path: &Path) -> Result<Play> {
    let read = Play::read_file(path)?;
    read.warning.iter().for_each(warn);
    Ok(read.play)
}

/// What came of a search for a destination.
#[derive(Serialize)]
pub struct Trip {
    pub reached: bool,
    /// The length of the play that was found.
    decisions: Option<usize>,
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    save: Option<String>,
    /// From where it ends to the later save.
    differences: Vec<Change>,
    warnings: Vec<String>,
    #[serde(skip)]
    steps: Vec<String>,
}

impl Trip {
    fn of(way: Option<&Way>, warnings: Vec<String>) -> Self {
        let steps = way.iter().flat_map(|way| &way.play.steps);
        let differences = way.iter().flat_map(|way| &way.differences);
        Self {
            reached: way.is_some_and(|way| way.arrives),
            decisions: way.map(|way| way.play.steps.len()),
            file: None,
            save: None,
            differences: differences.cloned().collect(),
            warnings,
            steps: steps.map(|step| step.action.to_json().to_string()).collect(),
        }
    }

    /// `figures` tell of the search.
    pub fn show(&self, screen: &mut Screen, findings: usize, figures: &str) {
        self.show_way(screen);
        let (tone, verdict) = match (self.reached, findings) {
            (true, 0) => (Tone::Good, "✓ reached: ".into()),
            (true, _) => (Tone::Bad, format!("✗ reached, with {}: ", plural(findings, "finding"))),
            (false, _) => (Tone::Bad, "✗ not reached: ".into()),
        };
        screen.spans(&[(tone, &verdict), (Tone::Plain, &figures)]);
    }

    fn show_way(&self, screen: &mut Screen) {
        const LAST_SHOWN: usize = 20;
        const LONGEST: usize = 120;
        let Some(decisions) = self.decisions else {
            return screen.line("No step matched. More --seconds, or a --toward, may find one.");
        };
        let heading = match (self.reached, decisions) {
            (true, 0) => "It is there already, before any decision.".into(),
            (true, _) => format!("There in {}:", plural(decisions, "decision")),
            (false, _) => {
                format!("The nearest that it came, in {}:", plural(decisions, "decision"))
            }
        };
        screen.toned(Tone::Strong, heading);
        for (at, step) in self.steps.iter().enumerate().skip(decisions.saturating_sub(LAST_SHOWN)) {
            screen.line(format_args!("  {:>3}  {}", at + 1, clip(step, LONGEST)));
        }
        if !self.differences.is_empty() {
            screen.toned(Tone::Strong, "From there to the later save:");
            show_changes(screen, &self.differences, 0, Length::Brief);
        }
        if let Some(file) = &self.file {
            screen.line(format_args!("To step through it: quiver try {}", shell_word(file)));
        }
        if let Some(save) = &self.save {
            screen.line(format_args!("The engine's save of that position is {save}."));
        }
    }
}
