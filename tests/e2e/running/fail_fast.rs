//! Which cases a run takes, in what order, and that the order changes no result.

use serde_json::{Value, json};

use crate::bugs::repro::text;
use crate::support::Project;

/// Enough cases for each to be sent while the one before is still being played. Only `rare` reaches
/// a "b", and only `late` an "end".
fn many() -> Project {
    let project = Project::fickle();
    let plays =
        (0..30).map(|seed| (format!("a{seed:02}"), 2 * seed, "a ".repeat(seed as usize + 1)));
    let others = [("rare".into(), 2, "a b".into()), ("late".into(), 2, "a ".repeat(20) + "c end")];
    let files = plays.chain(others).map(|(name, seed, words)| {
        project.play(&name, seed, &words);
        format!("{name}.jsonl")
    });
    project.quiver(&format!("add {}", files.collect::<Vec<_>>().join(" "))).exits(0);
    project
}

fn names(run: &Value) -> Vec<&str> {
    run["cases"].as_array().unwrap().iter().map(|case| text(&case["name"])).collect()
}

#[test]
fn sending_across_cases_changes_no_result() {
    let project = many();
    for faults in ["", "gold", "crash", "late-error", "late-death", "quits", "one-hello"] {
        project.faults(faults).set_engine("fickle", "send_ahead = false");
        let in_turn = project.quiver("run -j 1 --json");
        project.set_engine("fickle", "");
        let ahead = project.quiver("run -j 1 --json");
        let failing = ["gold", "crash", "late-error", "late-death"].contains(&faults);
        assert_eq!(ahead.stdout, in_turn.stdout, "{faults}");
        assert_eq!(ahead.json()["verdicts"]["passed"], 32 - usize::from(failing), "{faults}");
    }
}

#[test]
fn fail_fast_tries_what_is_new_first_and_says_what_it_left() {
    let project = many();
    assert_eq!(project.json("run --fail-fast", 0)["verdicts"], json!({"passed": 32}));
    let run = project.faults("gold").json("run --fail-fast -j 1", 1);
    assert!(names(&run).len() <= 3 && names(&run).contains(&"game/north/rare"), "{run}");
    assert_eq!(run["left"], 32 - names(&run).len());
    project.quiver("run --fail-fast -j 1").exits(1).says("31 left by --fail-fast");
}

#[test]
fn failed_takes_the_last_failures_even_those_that_fail_fast_left() {
    let project = many();
    project.quiver("run --failed").exits(2).says("no results yet");
    project.faults("gold crash").quiver("run").exits(1);
    assert_eq!(names(&project.json("run --fail-fast -j 1", 1)), ["game/north/rare"]);
    assert_eq!(
        names(&project.faults("").json("run --failed", 0)),
        ["game/north/late", "game/north/rare"]
    );
    project.quiver("run --failed").exits(3).says("nothing failed");
}

#[test]
fn balanced_shards_are_even_and_merge_only_with_each_other() {
    let project = many();
    project.case("long", 2, &"a ".repeat(150));
    let shard = |index, flag| {
        project.json(&format!("run --shard {index}/4 {flag} --results {index}.json"), 0)
    };
    let steps = [1, 2, 3, 4].map(|index| shard(index, "--balance")["compared"].as_u64().unwrap());
    assert!(steps.iter().max().unwrap() - steps.iter().min().unwrap() <= 2, "{steps:?}");
    let merge = "merge 1.json 2.json 3.json 4.json";
    assert_eq!(project.json(merge, 0)["verdicts"], json!({"passed": 33}));
    shard(2, "");
    project.quiver(merge).exits(2).says("--balance");
}
