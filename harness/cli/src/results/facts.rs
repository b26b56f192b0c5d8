//! What every output says of a cause: its title, its kinds, its phases and what it stops.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use quiver_replay::changes::Total;
use quiver_replay::{Json, Verdict};
use quiver_upkeep::causes::Cause;

use super::Results;
use crate::terminal::{clip, plural, thousands};

/// `12 cases diverged`, with the audit that found it.
pub fn title(cause: &Cause) -> String {
    let (_, failure) = cause.example();
    let check = failure.signature.check.as_ref().map(|check| format!(" ({check})"));
    let cases = plural(cause.members.len(), "case");
    format!("{cases} {}{}", failure.verdict(), check.unwrap_or_default())
}

/// One line under a heading, which may go on over the next lines.
pub struct Fact {
    pub heading: &'static str,
    pub text: String,
    /// The case that the text names, for a page to link to.
    pub case: Option<String>,
}

/// A fact's text, and the case that it names.
type FactText = (String, Option<String>);

/// What the cases of a cause have to say together, in at most `most` lines under each heading. Also
/// says whether any were left out.
pub fn facts(results: &Results, cause: &Cause, most: usize) -> (Vec<Fact>, bool) {
    let (mut facts, mut is_cut) = (Vec::new(), false);
    let mut add = |heading, lines: Vec<FactText>| {
        let more = lines.len().checked_sub(most).filter(|&more| more > 0);
        is_cut |= more.is_some();
        let which = if heading == "kinds" { "more, none rarer" } else { "more" };
        let more = more.map(|more| (format!("and {} {which}", thousands(more)), None));
        let lines = lines.into_iter().take(most).chain(more);
        facts.extend(lines.map(|(text, case)| Fact { heading, text, case }));
    };
    if cause.example().0.verdict == Verdict::Invalid {
        let names = cause.members.iter().map(|member| member.outcome.name.clone());
        let names = names.map(|name| (name.clone(), Some(name)));
        add("cases", names.filter(|_| cause.members.len() > 1).collect());
        return (facts, is_cut);
    }
    if cause.attribution.another_game {
        let (steps, kinds) =
            (plural(cause.blind_steps(), "step"), plural(cause.kinds.len(), "kind"));
        add(
            "blind",
            vec![(format!("accepting its {kinds} of change would record {steps} blind"), None)],
        );
    }
    if !cause.attribution.another_game || most == usize::MAX {
        let several = cause.kinds.iter().filter(|_| cause.kinds.len() > 1);
        add("kinds", several.map(|total| (kind_line(cause, total), None)).collect());
        add("rarely", rare_lines(cause));
    }
    add("in", vec![(counted(&phases_of(cause), most), None)]);
    let stopped = cause.stopped();
    if stopped.cases > 0 {
        let (unreached, all) =
            (thousands(stopped.unreached), plural(stopped.decisions, "decision"));
        let cases = plural(stopped.cases, "case");
        let text = format!("{cases}, by a refusal: {unreached} of {all} are not reached");
        add("stopped", vec![(text, None)]);
    }
    add("bug", bug_notes(results, cause));
    add(
        "tip",
        cause.attribution.suggested_keys.iter().map(|keys| (keys_advice(keys), None)).collect(),
    );
    (facts, is_cut)
}

fn kind_line(cause: &Cause, total: &Total) -> String {
    let text = cause.movements(&total.kind).after(&total.kind);
    format!("{text} ({})  [{}]", plural(total.cases, "case"), total.id)
}

/// The amounts that few changes of a kind have, each with a place to look at.
fn rare_lines(cause: &Cause) -> Vec<FactText> {
    let titled = cause.kinds.iter().filter(|total| cause.is_titled_by(&total.kind));
    let others = cause.kinds.iter().filter(|total| !cause.is_titled_by(&total.kind));
    let lines = titled.chain(others).flat_map(|Total { kind, .. }| {
        cause.movements(kind).rare.into_iter().map(move |rare| {
            let (times, case, step) = (plural(rare.changes, "time"), rare.case, rare.step);
            let text = format!("{kind}: {} ({times}), as in {case}, step {step}", rare.text);
            (text, Some(case.to_string()))
        })
    });
    lines.collect()
}

/// Where its cases first show it, the commonest phase first.
fn phases_of<'a>(cause: &Cause<'a>) -> Vec<(&'a str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    cause.members.iter().for_each(|it| *counts.entry(&it.tallies[0].phase).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

fn counted(counts: &[(&str, usize)], most: usize) -> String {
    let listed = counts.iter().take(most).map(|(name, count)| match counts.len() {
        1 => name.to_string(),
        _ => format!("{name} ({})", thousands(*count)),
    });
    let others = (counts.len() > most).then(|| format!("and {} more", counts.len() - most));
    listed.chain(others).collect::<Vec<_>>().join(", ")
}

fn keys_advice((path, member): (&String, &String)) -> String {
    let [path, member] = [path, member].map(|text| Json::from(text.as_str()));
    format!(
        "if this list's order means nothing, add the compare rule keys = {{ {path} = {member} }}"
    )
}

/// What the ledger has to say of its cases.
fn bug_notes(results: &Results, cause: &Cause) -> Vec<FactText> {
    const LONGEST_TITLE: usize = 200;
    let notes = cause.members.iter().map(|member| member.outcome).filter_map(|outcome| {
        let name = &outcome.name;
        let note = match (results.fixed.get(name), &outcome.bug) {
            (Some(fixed), _) => {
                let when =
                    fixed.version.as_ref().map_or("closed".into(), |it| format!("fixed in {it}"));
                let title = clip(&fixed.title, LONGEST_TITLE);
                Some(format!("{} ({title}) was {when}, and {name} fails again", fixed.bug))
            }
            (_, Some(bug)) if outcome.verdict != Verdict::UnexpectedPass => {
                Some(format!("{bug} is open, but records another failure of {name}"))
            }
            _ => None,
        };
        Some((note?, Some(name.clone())))
    });
    notes.collect()
}
