//! From bytes to text, as people save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;
use encoding_rs::UTF_8;

pub struct Text {
    /// Without a byte-order mark. Line ends are as they were.
    pub text: String,
    pub encoding: &'static Encoding,
    /// Nothing named the encoding and it is not UTF-8, so the user should hear which was taken.
    pub is_guess: bool,
    /// Some bytes are not of the encoding, and became U+FFFD.
    pub is_damaged: bool,
}

/// Reads what a person wrote. A byte-order mark decides the encoding; then `named`; then UTF-8, if
/// it fits; and last the guess that a browser would make.
pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> Text {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let known = marked.or(named).or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8));
    let (text, encoding, is_damaged) = known.unwrap_or_else(|| guess(bytes)).decode(bytes);
    Text { text: text.into_owned(), encoding, is_guess: known.is_none(), is_damaged }
}

/// For formats that must be Unicode, where a wrong guess would change a value unseen: follows and
/// drops a byte-order mark. What has none is left as it is, for the parser to check.
pub fn follow_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].into(),
        Some(_) => decode(bytes, None).text.into_bytes().into(),
        None => bytes.into(),
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn a_local_code_page_is_guessed_and_said_to_be() {
        for (encoding, words) in [
            (WINDOWS_1251, "Игра падает после высадки десанта"),
            (WINDOWS_1252, "Der Angriff über den Fluß läßt sich nicht würfeln"),
            (SHIFT_JIS, "上陸のあとでゲームが落ちます"),
        ] {
            let read = decode(&encoding.encode(words).0, None);
            assert_eq!((read.text.as_str(), read.encoding, read.is_guess), (words, encoding, true));
        }
    }

    #[test]
    fn a_mark_outranks_a_name_and_a_name_a_guess() {
        for marked in [&b"\xff\xfe\xe9\0"[..], b"\xfe\xff\0\xe9", b"\xef\xbb\xbf\xc3\xa9"] {
            assert_eq!(decode(marked, Some(WINDOWS_1251)).text, "é");
            assert_eq!(follow_mark(marked), "é".as_bytes());
        }
        assert_eq!(decode(b"\xe9", Some(WINDOWS_1251)).text, "й");
        assert!(decode(b"\xe9", Some(UTF_8)).is_damaged);
        assert_eq!(follow_mark(b"\xe9"), &b"\xe9"[..]);
    }
}
