//! Phases as people type them, matched to those that the project knows.

use std::collections::{HashMap, HashSet};

use super::words::plain;

pub struct Phases {
    by_path: HashMap<String, String>,
    by_last_name: HashMap<String, Vec<String>>,
}

impl Phases {
    /// A phase's ancestors are known too.
    pub fn new<'a>(known: impl IntoIterator<Item = &'a str>) -> Phases {
        let mut phases = Phases { by_path: HashMap::new(), by_last_name: HashMap::new() };
        let mut seen = HashSet::new();
        for phase in known.into_iter().flat_map(crate::phase::lineage) {
            if seen.insert(phase) {
                phases.by_path.entry(plain(phase)).or_insert_with(|| phase.to_owned());
                let last_name = plain(phase.rsplit('/').next().unwrap_or(phase));
                phases.by_last_name.entry(last_name).or_default().push(phase.to_owned());
            }
        }
        phases
    }

    /// The known phase that this text names: `Naval Combat`, `phase::naval-combat`.
    pub fn named(&self, text: &str) -> Option<&str> {
        match self.candidates(text) {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The known phases that this text may name. There are several where they end in one name.
    pub fn candidates(&self, text: &str) -> &[String] {
        let name = plain(text);
        let names = [Some(name.as_str()), name.strip_prefix("phase"), name.strip_suffix("phase")];
        let scoped = text.rsplit_once(':').map(|(_, name)| plain(name));
        let mut names = names.into_iter().chain([scoped.as_deref()]).flatten();
        let known = |name| {
            let whole = self.by_path.get(name).map(std::slice::from_ref);
            whole.or_else(|| Some(self.by_last_name.get(name)?))
        };
        names.find_map(known).unwrap_or_default()
    }

    /// A phase that the project does not know, spelled as phases are: `naval-combat/search`.
    pub fn spelled(text: &str) -> String {
        let segment = |segment: &str| {
            let words = segment.split(|c: char| c.is_whitespace() || c == '_' || c == '-');
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
        };
        let segments = text.split(['/', '>']).map(segment).filter(|segment| !segment.is_empty());
        segments.collect::<Vec<_>>().join("/")
    }
}
