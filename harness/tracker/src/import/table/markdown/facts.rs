//! The card of one bug: its title, and the facts in lines such as `**Status:** Fixed`.

use super::blocks::{Block, Kind};
use crate::import::headings::{field_of, is_key};
use crate::import::spelling::Spelling;
use crate::import::table::cards::Card;
use crate::import::{Field, Meaning, Place, Tool, meaning, titles, words};

/// A title longer than this ends with its first sentence.
const LONGEST_TITLE: usize = 160;

/// The name and the value in a line such as `Severity: high`.
pub fn fact_in(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：']).unwrap_or((line, ""));
    // "Bug: the map is blank" and "Fixed: the map was blank" are bugs, and not facts about one.
    let is_bug = words::means("one-bug", key) && !words::means("detail", key)
        || words::means("bugs", key)
        || meaning::usual(key).is_some() && Spelling::of(value).is_none();
    (is_key(key) && !is_bug && titles::split_id(key).is_none()).then(|| (key.trim(), value.trim()))
}

/// The facts that these blocks state, in lines, in tables of two columns or under headings.
pub fn facts_in(blocks: &[Block]) -> Vec<(&str, &str)> {
    let mut facts = Vec::new();
    for (position, block) in blocks.iter().enumerate() {
        match &block.kind {
            Kind::Code => {}
            Kind::Table(rows) if rows.iter().all(|row| row.cells.len() == 2) => {
                let pairs = rows.iter().map(|row| (row.cell(0), row.cell(1)));
                let pairs: Vec<_> =
                    pairs.filter(|(key, value)| is_key(key) && !is_heading(value)).collect();
                // One alone is more likely a row of headings.
                if pairs.len() > 1 {
                    facts.extend(pairs);
                }
            }
            Kind::Table(_) => {}
            _ => {
                let lines = block.text.words.split(['\n', '|', '·']);
                facts.extend(lines.filter_map(fact_in));
                let next = blocks.get(position + 1).filter(|b| !matches!(b.kind, Kind::Heading(_)));
                let next = next.and_then(|next| next.text.words.lines().next());
                if let (Some((_, value @ "")), Some(next)) = (facts.last_mut(), next)
                    && fact_in(next).is_none()
                {
                    *value = next;
                }
            }
        }
    }
    facts
}

fn is_heading(cell: &str) -> bool {
    is_key(cell) && meaning::usual(cell).is_none() && !words::means("bug", cell)
}

/// The card of the bug that the first block names and the others describe.
pub fn card(blocks: &[Block], source: &str) -> Card {
    let first = &blocks[0];
    let lines = first.text.words.lines().enumerate();
    let own = lines.take_while(|(number, line)| *number == 0 || fact_in(line).is_none());
    let whole = own.map(|(_, line)| line.trim()).collect::<Vec<_>>().join(" ");

    let (text, tag) = titles::split_status(&whole);
    let bold = first.text.words[..first.text.bold_lead].trim_end_matches([':', '.', ' ']);
    let lead = first.text.struck_lead().or(Some(bold).filter(|bold| words::count(bold) > 2));
    let text = lead.map_or(text, |lead| titles::split_status(lead).0);
    let unsplit = if titles::is_serial(text) && blocks.len() > 1 { (text, "") } else { ("", text) };
    let (id, title) = titles::split_id(text).unwrap_or(unsplit);
    let (title, inner_tag) = titles::split_status(title);
    let title = shortened(title);

    let mut facts = vec![("Id", id), ("Title", title)];
    facts.extend(match first.kind {
        Kind::Bullet(Some(is_ticked)) => Some(("Done", if is_ticked { "yes" } else { "no" })),
        _ => None,
    });
    let later_lines = first.text.words.lines().skip(1).filter_map(fact_in);
    let stated: Vec<_> = later_lines.chain(facts_in(&blocks[1..])).collect();
    facts.extend(stated.iter().filter_map(|(key, value)| kept(key, value)));
    facts.extend(tag.or(inner_tag).or_else(|| closing_line(blocks)).map(|tag| ("Status", tag)));
    // For a heading that is only an id.
    facts.extend(blocks.get(1).map(|next| ("Title", shortened(&next.text.words))));

    let rest = source.split_once('\n').map_or("", |(_, rest)| rest);
    let is_all_in_title = whole.len() <= LONGEST_TITLE && lead.is_none();
    let description = match first.kind {
        Kind::Heading(_) => rest,
        _ if !is_all_in_title => source,
        _ if blocks.len() > 1 || !stated.is_empty() => rest,
        _ => "",
    };
    facts.push(("Description", description.trim_end_matches(['-', ' ', '\n']).trim_start()));
    let facts = facts.into_iter().filter(|(key, value)| !value.is_empty() || *key == "Title");
    Card {
        place: Place::line(first.line),
        facts: facts.map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
        is_struck: first.text.is_struck(),
        ..Card::default()
    }
}

/// A fact under the one name that all cards give it. The rest stay in the description.
pub fn kept<'a>(key: &'a str, value: &'a str) -> Option<(&'a str, &'a str)> {
    let is_date = Spelling::of(value).is_some();
    let name = match field_of(key, Tool::List).map(|(field, _)| field) {
        None if words::means("perhaps-fix", key) => key,
        // "Status: 404" tells of the symptom.
        Some(Field::Status) if !value.starts_with(|c: char| c.is_ascii_digit()) => "Status",
        Some(Field::Reported) if is_date => "Reported",
        Some(Field::Closed | Field::Done) if is_date => "Closed",
        Some(Field::Closed | Field::Done) => "Done",
        Some(Field::Fix) => "Fixed by",
        Some(Field::Id) => "Id",
        Some(Field::Title) => "Title",
        Some(Field::Resolution) => "Resolution",
        Some(Field::Phase) => "Phase",
        Some(Field::Labels) => "Labels",
        Some(Field::Type) => "Type",
        Some(Field::Kind) => "Kind",
        Some(Field::Severity) => "Severity",
        Some(Field::Reporter) => "Reporter",
        Some(Field::FoundIn) => "Found in",
        Some(Field::FixedIn) => "Fixed in",
        _ => return None,
    };
    Some((name, value))
}

/// A line of its own that says "Fixed in 1.2".
fn closing_line(blocks: &[Block]) -> Option<&str> {
    let prose = blocks[1..].iter().filter(|block| !matches!(block.kind, Kind::Code));
    let mut lines = prose.flat_map(|block| block.text.words.lines());
    lines.find(|line| meaning::usual(line).is_some_and(Meaning::is_fix))
}

fn shortened(title: &str) -> &str {
    match title.len() > LONGEST_TITLE {
        true => title.split_once(". ").map_or(title, |(first, _)| first),
        false => title,
    }
}
