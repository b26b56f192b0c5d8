//! JSON lists of issues: one array, pages back to back or nested, or one issue a line.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::limits::{self, Budget};
use super::{Row, Table};
use crate::import::{ImportError, Notes, Place};
use crate::ledger::FORMAT_VERSION;

type Object = Map<String, Value>;

/// Lists of pages, and the wrappers around them, go no deeper than this.
const DEEPEST_LIST: usize = 8;
/// An issue is parsed whole, and its values take many times the room of their text.
const MOST_VALUES_IN_AN_ISSUE: usize = 200_000;
/// What stands for a nested object: a label's name, a user's login, a milestone's title.
const NAME_MEMBERS: [&str; 5] = ["login", "username", "displayName", "name", "title"];

/// A CSV file may also start with a bracket, in a title such as `[Beta] Bugs`.
pub fn is_json(text: &str) -> bool {
    let inside = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{')
        || inside.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '[', ']']))
}

/// Where the services that wrap their list put it, and what Quiver puts beside it.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Wrapper<'a> {
    bugs: Option<&'a RawValue>,
    issues: Option<&'a RawValue>,
    items: Option<&'a RawValue>,
    nodes: Option<&'a RawValue>,
    data: Option<&'a RawValue>,
    quiver: Option<u64>,
    releases: Option<&'a RawValue>,
}

/// Makes a row of each issue as it is met, so that only one is in memory as JSON.
struct Reader<'a> {
    table: Table,
    positions: HashMap<String, usize>,
    issues: usize,
    budget: Budget,
    notes: &'a mut Notes,
}

pub fn read(text: &str, notes: &mut Notes) -> Result<Table, ImportError> {
    limits::check_delimiters(text, b',')?;
    let (table, positions, budget) = Default::default();
    let mut reader = Reader { table, positions, issues: 0, budget, notes };
    for page in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        reader.collect(page.map_err(ImportError::BadJson)?.get(), 0)?;
    }
    if reader.table.rows.is_empty() {
        reader.table.headings.push("title".to_owned());
    }
    Ok(reader.table)
}

impl Reader<'_> {
    fn collect(&mut self, json: &str, depth: usize) -> Result<(), ImportError> {
        if depth > DEEPEST_LIST || !json.starts_with(['[', '{']) {
            return Err(ImportError::NotAList);
        }
        if json.starts_with('[') {
            let items: Vec<&RawValue> = parse(json)?;
            return items.into_iter().try_for_each(|item| self.collect(item.get(), depth + 1));
        }
        let Wrapper { bugs, issues, items, nodes, data, quiver, releases } =
            parse(json).unwrap_or_default();
        match quiver {
            Some(version) if version > FORMAT_VERSION => return Err(ImportError::Newer(version)),
            Some(_) => self.table.releases = parse(releases.map_or("[]", RawValue::get))?,
            None => {}
        }
        let mut lists = [bugs, issues, items, nodes, data].into_iter().flatten().map(RawValue::get);
        match lists.find(|list| list.starts_with('[')) {
            Some(list) => self.collect(list, depth + 1),
            None => self.add(json),
        }
    }

    fn add(&mut self, json: &str) -> Result<(), ImportError> {
        let values = json.matches([',', '[', '{']).take(MOST_VALUES_IN_AN_ISSUE + 1).count();
        limits::check("the number of values in one issue", values, MOST_VALUES_IN_AN_ISSUE)?;
        let issue: Object = parse(json)?;
        self.issues += 1;
        if is_pull_request(&issue) {
            self.notes.leave_out(&Place::line(self.issues), "Pull requests were left out");
            return self.budget.spend_row(0);
        }
        let mut cells = Vec::new();
        for (heading, text) in flatten(issue) {
            let position = *self.positions.entry(heading).or_insert_with_key(|heading| {
                self.table.headings.push(heading.clone());
                self.table.headings.len() - 1
            });
            cells.resize(cells.len().max(position + 1), String::new());
            cells[position] = text;
        }
        // A heading takes the room of several cells.
        limits::check("its number of columns", self.positions.len(), MOST_VALUES_IN_AN_ISSUE)?;
        self.budget.spend_row(cells.len())?;
        self.table.rows.push(Row::at(self.issues, cells));
        Ok(())
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, ImportError> {
    serde_json::from_str(json).map_err(ImportError::BadJson)
}

fn is_pull_request(issue: &Object) -> bool {
    issue.get("pull_request").is_some_and(|link| !link.is_null())
        || issue.get("isPullRequest") == Some(&Value::Bool(true))
}

fn flatten(mut issue: Object) -> Vec<(String, String)> {
    let mut cells = Vec::new();
    // Jira keeps all but the ids one level down.
    if let Some(Value::Object(fields)) = issue.remove("fields") {
        cells.extend(issue.remove("key").map(|key| ("Issue key".to_owned(), text_of(&key))));
        let category =
            fields.get("status").and_then(|status| status.pointer("/statusCategory/key"));
        cells.extend(category.map(|key| ("Status Category".to_owned(), text_of(key))));
        cells.extend(fields.get("security").map(|l| ("Security Level".to_owned(), text_of(l))));
        issue.extend(fields);
    }
    // Bugzilla shows a bug that is in a group only to its members.
    cells.extend(issue.remove("groups").map(|groups| ("Private".to_owned(), text_of(&groups))));
    if let Some(history) = issue.remove(crate::export::HISTORY) {
        cells.push((crate::export::HISTORY.to_owned(), history.to_string()));
    }
    cells.extend(issue.into_iter().map(|(name, value)| (name, text_of(&value))));
    cells
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(", "),
        Value::Object(_) if value["type"] == "doc" => document_text(value).trim().to_owned(),
        Value::Object(object) => {
            let names = NAME_MEMBERS.iter().chain(&["nodes"]);
            names.filter_map(|name| object.get(*name)).map(text_of).next().unwrap_or_default()
        }
        scalar => scalar.to_string(),
    }
}

/// The words of a tree in Atlassian Document Format, which is how Jira sends a description.
fn document_text(node: &Value) -> String {
    let children = node["content"].as_array().into_iter().flatten();
    let inside: String = children.map(document_text).collect();
    match node["type"].as_str().unwrap_or_default() {
        "text" => text_of(&node["text"]),
        "hardBreak" => "\n".to_owned(),
        "paragraph" | "heading" | "codeBlock" => inside + "\n",
        "listItem" => format!("- {inside}"),
        // A mention, an emoji or a link.
        _ if inside.is_empty() => text_of(&node["attrs"]["text"]) + &text_of(&node["attrs"]["url"]),
        _ => inside,
    }
}
