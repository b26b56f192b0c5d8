//! Reading play files and bare saves.

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::{Action, Assertion, Demand, FORMAT, Play, Rolls, Save, Start, Step, ending_of};
use crate::condition::Condition;
use crate::json::{Json, Object, pointer_segments};
use crate::spelling::meant;
use crate::{Error, Result, files, limits};

/// Where a play comes from, which decides what a cut-off last line means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It is damage.
    Corpus,
    /// The game crashed while writing it; what came before stands.
    Journal,
    /// The same, but it is a stranger's, so no expression is taken from it.
    Tester,
}

/// Gives the unpacked bytes of the save that a header names. The name is bare: it holds no folder.
pub type SaveSource<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

#[derive(Debug)]
pub struct Read {
    pub play: Play,
    pub warning: Vec<String>,
}

impl Play {
    /// Reads a file from outside the corpus: a play, a journal or a bare save.
    pub fn read_file(path: &Path) -> Result<Read> {
        Self::read_file_from(path, Origin::Journal)
    }

    pub fn read_file_from(path: &Path, origin: Origin) -> Result<Read> {
        let (bytes, name) = read_outside(path)?;
        if !Self::is_play(path, &bytes) {
            let start = Start::Save(Save::named(bytes, &name));
            return Ok(Read { play: Self::new(start), warning: Vec::new() });
        }
        Self::parse(path, &bytes, origin, &|name| read_save_beside(path, name))
    }

    /// Tells a play from a bare save, by its ending or its header.
    pub fn is_play(path: &Path, bytes: &[u8]) -> bool {
        let has_header = || {
            let text = files::plain_text(bytes);
            let first =
                text.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
            parse_line(first).is_ok_and(|header| header.get("quiver").is_some())
        };
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl")) || has_header()
    }

    /// Reads a play's text. `path` is only for messages.
    pub fn parse(path: &Path, bytes: &[u8], origin: Origin, saves: SaveSource) -> Result<Read> {
        let text = files::plain_text(bytes);
        let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
        let mut filled = (1..).zip(&lines).filter(|(_, line)| !line.trim_ascii().is_empty());
        let bad = |number| move |problem| Error::bad_file(path, Some(number), problem);

        let (number, first) = filled.next().ok_or_else(|| bad(1)(NO_HEADER.into()))?;
        let header = parse_line(first).map_err(bad(number))?;
        let start = match read_start(&header).map_err(bad(number))? {
            Header::Start(start) => start,
            Header::SaveFile(name, save) => Start::Save(save.with_bytes(saves(name)?)),
        };
        let mut play = Self { notes: other_members(&header, &HEADER_MEMBERS), ..Self::new(start) };
        if !play.start.rolls().is_empty() {
            play.notes.edit([("rolls", None), ("rolls_for", None)]);
        }
        let mut warnings = Vec::new();
        let mut warn =
            |number, text: &str| warnings.push(format!("{}:{number}: {text}", path.display()));
        if origin == Origin::Tester && take_expression(&mut play.notes) {
            warn(number, NO_EXPRESSIONS);
        }
        play.adopt_assertions();

        for (number, line) in filled {
            match parse_line(line) {
                Ok(mut line) => {
                    let is_censored = origin == Origin::Tester && take_expression(&mut line);
                    if is_censored {
                        warn(number, NO_EXPRESSIONS);
                    }
                    if !is_censored || KINDS.iter().any(|kind| line.get(kind).is_some()) {
                        play.push_line(&line).map_err(bad(number))?;
                    }
                }
                Err(_) if origin != Origin::Corpus && number == lines.len() && is_cut_off(line) => {
                    warn(number, "the last line is cut off; read up to it");
                }
                Err(problem) => return Err(bad(number)(problem)),
            }
        }
        let misspelt = play.misspelt_members().into_iter();
        warnings.extend(misspelt.map(|(_, doubt)| format!("{}: {doubt}", path.display())));
        Ok(Read { play, warning: warnings })
    }

    /// Adds one line after the header, or says what is wrong with it.
    pub fn push_line(&mut self, line: &Object) -> Result<(), String> {
        let mut kinds = KINDS.into_iter().filter_map(|kind| Some((kind, line.get(kind)?)));
        let (kind, value) = match (kinds.next(), kinds.next()) {
            (Some(only), None) => only,
            // Release 0.1 allowed `assert` as a note on any line.
            (Some(first), Some(("assert", _))) => first,
            (Some((a, _)), Some((b, _))) => {
                return Err(format!("has both `{a}` and `{b}`. Give each its own line"));
            }
            _ if line.get("quiver").is_some() => {
                return Err("is a second header. Give each game its own file".into());
            }
            _ => {
                let meant = line.iter().find_map(|(name, _)| meant(name, &KINDS));
                let advice = match meant {
                    Some(kind) => format!("Did you mean `{kind}`?"),
                    None => format!("Each needs one of: {}", KINDS.join(", ")),
                };
                return Err(format!("is a line of unknown kind. {advice}"));
            }
        };
        match kind {
            "decision" | "undo" => {
                self.steps.push(read_step(kind, value, line)?);
                self.adopt_assertions();
            }
            _ => {
                let mut assertion = read_assertion(kind, value, line)?;
                let beside = take_assertions(&mut assertion.notes);
                self.assertions_at_mut(self.steps.len())
                    .extend([assertion].into_iter().chain(beside));
            }
        }
        Ok(())
    }

