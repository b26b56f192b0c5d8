//! The words of other people's lists, in several languages, kept as text files beside this one.

use std::collections::HashMap;
use std::sync::LazyLock;

pub static COLUMNS: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("columns.txt")));
pub static STATUSES: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("statuses.txt")));
pub static MONTHS: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("months.txt")));
static OTHERS: LazyLock<Words> = LazyLock::new(|| Words::parse(include_str!("others.txt")));

const SHORTEST_ABBREVIATION: usize = 3;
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
    OTHERS.0.get(&plain(text)).is_some_and(|all| all.iter().any(|entry| entry.meaning == meaning))
}

/// Whether a cell only says that there is nothing to say: `---`, `?`, `None`.
pub fn is_placeholder(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || "-–—?.".contains(c)) || means("nothing", text)
}

/// A text without its case, accents, spaces and punctuation.
pub fn plain(text: &str) -> String {
    // "% Done" is not "Done", and "#" is a heading by itself.
    let is_kept = |c: &char| c.is_alphanumeric() || "#%№✓✔".contains(*c);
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
