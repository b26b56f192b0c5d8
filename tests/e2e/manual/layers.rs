//! The architecture page says that no two modules of the core depend on each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::support::files_under;

/// For each module, the others that its code names, tests and comments apart.
fn uses() -> BTreeMap<String, BTreeSet<String>> {
    let regex = |text| Regex::new(text).unwrap();
    let (comment, inner) = (regex("//.*"), regex(r"::\{[^}]*\}|::\w+"));
    let (used, name) = (regex(r"crate::(\{[^;]*\}|\w+)"), regex(r"\w+"));
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../harness/replay");
    let files = files_under(&core, "src");
    let top = String::from_utf8_lossy(&files["src/lib.rs"]);
    let home = |item: &str| {
        let export = Regex::new(&format!(r"pub use (\w+)::.*\b{item}\b")).unwrap();
        export.captures(&top).map_or(item.to_owned(), |found| found[1].to_owned())
    };
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, bytes) in files.iter().filter(|(path, _)| !path.contains("/tests")) {
        let module = path.split(['/', '.']).nth(1).unwrap();
        let text = String::from_utf8_lossy(bytes);
        let code = comment.replace_all(text.split("mod tests {").next().unwrap(), "");
        for found in used.captures_iter(&code) {
            let items = inner.replace_all(&found[1], "");
            let others = name.find_iter(&items).map(|item| home(item.as_str()));
            uses.entry(module.to_owned()).or_default().extend(others.filter(|it| it != module));
        }
    }
    uses
}

#[test]
fn the_core_has_no_circles() {
    let mut left = uses();
    assert!(left["judge"].contains("replay") && left["replay"].contains("engine"), "{left:?}");
    while let Some(lowest) =
        left.keys().find(|module| !left[*module].iter().any(|it| left.contains_key(it))).cloned()
    {
        left.remove(&lowest);
    }
    assert!(left.is_empty(), "these are in a circle, or built on one: {left:#?}");
}
