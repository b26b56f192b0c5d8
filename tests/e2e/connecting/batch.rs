//! Batch games, the save as the state, and `build`.

use serde_json::{Value, json};

use crate::support::{FAULTY, Project};

pub const SAVE: &str = "[game]\nphase=summer\nturn=0\ngold=1\nforts=0\n";
const KEYS: &str = r#"
state = "ini"
phase = "/state/game/phase"
to_act = "/state/game/player"
result = "/state/game/winner"
decisions = ["tax", "build", "raid"]
"#;

#[derive(Clone, Copy)]
pub enum Way {
    Batch,
    Command,
}

pub fn connect(project: &Project, way: Way, fault: &str, more: &str) {
    let launch = match way {
        Way::Batch => {
            let batch = [FAULTY, "realm", fault, "0", "{save}", "{out}", "{seed}"];
            format!("batch = {batch:?}\nrefused_on_log = '^Cannot '")
        }
        Way::Command => format!("command = {:?}", [FAULTY, "realm", fault]),
    };
    project.write("quiver.toml", format!("[engines.game]\n{launch}{KEYS}{more}\n"));
}

/// One case, in which a fort is built at step 3.
fn realm(way: Way) -> Project {
    let project = Project::empty();
    connect(&project, way, "none", "");
    project.write("first.realm", SAVE);
    let lines = [
        r#"{"quiver":2,"save_file":"first.realm","seed":7}"#,
        r#"{"refuse":"build","because":"without gold"}"#,
        r#"{"decision":"tax"}"#,
        r#"{"decision":"tax"}"#,
        r#"{"decision":"build"}"#,
        r#"{"decision":"raid"}"#,
        r#"{"decision":"raid"}"#,
    ];
    project.write("fort.jsonl", lines.join("\n"));
    project.quiver("add fort.jsonl").exits(0).says("game/summer/fort");
    project
}

fn failure(project: &Project) -> Value {
    project.json("run", 1)["cases"][0].take()
}

fn observation(project: &Project, step: usize) -> Value {
    project.json(&format!("show fort --step {step}"), 0)["observation"].take()
}

#[test]
fn the_phases_of_a_batch_game_are_listed_in_the_settings() {
    let project = realm(Way::Batch);
    project.quiver("coverage --require").exits(3).says("quiver.toml");
    connect(&project, Way::Batch, "none", "phases = ['summer', 'winter']");
    project.quiver("coverage --require").exits(0);
    connect(&project, Way::Batch, "none", "phases = ['summer', 'winter', 'thaw']");
    project.quiver("coverage --require").exits(1).says("thaw");
}

#[test]
fn a_change_that_shows_only_in_the_save_fails_its_step() {
    for way in [Way::Batch, Way::Command] {
        let project = realm(way);
        assert_eq!(project.json("run", 0)["compared"], 6);
        let seen = observation(&project, 3);
        assert_eq!((&seen["phase"], &seen["to_act"]), (&json!("winter"), &json!(["red"])));
        connect(&project, way, "cheap", "");
        assert_eq!(failure(&project)["step"], 3);
        project.quiver("run").exits(1).says("/state/game/gold").says("0 → 1");
    }
}

#[test]
fn the_hash_of_a_reply_does_not_vouch_for_what_quiver_adds_to_it() {
    for key in ["state = 'text'", "phase = '/state/step'", "result = '/state/step'"] {
        let project = crate::support::skirmish();
        project.set_engine("skirmish", key);
        project.quiver("run").exits(1);
        project.quiver("add --replace duel").exits(0);
        project.set_engine("skirmish", "");
        project.quiver("run").exits(1);
    }
}

