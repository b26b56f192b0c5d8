//! Listing the corpus, and choosing cases from it.

use std::collections::BTreeSet;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use super::{CaseFile, ENDINGS, EXPECTED_ENDING};
use crate::expected::Expected;
use crate::observation::is_within;
use crate::project::CORPUS_FOLDER;
use crate::{Error, Project, Result};

/// Every name that has any of a case's files, in order. Strays are listed so that they can fail.
pub fn list(project: &Project) -> Result<Vec<CaseFile>> {
    let folder = project.corpus_folder();
    let mut names = BTreeSet::new();
    let mut unknown_folders = BTreeSet::new();
    for entry in WalkDir::new(&folder).follow_links(true).into_iter().filter(|_| folder.exists()) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(&folder).to_owned();
            Error::io("list", &path)(error.into()).relative_to(&project.root)
        })?;
        let name = entry.file_name().to_string_lossy();
        // Editors and macOS leave hidden files such as `._NAME.jsonl` beside the real ones.
        let is_hidden =
            name.starts_with('.') && !name.ends_with(EXPECTED_ENDING) || name.starts_with("._");
        match entry.file_type().is_dir() {
            _ if is_hidden => {}
            true if entry.depth() == 1 && !project.engines.contains_key(&*name) => {
                unknown_folders.insert(name.into_owned());
            }
            true => {}
            false => names.extend(name_of(project, entry.path())),
        }
    }
    unknown_folders.retain(|folder| !names.iter().any(|name| is_within(name, folder)));
    names.extend(unknown_folders);
    Ok(names.into_iter().map(|name| CaseFile::new(project, name)).collect())
}

/// The name of the case that a file belongs to, if it is one of a case's files in the corpus.
pub fn name_of(project: &Project, path: &Path) -> Option<String> {
    let relative = project.relative(path);
    let within = relative.strip_prefix(CORPUS_FOLDER)?.strip_prefix('/')?;
    // A case whose endings were put in capitals must not vanish.
    let lower = within.to_ascii_lowercase();
    let stem = ENDINGS.iter().find_map(|ending| lower.strip_suffix(ending))?;
    Some(within[..stem.len()].to_owned())
}

/// The case that a path stands for: one of its files, or its whole name.
pub fn case_at(project: &Project, path: &Path) -> Option<CaseFile> {
    let Ok(path) = path.canonicalize() else {
        return list(project).ok()?.into_iter().find(|file| Path::new(&file.name) == path);
    };
    let within = path.strip_prefix(project.corpus_folder().canonicalize().ok()?).ok()?;
    Some(CaseFile::new(project, name_of(project, &project.corpus_folder().join(within))?))
}

/// The one case that has this name or path, or this as part of its name.
pub fn find(project: &Project, engine: Option<&str>, text: &str) -> Result<CaseFile> {
    const MOST_NAMED: usize = 5;
    let filter = Filter::new(text)?;
    let mut cases =
        Selection { engine: engine.map(str::to_owned), ..Selection::default() }.cases(project)?;
    cases.retain(|case| filter.matches(&case.name));
    if let Some(exact) = cases.iter().find(|case| case.name == filter.text) {
        return Ok(exact.clone());
    }
    let names: Vec<_> = cases.iter().take(MOST_NAMED).map(|case| case.name.as_str()).collect();
    match &cases[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::Usage(format!(
            "no case matches {text:?}. A case's name is its path under {CORPUS_FOLDER}/"
        ))),
        many => Err(Error::Usage(format!(
            "{} cases match {text:?}, among them {}. Give more of the name",
            many.len(),
            names.join(", ")
        ))),
    }
}

/// Which cases a command works on. The default is all.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub filters: Vec<String>,
    pub engine: Option<String>,
    /// Only cases that visit this phase or one of its subphases.
    pub phase: Option<String>,
}

impl Selection {
    pub fn cases(&self, project: &Project) -> Result<Vec<CaseFile>> {
        let engine = self.engine.as_deref().map(|name| project.engine(name)).transpose()?;
        let filters = self.compiled()?;
        let mut cases = list(project)?;
        cases.retain(|case| {
            engine.is_none_or(|engine| engine.name == case.engine_name())
                && (filters.is_empty() || filters.iter().any(|filter| filter.matches(&case.name)))
                && self.phase.as_deref().is_none_or(|phase| may_visit(case, phase))
        });
        Ok(cases)
    }

    /// The filters that chose none of these cases, and so are probably misspelt.
    pub fn idle_filters(&self, cases: &[CaseFile]) -> Result<Vec<String>> {
        let idle = self
            .compiled()?
            .into_iter()
            .filter(|filter| !cases.iter().any(|case| filter.matches(&case.name)));
        Ok(idle.map(|filter| filter.text).collect())
    }

    fn compiled(&self) -> Result<Vec<Filter>> {
        self.filters.iter().map(|text| Filter::new(text)).collect()
    }
}

/// A case that cannot be read stays selected, so that it fails instead of vanishing.
fn may_visit(case: &CaseFile, phase: &str) -> bool {
    let visits =
        |expected: Expected| expected.phases().iter().any(|visited| is_within(visited, phase));
    Expected::read(&case.expected_path()).map_or(true, visits)
}

/// Part of a case's name, or a glob. A path that a shell completed will do too.
struct Filter {
    text: String,
    glob: Option<GlobMatcher>,
}

impl Filter {
    fn new(text: &str) -> Result<Self> {
        let text = text.replace('\\', "/");
        let text = text.rsplit_once(&format!("{CORPUS_FOLDER}/")).map_or(&*text, |(_, name)| name);
        let text = ENDINGS.iter().find_map(|ending| text.strip_suffix(ending)).unwrap_or(text);
        let glob = text
            .contains(['*', '?', '[', '{'])
            .then(|| GlobBuilder::new(&format!("**/{text}")).build());
        let glob = glob.transpose().map_err(|error| {
            Error::Usage(format!("{text:?} is not a glob: {}. Correct the filter", error.kind()))
        })?;
        Ok(Self { text: text.to_owned(), glob: glob.map(|glob| glob.compile_matcher()) })
    }

    fn matches(&self, name: &str) -> bool {
        name.contains(&self.text) || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }
}
