//! Takes numbered ids out of names, values and messages, as signatures do.
//!
//! Signature ids and bugs' details are made of the results, and users have stored them. So nothing
//! here may change, and it learns nothing from a corpus.

use crate::Json;

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// A member's name: `u4` is an id, while `score2` and `gold2` stay apart.
pub fn name(name: &str) -> String {
    const SHORTEST_WORD: usize = 3;
    replace_runs(name, char::is_alphanumeric, |word| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        match word {
            _ if !has_digit(word) => word.to_owned(),
            _ if stem.len() >= SHORTEST_WORD && !has_digit(stem) => format!("{stem}*"),
            _ => "*".to_owned(),
        }
    })
}

pub fn message(text: &str) -> String {
    const LONGEST: usize = 1000;
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let words = replace_runs(&without_places(text), is_part, |word| {
        if has_digit(word) { "*" } else { word }.to_owned()
    });
    words.chars().take(LONGEST).collect()
}

/// A decision, or another item of a set.
pub fn value(value: &Json) -> String {
    fn general(value: &Json) -> Json {
        match value {
            Json::Int(_) | Json::Number(_) => "*".into(),
            Json::String(text) => message(text).as_str().into(),
            Json::Array(items) => {
                let mut kinds: Vec<_> = items.iter().map(general).collect();
                kinds.dedup();
                Json::array(kinds)
            }
            Json::Object(object) => {
                let members = object.sorted().map(|(member, value)| (name(member), general(value)));
                Json::Object(
                    members.collect::<std::collections::BTreeMap<_, _>>().into_iter().collect(),
                )
            }
            Json::Null | Json::Bool(_) => value.clone(),
        }
    }
    general(value).label()
}

/// Drops what changes with the machine or an unrelated edit: a source file's folder and line, and
/// memory addresses.
pub fn without_places(text: &str) -> String {
    drop_places(text, source_file)
}

/// Like [`without_places`], but `unit.hp:-1` is not taken for a file, and keeps its value.
pub fn without_source_places(text: &str) -> String {
    const ENDINGS: [&str; 34] = [
        "c", "cc", "cjs", "clj", "cpp", "cs", "cxx", "dart", "dpr", "ex", "fs", "gd", "go", "h",
        "hpp", "hs", "inc", "java", "js", "kt", "lpr", "lua", "mjs", "ml", "pas", "php", "pl",
        "pp", "py", "rb", "rs", "scala", "swift", "ts",
    ];
    drop_places(text, |word| {
        let is_source =
            |file: &&str| file.rsplit('.').next().is_some_and(|it| ENDINGS.contains(&it));
        // A path from a root is another on each machine, whatever it names.
        let is_rooted = word.starts_with('/') || word.contains(":\\");
        source_file(word)
            .filter(|file| is_source(file) || is_rooted && !word.contains(&format!("{file}:")))
    })
}

fn drop_places(text: &str, source_file: fn(&str) -> Option<&str>) -> String {
    let is_part = |c: char| !c.is_whitespace() && !"\"'()<>,".contains(c);
    let mut after_line = false;
    replace_runs(text, is_part, |word| {
        let is_line_number =
            std::mem::replace(&mut after_line, word.rsplit(':').next() == Some("line"))
                && word.trim_end_matches([':', '.']).parse::<u32>().is_ok();
        let is_address = word.starts_with("0x") && word.len() >= 10;
        if is_line_number || is_address { "*" } else { source_file(word).unwrap_or(word) }
            .to_owned()
    })
}

/// `rules.rs`, from `src/rules.rs:12:5`.
fn source_file(word: &str) -> Option<&str> {
    let file = word.rsplit(['/', '\\']).next()?.split(':').next()?;
    let (stem, ending) = file.rsplit_once('.')?;
    let is_ending =
        (1..=5).contains(&ending.len()) && ending.bytes().all(|b| b.is_ascii_lowercase());
    (!stem.is_empty() && is_ending).then_some(file)
}

fn replace_runs(
    text: &str,
    is_part: impl Fn(char) -> bool,
    mut replace: impl FnMut(&str) -> String,
) -> String {
    let mut replaced = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c| !is_part(c)) {
        let run = piece.trim_end_matches(|c| !is_part(c));
        if !run.is_empty() {
            replaced += &replace(run);
        }
        replaced += &piece[run.len()..];
    }
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_and_numbers_go() {
        assert_eq!(["u4", "hp", "score2", "p1_gold"].map(name), ["*", "hp", "score*", "*_gold"]);
        assert_eq!(message("unit red-inf-12 has -1.5 hp in (3, 4)"), "unit * has * hp in (*, *)");
        assert_eq!(
            value(&r#"{"to":[1,2],"move":"u4"}"#.parse().unwrap()),
            r#"{"move":"*","to":["*"]}"#
        );
    }

    #[test]
    fn places_go_and_values_stay() {
        for (text, plain) in [
            ("panicked at src/sea/move.rs:120:5: index 7", "panicked at move.rs index 7"),
            (r#"File "C:\game\rules.py", line 12, in step"#, r#"File "rules.py", line *, in step"#),
            ("<Unit at 0x7f3a12345678> has 2.5 hp", "<Unit at *> has 2.5 hp"),
        ] {
            assert_eq!(without_places(text), plain);
        }
    }
}