#[test]
fn each_launch_has_its_own_seed_and_a_save_carries_it_on() {
    let project = realm(Way::Batch);
    let gold = [3, 4, 5]
        .map(|step| observation(&project, step)["state"]["game"]["gold"].as_i64().unwrap());
    assert_ne!(gold[1] - gold[0], gold[2] - gold[1]);
    project.quiver("audit").exits(0);
    let play = "saved-games/game/summer/fort.jsonl";
    assert!(project.read(play).starts_with(r#"{"quiver":2,"save_file":"fort.save.zst","seed":7"#));
    project.write(play, project.read(play).replace(":7", ":8"));
    assert_eq!(failure(&project)["verdict"], "invalid");
}

#[test]
fn a_batch_game_that_fails_gets_its_verdict() {
    let project = realm(Way::Batch);
    connect(&project, Way::Batch, "strict", "");
    project.quiver("run").exits(0);
    for (fault, more, verdict, words) in [
        ("panic", "", "crashed", "the game ended (exit"),
        ("idle", "", "crashed", "the game wrote no save"),
        ("abort", "", "crashed", "the game ended"),
        ("hang", "step_timeout = 2", "timed-out", "did not end within 2s"),
    ] {
        connect(&project, Way::Batch, fault, more);
        let failure = failure(&project);
        assert_eq!(failure["verdict"], verdict, "{fault}");
        assert!(failure["message"].as_str().unwrap().contains(words), "{failure}");
    }
}

#[test]
fn a_save_that_cannot_be_read_fails_with_its_file_position_and_format() {
    for way in [Way::Batch, Way::Command] {
        let project = realm(way);
        connect(&project, way, "garbage", "");
        let failure = failure(&project);
        assert_eq!((&failure["verdict"], &failure["step"]), (&json!("crashed"), &json!(2)));
        let message = failure["message"].as_str().unwrap();
        assert!(message.contains("as ini") && message.contains("line 1, column 6"), "{message}");
        assert!(project.read(message.rsplit(' ').next().unwrap()).starts_with("[game\n"));
    }
}

#[test]
fn a_refusal_to_save_is_no_refusal_of_the_decision() {
    let project = realm(Way::Command);
    connect(&project, Way::Command, "shy", "");
    assert_eq!(failure(&project)["verdict"], "crashed");
}

#[test]
fn a_mask_hides_a_clock_and_nothing_beside_it() {
    let project = realm(Way::Batch);
    connect(&project, Way::Batch, "clock", "");
    project.quiver("run").exits(1);
    let mask = r#"compare.mask = { "/state/*" = 'time=\d+' }"#;
    connect(&project, Way::Batch, "clock", mask);
    project.quiver("run").exits(0);
    connect(&project, Way::Batch, "clock+cheap", mask);
    project.quiver("run").exits(1);
    connect(&project, Way::Batch, "clock", r#"compare.mask = { "/state" = '.*' }"#);
    project.quiver("run").exits(2).says("hides every text");
}

#[test]
fn bots_play_only_the_candidates_that_are_allowed() {
    for (way, setups) in [(Way::Batch, "setups = ['first.realm']"), (Way::Command, "")] {
        let project = realm(way);
        connect(&project, way, "none", setups);
        let name = project.json("record --games 1 --seed 1", 0)["added"][0].take();
        let play = project.read(&format!("saved-games/{}.jsonl", name.as_str().unwrap()));
        assert_eq!(play.matches("build").count(), 5, "the fifth fort ends the game");
        project.quiver("run").exits(0);
    }
}

#[test]
fn a_crash_of_a_batch_game_is_found_and_reproduced() {
    let project = realm(Way::Batch);
    connect(&project, Way::Batch, "panic", "setups = ['first.realm']");
    project.quiver("repro fort.jsonl").says("crashed");
    assert_eq!(project.json("bug list", 0)["bugs"].as_array().unwrap().len(), 1);
    std::fs::remove_dir_all(project.path("saved-games")).unwrap();
    project.quiver("explore --steps 200 --seed 1").says("the game ended (exit");
}

#[test]
fn a_script_is_the_same_whatever_the_line_ends_of_its_file() {
    let project = realm(Way::Batch);
    connect(&project, Way::Batch, "none", "script = '''\n{decision}\n'''");
    project.write("quiver.toml", project.read("quiver.toml").replace('\n', "\r\n"));
    project.quiver("run").exits(0);
}

#[test]
fn a_value_with_a_line_break_is_refused() {
    let project = realm(Way::Batch);
    let play = "{\"quiver\":1,\"save_file\":\"first.realm\"}\n{\"decision\":\"tax\\ntax\"}";
    project.write("two.jsonl", play);
    project.quiver("add two.jsonl").exits(1).says("refused").says("line break");
}

#[test]
fn a_mistake_in_the_keys_is_named() {
    for (table, problem) in [
        ("batch = ['g', '{save}', '{out}']", "needs `state`"),
        ("batch = ['g', '{save}']\nstate = 'ini'", "where to write the next save"),
        ("batch = ['g', '{out}']\nstate = 'ini'", "never given the save"),
        ("batch = ['g', '{save}', '{out}', '{scirpt}']\nstate = 'ini'", "Did you mean {script}?"),
        ("batch = ['g']\ncommand = ['g']", "Keep one"),
        ("command = ['g']\nstate = 'csv'", "Choose from json, xml"),
        ("command = ['g']\ndump = ['d']", "needs `state`"),
        ("command = ['g']\nscript = 'go'", "only for a batch game"),
        ("command = ['g']\nphase = 'play'", "must be a path into the state"),
    ] {
        let project = Project::with_config(&format!("[engines.game]\n{table}"));
        project.quiver("run").exits(2).says(problem);
    }
}

#[cfg(unix)]
#[test]
fn a_game_may_name_its_own_save_which_a_dump_prints() {
    let game =
        r#"test "$3" -gt 0 && (cat "$1"; cat "$4") | tr a-z A-Z >"$2/turn.bin"; touch "$2/log""#;
    let project = Project::with_config(&format!(
        r#"[engines.game]
batch = ["sh", "-c", '{game}', "sh", "{{save}}", "{{dir}}", "{{port}}", "{{script}}"]
script = "{{/decision/say}} after {{/state/0}}\n"
result_file = "*.bin"
dump = ["sh", "dump", "{{save}}"]
state = "text"
"#
    ));
    project.write("dump", "tr -d '\\000' <\"$1\"");
    project.write("first.bin", "\0one\n");
    let header = r#"{"quiver":1,"save_file":"first.bin"}"#;
    project.write("fort.jsonl", format!("{header}\n{}", r#"{"decision":{"say":"$(x); 'y'"}}"#));
    project.quiver("add fort.jsonl").exits(0);
    assert_eq!(observation(&project, 1)["state"], json!(["ONE", "$(X); 'Y' AFTER ONE"]));
    project.write("dump", "echo no such version >&2; exit 3");
    project.quiver("run").exits(1).says("the dump ended").says("no such version");
    project.write("dump", "");
    project.quiver("run").exits(1).says("it is empty");
}

#[cfg(unix)]
#[test]
fn the_build_runs_once_and_a_failed_one_is_never_green() {
    for way in [Way::Batch, Way::Command] {
        let project = realm(way);
        connect(&project, way, "none", "build = ['sh', 'make.sh']");
        project.write("make.sh", "echo built >>builds");
        project.quiver("audit -j 4").exits(if matches!(way, Way::Batch) { 0 } else { 1 });
        assert_eq!(project.read("builds"), "built\n");
        project.write("make.sh", "echo 'game.c:3: error' >&2; exit 1");
        project.quiver("run").exits(2).says("its build failed").says("game.c:3: error");
    }
}

#[cfg(unix)]
#[test]
fn debug_runs_a_batch_game_at_the_step_under_the_command_given() {
    let project = realm(Way::Batch);
    connect(&project, Way::Batch, "panic", "");
    project.quiver("debug fort -- env --").says("the fort fell on the builders");
    project
        .quiver("export fort --requests r.jsonl")
        .exits(2)
        .says("a batch game takes no requests");
}

#[test]
fn a_corpus_that_never_launches_the_game_is_not_green() {
    let project = Project::empty();
    connect(&project, Way::Batch, "none", "");
    project.write("saves/first.realm", SAVE);
    project.quiver("add saves --play 0").exits(0);
    assert_eq!(project.json("run", 3)["compared"], 0);
}
