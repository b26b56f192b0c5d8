//! INI as JSON. Games put tables and maps among the keys, so a line that is no key is kept too.

use ini_core::{Item, Parser};

use super::format::{Flaw, Members, Size, lines, scalar};
use crate::Json;

pub(super) fn parse(text: &str) -> Result<Json, Flaw> {
    let (mut top, mut size) = (Section::default(), Size::default());
    let mut open: Option<(&str, Section)> = None;
    for (at, line) in lines(text) {
        size.add(1, 0).map_err(|problem| Flaw::at(at, problem))?;
        let section = open.as_mut().map_or(&mut top, |(_, section)| section);
        match Parser::new(line.trim_ascii()).auto_trim(true).find(|it| *it != Item::SectionEnd) {
            None | Some(Item::Comment(_)) => {}
            // A row of a map that begins with a wall has more of them.
            _ if line.trim_ascii().rfind('#') == Some(0) => {}
            Some(Item::Error(_)) if !line.contains(']') => {
                return Err(Flaw::at(at + line.len(), "a section's name lacks its ]"));
            }
            // The library stops at a carriage return, and the rest of the line would be lost.
            _ if line.contains('\r') => section.rows.push(line.into()),
            Some(Item::Section(name)) => top.add_section(open.replace((name, Section::default()))),
            Some(Item::Property(key, Some(value))) if !key.contains(['"', ',']) => {
                section.add_key(key, value);
            }
            Some(_) => section.rows.push(line.into()),
        }
    }
    if open.is_none() && top.members.is_empty() {
        return Err(Flaw::at(0, "no section and no key"));
    }
    top.add_section(open);
    Ok(top.finish())
}

#[derive(Default)]
struct Section<'t> {
    members: Members<'t>,
    last_key: Option<&'t str>,
    /// The lines since that key.
    rows: Vec<Json>,
}

impl<'t> Section<'t> {
    fn add_key(&mut self, key: &'t str, value: &str) {
        self.end_rows();
        let quoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let value = quoted.filter(|it| !it.contains('"')).map_or_else(|| scalar(value), Json::from);
        self.members.push(key.into(), value);
        self.last_key = Some(key);
    }

    fn add_section(&mut self, section: Option<(&'t str, Self)>) {
        self.end_rows();
        if let Some((name, section)) = section {
            self.members.push(name.into(), section.finish());
        }
    }

    fn end_rows(&mut self) {
        if !self.rows.is_empty() {
            let name = self.last_key.map_or("lines".into(), |key| format!("{key}_lines"));
            self.members.push(name.into(), Json::array(self.rows.drain(..)));
        }
    }

    fn finish(mut self) -> Json {
        self.end_rows();
        self.members.finish()
    }
}
