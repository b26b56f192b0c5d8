//! Every command changes cases through one rewrite, which guards bugs and can be taken back.

use serde_json::json;

use crate::bugs::repro::{bugs, verdicts};
use crate::support::{PLAY_FILE, Project, skirmish};

const CASE: &str = "game/north/x";

/// A case that was recorded whole, and then became the case of a bug with this fault.
fn with_bug(words: &str, fault: &str) -> (Project, String) {
    let project = Project::fickle();
    project.case("x", 0, words).faults(fault);
    let bug = project.bug(&format!("bug new Title --case {CASE}"));
    (project, bug)
}

fn stored(project: &Project) -> impl PartialEq + std::fmt::Debug + use<> {
    ["saved-games", "reports"].map(|folder| project.files(folder))
}

fn migrate(project: &Project, flag: &str, expression: &str) -> Option<i32> {
    project.quiver_with(&["migrate", flag, expression], "").code
}

fn try_to_edit_away(project: &Project) {
    project.quiver("run");
    for line in ["accept --all", "repair", "cut x", "split x --steps 1", "add --replace north/x"] {
        project.quiver(line);
    }
    for expression in [r#"select(. != "r" and . != "c" and . != "a")"#, r#""y""#] {
        assert_eq!(migrate(project, "--decision", expression), Some(1), "{expression}");
    }
    project.quiver_with(&["try", CASE], "step 1\ncut\nkeep\n");
}

#[test]
fn no_command_edits_an_open_bug_away() {
    for (words, fault) in [("x r y", "jam"), ("a c y", "crash"), ("x a y", "hp")] {
        let (project, bug) = with_bug(words, fault);
        let before = stored(&project);
        try_to_edit_away(&project);
        assert!(stored(&project) == before, "{fault}");
        project.quiver(&format!("bug close {bug}")).exits(1);
    }
}

#[test]
fn no_command_edits_away_a_fixed_bug_that_is_back() {
    for (words, fault) in [("x r y", "jam"), ("a c y", "crash"), ("x a y", "hp")] {
        let (project, bug) = with_bug(words, fault);
        project.faults("").quiver(&format!("bug close {bug}")).exits(0);
        project.faults(fault);
        let before = stored(&project);
        try_to_edit_away(&project);
        assert!(stored(&project) == before, "{fault}");
        project.quiver("run").exits(1).says(&bug);
    }
}

#[test]
fn a_fixed_bugs_step_may_go_when_the_bug_is_not_back() {
    let (project, bug) = with_bug("x r a c", "crash");
    project.faults("").quiver(&format!("bug close {bug}")).exits(0);
    project.faults("jam").quiver("cut x").exits(0);
    assert_eq!(verdicts(&project, 0), ["passed"]);
}

#[test]
fn an_expression_cannot_make_a_bugs_wrong_value_right() {
    let (project, _) = with_bug("x a y", "hp");
    assert_eq!(
        migrate(&project, "--observation", "if .state.n == 2 then .state.hp = 9 end"),
        Some(1)
    );
    assert_eq!(verdicts(&project, 0), ["known"]);
}

