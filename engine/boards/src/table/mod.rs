//! A game in progress: turns any [`Rules`] into an [`Engine`].

mod bot;
mod mirror;
mod repetition;
mod save;
mod setup;

use quiver_protocol::{
    Capability, Engine, Hello, Mirror, Observation, Picture, Rejection, Result, Step,
};
use serde::Serialize;
use serde_json::{Value, json};

use self::repetition::Fingerprint;
use self::setup::Setup;
use crate::picture;
use crate::rules::{News, Outcome, Rules};
use crate::view::{Event, View};

/// The occurrence of a position that draws the game.
const DRAWING_OCCURRENCE: usize = 3;

/// One game, with the history that undo and the repetition rule need.
pub struct Table<R: Rules> {
    now: Moment<R>,
    earlier: Vec<Moment<R>>,
    /// The position at the start of each turn so far.
    seen: Vec<Fingerprint>,
}

/// All that undo brings back.
struct Moment<R: Rules> {
    position: R,
    events: Vec<Event>,
    view: View,
    turns_seen: usize,
    occurrence: usize,
    prospects: std::result::Result<Vec<R::Decision>, Outcome>,
}

#[derive(Serialize)]
struct State<'a, R> {
    #[serde(flatten)]
    position: &'a R,
    occurrence: usize,
    events: &'a [Event],
}

impl<R: Rules> Moment<R> {
    fn new(position: R, events: Vec<Event>, view: View, seen: &[Fingerprint]) -> Self {
        let occurrence = seen.iter().filter(|&earlier| Some(earlier) == seen.last()).count();
        let prospects = position.prospects().and_then(|choices| match occurrence {
            DRAWING_OCCURRENCE.. => Err(Outcome::Draw { draw: "repetition" }),
            _ => Ok(choices),
        });
        Self { position, events, view, turns_seen: seen.len(), occurrence, prospects }
    }

    fn choices(&self) -> &[R::Decision] {
        self.prospects.as_deref().unwrap_or_default()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.prospects.as_ref().err().copied()
    }
}

impl<R: Rules> Table<R> {
    fn resume(position: R, events: Vec<Event>, seen: Vec<Fingerprint>) -> Self {
        let view = View::of(position.pieces());
        Self { now: Moment::new(position, events, view, &seen), earlier: Vec::new(), seen }
    }
}

impl<R: Rules> Engine for Table<R> {
    type Setup = Setup;
    type Decision = R::Decision;

    fn hello() -> Hello {
        use Capability::{Mirror, Picture, Save, Suggest, Undo};
        Hello::new(R::NAME, R::VERSION)
            .can([Save, Undo, Suggest, Picture, Mirror])
            .phases(R::PHASES.iter().copied())
            .marks(R::MARKS.iter().copied())
    }

    fn start(setup: Setup, _seed: u64, _: &mut Step) -> Result<Self> {
        let position: R = setup::position(setup)?;
        let seen = vec![Fingerprint::of(&position)];
        Ok(Self::resume(position, Vec::new(), seen))
    }

    fn apply(&mut self, decision: R::Decision, step: &mut Step) -> Result<()> {
        if self.now.outcome().is_some() {
            return Err(Rejection::refused("the game is over"));
        }
        if !self.now.choices().contains(&decision) {
            return Err(Rejection::refused(self.now.position.objection(decision)));
        }
        let (mut position, mut view) = (self.now.position.clone(), self.now.view.clone());
        let mut news = News::default();
        position.play(decision, &mut news);
        news.events.iter().for_each(|&event| view.follow(event));
        news.marks.into_iter().for_each(|mark| step.mark(mark));
        if position.turn() != self.now.position.turn() {
            self.seen.push(Fingerprint::of(&position));
        }
        let next = Moment::new(position, news.events, view, &self.seen);
        if let Some(outcome) = next.outcome() {
            step.mark(format!("end/{}", outcome.reason()));
        }
        self.earlier.push(std::mem::replace(&mut self.now, next));
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, R::Decision> {
        let Moment { position, events, view, occurrence, .. } = &self.now;
        let outcome = self.now.outcome();
        let mut violations = position.violations();
        violations.extend(view.differences(position.pieces()));
        Observation::new(State { position, occurrence: *occurrence, events })
            .phase(position.phase())
            .to_act(outcome.is_none().then(|| position.turn().name()))
            .result(outcome.map(|outcome| json!(outcome)))
            .legal(self.now.choices().iter().copied())
            .violations(violations)
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(save::write(self)?.into_bytes())
    }

    fn load(save: &[u8]) -> Result<Self> {
        save::read(save)
    }

    fn undo(&mut self) -> Result<()> {
        let nothing = || Rejection::refused("no decision has been made since the start or load");
        self.now = self.earlier.pop().ok_or_else(nothing)?;
        self.seen.truncate(self.now.turns_seen);
        Ok(())
    }

    fn suggest(&self, seed: u64) -> Result<Option<R::Decision>> {
        Ok(bot::choose(&self.now.position, self.now.choices(), seed))
    }

    fn picture(&self) -> Result<Picture> {
        let Moment { position, events, .. } = &self.now;
        let caption = match self.now.outcome() {
            Some(Outcome::Win { winner, by }) => format!("{} wins by {by}", winner.name()),
            Some(Outcome::Draw { draw }) => format!("drawn by {draw}"),
            None => format!("{} to play: {}", position.turn().name(), position.phase()),
        };
        let pieces = position.pieces();
        Ok(Picture::Svg(picture::draw(position.grid(), R::SURFACE, &pieces, events, &caption)))
    }

    fn mirror(current: Option<&Self>, what: Mirror, value: Value) -> Result<Value> {
        mirror::of(current, what, value)
    }
}

/// SplitMix64's finaliser: spreads similar numbers far apart, the same on every machine.
fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Draughts;

    #[test]
    fn scrambling_matches_the_first_output_of_splitmix64() {
        assert_eq!(scramble(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn a_view_unlike_the_model_is_a_violation() {
        let mut table = Draughts::start(Setup::new(), 1, &mut Step::default()).unwrap();
        table.now.view.follow("lift white man a1".parse().unwrap());
        assert_eq!(table.observe().violations, ["only the model has a white man on a1"]);
    }
}
