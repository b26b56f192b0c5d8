//! An open bug's case is still compared after its failure, wherever the engine plays on.

use crate::bugs::repro::verdicts;
use crate::support::Project;

const X: &str = "game/north/x";

/// A case that was recorded on the sound game, and a bug that records how it fails with a fault.
fn linked(words: &str, fault: &str) -> (Project, String) {
    let project = Project::fickle();
    let id = project.case("x", 2, words).faults(fault).bug(&format!("bug new Wrong --case {X}"));
    assert_eq!(verdicts(&project, 0), ["known"]);
    (project, id)
}

fn fails_at(project: &Project, faults: &str) -> (String, u64) {
    let case = &project.faults(faults).json("run", 1)["cases"][0];
    (case["verdict"].as_str().unwrap().into(), case["step"].as_u64().unwrap())
}

#[test]
fn a_later_fault_fails_it_even_if_the_bug_will_never_be_fixed() {
    for (words, bug) in [("b d e a c", "sea"), ("e b e a c", "gold")] {
        let (project, id) = linked(words, bug);
        project.quiver(&format!("bug close {id} --as wont-fix")).exits(0);
        assert_eq!(project.json("run", 0)["compared"], 6);
        assert_eq!(fails_at(&project, &format!("{bug} hp")), ("diverged".into(), 4));
        assert_eq!(fails_at(&project, &format!("{bug} crash")), ("crashed".into(), 5));
    }
}

#[test]
fn a_play_that_never_passed_gains_expectations_after_its_failure() {
    let project = Project::fickle();
    project.case("x", 2, "b").faults("sea");
    let play = format!("saved-games/{X}.jsonl");
    let more = ["d", "a", "b", "d", "e"].map(|word| format!("{{\"decision\":\"{word}\"}}\n"));
    project.write(&play, project.read(&play) + &more.concat());
    let id = project.bug(&format!("bug new Wrong --case {X}"));
    assert_eq!(verdicts(&project, 0), ["known"]);
    assert_eq!(fails_at(&project, "sea hp"), ("diverged".into(), 3));
    // No stored hash may let the broken rule pass unread.
    project.faults("sea").quiver(&format!("bug edit {id} --unlink {X}")).exits(0);
    assert_eq!(fails_at(&project, "sea"), ("violated".into(), 2));
}

#[test]
fn a_new_broken_rule_is_not_the_bugs() {
    let (project, _) = linked("a b d", "hp");
    assert_eq!(fails_at(&project, "hp sea"), ("violated".into(), 3));
}

#[test]
fn accept_takes_a_later_change_and_leaves_what_the_bug_spoils() {
    for (words, bug) in [("b d a b d", "sea"), ("e b a b", "gold")] {
        let (project, id) = linked(words, bug);
        project.faults(&format!("{bug} hp morale")).quiver("run").exits(1).says("/state/hp");
        project.quiver("accept --all").exits(0);
        assert_eq!(verdicts(&project, 0), ["known"]);
        project.faults("hp morale").quiver(&format!("bug close {id}")).exits(0);
        assert_eq!(verdicts(&project, 0), ["passed"]);
    }
}

#[test]
fn what_the_bug_spoils_is_respelt_with_the_rest() {
    let (project, _) = linked("a b a b", "hp");
    project.faults("hp renamed").quiver("migrate --rename /state/hp=health").exits(0);
    assert_eq!(verdicts(&project, 0), ["known"]);
    assert_eq!(fails_at(&project, "hp renamed gold"), ("diverged".into(), 2));
}

#[test]
fn a_later_crash_that_the_bug_brought_is_excused() {
    let project = Project::fickle();
    project.case("x", 2, "b e a c").faults("gold crash").bug(&format!("bug new Wrong --case {X}"));
    assert_eq!(verdicts(&project, 0), ["known"]);
    assert_eq!(fails_at(&project, "gold crash hp"), ("diverged".into(), 3));
}
