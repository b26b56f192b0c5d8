//! Runs the `console` blocks of the manual, in order, in an empty folder.
//!
//! A command must exit with 0 unless it ends in `# exits with N`. What follows it must match its
//! standard output, where `...` stands for any text.

use crate::support::Project;

#[test]
fn the_tour_is_true() {
    follow(include_str!("../../../docs/tour.md"));
}

#[test]
fn the_readme_is_true() {
    follow(include_str!("../../../README.md"));
}

#[cfg(unix)]
#[test]
fn the_page_on_batch_games_is_true() {
    use crate::connecting::batch::SAVE;

    let page = include_str!("../../../docs/batch-games.md");
    let project =
        Project::with_config(page.split("```").nth(1).unwrap().trim_start_matches("toml"));
    let game = format!("#!/bin/sh\nexec '{}' realm none 0 \"$2\" \"$4\"", crate::support::FAULTY);
    project.write("game.sh", game);
    project.write("Makefile", "game: game.sh\n\tinstall game.sh game\n");
    project.write("saves/first.sav", SAVE);
    project.write("saves/rich.sav", SAVE.replace("gold=1", "gold=9"));
    follow_in(&project, page);
}

fn follow(page: &str) {
    follow_in(&Project::empty(), page);
}

fn follow_in(project: &Project, page: &str) {
    let page = page.replace("\r\n", "\n");
    let blocks = page.split("```console").skip(1).filter_map(|rest| rest.split("\n```").next());
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!examples.is_empty(), "the page has no commands");

    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let printed = run(project, command);
        assert!(matches(shown, printed.trim_end()), "`{command}` printed:\n{printed}");
    }
}

fn run(project: &Project, line: &str) -> String {
    let (command, code) = line.split_once("# exits with ").unwrap_or((line, "0"));
    match &words(command)[..] {
        ["quiver", arguments @ ..] => {
            project.quiver_with(arguments, "").exits(code.parse().unwrap()).stdout
        }
        ["cp", from, to] => {
            project.write(to, project.read(from));
            String::new()
        }
        _ => panic!("this test cannot run `{line}`"),
    }
}

/// Splits at spaces, except between double quotes.
fn words(command: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (part, quoted) in command.split('"').zip([false, true].into_iter().cycle()) {
        if quoted { words.push(part) } else { words.extend(part.split_whitespace()) }
    }
    words
}

fn matches(shown: &str, printed: &str) -> bool {
    let Some((start, later)) = shown.split_once("...") else { return shown == printed };
    // An omitted line may be no line at all.
    let Some(rest) = printed.strip_prefix(start.trim_end_matches('\n')) else { return false };
    (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|tail| matches(later, tail))
}

#[test]
fn only_omitted_output_may_differ() {
    assert!(matches("a\n...\nin ... s", "a\nb\nc\nin 0.2 s"));
    assert!(!matches("a\n...\nin ... s", "a\nb\nc\nin 0.2 s\nmore"));
    assert!(!matches("...\n12 passed", "a\n11 passed"));
}
