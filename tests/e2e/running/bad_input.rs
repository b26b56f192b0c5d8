//! Damaged cases fail alone, wrong configuration is named, and Ctrl-C leaves nothing behind.

use crate::support::{CASE, EXPECTED_FILE, PLAY_FILE, Project, skirmish};

#[track_caller]
fn check_damage(damage: impl Fn(&Project), name: &str, message: &str) {
    let project = skirmish();
    project.quiver("record --games 1 --seed 1").exits(0);
    damage(&project);
    let run = project.json("run", 1);
    let invalid: Vec<_> = run["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["verdict"] != "passed")
        .collect();
    assert_eq!(
        (invalid.len(), &invalid[0]["name"], &invalid[0]["verdict"]),
        (1, &name.into(), &"invalid".into())
    );
    assert!(invalid[0]["message"].as_str().unwrap().starts_with(message), "{}", invalid[0]);
    assert!(run["compared"].as_u64().unwrap() >= 13);
}

fn edit_bytes(project: &Project, file: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) {
    project.write(file, edit(std::fs::read(project.path(file)).unwrap()));
}

fn edit_expected(project: &Project, from: &str, to: &str) {
    edit_bytes(project, EXPECTED_FILE, |packed| {
        let text = String::from_utf8(zstd::decode_all(&packed[..]).unwrap()).unwrap();
        zstd::encode_all(text.replacen(from, to, 1).as_bytes(), 0).unwrap()
    });
}

#[test]
fn a_damaged_case_fails_alone() {
    let remove = |file| move |project: &Project| std::fs::remove_file(project.path(file)).unwrap();
    let truncate = |file| {
        move |project: &Project| {
            edit_bytes(project, file, |bytes| bytes[..bytes.len() - 9].to_vec())
        }
    };
    let conflict = |project: &Project| {
        project.write(PLAY_FILE, project.read(PLAY_FILE).replacen('\n', "\n<<<<<<< HEAD\n", 1))
    };
    check_damage(truncate(PLAY_FILE), CASE, &format!("{PLAY_FILE}:13: is not JSON"));
    check_damage(conflict, CASE, &format!("{PLAY_FILE}:2: has a merge conflict marker"));
    check_damage(truncate(EXPECTED_FILE), CASE, &format!("{EXPECTED_FILE}: is damaged"));
    check_damage(|project| project.write(EXPECTED_FILE, ""), CASE, EXPECTED_FILE);
    check_damage(
        |project| edit_expected(project, "\"hp\":50", "\"hp\":51"),
        CASE,
        &format!("{EXPECTED_FILE}:15: is damaged or was edited"),
    );
    check_damage(remove(EXPECTED_FILE), CASE, &format!("{PLAY_FILE}: has no expected file"));
    check_damage(remove(PLAY_FILE), CASE, &format!("{EXPECTED_FILE}: has no play"));
    check_damage(
        |project| project.write("saved-games/game/movement/duel.save.zst", ""),
        CASE,
        "saved-games/game/movement/duel.save.zst: is stray",
    );
    check_damage(
        |project| project.write("saved-games/game/LOUD.JSONL", ""),
        "game/LOUD",
        "saved-games/game/LOUD.jsonl",
    );
    check_damage(
        |project| project.write("saved-games/gmae/a.jsonl", ""),
        "gmae/a",
        "saved-games/gmae: is not the folder of an engine",
    );
    check_damage(
        |project| project.write("saved-games/old/notes.txt", ""),
        "old",
        "saved-games/old: is not the folder of an engine",
    );
}

#[test]
fn a_file_from_a_newer_quiver_is_refused_by_name_and_never_rewritten() {
    for file in [PLAY_FILE, EXPECTED_FILE] {
        let project = skirmish();
        match file {
            PLAY_FILE => {
                project.write(file, project.read(file).replace("\"quiver\":1", "\"quiver\":99"))
            }
            _ => edit_expected(&project, "\"quiver\":1", "\"quiver\":3"),
        }
        let files = project.files("saved-games");
        project.quiver("run").exits(1).says(file).says("newer quiver");
        project.quiver(&format!("add --replace {PLAY_FILE}")).exits(2).says("newer quiver");
        for command in ["accept --all", "cut duel", "resave duel"] {
            project.quiver(command).exits(1).says("newer quiver");
        }
        assert_eq!(project.files("saved-games"), files);
    }
}

#[test]
fn wrong_configuration_names_the_key() {
    for (table, named) in [
        ("comand = ['x']", "quiver.toml:2: unknown field `comand`"),
        ("command = 'python3 adapter.py'", "command = 'python3 adapter.py'"),
        ("builtin = 'chess'", "engines.game.builtin"),
        ("builtin = 'draughts'\nstep_timeout = 0", "engines.game.step_timeout"),
        ("builtin = 'draughts'\ncompare.ignore = ['/state']", "engines.game.compare.ignore"),
        ("builtin = 'draughts'\ncompare.ignored = []", "`ignored`"),
        ("", "engines.game needs a command"),
    ] {
        let error =
            Project::with_config(&format!("[engines.game]\n{table}")).json("run", 2)["error"]
                .take();
        assert!(error.as_str().unwrap().contains(named), "{error}");
    }
    Project::with_config("\u{feff}[engines.game]\r\nbuiltin = 'draughts'\r\n")
        .quiver("run")
        .exits(3);
    Project::empty().quiver("run").exits(2).says("quiver init");
}

#[test]
fn an_engine_that_will_not_launch_is_no_verdict() {
    let project = skirmish();
    project.set_engine("no-such-game", "");
    project.quiver("run").exits(2).says("will not launch").says("there is no game");
    project.write("quiver.toml", "[engines.game]\ncommand = ['./no-such-program']");
    project.quiver("run").exits(2).says("no-such-program");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_engine_and_no_half_written_case() {
    use std::process::{Command, Stdio};

    let signal = |signal: &str, pid: &str| {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("kill -{signal} {pid}")])
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    };
    let project = skirmish();
    let files = project.files("saved-games");
    project.set_engine("skirmish hang 5", "step_timeout = 600");
    let mut quiver =
        project.command(&["record", "--games", "1"]).stderr(Stdio::null()).spawn().unwrap();
    while !project.path("hanging.pid").metadata().is_ok_and(|file| file.len() > 0) {
        assert!(quiver.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(signal("INT", &quiver.id().to_string()));
    assert_eq!(quiver.wait().unwrap().code(), Some(130));
    assert!(!signal("0", &project.read("hanging.pid")));
    assert_eq!(project.files("saved-games"), files);
}
