//! For tests: arrange a position, begin one routine in it, and play in a few words.
//!
//! ```text
//! let mut table = Position::empty("skirmish").put("ard-ca1", "0302").acting("ardia", Action::Naval)
//!     .begin(NavalMovement::new(id("ardia")));
//! table.play("pick unit=ard-ca1; sail to=north-sound; stop box=2");
//! assert_eq!(table.place("ard-ca1"), "north-sound box 2");
//! ```

use std::fmt::Debug;
use std::str::FromStr;

use quiver_protocol::{Engine, Rejection, Step};
use serde_json::{Map, Value};

use crate::atlas::{Atlas, OptionalRule};
use crate::game::{Action, Activity, Budget, Counter, Decision, Game, Place, Play, Status};
use crate::parts::{self, Frame};
use crate::{Wargame, engine::Setup};

/// Reads any id, hex or place.
pub fn id<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().expect("the test spells its ids correctly")
}

pub struct Position {
    pub game: Game,
    rolls: Vec<i64>,
}

impl Position {
    /// The scenario as printed, with its usual optional rules.
    pub fn printed(scenario: &str) -> Self {
        let atlas = Atlas::bundled(scenario).expect("the scenario is bundled");
        Self { game: Game::new(atlas, atlas.scenario.default_options, 1), rolls: Vec::new() }
    }

    /// The same with every unit in the force pool.
    pub fn empty(scenario: &str) -> Self {
        Self::printed(scenario).with(|game| {
            game.state
                .units
                .counters_mut()
                .for_each(|counter| *counter = Counter::at(Place::Force));
        })
    }

    pub fn with(mut self, change: impl FnOnce(&mut Game)) -> Self {
        change(&mut self.game);
        self
    }

    pub fn without(self, rule: OptionalRule) -> Self {
        self.with(|game| game.options = game.options.iter().filter(|&on| on != rule).collect())
    }

    /// Puts units, named with spaces between them, in a place written as in a save.
    pub fn put(self, units: &str, place: &str) -> Self {
        self.with(|game| {
            units.split_whitespace().for_each(|unit| game.counter_mut(id(unit)).place = id(place))
        })
    }

    pub fn status(self, units: &str, status: Status) -> Self {
        self.with(|game| units.split(' ').for_each(|unit| game.counter_mut(id(unit)).set(status)))
    }

    /// Makes it this power's impulse.
    pub fn acting(self, power: &str, action: Action) -> Self {
        self.with(|game| {
            game.state.phasing = game.side_of(id(power)).expect("it is a major power");
            game.state.budgets.insert(id(power), Budget::of(action));
        })
    }

    /// Fixes the dice rolled before the first decision.
    pub fn rolling(self, rolls: &[i64]) -> Self {
        Self { rolls: rolls.to_vec(), ..self }
    }

    pub fn begin(self, routine: impl Into<Frame>) -> Table {
        self.run(|play| play.call(routine))
    }

    /// Does something to the position, then plays on to the first decision.
    pub fn run(mut self, act: impl FnOnce(&mut Play)) -> Table {
        let mut step = Step::with_rolls(self.rolls);
        let mut play = Play::new(&mut self.game, &mut step);
        act(&mut play);
        play.run();
        Table { engine: Wargame::resume(self.game), marks: Vec::new() }.noting(&step)
    }
}

pub struct Table {
    pub engine: Wargame,
    marks: Vec<String>,
}

impl Table {
    /// A whole game, from a setup written as JSON.
    pub fn start(setup: Value, seed: u64) -> Self {
        let setup: Setup = serde_json::from_value(setup).expect("the setup is well formed");
        let mut step = Step::default();
        let engine = Wargame::start(setup, seed, &mut step).expect("the game starts");
        Self { engine, marks: Vec::new() }.noting(&step)
    }

    fn noting(mut self, step: &Step) -> Self {
        self.marks.extend(step.marks().map(String::from));
        self
    }

    /// The position now, without the routines in progress, to begin another in.
    pub fn position(&self) -> Position {
        let position = Position { game: self.game().clone(), rolls: Vec::new() };
        position.with(|game| game.state.stack.clear())
    }

