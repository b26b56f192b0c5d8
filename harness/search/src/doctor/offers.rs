//! Each thing that an engine says it can do, tried on the sample. Where an audit covers it, that is
//! the audit itself.

use quiver_replay::engine::{Answer, Capability, Picture, Session};
use quiver_replay::play::Step;
use quiver_replay::{Json, Result};

use super::{Opinion, Sample, Status};
use crate::audit::{Auditor, Check};

pub(super) const OFFERS: [Capability; 7] = [
    Capability::Save,
    Capability::Undo,
    Capability::Suggest,
    Capability::Rolls,
    Capability::Picture,
    Capability::Mirror,
    Capability::Seats,
];

pub(super) fn examine(
    sample: &Sample,
    auditor: &mut Auditor,
    offer: Capability,
) -> Result<Opinion> {
    if !sample.can(offer) {
        return Ok(Opinion::new(Status::NotOffered, "not offered"));
    }
    let mut audit = |check, passed, remedy| audit(sample, auditor, check, passed, remedy);
    let tried = match offer {
        Capability::Save => {
            let remedy = "Put all of the game into the save, and let loading add nothing. If saves hold no dice generator, offer `reseed`.";
            let passed = match sample.can(Capability::Reseed) && !sample.can(Capability::Rolls) {
                true => {
                    "a save loads as the same position; to compare the play after it, offer `rolls`"
                }
                false => "a save plays on alike in another process",
            };
            return audit(Check::Reload, passed, remedy);
        }
        Capability::Undo => {
            let remedy = "Restore everything that the decision changed.";
            return audit(Check::Undo, "a decision can be taken back", remedy);
        }
        Capability::Mirror => {
            let remedy = "Mend the rule that favours one side, or refuse to mirror this setup.";
            return audit(Check::Mirror, "the game is the same with the sides swapped", remedy);
        }
        Capability::Seats => return seats(sample, auditor),
        Capability::Rolls => {
            let remedy = "Draw each face evenly, from 1 to `sides`.";
            match audit(Check::Dice, "", remedy)? {
                failed if failed.status == Status::Failed => return Ok(failed),
                _ => rolls(sample, auditor.session()),
            }
        }
        Capability::Suggest => suggest(sample, auditor.session()),
        _ => picture(sample, auditor.session()),
    };
    let remedy = format!("Mend it, or take `{}` out of `can`.", offer.name());
    tried.or_else(|stop| Opinion::of_stop(stop, &remedy))
}

/// Puts the sample through an audit, which passes only if it compared something.
pub(super) fn audit(
    sample: &Sample,
    auditor: &mut Auditor,
    check: Check,
    passed: &str,
    remedy: &str,
) -> Result<Opinion> {
    if sample.engine.skip_audits.contains(&check) {
        return Ok(Opinion::unchecked(format!("skip_audits has {check}")));
    }
    let audited = auditor.audit(check, &sample.play)?;
    Ok(match &audited.failure {
        Some(failure) => Opinion::of_failure(failure, remedy),
        None if audited.compared == 0 && audited.refused > 0 => {
            Opinion::unchecked("the engine refused it throughout this game")
        }
        None if audited.compared == 0 => sample.if_played(Opinion::unchecked("nothing to compare")),
        None if audited.refused > 0 => sample
            .if_played(Opinion::passed(format!("{passed}, where the engine did not refuse it"))),
        None => sample.if_played(Opinion::passed(passed)),
    })
}

fn seats(sample: &Sample, auditor: &mut Auditor) -> Result<Opinion> {
    if sample.observations.iter().all(|observation| observation.to_act().is_empty()) {
        let remedy = "Name the players there: they are the seats.";
        return Ok(Opinion::failed("no observation has `to_act`", remedy));
    }
    let remedy = "A seat may differ only in what it may not know. List those paths as `private` in quiver.toml.";
    let agreed = audit(sample, auditor, Check::Lockstep, "each seat plays the same game", remedy)?;
    if agreed.status == Status::Failed || sample.engine.private.is_empty() {
        return Ok(agreed);
    }
    let remedy = "Leave the secret out of what other seats report.";
    let kept = audit(sample, auditor, Check::Secrecy, "", remedy)?;
    Ok(if kept.status == Status::Failed { kept } else { agreed })
}

fn suggest(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    let start = sample.go_to(session, 0)?;
    let (first, second) = (session.suggest(1)?, session.suggest(1)?);
    if first != second {
        return Ok(Opinion::warning(
            "one seed gave two different suggestions",
            "Take the bot's chance from the seed, so that `record` and `explore` repeat.",
        ));
    }
    let Some(decision) = first else { return Ok(Opinion::unchecked("the bot suggested nothing")) };
    if start.legal().is_some_and(|legal| !legal.contains(&decision)) {
        return Ok(Opinion::failed(
            format!("the suggestion {decision} is not in `legal`"),
            "Give both in the same form.",
        ));
    }
    let after = sample.play.steps.first().map(|step| session.step(step)).transpose()?;
    let changes = after.map(|after| {
        sample.engine.rules.compare(&sample.observations[1].compared, &after.compared).changes
    });
    Ok(match changes.unwrap_or_default().first() {
        Some(change) => Opinion::failed(
            format!("asking the bot changed the game: {change}"),
            "Let it think on a copy, with a generator of its own.",
        ),
        None => sample.if_played(Opinion::passed("the bot answers and changes nothing")),
    })
}

fn rolls(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    let first_die = |step: usize| {
        let first = sample.observations[step].rolls().first();
        first.filter(|die| die.get("sides") != Some(&Json::Int(1)))
    };
    let Some((step, die)) =
        (1..sample.observations.len()).find_map(|step| Some((step, first_die(step)?)))
    else {
        return Ok(Opinion::unchecked("no die was rolled in this game"));
    };
    let other_face = Json::Int(if die.get("value") == Some(&Json::Int(1)) { 2 } else { 1 });
    sample.go_to(session, step - 1)?;
    let supplied = Step {
        rolls: [other_face.clone()].into_iter().collect(),
        ..sample.play.steps[step - 1].clone()
    };
    Ok(match session.step(&supplied)?.roll_values().first() {
        Some(face) if *face == other_face => Opinion::passed("a stored roll is used"),
        _ => Opinion::failed(
            format!("the roll supplied at step {step} was not used"),
            "Draw as usual, then put the next value of `rolls` in its place, and report that.",
        ),
    })
}

fn picture(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    sample.go_to(session, sample.play.steps.len().div_ceil(2))?;
    Ok(match session.picture()? {
        Picture::Svg(svg) if !svg.contains("<svg") => Opinion::failed(
            "`svg` holds no <svg> element",
            "Give a whole SVG document, or use `text`.",
        ),
        Picture::Svg(svg) => Opinion::passed(format!("SVG of {} bytes", svg.len())),
        Picture::Text(text) => Opinion::passed(format!("text of {} lines", text.lines().count())),
    })
}
