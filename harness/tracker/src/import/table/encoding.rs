//! From bytes to text, for files that seldom say how they are encoded.

use std::cmp::Reverse;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    Encoding, GB18030, ISO_8859_15, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251,
    WINDOWS_1252,
};

use super::delimited;
use crate::import::{ImportError, Notes, Options};

const SAMPLE_BYTES: usize = 1 << 20;

pub fn decode(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<String, ImportError> {
    let (encoding, bytes) = match (Encoding::for_bom(bytes), &options.encoding) {
        (Some((encoding, mark)), _) => (encoding, &bytes[mark..]),
        (None, Some(name)) => (named(name)?, bytes),
        (None, None) => (evident(bytes).unwrap_or_else(|| guess(bytes, options, notes)), bytes),
    };
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or(ImportError::BadEncoding(encoding.name()))?;
    // Files that were joined end to end keep their marks, and DOS ended a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        return Err(ImportError::Unsupported("not text"));
    }
    Ok(text.to_owned())
}

fn named(name: &str) -> Result<&'static Encoding, ImportError> {
    let label = if name.eq_ignore_ascii_case("cp932") { "shift_jis" } else { name };
    Encoding::for_label(label.as_bytes())
        .ok_or_else(|| ImportError::NoSuchEncoding(name.to_owned()))
}

fn evident(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, ..] => Some(UTF_16BE),
        _ => std::str::from_utf8(bytes).is_ok().then_some(UTF_8),
    }
}

/// Statistics say little about a short file, so the encoding in which the headings make most
/// sense wins, and statistics only break a tie.
fn guess(bytes: &[u8], options: &Options, notes: &mut Notes) -> &'static Encoding {
    let from_first_accent = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(64)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&from_first_accent[..from_first_accent.len().min(SAMPLE_BYTES)], false);
    let likeliest = detector.guess(None, Utf8Detection::Deny);

    let sense = |encoding: &&'static Encoding| {
        let (text, _) =
            encoding.decode_without_bom_handling(&bytes[..bytes.len().min(SAMPLE_BYTES)]);
        Reverse(delimited::best_delimiter(&text, options).0)
    };
    let candidates = redmine_default(bytes).into_iter().chain([likeliest]);
    let candidates = candidates.chain([WINDOWS_1252, WINDOWS_1251, SHIFT_JIS, GB18030]);
    let encoding = candidates.min_by_key(sense).unwrap_or(likeliest);
    notes.say(&format!(
        "The file is not UTF-8 and was read as {}; if its letters look wrong, give --encoding",
        encoding.name()
    ));
    encoding
}

/// Redmine's western encodings differ from their neighbours in too few letters to be detected.
fn redmine_default(bytes: &[u8]) -> Option<&'static Encoding> {
    let first_line =
        bytes.split(|byte| *byte == b'\n').next().filter(|line| line.starts_with(b"#"))?;
    let headings = WINDOWS_1252.decode_without_bom_handling(first_line).0;
    let is_western = ["Subject", "Thema", "Sujet", "Título"].iter().any(|h| headings.contains(h));
    if headings.contains("Asunto") && !bytes.iter().any(|byte| (0x80..0xa0).contains(byte)) {
        Some(ISO_8859_15)
    } else {
        is_western.then_some(WINDOWS_1252)
    }
}
