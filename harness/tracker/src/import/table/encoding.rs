//! A file's text, and what to say when its encoding is in doubt.

use quiver_system::text::{self, Encoding};

use crate::Remedy;
use crate::import::{ImportError, Notes, Options};

pub fn decode(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<String, ImportError> {
    let read = text::decode(bytes, options.encoding.as_deref().map(named).transpose()?);
    let encoding = read.encoding.name();
    // Files that were joined end to end keep their marks, and DOS ended a file with Ctrl-Z.
    let text = read.text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        return Err(ImportError::NotText);
    }
    if read.is_damaged {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(ImportError::BadEncoding { encoding, line: before.split('\n').count() });
    }
    if read.is_guess {
        let line = first_line_outside_utf8(bytes)?;
        let remark = format!("Line {line} is not UTF-8, and the file was read as {encoding}");
        notes.say(&remark).remedy(Remedy::Encoding(&[]));
    } else if encoding != "UTF-8" {
        notes.say(&format!("The file was read as {encoding}"));
    }
    Ok(text.to_owned())
}

/// No encoding is right for a file whose other lines are UTF-8: it would garble them all.
fn first_line_outside_utf8(bytes: &[u8]) -> Result<usize, ImportError> {
    let lines = || (1..).zip(bytes.split(|byte| *byte == b'\n')).filter(|(_, l)| !l.is_ascii());
    let bad = || lines().filter(|(_, line)| str::from_utf8(line).is_err());
    let line = bad().next().map_or(1, |(number, _)| number);
    match bad().count() * 2 < lines().count() {
        true => Err(ImportError::BadEncoding { encoding: "UTF-8", line }),
        false => Ok(line),
    }
}

fn named(name: &str) -> Result<&'static Encoding, ImportError> {
    let label = if name.eq_ignore_ascii_case("cp932") { "shift_jis" } else { name };
    Encoding::for_label(label.as_bytes())
        .ok_or_else(|| ImportError::NoSuchEncoding(name.to_owned()))
}
