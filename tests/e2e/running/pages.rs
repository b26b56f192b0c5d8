//! The run's page and the replay's, as files. `ci/checks/pages` uses them in a browser.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use crate::support::{CASE, PLAY_FILE, Project, skirmish};

#[track_caller]
fn page(project: &Project, line: &str, code: i32) -> String {
    project.quiver(&format!("{line} --html page.html")).exits(code);
    project.read("page.html")
}

#[track_caller]
fn assert_holds(page: &str, texts: &[&str]) {
    let body = &page[page.find("<main>").unwrap()..page.find("</main>").unwrap()];
    for text in texts {
        assert!(body.contains(text), "no {text:?} in {}", &body[..body.floor_char_boundary(9000)]);
    }
}

#[test]
fn a_run_shows_every_digit_and_what_to_do_next() {
    let project = skirmish();
    assert_holds(&page(&project, "run", 0), &["1 case passed"]);
    project.set_engine("skirmish off-by-one 3", "");
    assert_holds(
        &page(&project, "run", 1),
        &[
            "1 of 1 case failed, from 1 cause",
            "<del>18446744073709551615</del></td><td><ins>18446744073709551614</ins>",
            "quiver accept --cause",
            r#"data-wrong="3""#,
            r#"min="0" max="12""#,
        ],
    );
}

#[test]
fn audits_and_explorations_have_pages_too() {
    let project = skirmish();
    project.set_engine("skirmish lossy-save", "");
    assert_holds(&page(&project, "audit", 1), &["quiver audit", "violated (reload)", "#replay="]);
    assert_holds(
        &page(&project, "show duel --check reload", 0),
        &["violated (reload)", "data-wrong"],
    );
    project.quiver("show duel --check secrecy --html page.html").exits(2).says("compares nothing");
    project.set_engine("skirmish panic 3", "");
    assert_holds(
        &page(&project, "explore --decisions 50 --seed 1 --dry-run", 1),
        &[
            "quiver explore",
            "quiver repro .quiver/findings/game-",
            "#replay=",
            "#phase=game%2Fmovement",
        ],
    );
}

#[test]
fn a_replay_opens_where_it_is_asked_to_and_does_without_its_engine() {
    let project = skirmish();
    project.set_engine("skirmish panic 5", "");
    let show = format!("show {CASE}");
    assert_holds(&page(&project, &show, 0), &[r#"data-opening="5""#, r#"max="5""#, "no route"]);
    assert_holds(&page(&project, &format!("{show} --step 2"), 0), &[r#"data-opening="2""#]);
    project.quiver(&format!("{show} --step 13 --html page.html")).exits(2).says("no step 13");
    project.write("quiver.toml", "[engines.game]\ncommand = [\"./missing\"]\n");
    assert_holds(&page(&project, &show, 0), &["The engine was not run", r#"max="12""#]);
}

#[test]
fn text_from_a_play_is_not_markup() {
    let project = skirmish();
    let expect = json!({"expect": {"/state/<b>": "</script><b>"}});
    project.write(PLAY_FILE, format!("{}{expect}\n", project.read(PLAY_FILE)));
    for (line, code) in [("run", 1), ("show duel", 0)] {
        let page = page(&project, line, code);
        assert_holds(&page, &["/state/&#60;b&#62;"]);
        assert!(!page.contains("<b>"));
        assert_eq!(page.matches("</script>").count(), 1);
    }
}

/// Text that does not compress.
fn noise(seed: usize, words: usize) -> String {
    let word = |at| {
        let mut hasher = DefaultHasher::new();
        (seed, at).hash(&mut hasher);
        format!("<{:x}", hasher.finish())
    };
    (0..words).map(word).collect()
}

#[test]
fn thousands_of_causes_fit_in_a_page_that_says_what_it_left_out() {
    const CAUSES: usize = 5000;
    let project = skirmish();
    project.set_engine("skirmish panic 3", "");
    project.quiver("run --results results.json").exits(1);
    let mut results: Value = serde_json::from_str(&project.read("results.json")).unwrap();
    let (example, cause) = (results["cases"][0].take(), results["causes"][0].take());
    let case_and_cause = |number| {
        let (mut case, mut cause, id) = (example.clone(), cause.clone(), format!("{number:08x}"));
        case["name"] = json!(format!("game/{}", noise(number, 12)));
        case["message"] = json!(noise(CAUSES + number, 12));
        case["phase"] = json!(noise(2 * CAUSES + number, 12));
        case["log"] = json!("<".repeat(if number % 4 == 0 { 2000 } else { 0 }));
        (case["kinds"][0]["cause"], cause["id"]) = (json!(id), json!(id));
        (case, cause)
    };
    let (cases, causes): (Vec<_>, Vec<_>) = (0..CAUSES).map(case_and_cause).unzip();
    (results["cases"], results["causes"]) = (cases.into(), causes.into());
    results["selected"] = json!(CAUSES);
    project.write("results.json", results.to_string());
    let page = page(&project, "merge results.json", 1);
    assert!(page.len() < 10_000_000, "{}", page.len());
    assert_holds(&page, &["from 5,000 causes", "only the first 40", "the table leaves out"]);
}

#[test]
fn a_long_example_is_cut_to_the_steps_around_its_failure() {
    let project = Project::with_config("[engines.wargame]\nbuiltin = \"wargame\"\n");
    let added = project.quiver("record --games 1 --steps 210 --seed 1").exits(0);
    let (file, play) = project.files("saved-games").pop_last().expect(&added.stdout);
    let play = String::from_utf8(play).unwrap();
    project.write(&file, format!("{play}{}\n", json!({"expect": {"/phase": "none"}})));
    project.quiver("run --results results.json").exits(1);
    assert_holds(
        &page(&project, "merge results.json", 1),
        &[
            "it has only steps 10 to 210. For more, run: quiver show wargame/",
            r#"min="10" max="210""#,
        ],
    );
}
