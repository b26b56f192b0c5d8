//! Runs every `quiver` line of the manual's `sh` blocks, a page at a time, in a reader's project.
//! None may be refused. What each prints is for other tests to say.

#![cfg(unix)]

use super::commands::pages;
use crate::bugs::repro::text;
use crate::bugs::repro_zips::zip;
use crate::support::{FAULTY, Project, duel};

/// A game whose last commit broke it, with the cases, files and tags that the manual names.
fn readers_project() -> (Project, [(&'static str, String); 4]) {
    let project = Project::empty();
    let launch = format!("exec {FAULTY} skirmish $(cat built)");
    let more = "build = ['make']\nmarks.conquest = '/state/step=3'";
    project.write(
        "quiver.toml",
        format!("[engines.game]\ncommand = ['sh', '-c', {launch:?}]\n{more}"),
    );
    project.write("Makefile", "adapter:\n\tcp faults built\n");
    project.write(".gitignore", "built\n");
    project.write("old-bugs.csv", "Title,Status,Reported\nMail ana@example.org,Open,2011-03-02\n");
    for name in ["faults", "built", "tools/quiver/README"] {
        project.write(name, "");
    }
    for name in ["ambush", "naval", "land-war", "economy-war", "spring-1903"] {
        project.write(&format!("{name}.jsonl"), duel());
        project.quiver(&format!("add {name}.jsonl")).exits(0);
    }
    for save in ["turn12.sav", "saves/first.sav"] {
        project.quiver(&format!("export ambush --step 2 --save {save}")).exits(0);
    }
    let journal = duel() + "{\"expect\":{\"/state/step\":0}}\n";
    project.write("crash.zip", zip(&[("journal.jsonl", journal.as_bytes())]));
    project.write("journal.jsonl", journal);
    project.quiver("bug import old-bugs.csv").exits(0);
    let bug = text(&project.json("bug new Wrong", 0)["bug"]).to_owned();
    project.quiver("split land-war --steps 4").exits(0);

    for line in ["init -q", "add .", "commit -qm good", "update-ref refs/remotes/origin/main HEAD"]
    {
        project.git(line);
    }
    for tag in ["v1.4", "v0.9", "v8.00.01"] {
        project.git(&format!("tag {tag}"));
    }
    project.write("faults", "weaker 5");
    project.git("commit -qam bad");
    let cause = text(&project.json("run", 1)["causes"][0]["id"]).to_owned();
    let own =
        [("k3f9", bug), ("3fa9", cause), ("CASE", "ambush".into()), ("red-fleet2", "u1".into())];
    (project, own)
}

fn follow(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let lines: Vec<_> =
        blocks.flat_map(str::lines).filter(|it| it.starts_with("quiver ")).collect();
    if lines.is_empty() {
        return Vec::new();
    }
    let (project, own) = readers_project();
    let mut refused = Vec::new();
    for line in lines {
        let line = own.iter().fold(line.to_owned(), |line, (shown, own)| line.replace(shown, own));
        let line = line.replace("shards/*.json", "shards/1.json shards/2.json");
        let mut words = shlex::split(&line.replace("--seconds 300", "")).unwrap().split_off(1);
        if ["explore", "repro"].contains(&words[0].as_str()) {
            words.push("--seconds=1".into());
        }
        let ran = project.quiver_with(&Vec::from_iter(words.iter().map(String::as_str)), "");
        if !matches!(ran.code, Some(0 | 1 | 3)) {
            refused.push(format!("{line}\n{}", ran.stderr));
        }
    }
    refused
}

#[test]
fn every_example_runs() {
    let refused: Vec<_> = pages().iter().flat_map(|(_, page)| follow(page)).collect();
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}
