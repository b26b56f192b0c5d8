//! `fail_on_log`: many games log a failed assertion and play on.

use regex::Regex;

#[derive(Debug, Clone, Default)]
pub struct LogPatterns(Vec<Regex>);

impl LogPatterns {
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let read = |text: &String| match Regex::new(text) {
            Ok(pattern) => Ok(pattern),
            Err(error) => Err(format!("{text:?} is no regular expression: {error}")),
        };
        patterns.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The violation that the first matching line amounts to. Bugs record it, so it leaves out
    /// what stands before the match, which is where logs put the time.
    pub(crate) fn violation(&self, log: &[u8]) -> Option<String> {
        String::from_utf8_lossy(log).lines().find_map(|line| {
            let start = self.0.iter().filter_map(|it| it.find(line)).map(|it| it.start()).min()?;
            Some(format!("the log matches fail_on_log: {}", line[start..].trim_end()))
        })
    }
}
