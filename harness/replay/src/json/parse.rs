//! A strict JSON parser that skips the bytes it saw in the previous text.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use super::object::Names;
use super::{Json, Object};
use crate::limits;

/// A container shorter than this is cheaper to parse again than to outline.
const OUTLINED_FROM: usize = if cfg!(test) { 8 } else { 1024 };

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{problem} at column {column}")]
pub struct ParseError {
    pub problem: String,
    pub column: usize,
}

impl FromStr for Json {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(Parser::new(text, limits::DEPTH).document(Hint::default())?.0)
    }
}

impl Json {
    /// Parses a line that quiver wrote, which wraps an engine's value in a few more levels.
    pub(crate) fn parse_stored(text: &str) -> Result<Self, ParseError> {
        Ok(Parser::new(text, limits::DEPTH + 4).document(Hint::default())?.0)
    }
}

/// Parses a series of similar texts. Where the bytes repeat, the earlier value is shared.
#[derive(Default)]
pub struct Reader {
    text: String,
    value: Json,
    outline: Outline,
}

impl Reader {
    pub fn parse(&mut self, text: &str) -> Result<Json, ParseError> {
        let text = text.trim_matches([' ', '\t', '\r', '\n']);
        let hint =
            Hint { value: Some(&self.value), text: &self.text, outline: Some(&self.outline) };
        (self.value, self.outline) = Parser::new(text, limits::DEPTH).document(hint)?;
        text.clone_into(&mut self.text);
        Ok(self.value.clone())
    }
}

/// Where each child of a large container lies in that container's text.
type Outline = Option<Arc<[Span]>>;

struct Span {
    bytes: Range<u32>,
    outline: Outline,
}

/// A value likely to resemble the next one, with its text if that is known.
#[derive(Clone, Copy, Default)]
struct Hint<'a> {
    value: Option<&'a Json>,
    text: &'a str,
    outline: Option<&'a Outline>,
}

impl<'a> Hint<'a> {
    fn child(self, at: usize) -> Option<Self> {
        let value = Some(match self.value? {
            Json::Array(items) => items.get(at)?,
            Json::Object(object) => object.values.get(at)?,
            _ => return None,
        });
        let Some(Some(spans)) = self.outline else {
            return Some(Self { value, ..Self::default() });
        };
        let Span { bytes, outline } = &spans[at];
        let text = &self.text[bytes.start as usize..bytes.end as usize];
        Some(Self { value, text, outline: Some(outline) })
    }
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    depth_left: usize,
    values_left: usize,
    /// The children of every open container, innermost last.
    children: Vec<Json>,
    spans: Vec<Span>,
}

type Parsed = Result<(Json, Outline), ParseError>;

impl<'t> Parser<'t> {
    fn new(text: &'t str, depth_left: usize) -> Self {
        let values_left = limits::VALUES;
        Self { text, at: 0, depth_left, values_left, children: Vec::new(), spans: Vec::new() }
    }

    fn document(mut self, hint: Hint) -> Parsed {
        self.skip_space();
        let parsed = self.value(hint)?;
        self.skip_space();
        if self.at < self.text.len() { Err(self.error("text after the value")) } else { Ok(parsed) }
    }

    fn value(&mut self, hint: Hint) -> Parsed {
        // Only these end themselves: `12` is also the start of `123`.
        if hint.text.ends_with(['}', ']', '"'])
            && self.rest().starts_with(hint.text.as_bytes())
            && let Hint { value: Some(value), outline: Some(outline), .. } = hint
        {
            self.at += hint.text.len();
            return Ok((value.clone(), outline.clone()));
        }
        let scalar = match self.peek() {
            Some(b'{') => return self.object(hint),
            Some(b'[') => return self.array(hint),
            Some(b'"') => match (self.string()?, hint.value) {
                (text, Some(same @ Json::String(known))) if **known == *text => same.clone(),
                (text, _) => Json::String(text.into()),
            },
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ if self.eat("true") => Json::Bool(true),
            _ if self.eat("false") => Json::Bool(false),
            _ if self.eat("null") => Json::Null,
            _ if self.eat("NaN") || self.eat("Infinity") => {
                return Err(self.error("NaN and Infinity are not JSON; write null or a string"));
            }
            _ => return Err(self.error("expected a value")),
        };
        Ok((scalar, None))
    }

