//! jaq's values, held to jq's rules. jaq itself allows any key, and gives `null` where jq fails.

use std::cmp::Ordering;
use std::fmt;

use jaq_core::box_iter::BoxIter;
use jaq_core::path::Opt;
use jaq_core::{ValT, ValX, val};
use jaq_json::{Num, Val};

use super::{meter, text};

pub(super) type Error = jaq_core::Error<Value>;
pub(super) type Answer<T = Value> = Result<T, Error>;

/// Beyond this a double is no longer sure to be the whole number that it looks like.
const EXACT: f64 = 9_007_199_254_740_992.0;

#[derive(Debug, Clone, Default)]
pub(super) struct Value {
    pub val: Val,
    /// No less than the levels that the expression has wrapped around the parts of its input.
    pub nesting: usize,
}

impl Value {
    /// A value that is too deep could not even be dropped without overflowing the stack.
    pub fn nested(val: Val, nesting: usize) -> Self {
        let nesting = if matches!(val, Val::Arr(_) | Val::Obj(_)) { nesting } else { 0 };
        meter::check_nesting(nesting);
        Self { val, nesting }
    }

    /// Wraps the members or items of this one.
    pub fn parts(&self) -> impl Fn(Val) -> Self + use<> {
        let nesting = self.nesting.saturating_sub(1);
        move |val| Self::nested(val, nesting)
    }

    pub fn number(&self) -> Option<f64> {
        jaq_std::ValT::as_f64(&self.val)
    }

    pub fn text(&self) -> Answer<&str> {
        let text = if let Val::TStr(bytes) = &self.val { str::from_utf8(bytes).ok() } else { None };
        text.ok_or_else(|| Error::typ(self.clone(), "string"))
    }

    pub fn kind(&self) -> &'static str {
        match self.val {
            Val::Null => "null",
            Val::Bool(_) => "boolean",
            Val::Num(_) => "number",
            Val::TStr(_) | Val::BStr(_) => "string",
            Val::Arr(_) => "array",
            Val::Obj(_) => "object",
        }
    }

    /// The bounds of the slice that this object names, as a path holds it.
    pub fn as_range(&self) -> Option<val::Range<Self>> {
        let Val::Obj(members) = &self.val else { return None };
        let bound = |name: &'static str| members.get(&Val::utf8_str(name)).cloned().map(Self::from);
        Some(Some(bound("start")?)..Some(bound("end")?))
    }
}

/// Where an index falls in a list, unless before its start. It may be past the end.
pub(super) fn position(index: f64, length: usize) -> Option<usize> {
    let from_start =
        if index.trunc() < 0.0 { index.trunc() + length as f64 } else { index.trunc() };
    (from_start >= 0.0).then_some(from_start as usize)
}

/// A slice takes in each item that its bounds touch.
pub(super) fn span(range: val::Range<&Value>, length: usize) -> Answer<std::ops::Range<usize>> {
    let bound = |value: Option<&Value>, default: usize| match value {
        None | Some(Value { val: Val::Null, .. }) => Ok(default as f64),
        Some(value) => match value.number().ok_or_else(|| Error::typ(value.clone(), "number"))? {
            at if at < 0.0 => Ok((at + length as f64).max(0.0)),
            at => Ok(at.min(length as f64)),
        },
    };
    let start = bound(range.start, 0)? as usize;
    Ok(start..(bound(range.end, length)?.ceil() as usize).max(start))
}

impl ValT for Value {
    fn from_num(text: &str) -> Answer {
        Val::from_num(text).map(Self::from).map_err(Error::str)
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(members: I) -> Answer {
        let mut nesting = 0;
        let member = |(name, value): (Self, Self)| {
            name.text().map_err(|_| Error::typ(name.clone(), "object key"))?;
            nesting = nesting.max(value.nesting);
            Ok((name.val, value.val))
        };
        let members = members.into_iter().map(member).collect::<Answer<_>>()?;
        Ok(Self::nested(Val::obj(members), nesting + 1))
    }

    fn key_values(self) -> BoxIter<'static, Answer<(Self, Self)>> {
        let part = self.parts();
        let pairs = self.val.key_values();
        Box::new(pairs.map(move |it| it.map(|(k, v)| (k.into(), part(v))).map_err(Error::str)))
    }

    fn values(self) -> Box<dyn Iterator<Item = Answer>> {
        if !matches!(self.val, Val::Arr(_) | Val::Obj(_)) {
            return Box::new(std::iter::once(Err(Error::typ(self, "iterable (array or object)"))));
        }
        let part = self.parts();
        Box::new(self.val.values().flatten().map(move |value| Ok(part(value))))
    }

