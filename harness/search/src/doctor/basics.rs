//! What every adapter must get right.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Opinion, Sample, Status};
use quiver_replay::corpus::CaseFile;
use quiver_replay::engine::checks;
use quiver_replay::engine::{Capability, Hello, Session, Stop};
use quiver_replay::observation::is_within;
use quiver_replay::play::{Start, Step};
use quiver_replay::{Engine, Json, Project, Remedy, Result};

pub(super) fn hello(engine: &Engine, hello: &Hello) -> Opinion {
    if engine.batch.is_some() {
        return Opinion::new(Status::NotOffered, "a batch game needs none");
    }
    let names: Vec<_> = Capability::ALL.iter().map(|capability| capability.name()).collect();
    if let Some(unknown) = hello.can.iter().find(|word| !names.contains(&word.as_str())) {
        return Opinion::warning(
            format!("`can` lists {unknown:?}, which this quiver does not know"),
            format!("Choose from: {}.", names.join(", ")),
        );
    }
    if hello.can(Capability::Files) && !hello.can(Capability::Save) {
        return Opinion::failed("`can` lists `files` without `save`", "List both.");
    }
    if hello.name.is_empty() || hello.version.is_empty() {
        return Opinion::warning(
            "the reply lacks `name` or `version`",
            r#"Answer {"protocol":1,"name":"…","version":"…"}."#,
        );
    }
    Opinion::passed(format!("{} {}", hello.name, hello.version))
}

pub(super) fn setups(session: &mut Session, has_cases: bool) -> Result<Opinion> {
    let engine = session.engine().clone();
    for setup in &engine.setups {
        if let Err(stop) = session.start(&Start::setup(setup.clone(), 1)) {
            let names_none = engine.setups == [Json::object([])];
            if names_none && has_cases && matches!(stop, Stop::Refused(_) | Stop::Crashed(_)) {
                let message = "quiver.toml names none, and the engine does not start from {}";
                let remedy = "Cases bring their own. Add `setups` to let `record` and `explore` begin new games.";
                let opinion = Opinion::new(Status::NotOffered, message);
                return Ok(Opinion { remedy: Some(remedy.into()), ..opinion });
            }
            let remedy = match stop {
                Stop::TimedOut(_) => super::sample::TOO_LATE,
                _ => {
                    "`start` must answer each of `setups` in quiver.toml with an observation that has `state`."
                }
            };
            let opinion = Opinion::of_stop(stop, remedy)?;
            let message = format!("{setup}: {}\n{}", opinion.message, session.log());
            return Ok(Opinion { message, ..opinion });
        }
    }
    Ok(Opinion::passed(format!("{} of {0} start", engine.setups.len())))
}

pub(super) fn play(sample: &Sample) -> Opinion {
    let (first, last) =
        (&sample.observations[0], &sample.observations[sample.observations.len() - 1]);
    if first.legal().is_none() && !sample.can(Capability::Suggest) {
        return Opinion::warning(
            "the engine gives neither `legal` nor `suggest`",
            "Replay works, but `record` and `explore` need one of them, and only `legal` catches a loosened rule.",
        );
    }
    if last.result().is_none() && last.legal() == Some(&[]) {
        return Opinion::failed(
            format!(
                "at step {} nothing is legal, yet there is no `result`",
                sample.play.steps.len()
            ),
            "Report `result` once the game is over.",
        );
    }
    let is_numbered = |legal: &[Json]| {
        legal.iter().zip(0..).all(|(decision, index)| *decision == Json::Int(index))
    };
    let lists: Vec<_> =
        sample.observations.iter().filter_map(|observation| observation.legal()).collect();
    if lists.iter().all(|legal| is_numbered(legal))
        && lists
            .iter()
            .map(|legal| legal.len())
            .filter(|&count| count > 0)
            .collect::<BTreeSet<_>>()
            .len()
            > 1
    {
        return Opinion::warning(
            "the decisions look like indexes into a list",
            r#"Make each say what it means, such as {"move":"u4","to":"c2"}, so that cases outlive a change of order."#,
        );
    }
    sample.if_played(Opinion::passed(format!("{} decisions", sample.play.steps.len())))
}