    fn array(&mut self, hint: Hint) -> Parsed {
        let (items, outline) = self.container("]", |_, at| Ok(hint.child(at)))?;
        Ok((Json::Array(items), outline))
    }

    fn object(&mut self, hint: Hint) -> Parsed {
        let known = hint.value.and_then(Json::as_object).map(|object| &object.names);
        let expected = known.map_or(&[][..], |names| &names.written);
        let mut new_names: Option<Vec<Arc<str>>> = None;
        let (values, outline) = self.container("}", |parser, at| {
            let name = parser.member_name()?;
            if new_names.is_none() && expected.get(at).is_some_and(|same| **same == *name) {
                return Ok(hint.child(at));
            }
            let was_at = known.and_then(|names| names.position(&name));
            let name = was_at.map_or_else(|| name.into(), |at| expected[at].clone());
            new_names.get_or_insert_with(|| expected[..at].to_vec()).push(name);
            Ok(was_at.and_then(|at| hint.child(at)))
        })?;
        let names = match (new_names, known) {
            (None, Some(names)) if expected.len() == values.len() => names.clone(),
            (written, _) => {
                let names =
                    Names::new(written.unwrap_or_else(|| expected[..values.len()].to_vec()));
                if let Some(name) = names.repeated() {
                    return Err(self.error(&format!("the member {name:?} stands twice")));
                }
                Arc::new(names)
            }
        };
        Ok((Json::Object(Object { names, values }), outline))
    }

