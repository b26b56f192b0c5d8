//! What a picture must show, and how long it may be.

use quiver_protocol::{Engine, Picture, Step};
use serde_json::json;

use super::*;
use crate::Wargame;
use crate::atlas::SCENARIOS;

fn start(scenario: &str) -> Wargame {
    let setup = serde_json::from_value(json!({ "scenario": scenario })).unwrap();
    Wargame::start(setup, 1, &mut Step::default()).unwrap()
}

fn scene(scenario: &str) -> Scene<'static> {
    let game = start(scenario);
    Scene::of(&game.game, game.question.as_ref())
}

#[test]
fn every_scenario_draws_in_under_40_kilobytes_with_shapes_that_exist() {
    for scenario in SCENARIOS {
        let Ok(Picture::Svg(svg)) = start(scenario).picture() else { panic!("{scenario}: no SVG") };
        assert!(svg.len() < 40_000, "{scenario}: {} bytes", svg.len());
        for used in svg.split("href=\"#").skip(1).filter_map(|rest| rest.split('"').next()) {
            assert!(svg.contains(&format!("id=\"{used}\"")), "{scenario}: no shape {used}");
        }
    }
}

#[test]
fn units_show_in_their_hex_or_box_and_pools_do_not_show() {
    let svg = draw(&scene("twins"));
    assert!(svg.contains("<title>nor-inf1 nor-arm1</title>"), "the stack in 0401");
    assert!(svg.contains("<title>sud-sub1</title>"), "at sea");
    assert!(!svg.contains("nor-ca2"), "in the force pool");
}

#[test]
fn a_large_map_is_cropped_around_the_action() {
    let mut scene = scene("campaign");
    scene.focus = Some(Spot::Hex("6620".parse().unwrap()));
    let svg = draw(&scene);
    assert!(svg.contains(">6620<") && svg.contains(">6015<") && svg.contains(">7225<"));
    assert!(!svg.contains(">7325<") && !svg.contains(">2111<"));
}

#[test]
fn the_action_is_where_the_question_is() {
    let game = start("campaign");
    let first = game.question.as_ref().unwrap().choices().next().unwrap();
    let hex = json!(first)["hex"].as_str().unwrap().parse().unwrap();
    assert_eq!(scene("campaign").focus, Some(Spot::Hex(hex)));
}

#[test]
fn names_stay_text() {
    let mut scene = scene("twins");
    scene.caption = "<script>&".into();
    assert!(draw(&scene).contains("<title>&lt;script&gt;&amp;</title>"));
}