    /// Checks what was asserted on the last step's own line, or in the header, as if it followed.
    fn adopt_assertions(&mut self) {
        let notes = self.steps.last_mut().map_or(&mut self.notes, |step| &mut step.notes);
        let adopted = take_assertions(notes);
        self.assertions_at_mut(self.steps.len()).extend(adopted);
    }
}

pub(super) const KINDS: [&str; 6] =
    ["decision", "undo", "expect", "refuse", "refuse_undo", "assert"];
pub(super) const ASSERTIONS: [&str; 4] = ["expect", "refuse", "refuse_undo", "assert"];
const NO_EXPRESSIONS: &str = "an `assert` with an expression is never taken from a tester's file, and is left out. If the play is your own, add it as a case instead";
pub(super) const HEADER_MEMBERS: [&str; 7] =
    ["quiver", "setup", "seed", "save", "save_base64", "save_file", "save_ending"];
const NO_HEADER: &str =
    r#"a play must begin with a header, such as {"quiver":1,"setup":{},"seed":1}"#;

/// A link could lead anywhere on the developer's machine, and its target would enter the corpus.
fn read_save_beside(play: &Path, name: &str) -> Result<Vec<u8>> {
    let path = play.with_file_name(name);
    if path.is_symlink() {
        return Err(Error::bad_file(&path, None, "is a link. Put the save itself beside the play"));
    }
    files::read(&path, limits::FILE_BYTES)
}

/// A file's bytes, and the name that goes with them. Only what quiver packed is unpacked: any other
/// `.zst` is a save as its game wrote it.
fn read_outside(path: &Path) -> Result<(Vec<u8>, String)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.ends_with(".save.zst") || name.ends_with(".jsonl.zst") {
        return Ok((files::read(path, limits::FILE_BYTES)?, String::new()));
    }
    Ok((files::read_as_is(path, limits::FILE_BYTES)?, name.into_owned()))
}

fn parse_line(line: &[u8]) -> Result<Object, String> {
    if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"]
        .iter()
        .any(|mark| line.starts_with(mark.as_bytes()))
    {
        return Err(
            "has a merge conflict marker. Settle the conflict, and then repeat the command".into(),
        );
    }
    let text = str::from_utf8(line).map_err(|_| "is not UTF-8. Save the file as UTF-8")?;
    match text.trim_end().parse() {
        Ok(Json::Object(line)) => Ok(line),
        Ok(_) => Err("is not a JSON object. Each line of a play must be one".into()),
        Err(error) => Err(format!("is not JSON: {error}. Mend the line, or restore the file")),
    }
}

/// Whether a line is the start of a good one. A crash can also leave half a character, or zeros.
fn is_cut_off(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line);
    let text = text.trim_end_matches(['\0', char::REPLACEMENT_CHARACTER]);
    serde_json::from_str::<serde_json::Value>(text).is_err_and(|error| error.is_eof())
}

enum Header<'a> {
    Start(Start),
    /// The save's bytes are still to be read.
    SaveFile(&'a str, Save),
}

