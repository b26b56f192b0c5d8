//! Turns a long case into a chain of short ones, each of which starts from a save.

use std::ops::Range;

use quiver_replay::bugs::Bugs;
use quiver_replay::corpus::Case;
use quiver_replay::cursor::{Cursor, Lost, Position};
use quiver_replay::engine::{Capability, Pace, Session, Stop};
use quiver_replay::expected::{self, Writer};
use quiver_replay::judge::Criteria;
use quiver_replay::play::{Play, Start};
use quiver_replay::rewrite::{Basis, NewCase, Part, Proposal};
use quiver_replay::{Problem, Remedy, Result};

/// A step at which a part may begin.
struct Cut<'a> {
    step: usize,
    /// The expectations, read up to that step, so that no part reads them from the start again.
    expected: expected::Cursor<'a>,
}

/// Cuts at the first change of phase after every `length` decisions, wherever a save plays on just
/// as the game did. It comes with the steps of the long case that each part covers.
pub fn split(
    session: &mut Session,
    case: &Case,
    bugs: &Bugs,
    length: usize,
) -> Result<Proposal<Vec<Range<usize>>>> {
    let declined = |why: String| Ok(Proposal::Declined(Problem::new(why)));
    if let Some(link) = bugs.of(&case.file.name).first().filter(|_| case.play.steps.len() > length)
    {
        return declined(format!(
            "it is a case of the bug {}, and must stay whole to show it",
            link.bug
        ));
    }
    let cuts = cuts(case, length)?;
    if cuts.is_empty() {
        return Ok(Proposal::Unchanged);
    }
    if !session.hello()?.can(Capability::Save) {
        return declined("its engine does not list `save` in `can`".into());
    }
    if let Some(failure) = Criteria::of_case(case, None)?.judge(session, Pace::Ahead)?.failure {
        let (verdict, step) = (failure.verdict(), failure.step);
        return declined(format!(
            "it must pass first: {verdict} at step {step}: {}",
            failure.message
        ));
    }
    let saves = match saves(session, &case.play, &cuts) {
        Ok(saves) => saves,
        Err(Lost::Stopped(Stop::Abort(error))) => return Err(error),
        Err(lost) => return declined(format!("the engine could not save it: {lost}")),
    };
    // From the end, so that where a save is of no use, the part before it takes its steps.
    let (mut parts, mut ranges, mut other) = (Vec::new(), Vec::new(), Session::new(&case.engine));
    let (mut end, mut next_cut) = (case.play.steps.len(), case.play.steps.len());
    let mut last_flaw = "the engine gave none".to_owned();
    for (cut, save) in cuts.iter().zip(saves).rev() {
        let shortest = std::mem::replace(&mut next_cut, cut.step);
        let Some(save) = save else { continue };
        // The short way is tried first, so that a run of bad saves costs no more than good ones.
        let mut tried = try_part(&mut other, case, cut, &save, shortest)?;
        if tried.is_ok() && shortest < end {
            tried = try_part(&mut other, case, cut, &save, end)?;
        }
        match tried {
            Ok(part) => {
                parts.push(part);
                ranges.push(cut.step..std::mem::replace(&mut end, cut.step));
            }
            Err(flaw) => last_flaw = flaw,
        }
    }
    if parts.is_empty() {
        let problem = Problem::new(format!("no save of it plays on as the game did: {last_flaw}"));
        let audit = Remedy::Audit { case: None, check: Some("reload".into()) };
        return Ok(Proposal::Declined(problem.remedy(audit)));
    }
    ranges.push(0..end);
    parts.reverse();
    ranges.reverse();
    let play = case.play.up_to(end);
    let expected = case.expected.carried_over_to(&play)?;
    Ok(NewCase { parts, ..NewCase::new(play, expected, Basis::Played) }.proposed(ranges))
}

/// A game with only one phase is cut anywhere.
fn cuts(case: &Case, length: usize) -> Result<Vec<Cut<'_>>> {
    let has_phases = case.expected.phases().len() > 1;
    let (mut expected, mut cuts, mut phase) = (case.expected.cursor(), Vec::<Cut>::new(), None);
    for step in 0..case.expected.steps().saturating_sub(1) {
        let before = std::mem::replace(&mut phase, expected.seek(step)?.get("phase").cloned());
        if step >= cuts.last().map_or(0, |cut| cut.step) + length
            && (before != phase || !has_phases)
        {
            cuts.push(Cut { step, expected: expected.clone() });
        }
    }
    Ok(cuts)
}

/// There is none for a cut at which the game cannot be saved.
fn saves(session: &mut Session, play: &Play, cuts: &[Cut]) -> Result<Vec<Option<Start>>, Lost> {
    let (mut cursor, mut engine_at) = (Cursor::default(), None);
    let each = cuts.iter().map(|cut| {
        let steps = &play.steps[..cut.step];
        let here = Position {
            engine_at: engine_at.replace(cut.step),
            ..Position::after(&play.start, &steps)
        };
        cursor.go_to(session, &here)?;
        Ok(cursor.save(session, &here)?.map(|save| save.start))
    });
    each.collect()
}

/// The part from a cut to `end`, which expects what the long case did at the same steps, or how it
/// fails.
fn try_part(
    session: &mut Session,
    case: &Case,
    cut: &Cut,
    save: &Start,
    end: usize,
) -> Result<Result<Part, String>> {
    const LONGEST_STEM: usize = 36;
    let steps = case.play.steps[cut.step..end].to_vec();
    let play = Play { notes: case.play.notes.clone(), steps, ..Play::new(save.clone()) };
    let (mut old, mut writer) = (cut.expected.clone(), Writer::new(&case.engine.rules));
    let keeps_hashes = case.expected.hashes_hold_under(&case.engine.rules);
    writer.push(&old.observation(cut.step)?.without_rolls(), None);
    for step in cut.step + 1..=end {
        writer.push(old.seek(step)?, case.expected.hash(step).filter(|_| keeps_hashes));
    }
    let expected = writer.finish(&play);
    let failure = Criteria::of_play(&play)?.against(&expected).judge(session, Pace::Ahead)?.failure;
    let stem = case.file.name.rsplit('/').next().unwrap_or_default();
    let stem = format!("{}-from-{:04}", &stem[..stem.floor_char_boundary(LONGEST_STEM)], cut.step);
    Ok(failure.map_or(Ok(Part { stem, play, expected }), |failure| Err(failure.message)))
}
