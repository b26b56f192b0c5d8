//! Cases and bugs that git would leave on one machine.

use super::TWO_DECISIONS;
use crate::support::Project;

/// What the usual files for Python and Visual Studio say.
const USUAL: &str = "build/\n[Rr]eleases/\n.DS_Store\n";

fn repository() -> Project {
    let project = Project::faulty("scripted");
    project.write("script", [r#"{"state":0,"phase":"build"}"#; 3].join("\n"));
    project.write("a.jsonl", TWO_DECISIONS);
    project.write(".gitignore", USUAL);
    project.git("init -q");
    project
}

#[test]
fn writing_what_git_ignores_fails_and_names_the_rule() {
    let project = repository();
    let ran = project.quiver("add a.jsonl").exits(1);
    ran.says("git ignores saved-games/game/build/a.").says(".gitignore:1:build/");
    project.quiver("release add 1.0").exits(1).says("git ignores reports/bugs/");
    project.quiver("run").exits(0);
    project.set_engine("scripted", "allow = ['ignored-by-git']");
    project.quiver("release add 1.1").exits(0);
}

#[test]
fn init_has_git_take_them_and_no_more() {
    let project = repository();
    project.quiver("init").exits(0);
    project.quiver("add a.jsonl").exits(0);
    project.write("saved-games/game/.DS_Store", "");
    project.quiver("release add 1.0").exits(0);
    let untracked = project.git("ls-files -o --exclude-standard");
    assert!(untracked.contains("build/a.jsonl") && untracked.contains("releases/"), "{untracked}");
    assert!(!untracked.contains(".DS_Store"));
}
