//! How the values of a kind moved, with the rare movements set apart: an accident hides among
//! intended changes to the same path.

use std::collections::{BTreeMap, BTreeSet};

use quiver_replay::Json;
use quiver_replay::changes::{Amount, Kind, Manner, Tally};
use quiver_replay::compare::Change;
use quiver_replay::outcome::Outcome;
use quiver_replay::words::{around_the_difference, reveal};

/// An amount is rare if one that most changes have is this many times as common.
const RARE: usize = 4;
/// Or if it is this many times the usual size.
const FAR: f64 = 10.0;
const LONGEST_VALUE: usize = 28;

#[derive(Debug, Default)]
pub struct Movements<'a> {
    /// Such as `6 → 7` or `fell by 1`. Empty if there is nothing short to say.
    pub usual: String,
    pub rare: Vec<Rare<'a>>,
}

#[derive(Debug)]
pub struct Rare<'a> {
    pub text: String,
    pub changes: usize,
    /// One place where it is born.
    pub case: &'a str,
    pub step: usize,
}

impl<'a> Movements<'a> {
    pub fn of(tallies: &[(&'a Outcome, &'a Tally)]) -> Self {
        let mut amounts: BTreeMap<u64, (Amount, &str)> = BTreeMap::new();
        for (outcome, tally) in tallies {
            for amount in &tally.amounts {
                let first = (Amount { changes: 0, ..*amount }, outcome.name.as_str());
                amounts.entry(amount.by.to_bits()).or_insert(first).0.changes += amount.changes;
            }
        }
        let examples: Vec<_> = tallies.iter().filter_map(|(_, it)| it.example.as_ref()).collect();
        let mut amounts: Vec<_> = amounts.into_values().collect();
        amounts.sort_by(|a, b| a.0.by.abs().total_cmp(&b.0.by.abs()));
        let counts = || amounts.iter().map(|(amount, _)| amount.changes);
        let (all, Some(most)) = (counts().sum::<usize>(), counts().max()) else {
            let usual = tallies.first().map(|(_, it)| of_values(&examples, &it.kind));
            return Self { usual: usual.unwrap_or_default(), rare: Vec::new() };
        };
        let median = amounts[(amounts.len() - 1) / 2].0.by.abs();
        let is_rare = |(amount, _): &(Amount, _)| {
            2 * most >= all && RARE * amount.changes <= most
                || amount.by.abs() > FAR * median && amount.changes < most.max(2)
        };
        let (mut rare, usual): (Vec<_>, Vec<_>) = amounts.iter().copied().partition(is_rare);
        rare.reverse();
        let rare = rare.into_iter().map(|(Amount { by, changes, step }, case)| Rare {
            text: of_amounts(&[by]),
            changes,
            case,
            step,
        });
        let usual: Vec<_> = usual.iter().map(|(amount, _)| amount.by).collect();
        Self { usual: of_amounts(&usual), rare: rare.collect() }
    }

    /// A kind, and then how it usually moved.
    pub fn after(&self, kind: &Kind) -> String {
        match self.usual.as_str() {
            "" => kind.to_string(),
            usual => format!("{kind}: {usual}"),
        }
    }
}

/// They are in order of size.
fn of_amounts(amounts: &[f64]) -> String {
    let (Some(least), Some(most)) = (amounts.first(), amounts.last()) else { return String::new() };
    let direction = match (amounts.iter().any(|by| *by < 0.0), amounts.iter().any(|by| *by > 0.0)) {
        (true, false) => "fell",
        (false, true) => "rose",
        _ => "rose or fell",
    };
    match least.abs() == most.abs() {
        true => format!("{direction} by {}", least.abs()),
        false => format!("{direction} by {} to {}", least.abs(), most.abs()),
    }
}

fn of_values(examples: &[&Change], kind: &Kind) -> String {
    // Unless it is an item of a list, the kind itself says whether something came or went.
    let is_an_item = kind.manner == Manner::Changed;
    let Some(first) = examples.first() else { return String::new() };
    let pairs: BTreeSet<_> = examples.iter().map(|it| (&it.expected, &it.actual)).collect();
    let texts = [&first.expected, &first.actual]
        .map(|side| side.as_ref().map(|value| without_its_kind(value, kind)));
    let [old, new] = texts.each_ref().map(|text| text.as_deref().unwrap_or_default());
    let room = if texts.iter().all(Option::is_some) { LONGEST_VALUE } else { 2 * LONGEST_VALUE };
    let [old, new] = around_the_difference(old, new, room).map(|text| reveal(&text));
    let such_as = if pairs.len() > 1 { "such as " } else { "" };
    match texts {
        [Some(_), Some(_)] if pairs.len() > 1 && pairs.iter().all(|it| *it.1 == first.actual) => {
            format!("became {new}")
        }
        [Some(_), Some(_)] => format!("{such_as}{old} → {new}"),
        [None, _] if is_an_item => format!("gained {new}"),
        [_, None] if is_an_item => format!("lost {old}"),
        _ => format!("{such_as}{old}{new}"),
    }
}

/// The line has named a decision's kind already, so a long one leaves it out.
fn without_its_kind(value: &Json, kind: &Kind) -> String {
    let (text, name) = (value.canonical(), kind.decision.as_deref().filter(|_| kind.is_of_legal()));
    match value.as_object() {
        Some(members) if name.is_some() && text.len() > LONGEST_VALUE => {
            let rest = members.sorted().filter(|(_, value)| value.as_str() != name);
            let rest: Vec<_> = rest.map(|(name, value)| (name, value.clone())).collect();
            if rest.is_empty() { String::new() } else { Json::object(rest).canonical() }
        }
        None if name.is_some() && value.as_str() == name => String::new(),
        _ => text,
    }
}