    /// Reads children up to `close`. `before_child` reads what leads each one, and gives its hint.
    fn container<'h>(
        &mut self,
        close: &str,
        mut before_child: impl FnMut(&mut Self, usize) -> Result<Option<Hint<'h>>, ParseError>,
    ) -> Result<(Arc<[Json]>, Outline), ParseError> {
        let (start, first) = (self.at, self.children.len());
        self.depth_left = self.depth_left.checked_sub(1).ok_or_else(|| {
            self.error(&format!("nested more than {} levels deep", limits::DEPTH))
        })?;
        self.at += 1;
        self.skip_space();
        while !self.eat(close) {
            let count = self.children.len() - first;
            if count > 0 && !self.eat(",") {
                return Err(self.error(&format!("expected , or {close}")));
            }
            self.values_left = self
                .values_left
                .checked_sub(1)
                .ok_or_else(|| self.error(&format!("more than {} values", limits::VALUES)))?;
            self.skip_space();
            let hint = before_child(self, count)?;
            // With no earlier version to go by, a child probably has its neighbour's shape.
            let neighbour = self.children[first..].last().filter(|_| hint.is_none()).cloned();
            let from = self.at - start;
            let hint = hint.unwrap_or(Hint { value: neighbour.as_ref(), ..Hint::default() });
            let (child, outline) = self.value(hint)?;
            self.children.push(child);
            self.spans.push(Span { bytes: from as u32..(self.at - start) as u32, outline });
            self.skip_space();
        }
        self.depth_left += 1;
        let spans = self.spans.drain(first..);
        let outline = (self.at - start >= OUTLINED_FROM).then(|| spans.collect());
        Ok((self.children.drain(first..).collect(), outline))
    }

    fn member_name(&mut self) -> Result<Cow<'t, str>, ParseError> {
        if self.peek() != Some(b'"') {
            return Err(self.error("expected a member's name in double quotes"));
        }
        let name = self.string()?;
        self.skip_space();
        if !self.eat(":") {
            return Err(self.error("expected :"));
        }
        self.skip_space();
        Ok(name)
    }

    fn string(&mut self) -> Result<Cow<'t, str>, ParseError> {
        let start = self.at;
        let mut escaped = false;
        self.at += 1;
        loop {
            self.skip_while(|byte| byte >= b' ' && byte != b'"' && byte != b'\\');
            match self.peek() {
                Some(b'"') => break,
                Some(b'\\') => (escaped, self.at) = (true, self.text.len().min(self.at + 2)),
                _ => return Err(self.error("a raw control character in a string")),
            }
        }
        self.at += 1;
        if !escaped {
            return Ok(self.text[start + 1..self.at - 1].into());
        }
        let text = serde_json::from_str::<String>(&self.text[start..self.at]);
        text.map(Cow::Owned).map_err(|_| self.error("a bad escape or lone surrogate in a string"))
    }

    fn number(&mut self) -> Result<Json, ParseError> {
        const MOST_EXPONENT_DIGITS: usize = 9;
        let digits = |parser: &mut Self| parser.skip_while(|byte| byte.is_ascii_digit());
        let start = self.at;
        self.eat("-");
        let mut valid = self.eat("0") || digits(self) > 0;
        if self.eat(".") {
            valid &= digits(self) > 0;
        }
        if self.eat("e") || self.eat("E") {
            let _sign = self.eat("+") || self.eat("-");
            valid &= (1..=MOST_EXPONENT_DIGITS).contains(&digits(self));
        }
        if !valid {
            return Err(self.error("a malformed number"));
        }
        let text = &self.text[start..self.at];
        Ok(text.parse().map_or_else(|_| Json::Number(text.into()), Json::Int))
    }

    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    #[inline]
    fn eat(&mut self, token: &str) -> bool {
        let found = token.bytes().eq(self.rest().iter().copied().take(token.len()));
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> usize {
        let count = self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        self.at += count;
        count
    }

    fn skip_space(&mut self) {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
    }

    #[cold]
    fn error(&self, problem: &str) -> ParseError {
        let problem = if self.at >= self.text.len() { "the text ends too soon" } else { problem };
        ParseError { problem: problem.to_owned(), column: self.at + 1 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::json::strategies;

    #[test]
    fn what_is_not_json_is_refused() {
        let deep = "[".repeat(limits::DEPTH + 1) + &"]".repeat(limits::DEPTH + 1);
        for text in [
            "",
            "[1,]",
            "[,1]",
            "{\"a\":1,}",
            "{a:1}",
            "01",
            "1.",
            "-",
            "1e",
            "1e9999999999",
            "[1 2]",
            "NaN",
            "[-Infinity]",
            "\"\\x\"",
            "\"\\ud800\"",
            "\"\t\"",
            "\"\\é\"",
            "{} {}",
            "tru",
            "{\"a\":1,\"a\":1}",
            "[{\"a\":1,\"b\":2},{\"a\":1,\"a\":2}]",
            &deep,
        ] {
            assert!(text.parse::<Json>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_longer_number_is_not_taken_for_the_last_one() {
        let mut reader = Reader::default();
        reader.parse(r#"{"turn":12,"name":"first"}"#).unwrap();
        let next = reader.parse(r#"{"turn":123,"name":"first"}"#).unwrap();
        assert_eq!(next.get("turn"), Some(&Json::Int(123)));
    }

    proptest! {
        #![proptest_config(strategies::seeded())]

        #[test]
        fn a_reader_gives_what_serde_json_gives(series in strategies::series()) {
            let mut reader = Reader::default();
            for value in series {
                let text = serde_json::to_string_pretty(&value).unwrap();
                let parsed = reader.parse(&text).unwrap().to_string();
                prop_assert_eq!(&parsed, &value.to_string());
                let plain = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
                prop_assert_eq!(plain(&parsed), plain(&text));
            }
        }
    }
}
