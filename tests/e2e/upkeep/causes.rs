//! One change to the game is one cause, and two are two.

use serde_json::{Value, json};

use crate::support::Project;

/// Sixteen games, recorded on the sound engine.
fn market() -> Project {
    let project = Project::faulty("market");
    let mut add = "add".to_owned();
    for seed in 0..16 {
        let company = ["erie", "reading", "wabash"][seed % 3];
        let line = |step: usize| {
            let verb = ["buy", "rest", "wait", "sell"][step / 2 % 4];
            format!("{}\n", json!({"decision": {"do": verb, "company": company}}))
        };
        let decisions: String = (0..16).map(line).collect();
        project.write(
            &format!("{seed}.jsonl"),
            format!("{{\"quiver\":1,\"seed\":{seed}}}\n{decisions}"),
        );
        add += &format!(" {seed}.jsonl");
    }
    project.quiver(&add).exits(0);
    project
}

fn run(project: &Project, faults: &str, more: &str) -> Value {
    project.set_engine(&format!("market {faults}"), more);
    project.json("run", 1)
}

fn shared(run: &Value) -> Vec<&str> {
    let causes = run["causes"].as_array().unwrap().iter();
    let mut shared: Vec<_> = causes.map(|cause| cause["shared"].as_str().unwrap()).collect();
    shared.sort_unstable();
    shared
}

fn id_of<'a>(run: &'a Value, text: &str) -> &'a str {
    let mut causes = run["causes"].as_array().unwrap().iter();
    let cause = causes.find(|cause| cause["shared"].as_str().unwrap().contains(text));
    cause.unwrap_or_else(|| panic!("no {text} in {}", run["causes"]))["id"].as_str().unwrap()
}

#[test]
fn phases_and_the_names_of_players_and_companies_keep_no_groups_apart() {
    let project = market();
    for (fault, path) in [("cheaper", "/state/cash/* changed"), ("tiring", "/state/*/hp changed")] {
        let run = run(&project, fault, "");
        assert_eq!(shared(&run), [path]);
        let (cause, groups) = (&run["causes"][0], run["groups"].as_array().unwrap());
        assert!(groups.len() >= 4 && cause["groups"].as_array().unwrap().len() == groups.len());
        let cases = run["cases"].as_array().unwrap().iter();
        assert_eq!(
            (cases.filter(|case| case["cause"] == cause["id"]).count(), &cause["cases"]),
            (8, &json!(8))
        );
    }
}

#[test]
fn a_hash_does_not_join_two_changes_and_accepting_one_leaves_the_other() {
    let project = market();
    let run = run(&project, "cheaper+tiring", "");
    assert_eq!(shared(&run), ["/state/*/hp changed", "/state/cash/* changed"]);
    let (cash, hp) = (id_of(&run, "cash"), id_of(&run, "hp"));
    project
        .quiver(&format!("review --cause {hp}"))
        .exits(0)
        .says("8 cases failing, from 1 cause")
        .says("Its 4 groups");
    let [one, other] = [0, 1].map(|at| run["groups"][at]["id"].as_str().unwrap());
    let review = project.json(&format!("review --group {one} --group {other}"), 0);
    assert_eq!(review["groups"].as_array().unwrap().len(), 2);
    project.quiver("review --cause nothing").exits(2).says(cash);

    let accepted = project.json(&format!("accept --cause {}", &cash[..5]), 0);
    assert_eq!(accepted["accepted"].as_array().unwrap().len(), 8);
    assert_eq!(shared(&project.json("run", 1)), ["/state/*/hp changed"]);
    project.quiver(&format!("accept --all --cause {hp}")).exits(2);
    // The other player tires at later steps, at a path that was not the first to differ.
    project.quiver(&format!("accept --cause {hp} --whole")).exits(0);
    project.quiver("run").exits(0);
}

#[test]
fn an_ids_rule_settles_what_the_corpus_does_not_show() {
    let project = market();
    assert_eq!(shared(&run(&project, "scarce", "")).len(), 3);
    for pattern in ["/state/stock/*", "/state/stock"] {
        let run = run(&project, "scarce", &format!("compare.ids = ['{pattern}']"));
        assert_eq!(shared(&run), ["/state/stock/* changed"]);
    }
    project.set_engine("market", "compare.ids = ['stock']");
    project.quiver("run").exits(2).says("ids: \"stock\" names nothing");
}

