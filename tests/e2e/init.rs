//! The projects that `init` starts. `ci/languages` builds and plays the adapters.

use crate::support::Project;

#[test]
fn every_language_gets_an_adapter_that_its_configuration_names() {
    for language in ["rust", "python", "javascript", "c", "csharp", "pascal"] {
        let project = Project::empty();
        project.quiver("init").exits(0);
        project.quiver(&format!("init --language {language}")).exits(0);
        let config = project.read("quiver.toml");
        assert!(project.files("adapter").keys().any(|file| config.contains(file)), "{language}");
    }
}

#[test]
fn nothing_is_written_where_a_file_of_the_users_is_in_the_way() {
    for file in ["quiver.toml", "adapter/adapter.py"] {
        let project = Project::empty();
        project.write(file, "# mine");
        let before = project.files(".");
        project.quiver("init --language python").exits(2).says(file);
        assert_eq!(project.files("."), before);
    }
}

#[test]
fn the_demo_can_be_started_twice() {
    let project = Project::empty();
    project.quiver("init --demo").exits(0);
    let cases = project.files("saved-games");
    project.quiver("init --demo").exits(0);
    assert_eq!(project.files("saved-games"), cases);
}
