//! XML as JSON: attributes are `@name`, elements go by name, and text beside them is `#text`.

use std::borrow::Cow;
use std::error::Error;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::format::{Flaw, Members, Size, scalar};
use crate::Json;

type Fallible<T> = Result<T, Box<dyn Error>>;

pub(super) fn parse(text: &str) -> Result<Json, Flaw> {
    let mut reader = Reader::from_str(text);
    read(&mut reader).map_err(|problem| {
        let at = Some(reader.error_position()).filter(|&at| at > 0);
        Flaw::at(at.unwrap_or(reader.buffer_position()) as usize, problem)
    })
}

fn read(reader: &mut Reader<&[u8]>) -> Fallible<Json> {
    let (mut current, mut above) = (Element::default(), Vec::new());
    let mut size = Size::default();
    loop {
        let event = reader.read_event()?;
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            // An element that stands twice is in a list, and so two levels down.
            size.add(1, 2 * above.len() + 2)?;
            above.push(std::mem::replace(&mut current, Element::open(tag, &mut size)?));
        }
        match event {
            Event::End(_) | Event::Empty(_) => {
                let parent = above.pop().ok_or("an end tag that ends nothing")?;
                let mut child = std::mem::replace(&mut current, parent);
                current.end_text(&mut size)?;
                current.add(std::mem::take(&mut child.name), child.finish(&mut size)?);
            }
            Event::Text(text) if above.is_empty() && !text.trim_ascii().is_empty() => {
                return Err("text outside every element".into());
            }
            Event::Text(text) => current.text += &text.xml10_content(),
            Event::CData(text) => current.text += &text.xml10_content(),
            Event::GeneralRef(name) => match name.resolve_char_ref()? {
                Some(character) => current.text.push(character),
                None => {
                    current.text += resolve_predefined_entity(&name).ok_or("an unknown entity")?
                }
            },
            Event::Eof if !above.is_empty() => {
                return Err(format!("<{}> is not closed", current.name).into());
            }
            Event::Eof if current.members.is_empty() => return Err("no element".into()),
            Event::Eof => return current.finish(&mut size),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Element {
    name: String,
    members: Members<'static>,
    /// Since the last child.
    text: String,
    /// The names of the children, with how many of each stand together.
    runs: Vec<(String, usize)>,
    is_interleaved: bool,
}

impl Element {
    fn open(tag: &BytesStart, size: &mut Size) -> Fallible<Self> {
        let mut element = Self { name: tag.name().0.into(), ..Self::default() };
        // The library's search for a repeated attribute is not needed: it would become a list.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            size.add(1, 0)?;
            let value = scalar(&attribute.normalized_value(XmlVersion::Implicit1_0)?);
            element.members.push(["@", attribute.key.0].concat().into(), value);
        }
        Ok(element)
    }

    fn add(&mut self, name: String, value: Json) {
        let is_new = self.members.push(Cow::Owned(name.clone()), value);
        match self.runs.last_mut() {
            Some((last, count)) if *last == name => *count += 1,
            _ => {
                self.is_interleaved |= !is_new;
                self.runs.push((name, 1));
            }
        }
    }

    /// Space between elements is layout.
    fn end_text(&mut self, size: &mut Size) -> Fallible<()> {
        if !self.text.trim_ascii().is_empty() {
            size.add(1, 0)?;
            self.add("#text".into(), scalar(&self.text));
        }
        self.text.clear();
        Ok(())
    }

    fn finish(mut self, size: &mut Size) -> Fallible<Json> {
        if self.members.is_empty() {
            return Ok(scalar(&self.text));
        }
        self.end_text(size)?;
        // Members compare in any order, but `<march/><build/>` is not `<build/><march/>`.
        if self.runs.len() > 1 {
            size.add(1, 0)?;
            let spell = |(name, count): (String, usize)| match count {
                2.. if self.is_interleaved => format!("{name}*{count}"),
                _ => name,
            };
            let order: Vec<_> = self.runs.into_iter().map(spell).collect();
            self.members.push("#order".into(), order.join(" ").as_str().into());
        }
        Ok(self.members.finish())
    }
}