#[test]
fn a_bug_that_goes_with_a_dropped_decision_is_not_fixed() {
    let (project, bug) = with_bug("r a c", "crash");
    // The old play no longer gets to the crash, so nothing shows what the new one has lost.
    project.faults("crash jam");
    assert_eq!(migrate(&project, "--decision", r#"select(. == "c")"#), Some(0));
    project.quiver(&format!("bug close {bug}")).exits(1).says("are not those that failed");
}

#[test]
fn a_case_that_is_moved_and_respelt_keeps_its_bug() {
    let (project, bug) = with_bug("x a y", "hp");
    project.move_case(CASE, "game/north/kept/other");
    project.faults("hp renamed");
    project.quiver("migrate --rename /state/hp=health --phase north=up").exits(0);
    project.quiver("migrate --phase up=north").exits(0);
    assert_eq!(verdicts(&project, 0), ["known"]);
    let link = &bugs(&project)[0]["cases"][0];
    assert_eq!(link["case"], "game/north/kept/other");
    assert_eq!(link["failure"]["detail"], "/state/health: 10 → 9");
    project.faults("renamed").quiver(&format!("bug close {bug}")).exits(0);
}

#[test]
fn the_verdict_rests_on_the_case_and_not_on_the_ledgers_sentence() {
    let (project, _) = with_bug("x a y", "hp");
    for (path, bytes) in project.files("reports") {
        project.write(&path, String::from_utf8(bytes).unwrap().replace("10 → 9", "reworded"));
    }
    assert_eq!(verdicts(&project, 0), ["known"]);
}

#[test]
fn a_fixed_bug_stays_fixed_as_the_duplicate_of_an_open_one() {
    let (project, bug) = with_bug("a c", "crash");
    project.faults("").quiver(&format!("bug close {bug}")).exits(0);
    let umbrella = project.bug("bug new Umbrella");
    project.quiver(&format!("bug duplicate {bug} {umbrella}")).exits(0);
    assert_eq!(verdicts(&project, 0), ["passed"]);
    assert_eq!(verdicts(project.faults("crash"), 1), ["crashed"]);
}

#[test]
fn closing_says_whether_the_fix_was_verified() {
    for (fault, verified) in [("crash", true), ("", false)] {
        let (project, bug) = with_bug("a c", fault);
        let line = format!("bug close {bug}");
        assert_eq!(project.faults("").json(&line, 0)["verified"], verified);
    }
    let (project, bug) = with_bug("a c", "");
    project.quiver(&format!("bug close {bug}")).exits(0).says("not verified");
}

#[test]
fn a_migration_is_not_applied_twice_in_a_row() {
    let project = Project::fickle();
    project.case("x", 0, "a b");
    assert_eq!(migrate(&project, "--observation", ".state.n += 1"), Some(0));
    let once = stored(&project);
    assert_eq!(migrate(&project, "--observation", ".state.n += 1"), Some(3));
    assert!(stored(&project) == once);
}

#[test]
fn restore_takes_back_each_kind_of_rewrite() {
    let lines = [
        ("jam", "cut x"),
        ("jam", "repair"),
        ("gold", "accept --all"),
        ("gold", "add --replace north/x"),
        ("", "split x --steps 2"),
        ("", "migrate --phase north=up"),
    ];
    for (fault, line) in lines {
        let project = Project::fickle();
        project.case("x", 0, "a b x y r").faults(fault).quiver("run");
        let before = stored(&project);
        project.quiver(line);
        let after = stored(&project);
        assert!(after != before, "{line}");
        project.quiver("restore --dry-run").exits(0).says(&line[..5]);
        assert!(stored(&project) == after);
        assert_eq!(project.json("restore", 0)["restored"], json!([CASE]));
        assert!(stored(&project) == before, "{line}");
        project.quiver("restore").exits(3);
    }
}

#[test]
fn restore_takes_back_a_closing_with_its_cases() {
    let (project, bug) = with_bug("a c", "crash");
    let before = stored(&project);
    project.faults("").quiver(&format!("bug close {bug}")).exits(0);
    project.quiver("restore").exits(0).says("and the ledger");
    assert!(stored(&project) == before);
}

#[test]
fn restore_leaves_a_case_that_was_changed_since() {
    let project = Project::fickle();
    project.case("x", 0, "a r").case("y", 0, "b r").faults("jam").quiver("cut north").exits(0);
    let file = "saved-games/game/north/y.jsonl";
    let edited = project.read(file) + "{\"expect\":{\"/state/n\":1}}\n";
    project.write(file, &edited);
    let restored = project.json("restore", 1);
    assert_eq!(
        [&restored["restored"], &restored["changed_since"]],
        [&json!([CASE]), &json!([file])]
    );
    assert_eq!(project.read(file), edited);
    assert_eq!(verdicts(project.faults(""), 0), ["passed", "passed"]);
}

#[test]
fn an_output_never_replaces_an_input() {
    let project = skirmish();
    project.quiver("bug new Title").exits(0);
    project.write("adapter.py", "print('hello')");
    project.write("player.xml", "<?xml version=\"1.0\"?><game turn=\"3\"/>");
    project.write("index.html", "<!doctype html><html lang=\"en\">the game");
    let ledger = project.files("reports").into_keys().next().unwrap();
    let before = project.files(".");
    let outputs =
        ["run --html", "run --junit", "run --results", "export duel --save", "bug export --out"];
    for output in outputs {
        for input in [
            PLAY_FILE,
            &ledger,
            "quiver.toml",
            "adapter.py",
            "player.xml",
            "index.html",
            "duel.jsonl",
        ] {
            project.quiver(&format!("{output} {input}")).exits(2).says("Choose another name");
        }
    }
    let after = project.files(".");
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
}

#[test]
fn an_output_replaces_an_earlier_one() {
    let project = skirmish();
    let reports = "run --html page --junit junit --results results";
    project.quiver("export duel --step 1 --save turn.sav").exits(0);
    project.quiver("export duel --step 2 --save turn.sav").exits(0);
    project.quiver(reports).exits(0);
    std::fs::remove_dir_all(project.path(".quiver")).unwrap();
    project.set_engine("skirmish weaker 2", "");
    project.quiver(reports).exits(1);
    assert!(project.read("junit").contains("<failure"));
}
