//! `secrecy`: what lies at a seat's `private` paths is reported by no other seat's machine.
//!
//! The plain game has no seat and knows everything, so it tells what the secrets are.

use std::collections::BTreeSet;

use super::trace::{Checking, Counts, Trace, logged};
use quiver_replay::engine::Session;
use quiver_replay::json::escape_segment;
use quiver_replay::private::Secret;
use quiver_replay::{Json, Observation};

pub(super) fn check(
    trace: &Trace,
    seats: &BTreeSet<String>,
    session: &mut Session,
    counts: &mut Counts,
) -> Checking {
    let engine = &trace.engine;
    if engine.private.is_empty() {
        return Ok(());
    }
    let secrets: Vec<_> = trace
        .seen
        .iter()
        .map(|seen| engine.private.secrets(&engine.rules, &seen.compared))
        .collect();
    // Where `$seat` matches no seat's name, nothing tells a seat's own secrets from the others'.
    let names_seats = |pattern: &str| {
        let mut alike = secrets.iter().flatten().filter(|secret| secret.pattern == pattern);
        alike.any(|secret| secret.owner.as_ref().is_none_or(|owner| seats.contains(owner)))
    };
    let patterns: BTreeSet<_> = secrets.iter().flatten().map(|it| it.pattern.as_str()).collect();
    let usable: Vec<_> = patterns.into_iter().filter(|pattern| names_seats(pattern)).collect();
    for seat in seats {
        let how = format!("on the machine of {seat}");
        let Some(seen) = watch(trace, session, seat, &how, counts)? else { continue };
        let machine = Machine { trace, seat, seen: &seen };
        // Games commonly show every hand once they are over.
        for step in (0..seen.len()).filter(|&step| trace.seen[step].result().is_none()) {
            let (own, others): (Vec<_>, Vec<_>) =
                secrets[step].iter().partition(|secret| secret.owner.as_ref() == Some(seat));
            for secret in others.into_iter().filter(|secret| !is_blank(secret.value)) {
                if !usable.contains(&secret.pattern.as_str()) {
                    counts.skipped += 1;
                    continue;
                }
                counts.compared += 1;
                if let Some(leak) = machine.leak(step, secret, &own) {
                    let spot = trace.at(step, &how);
                    let mut failure = spot.violation(&format!("{} {}", secret.pattern, leak.way()));
                    failure.message +=
                        &format!("\n{} is {}{}", secret.pointer, secret.value, leak.place());
                    failure.signature.phase = None;
                    return Err(spot.fail(failure));
                }
            }
        }
    }
    Ok(())
}

/// What one seat's machine reports at each step, unless it refuses the seat.
fn watch(
    trace: &Trace,
    session: &mut Session,
    seat: &str,
    how: &str,
    counts: &mut Counts,
) -> Checking<Option<Vec<Observation>>> {
    let answer = counts.unless_refused(session.start_as(&trace.play.start, Some(seat)));
    let Some(first) = logged(session, trace.at(0, how).answer(answer))? else {
        counts.skipped += trace.seen.len();
        return Ok(None);
    };
    let mut seen = vec![first];
    for step in 1..trace.seen.len() {
        let answer = trace.request(session, step);
        seen.push(logged(session, trace.at(step, how).answer(answer))?);
    }
    Ok(Some(seen))
}

enum Leak {
    InPlace,
    Copy(String),
    Legal,
}

impl Leak {
    fn way(&self) -> &'static str {
        match self {
            Self::InPlace => "is not hidden",
            Self::Copy(_) => "is reported at another path",
            Self::Legal => "can be read from `legal`",
        }
    }

    fn place(&self) -> String {
        if let Self::Copy(pointer) = self {
            format!(", and so is {pointer}")
        } else {
            String::new()
        }
    }
}

struct Machine<'a> {
    trace: &'a Trace,
    seat: &'a String,
    seen: &'a [Observation],
}

