//! Text with placeholders such as `{save}` and `{/state/turn}`. Any other brace stands for itself.

use super::{Answer, Stop};
use crate::spelling::meant;

const NAMES: [&str; 7] = ["save", "out", "dir", "script", "decision", "seed", "port"];

#[derive(Clone, Copy)]
pub(crate) struct Template<'t>(&'t str);

impl<'t> Template<'t> {
    pub fn new(text: &'t str) -> Self {
        Self(text)
    }

    /// The placeholders that it holds, without their braces.
    pub fn names(self) -> impl Iterator<Item = &'t str> {
        self.braced().map(|(_, name)| name).filter(|name| is_placeholder(name))
    }

    /// A slip of the pen would be handed to the game as it stands.
    pub fn check(self) -> Result<(), String> {
        let slip = self.braced().find_map(|(_, name)| Some((name, meant(name, &NAMES)?)));
        slip.map_or(Ok(()), |(name, meant)| {
            Err(format!("there is no {{{name}}}. Did you mean {{{meant}}}?"))
        })
    }

    /// Fills it in one pass, so that no value is taken for a placeholder.
    pub fn fill(self, mut value_of: impl FnMut(&str) -> Answer<String>) -> Answer<String> {
        let (mut filled, mut copied) = (String::new(), 0);
        for (at, name) in self.braced().filter(|(_, name)| is_placeholder(name)) {
            let value = value_of(name)?;
            // A second line would be a second order to the game.
            if value.contains(['\n', '\r', '\0']) {
                return Err(Stop::Refused(format!("{{{name}}} has a line break or a zero byte")));
            }
            filled.extend([&self.0[copied..at], &value]);
            copied = at + name.len() + 2;
        }
        Ok(filled + &self.0[copied..])
    }

    /// What stands in each innermost pair of braces, after the position of the first.
    fn braced(self) -> impl Iterator<Item = (usize, &'t str)> {
        self.0.match_indices('{').filter_map(move |(at, _)| {
            let rest = &self.0[at + 1..];
            let end = rest.find(['{', '}'])?;
            rest[end..].starts_with('}').then(|| (at, &rest[..end]))
        })
    }
}

fn is_placeholder(name: &str) -> bool {
    NAMES.contains(&name) || name.starts_with("/state/") || name.starts_with("/decision/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_placeholders_are_filled_and_only_once() {
        let template = Template::new(r#"{"do":{"it":"{decision}"},"at":{/state/turn}} {print}"#);
        let filled = template.fill(|name| Ok(format!("{{seed}}{name}"))).unwrap();
        assert_eq!(filled, r#"{"do":{"it":"{seed}decision"},"at":{seed}/state/turn} {print}"#);
        assert_eq!(template.check(), Ok(()));
    }
}
