//! Each check is seen to fail, alone, on data that is wrong in just its way.

use super::*;
use crate::atlas::sample::{DRAWINGS, GAZETTEER, SCENARIO, Sample};

/// Each fault, as `group/check: text`.
fn faults(sample: &Sample) -> Vec<String> {
    let checks = Library::folder(sample.path()).check("skirmish").unwrap();
    assert_eq!(checks.len(), 13, "four for each side, one for the scenario, four for the map");
    assert!(checks.iter().all(|check| check.passed == check.faults.is_empty()));
    let lines = |check: Check| {
        check
            .faults
            .into_iter()
            .map(move |fault| format!("{}/{}: {fault}", check.group, check.name))
    };
    checks.into_iter().flat_map(lines).collect()
}

fn with_unit(country: &str, entry: &str) -> Sample {
    let heading = format!("[units.{country}]");
    Sample::new().edit(SCENARIO, &heading, &format!("{heading}\nnew1 = {{ {entry} }}"))
}

#[test]
fn every_bundled_scenario_passes_every_check() {
    let library = Library::bundled();
    for name in library.names().unwrap() {
        let failed: Vec<_> =
            library.check(&name).unwrap().into_iter().filter(|c| !c.passed).collect();
        assert_eq!(failed, [], "{name}");
    }
}

