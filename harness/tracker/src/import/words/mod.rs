//! The words of other people's lists, in several languages, kept as text files beside this one.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Tool;

pub static COLUMNS: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("columns.txt")));
pub static STATUSES: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("statuses.txt")));
pub static MONTHS: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("months.txt")));
pub static SEVERITIES: LazyLock<Words> =
    LazyLock::new(|| Words::parse(include_str!("severities.txt")));
static OTHERS: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("others.txt")));
static MANTIS: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("mantis.txt")));
static REDMINE: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("redmine.txt")));

/// The trackers whose translations are kept.
const TRANSLATED: [Tool; 2] = [Tool::Redmine, Tool::Mantis];
const WORDS_OF_A_SENTENCE: usize = 4;
const SHORTEST_ABBREVIATION: usize = 3;
/// Signs that are words when they stand alone, and decoration beside one.
const MARKS: &str = "✓✔✅☑√○☐❌✗✘🔴";
const ACCENTS: [(&str, char); 8] = [
    ("àáâãäå", 'a'),
    ("ç", 'c'),
    ("èéêë", 'e'),
    ("ìíîï", 'i'),
    ("ñ", 'n'),
    ("òóôõö", 'o'),
    ("ùúûü", 'u'),
    ("ё", 'е'),
];

/// Where a word stands in its file.
#[derive(Clone, Copy)]
pub struct Entry {
    pub meaning: &'static str,
    pub rank: usize,
}

pub struct Words(HashMap<String, Vec<Entry>>);

impl Words {
    /// Each line is `meaning: word, word, …`.
    fn parse(text: &'static str) -> Words {
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let words = lines
            .filter_map(|line| line.split_once(':'))
            .flat_map(|(meaning, words)| words.split(',').map(move |word| (meaning, word)));
        let mut entries: HashMap<String, Vec<Entry>> = HashMap::new();
        for (rank, (meaning, word)) in words.enumerate() {
            entries.entry(plain(word)).or_default().push(Entry { meaning, rank });
        }
        Words(entries)
    }

    pub fn get(&self, text: &str) -> Option<Entry> {
        self.0.get(&plain(text)).map(|entries| entries[0])
    }

    fn meanings(&self, text: &str) -> impl Iterator<Item = &'static str> + use<'_> {
        self.0.get(&plain(text)).into_iter().flatten().map(|entry| entry.meaning)
    }

    /// The meaning of a word or of its abbreviation.
    pub fn complete(&self, text: &str) -> Option<&'static str> {
        let start = plain(text);
        let is_long_enough = start.chars().count() >= SHORTEST_ABBREVIATION;
        let completions =
            self.0.iter().filter(|(word, _)| is_long_enough && word.starts_with(&start));
        let first = || completions.map(|(_, entries)| entries[0]).min_by_key(|entry| entry.rank);
        self.get(text).or_else(first).map(|entry| entry.meaning)
    }
}

/// Whether `others.txt` lists this text under this meaning.
pub fn means(meaning: &str, text: &str) -> bool {
    OTHERS.meanings(text).any(|listed| listed == meaning)
}

/// Everything that a text means in a tracker's own list of words.
pub fn meanings_in(tool: Tool, text: &str) -> impl Iterator<Item = &'static str> {
    let words = match tool {
        Tool::Mantis => Some(&*MANTIS),
        Tool::Redmine => Some(&*REDMINE),
        _ => None,
    };
    words.into_iter().flat_map(|words| words.meanings(text))
}

/// What a tracker means by a text as a `column`, `status`, `resolution`, `severity` or `type`.
pub fn of_tracker(tool: Tool, class: &str, text: &str) -> Option<&'static str> {
    meanings_in(tool, text).find_map(|meaning| meaning.strip_prefix(class)?.strip_prefix(' '))
}

/// People who keep a list in Polish or Korean use the words that trackers use there.
pub fn of_any_tracker(class: &str, text: &str) -> Option<&'static str> {
    TRANSLATED.into_iter().find_map(|tool| of_tracker(tool, class, text))
}

/// The runs of letters and digits in a text. An apostrophe does not part them.
pub fn split(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_gap = |c: char| !c.is_alphanumeric() && !"'’".contains(c);
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// The number with which an item of a list begins: `2. Load it` or `2) Load it`.
pub fn item_number(text: &str) -> Option<u32> {
    let (number, rest) = text.trim_start().split_once(['.', ')'])?;
    number.parse().ok().filter(|_| rest.trim_start().starts_with(|c: char| !c.is_numeric()))
}

/// How many words a text has. Chinese and Japanese have no spaces, and some two letters to a word.
pub fn count(text: &str) -> usize {
    let unspaced = text.chars().filter(|c| ('\u{3040}'..='\u{9fff}').contains(c)).count();
    split(text).count().max(unspaced / 2)
}

/// Whether a text is too long to be a name or a heading.
pub fn is_sentence(text: &str) -> bool {
    count(text) >= WORDS_OF_A_SENTENCE
}

/// Whether one of a text's words is listed under this meaning.
pub fn mentions(meaning: &str, text: &str) -> bool {
    split(text).any(|word| means(meaning, word))
}

/// Whether a cell only says that there is nothing to say: `---`, `?`, `None`.
pub fn is_placeholder(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || "-–—?.".contains(c)) || means("nothing", text)
}

/// A text without its case, accents, spaces and punctuation.
pub fn plain(text: &str) -> String {
    // "% Done" is not "Done", and "#" is a heading by itself.
    let has_letters = text.contains(char::is_alphanumeric);
    let is_kept =
        |c: &char| c.is_alphanumeric() || "#%№".contains(*c) || !has_letters && MARKS.contains(*c);
    let unaccented = |c: char| match c.is_ascii() {
        true => c,
        false => ACCENTS.iter().find(|(all, _)| all.contains(c)).map_or(c, |(_, bare)| *bare),
    };
    text.chars().map(narrow).flat_map(char::to_lowercase).filter(is_kept).map(unaccented).collect()
}

/// The ASCII letter or digit for one typed at full width on an East Asian keyboard.
pub fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from(b'!' + (u32::from(letter) - u32::from('！')) as u8),
        _ => letter,
    }
}