fn read_start(header: &Object) -> Result<Header<'_>, String> {
    match header.get("quiver").ok_or(NO_HEADER)?.as_integer() {
        Some(version) if (1..=FORMAT.into()).contains(&version) => {}
        Some(version) if version > FORMAT.into() => {
            return Err(format!(
                "is in play format {version}, from a newer quiver. Upgrade quiver to read it"
            ));
        }
        _ => return Err("`quiver` must be the number 1 or 2".into()),
    }
    let present = |name| header.get(name).filter(|value| **value != Json::Null);
    let mut saves = ["save", "save_base64", "save_file"]
        .into_iter()
        .filter_map(|name| Some((name, present(name)?)));
    let seed = present("seed").map(|it| it.as_integer().ok_or("`seed` must be a whole number"));
    let seed = seed.transpose()?;
    let Some((member, save)) = saves.next() else {
        let setup = present("setup").cloned().unwrap_or_else(|| Json::object([]));
        // In format 1, a header's `rolls` was a note like any other.
        let is_first_format = header.get("quiver").and_then(Json::as_integer) == Some(1);
        let rolls = if is_first_format { Rolls::default() } else { Rolls::read(header)? };
        return Ok(Header::Start(Start::Setup { setup, seed: seed.unwrap_or(1), rolls }));
    };
    if saves.next().is_some() || present("setup").is_some() {
        return Err("has more than one start. Keep `setup`, or one save".into());
    }
    let text = save.as_str().ok_or_else(|| format!("`{member}` must be text"))?;
    let ending = match present("save_ending").map(Json::as_str) {
        Some(Some(ending)) if ending_of(ending) == Some(ending) => Some(ending),
        Some(_) => return Err(r#"`save_ending` must be a file's ending, such as ".sav""#.into()),
        None if member == "save_file" && !text.ends_with(".save.zst") => {
            ending_of(text.trim_end_matches(".zst"))
        }
        None => None,
    };
    let save = Save { bytes: [].into(), ending: ending.map(Into::into), seed };
    let bytes = match member {
        "save" => text.as_bytes().to_vec(),
        "save_base64" => BASE64_STANDARD
            .decode(text)
            .map_err(|error| format!("`save_base64` is not base64: {error}"))?,
        _ if text.contains(['/', '\\', ':', '\0']) || text.trim_matches('.').is_empty() => {
            return Err(format!(
                "`save_file` must be the bare name of a file beside the play, not {text:?}"
            ));
        }
        _ => return Ok(Header::SaveFile(text, save)),
    };
    Ok(Header::Start(Start::Save(save.with_bytes(bytes))))
}

fn read_step(kind: &str, value: &Json, line: &Object) -> Result<Step, String> {
    let action = match (kind, value) {
        ("decision", decision) => Action::Decision(decision.clone()),
        (_, Json::Bool(true)) => Action::Undo,
        _ => return Err("`undo` must be true. Remove the line if nothing was undone".into()),
    };
    let notes = other_members(line, &[kind, "rolls", "rolls_for"]);
    Ok(Step { rolls: Rolls::read(line)?, notes, ..Step::new(action) })
}

/// Takes the well-formed assertions out of a line's notes.
fn take_assertions(notes: &mut Object) -> Vec<Assertion> {
    let mut taken = Vec::new();
    for kind in ASSERTIONS {
        let Some(Ok(read)) = notes.get(kind).map(|value| read_assertion(kind, value, notes)) else {
            continue;
        };
        let because = read.is_refuse().then_some("because");
        notes.edit([kind].into_iter().chain(because).map(|name| (name, None)));
        taken.push(Assertion::new(read.demand));
    }
    taken
}

/// Removes an `assert` member unless it is a path and a value, and says whether it did.
fn take_expression(line: &mut Object) -> bool {
    let is_expression = |value: &Json| !value.as_str().is_some_and(Condition::is_pattern);
    line.get("assert").is_some_and(is_expression).then(|| line.edit([("assert", None)])).is_some()
}

pub(super) fn read_assertion(kind: &str, value: &Json, line: &Object) -> Result<Assertion, String> {
    if kind == "assert" {
        let text =
            value.as_str().ok_or(r#"`assert` must be a condition, such as ".state.turn > 1""#)?;
        let requirement =
            text.parse().map_err(|error| format!("`assert` has a mistake {error}"))?;
        return Ok(Assertion {
            demand: Demand::Assert(requirement),
            notes: other_members(line, &[kind]),
        });
    }
    if kind == "expect" {
        let values = value.as_object().filter(|values| {
            !values.is_empty()
                && values.iter().all(|(pointer, _)| pointer_segments(pointer).is_some())
        });
        let values =
            values.ok_or(r#"`expect` must give values by path, such as {"/state/turn":2}"#)?;
        let (demand, notes) = (Demand::Expect(values.clone()), other_members(line, &[kind]));
        let assertion = Assertion { demand, notes };
        return assertion.tolerance().map(|_| assertion);
    }
    let because = match line.get("because") {
        None | Some(Json::Null) => None,
        Some(text) => Some(text.as_str().ok_or("`because` must be text")?.to_owned()),
    };
    let demand = match (kind, value) {
        ("refuse", decision) => Demand::Refuse { decision: decision.clone(), because },
        (_, Json::Bool(true)) => Demand::RefuseUndo { because },
        _ => {
            return Err(
                r#"`refuse_undo` must be true. To make an undo, write {"undo":true}"#.into()
            );
        }
    };
    Ok(Assertion { demand, notes: other_members(line, &[kind, "because"]) })
}

fn other_members(line: &Object, known: &[&str]) -> Object {
    if line.iter().all(|(name, _)| known.contains(&name)) {
        return Object::default();
    }
    line.iter()
        .filter(|(name, _)| !known.contains(name))
        .map(|(name, value)| (name, value.clone()))
        .collect()
}
