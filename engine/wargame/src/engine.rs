//! The game as Quiver sees it.

use std::collections::VecDeque;

use quiver_protocol::{Capability, Engine, Hello, Observation, Picture, Rejection, Result, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::atlas::{Atlas, CountryId, Options, Side};
use crate::game::{Decision, Game, Play, Question};
use crate::picture::{self, Scene};
use crate::sequence::{Sequence, victory};
use crate::{bot, mirror, parts, save};

const DEFAULT_SCENARIO: &str = "skirmish";

/// How many decisions in a row `undo` can take back.
const UNDO_DEPTH: usize = 100;

/// One game of the reference wargame.
pub struct Wargame {
    pub(crate) game: Game,
    /// Derived from the game after each change; `None` once it is over.
    pub(crate) question: Option<Question>,
    /// Those of the last step.
    marks: Vec<String>,
    history: VecDeque<Game>,
    seat: Option<CountryId>,
}

/// What a game starts from, such as `{"scenario":"strait","options":["divisions"]}`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scenario: Option<String>,
    /// The folder that holds the scenario, if it is not a bundled one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) data: Option<String>,
    /// The scenario's usual optional rules, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) options: Option<Options>,
    /// The side that holds the initiative at first, if not the scenario's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) initiative: Option<Side>,
}

impl Setup {
    pub(crate) fn atlas(&self) -> Result<&'static Atlas> {
        let name = self.scenario.as_deref().unwrap_or(DEFAULT_SCENARIO);
        Atlas::for_play(self.data.as_deref(), name).map_err(Rejection::refused)
    }
}

impl Wargame {
    pub(crate) fn resume(game: Game) -> Self {
        let (question, history) = (game.question(), VecDeque::new());
        Self { game, question, marks: Vec::new(), history, seat: None }
    }

    /// The decisions that a rule forbids here, each with its reason: material for `refuse` lines.
    #[doc(hidden)]
    pub fn forbidden(&self) -> impl Iterator<Item = (Decision, &'static str)> {
        self.question.iter().flat_map(Question::forbidden)
    }

    fn phase(&self) -> &str {
        self.question.as_ref().map_or(victory::PHASE, |question| &question.phase)
    }

    fn violations(&self) -> Vec<String> {
        let mut found = parts::violations(&self.game);
        found.extend(parts::undeclared(self.phase(), &self.marks));
        let has_choice = self.question.iter().flat_map(Question::choices).next().is_some();
        if self.game.state.outcome.is_none() && !has_choice {
            found.push("the game is unfinished, but nobody has anything to do".to_owned());
        }
        found
    }
}

impl Engine for Wargame {
    type Setup = Setup;
    type Decision = Decision;

    fn hello() -> Hello {
        use Capability::*;
        Hello::new("wargame", env!("CARGO_PKG_VERSION"))
            .can([Save, Undo, Suggest, Mirror, Picture, Rolls, Seats])
            .phases(parts::phases())
            .marks(parts::marks())
    }

    fn start(setup: Setup, seed: u64, step: &mut Step) -> Result<Self> {
        let atlas = setup.atlas()?;
        let scenario = &atlas.scenario;
        let options = setup.options.unwrap_or(scenario.default_options);
        if let Some(rule) = options.iter().find(|&rule| !scenario.options.has(rule)) {
            let name = &scenario.name;
            return Err(Rejection::refused(format!("SQ6: {name} does not offer the rule {rule}")));
        }
        let mut game = Game::new(atlas, options, seed);
        game.state.initiative = setup.initiative.unwrap_or(scenario.initiative);
        game.state.phasing = game.state.initiative;
        let mut play = Play::new(&mut game, step);
        play.call(Sequence::game());
        play.run();
        Ok(Self { marks: step.marks().map(String::from).collect(), ..Self::resume(game) })
    }

    fn apply(&mut self, decision: Decision, step: &mut Step) -> Result<()> {
        let question =
            self.question.as_ref().ok_or_else(|| Rejection::refused("the game is over"))?;
        question.check(decision).map_err(Rejection::Refused)?;
        if self.history.len() == UNDO_DEPTH {
            self.history.pop_front();
        }
        self.history.push_back(self.game.clone());
        let mut play = Play::new(&mut self.game, step);
        play.answer(decision.choice);
        self.question = play.run();
        self.marks = step.marks().map(String::from).collect();
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Decision> {
        let question = self.question.as_ref();
        let outcome = self.game.state.outcome.as_ref();
        Observation::new(&self.game.state)
            .phase(self.phase())
            .to_act(question.map(|question| question.decider.as_str()))
            .legal(question.into_iter().flat_map(Question::legal))
            .result(outcome.map(|outcome| json!(outcome)))
            .violations(self.violations())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(save::write(&self.game)?.into_bytes())
    }

    fn load(save: &[u8]) -> Result<Self> {
        save::read(save).map(Self::resume).map_err(Rejection::refused)
    }

    fn undo(&mut self) -> Result<()> {
        let earlier = self.history.pop_back();
        self.game =
            earlier.ok_or_else(|| Rejection::refused("there is no decision to take back"))?;
        self.question = self.game.question();
        self.marks.clear();
        Ok(())
    }

    fn suggest(&self, seed: u64) -> Result<Option<Decision>> {
        let is_seated =
            |question: &&Question| self.seat.is_none_or(|seat| seat == question.decider);
        let question = self.question.as_ref().filter(is_seated);
        Ok(question.and_then(|question| bot::suggest(&self.game, question, seed)))
    }

    fn picture(&self) -> Result<Picture> {
        Ok(Picture::Svg(picture::draw(&Scene::of(&self.game, self.question.as_ref()))))
    }

    fn mirror(
        current: Option<&Self>,
        what: quiver_protocol::Mirror,
        value: Value,
    ) -> Result<Value> {
        mirror::mirror(current.map(|current| &current.game), what, value)
    }

    /// Every machine plays the same game (SQ3). A seat only limits whom the bot advises.
    fn take_seat(&mut self, seat: &str) -> Result<()> {
        let power = self.game.atlas.powers().find(|power| power.id.as_str() == seat);
        let unknown = || Rejection::refused(format!("{seat:?} is no major power of this scenario"));
        self.seat = Some(power.ok_or_else(unknown)?.id);
        Ok(())
    }
}
