//! Regular expressions, which like jq's know all of Unicode.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use jaq_core::ValT;
use jaq_json::Val;
use regex::{Match, Regex, RegexBuilder};

use super::meter;
use super::value::{Answer, Error, Value};

/// The list of jq's match objects: the first, or with the flag `g` all.
pub(super) fn matches(subject: &Value, pattern: &Value, flags: &Value) -> Answer {
    let flags = if flags.val == Val::Null { "" } else { flags.text()? };
    let (text, pattern) = (subject.text()?, pattern.text()?);
    if let Some(flag) = flags.chars().find(|&flag| !"gixnspl".contains(flag)) {
        return Err(Error::str(format_args!("invalid regex flag: {flag}")));
    }
    if let Some(part) = read_otherwise(pattern, flags, text) {
        meter::unsupported(format!("{part} in a regular expression"));
    }
    let regex = compiled(pattern, flags);
    let (mut found, mut from) = (Vec::new(), Some(0));
    while let Some(groups) = from.and_then(|from| regex.captures_at(text, from)) {
        let whole = groups.get_match();
        let names = regex.capture_names().zip(groups.iter()).skip(1);
        let captures = names.map(|(name, group)| {
            let name = name.map(|name| name.to_owned().into()).unwrap_or_default();
            described(text, group, ("name", name))
        });
        found.push(described(text, Some(whole), ("captures", captures.collect::<Answer>()?))?);
        // After an empty match the search moves on by one character.
        let next = text[whole.end()..].chars().next().map(char::len_utf8);
        let skipped = if whole.is_empty() { next } else { Some(0) };
        if flags.contains('g') && skipped.is_some_and(|bytes| bytes > 1) {
            meter::unsupported("an empty match before a character beyond ASCII".into());
        }
        from = skipped.filter(|_| flags.contains('g')).map(|bytes| whole.end() + bytes);
    }
    Ok(found.into_iter().collect())
}

fn described(text: &str, part: Option<Match>, last: (&str, Value)) -> Answer {
    let count = |text: &str| Value::from(text.chars().count());
    let members = match part {
        Some(part) => [
            ("offset", count(&text[..part.start()])),
            ("length", count(part.as_str())),
            ("string", part.as_str().to_owned().into()),
        ],
        None => [("offset", (-1isize).into()), ("string", Value::default()), ("length", count(""))],
    };
    Value::from_map(
        members.into_iter().chain([last]).map(|(name, it)| (name.to_owned().into(), it)),
    )
}

/// What this library would accept, but take in another sense than jq's.
fn read_otherwise(pattern: &str, flags: &str, text: &str) -> Option<String> {
    let mut suspects = vec!["*+", "++", "?+", "}+", "&&", "~~", r"\<", r"\>", r"\v"];
    suspects.extend((!text.is_ascii()).then_some("[:"));
    suspects.extend(text.ends_with('\n').then_some("$"));
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        if let Some(suspect) = suspects.iter().find(|suspect| rest.starts_with(**suspect)) {
            return Some(format!("`{suspect}`"));
        }
        let is_class = [r"\p{", r"\P{", r"\x{"].iter().any(|start| rest.starts_with(start));
        let length = match first {
            '\\' if is_class => rest.find('}').map_or(rest.len(), |end| end + 1),
            '\\' => rest.chars().take(2).map(char::len_utf8).sum(),
            other => other.len_utf8(),
        };
        rest = &rest[length..];
    }
    flags.chars().find(|flag| "ln".contains(*flag)).map(|flag| format!("the flag {flag}"))
}

/// A condition asks for the same few at every step.
fn compiled(pattern: &str, flags: &str) -> Rc<Regex> {
    const KEPT: usize = 64;
    thread_local!(static CACHE: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default());
    let key = format!("{flags} {pattern}");
    if let Some(regex) = CACHE.with_borrow(|cache| cache.get(&key).cloned()) {
        return regex;
    }
    let mut builder = RegexBuilder::new(pattern);
    builder.case_insensitive(flags.contains('i')).ignore_whitespace(flags.contains('x'));
    let regex = builder.dot_matches_new_line(flags.contains('p')).build().unwrap_or_else(|error| {
        let reason = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
        meter::unsupported(format!("the regular expression {pattern:?} ({reason})"))
    });
    CACHE.with_borrow_mut(|cache| {
        if cache.len() == KEPT {
            cache.clear();
        }
        cache.entry(key).or_insert(regex.into()).clone()
    })
}
