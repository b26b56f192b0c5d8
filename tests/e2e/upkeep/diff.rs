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
    project.quiver("repair").exits(1);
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

#[test]
fn an_assertion_that_stands_elsewhere_in_the_game_is_named() {
    let goods = r#"{"assert":".state.traders.ann.goods < 9"}"#;
    let project = commit(one_round("", &[BUY, PASS, goods, SHIP]));
    let play = project.read(DAY).replace(&format!("{goods}\n"), "");
    let (header, steps) = play.split_once('\n').unwrap();
    project.write(DAY, format!("{header}\n{goods}\n{steps}"));
    project.quiver("diff HEAD").exits(0).says("1 assertion moved").says("from step 2 to 0");
}

#[test]
fn a_change_to_what_is_checked_is_named() {
    let project = Project::faulty("shop");
    project.set_engine("shop", "invariants.solvent = '/state/cash>=0'");
    project.case("x", 0, "buy");
    let project = commit(project);
    project.set_engine("shop", "step_timeout = 9\ncompare.ignore = ['/state/fame']");
    let diff = project.quiver("diff HEAD").exits(0).says("2 checks changed");
    diff.says("/state/fame\"` added to `engines.game.compare.ignore`").says("`solvent = ");
}

#[test]
fn what_the_other_branch_did_meanwhile_is_left_out() {
    let project = Project::faulty("shop");
    project.case("x", 0, "buy");
    let project = commit(project);
    project.git("checkout -qb other");
    project.case("y", 0, "tax").git("add .");
    project.git("commit -qm second");
    project.git("checkout -q -");
    project.quiver("diff other").exits(0).says("is as it was");
}

/// A project in the folder `game` of a repository, whose top has these attributes.
fn in_a_subfolder(attributes: &str) -> Project {
    let project = Project::faulty("shop");
    project.case("x", 0, "buy").write(".gitattributes", attributes);
    std::fs::create_dir(project.path("game")).unwrap();
    for name in ["quiver.toml", "saved-games"] {
        std::fs::rename(project.path(name), project.path(&format!("game/{name}"))).unwrap();
    }
    project.git("init -q");
    project
}

#[test]
#[cfg(unix)]
fn files_are_read_through_their_filters_as_in_git_lfs() {
    let project = in_a_subfolder("*.zst filter=packed\n");
    let filter = "[filter \"packed\"]\nclean = gzip -n\nsmudge = gzip -d\n";
    project.write(".git/config", project.read(".git/config") + filter);
    project.git("add .");
    project.git("commit -qm first");
    project.quiver("-C game diff HEAD").exits(0).says("is as it was");
}

#[test]
fn trouble_with_git_is_not_taken_for_an_empty_corpus() {
    let project = in_a_subfolder("");
    project.git("add .");
    project.git("commit -qm first");
    let mut in_a_hook = project.command(&["-C", "game", "diff", "HEAD"]);
    in_a_hook.env("GIT_DIR", project.path(".git"));
    crate::support::Ran::of(in_a_hook, "").exits(0).says("is as it was");

    let tree = project.git("rev-parse HEAD:game/saved-games");
    let (folder, name) = tree.trim().split_at(2);
    std::fs::remove_file(project.path(&format!(".git/objects/{folder}/{name}"))).unwrap();
    project.quiver("-C game diff HEAD").exits(2).says("cannot read the corpus");
}