impl Machine<'_> {
    fn leak(&self, step: usize, secret: &Secret, own: &[&Secret]) -> Option<Leak> {
        if self.shows(step, secret) {
            return Some(Leak::InPlace);
        }
        if !is_distinctive(secret.value) {
            return None;
        }
        // Two players may hold the same cards, and each may see their own.
        let is_own_too = own.iter().any(|own| is_copy(own.value, secret.value));
        let copy = find_copy(self.seen[step].state(), secret.value).filter(|_| !is_own_too);
        let copy = copy.map(|rest| Leak::Copy(format!("/state{rest}")));
        copy.or_else(|| self.lists(step, secret, own).then_some(Leak::Legal))
    }

    /// Whether it reports the secret, or an item of it, at the secret's own path.
    fn shows(&self, step: usize, secret: &Secret) -> bool {
        let rules = &self.trace.engine.rules;
        let at = |seen: &Observation| rules.resolve(&seen.compared, &secret.pointer).cloned();
        let Some(shown) = at(&self.seen[step]) else { return false };
        if let (Some(shown), Some(items)) = (shown.as_array(), secret.value.as_array()) {
            return shown.iter().any(|item| !is_blank(item) && items.contains(item));
        }
        // A stand-in, such as -1 or "none", stays put when the secret changes.
        let is_stand_in = || {
            let mut both = self.seen.iter().zip(&self.trace.seen);
            both.any(|(own, plain)| at(own).as_ref() == Some(&shown) && at(plain) != at(own))
        };
        is_copy(&shown, secret.value) && !is_stand_in()
    }

    /// Whether the decisions that it lists for the owner name all of the secret. A list that names
    /// this seat's own cards too, as when any card may be guessed, tells nothing.
    fn lists(&self, step: usize, secret: &Secret, own: &[&Secret]) -> bool {
        let (seen, to_act) = (&self.seen[step], self.trace.seen[step].to_act());
        let owner_acts = secret.owner.as_ref().is_some_and(|owner| to_act.contains(owner));
        let Some(legal) = seen.compared.get("legal") else { return false };
        let (listed, held) = (words(legal), words(secret.value));
        let own: BTreeSet<_> = own.iter().flat_map(|own| words(own.value)).collect();
        let telling: BTreeSet<_> = held.difference(&own).collect();
        owner_acts
            && !to_act.contains(self.seat)
            && telling.len() > 1
            && telling.iter().all(|&word| listed.contains(word))
            && own.difference(&held).all(|word| !listed.contains(word))
    }
}

/// What an engine might put in the place of a secret, and so tells nothing.
fn is_blank(value: &Json) -> bool {
    leaves(value).iter().all(|leaf| {
        matches!(leaf, Json::Null | Json::Bool(false) | Json::Int(0)) || leaf.as_str() == Some("")
    })
}

/// Whether it is unlikely to turn up elsewhere by chance, as a pair of small numbers would.
fn is_distinctive(value: &Json) -> bool {
    let leaves: BTreeSet<_> = leaves(value).into_iter().filter(|leaf| !is_blank(leaf)).collect();
    leaves.len() > 2 || leaves.len() == 2 && leaves.iter().all(|leaf| leaf.as_str().is_some())
}

fn is_copy(value: &Json, secret: &Json) -> bool {
    match (value.as_array(), secret.as_array()) {
        (Some(value), Some(secret)) if value.len() == secret.len() => {
            let (mut value, mut secret) = (value.to_vec(), secret.to_vec());
            value.sort();
            secret.sort();
            value == secret
        }
        _ => value == secret,
    }
}

/// The pointer, from `value`, to a copy of the secret or to a text that names all of it.
fn find_copy(value: &Json, secret: &Json) -> Option<String> {
    let below =
        |name: &str, child| Some(format!("/{}{}", escape_segment(name), find_copy(child, secret)?));
    match value {
        _ if is_copy(value, secret) => Some(String::new()),
        Json::Object(members) => members.sorted().find_map(|(name, member)| below(name, member)),
        Json::Array(items) => {
            items.iter().enumerate().find_map(|(at, it)| below(&at.to_string(), it))
        }
        Json::String(_) => {
            let held = words(secret);
            (held.len() > 1 && held.is_subset(&words(value))).then(String::new)
        }
        _ => None,
    }
}

fn leaves(value: &Json) -> Vec<&Json> {
    match value {
        Json::Object(members) => members.iter().flat_map(|(_, member)| leaves(member)).collect(),
        Json::Array(items) => items.iter().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// The words of the texts in a value.
fn words(value: &Json) -> BTreeSet<&str> {
    let texts = leaves(value).into_iter().filter_map(Json::as_str);
    let words =
        texts.flat_map(|text| text.split(|c: char| c.is_whitespace() || ",;:.\"'[]()".contains(c)));
    words.filter(|word| !word.is_empty()).collect()
}