#[test]
fn va1_every_check_runs_and_no_cross_stops_the_scenario_from_loading() {
    let sample = with_unit("ardia", r#"model = "infantry", at = "0000""#)
        .edit(SCENARIO, r#"end = "1931/6""#, r#"end = "1931/4""#)
        .edit(GAZETTEER, "0304 = { oil = 1 }", r#"0304 = { port = "minor" }"#);
    assert!(sample.read().is_ok());
    assert_eq!(
        faults(&sample),
        [
            "compact/placement: new1 is in 0000, which is not land",
            "scenario/dates: it starts in 1931/5 but ends in 1931/4",
            "map/ports: the port in 0304 touches no sea area",
        ]
    );
}

#[test]
fn va2_a_bad_placement_is_named_on_either_side() {
    for (country, side) in [("ardia", "compact"), ("belmark", "league")] {
        for (model, at, fault) in [
            ("infantry", "0505", "is in 0505, which its side does not control"),
            ("infantry", "holm-gulf box 1", "is in holm-gulf without a ship"),
            ("light-plane", "holm-gulf box 1", "is in holm-gulf without a ship"),
            ("infantry", "aboard osk-mil1", "is aboard osk-mil1, which is not on its side"),
        ] {
            let sample = with_unit(country, &format!("model = {model:?}, at = {at:?}"));
            assert_eq!(faults(&sample), [format!("{side}/placement: new1 {fault}")]);
        }
    }
}

#[test]
fn va2_each_unit_needs_a_place_that_suits_it_and_has_room() {
    let only = |entry| faults(&with_unit("ardia", entry)).join("; ");
    assert!(only(r#"model = "cruiser", at = "0404""#).ends_with("0404, which is not a port"));
    assert!(only(r#"model = "armour", at = "aboard ard-lnr1""#).ends_with("all that is aboard"));
    assert!(only(r#"model = "fighter", at = "0403""#).ends_with("no city or port to fly from"));
    // 0404 holds two corps and a division, and a hex has room for three corps or six divisions.
    assert!(
        only(r#"model = "militia", at = "0404""#).contains("new1 is in 0404, which is overstacked")
    );
    assert_eq!(only(r#"model = "division", at = "0404""#), "");
    let closed = with_unit("ardia", r#"model = "cruiser", at = "holm-gulf box 0""#);
    let closed = closed.edit(SCENARIO, "wars =", "closed_seas = [\"holm-gulf\"]\nwars =");
    assert_eq!(faults(&closed), ["compact/placement: new1 is in holm-gulf, which is closed"]);
}

#[test]
fn va2_a_commander_must_be_a_friendly_headquarters_on_the_map() {
    let under = |commander: &str| {
        with_unit(
            "kessar",
            &format!(r#"model = "militia", at = "0406", commander = {commander:?}"#),
        )
    };
    let fault = |text| [format!("compact/commanders: new1 answers to {text}")];
    assert_eq!(faults(&under("ard-hq1")), [""; 0]);
    assert_eq!(faults(&under("bel-hq1")), fault("bel-hq1, which is not on its side"));
    assert_eq!(faults(&under("ard-inf1")), fault("ard-inf1, which is not a headquarters"));
    let unbuilt = "new2 = { model = \"headquarters\", at = \"force\" }\nnew1 =";
    let sample = under("new2").edit(SCENARIO, "new1 =", unbuilt);
    assert_eq!(faults(&sample), fault("new2, which is not on the map"));
}

#[test]
fn va2_a_side_cannot_need_more_objectives_than_are_in_play() {
    let needing = |count: u8| {
        faults(&Sample::new().edit(SCENARIO, "league = 3", &format!("league = {count}")))
    };
    assert_eq!(needing(9), [""; 0]);
    assert_eq!(needing(10), ["league/victory: it needs 10 objectives, but only 9 are in play"]);
}

#[test]
fn va2_only_a_carrier_keeps_its_cargo_in_port() {
    let aboard =
        |model, ship| with_unit("ardia", &format!("model = {model:?}, at = \"aboard {ship}\""));
    let fault = "new1 is aboard ard-trs1, which is in port, where only a carrier keeps its cargo";
    assert_eq!(faults(&aboard("infantry", "ard-trs1")), [format!("compact/placement: {fault}")]);
    assert_eq!(faults(&aboard("division", "ard-ca2")), [""; 0], "that cruiser is at sea");
}

/// The faults of the isles, where each side holds the one objective that it needs. Wendle has
/// only these units, each written as `model@place`.
fn isles_with(units: &[&str]) -> Vec<String> {
    let entry = |(number, unit): (usize, &&str)| {
        let (model, at) = unit.split_once('@').unwrap();
        format!("new{number} = {{ model = {model:?}, at = {at:?} }}\n")
    };
    let isles = include_str!("../../data/scenarios/isles.toml");
    let others =
        isles.lines().filter(|line| !line.starts_with("wen-")).collect::<Vec<_>>().join("\n");
    let own: String = units.iter().enumerate().map(entry).collect();
    let text = others.replace("[units.wendle]", &format!("[units.wendle]\n{own}"));
    faults(&Sample::new().rewrite(SCENARIO, |_| text))
}

#[test]
fn va2_a_side_that_can_reach_no_enemy_objective_cannot_win() {
    let stranded = [
        "compact/victory: it cannot get ahead of the league: none of its land units can reach 0703",
    ];
    assert_eq!(isles_with(&["infantry@0202"]), stranded);
    assert_eq!(isles_with(&["infantry@0202", "cruiser@0202"]), stranded);
    assert_eq!(isles_with(&["armour@0202", "air-transport@0202"]), stranded);
    assert_eq!(isles_with(&["transport@0202", "militia@reserve"]), stranded);
    assert_eq!(isles_with(&["armour@0202", "liner@0202"]), stranded, "a liner takes no armour");
}

#[test]
fn va2_an_objective_is_reached_on_foot_by_ship_by_air_or_by_a_unit_built_beside_it() {
    for units in [
        &["infantry@0502"][..],
        &["armour@0202", "transport@force"],
        &["transport@wendle-sea box 0", "infantry@aboard new0"],
        &["paratroops@0202", "air-transport@0202"],
        &["militia@force"],
    ] {
        assert_eq!(isles_with(units), [""; 0], "{units:?}");
    }
}

#[test]
fn va2_an_objective_behind_cliffs_does_not_count() {
    let sample = Sample::new()
        .edit(DRAWINGS, "2 4 8 ~ ~", "2 4 a ~ ~")
        .edit(GAZETTEER, "[countries]", "walled_off = [\"1004\"]\n[countries]")
        .edit(GAZETTEER, "[sites]", "[sites]\n1004 = { objective = true }")
        .edit(SCENARIO, "compact = 3", "compact = 10");
    assert_eq!(faults(&sample), [""; 0], "it lies on the coast");
    let sample = sample
        .edit(SCENARIO, "wars =", "closed_seas = [\"east-reach\"]\nwars =")
        .rewrite(SCENARIO, |text| {
            text.replace("paratroops", "militia").replace("east-reach box", "holm-gulf box")
        });
    let fault =
        "it needs 10 objectives, but can hold only 9: none of its land units can reach 1004";
    assert_eq!(faults(&sample), [format!("compact/victory: {fault}")]);
}

#[test]
fn va2_an_empty_side_fails() {
    let sample = Sample::new()
        .rewrite(SCENARIO, |text| text.split("[units.belmark]").next().unwrap().into());
    assert_eq!(
        faults(&sample),
        [
            "league/units: the league has no units",
            "league/placement: the league has no units",
            "league/commanders: the league has no units",
            "league/victory: the league has no units",
        ]
    );
}

#[test]
fn va3_a_scenario_may_last_one_turn() {
    let sample = Sample::new().edit(SCENARIO, r#"end = "1931/6""#, r#"end = "1931/5""#);
    assert_eq!(faults(&sample), [""; 0]);
}

#[test]
fn va3_every_link_from_hex_or_sea_to_theatre_is_checked() {
    let sample = Sample::new()
        .edit(GAZETTEER, r#"country = "tarn", area = "south-front""#, r#"country = "tarn""#)
        .edit(
            GAZETTEER,
            r#"country = "osk", area = "marches""#,
            r#"country = "osk", area = "fens""#,
        )
        .edit(GAZETTEER, r#""Holm Gulf", group = "reaches""#, r#""Holm Gulf""#)
        .edit(GAZETTEER, r#""North Sound", group = "sounds""#, r#""North Sound", group = "ice""#);
    assert_eq!(
        faults(&sample),
        [
            "map/zones: region osk-fen is in fens, which is in no theatre",
            "map/zones: region tarn-gap is in no area of operations",
            "map/zones: sea area holm-gulf is in no group",
            "map/zones: sea area north-sound is in ice, which is in no theatre",
        ]
    );
}

#[test]
fn va3_adjacency_must_be_mutual() {
    let sample =
        Sample::new().edit(GAZETTEER, r#"["west-reach", "east-reach"]"#, r#"["west-reach"]"#);
    let fault = "east-reach lists north-sound, but north-sound does not list east-reach";
    assert_eq!(faults(&sample), [format!("map/adjacency: {fault}")]);
}

#[test]
fn va3_cliffs_may_cut_land_off_only_on_purpose() {
    // The highest neighbour of 1004 stands at 400 m, and ten bands of 50 m reach 900 m.
    let peak = |height| Sample::new().edit(DRAWINGS, "2 4 8 ~ ~", &format!("2 4 {height} ~ ~"));
    assert_eq!(faults(&peak('9')), [""; 0]);
    assert_eq!(faults(&peak('a')), ["map/cliffs: cliffs cut off 1004"]);
    let intended = peak('a').edit(GAZETTEER, "[countries]", "walled_off = [\"1004\"]\n[countries]");
    assert_eq!(faults(&intended), [""; 0]);
}

#[test]
fn va4_a_profile_lists_the_ground_and_counts_steps_by_size() {
    // Row 6 is drawn as `~ M . . s` with heights `~ 8 3 1 0`.
    let profile = Library::bundled().profile("skirmish", "0106", "0606").unwrap();
    let ground: Vec<_> =
        profile.hexes.iter().map(|it| (it.terrain.as_str(), it.elevation)).collect();
    let land = [("mountain", 800), ("clear", 300), ("clear", 100), ("swamp", 0), ("forest", 100)];
    assert_eq!(ground, [&[("water", 0)], &land[..]].concat());
    let steps: Vec<_> = profile.steps.iter().map(|it| (it.metres, it.count, it.cliff)).collect();
    assert_eq!(steps, [(100, 2, false), (200, 1, false), (500, 1, false), (800, 1, true)]);
}

#[test]
fn a_profile_refuses_a_hex_off_the_map() {
    let error = Library::bundled().profile("skirmish", "0106", "1300").unwrap_err();
    assert_eq!(error.to_string(), "1300 is off the map, which runs from 0000 to 1210");
}

#[test]
fn pf6_a_commander_has_a_route_to_each_subordinate_that_land_leads_to() {
    let routes = Library::bundled().routes("skirmish", Some("ard-hq1"), Weather::Fine).unwrap();
    let to = |unit: &str| {
        let link = routes.iter().find(|link| link.unit == unit).unwrap();
        (link.hexes.join(" "), link.movement_points)
    };
    assert!(routes.iter().all(|link| link.commander == "ard-hq1"));
    // The road from Ardmoor to Skerrow runs through 0303.
    assert_eq!(to("ard-inf3"), ("0404 0303 0302".into(), Some(2)));
    assert_eq!(to("ard-eng1"), ("0404".into(), Some(0)));
    assert_eq!(to("ard-mot1"), (String::new(), None), "it is on an island");
}

#[test]
fn pf4_the_weather_changes_a_route_s_movement_points_and_not_its_hexes() {
    let sample = with_unit("ardia", r#"model = "militia", at = "0204", commander = "ard-hq1""#);
    let in_weather = |weather| {
        let routes = Library::folder(sample.path()).routes("skirmish", None, weather).unwrap();
        let link = routes.into_iter().find(|link| link.unit == "new1").unwrap();
        (link.hexes.join(" "), link.movement_points)
    };
    // Clear is 1 and hills are 2. A storm adds 2 to each step off the road.
    assert_eq!(in_weather(Weather::Fine), ("0404 0304 0204".into(), Some(3)));
    assert_eq!(in_weather(Weather::Storm), ("0404 0304 0204".into(), Some(7)));
}

#[test]
fn the_campaign_is_full_size() {
    let campaign = Library::bundled().summary("campaign").unwrap();
    assert!(campaign.land_hexes >= 2000 && campaign.sea_areas >= 24 && campaign.units >= 400);
    assert!(campaign.major_powers >= 6 && campaign.minor_countries >= 10);
}
