//! `quiver wargame` lists, checks and surveys scenarios, with or without a project.

use serde_json::json;

use crate::support::Project;

const TWINS: &str = include_str!("../../../engine/wargame/data/scenarios/twins.toml");

/// A data folder whose one scenario, `mine`, is an edited copy of the twins on the bundled map.
fn edited(old: &str, new: &str) -> Project {
    assert!(TWINS.contains(old));
    let project = Project::empty();
    project.write("my-data/scenarios/mine.toml", TWINS.replacen(old, new, 1));
    project
}

#[test]
fn scenarios_are_listed_with_their_sizes() {
    let project = Project::empty();
    project.quiver("wargame scenarios").exits(0).says("campaign").says("off: warship-transport");
    let listing = project.json("wargame scenarios", 0);
    let twins = listing["scenarios"].as_array().unwrap().iter().find(|it| it["name"] == "twins");
    let figures =
        ["turns", "land_hexes", "sea_areas", "major_powers"].map(|it| &twins.unwrap()[it]);
    assert_eq!(figures, [2, 36, 3, 2]);
}

#[test]
fn a_bundled_scenario_gets_a_tick_for_each_check() {
    let ran =
        Project::empty().quiver("wargame check skirmish").exits(0).says("13 checks, 0 failed");
    assert_eq!((ran.stdout.matches('✓').count(), ran.stdout.matches('✗').count()), (13, 0));
}

#[test]
fn a_fault_gets_a_cross_and_is_named() {
    let project = edited(r#"at = "0401""#, r#"at = "0000""#);
    let fault = "nor-arm1 is in 0000, which is not land";
    let ran = project.quiver("wargame check --data my-data").exits(1);
    ran.says("✗ all are placed validly").says(fault).says("13 checks, 1 failed");
    let check = &project.json("wargame check mine --data my-data", 1)["scenarios"][0]["checks"][1];
    assert_eq!([&check["group"], &check["name"]], ["compact", "placement"]);
    assert_eq!([&check["passed"], &check["faults"]], [&json!(false), &json!([fault])]);
}

#[test]
fn broken_data_is_an_error_that_names_the_file_and_the_entry() {
    let project = edited(r#"model = "armour""#, r#"model = "tank""#);
    project
        .quiver("wargame check --data my-data")
        .exits(2)
        .says("mine.toml: units.norland.nor-arm1");
    let error = &project.json("wargame scenarios --data my-data", 2)["error"];
    assert!(error.as_str().unwrap().ends_with("has no model \"tank\""), "{error}");
}

#[test]
fn checking_nothing_is_never_a_pass() {
    let project = Project::empty();
    project.write("my-data/scenarios/notes.txt", "");
    project.quiver("wargame check --data my-data").exits(2).says("holds no scenario");
    project.quiver("wargame check --data elsewhere").exits(2).says("elsewhere");
    project.quiver("wargame check waterloo").exits(2).says("choose from skirmish");
    // The user's folder is meant, even though a bundled scenario has this name.
    edited("", "").quiver("wargame check twins --data my-data").exits(2).says("choose from mine");
}

#[test]
fn a_profile_lists_the_ground_and_counts_the_steps() {
    let project = Project::empty();
    project
        .quiver("wargame profile skirmish 0206 0406")
        .exits(0)
        .says("mountain")
        .says("1 step of 500 m");
    assert_eq!(
        project.json("wargame profile skirmish 0206 0306", 0),
        json!({
            "hexes": [
                { "hex": "0206", "terrain": "mountain", "elevation": 800 },
                { "hex": "0306", "terrain": "clear", "elevation": 300 },
            ],
            "steps": [{ "metres": 500, "count": 1, "cliff": false }],
        })
    );
    project.quiver("wargame profile skirmish 26 0406").exits(2).says("\"26\" is not a hex");
}

#[test]
fn routes_lead_from_a_commander_to_its_subordinates() {
    let project = Project::empty();
    let ran = project.quiver("wargame routes skirmish").exits(0).says("bel-hq1");
    ran.says("ard-inf3: 2 movement points, by 0404 0303 0302").says("ard-mot1: no route by land");
    assert_eq!(
        project.json("wargame routes skirmish ard-hq1 --weather snow", 0)["routes"][0],
        json!({
            "commander": "ard-hq1",
            "unit": "ard-arm1",
            "at": "0504",
            "hexes": ["0404", "0504"],
            "movement_points": 1,
        })
    );
    project
        .quiver("wargame routes skirmish ard-inf1")
        .exits(2)
        .says("choose from ard-hq1, bel-hq1");
    project.quiver("wargame routes isles").exits(2).says("no unit in isles has a commander");
    project.quiver("wargame routes skirmish --weather fog").exits(2).says("`rain`");
}

fn playing(project: Project, setup: &str) -> Project {
    let config = format!("[engines.wargame]\nbuiltin = \"wargame\"\nsetups = [{setup}]\n");
    project.write("quiver.toml", config);
    project
}

#[test]
fn a_scenario_in_a_data_folder_is_played_saved_and_loaded() {
    let project =
        playing(edited("nor-arm1", "nor-new1"), r#"{ data = "my-data", scenario = "mine" }"#);
    project.quiver("record --games 1 --steps 20 --seed 1").exits(0);
    project.quiver("show wargame --step 0").exits(0).says("nor-new1");
    project.quiver("audit --check reload").exits(0);

    // The next run reads the folder afresh.
    project.write("my-data/scenarios/mine.toml", TWINS);
    project.quiver("run").exits(1).says("nor-new1");
}

#[test]
fn a_data_folder_that_cannot_be_played_is_refused_with_the_reason() {
    for (old, new, setup, reason) in [
        ("", "", r#"data = "my-data", scenario = "twins""#, "choose from mine"),
        ("", "", r#"data = "elsewhere", scenario = "mine""#, "elsewhere"),
        ("", "", r#"data = "my-data/../my-data", scenario = "mine""#, "must be inside the project"),
        ("\"armour\"", "\"tank\"", r#"data = "my-data", scenario = "mine""#, "no model"),
        (
            "wars =",
            "absent = [\"norland\"]\nwars =",
            r#"data = "my-data", scenario = "mine""#,
            "no major power",
        ),
    ] {
        let project = playing(edited(old, new), &format!("{{ {setup} }}"));
        let ran = project.quiver("record --games 1 --steps 1").says(reason);
        assert!(project.files("saved-games").is_empty(), "{}", ran.stdout);
    }
}
