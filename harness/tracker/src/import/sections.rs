//! What the name of a sheet, a section or a divider says about the rows under it.

use std::rc::Rc;

use super::words::{self, STATUSES};
use super::{Meaning, Options, classify, meaning, titles};
use crate::{Remedy, Severity};

/// A longer text is no name, and is not searched for one.
const LONGEST_NAME: usize = 200;
/// With more words than this, a text that starts with a status is a bug and not a divider.
const LONGEST_DIVIDER: usize = 8;
const RULES: [&str; 4] = ["--", "==", "**", "##"];

#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    pub role: Role,
    /// Whether the user has said what it means.
    pub is_explained: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// "Known bugs".
    Bugs,
    /// "Fixed", "Open issues", or whatever the user has explained.
    Status(Meaning),
    /// "Archive", "What we fixed last week": its rows may be closed, or may not be bugs.
    Unclear,
    /// "To do": open bugs, unless the bugs have a section of their own.
    Plans,
    /// "Ideas".
    OtherWork,
    /// "Legend", "Test cases".
    Aside,
    /// "Summary", which may hold a table of the bugs.
    Overview,
    Severity(Severity),
    /// Any other, such as "Naval combat".
    Topic,
}

/// Those that a row lies within, from the outermost in. Rows share them.
#[derive(Clone, Debug, Default)]
pub struct Sections(Rc<[Section]>);

impl Section {
    pub fn new(name: &str, options: &Options) -> Section {
        let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
        let explained = options.meaning_of(name);
        let role = explained.map_or_else(|| role_of(name), Role::Status);
        Section { name: name.to_owned(), role, is_explained: explained.is_some() }
    }

    pub fn explanation(&self) -> Remedy {
        Remedy::Explain(vec![self.name.clone()])
    }

    /// A sheet that the user names is read, whatever it is called.
    pub fn asked_for(self) -> Section {
        match self.role {
            Role::Status(_) | Role::Unclear => self,
            _ => Section { role: Role::Bugs, ..self },
        }
    }

    /// Whether it says that its rows are open, closed or not bugs.
    pub fn tells_of_rows(&self) -> bool {
        matches!(self.role, Role::Status(_) | Role::Plans | Role::OtherWork)
    }

    /// Whether it is also a title with a status written into it: "[FIXED] Wrong scale".
    pub fn is_tagged_title(&self) -> bool {
        let (title, tag) = titles::split_status(&self.name);
        tag.is_some() && words::split(title).any(|word| is_telling(&word))
    }

    /// Whether, alone in its row, it heads the rows below: "Fixed", "Planned for 1.3", "COMBAT:".
    pub fn is_divider(&self) -> bool {
        // A quote in front keeps a spreadsheet from taking dashes for a formula.
        let (name, role) = (self.name.trim_start_matches(['"', '\'']), &self.role);
        let length = words::count(name);
        let first = words::split(name).next().unwrap_or_default();
        let is_version = meaning::is_version(name) && !name.contains(". ")
            || words::means("version", first) && name.contains(char::is_numeric);
        let is_shouted =
            !name.contains(char::is_lowercase) && name.matches(char::is_uppercase).count() > 2;
        let mut pairs = words::split(name).zip(words::split(name).skip(1));
        let is_known_bugs = pairs.any(|(a, b)| words::means("known", a) && words::means("bugs", b));
        let worded = words::split(name).filter(|word| !word.contains(char::is_numeric)).count();
        RULES.iter().any(|rule| name.starts_with(rule) && name.ends_with(rule))
            || length <= 5 && name.ends_with(':')
            || length < 3 && (is_shouted || *role == Role::Unclear)
            || is_version && worded < 3
            || is_known_bugs && worded <= LONGEST_DIVIDER
            || !matches!(role, Role::Topic | Role::Unclear)
                && !self.is_tagged_title()
                && worded <= LONGEST_DIVIDER
    }

    /// Whether it is like "Bugs in naval combat", and too short to tell of one bug itself.
    pub fn is_about_bugs(&self) -> bool {
        let telling = words::split(&self.name).filter(is_telling);
        let rest: Vec<_> = telling.filter(|word| !words::means("link", word)).collect();
        words::mentions("bugs", &self.name) && !words::is_sentence(&rest.join(" "))
    }

    /// Whether it is named as a place for bugs that are not closed.
    pub fn is_for_bugs(&self) -> bool {
        self.role == Role::Bugs
            || self.role == Role::Status(Meaning::Open) && words::mentions("bugs", &self.name)
    }
}

