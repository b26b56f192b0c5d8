//! The tracker's remedies, as sentences with the commands and flags to type.

use std::error::Error as StdError;

use quiver_tracker::import::{BLANK, Field, ImportError, Note};
use quiver_tracker::{Error, Remedy};

/// With more unknown words than this, one flag for all the rest is the practical answer.
const MOST_EXPLAINED: usize = 30;
const MEANINGS: &str = "open, fixed, wont-fix, not-a-bug, cannot-reproduce, duplicate or skip";

/// An error's message, and what to do about it if its cause is the tracker's.
pub fn with_advice(message: String, error: &anyhow::Error) -> String {
    match error.chain().find_map(advice) {
        Some(advice) => format!("{message}. {advice}"),
        None => message,
    }
}

fn advice(error: &(dyn StdError + 'static)) -> Option<String> {
    let of_import = || error.downcast_ref::<ImportError>()?.remedy();
    error.downcast_ref::<Error>().and_then(Error::remedy).or_else(of_import).as_ref().map(sentence)
}

/// A note or a question, and then each of its remedies.
pub fn in_words(note: &Note) -> String {
    let sentences = note.remedies.iter().map(|remedy| format!(" {}.", sentence(remedy)));
    format!("{note}.{}", sentences.collect::<String>())
}

fn sentence(remedy: &Remedy) -> String {
    let either = |flag: &str, values: Vec<&str>| {
        values.iter().map(|value| format!("--{flag} {value}")).collect::<Vec<_>>().join(" or ")
    };
    match remedy {
        Remedy::Column(field, None) => {
            format!("Name its column, by heading or letter, with --column {field}=HEADING")
        }
        Remedy::Column(field, Some(heading)) => {
            let condition = match field {
                Field::Done => "yes means closed",
                Field::Open => "yes means open",
                Field::Fix => "it is filled once a bug is fixed",
                Field::Ignored => "it does not matter",
                _ => "it holds statuses",
            };
            format!("If {condition}, give {}", flag("column", &format!("{field}={heading}")))
        }
        Remedy::ReadColumn => "--column FIELD=HEADING reads one".into(),
        Remedy::LeaveOut(field) => format!("--column {field}= leaves the column out"),
        Remedy::Explain(words) => {
            let flags = words.iter().map(|word| flag("status", &format!("{word}=MEANING")));
            let flags = flags.take(MOST_EXPLAINED).collect::<Vec<_>>().join(" ");
            let rest = match words.len() {
                ..3 => "",
                _ => ". --status \"*=MEANING\" covers all the statuses that you do not name",
            };
            format!("Give {flags}, where MEANING is {MEANINGS}{rest}")
        }
        Remedy::BlankIsOpen => format!("If they are all open, give --status \"{BLANK}=open\""),
        Remedy::Dates(orders) => {
            let orders = orders.iter().map(|order| order.name()).collect();
            format!("To say which, give {}", either("dates", orders))
        }
        Remedy::NoHeadings => "If every row is a bug, the first too, give --no-headings".into(),
        Remedy::Sheet => "--sheet NAME reads one".into(),
        Remedy::Encoding([]) => "--encoding NAME names another encoding".into(),
        Remedy::Encoding(names) => format!("Give, say, {}", either("encoding", names.to_vec())),
        Remedy::Source(name) => format!(
            "If this is another list, give it a name with --source NAME; if it is the same one and \
             its ids were used again, give {}. Either way the earlier bugs are kept",
            flag("source", name)
        ),
        Remedy::AllTypes => "--all-types imports them".into(),
        Remedy::Confidential => "--confidential imports them, and reports will show them".into(),
        Remedy::Whole(tool) => format!("If nothing is missing, give --tracker {tool}"),
        Remedy::ExportHelp => "`quiver bug import --help` shows how to export one".into(),
        Remedy::ListBugs => "`quiver bug list --all` shows the ids".into(),
        Remedy::Show(bug) => format!("`quiver bug show {bug}` lists its cases"),
        Remedy::Close(bug) => format!("`quiver bug close {bug}` closes it"),
        Remedy::Reopen(bug) => format!("`quiver bug reopen {bug}` opens it again"),
        Remedy::Edit => "`quiver bug edit` makes them".into(),
        Remedy::Duplicate => "`quiver bug duplicate` joins two that are one".into(),
        Remedy::ReplaceRelease => "Add --replace to change its date".into(),
    }
}

/// A flag with a value from a file, quoted so that it can be pasted into a shell.
fn flag(name: &str, value: &str) -> String {
    let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
    match value.contains(['"', '$', '`', '\\', '!']) {
        true => format!("--{name} '{}'", value.replace('\'', r"'\''")),
        false => format!("--{name} \"{value}\""),
    }
}
