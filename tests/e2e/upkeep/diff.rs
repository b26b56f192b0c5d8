//! `diff`: how the corpus differs from a git revision.

use serde_json::json;

use crate::support::Project;
use crate::upkeep::repair::{BUY, DAY, PASS, SHIP, bazaar, one_round};

fn commit(project: Project) -> Project {
    project.git("init -q");
    project.quiver("init").exits(0);
    project.git("add .");
    project.git("commit -qm first");
    project
}

#[test]
fn a_repair_shows_as_its_edits_and_nothing_else() {
    for change in ["no-idle-loan", "confirm", "ship-first"] {
        let project = commit(bazaar("", change));
        project.quiver("diff HEAD").exits(0).says("is as it was");
        let repaired = project.json("repair", 0);
        let diff = project.json("diff HEAD", 0);
        assert_eq!(diff["causes"], json!([]), "{change}");
        for (case, repaired) in
            diff["changed"].as_array().unwrap().iter().zip(repaired["repaired"].as_array().unwrap())
        {
            assert_eq!(
                case["edits"].as_array().unwrap().len(),
                repaired["edits"].as_array().unwrap().len(),
                "{change}"
            );
        }
        assert!(project.quiver("diff HEAD").stdout.lines().count() < 10);
    }
}

#[test]
fn what_was_accepted_beside_a_repair_is_shown_by_cause() {
    let project = commit(bazaar("", "no-idle-loan+accident"));
    project.quiver("repair").exits(0);
    project.quiver("accept --all").exits(0);
    assert_eq!(project.json("diff HEAD", 0)["causes"].as_array().unwrap().len(), 1);
    project.quiver("diff HEAD --format md").exits(0).says("- dropped").says("fame");
}

#[test]
fn cases_and_assertions_that_come_and_go_are_named() {
    let goods = r#"{"expect":{"/state/traders/ann/goods":3}}"#;
    let project = commit(one_round("", &[BUY, goods, PASS, SHIP]));
    project.write(DAY, project.read(DAY).replace(goods, ""));
    project.quiver("diff HEAD").exits(0).says("1 assertion removed").says(goods);

    project.git("checkout .");
    project.git("mv saved-games/game/trade saved-games/game/market");
    project.write("night.jsonl", format!("{{\"quiver\":1}}\n{PASS}\n"));
    project.quiver("add night.jsonl").exits(0);
    let diff = project.json("diff HEAD", 0);
    assert_eq!(diff["added"], json!(["game/trade/buy/night"]));
    assert_eq!(diff["moved"], json!([{"from": "game/trade/buy/day", "to": "game/market/buy/day"}]));

    std::fs::remove_dir_all(project.path("saved-games/game/market")).unwrap();
    assert_eq!(project.json("diff HEAD", 0)["removed"], json!(["game/trade/buy/day"]));
    project.quiver("diff nowhere").exits(2).says("nowhere");
}
