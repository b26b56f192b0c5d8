//! A cause in one short line.

use std::collections::{BTreeMap, BTreeSet};

use quiver_replay::Verdict;
use quiver_replay::changes::{Kind, Manner, Tally};
use quiver_replay::words::{clip, reveal};

use super::births::Births;
use super::{Cause, Migration, Movements};

const LONGEST: usize = 100;

/// The most telling kind, of those that nearly as many steps have as any.
pub(super) fn lead<'a>(births: &Births<'a>, leaders: &[usize]) -> &'a Kind {
    let mut by_subject: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    leaders
        .iter()
        .for_each(|&at| by_subject.entry(subject(births[at].kind())).or_default().push(at));
    let most = by_subject.values().map(Vec::len).max().unwrap_or_default();
    let rank = |born: &&Vec<usize>| {
        let tally = births[born[0]].tally;
        (births.is_busy(&tally.kind), tally.telling_rank(), std::cmp::Reverse(born.len()))
    };
    let usual = by_subject.values().filter(|born| 4 * born.len() >= 3 * most);
    let mut kinds: BTreeMap<_, usize> = BTreeMap::new();
    for &at in usual.min_by_key(rank).into_iter().flatten() {
        *kinds.entry(births[at].kind()).or_default() += 1;
    }
    let commonest = kinds.into_iter().rev().max_by_key(|&(_, count)| count);
    commonest.map_or(births[leaders[0]].kind(), |(kind, _)| kind)
}

/// A kind, but for the decision at which a value differs.
pub(super) fn subject(kind: &Kind) -> (&str, &Manner, Option<&str>) {
    let is_about_it = kind.is_of_legal() || kind.manner == Manner::Refused;
    (&kind.path, &kind.manner, kind.decision.as_deref().filter(|_| is_about_it))
}

pub(super) fn headline(cause: &Cause, lead: &Kind) -> String {
    let renamed = cause.attribution.migrations.iter().map(|migration| match migration {
        Migration::Rename { old, new } => format!("{old} is renamed {new}"),
        Migration::Phase { old, new } => format!("the phase {old} is renamed {new}"),
        Migration::Decision(_) => "decisions are spelt otherwise".to_owned(),
    });
    let text = match &renamed.collect::<Vec<_>>()[..] {
        _ if cause.attribution.another_game => "the game has become another game".to_owned(),
        [] if lead.is_a_stop() => {
            let (outcome, failure) = cause.example();
            let message = failure.message.lines().next().unwrap_or_default();
            // The name of one damaged file says nothing of the others.
            let of_any =
                message.split_once(&outcome.name).and_then(|(_, rest)| rest.split_once(": "));
            of_any
                .filter(|_| outcome.verdict == Verdict::Invalid)
                .map_or(message, |it| it.1)
                .to_owned()
        }
        [] => of_values(cause, lead),
        [one] => one.clone(),
        [first, rest @ ..] => format!("{first}, and {} more", rest.len()),
    };
    clip(&reveal(&text), LONGEST)
}

fn of_values(cause: &Cause, lead: &Kind) -> String {
    let alike = |(_, tally): &(_, &Tally)| subject(&tally.kind) == subject(lead);
    let alike: Vec<_> = cause.tallies().filter(alike).collect();
    let decisions: BTreeSet<_> = alike.iter().map(|(_, tally)| &tally.kind.decision).collect();
    // At several kinds of decision, it is at none in particular.
    let decision = if decisions.len() > 1 { Some(String::new()) } else { lead.decision.clone() };
    Movements::of(&alike).after(&Kind { decision, ..lead.clone() })
}