impl Sections {
    pub fn with(&self, section: Section) -> Sections {
        Sections(self.0.iter().cloned().chain([section]).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn innermost_first(&self) -> impl Iterator<Item = &Section> {
        self.0.iter().rev()
    }

    pub fn outermost_first(&self) -> impl Iterator<Item = &Section> {
        self.0.iter()
    }

    /// The innermost that says whether these are bugs at all.
    pub fn kind(&self) -> Option<&Section> {
        self.innermost_first().find(|section| {
            matches!(section.role, Role::Plans | Role::OtherWork | Role::Aside | Role::Overview)
                || section.role == Role::Bugs
                || words::mentions("bugs", &section.name)
        })
    }

    /// Whether text here is no bug at all, as in a legend.
    pub fn is_aside(&self) -> bool {
        let is_told = self.0.last().is_some_and(Section::tells_of_rows);
        !is_told && self.kind().is_some_and(|s| matches!(s.role, Role::Aside | Role::Overview))
    }

    /// Whether its rows are left out, as features or at the user's word.
    pub fn is_other_work(&self) -> bool {
        self.kind().is_some_and(|section| section.role == Role::OtherWork)
            || self.0.iter().any(|section| section.role == Role::Status(Meaning::Skip))
    }
}

fn is_about_bugs(word: &str) -> bool {
    words::means("bugs", word) || words::means("one-bug", word)
}

fn is_telling(word: &&str) -> bool {
    !is_about_bugs(word) && !words::means("filler", word) && !word.contains(char::is_numeric)
}

fn role_of(name: &str) -> Role {
    let bare = name.split(['(', '（']).next().unwrap_or(name);
    let named: Vec<&str> = words::split(name).filter(|word| !is_about_bugs(word)).collect();
    let has_bugs = words::split(bare).any(is_about_bugs);
    let telling: Vec<&str> = words::split(bare).filter(is_telling).collect();
    let core = telling.join(" ");
    let is = |meaning| {
        [bare, &core, core.trim_end_matches(['s', 'S'])].iter().any(|t| words::means(meaning, t))
    };
    let is_other_work = |word: &&str| {
        [word, word.trim_end_matches(['s', 'S'])].iter().any(|w| words::means("other-work", w))
    };
    let status = |text: &str| {
        let meaning = meaning::alone(text).or_else(|| meaning::alone(text.strip_suffix('s')?))?;
        Some(if words::means("put-off", text) { Meaning::Open } else { meaning })
    };
    // "Fixed / closed", but not "Open and closed".
    let agreed = || {
        let all: Vec<Meaning> = telling.iter().map(|word| status(word)).collect::<Option<_>>()?;
        let agree = |one: &Meaning| *one == all[0] || one.is_fix() && all[0].is_fix();
        all.first().copied().filter(|_| all.iter().all(agree))
    };
    let tagged = || meaning::usual(titles::split_status(name).1?);
    let remarked =
        || meaning::usual(name).or_else(|| meaning::usual(&named.join(" "))).or_else(tagged);
    let ending = named[named.len().saturating_sub(2)..].concat();
    let is_closed = |word: &&str| {
        let listed = STATUSES.get(word).and_then(|entry| entry.meaning.parse().ok());
        listed.is_some_and(Meaning::is_fix) || words::means("perhaps-closed", word)
    };
    // Chinese and Japanese run their words together.
    let unspaced = || {
        let start = |(end, _): (usize, char)| meaning::alone(&name[..end]);
        name.char_indices()
            .rev()
            .filter(|(_, c)| *c >= '\u{3040}' && c.is_alphabetic())
            .find_map(start)
    };

    // "Interface features" are wishes, but "Terrain features" are a part of the game.
    let may_be_wishes = !has_bugs
        && !words::is_sentence(bare)
        && telling.last().is_some_and(|last| words::means("perhaps-wishes", last));

    if is("plans") && !has_bugs {
        Role::Plans
    } else if is("aside") || words::means("template", &ending) {
        Role::Aside
    } else if is("overview") {
        Role::Overview
    } else if !has_bugs
        && (is("other-work") || !telling.is_empty() && telling.iter().all(is_other_work))
    {
        Role::OtherWork
    } else if let Some(meaning) =
        status(bare).or_else(|| status(&core)).or_else(agreed).or_else(remarked)
    {
        Role::Status(meaning)
    } else if named.iter().any(is_closed)
        || may_be_wishes
        || unspaced().is_some_and(Meaning::is_fix)
    {
        Role::Unclear
    } else if telling.is_empty() && has_bugs {
        Role::Bugs
    } else {
        classify::severity_named(&core).map_or(Role::Topic, Role::Severity)
    }
}
