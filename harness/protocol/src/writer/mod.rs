//! Writes the same bytes as `serde_json::to_writer`, sooner, but refuses NaN and infinity.
//!
//! Writing the state is most of what a step costs. Here a field's name is checked for escapes when
//! the game is compiled, and other text in one pass. All that is rare is left to serde_json.

use std::fmt::Display;
use std::io;

use serde::Serialize;
use serde::ser::{self, Error as _, SerializeStruct as _, Serializer as _};
use serde_json::{Error, Result};

pub fn append(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) -> Result<()> {
    value.serialize(Writer(out))
}

struct Writer<'a>(&'a mut Vec<u8>);

/// An open array or object. Each part ends in a comma, and closing takes the last one back.
struct Parts<'a> {
    out: &'a mut Vec<u8>,
    close: &'static str,
    /// The name of a struct that is left to serde_json.
    delegated: Option<Name>,
}

/// Whether serde_json writes a struct of this name as an object. It does not for its own `RawValue`.
/// The compiler works out the answer wherever the name is a constant.
#[inline(always)]
fn is_object(name: Name) -> bool {
    struct Opened(bool);
    impl serde_json::ser::Formatter for &mut Opened {
        #[inline(always)]
        fn begin_object<W: io::Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
            self.0 = true;
            Ok(())
        }
    }
    let mut opened = Opened(false);
    let _ =
        serde_json::Serializer::with_formatter(io::sink(), &mut opened).serialize_struct(name, 1);
    opened.0
}

#[inline(always)]
fn append_text(out: &mut Vec<u8>, text: &str) -> Result<()> {
    let needs_escape = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    if text.bytes().fold(false, |any, byte| any | needs_escape(byte)) {
        return append_rare(out, text);
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
    Ok(())
}

#[inline(never)]
fn append_rare(out: &mut Vec<u8>, value: impl Serialize) -> Result<()> {
    serde_json::to_writer(out, &value)
}

/// serde_json would write `null`, and a change from one to another would pass.
fn check_finite(value: f64) -> Result<()> {
    if value.is_finite() {
        return Ok(());
    }
    Err(Error::custom(format_args!("{value} is not a JSON number: report it as None or as text")))
}

impl<'a> Writer<'a> {
    #[inline]
    fn open(self, open: u8, close: &'static str) -> Result<Parts<'a>> {
        self.0.push(open);
        Ok(Parts { out: self.0, close, delegated: None })
    }

    /// Begins the object that holds an enum's variant.
    #[inline]
    fn tagged(self, variant: &str) -> Result<Self> {
        self.0.push(b'{');
        append_text(self.0, variant)?;
        self.0.push(b':');
        Ok(self)
    }
}

macro_rules! integers {
    ($($method:ident: $type:ty),+) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<()> {
            match u8::try_from(value) {
                Ok(digit @ 0..10) => self.0.push(b'0' + digit),
                Ok(small @ 10..100) => self.0.extend([b'0' + small / 10, b'0' + small % 10]),
                _ => return append_rare(self.0, value),
            }
            Ok(())
        }
    )+};
}

macro_rules! rare {
    ($($method:ident: $type:ty),+) => {$(
        fn $method(self, value: $type) -> Result<()> {
            append_rare(self.0, value)
        }
    )+};
}

type Name = &'static str;

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    rare!(serialize_i128: i128, serialize_u128: u128);
    rare!(serialize_char: char, serialize_bytes: &[u8]);

    fn serialize_f32(self, value: f32) -> Result<()> {
        check_finite(value.into())?;
        append_rare(self.0, value)
    }

    fn serialize_f64(self, value: f64) -> Result<()> {
        check_finite(value)?;
        append_rare(self.0, value)
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result<()> {
        match value {
            true => self.0.extend_from_slice(b"true"),
            false => self.0.extend_from_slice(b"false"),
        }
        Ok(())
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result<()> {
        append_text(self.0, text)
    }

    fn collect_str<T: Display + ?Sized>(self, text: &T) -> Result<()> {
        append_rare(self.0, format_args!("{text}"))
    }

    #[inline]
    fn serialize_unit(self) -> Result<()> {
        self.0.extend_from_slice(b"null");
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: Name) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<()> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<()> {
        let Self(out) = self.tagged(variant)?;
        append(out, value)?;
        out.push(b'}');
        Ok(())
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.open(b'[', "]")
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>> {
        self.open(b'[', "]")
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Parts<'a>> {
        self.open(b'[', "]")
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, tag: Name, _: usize) -> Result<Parts<'a>> {
        self.tagged(tag)?.open(b'[', "]}")
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.open(b'{', "}")
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Result<Parts<'a>> {
        if !is_object(name) {
            return Ok(Parts { out: self.0, close: "", delegated: Some(name) });
        }
        self.open(b'{', "}")
    }

    fn serialize_struct_variant(self, _: Name, _: u32, tag: Name, _: usize) -> Result<Parts<'a>> {
        self.tagged(tag)?.open(b'{', "}}")
    }
}

#[cold]
fn delegate(
    out: &mut Vec<u8>,
    of: Name,
    field: Name,
    value: &(impl Serialize + ?Sized),
) -> Result<()> {
    let mut serializer = serde_json::Serializer::new(&mut *out);
    let mut fields = serializer.serialize_struct(of, 1)?;
    fields.serialize_field(field, value)?;
    fields.end()?;
    out.push(b',');
    Ok(())
}

impl Parts<'_> {
    #[inline]
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        append(self.out, value)?;
        self.out.push(b',');
        Ok(())
    }

    #[inline(always)]
    fn field(&mut self, name: Name, value: &(impl Serialize + ?Sized)) -> Result<()> {
        if let Some(of) = self.delegated {
            return delegate(self.out, of, name, value);
        }
        append_text(self.out, name)?;
        self.out.push(b':');
        self.item(value)
    }

    /// Makes a member's name of the value that was written from `start` on.
    #[cold]
    fn quote(&mut self, start: usize) -> Result<()> {
        if !matches!(self.out[start], b'0'..=b'9' | b'-' | b't' | b'f') {
            return Err(Error::custom("key must be a string"));
        }
        self.out.insert(start, b'"');
        self.out.push(b'"');
        Ok(())
    }

    #[inline]
    fn close(self) -> Result<()> {
        self.out.pop_if(|last| *last == b',');
        self.close.bytes().for_each(|byte| self.out.push(byte));
        Ok(())
    }
}

macro_rules! parts {
    ($($kind:ident::$method:ident => $part:ident($($name:ident)?)),+) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<()> {
                self.$part($($name,)? value)
            }

            #[inline]
            fn end(self) -> Result<()> {
                self.close()
            }
        }
    )+};
}

parts!(
    SerializeSeq::serialize_element => item(),
    SerializeTuple::serialize_element => item(),
    SerializeTupleStruct::serialize_field => item(),
    SerializeTupleVariant::serialize_field => item(),
    SerializeStruct::serialize_field => field(name),
    SerializeStructVariant::serialize_field => field(name)
);

impl ser::SerializeMap for Parts<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let start = self.out.len();
        append(self.out, key)?;
        if self.out[start] != b'"' {
            self.quote(start)?;
        }
        self.out.push(b':');
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.item(value)
    }

    fn end(self) -> Result<()> {
        self.close()
    }
}

#[cfg(test)]
mod tests;
