//! JSON lists of issues: one array, pages back to back or nested, or one issue a line.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::{CellBudget, Row, Table};
use crate::import::{ImportError, Notes};
use crate::ledger::FORMAT_VERSION;

type Object = Map<String, Value>;

/// Where the services that wrap their list put it.
const LIST_MEMBERS: [&str; 5] = ["bugs", "issues", "items", "nodes", "data"];
/// What stands for a nested object: a label's name, a user's login, a milestone's title.
const NAME_MEMBERS: [&str; 5] = ["login", "username", "displayName", "name", "title"];

/// A CSV file may also start with a bracket, in a title such as `[Beta] Bugs`.
pub fn is_json(text: &str) -> bool {
    let inside = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{')
        || inside.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '[', ']']))
}

pub fn read(text: &str, notes: &mut Notes) -> Result<Table, ImportError> {
    let mut table = Table::default();
    let mut issues = Vec::new();
    for page in serde_json::Deserializer::from_str(text).into_iter() {
        collect(page.map_err(ImportError::BadJson)?, &mut issues, &mut table)?;
    }

    let mut positions: HashMap<String, usize> = HashMap::new();
    let mut budget = CellBudget::default();
    for (line, issue) in (1..).zip(issues) {
        if is_pull_request(&issue) {
            let number = issue.get("number").map(text_of).unwrap_or_default();
            notes.about(&number, "Pull requests were left out");
            continue;
        }
        let mut cells = Vec::new();
        for (heading, text) in flatten(issue) {
            let position = *positions.entry(heading).or_insert_with_key(|heading| {
                table.headings.push(heading.clone());
                table.headings.len() - 1
            });
            cells.resize(cells.len().max(position + 1), String::new());
            cells[position] = text;
        }
        budget.spend(cells.len())?;
        table.rows.push(Row { line, cells });
    }
    if table.rows.is_empty() {
        table.headings.push("title".to_owned());
    }
    Ok(table)
}

fn collect(value: Value, issues: &mut Vec<Object>, table: &mut Table) -> Result<(), ImportError> {
    match value {
        Value::Array(items) => items.into_iter().try_for_each(|item| collect(item, issues, table)),
        Value::Object(mut object) => {
            if let Some(version) = object.get("quiver").and_then(Value::as_u64) {
                if version > FORMAT_VERSION {
                    return Err(ImportError::Newer(version));
                }
                let releases = object.remove("releases").unwrap_or(Value::Array(Vec::new()));
                table.releases = serde_json::from_value(releases).map_err(ImportError::BadJson)?;
            }
            let is_list = |name: &&str| object.get(*name).is_some_and(Value::is_array);
            match LIST_MEMBERS.into_iter().find(is_list).and_then(|name| object.remove(name)) {
                Some(list) => return collect(list, issues, table),
                None => issues.push(object),
            }
            Ok(())
        }
        _ => Err(ImportError::NotAList),
    }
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
        issue.extend(fields);
    }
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
        Value::Object(object) => {
            let names = NAME_MEMBERS.iter().chain(&["nodes"]);
            names.filter_map(|name| object.get(*name)).map(text_of).next().unwrap_or_default()
        }
        scalar => scalar.to_string(),
    }
}
