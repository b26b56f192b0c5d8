//! From a folder of saves to a corpus.

use serde_json::json;

use super::batch::{SAVE, Way, connect};
use crate::support::Project;

fn with_saves(way: Way, fault: &str) -> Project {
    let project = Project::empty();
    connect(&project, way, fault, "");
    project.write("saves/naval/start.realm", SAVE);
    project.write("saves/Land/start.realm", SAVE.replace("gold=1", "gold=2"));
    project
}

fn play(project: &Project, name: &str) -> String {
    project.read(&format!("saved-games/game/summer/{name}.jsonl"))
}

#[test]
fn one_command_makes_cases_that_catch_a_changed_rule() {
    for way in [Way::Batch, Way::Command] {
        let project = with_saves(way, "none");
        project.write("saves/.DS_Store", "litter");
        project.write("saves/naval/Thumbs.db", "litter");
        let names = json!(["game/summer/land-start", "game/summer/naval-start"]);
        assert_eq!(project.json("add saves", 0)["added"], names);
        assert!(play(&project, "naval-start").contains(r#""from":"saves/naval/start.realm""#));
        project.quiver("run").exits(0);
        assert_eq!(project.json("add saves", 0)["existing"], names);
        assert_eq!(project.json("-C saves add naval", 0)["added"], json!([]));
        connect(&project, way, "cheap", "");
        project.quiver("run").exits(1).says("/state/game/gold");
    }
}

#[test]
fn the_plays_do_not_depend_on_the_jobs() {
    let [one, many] = ["-j 1", "-j 4"].map(|jobs| {
        let project = Project::empty();
        connect(&project, Way::Command, "none", "");
        for gold in 0..18 {
            let save = SAVE.replace("gold=1", &format!("gold={gold}"));
            project.write(&format!("saves/{gold}.realm"), save);
        }
        project.quiver(&format!("add saves --play 2 {jobs}")).exits(0);
        project.files("saved-games")
    });
    assert!(one == many && one.len() == 3 * 18);
}

#[test]
fn play_says_how_far_and_a_single_file_only_loads() {
    let project = with_saves(Way::Command, "none");
    assert_eq!(project.json("add saves/naval/start.realm", 0)["steps"], 1);
    assert!(play(&project, "start").starts_with(r#"{"quiver":1,"#));
    assert_eq!(project.json("add saves/Land/start.realm --play 3", 0)["steps"], 4);
    assert!(play(&project, "start-2").contains("saves/Land/start.realm"));
    let project = with_saves(Way::Batch, "none");
    project.quiver("add saves --play 0").exits(0).says("tests nothing");
}

#[test]
fn a_game_that_no_bot_can_play_is_loaded_with_a_warning() {
    let project = with_saves(Way::Command, "none");
    project.write("quiver.toml", project.read("quiver.toml").replace("decisions", "# decisions"));
    project.quiver("add saves --play 5").exits(2).says("no bot can play it");
    project.quiver("add saves").exits(0).says("Recorded 2 cases").says("only load");
}

#[test]
fn what_is_no_save_or_fails_is_reported_and_the_rest_recorded() {
    let project = with_saves(Way::Batch, "none");
    project.write("saves/README.txt", "Old games");
    project.write("saves/TODO.txt", "More games");
    let added = project.quiver("add saves --play 2").exits(1).says("Recorded 2 cases");
    added.says("saves/README.txt").says("saves/TODO.txt");
    std::fs::create_dir(project.path("none")).unwrap();
    project.quiver("add none").exits(2).says("holds no save");

    let project = with_saves(Way::Batch, "panic");
    let kept = project.json("add saves/naval", 1)["failures"][0]["file"].take();
    assert!(project.read(kept.as_str().unwrap()).contains("saves/naval/start.realm"));
    project.quiver_with(&["repro", kept.as_str().unwrap()], "").says("crashed");
}

#[test]
fn a_play_in_a_folder_is_taken_as_it_is_with_its_save() {
    let project = with_saves(Way::Command, "none");
    let journal = "{\"quiver\":1,\"save_file\":\"start.realm\"}\n{\"decision\":\"tax\"}\n";
    project.write("saves/naval/beta.jsonl", journal);
    let added = project.json("add saves/naval", 0);
    assert_eq!((&added["added"], &added["steps"]), (&json!(["game/summer/beta"]), &json!(2)));
    project.quiver("add --replace saved-games").exits(0);
}

#[test]
fn a_newer_save_takes_the_place_of_the_old_and_keeps_the_decisions() {
    let project = with_saves(Way::Command, "none");
    project.quiver("add saves --play 4").exits(0);
    let before = play(&project, "naval-start");
    project.write("saves/naval/start.realm", SAVE.replace("gold=1", "gold=50"));
    project.quiver("add --replace saves/naval/start.realm").exits(0);
    assert_eq!(play(&project, "naval-start"), before);
    let seen = project.json("show naval-start --step 0", 0)["observation"].take();
    assert_eq!(seen["state"]["game"]["gold"], 50);
}

#[test]
fn a_game_is_handed_its_saves_with_their_ending_by_every_command() {
    let project = with_saves(Way::Command, "files");
    project.quiver("add saves --play 3").exits(0);
    std::fs::remove_dir_all(project.path("saves")).unwrap();
    let name = project.json("record --games 1 --steps 2 --from naval", 0)["added"][0].take();
    let play = project.read(&format!("saved-games/{}.jsonl", name.as_str().unwrap()));
    assert!(play.contains(r#""from":"game/summer/naval-start""#), "{play}");
    project.quiver("resave game").exits(0);
    project.quiver("run").exits(0);
    project.quiver("export naval --requests r.jsonl").exits(0).says("r.jsonl.realm");
    project.quiver("record --games 1 --steps 2").exits(1);
    connect(&project, Way::Command, "files", "save_ending = '.realm'");
    project.quiver("record --games 1 --steps 2").exits(0);
}

#[test]
fn a_save_that_its_game_packed_is_kept_byte_for_byte() {
    let project = Project::empty();
    let packed = zstd::encode_all(SAVE.as_bytes(), 1).unwrap();
    project.write("turn.sav.zst", &packed);
    let play = quiver_replay::Play::read_file(&project.path("turn.sav.zst")).unwrap().play;
    let quiver_replay::play::Start::Save(save) = play.start else { panic!("it is a save") };
    assert_eq!((&save[..], save.file_name().as_str()), (&packed[..], "game.sav.zst"));
}
