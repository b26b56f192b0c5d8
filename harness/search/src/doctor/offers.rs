//! One try of each thing that an engine says it can do. `audit` tries them at every step.

use super::{Opinion, Sample, Status};
use quiver_replay::engine::{Answer, Capability, Mirror, Picture, Session, Stop};
use quiver_replay::play::{Action, Start, Step};
use quiver_replay::{Json, Observation, Result};

type Check = fn(&Sample, &mut Session) -> Answer<Opinion>;

pub(super) const CHECKS: [(Capability, Check); 7] = [
    (Capability::Save, save),
    (Capability::Undo, undo),
    (Capability::Suggest, suggest),
    (Capability::Rolls, rolls),
    (Capability::Picture, picture),
    (Capability::Mirror, mirror),
    (Capability::Seats, seats),
];

pub(super) fn examine(
    sample: &Sample,
    session: &mut Session,
    capability: Capability,
    check: Check,
) -> Result<Opinion> {
    if !sample.can(capability) {
        return Ok(Opinion(Status::NotOffered, "not offered".into(), None));
    }
    let remedy = format!("Mend it, or take `{}` out of `can`.", capability.name());
    match check(sample, session) {
        Err(Stop::Refused(why)) if matches!(capability, Capability::Undo | Capability::Mirror) => {
            Ok(Opinion(Status::NotOffered, format!("refused in this game: {why}"), None))
        }
        opinion => opinion.or_else(|stop| Opinion::of_stop(stop, &remedy)),
    }
}

impl Sample {
    fn middle(&self) -> usize {
        self.play.steps.len().div_ceil(2)
    }

    fn go_to(&self, session: &mut Session, step: usize) -> Answer<Observation> {
        let start = session.start(&self.play.start)?;
        self.play.steps[..step].iter().try_fold(start, |_, step| session.step(step))
    }

    /// The first way in which a position is not the sample's at `step`.
    fn differs(&self, step: usize, position: &Observation) -> Option<String> {
        let difference = self
            .engine
            .rules
            .compare(&self.observations[step].without_rolls(), &position.without_rolls());
        difference.changes.first().map(ToString::to_string)
    }
}

fn save(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    // A save need not hold the history that a later undo would take.
    let last_undo = sample.play.steps.iter().rposition(|step| step.action == Action::Undo);
    let middle = sample.middle().max(last_undo.map_or(0, |at| at + 1));
    sample.go_to(session, middle)?;
    let bytes = session.save()?;
    let mut other = Session::new(&sample.engine);
    let mut position = other.start(&Start::Save(bytes.clone()))?;
    for step in middle..sample.observations.len() {
        if step > middle {
            position = other.step(&sample.play.steps[step - 1])?;
        }
        if let Some(change) = sample.differs(step, &position) {
            let message = format!(
                "a game saved at step {middle} and loaded in another process differs at step {step}: {change}"
            );
            return Ok(Opinion::failed(
                message,
                "Put all of the game into the save, the dice generator included.",
            ));
        }
    }
    Ok(Opinion::passed(format!(
        "a save of {} bytes plays on alike in another process",
        bytes.len()
    )))
}

fn undo(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    let step = sample.middle();
    if !matches!(sample.play.action_at(step), Some(Action::Decision(_))) {
        return Err(Stop::Refused("there is no decision to take back".into()));
    }
    sample.go_to(session, step)?;
    Ok(match sample.differs(step - 1, &session.step(&Step::new(Action::Undo))?) {
        Some(change) => Opinion::failed(
            format!("undoing step {step} leaves {change}"),
            "Restore everything that the decision changed.",
        ),
        None => Opinion::passed("a decision can be taken back"),
    })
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
    if let Some(decision) =
        first.filter(|decision| start.legal().is_some_and(|legal| !legal.contains(decision)))
    {
        return Ok(Opinion::failed(
            format!("the suggestion {decision} is not in `legal`"),
            "Give both in the same form.",
        ));
    }
    let after = sample.play.steps.first().map(|step| session.step(step)).transpose()?;
    Ok(match after.and_then(|after| sample.differs(1, &after)) {
        Some(change) => Opinion::failed(
            format!("asking the bot changed the game: {change}"),
            "Let it think on a copy, with a generator of its own.",
        ),
        None => Opinion::passed("the bot answers and changes nothing"),
    })
}

fn rolls(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    let first_die = |step: usize| {
        sample.observations[step]
            .rolls()
            .first()
            .filter(|die| die.get("sides") != Some(&Json::Int(1)))
    };
    let Some((step, die)) =
        (1..sample.observations.len()).find_map(|step| Some((step, first_die(step)?)))
    else {
        return Ok(Opinion(Status::NotOffered, "no die was rolled in this game".into(), None));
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
    sample.go_to(session, sample.middle())?;
    Ok(match session.picture()? {
        Picture::Svg(svg) if !svg.contains("<svg") => Opinion::failed(
            "`svg` holds no <svg> element",
            "Give a whole SVG document, or use `text`.",
        ),
        Picture::Svg(svg) => Opinion::passed(format!("SVG of {} bytes", svg.len())),
        Picture::Text(text) => Opinion::passed(format!("text of {} lines", text.lines().count())),
    })
}

fn mirror(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    let start = sample.go_to(session, 0)?;
    if let Start::Setup { setup, .. } = &sample.play.start {
        session.mirror(Mirror::Setup, setup)?;
    }
    session.mirror(Mirror::Observation, &start.compared)?;
    if let Some(Action::Decision(decision)) = sample.play.action_at(1) {
        session.mirror(Mirror::Decision, decision)?;
    }
    Ok(Opinion::passed("setups, observations and decisions are mirrored"))
}

fn seats(sample: &Sample, session: &mut Session) -> Answer<Opinion> {
    let Some(seat) = sample.observations.iter().find_map(|observation| observation.to_act().pop())
    else {
        return Ok(Opinion::failed(
            "no observation has `to_act`",
            "Name the players there: they are the seats.",
        ));
    };
    session.start_as(&sample.play.start, Some(&seat))?;
    Ok(Opinion::passed(format!("a game starts in the seat {seat}")))
}
