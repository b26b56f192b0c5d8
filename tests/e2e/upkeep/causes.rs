//! One change to the game is one cause, and two are two.

use serde_json::{Value, json};

use crate::support::Project;
use crate::upkeep::mixed_commits::{id_of, titles};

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

#[test]
fn phases_and_the_names_of_players_and_companies_keep_no_kinds_apart() {
    let project = market();
    for (fault, title) in [("cheaper", "/state/cash/* changed"), ("tiring", "/state/*/hp changed")]
    {
        let run = run(&project, fault, "");
        assert_eq!(titles(&run), [format!("{title}: fell by 1")]);
        let (cause, cases) = (&run["causes"][0], run["cases"].as_array().unwrap().iter());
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
    assert_eq!(
        titles(&run),
        ["/state/*/hp changed: fell by 1", "/state/cash/* changed: fell by 1"]
    );
    let (cash, hp) = (id_of(&run, "cash"), id_of(&run, "hp"));
    project.quiver(&format!("review --cause {hp}")).exits(0).says("8 cases failing, from 1 cause");
    project.quiver("review --cause nothing").exits(2).says(cash);

    let accepted = project.json(&format!("accept --cause {}", &cash[..5]), 0);
    assert_eq!(accepted["accepted"].as_array().unwrap().len(), 8);
    project.quiver(&format!("accept --all --cause {hp}")).exits(2);
    // Both players tire, at every later step.
    project.quiver(&format!("accept --cause {hp}")).exits(0);
    project.quiver("run").exits(0);
}

#[test]
fn an_ids_rule_settles_what_the_corpus_does_not_show() {
    let project = market();
    assert_eq!(titles(&run(&project, "scarce", "")).len(), 3);
    for pattern in ["/state/stock/*", "/state/stock"] {
        let run = run(&project, "scarce", &format!("compare.ids = ['{pattern}']"));
        assert_eq!(titles(&run), ["/state/stock/* changed: fell by 1"]);
    }
    project.set_engine("market", "compare.ids = ['stock']");
    project.quiver("run").exits(2).says("ids: \"stock\" names nothing");
}

#[test]
fn an_accident_of_the_same_kind_is_set_apart_and_both_answers_have_a_command() {
    let project = market();
    let run = run(&project, "cheaper+slip", "");
    let id = id_of(&run, "cash");
    let ran = project.quiver("run --junit junit.xml --html run.html").exits(1);
    for text in [ran.stdout, project.read("run.html")] {
        for said in [
            "/state/cash/* changed at buy: fell by 5 (2 times), as in ",
            "game/spring/2",
            "quiver debug game/spring/",
            &format!("quiver bisect --cause {id}"),
            &format!("quiver accept --cause {id}"),
        ] {
            assert!(text.contains(said), "no {said:?} in {text:.4000}");
        }
    }
    let line = format!("cause {id}, 8 cases diverged: /state/cash/* changed: fell by 1");
    assert_eq!(project.read("junit.xml").matches(&line).count(), 8);
}

#[test]
fn a_refusal_says_what_cutting_would_lose() {
    let project = market();
    let run = run(&project, "embargo", "");
    let id = id_of(&run, "may not");
    assert_eq!(titles(&run).len(), 1);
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
        assert_eq!(titles(&run(&project, fault, "")).len(), 1, "{fault}");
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
    assert_eq!(titles(&run).len(), 2);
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
    // The signature, which bugs store, goes by position.
    assert_eq!(case["signature"]["causes"].as_array().unwrap().len(), 3);
    project
        .quiver("review")
        .says(r#"/state/units/2: added {"hp":1,"id":"new\u{200b}"}"#)
        .says("/state/units/1401/hp: 1400 → 0")
        .says(r#"keys = { "/state/units" = "id" }"#);
    project.quiver("accept --all").exits(0);
}

/// A case whose steps give these replies, and then a run in which they give the others.
fn changed(decisions: &str, old: &[Value], new: &[Value]) -> (Project, String) {
    let project = Project::faulty("scripted");
    let script = |replies: &[Value]| {
        project
            .write("script", replies.iter().map(|reply| format!("{reply}\n")).collect::<String>());
    };
    script(old);
    project.case("x", 0, decisions);
    script(new);
    let said = project.quiver("run").exits(1).stdout;
    (project, said)
}

#[test]
fn a_key_is_not_suggested_if_any_step_repeats_it() {
    let events = |names: &str| json!({"state": {"events": names.chars().map(|it| json!({"id": it})).collect::<Vec<_>>()}});
    let old = [events("abcdefgh"), events("abcdefghh")];
    let (_, said) = changed("go", &old, &[events("zabcdefgy"), old[1].clone()]);
    assert!(!said.contains("keys ="), "{said}");
    assert!(changed("", &old[..1], &[events("zabcdefgy")]).1.contains("keys ="));
}

#[test]
fn a_phase_is_not_taken_for_renamed_while_the_old_name_is_in_use_or_the_new_one_was() {
    let phases = |names: &str| {
        names.split(' ').map(|it| json!({"state": 0, "phase": it})).collect::<Vec<_>>()
    };
    for (new, is_offered) in
        [("fee trade fee", true), ("loan trade fee", false), ("trade trade trade", false)]
    {
        let (_, said) = changed("go go", &phases("loan trade loan"), &phases(new));
        assert_eq!(said.contains("--phase 'loan="), is_offered, "{said}");
    }
}

#[test]
fn a_respelling_is_offered_only_if_it_explains_all_that_was_legal() {
    for (old, new, is_offered) in [
        (
            r#"[{"do":"go","to":1},{"do":"go","to":2},"pass"]"#,
            r#"[{"do":"walk","to":1},{"do":"walk","to":2},"pass"]"#,
            true,
        ),
        (r#"[{"go":1},{"go":2}]"#, r#"[{"walk":1},{"walk":2}]"#, true),
        (
            r#"[{"do":"rob","at":[1]},{"do":"rob","at":[2]},{"do":"pay","at":[1]}]"#,
            r#"[{"do":"rob","at":[1,null]},{"do":"rob","at":[2,null]},{"do":"pay","at":[1]}]"#,
            true,
        ),
        (r#"[["rob",1,0],["rob",2,0]]"#, r#"[["rob",1],["rob",2]]"#, true),
        (
            r#"[{"do":"go","to":1},{"do":"go","to":2}]"#,
            r#"[{"do":"go","to":1,"fast":false},{"do":"go","to":2,"fast":false}]"#,
            true,
        ),
        (r#"["e2-e4","d2-d4"]"#, r#"["e2:e4","d2:d4"]"#, true),
        (r#"["a1","a2"]"#, r#"["b7","c8"]"#, false),
        (r#"["a1","a2"]"#, r#"["a1"]"#, false),
    ] {
        let reply = |legal: &str| json!({"state": 0, "legal": legal.parse::<Value>().unwrap()});
        let (project, said) = changed("", &[reply(old)], &[reply(new)]);
        let migration = project.json("run", 1)["causes"][0]["migrations"].take();
        assert_eq!(migration[0]["decision"].is_string(), is_offered, "{said}");
        if let Some(expression) = migration[0]["decision"].as_str() {
            project.quiver_with(&["migrate", "--decision", expression], "").exits(0);
            project.quiver("run").exits(0);
        }
    }
}

#[test]
fn a_renamed_member_is_told_from_a_new_one() {
    let unit = |members: Value| [json!({"state": {"units": {"u1": members}}})];
    let old = unit(json!({"hp": 3, "xp": 3}));
    let (_, said) = changed("", &old, &unit(json!({"hp_left": 3, "xp_won": 3})));
    assert!(
        said.contains("--rename '/state/units/*/hp=hp_left' --rename '/state/units/*/xp=xp_won'"),
        "{said}"
    );
    assert!(!changed("", &old, &unit(json!({"hp": 3, "name": "Ann"}))).1.contains("--rename"));
}

#[test]
fn a_title_is_short_and_keeps_the_part_that_differs() {
    let text = |word: &str| [json!({"state": {"board": format!("{0}{word}{0}", "x".repeat(900))}})];
    let (_, said) = changed("", &text("old"), &text("new"));
    let title = said.lines().next().unwrap();
    assert!(
        title.contains("xold") && title.contains("xnew") && title.chars().count() < 140,
        "{said}"
    );
}
