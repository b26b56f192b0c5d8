//! What is an id, and what kind a decision is.
//!
//! A name's spelling alone shows some ids ([`is_id`]). A game's observations show the rest, such as
//! players and companies ([`Ids`]).

mod decisions;
mod ids;
pub mod stored;

pub use decisions::{form, form_key, kind};
pub use ids::{IdRules, Ids};

/// Programmers do not name a field `u4`, `A VEN` or `PRR`, though they may name one `HP`.
pub fn is_id(name: &str) -> bool {
    const SHORTEST_CODE: usize = 3;
    let is_code =
        name.len() >= SHORTEST_CODE && name.bytes().all(|b| b.is_ascii_uppercase() || b == b'&');
    is_code || name == "*" || name.contains(' ') || stored::has_digit(name)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '&'));
    words.filter(|word| word.chars().any(char::is_alphabetic))
}