pub(super) fn state(sample: &Sample) -> Opinion {
    let states: Vec<_> = sample
        .observations
        .iter()
        .map(|observation| Json::object([("state", observation.state().clone())]))
        .collect();
    let changes =
        states.iter().any(|state| !sample.engine.rules.compare(&states[0], state).is_empty());
    if states.len() > 1 && !changes {
        return Opinion::failed(
            "nothing that is compared in `state` ever changes, so no case could fail on it",
            "Put all that matters into `state`, and ignore less of it.",
        );
    }
    Opinion::passed(format!(
        "{} bytes at the start",
        sample.observations[0].state().to_string().len()
    ))
}

pub(super) fn declarations(sample: &Sample) -> Opinion {
    let Hello { phases, marks, .. } = &*sample.hello;
    let mut missing = BTreeSet::new();
    for observation in &sample.observations {
        let phase = observation.phase();
        if !phases.is_empty() && !phases.iter().any(|declared| is_within(declared, phase)) {
            missing.insert(format!("the phase {phase}"));
        }
        let undeclared =
            observation.marks.iter().filter(|mark| !marks.is_empty() && !marks.contains(mark));
        missing.extend(undeclared.map(|mark| format!("the mark {mark}")));
    }
    if phases.is_empty() && marks.is_empty() {
        return Opinion::new(Status::NotOffered, "hello lists no phases and no marks");
    }
    if missing.is_empty() {
        return Opinion::passed(format!("{} phases, {} marks", phases.len(), marks.len()));
    }
    Opinion::warning(
        format!("seen but not declared: {}", Vec::from_iter(missing).join(", ")),
        "Add them to `phases` and `marks` in the reply to hello.",
    )
}

pub(super) fn refusal(sample: &Sample, session: &mut Session) -> Result<Opinion> {
    let nonsense = Step::decision(Json::object([("no-such-decision", Json::Bool(true))]));
    match session.start(&sample.play.start).and_then(|_| session.step(&nonsense)) {
        Ok(_) => Ok(Opinion::warning(
            "a meaningless decision was accepted",
            r#"Answer {"refused":"why"} to what the rules forbid, or a tightened rule will go unseen."#,
        )),
        Err(Stop::Refused(_) | Stop::Crashed(_)) => {
            Ok(Opinion::passed("a meaningless decision is not accepted"))
        }
        Err(stop) => Opinion::of_stop(stop, "Answer every request, even a bad one."),
    }
}

pub(super) fn exit(engine: &Arc<Engine>) -> Result<Opinion> {
    let mut session = Session::new(engine);
    session.hello()?;
    Ok(match session.close() {
        true => Opinion::passed("it exits when its input closes"),
        false => Opinion::warning(
            "it did not exit within a second of its input closing",
            "End the request loop at the end of input, or the engine may outlive quiver.",
        ),
    })
}

/// Comes after the other checks, whose replies it speaks of.
pub(super) fn spelling(engine: &Engine) -> Option<Opinion> {
    let misses = checks::noticed().into_iter().filter(|miss| miss.engine == engine.name);
    let lines: Vec<_> = misses.map(|miss| miss.to_string()).collect();
    let remedy = "Until these are mended, part of the game goes unchecked.";
    (!lines.is_empty()).then(|| Opinion::failed(lines.join("\n"), remedy))
}

pub(super) fn corpus(cases: &[CaseFile]) -> Opinion {
    let mut damage = cases.iter().filter_map(|case| case.load().err());
    match damage.next() {
        Some(first) => {
            let (invalid, all) = (1 + damage.count(), cases.len());
            let message = format!("{invalid} of {all} cases are invalid\n{first}");
            Opinion {
                next: Some(Remedy::Run { case: None }),
                ..Opinion::new(Status::Failed, message)
            }
        }
        None if cases.is_empty() => Opinion {
            next: Some(Remedy::Record),
            ..Opinion::new(Status::NotOffered, "no cases yet")
        },
        None => Opinion::passed(format!("{} cases", cases.len())),
    }
}

pub(super) fn git(project: &Project, engine: &Engine) -> Option<Opinion> {
    let ignored = quiver_replay::corpus::ignored_by_git(project)
        .into_iter()
        .filter(|it| it.engine == engine.name);
    let lines: Vec<_> = ignored.map(|it| it.to_string()).collect();
    (!lines.is_empty()).then(|| Opinion::new(Status::Failed, lines.join("\n")))
}