    fn index(self, index: &Self) -> Answer {
        let found = match (&self.val, &index.val) {
            (Val::Null, Val::TStr(_) | Val::Num(_) | Val::Obj(_)) => None,
            (Val::Obj(members), name @ Val::TStr(_)) => members.get(name).cloned(),
            (Val::Arr(items), Val::Num(_)) => {
                index.number().and_then(|at| items.get(position(at, items.len())?)).cloned()
            }
            (Val::Arr(_), Val::Arr(_)) => self.val.clone().index(&index.val).ok(),
            (Val::Arr(_) | Val::TStr(_), _) if let Some(range) = index.as_range() => {
                return self.range(range.start.as_ref()..range.end.as_ref());
            }
            _ => return Err(Error::index(self, index.clone())),
        };
        Ok(self.parts()(found.unwrap_or_default()))
    }

    fn range(self, range: val::Range<&Self>) -> Answer {
        match &self.val {
            Val::Null => Ok(self),
            Val::Arr(items) => {
                let items = items[span(range, items.len())?].iter().cloned();
                Ok(Self::nested(items.collect(), self.nesting))
            }
            _ => {
                let text = self.text()?;
                let span = span(range, text.chars().count())?;
                Ok(text.chars().skip(span.start).take(span.len()).collect::<String>().into())
            }
        }
    }

    fn map_values<'a, I>(self, _: Opt, _: impl Fn(Self) -> I) -> ValX<'a, Self> {
        unreachable!("every update is rewritten")
    }

    fn map_index<'a, I>(self, _: &Self, _: Opt, _: impl Fn(Self) -> I) -> ValX<'a, Self> {
        unreachable!("every update is rewritten")
    }

    fn map_range<'a, I>(
        self,
        _: val::Range<&Self>,
        _: Opt,
        _: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        unreachable!("every update is rewritten")
    }

    fn as_bool(&self) -> bool {
        self.val.as_bool()
    }

    fn into_string(self) -> Self {
        if matches!(self.val, Val::TStr(_)) { self } else { text::json(&self.val).into() }
    }
}

impl jaq_std::ValT for Value {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        let Val::Arr(items) = &self.val else { return Err(self) };
        Ok(items.iter().cloned().map(self.parts()).collect())
    }

    fn is_int(&self) -> bool {
        self.val.is_int()
    }

    fn as_isize(&self) -> Option<isize> {
        self.val.as_isize()
    }

    fn as_f64(&self) -> Option<f64> {
        self.number()
    }

    fn is_utf8_str(&self) -> bool {
        self.val.is_utf8_str()
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.val.as_bytes()
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        self.val.as_sub_str(part).into()
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        String::from_utf8_lossy(bytes.as_ref()).into_owned().into()
    }
}

/// A part of the input, or a value with no parts.
impl From<Val> for Value {
    fn from(val: Val) -> Self {
        Self { val, nesting: 0 }
    }
}

/// jq has one kind of number, so `40 / 10` is 4 and not 4.0.
impl From<f64> for Value {
    fn from(number: f64) -> Self {
        let is_whole = number.fract() == 0.0 && number.abs() <= EXACT;
        Val::Num(if is_whole { Num::from_integral(number as i64) } else { Num::Float(number) })
            .into()
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Val::from(value).into()
    }
}

impl From<isize> for Value {
    fn from(value: isize) -> Self {
        Val::from(value).into()
    }
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Val::from(value).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        meter::allocate(text.len());
        Val::from(text).into()
    }
}

impl From<val::Range<Self>> for Value {
    fn from(range: val::Range<Self>) -> Self {
        let member = |(name, bound): (&'static str, Option<Self>)| {
            (Val::utf8_str(name), bound.unwrap_or_default().val)
        };
        Val::obj([("start", range.start), ("end", range.end)].map(member).into_iter().collect())
            .into()
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<T: IntoIterator<Item = Self>>(items: T) -> Self {
        let mut nesting = 0;
        let items = items.into_iter().map(|item| {
            meter::allocate(size_of::<Val>());
            nesting = nesting.max(item.nesting);
            item.val
        });
        let list = items.collect();
        Self::nested(list, nesting + 1)
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.val == other.val
    }
}

impl Eq for Value {}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        self.val.cmp(&other.val)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::json(&self.val))
    }
}
