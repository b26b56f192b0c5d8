//! The projects that `init` starts. `ci/checks/languages` builds and plays the adapters.

use crate::support::Project;

#[test]
fn every_language_gets_an_adapter_that_its_configuration_names() {
    for language in ["rust", "python", "javascript", "c", "csharp", "dotnet", "pascal", "java"] {
        let project = Project::empty();
        project.quiver("init").exits(0);
        project.quiver(&format!("init --language {language}")).exits(0);
        let config = project.read("quiver.toml");
        let files = project.files("adapter");
        assert!(config.contains("adapter/"), "{language}");
        let source = env!("CARGO_MANIFEST_DIR").trim_end_matches("tests");
        let holds = |text| files.values().any(|file| String::from_utf8_lossy(file).contains(text));
        assert!(holds("QUIVER_REQUESTS"), "{language} has no helper");
        assert!(!holds(source), "{language} needs quiver's source");
    }
}

#[test]
fn ci_jobs_are_added_to_a_project_and_never_replace_the_users() {
    let project = Project::faulty("skirmish");
    let config = project.read("quiver.toml");
    project.quiver("init --ci github").exits(0).says("In .github/actions/quiver/action.yml, name");
    assert_eq!((project.files(".github").len(), project.read("quiver.toml")), (4, config));

    project.quiver("init --ci gitlab").exits(0).says("wrote .gitlab-ci.yml");
    let jobs = project.read(".gitlab-ci.yml");
    project.write(".gitlab-ci.yml", format!("{jobs}# mine"));
    project.quiver("init --ci gitlab").exits(2).says(".gitlab-ci.yml is here already");

    project.write(".gitlab-ci.yml", "build: {}");
    project.quiver("init --ci gitlab").exits(0).says("include: [{ local: .gitlab/quiver.yml }]");
    assert_eq!(project.read(".gitlab-ci.yml"), "build: {}");
    assert_eq!(project.read(".gitlab/quiver.yml"), jobs);
}

#[test]
fn ci_jobs_below_the_top_of_a_repository_must_be_moved() {
    let project = Project::empty();
    project.git("init");
    project.write("game/rules.txt", "");
    project.quiver("-C game init --language c --ci github").exits(0).says("Move the CI files");
    assert!(!project.quiver("init --ci github").exits(0).stdout.contains("Move the CI files"));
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
fn a_dotnet_game_in_the_same_folder_does_not_compile_the_adapter() {
    let project = Project::empty();
    let old_style = "<Project ToolsVersion=\"15.0\">\n</Project>\n";
    project.write("Old.csproj", old_style);
    project.write("Game.csproj", "\u{feff}<Project Sdk=\"Microsoft.NET.Sdk\">\r\n</Project>\r\n");
    project.quiver("init --language dotnet").exits(0).says("wrote Game.csproj");
    project.quiver("init --language dotnet").exits(0);
    assert_eq!(
        project.read("Game.csproj"),
        "\u{feff}<Project Sdk=\"Microsoft.NET.Sdk\">\r\n  <ItemGroup>\r\n    \
         <Compile Remove=\"adapter/**\" />\r\n  </ItemGroup>\r\n</Project>\r\n"
    );
    assert_eq!(project.read("Old.csproj"), old_style);
}

#[test]
fn the_demo_can_be_started_twice() {
    let project = Project::empty();
    project.quiver("init --demo").exits(0);
    let cases = project.files("saved-games");
    project.quiver("init --demo").exits(0);
    assert_eq!(project.files("saved-games"), cases);
}