    pub fn game(&self) -> &Game {
        &self.engine.game
    }

    /// Makes decisions such as `pick unit=ard-ca1; done`. `dice=3,7` fixes a decision's rolls.
    #[track_caller]
    pub fn play(&mut self, decisions: &str) -> &mut Self {
        for words in decisions.split(';') {
            if let Err(refusal) = self.attempt(words) {
                panic!("{words:?} in {}: {refusal}; legal: {:?}", self.phase(), self.legal());
            }
            assert_eq!(parts::violations(self.game()), Vec::<String>::new(), "after {words:?}");
        }
        self
    }

    /// Makes a decision that is known to be legal.
    #[track_caller]
    pub fn decide(&mut self, decision: Decision) {
        let mut step = Step::default();
        self.engine.apply(decision, &mut step).expect("the decision is legal");
        self.marks.extend(step.marks().map(String::from));
        assert_eq!(parts::violations(self.game()), Vec::<String>::new(), "after {decision:?}");
    }

    /// Checks that a decision is refused for this reason, and that the refusal changes nothing.
    #[track_caller]
    pub fn refuses(&mut self, words: &str, because: &str) -> &mut Self {
        let before = self.engine.save();
        match self.attempt(words) {
            Err(Rejection::Refused(why)) => assert!(why.contains(because), "{words:?}: {why}"),
            other => panic!("{words:?} should be refused ({because}), but gave {other:?}"),
        }
        assert!(self.engine.save() == before, "refusing {words:?} changed the game");
        self
    }

    fn attempt(&mut self, words: &str) -> Result<(), Rejection> {
        let mut words = words.split_whitespace();
        let mut members = Map::from_iter([
            ("by".to_owned(), self.decider().into()),
            ("do".to_owned(), words.next().into()),
        ]);
        let mut step = Step::default();
        for (name, text) in words.filter_map(|word| word.split_once('=')) {
            match name {
                "dice" => step = Step::with_rolls(text.split(',').map(id)),
                "box" | "cost" | "move" => {
                    drop(members.insert(name.to_owned(), id::<u8>(text).into()))
                }
                _ => drop(members.insert(name.to_owned(), text.into())),
            }
        }
        let decision: Decision = serde_json::from_value(members.into())?;
        self.engine.apply(decision, &mut step)?;
        self.marks.extend(step.marks().map(String::from));
        Ok(())
    }

    /// `finished` once the routine that the test began has ended.
    pub fn phase(&self) -> &str {
        self.engine.question.as_ref().map_or("finished", |question| &question.phase)
    }

    pub fn decider(&self) -> &str {
        self.engine.question.as_ref().map_or("nobody", |question| question.decider.as_str())
    }

    /// The legal decisions, in the words of [`play`](Self::play), sorted.
    pub fn legal(&self) -> Vec<String> {
        let spell = |choice| {
            let Ok(Value::Object(mut members)) = serde_json::to_value(choice) else { return None };
            let verb = members.remove("do")?.to_string();
            let rest = members.iter().map(|(name, value)| format!(" {name}={value}"));
            Some(rest.fold(verb, |words, word| words + &word).replace('"', ""))
        };
        let choices = self.engine.question.iter().flat_map(|question| question.choices());
        let mut legal: Vec<_> = choices.filter_map(spell).collect();
        legal.sort();
        legal
    }

    pub fn place(&self, unit: &str) -> String {
        self.game().unit(id(unit)).place.to_string()
    }

    pub fn is(&self, unit: &str, status: Status) -> bool {
        self.game().unit(id(unit)).is(status)
    }

    /// The part of the observed state at a JSON Pointer.
    pub fn state(&self, pointer: &str) -> Value {
        let state = serde_json::json!(self.game().state);
        state.pointer(pointer).unwrap_or_else(|| panic!("no {pointer} in {state}")).clone()
    }

    /// What is left of a budget; `None` if the activity is not counted.
    pub fn left(&self, power: &str, activity: Activity) -> Option<i8> {
        self.game().state.budgets[&id(power)].left.get(&activity).copied()
    }

    pub fn reached(&self, mark: &str) -> bool {
        self.marks.iter().any(|reached| reached == mark)
    }
}
