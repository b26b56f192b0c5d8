//! Cases and bugs that git ignores. They would stay on one machine, and CI would pass without them.

use quiver_system::git::Git;

use crate::Project;
use crate::engine::checks::Unchecked;
use crate::project::{CONFIG_FILE, CORPUS_FOLDER};

const NAME: &str = "ignored-by-git";
const LEDGER_FOLDER: &str = "reports/bugs";
/// What quiver writes there. A file manager's or an editor's files are rightly ignored.
const ENDINGS: [&str; 2] = [".jsonl", ".zst"];

/// One for each engine whose cases git ignores, and one for the ledger.
pub fn ignored_by_git(project: &Project) -> Vec<Unchecked> {
    let git = |arguments: &[&str]| Git::at(&project.root).run(arguments);
    let list = ["ls-files", "-zoi", "--exclude-standard", "--", CORPUS_FOLDER, LEDGER_FOLDER];
    let listing = git(&list).unwrap_or_default();
    let is_ours = |file: &&str| ENDINGS.iter().any(|ending| file.ends_with(ending));
    let files: Vec<_> = listing.split_terminator('\0').filter(is_ours).collect();
    // A project that is ignored as a whole is not meant to be committed.
    if files.is_empty() || git(&["check-ignore", "--quiet", CONFIG_FILE]).is_ok() {
        return Vec::new();
    }
    let engines = project.engines.values();
    let of_cases = engines.clone().map(|it| (it, format!("{CORPUS_FOLDER}/{}/", it.name)));
    let owner = engines.min_by_key(|engine| !engine.allow.contains(NAME));
    let folders = of_cases.chain(owner.map(|engine| (engine, format!("{LEDGER_FOLDER}/"))));
    let unchecked = folders.filter_map(|(engine, folder)| {
        let mut within = files.iter().filter(|file| file.starts_with(&folder));
        let first = within.next()?;
        let others = match within.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let rule = git(&["check-ignore", "--verbose", "--", first]).unwrap_or_default();
        let rule = rule.split('\t').next().unwrap_or_default();
        let message = format!(
            "git ignores {first}{others}, so CI would pass without them. The rule is {rule}. Narrow it, or end .gitignore with the line !/{folder}**"
        );
        Unchecked::unless_allowed(engine, NAME, message)
    });
    unchecked.collect()
}
