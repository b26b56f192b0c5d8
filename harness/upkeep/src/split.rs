//! Turns a long case into a chain of short ones, each of which starts from a save.

use quiver_replay::corpus::{self, Case};
use quiver_replay::engine::{Capability, Pace, Session, Stop};
use quiver_replay::expected::{Expected, Writer};
use quiver_replay::judge::Criteria;
use quiver_replay::play::{Play, Start};
use quiver_replay::{Project, Result};

/// One case of the chain. It expects what the long case did at the same steps.
#[derive(Debug)]
pub struct Part {
    /// The step of the long case at which it starts.
    pub first: usize,
    pub play: Play,
    pub expected: Expected,
}

#[derive(Debug)]
pub enum Split {
    Parts(Vec<Part>),
    /// It is short already.
    Needless,
    Declined(String),
}

/// Cuts at the first change of phase after every `steps` decisions, wherever a save plays on just as
/// the game did.
pub fn split(session: &mut Session, case: &Case, steps: usize) -> Result<Split> {
    let cuts = cuts(case, steps)?;
    if cuts.is_empty() {
        return Ok(Split::Needless);
    }
    if !session.hello()?.can(Capability::Save) {
        return Ok(Split::Declined("its engine does not list `save` in `can`".into()));
    }
    if let Some(failure) = Criteria::of_case(case, None)?.judge(session, Pace::Ahead)?.failure {
        let (verdict, step) = (failure.verdict(), failure.step);
        return Ok(Split::Declined(format!(
            "it must pass first: {verdict} at step {step}: {}",
            failure.message
        )));
    }
    let saves = match saves(session, &case.play, &cuts) {
        Ok(saves) => saves,
        Err(Stop::Abort(error)) => return Err(error),
        Err(stop) => return Ok(Split::Declined(format!("the engine could not save it: {stop}"))),
    };
    // From the end, so that where a save is of no use, the part before it takes its steps.
    let (mut parts, mut end) = (Vec::new(), case.play.steps.len());
    let (mut other, mut last_flaw) = (Session::new(&case.engine), String::new());
    for (first, start) in cuts.into_iter().zip(saves).rev() {
        let part = part(case, start, first, end)?;
        match Criteria::of_play(&part.play)?
            .against(&part.expected)
            .judge(&mut other, Pace::Ahead)?
            .failure
        {
            Some(failure) => last_flaw = failure.message,
            None => {
                parts.push(part);
                end = first;
            }
        }
    }
    if parts.is_empty() {
        return Ok(Split::Declined(format!(
            "no save of it plays on as the game did: {last_flaw}\nRun `quiver audit --check reload`"
        )));
    }
    let play = case.play.up_to(end);
    parts.push(Part { first: 0, expected: case.expected.carried_over_to(&play)?, play });
    parts.reverse();
    Ok(Split::Parts(parts))
}

/// Files the later parts, and only then shortens the case to the first, so that no kill loses a
/// step. Gives the name of each.
pub fn write(project: &Project, case: &Case, parts: &[Part]) -> Result<Vec<String>> {
    let mut names = vec![case.file.name.clone()];
    for Part { first, play, expected } in &parts[1..] {
        const LONGEST_STEM: usize = 36;
        let stem = case.file.name.rsplit('/').next().unwrap_or_default();
        let stem = format!("{}-from-{first:04}", &stem[..stem.floor_char_boundary(LONGEST_STEM)]);
        names.push(
            corpus::create(project, &case.engine, expected.start_phase(), &stem, play, expected)?
                .name,
        );
    }
    corpus::replace(project, &case.file, &case.play, &parts[0].play, &parts[0].expected)?;
    Ok(names)
}

/// A game with only one phase is cut anywhere.
fn cuts(case: &Case, steps: usize) -> Result<Vec<usize>> {
    let has_phases = case.expected.phases().len() > 1;
    let (mut cursor, mut cuts, mut phase) = (case.expected.cursor(), Vec::new(), None);
    for step in 0..case.expected.steps().saturating_sub(1) {
        let before = std::mem::replace(&mut phase, cursor.seek(step)?.get("phase").cloned());
        if step >= cuts.last().unwrap_or(&0) + steps && (before != phase || !has_phases) {
            cuts.push(step);
        }
    }
    Ok(cuts)
}

fn saves(session: &mut Session, play: &Play, cuts: &[usize]) -> Result<Vec<Start>, Stop> {
    session.start(&play.start)?;
    let mut played = 0;
    let each = cuts.iter().map(|&cut| {
        play.steps[std::mem::replace(&mut played, cut)..cut]
            .iter()
            .try_for_each(|step| session.step(step).map(drop))?;
        session.save().map(Start::Save)
    });
    each.collect()
}

fn part(case: &Case, start: Start, first: usize, end: usize) -> Result<Part> {
    let steps = case.play.steps[first..end].to_vec();
    let play = Play { start, notes: case.play.notes.clone(), assertions: Vec::new(), steps };
    let mut writer = Writer::new(&case.engine.rules);
    writer.push(&case.expected.cursor().observation(first)?.without_rolls(), None);
    writer.copy(&case.expected, first + 1..end + 1, &case.engine.rules)?;
    Ok(Part { first, expected: writer.finish(&play), play })
}
