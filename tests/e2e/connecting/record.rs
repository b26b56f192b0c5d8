//! `record`, `add` and `show`.

use serde_json::json;

use crate::support::{CASE, PLAY_FILE, Project, duel, skirmish};

#[test]
fn a_seed_gives_the_same_bytes_whatever_the_jobs_and_repeating_adds_nothing() {
    let [one, many] = ["-j 1", "-j 4"].map(|jobs| {
        let project = Project::faulty("skirmish");
        project.quiver(&format!("record --games 6 --seed 9 {jobs}")).exits(0);
        project
    });
    assert_eq!(one.files("saved-games").len(), 12);
    assert_eq!(one.json("record --games 6 --seed 9", 0)["added"], json!([]));
    assert_eq!(one.files("saved-games"), many.files("saved-games"));
}

#[test]
fn playing_on_from_a_case_starts_from_a_save_in_that_phase() {
    for engine in ["skirmish", "skirmish files"] {
        let project = Project::faulty(engine);
        project.quiver("record --games 1 --steps 3 --seed 1").exits(0);
        let name = project.json("record --games 1 --from movement --seed 1", 0)["added"][0].take();
        assert!(name.as_str().unwrap().starts_with("game/combat/roll/game-"));
        assert!(project.path(&format!("saved-games/{}.save.zst", name.as_str().unwrap())).exists());
        assert_eq!(project.json("run", 0)["compared"], 4 + 10);
    }
}

#[test]
fn what_fails_or_does_not_repeat_is_not_recorded_but_is_kept() {
    for (fault, verdict) in [
        ("panic 5", "crashed"),
        ("violation 2", "violated"),
        ("timestamp", "flaky"),
        ("leftover", "flaky"),
    ] {
        let project = Project::faulty(&format!("skirmish {fault}"));
        let failure = project.json("record --games 1", 1)["failures"][0].take();
        assert_eq!(failure["verdict"], verdict);
        assert!(project.read(failure["file"].as_str().unwrap()).contains("decision"));
        assert!(project.files("saved-games").is_empty());
    }
}

#[test]
fn add_never_overwrites() {
    let project = skirmish();
    project.write("other/DUEL.jsonl", duel().replace(":7", ":8"));
    assert_eq!(project.json("add other/DUEL.jsonl", 0)["added"], json!([format!("{CASE}-2")]));
    assert_eq!(project.json("add duel.jsonl", 0)["existing"], json!([CASE]));
    project.quiver(&format!("add {PLAY_FILE}")).exits(2).says("--replace");
}

#[test]
fn add_takes_bare_saves_and_journals_with_undo_and_a_cut_off_end() {
    let project = Project::faulty("skirmish");
    project.write("Turn 2.sav", "{\"step\":1,\r\n\"generator\":1,\"units\":{}}");
    project.write(
        "beta.log",
        "\u{feff}{\"quiver\":1}\r\n{\"decision\":{\"move\":\"u1\"}}\r\n{\"undo\":true}\r\n{\"decis",
    );
    let ran = project
        .quiver_with(&["add", "Turn 2.sav", "beta.log", "--json"], "")
        .exits(0)
        .says("beta.log:4: the last line is cut off");
    assert_eq!(ran.json()["added"], json!(["game/combat/roll/turn-2", "game/movement/beta"]));
    let packed = &project.files("saved-games")["saved-games/game/combat/roll/turn-2.save.zst"];
    assert_eq!(zstd::decode_all(&packed[..]).unwrap(), project.read("Turn 2.sav").as_bytes());
    assert_eq!(project.json("run", 0)["compared"], 1 + 3);
}

#[test]
fn an_edited_play_is_invalid_until_it_is_replaced() {
    let project = skirmish();
    project.write(PLAY_FILE, project.read(PLAY_FILE).replacen("u1", "u2", 1));
    project
        .quiver("run")
        .exits(1)
        .says("invalid")
        .says(&format!("quiver add --replace {PLAY_FILE}"));
    project.quiver(&format!("add --replace {PLAY_FILE}")).exits(0);
    assert_eq!(
        project.json("show duel --step 1", 0)["observation"]["state"]["units"]["u2"]["hex"],
        3
    );
}

#[test]
fn a_case_can_be_moved_and_is_found_from_anywhere_in_the_project() {
    let project = skirmish();
    std::fs::rename(
        project.path("saved-games/game/movement"),
        project.path("saved-games/game/old friends"),
    )
    .unwrap();
    assert_eq!(
        project.json("-C saved-games/game run", 0)["cases"][0]["name"],
        "game/old friends/duel"
    );
    project
        .quiver("show duel")
        .exits(0)
        .says(r#"2     combat/roll  blue  {"attack":"u1"}  rolls ["#);
    project.quiver("show duel --step 13").exits(2).says("from 0 to 12");
}
