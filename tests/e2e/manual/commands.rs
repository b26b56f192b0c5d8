//! Every `quiver …` that the manual shows is given to the real binary, which must understand it,
//! and every link between its pages leads somewhere. `examples.rs` and `tour.rs` run them.

use std::path::{Path, PathBuf};

use crate::support::Project;

pub fn pages() -> Vec<(PathBuf, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let docs = top.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| top.join(name)));
    let pages = pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace('\r', "")))
        .collect()
}

/// Those on lines of code blocks, and those in code spans.
fn commands_in(page: &str) -> Vec<String> {
    let mut shown = Vec::new();
    for (part, is_block) in page.split("```").zip([false, true].into_iter().cycle()) {
        match is_block {
            true if part.starts_with("console") => {}
            true => shown.extend(part.replace("\\\n", " ").lines().map(|it| it.trim().to_owned())),
            false => {
                shown.extend(part.split('`').skip(1).step_by(2).map(|it| it.replace('\n', " ")))
            }
        }
    }
    shown
        .iter()
        .filter_map(|line| Some(line.strip_prefix("quiver ")?.replace("\\|", "|")))
        .collect()
}

#[test]
fn every_command_shown_is_understood() {
    let (project, mut count, mut wrong) = (Project::empty(), 0, Vec::new());
    for (path, page) in pages() {
        for command in commands_in(&page) {
            let words = shlex::split(&command).unwrap_or_else(|| panic!("{path:?}: {command}"));
            let words = words
                .iter()
                .map(String::as_str)
                .take_while(|it| !["|", ">", "&&", "||"].contains(it));
            // With no folder to enter, it ends as soon as it has read its arguments.
            let ran = project
                .quiver_with(&["-C", "nowhere"].into_iter().chain(words).collect::<Vec<_>>(), "");
            let problem = ran.stderr.lines().next().unwrap_or_default();
            // A sentence may name a command or a flag without the rest, and PLACEHOLDERS are no values.
            let value = problem.split('\'').nth(1).unwrap_or_default();
            let is_a_placeholder =
                problem.contains("invalid value") && !value.contains(char::is_lowercase);
            let is_partial = ["required", "requires"].iter().any(|it| problem.contains(it));
            if problem.starts_with("error")
                && !problem.contains("cannot enter")
                && !is_a_placeholder
                && !is_partial
            {
                wrong.push(format!("{}: quiver {command}: {problem}", path.display()));
            }
            count += 1;
        }
    }
    assert!(count > 100, "only {count} commands were found");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, part) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let has_part = text.lines().any(|line| line.starts_with('#') && anchor(line) == part);
            if !target.exists() || !part.is_empty() && !has_part {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
