//! Plays and counts whole moves, knowing nothing of a game but its decisions and observations.

use quiver_protocol::{Engine, Rejection, Step};
use serde_json::{Value, json};

pub fn try_start<E: Engine>(setup: Value) -> Result<E, Rejection> {
    E::start(serde_json::from_value(setup).unwrap(), 1, &mut Step::default())
}

pub fn start<E: Engine>(setup: Value) -> E {
    try_start(setup).unwrap()
}

pub fn observe(game: &impl Engine) -> Value {
    json!(game.observe())
}

/// Makes the decisions in a JSON list, and returns the marks of the last.
pub fn play<E: Engine>(game: &mut E, decisions: Value) -> Vec<String> {
    let mut step = Step::default();
    for decision in serde_json::from_value::<Vec<E::Decision>>(decisions).unwrap() {
        step = Step::default();
        game.apply(decision, &mut step).unwrap();
        assert_eq!(game.observe().violations, [""; 0]);
    }
    step.marks().map(String::from).collect()
}

#[track_caller]
pub fn assert_refused(game: &mut impl Engine, decision: Value, because: &str) {
    let before = observe(game);
    let reply = game.apply(serde_json::from_value(decision).unwrap(), &mut Step::default());
    assert!(matches!(&reply, Err(Rejection::Refused(why)) if why.contains(because)), "{reply:?}");
    assert_eq!(observe(game), before);
}

/// Calls `visit` after each whole move, with the decisions that made it.
pub fn each_move<E: Engine<Decision: Copy>>(
    game: &mut E,
    visit: &mut dyn FnMut(&mut E, &[E::Decision]),
) {
    extend_move(game, &mut Vec::new(), visit);
}

fn extend_move<E: Engine<Decision: Copy>>(
    game: &mut E,
    legs: &mut Vec<E::Decision>,
    visit: &mut dyn FnMut(&mut E, &[E::Decision]),
) {
    let (mover, legal) = {
        let seen = game.observe();
        (seen.to_act, seen.legal.unwrap())
    };
    for decision in legal {
        game.apply(decision, &mut Step::default()).unwrap();
        legs.push(decision);
        let (next, violations) = {
            let seen = game.observe();
            (seen.to_act, seen.violations)
        };
        assert_eq!(violations, [""; 0]);
        if next == mover {
            extend_move(game, legs, visit)
        } else {
            visit(game, legs)
        }
        legs.pop();
        game.undo().unwrap();
    }
}

/// The number of sequences of 1, 2, 3… whole moves.
#[track_caller]
pub fn assert_perft<E: Engine<Decision: Copy>>(setup: Value, expected: &[u64]) {
    fn count<E: Engine<Decision: Copy>>(game: &mut E, totals: &mut [u64]) {
        let [here, deeper @ ..] = totals else { return };
        each_move(game, &mut |game, _| {
            *here += 1;
            count(game, deeper);
        });
    }
    let mut totals = vec![0; expected.len()];
    count(&mut start::<E>(setup.clone()), &mut totals);
    assert_eq!(totals, expected, "{setup}");
}

/// Like [`assert_perft`], but moves from one position that lead to the same one count once.
#[track_caller]
pub fn assert_merged_perft<E: Engine<Decision: Copy>>(setup: Value, expected: &[u64]) {
    fn count<E: Engine<Decision: Copy>>(game: &mut E, totals: &mut [u64]) {
        let [here, deeper @ ..] = totals else { return };
        let mut reached = std::collections::HashSet::new();
        each_move(game, &mut |game, _| {
            let mut state = json!(game.observe().state);
            state["events"].take();
            if reached.insert(state.to_string()) {
                *here += 1;
                count(game, deeper);
            }
        });
    }
    let mut totals = vec![0; expected.len()];
    count(&mut start::<E>(setup.clone()), &mut totals);
    assert_eq!(totals, expected, "{setup}");
}

/// Checks the list of whole moves. `spell` writes one from the kind and text of each decision.
#[track_caller]
pub fn assert_moves<E: Engine<Decision: Copy>>(
    setup: Value,
    spell: fn(&[(String, String)]) -> String,
    expected: &str,
) {
    let mut moves = Vec::new();
    each_move(&mut start::<E>(setup), &mut |_, legs| {
        let members = legs.iter().filter_map(|leg| json!(leg).as_object().cloned()).flatten();
        let legs: Vec<_> = members.map(|(kind, to)| (kind, to.as_str().unwrap().into())).collect();
        moves.push(spell(&legs));
    });
    let mut expected: Vec<_> = expected.split_whitespace().collect();
    moves.sort();
    expected.sort_unstable();
    assert_eq!(moves, expected);
}

/// Writes legs such as `a1-b2` and `b2-c3` as `a1-b2-c3`.
pub fn route(legs: &[(String, String)]) -> String {
    legs[1..].iter().fold(legs[0].1.clone(), |route, (_, leg)| route + &leg[2..])
}
