//! The parts of a text that are not compared, such as a clock within a line.

use std::borrow::Cow;
use std::fmt;

use regex::Regex;
use serde::Deserialize;

/// Stands where a part was. A part that is missing is then a difference.
const BLANK: &str = "\u{fffc}";

/// One regular expression, or several.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Written")]
pub struct Mask(Vec<Regex>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a mask is a regular expression, or a list of them")]
enum Written {
    One(String),
    Several(Vec<String>),
}

impl TryFrom<Written> for Mask {
    type Error = regex::Error;

    fn try_from(written: Written) -> Result<Self, regex::Error> {
        let patterns = match written {
            Written::One(pattern) => vec![pattern],
            Written::Several(patterns) => patterns,
        };
        patterns.iter().map(|pattern| Regex::new(pattern)).collect::<Result<_, _>>().map(Self)
    }
}

impl Mask {
    pub(super) fn apply<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        self.0.iter().fold(text, |text, regex| match regex.replace_all(&text, BLANK) {
            Cow::Owned(masked) => masked.into(),
            Cow::Borrowed(_) => text,
        })
    }

    /// Whether it leaves nothing of a line with all sorts of characters.
    pub(super) fn hides_all(&self) -> bool {
        self.apply("Gold = 12, <at> \"b_3\"".into()).replace(BLANK, "").is_empty()
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(Regex::as_str).eq(other.0.iter().map(Regex::as_str))
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Regex::as_str).collect::<Vec<_>>().join(" and "))
    }
}
