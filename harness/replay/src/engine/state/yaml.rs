//! YAML as JSON. A tagged value is the one member of an object, and several documents are a list.

use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::format::{Flaw, Members, Size, scalar};
use crate::Json;

pub(super) fn parse(text: &str) -> Result<Json, Flaw> {
    let flaw = |at: &Marker, problem: &str| {
        Flaw::at(text.char_indices().nth(at.index()).map_or(text.len(), |(at, _)| at), problem)
    };
    let mut tree = Tree::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| flaw(error.marker(), error.info()))?;
        tree.read(event).map_err(|problem| flaw(&span.start, &problem))?;
    }
    match &tree.current.children[..] {
        [] | [Json::Null] => Err(Flaw::at(0, "no value")),
        [only] => Ok(only.clone()),
        _ => Ok(Json::array(tree.current.children)),
    }
}

#[derive(Default)]
struct Tree {
    current: Open,
    above: Vec<Open>,
    anchors: HashMap<usize, Node>,
    size: Size,
}

/// A list or a mapping that has not ended. A mapping's children are its keys and values in turn.
#[derive(Default)]
struct Open {
    children: Vec<Json>,
    anchor: usize,
    tag: Option<String>,
    values_before: usize,
    height: usize,
}

/// An alias counts as all that it stands for, or a few lines could spell a billion values.
#[derive(Clone)]
struct Node {
    value: Json,
    values: usize,
    height: usize,
}

impl Tree {
    fn read(&mut self, event: Event) -> Result<(), String> {
        let spell = |tag: Option<&Tag>| tag.map(Tag::to_string);
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let value = match &*text {
                    _ if style != ScalarStyle::Plain => (*text).into(),
                    "" | "~" | "null" | "Null" | "NULL" => Json::Null,
                    plain => scalar(plain),
                };
                self.size.add(1, 0)?;
                self.add(Node { value, values: 1, height: 0 }, anchor, spell(tag.as_deref()))
            }
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor).cloned().unwrap_or_else(|| {
                    // JSON has no cycles, so this says how far up the alias points.
                    let levels = self.above.iter().chain([&self.current]).rev();
                    let up = levels.take_while(|open| open.anchor != anchor).count() + 1;
                    Node {
                        value: Json::object([("*up", Json::Int(up as i64))]),
                        values: 2,
                        height: 1,
                    }
                });
                self.size.add(node.values, 0)?;
                self.add(node, 0, None)
            }
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                let (tag, values_before) = (spell(tag.as_deref()), self.size.values);
                let open = Open { anchor, tag, values_before, ..Open::default() };
                self.above.push(std::mem::replace(&mut self.current, open));
                self.size.add(1, self.above.len())
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let parent = self.above.pop().unwrap_or_default();
                let ended = std::mem::replace(&mut self.current, parent);
                let value = match event {
                    Event::SequenceEnd => Json::array(ended.children),
                    _ => mapping(&ended.children)?,
                };
                let values = self.size.values - ended.values_before;
                self.add(Node { value, values, height: ended.height + 1 }, ended.anchor, ended.tag)
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, mut node: Node, anchor: usize, tag: Option<String>) -> Result<(), String> {
        if let Some(tag) = tag {
            self.size.add(1, 0)?;
            let value = Json::object([(tag.as_str(), node.value)]);
            node = Node { value, values: node.values + 1, height: node.height + 1 };
        }
        self.size.add(0, self.above.len() + node.height)?;
        if anchor > 0 {
            self.anchors.insert(anchor, node.clone());
        }
        self.current.height = self.current.height.max(node.height);
        self.current.children.push(node.value);
        Ok(())
    }
}

fn mapping(children: &[Json]) -> Result<Json, String> {
    let mut members = Members::default();
    for [key, value] in children.as_chunks().0 {
        let name = key.as_str().map_or_else(|| key.canonical().into(), Into::into);
        if !members.push(name, value.clone()) {
            return Err(format!("the key {key} stands twice in the mapping that ends"));
        }
    }
    Ok(members.finish())
}