#[test]
fn an_accident_at_the_same_path_is_set_apart_and_both_answers_have_a_command() {
    let project = market();
    let run = run(&project, "cheaper+slip", "");
    let id = id_of(&run, "cash");
    let ran = project.quiver("run --junit junit.xml --html run.html").exits(1);
    for text in [ran.stdout, project.read("run.html")] {
        for said in [
            "/state/cash/*: fell by 1 (7 cases)",
            "/state/cash/*: fell by 5 (1 case), as in game/spring/2, step 1",
            "quiver debug game/spring/",
            &format!("quiver bisect --cause {id}"),
            &format!("quiver accept --cause {id}"),
        ] {
            assert!(text.contains(said), "no {said:?} in {text:.4000}");
        }
    }
    let line = format!("cause {id}, 8 cases diverged: /state/cash/* changed");
    assert_eq!(project.read("junit.xml").matches(&line).count(), 8);
}

#[test]
fn a_refusal_says_what_cutting_would_lose() {
    let project = market();
    let run = run(&project, "embargo", "");
    let id = id_of(&run, "may not");
    assert_eq!(shared(&run).len(), 1);
    project
        .quiver("run")
        .says("16 cases, by a refusal: 200 of 256 decisions are not reached")
        .says(&format!("quiver repair --cause {id}"))
        .says(&format!("quiver cut --cause {id}  # instead, loses 200 decisions"));
}

#[test]
fn the_migration_that_is_offered_makes_the_run_green() {
    for (fault, flag) in [("renamed", "--rename"), ("fall", "--phase"), ("respelt", "--decision")] {
        let project = market();
        assert_eq!(shared(&run(&project, fault, "")).len(), 1, "{fault}");
        let text = project.quiver("run").exits(1).stdout;
        let start = format!("quiver migrate --engine game {flag} ");
        let (_, rest) = text.split_once(&start).expect(&text);
        let argument = rest.split("  # ").next().unwrap().trim_matches('\'');
        project.quiver_with(&["migrate", flag, argument], "").exits(0);
        project.quiver("run").exits(0);
    }
}

#[test]
fn edited_plays_are_one_cause_whose_remedy_is_repair() {
    let project = market();
    for name in project.files("saved-games").into_keys().filter(|name| name.ends_with(".jsonl")) {
        let play = project.read(&name);
        project.write(&name, format!("{}\n", play.trim_end().rsplit_once('\n').unwrap().0));
    }
    project.write("saved-games/game/spring/0.expected.zst", "damaged");
    let run = project.json("run", 1);
    assert_eq!((shared(&run).len(), run["groups"].as_array().unwrap().len()), (2, 16));
    project
        .quiver("run")
        .says("✗ 15 cases invalid: the play or its save has changed since it was recorded")
        .says(&format!("quiver repair --cause {}", id_of(&run, "the play or")));
}

#[test]
fn a_shifted_list_is_shown_as_two_changes_and_stored_as_it_always_was() {
    let project = Project::faulty("scripted");
    let script =
        |units: &[Value]| project.write("script", json!({"state": {"units": units}}).to_string());
    let mut units: Vec<_> = (0..1500).map(|id| json!({"id": format!("u{id}"), "hp": id})).collect();
    script(&units);
    project.write("army.jsonl", "{\"quiver\":1}\n");
    project.quiver("add army.jsonl").exits(0);
    units[1400]["hp"] = json!(0);
    units.insert(2, json!({"id": "new\u{200b}", "hp": 1}));
    script(&units);
    let case = project.json("run", 1)["cases"][0].take();
    assert_eq!(
        (case["changes"].as_array().unwrap().len(), &case["more_changes"]),
        (2, &Value::Null)
    );
    // As release 0.1 gives it.
    assert_eq!(case["group"], "642dbfea");
    project
        .quiver("review")
        .says(r#"/state/units/2: added {"hp":1,"id":"new\u{200b}"}"#)
        .says("/state/units/1401/hp: 1400 → 0")
        .says(r#"keys = { "/state/units" = "id" }"#);
    project.quiver("accept --all").exits(0);
}
